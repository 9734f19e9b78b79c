//go:build unix

package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// No process can have these ids: Linux stops at 1<<22.
const dead, contained, self = 1<<22 + 1, 1<<22 + 2, 1<<22 + 3

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyStaleFilesAreRemoved(t *testing.T) {
	temp := t.TempDir()
	locked, err := CreatePIDFile(filepath.Join(temp, "ids"), contained)
	must(t, err)
	defer locked.Remove()
	folder := locked.folder.Name()
	for _, name := range []any{dead, self, os.Getpid(), "notes", -1} {
		must(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(name)), []byte("old"), 0o600))
	}
	f, err := CreatePIDFile(filepath.Join(temp, "ids"), self)
	must(t, err)
	f.Remove()
	if _, err := CreatePIDFile(filepath.Join(temp, "ids"), contained); err == nil {
		t.Error("a file in use was replaced")
	}
	got, _ := filepath.Glob(filepath.Join(folder, "*"))
	var want []string
	for _, name := range []any{contained, os.Getpid(), "notes", -1} {
		want = append(want, filepath.Join(folder, fmt.Sprint(name)))
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnsafePlacesAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(folder, elsewhere string) error{
		"a folder that others can write": func(folder, _ string) error { return os.Chmod(folder, 0o777) },
		"a link for the folder": func(folder, elsewhere string) error {
			must(t, os.Remove(folder))
			return os.Symlink(elsewhere, folder)
		},
		"a link for the file": func(folder, elsewhere string) error {
			return os.Symlink(filepath.Join(elsewhere, "target"), filepath.Join(folder, fmt.Sprint(self)))
		},
	} {
		temp, elsewhere := t.TempDir(), t.TempDir()
		f, err := CreatePIDFile(filepath.Join(temp, "ids"), self)
		must(t, err)
		f.Remove()
		must(t, spoil(f.folder.Name(), elsewhere))
		_, err = CreatePIDFile(filepath.Join(temp, "ids"), self)
		if made, _ := os.ReadDir(elsewhere); err == nil || len(made) > 0 {
			t.Errorf("%s: got %v, and made %v", name, err, made)
		}
	}
}
