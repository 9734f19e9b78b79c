package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classtest"
)

func TestSlowCode(t *testing.T) {
	t.Parallel()
	classes := classtest.Compile(t, "testdata/Thrower.java", "testdata/Yielder.java")
	run := func(t *testing.T, words ...string) string {
		return output(t, slices.Concat([]string{binary(), "run", "-cp", classes, "-XX:+PrintSlowCode"}, words)...)
	}
	t.Run("exceptions stay in compiled code", func(t *testing.T) {
		const want = "1252329134 650000\nHot code that is not compiled (calls and trips):\n        none\nRepeated ways back to the interpreter:\n        none\nHot calls of Go"
		if got := run(t, "-XX:+VerifyCompiler", "Thrower", "100000"); !strings.HasPrefix(got, want) {
			t.Errorf("got\n%s\nwant it to begin with\n%s", got, want)
		}
	})
	t.Run("no compiler", func(t *testing.T) {
		if got := run(t, "-Xint", "Thrower", "10"); !strings.HasSuffix(got, "\nThe compiler is off, so all code was interpreted.\n") {
			t.Errorf("got\n%s", got)
		}
	})
	for want, words := range map[string][]string{
		`Thrower::unwind \(line \d+\): the code cache is full`: {"-Xcomp", "-XX:ReservedCodeCacheSize=64k", "Thrower", "1000"},
		`Thrower::fail @ \d+ \(line \d+\): forced`:             {"-Xlog:exceptions:file=" + os.DevNull, "Thrower", "5000"},
		`java.lang.Thread::yield0?: native`:                    {"Yielder"},
	} {
		if got := run(t, words...); !regexp.MustCompile(`\d  ` + want).MatchString(got) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}

func TestLargestMethodIsCompiled(t *testing.T) {
	t.Parallel()
	source := filepath.Join(t.TempDir(), "Large.java")
	text := fmt.Sprintf(`public class Large { static int mix(int a, int b) { %s return a; }
		public static void main(String[] args) { int a = 1; for (int i = 0; i < 3000; i++) a = mix(a, i); System.out.println(a); } }`,
		strings.Repeat("a += b; b ^= a; if (a < b) a++; ", 3800))
	if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	classes := classtest.Compile(t, source)
	got := output(t, binary(), "run", "-cp", classes, "-Xbatch", "-XX:+PrintCompilation", "Large")
	if want := output(t, binary(), "run", "-cp", classes, "-Xint", "Large"); !regexp.MustCompile(`Large::mix \(\d{5} bytes\)\n`).MatchString(got) || !strings.HasSuffix(got, want) {
		t.Errorf("it was not compiled, or did not print %s%s", want, got)
	}
}

// The goroutine that compiles is late with one processor, and early with several.
func TestBackgroundCompilationRepeats(t *testing.T) {
	t.Parallel()
	classes := classtest.Compile(t, filepath.Join(testdata, "lang", "CompiledShortStrings.java"))
	run := func(processors string) string {
		command := exec.CommandContext(t.Context(), binary(), "run", "-cp", classes, "-Xmn1m", "-XX:+PrintCompilation", "-Xlog:gc+heap::none", "CompiledShortStrings")
		command.Env = append(os.Environ(), "GOMAXPROCS="+processors)
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return regexp.MustCompile(`(?m)^ *\d+ `).ReplaceAllString(string(out), "") // the time of each compilation
	}
	if one, four := run("1"), run("4"); one != four || !strings.Contains(one, "GC(1)") || !strings.Contains(one, "CompiledShortStrings::constants") {
		t.Errorf("with one processor:\n%s\nwith four:\n%s", one, four)
	}
}

// With one processor, a thread that was merely started would not have run yet.
func TestCommonCleanerDoesNotRace(t *testing.T) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), binary(), "run", "-cp", classtest.Compile(t, "testdata/CleanerState.java"), "CleanerState")
	command.Env = append(os.Environ(), "GOMAXPROCS=1")
	if out, err := command.CombinedOutput(); err != nil || string(out) != "TIMED_WAITING\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
