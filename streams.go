package tenure

import (
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// streams joins a VM to readers and writers through pipes, so that channels and
// child processes can use the standard streams too.
type streams struct {
	files   []*os.File // to close
	outputs []*output
	copiers sync.WaitGroup
	uses    *atomic.Uint64 // how often Java has used the outputs
	drained atomic.Uint64  // how many of those uses have been written
}

// An output copies from a pipe to a writer.
type output struct {
	pipe syscall.RawConn
	mu   sync.Mutex // held from a read until its bytes are written
	to   io.Writer
	err  error  // the writer's first; after it, bytes are dropped
	all  []byte // as large as the pipe, so that one read empties it
}

func (s *streams) open(cfg *Config, inner *vm.Config) (err error) {
	if inner.Streams.Stdin, err = s.input(cfg.Stdin); err != nil {
		return err
	}
	if inner.Streams.Stdout, err = s.output(cfg.Stdout); err != nil {
		return err
	}
	if reflect.ValueOf(cfg.Stdout).Comparable() && cfg.Stderr == cfg.Stdout { // in order, and one write at a time
		inner.Streams.Stderr = inner.Streams.Stdout
		return nil
	}
	inner.Streams.Stderr, err = s.output(cfg.Stderr)
	return err
}

func (s *streams) pipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err == nil {
		s.files = append(s.files, r, w)
	}
	return r, w, err
}

func (s *streams) input(from io.Reader) (*os.File, error) {
	if file, ok := from.(*os.File); ok || from == nil {
		return file, nil
	}
	r, w, err := s.pipe()
	if err != nil {
		return nil, err
	}
	go func() { // nothing waits for it, since a Read cannot be interrupted
		_, _ = io.Copy(w, from) // to Java, a failure is the end
		w.Close()
	}()
	return r, nil
}

func (s *streams) output(to io.Writer) (*os.File, error) {
	if file, ok := to.(*os.File); ok || to == nil {
		return file, nil
	}
	r, w, err := s.pipe()
	if err != nil {
		return nil, err
	}
	size, err := unix.FcntlInt(w.Fd(), unix.F_GETPIPE_SZ, 0)
	if err != nil {
		return nil, err
	}
	raw, err := r.SyscallConn()
	if err != nil {
		return nil, err
	}
	o := &output{pipe: raw, to: to, all: make([]byte, size)}
	s.outputs = append(s.outputs, o)
	s.copiers.Go(func() {
		for raw.Read(o.move) == nil { // until the pipe is closed
		}
	})
	return w, nil
}

// move copies what the pipe holds, and reports whether that was anything.
func (o *output) move(fd uintptr) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, _ := unix.Read(int(fd), o.all) // it never waits, and fails only when empty
	if n > 0 && o.err == nil {
		_, o.err = o.to.Write(o.all[:n])
	}
	return n > 0
}

func (s *streams) pending() bool { return len(s.outputs) > 0 && s.uses.Load() != s.drained.Load() }

// flush returns once what Java has printed so far is written, or ctx has ended.
func (s *streams) flush(ctx context.Context) {
	uses, done := s.uses.Load(), make(chan struct{})
	go func() { // the writer may be stuck
		s.drain()
		s.drained.Store(uses)
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (s *streams) drain() {
	for _, o := range s.outputs {
		_ = o.pipe.Control(func(fd uintptr) { o.move(fd) }) // it fails once close has drained it
	}
}

func (s *streams) close() (err error) {
	s.drain()
	for _, f := range s.files {
		f.Close()
	}
	s.copiers.Wait()
	for _, o := range s.outputs {
		o.mu.Lock()
		err = errors.Join(err, o.err)
		o.mu.Unlock()
	}
	return err
}
