package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/jit/jittest"
)

var (
	programs     = flag.Int("programs", 4, "how many random programs TestRandomPrograms runs")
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
			name := fmt.Sprint("Random", seed)
			source := filepath.Join(dir, name+".java")
			if err := os.WriteFile(source, []byte(jittest.Program(name, seed)), 0o600); err != nil {
				t.Fatal(err)
			}
			names, javac = append(names, name), append(javac, source)
		}
		output(t, javac...)
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				want := output(t, j.Tool("java"), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", dir, name)
				for _, flags := range []string{
					"-Xint", "-XX:+VerifyCompiler -Xmn1m -XX:+VerifyAfterGC", "-Xcomp -XX:+VerifyCompiler -XX:StressGC=4001", "-XX:+DeoptimizeALot",
				} {
					if got := output(t, slices.Concat([]string{binary(), "run"}, strings.Fields(flags), []string{"-cp", dir, name})...); got != want {
						t.Errorf("with %s:\n%s\nHotSpot:\n%s", flags, got, want)
					}
				}
			})
		}
	}
}
