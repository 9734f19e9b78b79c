package vm

import (
	"slices"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// Waits totals a thread's waits of one kind.
type Waits struct {
	Count int64
	Time  time.Duration
}

// A waitClock follows a thread's status, which a notifying thread also sets.
type waitClock struct {
	mu               sync.Mutex
	blocked, waiting Waits
	current          *Waits // one of the two, or nil
	since            time.Time
}

// settle adds the wait in progress to its total.
func (c *waitClock) settle() {
	now := time.Now()
	if c.current != nil {
		c.current.Time += now.Sub(c.since)
	}
	c.since = now
}

func (c *waitClock) enter(status int32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := &c.waiting
	switch status {
	case statusRunnable, statusTerminated:
		next = nil
	case statusBlocked:
		next = &c.blocked
	}
	if next == c.current {
		return
	}
	c.settle()
	if c.current = next; next != nil {
		next.Count++
	}
}

// Waits returns how much the thread has queued for monitors, and how much it has
// waited, parked or slept. Any thread may ask.
func (t *Thread) Waits() (blocked, waiting Waits) {
	c := &t.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settle()
	return c.blocked, c.waiting
}

// ResetWaitTimes starts the times of [Thread.Waits] again. Any thread may call it.
func (t *Thread) ResetWaitTimes() {
	c := &t.clock
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settle()
	c.blocked.Time, c.waiting.Time = 0, 0
}

// FrameMonitors returns the objects whose monitors one of a thread's frames
// holds, innermost first. It is for use within [Thread.StopOthers].
//
// Locking records no frame, to stay cheap. But a compiler guards a synchronized
// block with a handler that unlocks, and that names the local with the object.
func (t *Thread) FrameMonitors(of *Thread, f Frame) (held []Handle) {
	if f.code == nil {
		return nil
	}
	add := func(register int) {
		object := core.Ref(*Position{FP: f.fp}.Register(uint16(register)))
		if slices.ContainsFunc(of.stack.Locks, func(l Lock) bool { return l.Object == object }) {
			held = append(held, t.handle(object))
		}
	}
	code := &f.Method.Code
	for _, h := range code.Handlers {
		if int(h.Start) <= f.BCI && f.BCI < int(h.End) {
			if local, ok := unlockedLocal(code.Bytes, int(h.Target)); ok && local < int(code.MaxLocals) {
				add(local)
			}
		}
	}
	if f.Method.Flags.Has(classfile.Synchronized) {
		add(int(f.code.Lock))
	}
	return held
}

// unlockedLocal recognises a handler that unlocks a local, perhaps after storing the exception.
func unlockedLocal(code []byte, bci int) (local int, ok bool) {
	load, err := bytecode.Decode(code, bci)
	if err == nil && load.Op == bytecode.Astore {
		load, err = bytecode.Decode(code, load.Next)
	}
	if err != nil || load.Op != bytecode.Aload {
		return 0, false
	}
	exit, err := bytecode.Decode(code, load.Next)
	return load.Index, err == nil && exit.Op == bytecode.Monitorexit
}
