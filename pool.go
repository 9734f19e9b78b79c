package tenure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// A Pool has several VMs, each of which serves one caller at a time. It replaces one
// that has ended, so a call that breaks its VM harms no other. It is safe for concurrent use.
type Pool struct {
	config  Config
	prepare func(context.Context, *VM) error
	idle    chan member
	closing context.Context
	close   func() error
}

// A member is a VM, or why one could not be made.
type member struct {
	vm  *VM
	err error
}

// NewPool boots so many VMs. Prepare, unless it is nil, is run on each before its first
// use, and on each replacement. The context covers only the first ones.
func NewPool(ctx context.Context, size int, cfg Config, prepare func(context.Context, *VM) error) (*Pool, error) {
	if size < 1 {
		return nil, fmt.Errorf("tenure: the size of the pool is %d", size)
	} else if cfg.Record != nil {
		return nil, errors.New("tenure: a recording is of one VM, so a pool cannot have Record")
	} else if cfg.Stdin != nil {
		return nil, errors.New("tenure: each VM reads ahead, so a pool cannot have Stdin")
	}
	writing := new(sync.Mutex)
	cfg.Stdout, cfg.Stderr = shared(cfg.Stdout, writing), shared(cfg.Stderr, writing)
	closing, stop := context.WithCancel(context.Background())
	p := &Pool{config: cfg, prepare: prepare, idle: make(chan member, size), closing: closing}
	members := 0
	p.close = sync.OnceValue(func() (err error) {
		stop()
		for range members {
			if m := <-p.idle; m.vm != nil {
				err = errors.Join(err, m.vm.Close())
			}
		}
		return err
	})
	for ; members < size; members++ {
		m := p.boot(ctx)
		if m.err != nil {
			return nil, errors.Join(m.err, p.Close())
		}
		p.idle <- m
	}
	return p, nil
}

func (p *Pool) boot(ctx context.Context) member {
	v, err := New(ctx, p.config)
	if err == nil && p.prepare != nil {
		if err = p.prepare(ctx, v); err != nil {
			return member{err: errors.Join(err, v.Close())}
		}
	}
	return member{v, err}
}

// Do waits for a VM that is free, and is [VM.Do] on it. Work must not keep the VM.
func (p *Pool) Do(ctx context.Context, work func(context.Context, *VM) error) error {
	for p.closing.Err() == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.closing.Done():
		case m := <-p.idle:
			if m.err == nil && m.vm.Err() == nil {
				return p.lend(ctx, m, work)
			}
			if p.putBack(m); m.err != nil && p.closing.Err() == nil {
				return m.err
			}
		}
	}
	return ErrClosed
}

func (p *Pool) lend(ctx context.Context, m member, work func(context.Context, *VM) error) error {
	defer p.putBack(m)
	defer context.AfterFunc(p.closing, m.vm.stop)()
	return m.vm.Do(ctx, func(ctx context.Context) error { return work(ctx, m.vm) })
}

// putBack replaces a VM that has ended, on no caller's time.
func (p *Pool) putBack(m member) {
	if m.err == nil && m.vm.Err() == nil || p.closing.Err() != nil {
		p.idle <- m
		return
	}
	go func() {
		if m.vm != nil {
			_ = m.vm.Close() // its callers have had their errors
		}
		p.idle <- p.boot(p.closing)
	}()
}

// Close closes every VM. Calls in progress fail, and it waits for their work to return.
func (p *Pool) Close() error { return p.close() }

// A sharedWriter takes the output of several VMs, one write at a time.
type sharedWriter struct {
	to io.Writer
	mu *sync.Mutex
}

func shared(to io.Writer, mu *sync.Mutex) io.Writer {
	if _, isFile := to.(*os.File); isFile || to == nil {
		return to
	}
	return sharedWriter{to, mu}
}

func (w sharedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(data)
}
