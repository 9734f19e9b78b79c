package files

import (
	"io"
	"sync"
)

// A Relay copies from a pipe to a writer. Unlike with io.Copy, one can wait for
// what has been put in the pipe so far.
type Relay struct {
	pipe
	mu  sync.Mutex // held from a read until its bytes are written
	to  io.Writer
	err error // the writer's first; after it, bytes are dropped
}

// Err returns the writer's first error.
func (r *Relay) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

func (r *Relay) pass(b []byte) {
	if len(b) > 0 && r.err == nil {
		_, r.err = r.to.Write(b)
	}
}
