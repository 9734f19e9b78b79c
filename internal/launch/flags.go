package launch

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	minStackKB = 136
	maxStackKB = 1 << 20

	noEffect = "it has no effect in Tenure"
)

// A flag is a -XX option.
type flag struct {
	name     string
	kind     string // HotSpot's name for its type
	value    any    // *bool, *int64, *uint64, *float64 or *string
	min, max uint64
	fixed    string // if not empty, why the value cannot be changed
	managed  bool   // it can be changed while the program runs
	origin   vm.Origin
}

// given reports whether the user set the flag.
func (f *flag) given() bool { return f.origin != vm.ByDefault && f.origin != vm.ByErgonomics }

func number(name, kind string, value *uint64, least, most uint64) flag {
	return flag{name: name, kind: kind, value: value, min: least, max: most}
}

func size(name string, value *uint64) flag    { return number(name, "size_t", value, 0, math.MaxUint64) }
func percent(name string, value *uint64) flag { return number(name, "uintx", value, 0, 100) }
func toggle(name string, value *bool) flag    { return flag{name: name, kind: "bool", value: value} }

func managed(f flag) flag {
	f.managed = true
	return f
}

// defineFlags binds each flag to its setting, which holds its default.
func (s *settings) defineFlags() {
	c, h := &s.config, &s.config.Heap
	meta, contention, dumper := &c.Classes.Metaspace, new(class.DefaultContention()), &s.tools.dumper
	*meta, c.Classes.Contention = class.DefaultMetaspace(), contention
	s.threadStackKB, s.compactStrings, s.nullMessages = 1024, true, true
	s.traceDepth, s.traces, s.printWarnings = vm.MaxTraceDepth, true, true
	s.escapeAnalysis, s.background, s.jit.ReservedCodeCache = true, true, jit.DefaultCacheSize()
	s.linkShortcuts, s.verify, s.record.traces = true, true, true
	s.tools.perfData, c.Hooks.Dumper = true, dumper

	share := func(name string, value *float64) flag {
		return flag{name: name, kind: "double", value: value, max: 100}
	}
	fraction := func(name string, value uint64) flag { return number(name, "uintx", &value, 1, math.MaxUint64) }
	fixed := func(name string, value bool, why string) flag {
		return flag{name: name, kind: "bool", value: &value, fixed: why}
	}
	s.flags = []flag{
		size("MaxHeapSize", &h.MaxHeapSize),
		size("InitialHeapSize", &h.InitialHeapSize),
		size("MinHeapSize", &h.MinHeapSize),
		managed(size("SoftMaxHeapSize", &s.softMaxHeap)), // Serial does not read it
		size("NewSize", &h.NewSize),
		size("MaxNewSize", &h.MaxNewSize),
		size("OldSize", &h.OldSize),
		size("NewSizeThreadIncrease", &h.NewSizeThreadIncrease),
		number("MaxRAM", "uint64_t", &h.MaxRAM, 0, math.MaxUint64),
		size("ErgoHeapSizeLimit", &h.ErgoHeapSizeLimit),
		share("MaxRAMPercentage", &h.MaxRAMPercentage),
		share("MinRAMPercentage", &h.MinRAMPercentage),
		share("InitialRAMPercentage", &h.InitialRAMPercentage),
		fraction("MaxRAMFraction", 4),
		fraction("MinRAMFraction", 2),
		fraction("InitialRAMFraction", 64),
		number("NewRatio", "uintx", &h.NewRatio, 0, math.MaxUint64-1),
		number("SurvivorRatio", "uintx", &h.SurvivorRatio, 1, math.MaxUint64-2),
		number("MaxTenuringThreshold", "uintx", &h.MaxTenuringThreshold, 0, 16),
		toggle("AlwaysTenure", new(false)),
		toggle("NeverTenure", new(false)),
		percent("TargetSurvivorRatio", &h.TargetSurvivorRatio),
		size("PretenureSizeThreshold", &h.PretenureSizeThreshold),
		managed(percent("MinHeapFreeRatio", &h.MinHeapFreeRatio)),
		managed(percent("MaxHeapFreeRatio", &h.MaxHeapFreeRatio)),
		toggle("ShrinkHeapInSteps", &h.ShrinkHeapInSteps),
		size("MinHeapDeltaBytes", &h.MinHeapDeltaBytes),
		percent("MarkSweepDeadRatio", &h.MarkSweepDeadRatio),
		number("MarkSweepAlwaysCompactCount", "uint", &h.MarkSweepAlwaysCompactCount, 1, math.MaxUint32),
		number("SoftRefLRUPolicyMSPerMB", "intx", &h.SoftRefLRUPolicyMSPerMB, 0, math.MaxInt64),
		toggle("UseTLAB", &h.UseTLAB),
		toggle("ResizeTLAB", &h.ResizeTLAB),
		size("TLABSize", &h.TLABSize),
		number("MinTLABSize", "size_t", &h.MinTLABSize, 1, math.MaxInt64),
		{name: "ActiveProcessorCount", kind: "int", value: &h.ActiveProcessorCount},
		number("ParallelGCThreads", "uint", &h.ParallelGCThreads, 0, 1024),
		toggle("AggressiveHeap", new(false)),
		toggle("AlwaysPreTouch", &h.AlwaysPreTouch),
		toggle("ClassUnloading", &h.ClassUnloading),
		toggle("DisableExplicitGC", &c.Library.DisableExplicitGC),
		{name: "Collector", kind: "ccstr", value: &h.Collector},
		toggle("CollectCycles", &h.CollectCycles),

		toggle("CompactStrings", &s.compactStrings),
		toggle("EnableContended", &contention.EnableContended),
		toggle("RestrictContended", &contention.RestrictContended),
		number("ContendedPaddingWidth", "intx", &contention.ContendedPaddingWidth, 0, 8192),

		size("MetaspaceSize", &meta.MetaspaceSize),
		size("MaxMetaspaceSize", &meta.MaxMetaspaceSize),
		number("CompressedClassSpaceSize", "size_t", &meta.CompressedClassSpaceSize, 1<<20, 3<<30),
		number("MinMetaspaceFreeRatio", "uintx", &meta.MinMetaspaceFreeRatio, 0, 99),
		percent("MaxMetaspaceFreeRatio", &meta.MaxMetaspaceFreeRatio),
		size("MinMetaspaceExpansion", &meta.MinMetaspaceExpansion),
		size("MaxMetaspaceExpansion", &meta.MaxMetaspaceExpansion),
		number("MaxDirectMemorySize", "uint64_t", &s.maxDirectMemory, 0, math.MaxInt64),
		number("ThreadStackSize", "intx", &s.threadStackKB, 0, maxStackKB),
		number("MaxJavaStackTraceDepth", "intx", &s.traceDepth, 0, math.MaxInt32/2),
		toggle("StackTraceInThrowable", &s.traces),
		toggle("ShowHiddenFrames", &c.Threads.ShowHidden),
		toggle("ExitOnOutOfMemoryError", &c.OutOfMemory.Exit),
		toggle("CrashOnOutOfMemoryError", &c.OutOfMemory.Crash),
		{name: "OnOutOfMemoryError", kind: "ccstrlist", value: &s.onOutOfMemory},

		managed(toggle("HeapDumpOnOutOfMemoryError", &dumper.OnOutOfMemory)),
		managed(toggle("HeapDumpBeforeFullGC", &dumper.BeforeFull)),
		managed(toggle("HeapDumpAfterFullGC", &dumper.AfterFull)),
		managed(flag{name: "HeapDumpPath", kind: "ccstr", value: &dumper.Path}),
		managed(number("HeapDumpGzipLevel", "intx", &dumper.GzipLevel, 0, 9)),
		managed(toggle("PrintClassHistogram", new(false))), // package diagnostic reads these two
		managed(toggle("PrintConcurrentLocks", new(false))),
		managed(toggle("ShowCodeDetailsInExceptionMessages", &s.nullMessages)),
		toggle("UsePerfData", &s.tools.perfData),
		toggle("PerfDisableSharedMem", &s.tools.noSharedMemory),
		toggle("DisableAttachMechanism", &s.tools.noAttach),
		toggle("EnableDynamicAgentLoading", new(true)), // package diagnostic reads it
		toggle("StartAttachListener", &s.tools.listenAtStart),

		{name: "Record", kind: "ccstr", value: &s.record.file},
		{name: "RecordOwn", kind: "ccstr", value: &s.record.own},
		toggle("RecordTraces", &s.record.traces),

		toggle("DoEscapeAnalysis", &s.escapeAnalysis),
		size("ReservedCodeCacheSize", &s.jit.ReservedCodeCache),
		toggle("SegmentedCodeCache", &c.Library.SegmentedCodeCache),
		toggle("PrintCompilation", &s.jit.PrintCompilation),
		toggle("PrintSlowCode", &s.jit.PrintSlowCode),
		toggle("BackgroundCompilation", &s.background),
		toggle("VerifyCompiler", &s.jit.Verify),
		toggle("DeoptimizeALot", &s.jit.DeoptimizeALot),

		toggle("VerifyBeforeGC", &h.VerifyBeforeGC),
		toggle("VerifyAfterGC", &h.VerifyAfterGC),
		toggle("VerifyDuringStartup", &s.verifyAtStart),
		number("VerifyGCStartAt", "uintx", &h.VerifyGCStartAt, 0, math.MaxUint64),
		number("StressGC", "uintx", &h.StressGC, 0, math.MaxInt64),
		toggle("LinkShortcuts", &s.linkShortcuts),
		toggle("BytecodeVerificationRemote", &s.verify),
		toggle("BytecodeVerificationLocal", &c.Classes.VerifyLibrary),
		toggle("ReduceSignalUsage", &s.reduceSignals),
		toggle("PrintGC", &s.printGC),
		toggle("PrintGCDetails", &s.printGCDetails),
		toggle("PrintCommandLineFlags", &s.printGivenFlags),
		toggle("PrintFlagsFinal", &s.printFlags),
		toggle("PrintFlagsInitial", &s.printDefaults),
		toggle("PrintFlagsRanges", &s.printRanges),
		toggle("PrintWarnings", &s.printWarnings),
		toggle("PrintVMOptions", &s.printOptions),
		toggle("IgnoreUnrecognizedVMOptions", &s.ignoreUnrecognized),
		toggle("UnlockDiagnosticVMOptions", new(true)), // no flag is locked
		toggle("UnlockExperimentalVMOptions", new(true)),

		fixed("TieredCompilation", false, "Tenure has one compiler"),
		fixed("UseCompressedOops", true, "references are always 4 bytes"),
		fixed("UseCompressedClassPointers", true, "class pointers are always 4 bytes"),
		{name: "ObjectAlignmentInBytes", kind: "intx", value: new(uint64(object.WordSize)), min: 8, max: 256, fixed: "objects are always aligned to 8 bytes"},
		fixed("OmitStackTraceInFastThrow", false, "every exception has its stack trace"),
		fixed("UseContainerSupport", true, noEffect),
	}
	s.flags = append(s.flags, tuningFlags(h)...)
	collectors := core.Descriptions()
	for _, name := range slices.Sorted(maps.Keys(collectorsByFlag(collectors))) {
		s.flags = append(s.flags, toggle(name, new(name == collectors[0].Flag)))
	}
	slices.SortFunc(s.flags, func(a, b flag) int { return strings.Compare(a.name, b.name) })
}

