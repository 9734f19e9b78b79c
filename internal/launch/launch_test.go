package launch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/launch/jdk"
)

func variables(values map[string]string) environment {
	return environment{func(name string) (string, bool) { v, ok := values[name]; return v, ok }, io.Discard}
}

func parse(line string, env map[string]string) (*command, *settings, error) {
	c, err := parseCommand(strings.Fields(line), variables(env))
	if err != nil {
		return nil, nil, err
	}
	s, err := parseOptions(c.options, variables(env))
	return c, s, err
}

var argFiles = []struct {
	text string
	want []string
}{
	{"-cp\r\napp\r\n\r\n\tMain", []string{"-cp", "app", "Main"}},
	{"# it's a comment\na # so is this\n'b # c'", []string{"a", "b # c"}},
	{`"it's" c" "d "e\tf\\" C:\dir "" x`, []string{"it's", "c d", "e\tf\\", `C:\dir`, "", "x"}},
	{"\"a:\\\r\n \n\tb\"", []string{"a:b"}},
	{"\"open\nnext 'end", []string{"open", "next", "end"}},
	{"a#b\nc \"d\"#e\nf", []string{"c", "df"}},
	{"世界 \xff", []string{"世界", "\xff"}},
}

func TestSplitArgFile(t *testing.T) {
	for _, tt := range argFiles {
		if got := splitArgFile(tt.text); !slices.Equal(got, tt.want) {
			t.Errorf("splitArgFile(%q) = %q, want %q", tt.text, got, tt.want)
		}
	}
}

func FuzzArgFile(f *testing.F) {
	for _, tt := range argFiles {
		f.Add(tt.text)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	f.Fuzz(func(t *testing.T, text string) {
		found := splitArgFile(text)
		var again strings.Builder
		for _, word := range found {
			again.WriteString(`"` + quote.Replace(word) + "\"\n")
		}
		if got := splitArgFile(again.String()); !slices.Equal(got, found) {
			t.Errorf("%q, once quoted, reads as %q", found, got)
		}
	})
}

func TestCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"lib/a.jar": "", "lib/b.JAR": "", "lib/c.txt": "", "opts": "\uFEFF-ea @nested", "all": "-ea Main one", "wide": "-\x00e\x00a\x00",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, tt := range []struct {
		line string
		env  map[string]string
		want string // options, class path and program; or the error
	}{
		{"-ea Main -cp @opts", nil, "[-ea]  {1 Main [-cp @opts]}"},
		{"-cp a --class-path=gone/*:lib/*: -jar x.jar -ea", nil, "[] gone/*:lib/a.jar:lib/b.JAR: {2 x.jar [-ea]}"},
		{"-p mods --add-opens a/b=c --module=m/M x", nil, "[--module-path=mods --add-opens=a/b=c]  {3 m/M [x]}"},
		{"@opts", nil, "[-ea]  {1 @nested []}"},
		{"@all @opts", nil, "[-ea]  {1 Main [one @opts]}"},
		{"@@opts", nil, "[]  {1 @opts []}"},
		{"--disable-@files @opts", nil, "[]  {1 @opts []}"},
		{"-Db Main", map[string]string{"CLASSPATH": "lib/*", "JDK_JAVA_OPTIONS": `-Da='x "y'z`}, `[-Da=x "yz -Db] lib/a.jar:lib/b.JAR {1 Main []}`},
		{"-cp", nil, "Error: -cp requires class path specification"},
		{"--add-modules -ea Main", nil, "Error: --add-modules requires modules to be specified"},
		{"@gone", nil, "Error: could not open `gone'"},
		{"@lib", nil, "Error: could not read an argument file: read lib: is a directory"},
		{"@wide", nil, "Error: the argument file wide holds a zero byte; save it as UTF-8 text"},
		{"--describe-module", nil, "Error: --describe-module requires module name"},
		{"", map[string]string{"JDK_JAVA_OPTIONS": "Main"}, "Error: Cannot specify main class in environment variable JDK_JAVA_OPTIONS"},
		{"", map[string]string{"JDK_JAVA_OPTIONS": "-jar x"}, "Error: Option -jar is not allowed in environment variable JDK_JAVA_OPTIONS"},
		{"", map[string]string{"JDK_JAVA_OPTIONS": "'"}, "Error: Unmatched quote in environment variable JDK_JAVA_OPTIONS"},
	} {
		c, err := parseCommand(strings.Fields(tt.line), variables(tt.env))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%v %s {%d %s %v}", c.options, c.classPath, c.main.Mode, c.main.What, c.main.Args)
		}
		if got != tt.want {
			t.Errorf("%s with %v:\n got %s\nwant %s", tt.line, tt.env, got, tt.want)
		}
	}
}

