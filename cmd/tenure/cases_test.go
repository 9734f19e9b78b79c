package main

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gc "github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/suite"
)

const testdata = "../../testdata"

var onHotSpot = flag.Bool("hotspot", false, "run the Java cases on HotSpot, to check the cases themselves")

// A way is one way of running some of the cases.
type way struct {
	name  string
	flags []string
	has   func(*suite.Case) bool
}

func ways() []way {
	core := func(c *suite.Case) bool { return c.Tagged("core") }
	coreLang := func(c *suite.Case) bool { return core(c) && strings.HasPrefix(c.Name, "lang/") }
	all := []way{
		{"plain", nil, func(*suite.Case) bool { return true }},
		{"verify", []string{"-XX:+VerifyBeforeGC", "-XX:+VerifyAfterGC"}, core},
		{"stress", []string{"-XX:StressGC=997"}, coreLang},
		{"stress-always", []string{"-XX:StressGC=1"}, func(c *suite.Case) bool { return c.Name == "lang/Hello" }},
		{"interpreted", []string{"-Xint"}, coreLang},
		{"compiled", []string{"-Xcomp", "-XX:+VerifyCompiler", "-XX:+VerifyAfterGC", "-XX:StressGC=20011"}, func(c *suite.Case) bool {
			return coreLang(c) || strings.HasPrefix(c.Name, "interop/") && c.Name != "interop/JdkImages"
		}},
		{"deoptimized", []string{"-Xcomp", "-XX:+DeoptimizeALot"}, coreLang},
		{"general-linking", []string{"-XX:-LinkShortcuts"}, coreLang},
	}
	for _, name := range gc.Collectors()[1:] {
		flags := []string{"-XX:Collector=" + name, "-XX:+VerifyAfterGC"}
		all = append(all,
			way{name, flags, func(c *suite.Case) bool {
				return !c.Tagged("generational") && (strings.HasPrefix(c.Name, "gc/") && core(c) || slices.Contains(beyondCore, c.Name))
			}},
			way{name + "-stress", append(flags, "-XX:StressGC=997"), func(c *suite.Case) bool { return slices.Contains(underStress, c.Name) }})
	}
	return all
}

// beyondCore lists the further cases that every collector runs.
var beyondCore = []string{
	"gc/ClassUnloading", "gc/MonitorsAcrossMoves", "gc/ReferenceOrder", "gc/ThreadsAllocate", "gc/WeakMap",
	"interop/JniInPlace", "interop/JniRoots", "interop/JniThreads", "interop/JniUnload",
}

// underStress lists the cases that every collector runs under stress.
var underStress = []string{"gc/HiddenByEveryRoute", "interop/JniCalls", "interop/ForeignSort"}

// TestCases runs the Java programs of testdata, and holds each to what HotSpot did.
func TestCases(t *testing.T) {
	t.Parallel()
	runCases(t, ways(), readPending, "gc/*", "lang/*", "apps/*", "policies/*", "interop/[FJ]*", "interop/Sqlite*")
}

// runCases takes the plain way first, and may be told how to find the cases that are pending.
func runCases(t *testing.T, ways []way, findPending func(*testing.T, []*suite.Case) map[string]bool, patterns ...string) {
	cases, err := suite.Load(testdata, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	runner := suite.Runner{JDK: findJDK(t), Classes: t.TempDir()}
	vm, pending := []string{binary(), "run"}, map[string]bool{}
	if findPending != nil {
		pending = findPending(t, cases)
	}
	if *onHotSpot {
		vm, ways, pending = []string{runner.JDK.Tool("java"), "-XX:+UseSerialGC"}, ways[:1], nil
	}
	cases = slices.DeleteFunc(cases, func(c *suite.Case) bool { return !c.RunsOn(runner.JDK) })
	if err := suite.Compile(runner.JDK, cases, runner.Classes); err != nil {
		t.Fatal(err)
	}
	for _, w := range ways {
		for _, c := range cases {
			if !w.has(c) {
				continue
			}
			name := w.name + "/" + c.Name
			t.Run(name, func(t *testing.T) {
				if pending[c.Name] || pending[name] {
					t.Skip("listed in testdata/pending.txt")
				}
				t.Parallel()
				result, err := runner.Run(t.Context(), c, slices.Concat(vm, w.flags), "")
				if err != nil {
					t.Fatal(err)
				}
				if err := c.Check(result); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

// readPending returns the names in pending.txt, each of which must stand for something.
func readPending(t *testing.T, cases []*suite.Case) map[string]bool {
	text, err := os.ReadFile(filepath.Join(testdata, "pending.txt"))
	if err != nil {
		t.Fatal(err)
	}
	pending := map[string]bool{}
	for _, c := range cases {
		for _, w := range ways() {
			if w.has(c) {
				pending[c.Name], pending[w.name+"/"+c.Name] = false, false
			}
		}
	}
	for line := range strings.Lines(string(text)) {
		name, _, _ := strings.Cut(line, "#")
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if _, known := pending[name]; !known {
			t.Errorf("pending.txt lists %s, which is not a case", name)
		}
		pending[name] = true
	}
	return pending
}
