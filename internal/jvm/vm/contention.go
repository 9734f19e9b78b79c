package vm

import (
	"slices"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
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
func (t *Thread) FrameMonitors(of *Thread, f Frame) (held []Handle) {
	code, index := f.code, f.index
	if f.scope != nil {
		code, index = f.scope.Code, f.scope.Index
	} else if code == nil {
		return nil
	}
	for _, register := range code.HeldLocks(index) {
		if f.scope != nil {
			register = f.at.Detail.WordOf(f.scope, register)
		}
		if register == NoWord {
			continue
		}
		obj := object.Ref(*Position{FP: f.fp}.Register(register))
		if slices.ContainsFunc(of.stack.Locks, func(l Lock) bool { return l.Object == obj }) {
			held = append(held, t.handle(obj))
		}
	}
	return held
}