func TestOptionsReachTheConfiguration(t *testing.T) {
	type config = vm.Config
	for _, tt := range []struct {
		line string
		pick func(config) any
		want string
	}{
		{"-Xmx1g -XX:MaxHeapSize=64m", func(c config) any { return c.Heap.MaxHeapSize >> 20 }, "64"},
		{"-Xms3m -Xmn2m", func(c config) any { return []uint64{c.Heap.InitialHeapSize, c.Heap.NewSize, c.Heap.MaxNewSize} }, "[3145728 2097152 2097152]"},
		{"-Xminf0.1 -Xmaxf0.29", func(c config) any { return []uint64{c.Heap.MinHeapFreeRatio, c.Heap.MaxHeapFreeRatio} }, "[10 28]"},
		{"-mx9m -ms3m -ss256k -verifyremote -noclassgc", func(c config) any {
			return []any{c.Library.Arguments, c.Heap.MaxHeapSize >> 20, c.Heap.MinHeapSize >> 20}
		},
			"[[-Xmx9m -Xms3m -Xss256k -Xverify:remote -Xnoclassgc] 9 3]"},
		{"-noverify -verify", func(c config) any { return []bool{c.Classes.NoVerify, c.Classes.VerifyLibrary} }, "[false true]"},
		{"-XX:MaxRAMFraction=2 -XX:MinRAMPercentage=7 -XX:MinRAMFraction=1", func(c config) any { return []float64{c.Heap.MaxRAMPercentage, c.Heap.MinRAMPercentage} }, "[50 7]"},
		{"-XX:+AlwaysTenure", func(c config) any { return c.Heap.MaxTenuringThreshold }, "0"},
		{"-XX:+AlwaysTenure -XX:+NeverTenure -XX:-AlwaysTenure", func(c config) any { return c.Heap.MaxTenuringThreshold }, "16"},
		{"-XX:+NeverTenure -XX:MaxTenuringThreshold=3", func(c config) any { return c.Heap.MaxTenuringThreshold }, "3"},
		{"-Djava.vm.name=x -Djdk.module.patch.0=a=b -Djdk.module.main.x", func(c config) any { return c.Library.Properties }, "[{jdk.module.main.x }]"},
		{"-Djava.ext.dirs=", func(c config) any { return c.Library.Properties }, "[{java.ext.dirs }]"},
		{"-Xss262145", func(c config) any { return c.Threads.StackSize >> 10 }, "257"},
		{"-XX:MaxMetaspaceSize=1k", func(c config) any { return c.Classes.Metaspace.MaxMetaspaceSize }, "65536"},
		{"", func(c config) any {
			return []any{c.Classes.NoSharing, c.Library.HandleSignals, c.Classes.NoVerify, c.Classes.NoLinkShortcuts}
		}, "[false true false false]"},
		{"-Xrs -noverify -XX:-LinkShortcuts", func(c config) any {
			return []bool{c.Library.HandleSignals, c.Classes.NoVerify, c.Classes.NoLinkShortcuts}
		}, "[false true true]"},
		{"-XX:+VerifyAfterGC -XX:StressGC=9 -Xnoclassgc", func(c config) any { return []any{c.Heap.VerifyAfterGC, c.Heap.StressGC, c.Heap.ClassUnloading} }, "[true 9 false]"},
		{"-ea -da:a.b... -ea:... -da:a.C", func(c config) any { return c.Library.Assertions }, "[{ false true} {a.b true false} { true true} {a.C false false}]"},
		{"-Da -Db=c=d -XX:MaxDirectMemorySize=1k", func(c config) any { return c.Library.Properties }, "[{a } {b c=d} {sun.nio.MaxDirectMemorySize 1024}]"},
		{"-Da -Dsun.nio.MaxDirectMemorySize=1K", func(c config) any { return c.Library.Properties }, "[{a }]"},
		{"--add-opens a --add-opens=b -p c", func(c config) any { return c.Library.Properties }, "[{jdk.module.addopens.0 a} {jdk.module.addopens.1 b} {jdk.module.path c}]"},
	} {
		if _, s, err := parse(tt.line, nil); err != nil {
			t.Errorf("%s: %v", tt.line, err)
		} else if got := fmt.Sprint(tt.pick(s.config)); got != tt.want {
			t.Errorf("%s gives %s, want %s", tt.line, got, tt.want)
		}
	}
}

