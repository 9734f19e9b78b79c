package vm

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/platform/order"
)

// From JDK 24, a virtual thread that must wait for a monitor, or on one, leaves its
// carrier. Its state tells the library why. To wake it, the VM hands it to the library's
// unblocker thread; once it is mounted it competes for the lock, and thaws only if it wins.
//
// Such a thread may never get a carrier while all are pinned behind the same monitor.
// So it queues apart, and each release wakes one thread of either kind.

// The values of VirtualThread.state.
const (
	virtualNew          = 0
	virtualRunning      = 2
	virtualParked       = 4
	virtualTimedParked  = 7
	virtualBlocking     = 12
	virtualBlocked      = 13
	virtualWaiting      = 15 // on its way to the next
	virtualWait         = 16
	virtualTimedWaiting = 17
	virtualTimedWait    = 18
	virtualTerminated   = 99
	virtualSuspended    = 1 << 8 // added to another while its stack is read
)

// UnmountedStatus returns the status, as a platform thread would have it, of a virtual thread without a carrier.
func (t *Thread) UnmountedStatus(thread Handle) int32 {
	switch t.Field(thread, library.VirtualState).Int() &^ virtualSuspended {
	case virtualNew, virtualTerminated:
		return statusTerminated
	case virtualParked:
		return statusParked
	case virtualTimedParked:
		return statusTimedParked
	case virtualBlocking, virtualBlocked:
		return statusBlocked
	case virtualWait:
		return statusWaiting
	case virtualTimedWait:
		return statusTimedWait
	}
	return statusRunnable
}

// virtualFields has the offsets of a VirtualThread's fields.
type virtualFields struct{ state, notified, timeout uintptr }

func virtualFieldsOf(c *class.Class) virtualFields {
	of := func(f *library.Field) uintptr { return c.LibraryField(f).Offset }
	return virtualFields{of(library.VirtualState), of(library.VirtualNotified), of(library.VirtualTimeout)}
}

func (l Leaf) virtualState(thread object.Ref) *atomic.Int32 {
	return (*atomic.Int32)(l.Addr(thread, l.t.vm.continuations.virtualFields.state))
}

// An unmounted is a virtual thread in a monitor's queue, or woken from it.
type unmounted struct {
	Monitors                  // its place in the queue; t is its last carrier
	thread, object object.Ref // roots
	number         uint32     // which its chunk holds

	waits       bool // in Object.wait
	interrupted bool // out of that wait
}

// unmountedTable is guarded by the wait table.
type unmountedTable struct {
	all   []*unmounted // by number, from 1
	free  []uint32
	woken []object.Ref // for the unblocker
	wake  chan struct{}
}

// RootName implements [world.RootSource].
func (*unmountedTable) RootName(int) string { return "a virtual thread that waits for a monitor" }

func (u *unmountedTable) visit(visit world.RootVisitor) {
	root := world.Root{Kind: world.RootVM, Source: u}
	for _, waiter := range u.all {
		if waiter != nil {
			visit(&waiter.thread, root)
			visit(&waiter.object, root)
			visit(&waiter.blockedOn, root)
		}
	}
	for i := range u.woken {
		visit(&u.woken[i], root)
	}
}

func (w *waitTable) newWaiter(t *Thread, c chunk, r object.Ref) *unmounted {
	waiter := &unmounted{thread: t.current, object: r}
	waiter.t, waiter.virtual = t, waiter
	w.mu.Lock()
	defer w.mu.Unlock()
	u := &w.unmounted
	if len(u.free) == 0 {
		u.all = append(u.all, nil)
		u.free = append(u.free, uint32(len(u.all)))
	}
	waiter.number, u.free = u.free[len(u.free)-1], u.free[:len(u.free)-1]
	u.all[waiter.number-1], *c.int(c.waiter) = waiter, waiter.number
	return waiter
}

func (w *waitTable) waiterOf(c chunk) *unmounted {
	number := *c.int(c.waiter)
	if number == 0 {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.unmounted.all[number-1]
}

func (w *waitTable) forget(waiter *unmounted) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unmounted.all[waiter.number-1], w.unmounted.free = nil, append(w.unmounted.free, waiter.number)
}

// wakeUnmounted needs the table's mutex.
func (w *waitTable) wakeUnmounted(r object.Ref) {
	if m := w.monitors[r]; m != nil && len(m.unmounted) > 0 {
		next := m.unmounted[0]
		m.unmounted = m.unmounted[1:]
		w.dequeue(next)
		w.unmounted.woken = append(w.unmounted.woken, next.virtual.thread)
		signal(w.unmounted.wake)
	}
}

