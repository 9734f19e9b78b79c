package vm

import (
	"math"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// The values of Thread.threadStatus.
const (
	statusUnchanged   = 0
	statusTerminated  = 0x2
	statusRunnable    = 0x5
	statusSleeping    = 0xe1
	statusWaiting     = 0x191
	statusTimedWait   = 0x1a1
	statusParked      = 0x291
	statusTimedParked = 0x2a1
	statusBlocked     = 0x401
)

// Forever is the timeout of a wait that has none.
const Forever time.Duration = math.MaxInt64

// Millis converts a timeout, saturating at [Forever].
func Millis(ms int64) time.Duration {
	if ms >= int64(Forever/time.Millisecond) {
		return Forever
	}
	return time.Duration(ms) * time.Millisecond
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (t *Thread) setStatus(status int32) {
	t.clock.enter(status)
	l, k, state := t.leaf(), &t.vm.known, t.object
	if state != object.Null && k.threadHolder != nil {
		state = l.Load(state, k.threadHolder.Offset)
	}
	if state != object.Null {
		l.Set(state, k.threadStatus, Int(status))
	}
}

// Blocking runs f in the blocked state, so that pauses do not wait for it.
// f must not touch the heap or the thread.
func (t *Thread) Blocking(f func()) {
	t.rest()
	t.stack.Mutator.Block()
	f()
	t.stack.Mutator.Unblock()
	t.obeySuspension()
}

// Await blocks until the channel is ready, or the VM halts.
func (t *Thread) Await(ready <-chan struct{}) error {
	_, err := Receive(t, ready)
	return err
}

// Receive blocks until the channel has a value, or the VM halts.
func Receive[T any](t *Thread, c <-chan T) (T, error) {
	v, _, err := receive(t, c, nil)
	return v, err
}

func receive[T any](t *Thread, c <-chan T, timeout <-chan time.Time) (v T, timedOut bool, err error) {
	t.finishBoot() // it may be waiting for a thread that is held back
	for alarmed := true; alarmed && err == nil; {
		alarmed = false
		t.Blocking(func() {
			t.settle()
			select {
			case v = <-c:
			case <-timeout:
				timedOut = true
			case <-t.vm.done:
				err = ErrHalted
			case <-t.watch.alarm:
				alarmed = true
			}
		})
		if alarmed {
			err = t.nextStage(true)
		}
	}
	return v, timedOut, err
}

// waitUntil blocks until done reports true or the time is up. It asks again,
// in the running state, whenever the thread is woken.
func (t *Thread) waitUntil(status int32, timeout time.Duration, done func() bool) error {
	var expired <-chan time.Time
	var timer *time.Timer
	var began time.Duration
	if timeout != Forever {
		began, timer = t.vm.uptime(), time.NewTimer(timeout)
		defer timer.Stop()
		expired = timer.C
	}
	short := timeout > 0 && timeout < shortWait
	if short {
		t.share.turns.expect(t, began+timeout)
		defer t.share.turns.forget(t)
	}
	defer t.setStatus(statusRunnable)
	for first := true; !done(); first = false {
		if first && status != statusUnchanged { // only a real wait counts as one
			t.setStatus(status)
		}
		_, timedOut, err := receive(t, t.wake, expired)
		if err != nil {
			return err
		}
		if timedOut {
			left := timeout - (t.vm.uptime() - began)
			if left <= 0 {
				break
			}
			timer.Reset(left) // Go's timers go by its own clock, which on Windows is coarser than nanoTime
		}
		if short && t.vm.uptime() >= t.share.deadline { // its timer may lie with a busy processor
			break
		}
	}
	return nil
}

// Interrupted reports whether the thread's interrupt status is set.
func (t *Thread) Interrupted() bool {
	return t.leaf().Get(t.object, t.vm.known.threadInterrupted).Bool()
}

func (t *Thread) takeInterrupt(message string) error {
	if !t.Interrupted() {
		return nil
	}
	t.leaf().Set(t.object, t.vm.known.threadInterrupted, Bool(false))
	return class.Errorf("InterruptedException", "%s", message)
}

// Unpark gives the thread its permit and wakes it. It also serves an
// interrupt, whose status Java has already set. Any thread may call it.
func (t *Thread) Unpark() {
	t.permit.Store(true)
	signal(t.wake)
}

// Park waits for the permit, an interrupt or the timeout.
func (t *Thread) Park(timeout time.Duration) error {
	ready := func() bool { return t.permit.Swap(false) || t.Interrupted() }
	if ready() || timeout <= 0 {
		return nil
	}
	if timeout == Forever {
		return t.waitUntil(statusParked, timeout, ready)
	}
	return t.waitUntil(statusTimedParked, timeout, ready)
}

// Sleep is Thread.sleep.
func (t *Thread) Sleep(d time.Duration) error {
	if err := t.waitUntil(statusSleeping, d, t.Interrupted); err != nil {
		return err
	}
	return t.takeInterrupt("sleep interrupted")
}