func (s *settings) flag(name string) *flag {
	if i := slices.IndexFunc(s.flags, func(f flag) bool { return f.name == name }); i >= 0 {
		return &s.flags[i]
	}
	return nil
}

// setFlag applies what follows -XX:, which is +Name, -Name or Name=value.
func (s *settings) setFlag(setting string) error {
	body, signed := setting, strings.HasPrefix(setting, "+") || strings.HasPrefix(setting, "-")
	if signed {
		body = setting[1:]
	}
	name, text, hasValue := strings.Cut(body, "=")
	if name == "DefaultMaxRAMFraction" {
		name = "MaxRAMFraction"
	}
	f := s.flag(name)
	isToggle, known := f != nil && f.kind == "bool", f != nil
	if !known {
		isToggle, known = hotSpotFlag(name)
	}
	switch {
	case !known && s.ignoreUnrecognized:
		return nil
	case !known:
		return badOption("Unrecognized VM option '%s'%s", body, s.flagHint(name))
	case isToggle && !signed:
		return badOption("Missing +/- setting for VM option '%s'", body)
	case !isToggle && signed:
		return badOption("Unexpected +/- setting in VM option '%s'", body)
	case isToggle == hasValue:
		return badOption("Improperly specified VM option '%s'", body)
	case f == nil:
		s.warn("-XX:"+setting, noEffect)
		return nil
	}
	changed, err := f.set(setting[0] == '+', text)
	if err != nil {
		return err
	}
	if f.fixed == "" {
		f.origin = s.reading
		s.followTenuring(f)
	} else if changed {
		s.warn("-XX:"+setting, f.fixed)
	}
	return nil
}

