package launch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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

	classPath *string // from -Djava.class.path
	warned    map[string]bool
	numbered  map[string]int // how often each module option has come

	// The flags that have no place in config.
	threadStackKB, maxDirectMemory, maxMetaspace uint64
	maxRAMPercent, initialRAMPercent             float64
	escapeAnalysis                               bool
	linkShortcuts, verify, reduceSignals         bool
	printGC, printGCDetails, printFlags          bool
	printGivenFlags                              bool
	ignoreUnrecognized                           bool
	record                                       recordFlags
	tools                                        toolFlags
	gcLogFile                                    string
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
	{"-Xmx* -XX:MaxHeapSize=*", size("maximum heap", 1, "MaxHeapSize")},
	{"-Xms*", size("initial heap", 0, "InitialHeapSize")},
	{"-Xmn*", size("initial young generation", 1, "NewSize", "MaxNewSize")},
	{"-Xss*", (*settings).stackSize},
	{"-XX:PrintPasses=*", func(s *settings, _, method string) error {
		s.jit.PrintPasses = method
		return nil
	}},
	{flagsFile + "*", func(*settings, string, string) error { return nil }}, // it has been read
	{"-XX:*", func(s *settings, _, value string) error { return s.setFlag(value) }},
	{"-Xminf*", freeRatio("MinHeapFreeRatio")},
	{"-Xmaxf*", freeRatio("MaxHeapFreeRatio")},
	{"-Xnoclassgc", means("-ClassUnloading")},
	{"-Xrs", means("+ReduceSignalUsage")},
	{"-Xverify -Xverify:remote", means("+BytecodeVerificationRemote")},
	{"-Xverify:none -noverify", means("-BytecodeVerificationRemote")},
	{"-Xverify:all -Xfuture", ignored("the JDK's own classes are never verified")},

	{"-Xloggc:*", func(s *settings, word, value string) error {
		s.logs, s.gcLogFile = append(s.logs, word), value
		return nil
	}},
	{"-Xlog*", func(s *settings, word, _ string) error { s.logs = append(s.logs, word); return nil }},
	{"-verbose:gc -verbosegc", logs("-Xlog:gc")},
	{"-verbose -verbose:class", logs("-Xlog:class+load,class+unload")},
	{"-Xbootclasspath/a:*", func(s *settings, _, path string) error {
		if before, ok := s.config.Library.Property(vm.AppendedProperty); ok {
			path = before + pathSeparator + path
		}
		s.define(vm.AppendedProperty, path)
		return nil
	}},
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
	{"--patch-module=java.base=*", ignored("java.base cannot be patched")},
	{"--patch-module=*", module("patch.")},
	{"--enable-native-access=*", module("enable.native.access.")},
	{"--show-module-resolution", func(s *settings, word, _ string) error {
		return s.property(word, "jdk.module.showModuleResolution=true")
	}},

	{"-Xint -Xmixed -Xcomp", func(s *settings, word, _ string) error {
		s.jit.Interpret, s.jit.CompileAll = word == "-Xint", word == "-Xcomp"
		return nil
	}},

	// These ask for what is so anyway.
	{"-Xbatch -server -client -Xshare:off -Xshare:auto -Xdebug", func(*settings, string, string) error { return nil }},
	{"-javaagent:* -agentlib:* -agentpath:* -Xrun*", ignored("agents are not supported")},
	{"-verbose:module -verbose:jni", ignored("only collections and classes have a log")},
	{"-Xshare:on -Xshare:dump -Xcheck:jni -Xdiag -splash:* --illegal-access=*", ignored(noEffect)},

	{"-Xverify:*", func(_ *settings, word, _ string) error {
		return badOption("Unrecognized verification option: %s", word)
	}},
	{"-Xbootclasspath:* -Xbootclasspath/p:*", func(_ *settings, word, _ string) error {
		name, _, _ := strings.Cut(word, ":")
		return badOptionOnStdout(name + " is no longer a supported option.")
	}},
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
	s := &settings{warned: map[string]bool{}, numbered: map[string]int{}}
	s.config.Heap = world.DefaultConfig()
	for _, part := range [][]string{around[0], given, around[1]} {
		expanded, err := expandOptionsFile(part)
		if err != nil {
			return nil, err
		}
		s.config.Library.Arguments = append(s.config.Library.Arguments, expanded...)
	}
	s.defineFlags()
	s.ignoreUnrecognized = slices.Contains(s.config.Library.Arguments, "-XX:+IgnoreUnrecognizedVMOptions")
	filed, err := readFlagsFile(s.config.Library.Arguments)
	if err != nil {
		return nil, err
	}
	for _, setting := range filed {
		if err := s.setFlag(setting); err != nil {
			return nil, err
		}
	}
	for _, word := range s.config.Library.Arguments {
		if err := s.apply(word); err != nil {
			return nil, err
		}
	}
	if s.wantsAgent() {
		if err := s.apply("--add-modules=jdk.management.agent"); err != nil {
			return nil, err
		}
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

// means makes an option another spelling of a flag.
func means(setting string) action {
	return func(s *settings, _, _ string) error { return s.setFlag(setting) }
}

func size(what string, least uint64, flags ...string) action {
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

func freeRatio(flag string) action {
	return func(s *settings, word, value string) error {
		share, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return badOption("Bad heap free percentage size: %s", word)
		}
		return s.setFlag(fmt.Sprintf("%s=%.0f", flag, share*100))
	}
}

func (s *settings) property(word, definition string) error {
	switch key, value, _ := strings.Cut(definition, "="); key {
	case "java.class.path":
		s.classPath = &value
	case "java.ext.dirs", "java.endorsed.dirs":
		if value != "" {
			return badOptionOnStdout(word + " is not supported.  Use -classpath instead.")
		}
	default:
		s.define(key, value)
	}
	return nil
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
