package ship

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	gc "github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit/jittest"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/suite"
)

var thorough = flag.Bool("thorough", false, "run every core case on every collector for arm64, and more random programs")

var compileAll = []string{"-Xcomp", "-XX:+VerifyCompiler"}

// emulated builds the command for an architecture, and returns how to run a program with it on a model of processor.
func emulated(t *testing.T, arch, model string) []string {
	tenure := filepath.Join(t.TempDir(), "tenure")
	run(t, checkout, []string{"GOARCH=" + arch, "CGO_ENABLED=0"}, "go", "build", "-buildvcs=false", "-o", tenure, "./cmd/tenure")
	if arch == "amd64" {
		return []string{filepath.Join(filepath.Dir(*qemu), "qemu-x86_64"), "-cpu", model, tenure, "run"}
	}
	return []string{*qemu, "-cpu", model, "-L", "/usr/aarch64-linux-gnu", tenure, "run"}
}

// TestOtherProcessors runs compiled code under QEMU.
func TestOtherProcessors(t *testing.T) {
	if *qemu == "" || runtime.GOARCH != "amd64" {
		t.Skip("make test runs this on amd64, with -qemu")
	}
	arm := emulated(t, "arm64", "neoverse-n1")

	t.Run("operations", func(t *testing.T) {
		run(t, checkout, []string{"GOARCH=arm64"}, "go", "test", "-count", "1", "-exec", *qemu, "./internal/jvm/jit", "./internal/jvm/jit/backend", "./internal/platform/fault")
	})
	for _, collector := range gc.Collectors() {
		t.Run(collector, func(t *testing.T) {
			cases := loadCases(t, "gc/HiddenByEveryRoute")
			if *thorough {
				cases = slices.DeleteFunc(loadCases(t, "gc/*", "lang/*"), func(c *suite.Case) bool {
					return !c.Tagged("core") || c.Tagged("generational") && collector != gc.Collectors()[0]
				})
			}
			runCases(t, slices.Concat(arm, compileAll, []string{"-XX:Collector=" + collector, "-XX:+VerifyAfterGC"}), cases)
		})
	}
	t.Run("a file that is cut short", func(t *testing.T) {
		words := []string{"-cp", classtest.Compile(t, filepath.Join(checkout, "cmd/tenure/testdata/Truncated.java")), "Truncated"}
		want := run(t, checkout, nil, "go", slices.Concat([]string{"run", "-buildvcs=false", "./cmd/tenure", "run"}, words)...)
		if got := run(t, checkout, nil, arm[0], slices.Concat(arm[1:], words)...); got != want {
			t.Errorf("got\n%s\nand on this processor\n%s", got, want)
		}
	})
	t.Run("random programs", func(t *testing.T) { agreeWithInterpreter(t, arm) })

	// Each of these lacks extensions, and faults on their instructions.
	for model, arch := range map[string]string{"cortex-a53": "arm64", "Nehalem": "amd64", "qemu64": "amd64"} {
		t.Run(model, func(t *testing.T) {
			vm := emulated(t, arch, model)
			runCases(t, slices.Concat(vm, compileAll), loadCases(t, "lang/Intrinsics", "gc/MonitorsAcrossMoves"))
			if *thorough {
				agreeWithInterpreter(t, vm)
			}
		})
	}
}

func agreeWithInterpreter(t *testing.T, vm []string) {
	for seed := range map[bool]uint64{false: 1, true: 8}[*thorough] {
		program, loops, shuffles := fmt.Sprint("Program", seed), fmt.Sprint("Loops", seed), fmt.Sprint("Shuffles", seed)
		var sources []string
		for name, text := range map[string]string{program: jittest.Program(program, seed), loops: jittest.Loops(loops, seed)} {
			source := filepath.Join(t.TempDir(), name+".java")
			if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			sources = append(sources, source)
		}
		classes := classtest.Compile(t, sources[0], sources[1])
		if err := os.WriteFile(filepath.Join(classes, shuffles+".class"), jittest.Shuffles(shuffles, seed), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{program, loops, shuffles} {
			output := func(flags ...string) string {
				return run(t, classes, nil, vm[0], slices.Concat(vm[1:], flags, []string{"-cp", classes, name})...)
			}
			want := output("-Xint")
			for _, flags := range [][]string{compileAll, {"-XX:+VerifyCompiler", "-XX:+DeoptimizeALot", "-Xmn1m"}} {
				if got := output(flags...); got != want {
					t.Errorf("%s with %s:\n%s\ninterpreted:\n%s", name, flags, got, want)
				}
			}
		}
	}
}

// loadCases returns the cases that some patterns name, each of which must name one.
func loadCases(t *testing.T, patterns ...string) []*suite.Case {
	cases, err := suite.Load(filepath.Join(checkout, "testdata"), patterns...)
	if err != nil || len(cases) < len(patterns) {
		t.Fatalf("%d cases for %s: %v", len(cases), patterns, err)
	}
	return cases
}

func runCases(t *testing.T, vm []string, cases []*suite.Case) {
	library, err := jdk.Find()
	if err != nil {
		t.Fatal(err)
	}
	runner := suite.Runner{JDK: library, Classes: t.TempDir()}
	cases = slices.DeleteFunc(cases, func(c *suite.Case) bool { return !c.RunsOn(library) })
	if err := suite.Compile(library, cases, runner.Classes); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			result, err := runner.Run(t.Context(), c, vm, "")
			if err == nil {
				err = c.Check(result)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}
