//go:build unix

package files

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// A Scratch is a temporary folder that does not outlive the process.
//
// An orderly exit removes it. For every other end, SIGKILL included, a detached
// shell waits until the last holder of a pipe is gone, and removes it then.
type Scratch struct {
	Path  string
	inUse *os.File // the pipe's writing end; a child that writes in the folder holds it too
}

// NewScratch makes one, whose path is absolute.
func NewScratch() (*Scratch, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	released, inUse, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer released.Close()
	path, err := os.MkdirTemp(parent, "tenure-")
	if err != nil {
		inUse.Close()
		return nil, err
	}
	janitor := exec.Command("/bin/sh", "-c", `(read -r _ <&3; command -p rm -rf -- "$0") &`, path)
	janitor.ExtraFiles = []*os.File{released}
	janitor.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of the terminal's signals
	_ = janitor.Run()                                        // without a shell, an orderly exit still cleans up
	return &Scratch{path, inUse}, nil
}

// Share keeps the folder for a child that is yet to start, should it outlive this process.
func (s *Scratch) Share(child *exec.Cmd) { child.ExtraFiles = append(child.ExtraFiles, s.inUse) }

// Remove removes the folder and all that is in it.
func (s *Scratch) Remove() {
	_ = os.RemoveAll(s.Path) // the janitor tries again
	s.inUse.Close()
}

// RemoveAll removes what it can of a temporary folder, and reports whether that was all.
func RemoveAll(path string) bool { return os.RemoveAll(path) == nil }