// set checks a value and, unless the flag is fixed, stores it.
func (f *flag) set(on bool, text string) (changed bool, err error) {
	improper := fmt.Sprintf("Improperly specified VM option '%s=%s'", f.name, text)
	outside := func(value, least, most any) error {
		return badOption("%s %s=%s is outside the allowed range [ %s ... %s ]\n%s",
			f.kind, f.name, format(value), format(least), format(most), improper)
	}
	switch value := f.value.(type) {
	case *float64:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) {
			return false, badOption("%s", improper)
		} else if n < float64(f.min) || n > float64(f.max) {
			return false, outside(n, float64(f.min), float64(f.max))
		}
		return store(f, value, n), nil
	case *int64:
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return false, badOption("%s", improper)
		}
		return store(f, value, n), nil
	case *uint64:
		digits, negative := strings.CutPrefix(text, "-")
		n, ok := bytesize.Parse(digits)
		if !ok || negative && f.kind != "intx" {
			return false, badOption("%s", improper)
		} else if negative {
			return false, outside(text, f.min, f.max)
		} else if n < f.min || n > f.max {
			return false, outside(n, f.min, f.max)
		} else if f.name == "ObjectAlignmentInBytes" && n&(n-1) != 0 {
			return false, badOption("%s (%d) must be power of 2\n%s", f.name, n, improper)
		}
		return store(f, value, n), nil
	case *string:
		if f.kind == "ccstrlist" && *value != "" {
			text = *value + "\n" + text
		}
		return store(f, value, text), nil
	default:
		return store(f, value.(*bool), on), nil
	}
}

