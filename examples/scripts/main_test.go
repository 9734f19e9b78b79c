package main

import (
	"bufio"
	"debug/elf"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var projects = flag.Bool("projects", false, "build the example, with Rhino from Maven Central")

// build makes the example a module of its own, outside the checkout.
func build(t *testing.T) string {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for _, words := range [][]string{
		{"cp", filepath.Join(checkout, "examples/scripts/main.go"), "."},
		{"go", "mod", "init", "example.com/scripts"},
		{"go", "work", "init", ".", checkout},
		{"go", "generate", "main.go"},
		{"go", "build", "-ldflags=-s"},
	} {
		step := exec.CommandContext(t.Context(), words[0], words[1:]...)
		step.Dir, step.Env = folder, append(os.Environ(), "CGO_ENABLED=0")
		if output, err := step.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", words, err, output)
		}
	}
	program := filepath.Join(t.TempDir(), "scripts")
	if err := os.Rename(filepath.Join(folder, "scripts"), program); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	return program
}

func checkFile(t *testing.T, program string) {
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if file.Section(".interp") != nil {
		t.Error("the program is not static")
	}
	info, err := os.Stat(program)
	if err != nil {
		t.Fatal(err)
	}
	if t.Logf("the program has %d bytes", info.Size()); info.Size() > 35e6 {
		t.Error("that is more than 35 MB")
	}
}

func TestServesWithoutJava(t *testing.T) {
	if !*projects {
		t.Skip("it takes -projects, as in make test-apps")
	}
	program, empty := build(t), t.TempDir()
	checkFile(t, program)
	server := exec.CommandContext(t.Context(), program, "-listen", "127.0.0.1:0", "-timeout", "5s")
	server.Dir, server.Env, server.Stderr = empty, []string{"PATH=" + empty, "HOME=" + empty, "TMPDIR=" + empty}, os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the end of the context has killed it
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	expect := func(script, want string) {
		response, err := http.Post("http://"+strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), "text/plain", strings.NewReader(script))
		if err != nil {
			t.Error(err)
			return
		}
		defer response.Body.Close()
		if got, _ := io.ReadAll(response.Body); !strings.Contains(string(got), want) {
			t.Errorf("%s gave %q, want %q", script, got, want)
		}
	}
	healthy := func(callers int) {
		var all sync.WaitGroup
		for i := range callers {
			all.Go(func() {
				for j := range 10 {
					expect(fmt.Sprintf("[%d, %d].map(x => x * 2).join('中')", i, j), fmt.Sprintf("%d中%d\n", 2*i, 2*j))
				}
			})
		}
		all.Wait()
	}
	healthy(8)
	for script, want := range map[string]string{
		"missing()":                      "ReferenceError",
		"for (;;);":                      "deadline exceeded",
		"for (var a = [];;) a.push([a])": "exceeded its budget",
	} {
		var beside sync.WaitGroup
		beside.Go(func() { healthy(2) })
		expect(script, want)
		beside.Wait()
	}
	healthy(8)
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", server.Process.Pid))
	if written, _ := os.ReadDir(empty); err != nil || len(written) > 0 || strings.Contains(string(maps), "lib/modules") {
		t.Errorf("the server has written %v, or mapped a JDK: %v\n%s", written, err, maps)
	}
}
