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
	"github.com/tenure/tenure/internal/gc/world"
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
	value    any    // *bool, *uint64, *float64 or *string
	min, max uint64
	fixed    string // if not empty, why the value cannot be changed
	origin   string // "" for the default
}

// The origins of a value.
const (
	fromCommandLine = "command line"
	ergonomic       = "ergonomic"
)

// defineFlags binds each flag to its setting, which holds its default.
func (s *settings) defineFlags() {
	c, h := &s.config, &s.config.Heap
	c.Classes.MetaspaceSize, c.Classes.CompressedClassSpaceSize, s.maxMetaspace = 21<<20, 1<<30, math.MaxUint64
	s.threadStackKB, s.maxRAMPercent, s.initialRAMPercent = 1024, 25, 100.0/64
	s.escapeAnalysis, s.jit.ReservedCodeCache = true, 240<<20
	s.linkShortcuts, s.verify, s.record.traces = true, true, true
	s.tools.perfData, c.Hooks.Dumper = true, &s.tools.dumper

	number := func(name, kind string, value *uint64, least, most uint64) flag {
		return flag{name: name, kind: kind, value: value, min: least, max: most}
	}
	size := func(name string, value *uint64) flag { return number(name, "size_t", value, 0, math.MaxUint64) }
	percent := func(name string, value *uint64) flag { return number(name, "uintx", value, 0, 100) }
	toggle := func(name string, value *bool) flag { return flag{name: name, kind: "bool", value: value} }
	fixed := func(name string, value bool, why string) flag {
		return flag{name: name, kind: "bool", value: &value, fixed: why}
	}
	s.flags = []flag{
		size("MaxHeapSize", &h.MaxHeapSize),
		size("InitialHeapSize", &h.InitialHeapSize),
		size("NewSize", &h.NewSize),
		size("MaxNewSize", &h.MaxNewSize),
		{name: "MaxRAMPercentage", kind: "double", value: &s.maxRAMPercent, max: 100},
		{name: "InitialRAMPercentage", kind: "double", value: &s.initialRAMPercent, max: 100},
		number("NewRatio", "uintx", &h.NewRatio, 0, math.MaxUint64-1),
		number("SurvivorRatio", "uintx", &h.SurvivorRatio, 1, math.MaxUint64-2),
		number("MaxTenuringThreshold", "uintx", &h.MaxTenuringThreshold, 0, 16),
		number("InitialTenuringThreshold", "uintx", new(uint64(7)), 0, 16), // Serial does not read it
		percent("TargetSurvivorRatio", &h.TargetSurvivorRatio),
		size("PretenureSizeThreshold", &h.PretenureSizeThreshold),
		percent("MinHeapFreeRatio", &h.MinHeapFreeRatio),
		percent("MaxHeapFreeRatio", &h.MaxHeapFreeRatio),
		toggle("ShrinkHeapInSteps", &h.ShrinkHeapInSteps),
		size("MinHeapDeltaBytes", &h.MinHeapDeltaBytes),
		percent("MarkSweepDeadRatio", &h.MarkSweepDeadRatio),
		number("MarkSweepAlwaysCompactCount", "uint", &h.MarkSweepAlwaysCompactCount, 1, math.MaxUint32),
		number("SoftRefLRUPolicyMSPerMB", "intx", &h.SoftRefLRUPolicyMSPerMB, 0, math.MaxInt64),
		toggle("UseTLAB", &h.UseTLAB),
		toggle("ResizeTLAB", &h.ResizeTLAB),
		size("TLABSize", &h.TLABSize),
		number("MinTLABSize", "size_t", &h.MinTLABSize, 1, math.MaxInt64),
		number("ParallelGCThreads", "uint", &h.ParallelGCThreads, 0, 1024),
		toggle("ClassUnloading", &h.ClassUnloading),
		toggle("DisableExplicitGC", &c.Library.DisableExplicitGC),
		{name: "Collector", kind: "ccstr", value: &h.Collector},
		toggle("CollectCycles", &h.CollectCycles),

		size("MetaspaceSize", &c.Classes.MetaspaceSize),
		size("MaxMetaspaceSize", &s.maxMetaspace),
		number("CompressedClassSpaceSize", "size_t", &c.Classes.CompressedClassSpaceSize, 1<<20, 3<<30),
		number("MaxDirectMemorySize", "uint64_t", &s.maxDirectMemory, 0, math.MaxInt64),
		number("ThreadStackSize", "intx", &s.threadStackKB, 0, maxStackKB),
		toggle("ExitOnOutOfMemoryError", &c.OutOfMemory.Exit),
		toggle("CrashOnOutOfMemoryError", &c.OutOfMemory.Crash),

		toggle("HeapDumpOnOutOfMemoryError", &s.tools.dumper.OnOutOfMemory),
		{name: "HeapDumpPath", kind: "ccstr", value: &s.tools.dumper.Path},
		number("HeapDumpGzipLevel", "intx", &s.tools.dumper.GzipLevel, 0, 9),
		toggle("UsePerfData", &s.tools.perfData),
		toggle("PerfDisableSharedMem", &s.tools.noSharedMemory),
		toggle("DisableAttachMechanism", &s.tools.noAttach),
		toggle("StartAttachListener", &s.tools.listenAtStart),

		{name: "Record", kind: "ccstr", value: &s.record.file},
		{name: "RecordOwn", kind: "ccstr", value: &s.record.own},
		toggle("RecordTraces", &s.record.traces),

		toggle("DoEscapeAnalysis", &s.escapeAnalysis),
		size("ReservedCodeCacheSize", &s.jit.ReservedCodeCache),
		toggle("PrintCompilation", &s.jit.PrintCompilation),
		toggle("VerifyCompiler", &s.jit.Verify),
		toggle("DeoptimizeALot", &s.jit.DeoptimizeALot),

		toggle("VerifyBeforeGC", &h.VerifyBeforeGC),
		toggle("VerifyAfterGC", &h.VerifyAfterGC),
		number("StressGC", "uintx", &h.StressGC, 0, math.MaxInt64),
		toggle("LinkShortcuts", &s.linkShortcuts),
		toggle("BytecodeVerificationRemote", &s.verify),
		toggle("ReduceSignalUsage", &s.reduceSignals),
		toggle("PrintGC", &s.printGC),
		toggle("PrintGCDetails", &s.printGCDetails),
		toggle("PrintCommandLineFlags", &s.printGivenFlags),
		toggle("PrintFlagsFinal", &s.printFlags),
		toggle("IgnoreUnrecognizedVMOptions", &s.ignoreUnrecognized),
		toggle("UnlockDiagnosticVMOptions", new(true)), // no flag is locked
		toggle("UnlockExperimentalVMOptions", new(true)),

		fixed("TieredCompilation", false, "Tenure has one compiler"),
		fixed("UseCompressedOops", true, "references are always 4 bytes"),
		fixed("UseCompressedClassPointers", true, "class pointers are always 4 bytes"),
		{name: "ObjectAlignmentInBytes", kind: "intx", value: new(uint64(object.WordSize)), min: 8, max: 256, fixed: "objects are always aligned to 8 bytes"},
		fixed("ShowCodeDetailsInExceptionMessages", true, noEffect),
		fixed("OmitStackTraceInFastThrow", false, "every exception has its stack trace"),
		fixed("UseContainerSupport", true, noEffect),
	}
	collectors := core.Descriptions()
	for _, name := range slices.Sorted(maps.Keys(collectorsByFlag(collectors))) {
		s.flags = append(s.flags, toggle(name, new(name == collectors[0].Flag)))
	}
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
		f.origin = fromCommandLine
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
		} else if n < 0 || n > float64(f.max) {
			return false, outside(n, 0.0, float64(f.max))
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
		}
		return store(f, value, n), nil
	case *string:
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
	c, h := &s.config, &s.config.Heap
	if err := s.settleCollector(); err != nil {
		return err
	}
	switch {
	case h.MinHeapFreeRatio > h.MaxHeapFreeRatio:
		return badOption("MinHeapFreeRatio (%[1]d) must be less than or equal to MaxHeapFreeRatio (%[2]d)\n"+
			"MaxHeapFreeRatio (%[2]d) must be greater than or equal to MinHeapFreeRatio (%[1]d)", h.MinHeapFreeRatio, h.MaxHeapFreeRatio)
	case h.TLABSize != 0 && h.TLABSize < h.MinTLABSize:
		return badOption("TLABSize (%d) must be greater than or equal to MinTLABSize (%d)", h.TLABSize, h.MinTLABSize)
	case s.threadStackKB != 0 && s.threadStackKB < minStackKB:
		return badOptionOnStdout(fmt.Sprintf("\nThe Java thread stack size specified is too small. Specify at least %dk", minStackKB))
	}
	s.applyRAMPercentages()
	c.Threads.StackSize = s.threadStackKB << 10
	s.jit.NoEscapeAnalysis = !s.escapeAnalysis
	c.Classes.NoLinkShortcuts, c.Classes.NoVerify, c.Library.HandleSignals = !s.linkShortcuts, !s.verify, !s.reduceSignals
	// To the VM, 0 means the default.
	c.Classes.MetaspaceSize = max(c.Classes.MetaspaceSize, 1)
	if s.maxMetaspace != math.MaxUint64 {
		c.Classes.MaxMetaspaceSize = max(s.maxMetaspace, 1)
	}
	if s.flag("MaxDirectMemorySize").origin != "" {
		s.define("sun.nio.MaxDirectMemorySize", format(&s.maxDirectMemory))
	}
	slices.SortFunc(s.flags, func(a, b flag) int { return strings.Compare(a.name, b.name) })
	return nil
}

// finalFlags returns every flag's value, once the heap has resolved its sizes.
func (s *settings) finalFlags(heap world.Config) []vm.Flag {
	s.adopt(heap)
	final := make([]vm.Flag, len(s.flags))
	for i, f := range s.flags {
		final[i] = vm.Flag{
			Name: f.name, Value: format(f.value), Toggle: f.kind == "bool", Set: f.origin == fromCommandLine, Ergonomic: f.origin == ergonomic,
		}
	}
	return final
}

// printFinalFlags prints the table of -XX:+PrintFlagsFinal.
func (s *settings) printFinalFlags(w io.Writer) {
	fmt.Fprintln(w, "[Global flags]")
	for _, f := range s.flags {
		fmt.Fprintf(w, "%9s %-40s = %-30s %20s {%s}\n", f.kind, f.name, format(f.value), "{product}", cmp.Or(f.origin, "default"))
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
