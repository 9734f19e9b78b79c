package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/suite"
)

// A workshop has the JDK's tools, and the programs of testdata/programs/tools.
type workshop struct {
	jdk     jdk.JDK
	classes string
}

func newWorkshop(t *testing.T, javacArgs ...string) workshop {
	w := workshop{findJDK(t), t.TempDir()}
	w.tool(t, "javac", append([]string{"-g", "-encoding", "UTF-8", "-d", w.classes}, javacArgs...)...)
	return w
}

// command ends a process that hangs, so that its test fails by itself.
func (w workshop) command(t *testing.T, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = suite.Environment(w.jdk)
	return cmd
}

// try runs one of the JDK's tools, on a VM that starts cheaply.
func (w workshop) try(t *testing.T, name string, args ...string) (string, error) {
	cheap := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"}
	if name == "java" {
		cheap = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}
	}
	text, err := w.command(t, w.jdk.Tool(name), append(cheap, args...)...).CombinedOutput()
	return string(text), err
}

func (w workshop) tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	text, err := w.try(t, name, args...)
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, text)
	}
	return text
}

// A subject is the program Stuck, running on Tenure.
type subject struct {
	workshop
	*exec.Cmd
	pid    string
	input  io.WriteCloser
	output *bufio.Reader
	errors bytes.Buffer
}

func (w workshop) start(t *testing.T, flags ...string) *subject {
	t.Helper()
	s := &subject{workshop: w, Cmd: w.command(t, binary(), slices.Concat([]string{"run"}, flags, []string{"-cp", w.classes, "Stuck", "参数"})...)}
	s.Dir, s.Stderr = t.TempDir(), &s.errors
	var err error
	if s.input, err = s.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	output, err := s.StdoutPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	s.pid, s.output = strconv.Itoa(s.Process.Pid), bufio.NewReader(output)
	t.Cleanup(func() {
		if s.ProcessState == nil {
			_ = s.Wait() // the test's context has killed it
			os.Remove(s.socket())
			os.Remove(s.counterFile(t))
		}
	})
	s.readUntil(t, "ready")
	return s
}

func (s *subject) socket() string { return "/tmp/.java_pid" + s.pid }

func (s *subject) counterFile(t *testing.T) string {
	me, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join("/tmp", "hsperfdata_"+me.Username, s.pid)
}

// readUntil returns the output up to the end of a line that holds the text.
func (s *subject) readUntil(t *testing.T, text string) (read string) {
	t.Helper()
	for {
		line, err := s.output.ReadString('\n')
		if read += line; strings.Contains(line, text) {
			return read
		} else if err != nil {
			t.Fatalf("no line with %q: %v, %v\n%s%s", text, err, s.Wait(), read, &s.errors)
		}
	}
}

// churn makes garbage, and returns the counts of the collectors' beans.
func (s *subject) churn(t *testing.T) []string {
	t.Helper()
	fmt.Fprintln(s.input)
	counts := strings.Fields(s.readUntil(t, "collections"))
	return counts[:len(counts)-1]
}

// finish checks that the program ends well, and leaves no files behind.
func (s *subject) finish(t *testing.T, status int) {
	t.Helper()
	if status == 0 {
		s.input.Close()
	}
	if err := s.Wait(); s.ProcessState.ExitCode() != status || s.errors.Len() > 0 {
		t.Errorf("got %v, want status %d\n%s", err, status, &s.errors)
	}
	for _, path := range []string{s.socket(), s.counterFile(t)} {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

// jcmd runs several commands for the price of one JVM.
func (s *subject) jcmd(t *testing.T, commands ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "commands")
	if err := os.WriteFile(file, []byte(strings.Join(commands, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return s.tool(t, "jcmd", s.pid, "-f", file)
}

// jstat returns the columns of a sample that was taken after the call.
func (s *subject) jstat(t *testing.T, option string) map[string]string {
	t.Helper()
	for before, changes := "", 0; changes < 3; time.Sleep(5 * time.Millisecond) { // the first may be under way
		now, err := os.ReadFile(s.counterFile(t))
		if err != nil {
			t.Fatal(err)
		}
		if string(now) != before {
			before, changes = string(now), changes+1
		}
	}
	heading, row, _ := strings.Cut(s.tool(t, "jstat", option, s.pid), "\n")
	values := strings.Fields(strings.NewReplacer("No GC", "No_GC", "Allocation Failure", "Allocation_Failure").Replace(row))
	columns := map[string]string{}
	for i, name := range strings.Fields(heading) {
		columns[name] = values[i]
	}
	return columns
}

// wantColumns compares columns with words such as EC=8192.0.
func wantColumns(t *testing.T, columns map[string]string, want string) {
	t.Helper()
	for pair := range strings.FieldsSeq(want) {
		if name, value, _ := strings.Cut(pair, "="); columns[name] != value {
			t.Errorf("want %s in %v", pair, columns)
		}
	}
}

// wantText looks for patterns, and returns the groups of the last.
func wantText(t *testing.T, text string, patterns ...string) (groups []string) {
	t.Helper()
	for _, pattern := range patterns {
		if groups = regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text); groups == nil {
			t.Fatalf("no match for %s in:\n%s", pattern, text)
		}
	}
	return groups
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	if info, err := os.Lstat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%s is not private: %v, %v", path, info, err)
	}
}
