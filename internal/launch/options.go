package launch

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenure/tenure/internal/jvm/agent"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// settings are what the VM's options add up to.
type settings struct {
	config   vm.Config
	jit      jit.Config
	flags    []flag
	logs     []string // the -Xlog options, in order
	compiler []string // the options that javac needs too
	warnings []string

	agentOptions []string // the values of -javaagent
	agents       []agent.Jar

	mu      sync.Mutex // guards the flags once the VM runs
	machine *vm.VM

	reading   vm.Origin // of the options that are being applied
	echoed    []string  // the -XX settings, for PrintVMOptions
	classPath *string   // from -Djava.class.path
	warned    map[string]bool
	numbered  map[string]int // how often each module option has come

	// The flags that have no place in config.
	threadStackKB, maxDirectMemory, softMaxHeap               uint64
	traceDepth                                                uint64
	compactStrings, nullMessages, traces                      bool
	onOutOfMemory                                             string
	escapeAnalysis, background                                bool
	linkShortcuts, verify, reduceSignals                      bool
	printGC, printGCDetails, printFlags                       bool
	printGivenFlags, printDefaults, printRanges, printOptions bool
	printWarnings, verifyAtStart                              bool
	ignoreUnrecognized                                        bool
	record                                                    recordFlags
	tools                                                     toolFlags
	gcLogFile                                                 string
}

// An option is one of the VM's. A name that ends in * takes whatever follows as its value.
type option struct {
	names string
	apply action
}

type action func(s *settings, word, value string) error

// options is searched in order.
var options = []option{
	{"-D*", (*settings).property},
	{"-Xmx* -XX:MaxHeapSize=*", sizeOption("maximum heap", 1, "MaxHeapSize")},
	{"-Xms*", sizeOption("initial heap", 0, "InitialHeapSize", "MinHeapSize")},
	{"-Xmn*", sizeOption("initial young generation", 1, "NewSize", "MaxNewSize")},
	{"-Xss*", (*settings).stackSize},
	{"-XX:PrintPasses=*", func(s *settings, _, method string) error {
		s.jit.PrintPasses = method
		return nil
	}},
	{flagsFile + "*", func(*settings, string, string) error { return nil }}, // it has been read
	{"-XX:*", func(s *settings, _, value string) error { return s.setFlag(value) }},
	{"-Xminf*", freeRatio("min", "MinHeapFreeRatio")},
	{"-Xmaxf*", freeRatio("max", "MaxHeapFreeRatio")},
	{"-Xmaxjitcodesize*", sizeOption("maximum code cache", 1, "ReservedCodeCacheSize")},
	{"-Xnoclassgc", means("-ClassUnloading")},
	{"-Xrs", means("+ReduceSignalUsage")},
	{"-Xverify:remote", means("+BytecodeVerificationRemote", "-BytecodeVerificationLocal")},
	{"-Xverify:none", means("-BytecodeVerificationRemote", "-BytecodeVerificationLocal")},
	{"-Xverify -Xverify:all", means("+BytecodeVerificationRemote", "+BytecodeVerificationLocal")},
	{"-Xshare:off -Xshare:auto -Xshare:on", func(s *settings, word, _ string) error {
		s.config.Classes.NoSharing = word == "-Xshare:off"
		return nil
	}},

	{"-Xloggc:*", func(s *settings, word, value string) error {
		s.logs, s.gcLogFile = append(s.logs, word), value
		return nil
	}},
	{"-Xlog*", func(s *settings, word, _ string) error { s.logs = append(s.logs, word); return nil }},
	{"-verbose:gc", logs("-Xlog:gc")},
	{"-verbose -verbose:class", logs("-Xlog:class+load,class+unload")},
	{"-Xbootclasspath/a:*", func(s *settings, _, path string) error {
		s.appendToBootPath(path)
		return nil
	}},
	{"-javaagent:*", (*settings).javaAgent},
	{"-agentlib:* -agentpath:* -Xrun*", (*settings).libraryAgent},
	{"--sun-misc-unsafe-memory-access=*", defines("sun.misc.unsafe.memory.access")},
	{"--illegal-native-access=*", module("illegal.native.access")},

	{"-ea -enableassertions -ea:* -enableassertions:*", assertions(true)},
	{"-da -disableassertions -da:* -disableassertions:*", assertions(false)},
	{"-esa -enablesystemassertions", func(s *settings, _, _ string) error { s.config.Library.SystemAssertions = true; return nil }},
	{"-dsa -disablesystemassertions", func(s *settings, _, _ string) error { s.config.Library.SystemAssertions = false; return nil }},
	{"--finalization=enabled --finalization=disabled", func(s *settings, word, _ string) error {
		s.config.Classes.NoFinalization = word == "--finalization=disabled"
		return nil
	}},
	{"--enable-preview", compiled(func(s *settings, _, _ string) error { s.config.Classes.Preview = true; return nil })},

	{"--module-path=*", compiled(module("path"))},
	{"--upgrade-module-path=*", compiled(module("upgrade.path"))},
	{"--limit-modules=*", compiled(module("limitmods"))},
	{"--add-modules=*", compiled(module("addmods."))},
	{"--add-exports=*", compiled(module("addexports."))},
	{"--add-opens=*", module("addopens.")},
	{"--add-reads=*", module("addreads.")},
	{"--patch-module=*", (*settings).patchModule},
	{"--enable-native-access=*", module("enable.native.access.")},
	{"--show-module-resolution", func(s *settings, word, _ string) error {
		return s.property(word, "jdk.module.showModuleResolution=true")
	}},

	{"-Xint -Xmixed -Xcomp", func(s *settings, word, _ string) error {
		s.jit.Interpret, s.jit.CompileAll = word == "-Xint", word == "-Xcomp"
		return nil
	}},
	{"-Xbatch", func(s *settings, _, _ string) error {
		s.background = false
		return nil
	}},

	// These ask for what is so anyway.
	{"-server -client -Xdebug -Xnoagent", func(*settings, string, string) error { return nil }},
	{"-verbose:module -verbose:jni", ignored("only collections and classes have a log")},
	{"-Xprof -checksource -cs -noasyncgc -Xshare:dump -Xcheck:jni -Xdiag -splash:* --illegal-access=*", ignored(noEffect)},

	{"-Xverify:*", func(_ *settings, word, _ string) error {
		return badOption("Unrecognized verification option: %s", word)
	}},
	{"-Xbootclasspath:* -Xbootclasspath/p:*", func(_ *settings, word, _ string) error {
		name, _, _ := strings.Cut(word, ":")
		return badOptionOnStdout(name + " is no longer a supported option.")
	}},
}

