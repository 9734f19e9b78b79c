package files

import (
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

var peekNamedPipe = dll.Kernel32("PeekNamedPipe")

// Queued returns how many bytes a pipe holds.
func Queued(pipe windows.Handle) (n uint32, err error) {
	err = dll.Check(peekNamedPipe.Call(uintptr(pipe), 0, 0, 0, uintptr(unsafe.Pointer(&n)), 0))
	return n, err
}

type pipe struct {
	reading windows.Handle
	writing *os.File
	ended   chan struct{}
}

// NewRelay takes the ends of an [os.Pipe], which remain the caller's to close after [Relay.Stop].
func NewRelay(r, w *os.File, to io.Writer) (*Relay, error) {
	return &Relay{pipe: pipe{windows.Handle(r.Fd()), w, make(chan struct{})}, to: to}, nil
}

// Run copies until [Relay.Stop]. It waits by reading no bytes, and so without the lock.
func (r *Relay) Run() {
	defer close(r.ended)
	buffer := make([]byte, 64<<10)
	for windows.ReadFile(r.reading, nil, new(uint32), nil) == nil {
		r.mu.Lock()
		if n, _ := Queued(r.reading); n > 0 && windows.ReadFile(r.reading, buffer, &n, nil) == nil { // the next wait sees a failure
			r.pass(buffer[:n])
		}
		r.mu.Unlock()
	}
}

// Stop ends [Relay.Run], which must have been started.
func (r *Relay) Stop() {
	for {
		_ = windows.CancelIoEx(r.reading, nil) // it fails between two reads
		select {
		case <-r.ended:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// Drain returns once what the pipe has taken so far is written.
func (r *Relay) Drain() {
	_ = r.writing.Sync() // which waits until the pipe has been read; a closed one holds nothing
	_ = r.Err()          // and this until that has been passed on
}
