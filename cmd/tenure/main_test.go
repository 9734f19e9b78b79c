package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tenure/tenure/internal/launch/jdk"
)

// built is the folder that holds the binary under test.
var built string

func TestMain(m *testing.M) {
	// Explanations follow the locale.
	err := os.Setenv("LC_ALL", "C.UTF-8")
	if err != nil {
		panic(err)
	}
	if built, err = os.MkdirTemp("", "tenure-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	build := exec.Command("go", "build", "-buildvcs=false", "-o", built)
	if dir := os.Getenv("COMMAND_COVERAGE"); dir != "" { // make cover
		build.Args = append(build.Args, "-cover")
		if err := os.Setenv("GOCOVERDIR", dir); err != nil {
			panic(err)
		}
	}
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, output))
	}
	m.Run()
}

func binary() string { return filepath.Join(built, "tenure") }

func findJDK(t *testing.T) jdk.JDK {
	t.Helper()
	j, err := jdk.Find()
	if err != nil {
		t.Fatal(err)
	}
	return j
}