func store[T comparable](f *flag, place *T, value T) (changed bool) {
	changed = *place != value
	if f.fixed == "" {
		*place = value
	}
	return changed
}

// format prints a value, or the one pointed to, as HotSpot does.
func format(value any) string {
	switch v := value.(type) {
	case *bool:
		return strconv.FormatBool(*v)
	case *int64:
		return strconv.FormatInt(*v, 10)
	case *uint64:
		return strconv.FormatUint(*v, 10)
	case *string:
		return *v
	case *float64:
		return format(*v)
	case float64:
		return strconv.FormatFloat(v, 'f', 6, 64)
	}
	return fmt.Sprint(value)
}

// settleFlags checks the flags against each other, and completes the VM's configuration.
func (s *settings) settleFlags() error {
	c := &s.config
	if err := s.followAggressiveHeap(); err != nil {
		return err
	}
	if err := s.settleCollector(); err != nil {
		return err
	}
	s.settleHeap()
	if chosen, _ := core.Describe(c.Heap.Collector); chosen.Settle != nil {
		if err := chosen.Settle(&c.Heap); err != nil {
			return badOption("%v", err)
		}
	}
	if err := s.checkConstraints(); err != nil {
		return err
	}
	s.settleMetaspace()
	if !s.printWarnings {
		s.warnings = nil
	}
	if s.onOutOfMemory != "" {
		c.OutOfMemory.Report = s.runOnOutOfMemory
	}
	c.Classes.NoCompactStrings = !s.compactStrings
	c.Threads.TraceDepth, c.Threads.NoTraces = cmp.Or(int(s.traceDepth), -1), !s.traces
	c.Threads.StackSize = s.threadStackKB << 10
	s.jit.NoEscapeAnalysis, s.jit.Foreground = !s.escapeAnalysis, !s.background
	c.Classes.NoLinkShortcuts, c.Classes.NoVerify, c.Library.HandleSignals = !s.linkShortcuts, !s.verify, !s.reduceSignals
	if s.flag("MaxDirectMemorySize").origin != "" {
		s.define("sun.nio.MaxDirectMemorySize", format(&s.maxDirectMemory))
	}
	return nil
}

