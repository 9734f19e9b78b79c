package files

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const scratchPrefix, scratchLock = "tenure-scratch-", ".in-use"

// A Scratch is a temporary folder. An orderly exit removes it, and after any other end the
// next process that makes one does. It is known to be in use by a file that is held open.
type Scratch struct {
	Path  string
	inUse *os.File
}

// NewScratch makes one, whose path is absolute.
func NewScratch() (*Scratch, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	removeAbandoned(parent)
	path, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	inUse, err := os.Create(filepath.Join(path, scratchLock))
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	return &Scratch{path, inUse}, nil
}

// removeAbandoned relies on Windows refusing to remove a file that is open. It spares
// a new folder, in which a killed process's child may still be at work.
func removeAbandoned(parent string) {
	const settled = 10 * time.Second
	entries, _ := os.ReadDir(parent) // making the new one reports what is wrong
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > settled && os.Remove(filepath.Join(path, scratchLock)) == nil {
			RemoveAll(path)
		}
	}
}

// Share has nothing to do: a child that uses the folder is tied to this process.
func (*Scratch) Share(*exec.Cmd) {}

// Remove removes the folder and all that is in it.
func (s *Scratch) Remove() {
	s.inUse.Close()
	if !RemoveAll(s.Path) { // a file is still open, so the next process tries again
		_ = os.WriteFile(filepath.Join(s.Path, scratchLock), nil, 0o666)
	}
}

// RemoveAll removes what it can of a temporary folder, and reports whether that was all.
// Unlike os.RemoveAll it also works under Wine, which lacks one of its calls.
func RemoveAll(path string) bool {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeDir { // and so neither a link nor a junction
		entries, _ := os.ReadDir(path) // then it stays
		for _, entry := range entries {
			RemoveAll(filepath.Join(path, entry.Name()))
		}
	}
	err := os.Remove(path)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
