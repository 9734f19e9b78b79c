package vm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A call whose context has ended is stopped in stages. Java either unwinds through
// its own handlers, or the VM ends: no frame is ever dropped from a VM that goes on.
//
// The thread does all this itself, so a call that is not cancelled pays nothing.
type stage uint8

const (
	calm stage = iota
	// The thread is interrupted, and its waits for descriptors throw.
	interrupted
	// After politeTime, it looks for a place where an Error does no harm (see cancel_place.go).
	pressed
	// It has thrown one. This stage and the last may each take the grace, and then the VM ends.
	thrown
)

const (
	politeTime   = 10 * time.Millisecond
	defaultGrace = 100 * time.Millisecond
	longestStep  = time.Millisecond // a longer one may have been spent waiting for a processor
)

// ErrBroken is wrapped by the outcome of a VM that cancelling could not leave whole.
var ErrBroken = errors.New("cancelling a call has ended the virtual machine")

// A watch follows the context of the host's call.
type watch struct {
	ctx      context.Context
	alarm    <-chan struct{} // closed when the next step is due; nil if none can come
	since    time.Time       // of the last step
	spent    time.Duration   // in this stage
	stage    stage
	mayThrow bool  // at the place of the last step
	worst    stage // that the calls within this one have come to
	account  account
}

func (w *watch) due() bool {
	if w.alarm == nil || w.stage >= pressed {
		return w.alarm != nil
	}
	select {
	case <-w.alarm:
		return true
	default:
		return false
	}
}

func (w *watch) setAlarm(after time.Duration) {
	alarm := make(chan struct{})
	w.alarm = alarm
	time.AfterFunc(after, func() { close(alarm) })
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
	outer := t.beginWatch(ctx)
	err := work(t)
	if err != nil {
		t.watch.suspectIfEnded()
	}
	if t.watch.stage != calm && outer.stage == calm {
		t.setInterrupted(false)
	}
	t.endWatch(outer)
	return err
}

// suspectIfEnded follows work that a cancellation may have cut short, at whatever stage.
func (w *watch) suspectIfEnded() {
	if w.ctx.Err() != nil {
		w.worst = thrown
	}
}

func (t *Thread) beginWatch(ctx context.Context) (outer watch) {
	if t.watch.ctx != nil {
		t.openAccount()
	}
	outer, t.watch = t.watch, watch{ctx: ctx, alarm: ctx.Done(), account: t.watch.account}
	t.watch.account.inherited = true
	return outer
}

func (t *Thread) endWatch(outer watch) {
	outer.worst, outer.account.enrolled = max(outer.worst, t.watch.worst, t.watch.stage), t.watch.account.enrolled
	if t.watch.account.budget == outer.account.budget {
		outer.account.limit = t.watch.account.limit
	}
	t.watch = outer
}

// Step counts a step of long work in Go, which so lets pauses in and can be cancelled.
func (t *Thread) Step() error {
	if t.stack.Countdown--; t.stack.Countdown > 0 {
		return nil
	}
	return t.stack.Notice()
}

// hurry follows work of any length that counts as one step towards a poll.
func (t *Thread) hurry() {
	if t.watch.due() || t.vm.halted.Load() || t.stack.Mutator.PauseWanted() {
		t.stack.Countdown = 0
	}
}

func (t *Thread) setInterrupted(on bool) {
	if t.leaf().Set(t.object, t.vm.known.threadInterrupted, Bool(on)); on {
		t.Unpark()
	}
}

func (vm *VM) grace() time.Duration { return cmp.Or(vm.config.Calls.Grace, defaultGrace) }

