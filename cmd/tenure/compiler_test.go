package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
)

var (
	programs     = flag.Int("programs", 4, "how many seeds TestRandomPrograms tries")
	firstProgram = flag.Uint64("first-program", 1, "the seed of the first")
)

func output(t *testing.T, command ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, out)
	}
	return string(out)
}

// TestRandomPrograms holds the interpreter and the compiler to HotSpot's results.
func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	j := findJDK(t)
	const batch = 20 // to a run of javac
	for first := 0; first < *programs; first += batch {
		dir := t.TempDir()
		javac := []string{j.Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-nowarn", "-d", dir}
		var names []string
		for n := first; n < min(first+batch, *programs); n++ {
			seed := *firstProgram + uint64(n)
			program, loops, shuffles := fmt.Sprint("Program", seed), fmt.Sprint("Loops", seed), fmt.Sprint("Shuffles", seed)
			sources := []string{filepath.Join(dir, program+".java"), filepath.Join(dir, loops+".java")}
			if err := errors.Join(os.WriteFile(sources[0], []byte(jittest.Program(program, seed)), 0o600),
				os.WriteFile(sources[1], []byte(jittest.Loops(loops, seed)), 0o600),
				os.WriteFile(filepath.Join(dir, shuffles+".class"), jittest.Shuffles(shuffles, seed), 0o600)); err != nil {
				t.Fatal(err)
			}
			names, javac = append(names, program, loops, shuffles), append(javac, sources...)
		}
		output(t, javac...)
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				want := output(t, j.Tool("java"), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", dir, name)
				for _, flags := range []string{
					"-Xint -XX:StressGC=4001", "-XX:+VerifyCompiler -Xmn1m -XX:+VerifyAfterGC", "-Xbatch -XX:+VerifyCompiler -XX:StressGC=4001",
					"-Xcomp -XX:+VerifyCompiler -XX:StressGC=4001", "-XX:+DeoptimizeALot",
				} {
					if got := output(t, slices.Concat([]string{binary(), "run"}, strings.Fields(flags), []string{"-cp", dir, name})...); got != want {
						t.Errorf("with %s:\n%s\nHotSpot:\n%s", flags, got, want)
					}
				}
				if strings.HasPrefix(name, "Loops") && runtime.GOARCH == "amd64" {
					if got := output(t, "env", "GODEBUG=cpu.avx512f=off", binary(), "run", "-XX:+VerifyCompiler", "-cp", dir, name); got != want {
						t.Errorf("without AVX-512:\n%s\nHotSpot:\n%s", got, want)
					}
				}
			})
		}
	}
}

// HotSpot throws at some later time, so the oracle is arithmetic: every access before the file's end is done, and none after.
func TestAFaultInCompiledCodeIsExact(t *testing.T) {
	t.Parallel()
	const want = "65536 65532\n65536 536838144\n65544 8.946756E7\n65536\nthrown\n65536\n"
	classes := classtest.Compile(t, "testdata/Truncated.java")
	for _, flag := range []string{"-Xmixed", "-Xcomp"} {
		if got := output(t, binary(), "run", flag, "-XX:+VerifyCompiler", "-cp", classes, "Truncated"); got != want {
			t.Errorf("with %s:\n%swant\n%s", flag, got, want)
		}
	}
}

func TestCompiler(t *testing.T) {
	t.Parallel()
	classes := classtest.Compile(t, "testdata/Optimized.java")
	run := func(t *testing.T, words ...string) string {
		return output(t, slices.Concat([]string{binary(), "run", "-cp", classes}, words)...)
	}
	const total = "total 75313283\n"
	for _, tt := range []struct {
		name, method, flag string
		counts             map[string]int // of each operation in the final graph
	}{
		{"a counted loop needs no range check", "sumArray", "", map[string]int{"LoadElement": 1, "CheckBounds": 0, "Guard": 0, "CheckNull": 1}},
		{"nested objects and their locks go", "temporaries", "", map[string]int{"New": 0, "NewArray": 0, "Lock": 0, "Load": 0, "Call": 0}},
		{"unless the flag keeps them", "temporaries", "-XX:-DoEscapeAnalysis", map[string]int{"New": 3, "NewArray": 1, "Lock": 2}},
		{"values and loads are shared", "sameTwice", "", map[string]int{"Mul": 1, "Load": 1, "CheckNull": 1}},
		{"one receiver is inlined", "sizeOf", "", map[string]int{"CheckClass": 1, "CallVirtual": 0, "Call": 0}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			graph := finalGraph(t, run(t, cmp.Or(tt.flag, "-Xmixed"), "-XX:PrintPasses=Optimized::"+tt.method, "Optimized"))
			for op, want := range tt.counts {
				if got := strings.Count(graph, "= "+op+" "); got != want {
					t.Errorf("%d of %s, want %d:\n%s", got, op, want, graph)
				}
			}
		})
	}
	t.Run("what does not vary leaves its loop", func(t *testing.T) {
		graph := finalGraph(t, run(t, "-XX:PrintPasses=Optimized::invariant", "Optimized"))
		if before, _, _ := strings.Cut(graph, "= Phi"); !strings.Contains(before, "= Load") || !strings.Contains(before, "= Mul") {
			t.Errorf("the load and the product are not before the loop:\n%s", graph)
		}
	})
	t.Run("code can start in any nested loop", func(t *testing.T) {
		loops := classtest.Compile(t, filepath.Join(testdata, "lang", "CompiledLoops.java"))
		got := output(t, binary(), "run", "-cp", loops, "-Xbatch", "-XX:+PrintCompilation", "CompiledLoops")
		if strings.Contains(got, "SKIPPED") || strings.Count(got, "CompiledLoops::labelled @") < 3 {
			t.Errorf("not all three loops were compiled:\n%s", got)
		}
	})
	t.Run("code is never writable, and goes with its class", func(t *testing.T) {
		if got, want := run(t, "Optimized", "cache"), total+"writable code 0\nfreed with its class true\ntime true\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("a full cache does no harm", func(t *testing.T) {
		for _, mode := range [][]string{{"-Xcomp", "-XX:ReservedCodeCacheSize=64k"}, {"-Xbatch", "-XX:ReservedCodeCacheSize=16k"}} {
			got := run(t, append(mode, "-XX:+PrintCompilation", "Optimized")...)
			if !strings.Contains(got, "the code cache is full") || !strings.Contains(got, total) {
				t.Errorf("%s: no full cache, or no result:\n%s", mode, got)
			}
		}
	})
	t.Run("-Xint compiles nothing", func(t *testing.T) {
		if got := run(t, "-Xint", "-XX:+PrintCompilation", "Optimized"); got != total {
			t.Errorf("got %q, want %q", got, total)
		}
	})
}

func finalGraph(t *testing.T, dump string) string {
	t.Helper()
	last := strings.LastIndex(dump, "after unused:")
	if last < 0 {
		t.Fatalf("the method was not compiled:\n%s", dump)
	}
	return dump[last:]
}
