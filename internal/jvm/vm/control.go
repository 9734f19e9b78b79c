package vm

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
)

// One thread's control of another, which the library offers up to JDK 19.

// Stop is Thread.stop0: it makes a thread throw an object, and interrupts it.
// The thread throws at its next [Stack.Notice], or when its native returns.
func (t *Thread) Stop(object, throwable Handle) error {
	if t.ThreadOf(object) == t {
		return t.Throw(throwable)
	}
	t.StopOthers(func() {
		other := t.ThreadOf(object)
		if other == nil {
			t.SetField(object, library.ThreadStillborn, Bool(true))
			return
		}
		other.stopWith = t.ref(throwable)
		t.Set(object, t.vm.known.threadInterrupted, Bool(true))
		other.Unpark()
	})
	return nil
}

// orStop returns err, unless there is a stop to throw in its place.
func (t *Thread) orStop(err error) error {
	if t.stopWith == object.Null || t.vm.halted.Load() {
		return err
	}
	t.exception, t.stopWith = t.stopWith, object.Null
	return ErrPending
}

// Notice is [Stack.Poll] at a position where any exception may be thrown.
func (s *Stack) Notice() error {
	if err := s.Thread.orStop(s.Poll()); err != nil {
		return err
	}
	return s.Thread.press()
}

// stillborn reports whether the thread was stopped before it was started.
func (t *Thread) stillborn() bool {
	f := t.vm.known.thread.LibraryField(library.ThreadStillborn)
	return f != nil && t.leaf().Get(t.object, f).Bool()
}

// Suspend is Thread.suspend0. The thread halts at its next [Stack.Poll], or
// when it is done blocking.
func (t *Thread) Suspend(object Handle) error {
	if other := t.ThreadOf(object); other != nil {
		other.resumed.CompareAndSwap(nil, new(make(chan struct{})))
		t.StopOthers(func() {}) // by its end, a running thread has come to such a place
		t.obeySuspension()
	}
	return nil
}

// Resume is Thread.resume0.
func (t *Thread) Resume(object Handle) error {
	if other := t.ThreadOf(object); other != nil {
		if resumed := other.resumed.Swap(nil); resumed != nil {
			close(*resumed)
		}
	}
	return nil
}

// Suspended reports whether the thread is suspended. Any thread may ask.
func (t *Thread) Suspended() bool { return t.resumed.Load() != nil }

// obeySuspension comes whenever the thread goes on after a wait or a poll.
func (t *Thread) obeySuspension() {
	for resumed := t.resumed.Load(); resumed != nil && !t.vm.halted.Load(); resumed = t.resumed.Load() {
		t.Monitors.passTurn()
		t.rest()
		t.stack.Mutator.Block()
		select {
		case <-*resumed:
		case <-t.vm.done:
		}
		t.stack.Mutator.Unblock()
	}
	if m := &t.meter; m.started == 0 && !m.isTied() {
		m.startPiece(t.vm.uptime())
	}
}