// nextStage is for when the watch is due. Only a wait can get an error that Java may catch.
func (t *Thread) nextStage(waiting bool) error {
	w, now := &t.watch, clock.Now()
	switch w.stage {
	case calm:
		w.stage = interrupted
		w.setAlarm(politeTime)
		t.setInterrupted(true)
		return nil
	case interrupted:
		w.stage, w.since = pressed, now
	}
	at := t.place()
	if awaited := t.Linking.awaited; (waiting || !at.linking) && (awaited == nil || !awaited.Loader.Privileged) {
		w.spent += min(now.Sub(w.since), longestStep)
	}
	w.since = now
	switch {
	case w.spent > t.vm.grace():
		return t.abandon(fmt.Errorf("%w: the call had not ended after a grace of %v, and stood %s", ErrBroken, t.vm.grace(), t.whereabouts()))
	case !waiting:
		if w.mayThrow = at.allowsThrow(w.spent, t.vm.grace()); w.stage == pressed {
			t.stack.Countdown = at.stride(w.spent, t.vm.grace())
		}
	case w.stage == pressed && at.allowsLeavingWait() && (!at.queued || t.leaveSynchronizer()):
		return t.throwCancellation()
	default:
		if w.setAlarm(longestStep); w.stage == pressed && at.inObjectWait { // to bring it back to the program's code
			t.setInterrupted(true)
		}
	}
	return nil
}

// press follows a poll, and throws the Error of a cancelled call if this is the place for it.
func (t *Thread) press() error {
	if t.watch.stage == pressed && t.watch.mayThrow {
		return t.throwCancellation()
	}
	return nil
}

func (t *Thread) throwCancellation() error {
	t.watch.stage, t.watch.spent = thrown, 0
	t.setInterrupted(false) // or a finally block could not wait for anything
	return t.throwPlain("java/lang/Error", "the call was cancelled")
}

// pressAgain follows an initializer that has swallowed the Error, as those that probe for a library do.
func (t *Thread) pressAgain() {
	t.watch.stage, t.watch.worst, t.watch.spent = pressed, thrown, 0
}

// throwPlain throws an error of the JDK's without running Java, and outside the call's budget.
func (t *Thread) throwPlain(className, message string) error {
	t.watch.account.paused = true
	defer func() { t.watch.account.paused = false }()
	defer t.Release(t.Mark())
	throwable, err := t.allocate(t.vm.Classes.Boot.Find(className), 0)
	if err != nil {
		return err
	}
	text, err := t.NewString(message)
	if err != nil {
		return err
	}
	t.SetField(throwable, library.ThrowableMessage, text.Value())
	if err := t.Walker.FillInStackTrace(throwable); err != nil {
		return err
	}
	return t.Throw(throwable)
}

func (t *Thread) whereabouts() string {
	const mostFrames, mostOfLibrary = 5, 2
	var places []string
	for f := range t.Walker.Frames() {
		if len(places) >= mostOfLibrary && f.Method.Class.Loader.Privileged {
			continue
		}
		if places = append(places, fmt.Sprint("at ", f)); len(places) == mostFrames {
			break
		}
	}
	return strings.Join(places, ", ")
}

// auditLocks ends the VM if the thread, which is about to end, owns a lock of
// java.util.concurrent. Only a lock knows its owner, so that takes a walk over the heap.
func (t *Thread) auditLocks() {
	ownable := t.vm.Classes.Boot.Find(locksPackage + "AbstractOwnableSynchronizer")
	if ownable == nil || t.vm.halted.Load() {
		return
	}
	held, owner, l := "", ownable.LibraryField(library.SynchronizerOwner), t.leaf()
	t.StopOthers(func() {
		t.vm.Heap.EachReachable(func(r object.Ref) {
			if c := l.ClassOf(r); c.IsSubtypeOf(ownable) && l.Load(r, owner.Offset) == t.object {
				held, _, _ = strings.Cut(c.JavaName(), "$")
			}
		})
		if held != "" {
			_ = t.abandon(fmt.Errorf("%w: the call left a %s locked", ErrBroken, held)) // there are no frames to unwind
		}
	})
}

// abandon halts the VM with a failure, as an observer would want it ended.
func (t *Thread) abandon(failure error) error {
	t.StopOthers(func() {
		if o := t.vm.config.Hooks.Observer; o != nil && !t.vm.halted.Load() {
			status := 1
			if failure == ErrStopped {
				status = 0
			}
			o.Halting(status)
		}
		t.vm.halt(0, failure)
	})
	return ErrHalted
}
