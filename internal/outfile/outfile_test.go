package outfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func note(name string) Output {
	return Output{"--note", name, Kind{"a note", func(r io.Reader) bool { return bytes.HasPrefix(Head(r), []byte("note")) }}}
}

func furnish(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(
		os.MkdirAll("deep/er", 0o700), os.WriteFile("old", []byte("note 1"), 0o600), os.WriteFile("other", []byte("mine"), 0o600),
		os.Link("old", "hard"), os.Symlink("old", "soft"), os.Symlink("other", "to-other"), os.Symlink("../new", "deep/dangling"),
		os.Symlink("deep/er", "down"), os.Symlink("loop", "loop"),
	))
}

func TestCheck(t *testing.T) {
	furnish(t)
	for _, tt := range []struct{ outputs, input, want string }{
		{"old new deep/new", "other", ""},
		{"soft", "", ""},
		{"/dev/null /dev/null", "/dev/null", ""},
		{"down/../new new", "", ""},
		{"down/../new deep/new", "", "the file of --note"},
		{"new deep/dangling", "", "the file of --note"},
		{"old hard", "", "the file of --note"},
		{"soft", "hard", "an input"},
		{"deep/../old", "old", "an input"},
		{"to-other", "", "not a note"},
		{"deep", "", "is a folder"},
		{"nowhere/new", "", "there is no folder nowhere"},
		{"loop", "", "symbolic links"},
	} {
		var outputs []Output
		for name := range strings.FieldsSeq(tt.outputs) {
			outputs = append(outputs, note(name))
		}
		err := Check(outputs, []Use{{"an input", tt.input}})
		if (err == nil) != (tt.want == "") || err != nil && !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s, reading %q: %v, want %q", tt.outputs, tt.input, err, tt.want)
		}
	}
}

func TestWrite(t *testing.T) {
	furnish(t)
	before, _ := os.ReadDir(".")
	for _, tt := range []struct {
		name, file, want string
		failure          error
		ok               bool
	}{
		{"soft", "old", "note 1", io.ErrShortWrite, false},
		{"soft", "old", "note 2", nil, true},
		{"other", "other", "mine", nil, false},
	} {
		err := note(tt.name).Write(func(w io.Writer) error {
			_, err := io.WriteString(w, "note 2")
			return errors.Join(err, tt.failure)
		})
		if got, _ := os.ReadFile(tt.file); string(got) != tt.want || (err == nil) != tt.ok {
			t.Errorf("writing %s: %v, and %s holds %q, want %q", tt.name, err, tt.file, got, tt.want)
		}
	}
	if after, _ := os.ReadDir("."); len(after) != len(before) {
		t.Errorf("the folder holds %v, want %v", after, before)
	}
}