func TestVariablesSurroundTheCommandLine(t *testing.T) {
	_, s, err := parse("-Dc", map[string]string{"JAVA_TOOL_OPTIONS": "-Da", "JDK_JAVA_OPTIONS": "-Db", "_JAVA_OPTIONS": "-Dd"})
	if want := []string{"-Da", "-Db", "-Dc", "-Dd"}; err != nil || !slices.Equal(s.config.Library.Arguments, want) {
		t.Errorf("got %+v, %v; want %q", s, err, want)
	}
}

var refusals = []struct{ line, stdout, stderr string }{
	{"-Xmx10q", "", "Invalid maximum heap size: -Xmx10q\n"},
	{"-XX:MaxHeapSize=0", "", "Invalid maximum heap size: -XX:MaxHeapSize=0\n"},
	{"-Xmn0", "", "Invalid initial young generation size: -Xmn0\n"},
	{"-Xss2g", "", "Invalid thread stack size: -Xss2g\nThe specified size exceeds the maximum representable size.\n"},
	{"-Xss1k", "\nThe Java thread stack size specified is too small. Specify at least 136k\n", ""},
	{"-Xbootclasspath/p:x", "-Xbootclasspath/p is no longer a supported option.\n", ""},
	{"-Xfoo", "", "Unrecognized option: -Xfoo\n"},
	{"-Xincgc", "", "Unrecognized option: -Xincgc\nThat collector's flag is gone. Use -XX:+UseSerialGC.\n"},
	{"-XX:", "", "Unrecognized VM option ''\n"},
	{"-XX:+PrintTenuringDistribution", "", "Unrecognized VM option 'PrintTenuringDistribution'\nUse -Xlog:gc+age=trace.\n"},
	{"-XX:+DisableExplicitGc", "", "Unrecognized VM option 'DisableExplicitGc'\nDid you mean '(+/-)DisableExplicitGC'?\n"},
	{"-XX:MaxiumHeapSize=5", "", "Unrecognized VM option 'MaxiumHeapSize=5'\nDid you mean 'MaxHeapSize=<value>'?\n"},
	{"-XX:+IgnoreUnrecognizedVMOptions -Xfoo -XX:-IgnoreUnrecognizedVMOptions", "", "Unrecognized option: -Xfoo\n"},
	{"-mx1x", "", "Invalid maximum heap size: -Xmx1x\n"},
	{"-Xmaxf0.3x", "", "Bad max heap free percentage size: -Xmaxf0.3x\n"},
	{"-Xminf1.5", "", "uintx MinHeapFreeRatio=150 is outside the allowed range [ 0 ... 100 ]\n"},
	{"-XX:ContendedPaddingWidth=12", "", "ContendedPaddingWidth (12) must be a multiple of 8\n"},
	{"-XX:MaxMetaspaceFreeRatio=20", "", "MaxMetaspaceFreeRatio (20) must be greater than or equal to MinMetaspaceFreeRatio (40)\n" +
		"MinMetaspaceFreeRatio (40) must be less than or equal to MaxMetaspaceFreeRatio (20)\n"},
	{"-XX:ObjectAlignmentInBytes=24", "", "ObjectAlignmentInBytes (24) must be power of 2\nImproperly specified VM option 'ObjectAlignmentInBytes=24'\n"},
	{"--patch-module=a", "", "Missing '=' in --patch-module specification\n"},
	{"-XX:DisableExplicitGC=true", "", "Missing +/- setting for VM option 'DisableExplicitGC=true'\n"},
	{"-XX:+MaxGCPauseMillis", "", "Unexpected +/- setting in VM option 'MaxGCPauseMillis'\n"},
	{"-XX:NewRatio", "", "Improperly specified VM option 'NewRatio'\n"},
	{"-XX:NewRatio=-1", "", "Improperly specified VM option 'NewRatio=-1'\n"},
	{"-XX:MaxTenuringThreshold=17", "", "uintx MaxTenuringThreshold=17 is outside the allowed range [ 0 ... 16 ]\nImproperly specified VM option 'MaxTenuringThreshold=17'\n"},
	{"-XX:MaxRAMPercentage=101", "", "double MaxRAMPercentage=101.000000 is outside the allowed range [ 0.000000 ... 100.000000 ]\nImproperly specified VM option 'MaxRAMPercentage=101'\n"},
	{"-XX:TLABSize=1", "", "TLABSize (1) must be greater than or equal to MinTLABSize (2048)\n"},
}