func newSettings() *settings {
	s := &settings{warned: map[string]bool{}, numbered: map[string]int{}}
	s.config.Heap = world.DefaultConfig()
	s.defineFlags()
	return s
}

// parseOptions reads JAVA_TOOL_OPTIONS, the command line's options and _JAVA_OPTIONS. Later ones win.
func parseOptions(given []string, env environment) (*settings, error) {
	var around [2][]string
	for i, variable := range []string{"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"} {
		var ok bool
		if around[i], ok = env.options(variable, ""); !ok {
			return nil, badOption("Unmatched quote in %s", variable)
		}
	}
	s := newSettings()
	var origins []vm.Origin // of each argument
	for i, part := range [][]string{around[0], respell(given), around[1]} {
		expanded, err := expandOptionsFile(part)
		if err != nil {
			return nil, err
		}
		s.config.Library.Arguments = append(s.config.Library.Arguments, expanded...)
		origin := [...]vm.Origin{vm.ByEnvironment, vm.ByCommandLine, vm.ByEnvironment}[i]
		origins = append(origins, slices.Repeat([]vm.Origin{origin}, len(expanded))...)
	}
	for _, word := range s.config.Library.Arguments {
		if word == "-XX:+IgnoreUnrecognizedVMOptions" || word == "-XX:-IgnoreUnrecognizedVMOptions" {
			s.ignoreUnrecognized = word[len("-XX:")] == '+'
		}
	}
	ignore := s.ignoreUnrecognized // the last holds for the options before it too
	filed, err := readFlagsFile(s.config.Library.Arguments)
	if err != nil {
		return nil, err
	}
	s.reading, s.echoed = vm.ByFlagsFile, filed
	for _, setting := range filed {
		if err := s.setFlag(setting); err != nil {
			return nil, err
		}
	}
	for i, word := range s.config.Library.Arguments {
		if setting, ok := strings.CutPrefix(word, "-XX:"); ok {
			s.echoed = append(s.echoed, setting)
		}
		s.reading, s.ignoreUnrecognized = origins[i], ignore
		if err := s.apply(word); err != nil {
			return nil, err
		}
	}
	if s.wantsAgent() {
		if err := s.apply("--add-modules=jdk.management.agent"); err != nil {
			return nil, err
		}
	}
	if err := s.readAgents(); err != nil {
		return nil, err
	}
	return s, s.settleFlags()
}

func (s *settings) apply(word string) error {
	for _, o := range options {
		for name := range strings.FieldsSeq(o.names) {
			prefix, takesValue := strings.CutSuffix(name, "*")
			if value, ok := strings.CutPrefix(word, prefix); ok && (takesValue || value == "") {
				return o.apply(s, word, value)
			}
		}
	}
	if s.ignoreUnrecognized {
		return nil
	}
	return badOption("Unrecognized option: %s%s", word, hint(word))
}

func (s *settings) warn(word, reason string) {
	if !s.warned[word] {
		s.warned[word] = true
		s.warnings = append(s.warnings, fmt.Sprintf("Tenure warning: ignoring %s: %s", word, reason))
	}
}

func ignored(reason string) action {
	return func(s *settings, word, _ string) error {
		s.warn(word, reason)
		return nil
	}
}

