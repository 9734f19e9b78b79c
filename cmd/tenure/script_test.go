package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/internal/suite"
)

// TestScripts runs the command lines of testdata/script. Each script starts in a
// folder that holds testdata/programs, compiled: the module demo and the classes app.
func TestScripts(t *testing.T) {
	t.Parallel()
	j, programs := findJDK(t), t.TempDir()
	demo := filepath.Join(programs, "demo")
	for _, args := range [][]string{
		{"-d", demo, "demo/module-info.java", "demo/org/demo/Tool.java"},
		{"-d", filepath.Join(programs, "app"), "-cp", demo, "app/Echo.java", "app/Do.java", "app/Host.java"},
	} {
		javac := exec.Command(j.Tool("javac"), append([]string{"-encoding", "UTF-8"}, args...)...)
		javac.Dir, javac.Env = "testdata/programs", suite.Environment(j)
		if output, err := javac.CombinedOutput(); err != nil {
			t.Fatalf("javac: %v\n%s", err, output)
		}
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "PATH="+built+":"+os.Getenv("PATH"), "JAVA_HOME="+j.Home, "LC_ALL=C.UTF-8", "EXAMPLES="+examples)
			return os.CopyFS(env.WorkDir, os.DirFS(programs))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "jar": jar, "crlf": crlf, "embed": embedBundle},
	})
}

// exits STATUS PROGRAM ARGS... is exec, for a program that must end with a certain status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// embed BUNDLE CLASS METHOD ARGUMENT calls a method as a Go program would that has the bundle's files in an FS, and prints the result.
func embedBundle(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer archive.Close()
	ts.Check(os.CopyFS(ts.MkAbs("unpacked/java"), archive))
	vm, err := tenure.New(context.Background(), tenure.Config{FS: os.DirFS(ts.MkAbs("unpacked")), JavaHome: "java"})
	ts.Check(err)
	defer vm.Close()
	result, err := vm.Call(context.Background(), args[1], args[2], args[3])
	ts.Check(err)
	_, err = fmt.Fprintln(ts.Stdout(), result)
	ts.Check(err)
}

// jar FILE FOLDERS... packs what is in the folders, exactly as it is.
func jar(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, folder := range args[1:] {
		ts.Check(archive.AddFS(os.DirFS(ts.MkAbs(folder))))
	}
	ts.Check(archive.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), packed.Bytes(), 0o600))
}

// crlf FILE gives a file the line ends of Windows.
func crlf(ts *testscript.TestScript, _ bool, args []string) {
	text := bytes.ReplaceAll([]byte(ts.ReadFile(args[0])), []byte("\n"), []byte("\r\n"))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}
