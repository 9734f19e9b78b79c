package vm

import (
	"context"
	"errors"
	"time"
)

// A call whose context has ended is stopped in three stages, so that Java gets
// the chance to leave its data whole.
//
//  1. The thread is interrupted, and its waits for descriptors throw. Code that
//     heeds this unwinds by itself, through its finally blocks.
//  2. After politeTime, [ErrCancelled] unwinds it from any wait, and from the
//     program's own code, where the library is rarely holding a lock.
//  3. Once it has run for patientTime more, it unwinds from the library too, but
//     not from one of its initializers, which are not written to run twice.
//
// The thread does all this itself, so a call that is not cancelled pays nothing.
const (
	politeTime  = 10 * time.Millisecond
	patientTime = 10 * time.Millisecond
	longestStep = time.Millisecond // a longer one may have been spent waiting for a processor
)

// ErrCancelled unwinds a thread whose context has ended. Java cannot catch it.
var ErrCancelled = errors.New("the call was cancelled")

// A watch follows the context of the host's call.
type watch struct {
	ctx   context.Context
	alarm <-chan struct{} // closed when the next stage is due; nil if none can come
	since time.Time       // of the last step; zero before the first stage
	spent time.Duration   // running in the second stage
}

func (w *watch) noticed() bool { return !w.since.IsZero() }

func (w *watch) due() bool {
	if w.alarm == nil {
		return false
	}
	select {
	case <-w.alarm:
		return true
	default:
		return false
	}
}

// Context returns the context of the host's call that the thread is serving.
func (t *Thread) Context() context.Context {
	if t.watch.ctx == nil {
		return context.Background()
	}
	return t.watch.ctx
}

// watching runs work under a context, in place of the thread's present one.
func (t *Thread) watching(ctx context.Context, work func(*Thread) error) error {
	outer, locks := t.watch, len(t.stack.Locks)
	t.watch = watch{ctx: ctx, alarm: ctx.Done()}
	err := work(t)
	if t.watch.noticed() {
		for len(t.stack.Locks) > locks { // of synchronized blocks, whose handlers did not run
			t.Monitors.unlock(t.stack.Locks[locks].Object)
		}
		if outer.ctx == nil && t.stack.FP == nil {
			return err // the watch stays, to tell that the thread was cancelled
		}
		if !outer.noticed() {
			t.leaf().Set(t.object, t.vm.known.threadInterrupted, Bool(false))
		}
	}
	t.watch = outer
	return err
}

// hurry follows work of any length that counts as one step towards a poll.
func (t *Thread) hurry() {
	if t.watch.due() || t.vm.halted.Load() {
		t.stack.Countdown = 0
	}
}

// nextStage is for when the watch is due.
func (t *Thread) nextStage(waiting bool) error {
	w := &t.watch
	if !w.noticed() {
		alarm := make(chan struct{})
		w.alarm, w.since = alarm, time.Now()
		time.AfterFunc(politeTime, func() { close(alarm) })
		t.leaf().Set(t.object, t.vm.known.threadInterrupted, Bool(true))
		t.Unpark()
		return nil
	}
	if waiting {
		return ErrCancelled
	}
	now := time.Now()
	w.spent, w.since = w.spent+min(now.Sub(w.since), longestStep), now
	if t.stack.Top().Method.Class.Loader.Privileged && w.spent < patientTime {
		t.stack.Countdown = 1
		return nil
	}
	for f := range t.Walker.Frames() {
		if f.Method.Name == "<clinit>" && f.Method.Class.Loader.Privileged {
			return nil
		}
	}
	return ErrCancelled
}
