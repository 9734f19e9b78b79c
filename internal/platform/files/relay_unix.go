//go:build unix

package files

import (
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

type pipe struct {
	reading *os.File
	raw     syscall.RawConn
	all     []byte // as large as the pipe, so that one read empties it
}

// NewRelay takes the ends of an [os.Pipe], which remain the caller's to close after [Relay.Stop].
func NewRelay(r, w *os.File, to io.Writer) (*Relay, error) {
	size, err := pipeSize(w)
	if err != nil {
		return nil, err
	}
	raw, err := r.SyscallConn()
	if err != nil {
		return nil, err
	}
	return &Relay{pipe: pipe{r, raw, make([]byte, size)}, to: to}, nil
}

// Run copies until [Relay.Stop].
func (r *Relay) Run() {
	for r.raw.Read(r.move) == nil {
	}
}

// Stop ends [Relay.Run].
func (r *Relay) Stop() { r.reading.Close() }

// Drain returns once what the pipe has taken so far is written.
func (r *Relay) Drain() {
	_ = r.raw.Control(func(fd uintptr) { r.move(fd) }) // a closed pipe holds nothing
}

// move copies what the pipe holds, and reports whether that was anything.
func (r *Relay) move(fd uintptr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	n, _ := unix.Read(int(fd), r.all) // it never waits, and fails only when empty
	r.pass(r.all[:max(n, 0)])
	return n > 0
}