// TakeUnblocked waits until virtual threads have been woken, and returns them as the library's list.
func (t *Thread) TakeUnblocked() (Handle, error) {
	w, l := &t.vm.waits, t.leaf()
	for {
		w.mu.Lock()
		woken := w.unmounted.woken
		w.unmounted.woken = nil
		w.mu.Unlock()
		head := object.Null
		for _, thread := range slices.Backward(woken) {
			c := l.ClassOf(thread)
			if listed := c.LibraryField(library.VirtualListed); !l.Get(thread, listed).Bool() {
				l.Set(thread, listed, Bool(true))
				l.Set(thread, c.LibraryField(library.VirtualNext), Value(head))
				head = thread
			}
		}
		if head != object.Null {
			return t.handle(head), nil
		}
		if err := t.Await(w.unmounted.wake); err != nil {
			return Null, err
		}
	}
}

func (t *Thread) mayUnmount() bool {
	return len(t.mounts) > 0 && t.innermost().virtual && t.vm.continuations.monitorsMove && t.current != t.object &&
		t.pinnedSince(len(t.mounts)-1) == notPinned && t.leaf().virtualState(t.current).Load() == virtualRunning
}

// tryFreeze returns Null if the heap has no room, and the thread so waits on its carrier.
func (t *Thread) tryFreeze() (chunk, error) {
	c, err := t.freeze()
	return c, t.ignoreException(err)
}

// EnterMonitor is [Monitors.Lock] for the instruction at the stack's position.
func (s *Stack) EnterMonitor(h Handle) error {
	t, ms := s.Thread, &s.Thread.Monitors
	if !t.mayUnmount() || ms.HoldsLock(h) {
		return ms.Lock(h)
	}
	if !ms.spin(t.ref(h)) {
		c, err := t.tryFreeze()
		if err != nil {
			return err
		} else if c.ref == object.Null {
			return ms.Lock(h)
		}
		if !t.vm.waits.newWaiter(t, c, t.ref(h)).retry(t) {
			return t.unmount()
		}
		t.unfreeze(c)
	}
	s.Locks = append(s.Locks, Lock{t.ref(h), 1})
	return nil
}

// WaitOrUnmount is [Monitors.Wait] for the native that is the top frame.
func (ms *Monitors) WaitOrUnmount(h Handle, timeout time.Duration) error {
	t, w := ms.t, &ms.t.vm.waits
	if !t.mayUnmount() || ms.heldLock(t.ref(h)) < t.innermost().locks || t.Interrupted() {
		return ms.Wait(h, timeout)
	}
	c, err := t.tryFreeze()
	if err != nil {
		return err
	} else if c.ref == object.Null {
		return ms.Wait(h, timeout)
	}
	l, fields, state := t.leaf(), &t.vm.continuations.virtualFields, int32(virtualWaiting)
	if timeout != Forever {
		state = virtualTimedWaiting
		l.Write(t.current, fields.timeout, class.Long, Long(timeout.Milliseconds()))
	}
	l.Write(t.current, fields.notified, class.Boolean, Bool(false))
	l.virtualState(t.current).Store(state)
	waiter := w.newWaiter(t, c, t.ref(h))
	waiter.waits = true
	w.mu.Lock()
	m := w.queue(&waiter.Monitors, t.ref(h))
	m.waiting = append(m.waiting, &waiter.Monitors)
	w.mu.Unlock()
	ms.release(t.ref(h))
	return t.unmount()
}

// notify tells the library that a waiter now queues for the lock.
func (waiter *unmounted) notify(l Leaf) {
	l.Write(waiter.thread, l.t.vm.continuations.virtualFields.notified, class.Boolean, Bool(true))
	order.Fence()
	state := l.virtualState(waiter.thread)
	if now := state.Load(); now == virtualWait || now == virtualTimedWait {
		state.CompareAndSwap(now, virtualBlocked)
	}
}

// retry takes the lock for a thread that t has mounted, or else queues it.
func (waiter *unmounted) retry(t *Thread) (acquired bool) {
	w, ms := &t.vm.waits, &waiter.Monitors
	ms.t = t
	if !ms.stopWaiting() {
		waiter.interrupted = t.Interrupted()
	}
	w.mu.Lock()
	if m := ms.monitor; m != nil { // a timeout or an interrupt has overtaken its turn
		m.unmounted = without(m.unmounted, slices.Index(m.unmounted, ms))
		w.dequeue(ms)
	}
	w.mu.Unlock()
	if acquired = ms.acquireOrQueue(waiter.object); acquired {
		w.forget(waiter)
	} else {
		t.leaf().virtualState(waiter.thread).Store(virtualBlocking)
	}
	return acquired
}

// proceed completes what the top frame was doing, once it has thawed with the lock.
func (waiter *unmounted) proceed(t *Thread) error {
	s := &t.stack
	if waiter.waits {
		if waiter.interrupted {
			if err := t.takeInterrupt(""); err != nil {
				return err
			}
		}
		s.Return(0)
		return nil
	}
	if s.Locks = append(s.Locks, Lock{waiter.object, 1}); s.Machine != 0 {
		return t.vm.compiler.Proceed(s)
	}
	if s.PC.Op == ir.EnterChecked {
		s.frameLocks = append(s.frameLocks, frameLock{s.FP, waiter.object})
	}
	s.Advance()
	return nil
}
