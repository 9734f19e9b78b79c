package tenure

import (
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

// streams joins a VM to readers and writers through pipes, so that channels and
// child processes can use the standard streams too.
type streams struct {
	files   []*os.File // to close
	outputs []*files.Relay
	copiers sync.WaitGroup
	uses    *atomic.Uint64 // how often Java has used the outputs
	drained atomic.Uint64  // how many of those uses have been written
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
	relay, err := files.NewRelay(r, w, to)
	if err != nil {
		return nil, err
	}
	s.outputs = append(s.outputs, relay)
	s.copiers.Go(relay.Run)
	return w, nil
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
		o.Drain()
	}
}

func (s *streams) close() (err error) {
	s.drain()
	for _, o := range s.outputs {
		o.Stop()
	}
	for _, f := range s.files {
		f.Close()
	}
	s.copiers.Wait()
	for _, o := range s.outputs {
		err = errors.Join(err, o.Err())
	}
	return err
}
