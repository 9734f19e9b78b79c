package main

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/suite"
)

func needVirtualThreads(t *testing.T) {
	t.Helper()
	if findJDK(t).Feature < 21 {
		t.Skip("make test-jdks runs this")
	}
	t.Parallel()
}

// TestVirtualThreads freezes frames of both engines, under every collector.
func TestVirtualThreads(t *testing.T) {
	needVirtualThreads(t)
	all := func(*suite.Case) bool { return true }
	moving := func(c *suite.Case) bool { return c.Name == "lang/VirtualFrames" || c.Name == "lang/VirtualMonitors" }
	ways := []way{
		{"plain", nil, all},
		{"compiled", []string{"-Xcomp", "-XX:+VerifyCompiler", "-XX:+VerifyAfterGC", "-XX:StressGC=20011"}, all},
		{"interpreted", []string{"-Xint"}, moving},
		{"deoptimized", []string{"-Xcomp", "-XX:+DeoptimizeALot"}, moving},
	}
	for _, name := range core.Collectors()[1:] {
		if name != "epsilon" {
			ways = append(ways, way{name, []string{"-XX:Collector=" + name, "-XX:+VerifyAfterGC", "-XX:StressGC=20011"}, moving})
		}
	}
	runCases(t, ways, nil, "lang/Virtual[FMST]*", "interop/Virtual*")
}

func TestVirtualThreadsExplained(t *testing.T) {
	needVirtualThreads(t)
	cases, err := suite.Load(testdata, "interop/ManyVirtualThreads", "interop/Parked*")
	if err != nil {
		t.Fatal(err)
	}
	e := explainer{suite.Runner{JDK: findJDK(t), Classes: t.TempDir()}, cases}
	if err := suite.Compile(e.JDK, cases, e.Classes); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		result, _ := e.explain(t, c)
		if err := c.Check(result); err != nil {
			t.Error(err)
		}
		if err := c.Judge(result.Stderr); err != nil {
			t.Error(err)
		}
		if strings.HasPrefix(c.Name, "interop/Parked") && !strings.Contains(result.Stderr, "growing: local `history`") {
			t.Errorf("%s: another holder is blamed:\n%s", c.Name, result.Stderr)
		}
	}
}

func TestVirtualThreadsInDumps(t *testing.T) {
	needVirtualThreads(t)
	w := newWorkshop(t, "testdata/virtual/Mixed.java")
	cmd := w.command(t, binary(), "run", "-cp", w.classes, "Mixed")
	output, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start", err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }() // it never ends by itself
	bufio.NewScanner(output).Scan()
	pid, file := strconv.Itoa(cmd.Process.Pid), filepath.Join(t.TempDir(), "threads")
	wantText(t, w.tool(t, "jcmd", pid, "Thread.print"),
		`Carrying virtual thread #\d+\n\tat jdk.internal.vm.Continuation.run\(`, `Mounted virtual thread #\d+\n(\t.*\n)*\tat Mixed.spin\(`)
	for _, options := range [][]string{nil, {"-overwrite", "-format=json"}} {
		wantText(t, w.tool(t, "jcmd", slices.Concat([]string{pid, "Thread.dump_to_file"}, options, []string{file})...), "Created ")
		dump, err := os.ReadFile(file)
		if err != nil || (dump[0] == '{') != (options != nil) {
			t.Fatalf("with %v: %v\n%s", options, err, dump)
		}
		wantText(t, string(dump), `"resting"`, `Mixed.rest\(Mixed.java:\d+\)`, `"spinning"`, `Mixed.spin\(Mixed.java:\d+\)`)
	}
	wantText(t, w.tool(t, "jcmd", pid, "Thread.dump_to_file", file), "exists")
}