func TestBadOptions(t *testing.T) {
	for _, tt := range refusals {
		_, _, err := parse(tt.line, nil)
		if got, ok := errors.AsType[*refusal](err); !ok || *got != (refusal{tt.stdout, tt.stderr + couldNotCreate}) {
			t.Errorf("%s: got %#v, want %q and %q", tt.line, err, tt.stdout, tt.stderr)
		}
	}
}

func TestOnlyWhatIsNotHonouredGetsAWarning(t *testing.T) {
	for want, line := range []string{
		"-Xint -server -XX:+UseSerialGC -XX:-DoEscapeAnalysis -XX:+UseCompressedOops -XX:InitialTenuringThreshold=3 -XX:+UseG1GC -XX:MaxGCPauseMillis=9 -XX:+IgnoreUnrecognizedVMOptions -XX:+Nonsense",
		"-XX:+UseZGC -XX:ConcGCThreads=9 -XX:+UseNUMA -XX:-UseCompressedOops -XX:ObjectAlignmentInBytes=16 -verbose:jni",
	} {
		for option := range strings.FieldsSeq(line) {
			_, s, err := parse("-XX:+IgnoreUnrecognizedVMOptions "+option, nil)
			if err != nil || len(s.warnings) != want || want > 0 && !strings.Contains(s.warnings[0], option) {
				t.Errorf("%s: got %+v, %v; want %d warnings", option, s, err, want)
			}
		}
	}
}

