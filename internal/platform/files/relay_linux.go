package files

import (
	"io"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Relay copies from a pipe to a writer. Unlike with io.Copy, one can wait for
// what has been put in the pipe so far.
type Relay struct {
	pipe syscall.RawConn
	mu   sync.Mutex // held from a read until its bytes are written
	to   io.Writer
	err  error  // the writer's first; after it, bytes are dropped
	all  []byte // as large as the pipe, so that one read empties it
}

// NewRelay takes the ends of an [os.Pipe], which remain the caller's to close.
func NewRelay(r, w *os.File, to io.Writer) (*Relay, error) {
	size, err := unix.FcntlInt(w.Fd(), unix.F_GETPIPE_SZ, 0)
	if err != nil {
		return nil, err
	}
	pipe, err := r.SyscallConn()
	if err != nil {
		return nil, err
	}
	return &Relay{pipe: pipe, to: to, all: make([]byte, size)}, nil
}

// Run copies until the reading end is closed.
func (r *Relay) Run() {
	for r.pipe.Read(r.move) == nil {
	}
}

// Drain returns once what the pipe has taken so far is written.
func (r *Relay) Drain() {
	_ = r.pipe.Control(func(fd uintptr) { r.move(fd) }) // a closed pipe holds nothing
}

// Err returns the writer's first error.
func (r *Relay) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// move copies what the pipe holds, and reports whether that was anything.
func (r *Relay) move(fd uintptr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	n, _ := unix.Read(int(fd), r.all) // it never waits, and fails only when empty
	if n > 0 && r.err == nil {
		_, r.err = r.to.Write(r.all[:n])
	}
	return n > 0
}
