package jdk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tenure/tenure/internal/platform/files"
)

// Link makes dir a Java home whose bin/java is a copy of the program, and whose
// other parts mirror those of j. It is a copy because a process cannot
// tell which symbolic link started it, and a script would lose environment
// variables that the shell cannot name. The home appears whole or not at all.
func (j JDK) Link(dir, program string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	parent := filepath.Dir(dir)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, ".tenure-link-")
	if err != nil {
		return err
	}
	defer files.RemoveAll(scratch)
	home := filepath.Join(scratch, "home")
	if err := linkEntries(j.Home, home, "bin"); err != nil {
		return err
	}
	if err := linkEntries(filepath.Join(j.Home, "bin"), filepath.Join(home, "bin"), files.Program("java")); err != nil {
		return err
	}
	code, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(home, "bin", files.Program("java")), code, 0o777); err != nil {
		return err
	}
	switch err := files.MoveFolder(home, dir); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s is in the way: name a new or empty folder", dir)
	case err != nil:
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

// linkEntries makes the folder to, with a link to each entry of from but one.
func linkEntries(from, to, except string) error {
	if err := os.Mkdir(to, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(from)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // an image may have no programs
		return err
	}
	for _, e := range entries {
		target, dangling := filepath.EvalSymlinks(filepath.Join(from, e.Name()))
		if dangling != nil || e.Name() == except {
			continue
		}
		if err := files.Mirror(target, filepath.Join(to, e.Name())); err != nil {
			return err
		}
	}
	return nil
}

// OwnHome returns the Java home whose bin/java this process is, or "".
func OwnHome() string {
	self, err := os.Executable()
	if bin := filepath.Dir(self); err == nil && files.SameName(filepath.Base(self), files.Program("java")) && files.SameName(filepath.Base(bin), "bin") {
		return filepath.Dir(bin)
	}
	return ""
}
