package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// A scratch is a temporary folder that does not outlive the process.
//
// An orderly exit removes it. For every other end, SIGKILL included, a detached
// shell waits until the last holder of a pipe is gone, and removes it then.
type scratch struct {
	path  string
	inUse *os.File // the pipe's writing end; a child that writes in the folder holds it too
}

func newScratch() (*scratch, error) {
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
	return &scratch{path, inUse}, nil
}

func (s *scratch) remove() {
	_ = os.RemoveAll(s.path) // the janitor tries again
	s.inUse.Close()
}