// checkConstraints refuses values that are in range, but do not go together.
func (s *settings) checkConstraints() error {
	h, meta, padding := &s.config.Heap, &s.config.Classes.Metaspace, s.config.Classes.Contention.ContendedPaddingWidth
	const atMost, atLeast = "Min%[1]s (%[2]d) must be less than or equal to Max%[1]s (%[3]d)", "Max%[1]s (%[3]d) must be greater than or equal to Min%[1]s (%[2]d)"
	switch {
	case h.MinHeapFreeRatio > h.MaxHeapFreeRatio:
		return badOption(atMost+"\n"+atLeast, "HeapFreeRatio", h.MinHeapFreeRatio, h.MaxHeapFreeRatio)
	case meta.MinMetaspaceFreeRatio > meta.MaxMetaspaceFreeRatio:
		return badOption(atLeast+"\n"+atMost, "MetaspaceFreeRatio", meta.MinMetaspaceFreeRatio, meta.MaxMetaspaceFreeRatio)
	case h.MaxHeapSize != 0 && s.softMaxHeap > h.MaxHeapSize:
		return badOption("SoftMaxHeapSize must be less than or equal to the maximum heap size")
	case padding%8 != 0:
		return badOption("ContendedPaddingWidth (%d) must be a multiple of 8", padding)
	case h.TLABSize != 0 && h.TLABSize < h.MinTLABSize:
		return badOption("TLABSize (%d) must be greater than or equal to MinTLABSize (%d)", h.TLABSize, h.MinTLABSize)
	case s.threadStackKB != 0 && s.threadStackKB < minStackKB:
		return badOptionOnStdout(fmt.Sprintf("\nThe Java thread stack size specified is too small. Specify at least %dk", minStackKB))
	}
	return nil
}

// printFinalFlags prints the table of -XX:+PrintFlagsFinal.
func (s *settings) printFinalFlags(w io.Writer) {
	s.printTable(w, "[Global flags]", func(f flag) string { return fmt.Sprintf("%-40s = %-30s", f.name, format(f.value)) })
}

// printFlagRanges prints that of -XX:+PrintFlagsRanges, for the flags that take a number.
func (s *settings) printFlagRanges(w io.Writer) {
	s.printTable(w, "[Global flags ranges]", func(f flag) string {
		switch {
		case f.max == 0:
			return ""
		case f.kind == "double":
			return fmt.Sprintf("%-50s [ %-25.3f ... %25.3f ]", f.name, float64(f.min), float64(f.max))
		}
		return fmt.Sprintf("%-50s [ %-25d ... %25d ]", f.name, f.min, f.max)
	})
}

func (s *settings) printTable(w io.Writer, title string, describe func(flag) string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintln(w, title)
	for _, f := range s.flags {
		category := "{product}"
		if f.managed {
			category = "{manageable}"
		}
		if text := describe(f); text != "" {
			fmt.Fprintf(w, "%9s %s %20s {%s}\n", f.kind, text, category, cmp.Or(f.origin, "default"))
		}
	}
}

// printCommandLineFlags prints the flags that were given or worked out, as options.
func (s *settings) printCommandLineFlags(w io.Writer) {
	for _, f := range s.flags {
		switch on, isToggle := f.value.(*bool); {
		case f.origin == "":
		case !isToggle:
			fmt.Fprintf(w, "-XX:%s=%s ", f.name, format(f.value))
		case *on:
			fmt.Fprintf(w, "-XX:+%s ", f.name)
		default:
			fmt.Fprintf(w, "-XX:-%s ", f.name)
		}
	}
	fmt.Fprintln(w)
}
