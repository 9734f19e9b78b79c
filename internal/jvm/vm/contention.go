package vm

import (
	"sync"
	"time"

	"github.com/tenure/tenure/internal/platform/clock"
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
	now := clock.Now()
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