func TestCollectorIsChosenByFlags(t *testing.T) {
	for _, tt := range []struct{ line, collector, warning, refusal string }{
		{"", "generational", "", ""},
		{"-XX:Collector=refcount -XX:-CollectCycles -Xmn8m", "refcount", "", ""},
		{"-XX:+UseG1GC", "g1", "", ""},
		{"-XX:-UseSerialGC", "g1", "", ""},
		{"-XX:+UseParallelGC -XX:ParallelGCThreads=0", "", "", "can not be combined"},
		{"-XX:+UseZGC -XX:+UseZGC", "concurrent", "-XX:+UseZGC: Tenure runs its concurrent collector", ""},
		{"-XX:+UseZGC -XX:-UseZGC", "generational", "", ""},
		{"-XX:-UseSerialGC -XX:+UseShenandoahGC", "concurrent", "concurrent", ""},
		{"-XX:Collector=semispace -XX:+UseSerialGC", "semispace", "semispace", ""},
		{"-XX:+UseZGC -XX:+UseG1GC", "", "", "Multiple garbage collectors"},
		{"-XX:-UseSerialGC -XX:-UseParallelGC -XX:-UseG1GC", "", "", "Garbage collector not selected"},
		{"-XX:+UseParallelGC -XX:InitialTenuringThreshold=16", "", "", "MaxTenuringThreshold (15) must be greater than or equal to InitialTenuringThreshold (16)"},
		{"-XX:-PrintWarnings -XX:+UseZGC", "concurrent", "", ""},
		{"-XX:Collector=z", "", "", "Unknown collector 'z'. Choose one of: generational, parallel, g1, semispace,"},
	} {
		_, s, err := parse(tt.line, nil)
		if tt.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), tt.refusal) {
				t.Errorf("%s: got %v, want %q", tt.line, err, tt.refusal)
			}
		} else if err != nil || s.config.Heap.Collector != tt.collector || len(s.warnings) != min(1, len(tt.warning)) ||
			!strings.Contains(strings.Join(s.warnings, ""), tt.warning) {
			t.Errorf("%s: got %+v, %v; want %s and the warning %q", tt.line, s, err, tt.collector, tt.warning)
		}
	}
}

func TestFinalFlagsTellWhatIsInForce(t *testing.T) {
	_, s, err := parse("-XX:NewRatio=3 -XX:-UseCompressedOops -XX:MaxTenuringThreshold=0", map[string]string{"JAVA_TOOL_OPTIONS": "-XX:HeapDumpPath=x"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []vm.Flag{
		{Name: "NewRatio", Value: "3", Kind: vm.IntegerFlag, Origin: vm.ByCommandLine},
		{Name: "SurvivorRatio", Value: "8", Kind: vm.IntegerFlag},
		{Name: "UseCompressedOops", Value: "true", Kind: vm.ToggleFlag},
		{Name: "AlwaysTenure", Value: "true", Kind: vm.ToggleFlag, Origin: vm.ByCommandLine},
		{Name: "InitialTenuringThreshold", Value: "0", Kind: vm.IntegerFlag, Origin: vm.ByErgonomics},
		{Name: "HeapDumpPath", Value: "x", Origin: vm.ByEnvironment, Writeable: true},
	} {
		if !slices.Contains(s.All(), want) {
			t.Errorf("%v is not among %v", want, s.All())
		}
	}
}

func TestFaultReport(t *testing.T) {
	_, s, _ := parse("-Xmx9m -ea", nil)
	var got strings.Builder
	(&launcher{settings: s, jdk: jdk.JDK{Version: "17.0.1"}}).reportFault(&got, errors.New("the stacks"))
	for _, want := range []string{Version(), "17.0.1", "-Xmx9m -ea", "the stacks"} {
		if !strings.Contains(got.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &got)
		}
	}
}

// FuzzOptions checks that any command line is either refused in java's manner or leaves every flag in its range.
func FuzzOptions(f *testing.F) {
	for _, tt := range refusals {
		f.Add(tt.line, "-ea")
	}
	f.Add("-cp a:b -Xmn1m --add-opens=a -XX:MaxRAMPercentage=1e1 Main x", `-Da="b c" -Xss1m`)
	f.Fuzz(func(t *testing.T, line, variable string) {
		if all := line + variable; strings.ContainsAny(all, "@*") || strings.Contains(all, "File") || strings.Contains(all, "Flags=") {
			t.Skip("these read the file system")
		}
		_, s, err := parse(line, map[string]string{"JDK_JAVA_OPTIONS": variable, "JAVA_TOOL_OPTIONS": variable})
		if err != nil {
			if _, ok := errors.AsType[*refusal](err); !ok || err.Error() == "" {
				t.Fatalf("%#v is no refusal", err)
			}
			return
		}
		for _, f := range s.flags {
			if n, err := strconv.ParseUint(format(f.value), 10, 64); err == nil && (n < f.min || n > f.max) {
				t.Errorf("%s is %d", f.name, n)
			}
		}
	})
}