// logs makes an option another spelling of an -Xlog option.
func logs(option string) action {
	return func(s *settings, _, _ string) error {
		s.logs = append(s.logs, option)
		return nil
	}
}

// defines makes an option's value that of a property.
func defines(key string) action {
	return func(s *settings, _, value string) error {
		s.define(key, value)
		return nil
	}
}

// means makes an option another spelling of some flags.
func means(flags ...string) action {
	return func(s *settings, _, _ string) error {
		for _, setting := range flags {
			if err := s.setFlag(setting); err != nil {
				return err
			}
		}
		return nil
	}
}

func sizeOption(what string, least uint64, flags ...string) action {
	return func(s *settings, word, value string) error {
		n, ok := bytesize.Parse(value)
		if !ok || n < least {
			return badOption("Invalid %s size: %s", what, word)
		}
		for _, name := range flags {
			if err := s.setFlag(name + "=" + value); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *settings) stackSize(word, value string) error {
	n, ok := bytesize.Parse(value)
	switch {
	case !ok:
		return badOption("Invalid thread stack size: %s", word)
	case n > maxStackKB<<10:
		return badOption("Invalid thread stack size: %s\nThe specified size exceeds the maximum representable size.", word)
	}
	return s.setFlag(fmt.Sprint("ThreadStackSize=", (n+1023)>>10))
}

// freeRatio cuts the percentage off after its whole part, as java does: 0.29 is a little under 29.
func freeRatio(bound, flag string) action {
	return func(s *settings, word, value string) error {
		share, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(share) {
			return badOption("Bad %s heap free percentage size: %s", bound, word)
		}
		percent := uint64(int32(max(min(share*100, math.MaxInt32), math.MinInt32)))
		if percent > 100 {
			return badOption("uintx %s=%d is outside the allowed range [ 0 ... 100 ]", flag, percent)
		}
		return s.setFlag(fmt.Sprint(flag, "=", percent))
	}
}

func (s *settings) patchModule(word, patch string) error {
	name, _, ok := strings.Cut(patch, "=")
	patchesBase := func(p vm.Property) bool {
		return strings.HasPrefix(p.Key, vm.PatchProperty) && strings.HasPrefix(p.Value, "java.base=")
	}
	switch {
	case !ok:
		return badOption("Missing '=' in --patch-module specification")
	case name == "java.base" && slices.ContainsFunc(s.config.Library.Properties, patchesBase):
		return badStart("Cannot specify java.base more than once to --patch-module")
	}
	return module("patch.")(s, word, patch)
}

func (s *settings) property(word, definition string) error {
	switch key, value, _ := strings.Cut(definition, "="); key {
	case "java.class.path":
		s.classPath = &value
	case "java.ext.dirs", "java.endorsed.dirs":
		if value != "" && value != `""` {
			return badOptionOnStdout(word + " is not supported.  Use -classpath instead.")
		}
		s.define(key, value)
	default:
		if isModuleOption(key) {
			s.warnings = append(s.warnings, "Tenure warning: Ignoring system property option "+word+": its name is reserved for the module options")
		} else if !slices.Contains(strings.Fields(ownProperties), key) {
			s.define(key, value)
		}
	}
	return nil
}

// ownProperties describe the VM, and -D silently leaves them as they are.
const ownProperties = `java.vm.name java.vm.version java.vm.vendor java.vm.info java.vm.specification.name java.vm.specification.version
	java.vm.specification.vendor jdk.debug sun.management.compiler sun.nio.MaxDirectMemorySize ` + vm.AppendedProperty

// isModuleOption reports whether a property is one of those that [module] defines.
func isModuleOption(key string) bool {
	name, ok := strings.CutPrefix(key, "jdk.module.")
	return ok && slices.ContainsFunc(
		[]string{"addexports", "addmods", "addopens", "addreads", "enable.native.access", "limitmods", "patch", "path", "upgrade.path"},
		func(option string) bool { return strings.HasPrefix(name, option) })
}

func (s *settings) define(key, value string) {
	s.config.Library.Properties = append(s.config.Library.Properties, vm.Property{Key: key, Value: value})
}

// module passes an option to the class library as a property. A key that ends
// in a dot belongs to an option that may be repeated, and is numbered.
func module(key string) action {
	return func(s *settings, _, value string) error {
		name := "jdk.module." + key
		if strings.HasSuffix(key, ".") {
			name += strconv.Itoa(s.numbered[key])
			s.numbered[key]++
		}
		s.define(name, value)
		return nil
	}
}

// compiled marks an option that also applies to the compilation of a source file.
func compiled(apply action) action {
	return func(s *settings, word, value string) error {
		s.compiler = append(s.compiler, word)
		return apply(s, word, value)
	}
}

func assertions(enabled bool) action {
	return func(s *settings, _, scope string) error {
		name, isPackage := strings.CutSuffix(scope, "...")
		s.config.Library.Assertions = append(s.config.Library.Assertions, vm.Assertion{Name: name, Package: isPackage, Enabled: enabled})
		return nil
	}
}
