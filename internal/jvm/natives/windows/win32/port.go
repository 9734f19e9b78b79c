//go:build windows

package win32

import (
	"math"
	"sync/atomic"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
)

// A port is the state of a completion port. It counts the calls whose end it has yet to tell of.
type port struct{ pending atomic.Int64 }

// NewPort makes a completion port. It limits no number of threads: it would count Go's, which go on to other work.
func NewPort(t *native.Thread) (int64, error) {
	h, err := Get(t, func() (windows.Handle, error) {
		return windows.CreateIoCompletionPort(windows.InvalidHandle, 0, 0, math.MaxUint32)
	})
	if err != nil {
		return Invalid, err
	}
	p := new(port)
	return AdoptWith(t, h, p.close, p), nil
}

// close comes after that of the port's handles, which only begins to cancel their calls. The
// wait has a limit because Wine never tells of a file's lock.
func (p *port) close(h windows.Handle) error {
	const patienceMillis = 5000
	for p.pending.Load() > 0 {
		if c, err := p.take(h, patienceMillis); err != nil && c.Overlapped == nil {
			break
		}
	}
	return windows.CloseHandle(h)
}

// A Completion is the end of a call, or else a key that was posted.
type Completion struct {
	Overlapped *windows.Overlapped // nil for a posted key
	Key        uintptr
	Bytes      uint32
}

// take fails with the call's error, or without an OVERLAPPED if the port itself does.
func (p *port) take(h windows.Handle, millis uint32) (c Completion, err error) {
	if err = windows.GetQueuedCompletionStatus(h, &c.Bytes, &c.Key, &c.Overlapped, millis); c.Overlapped != nil {
		p.pending.Add(-1)
	}
	return c, err
}

// Dequeue waits for the port's next completion. The outcome is that of the call which has ended.
func (f File) Dequeue() (c Completion, outcome, err error) {
	const wakeKey = 1 << 62 // the library's keys are ints
	p, ok := f.State().(*port)
	if !ok {
		return c, nil, windows.ERROR_INVALID_HANDLE
	}
	err = f.Interruptible(func() error {
		for {
			if c, outcome = p.take(f.Handle, windows.INFINITE); c.Overlapped != nil {
				return nil
			} else if outcome != nil || c.Key != wakeKey {
				return outcome
			} else if err := f.Stopped(); err != nil {
				return err
			}
		}
	}, func() { _ = windows.PostQueuedCompletionStatus(f.Handle, 0, wakeKey, nil) }) // it is repeated
	return c, outcome, err
}

// Associate sends the port a handle's completions. The handle uses the port until it is closed.
func (f File) Associate(h int64, key uintptr) error {
	if _, ok := f.State().(*port); !ok {
		return windows.ERROR_INVALID_HANDLE
	}
	return f.Also(h, func(member File) error {
		_, err := windows.CreateIoCompletionPort(member.Handle, f.Handle, key, 0) // it takes a handle only once
		if err == nil {
			f.table.mu.Lock()
			defer f.table.mu.Unlock()
			f.e.users++
			member.e.port.Store(f.e)
		}
		return err
	})
}

// Begin makes an overlapped call on Java's memory. Its end comes through the handle's port, unless it fails at once.
func (f File) Begin(call func() error) error {
	to := f.e.port.Load()
	if to == nil {
		return windows.ERROR_INVALID_HANDLE
	}
	p := to.state.(*port)
	p.pending.Add(1)
	err := call()
	if err != nil && err != windows.ERROR_IO_PENDING && err != windows.ERROR_MORE_DATA { // the last is only a warning
		p.pending.Add(-1)
	}
	return err
}
