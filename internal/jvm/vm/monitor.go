package vm

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// An object's two lock bits say whether it is held: Unlocked, Locked, or
// Inflated, which is held with threads queued to enter. Who holds it, and how
// often, is on that thread's lock stack. So an engine locks and unlocks with one
// compare-and-swap, and comes here only when it fails.
//
// The queues are in a side table for as long as they are not empty. The bits
// become and leave Inflated only under the table's mutex. A thread that is woken
// competes for the lock again, and marks it Inflated if others still queue.

// A Lock is a monitor that a thread holds.
type Lock struct {
	Object object.Ref
	Count  uint32
}

type monitor struct{ entering, waiting []*Thread }

type waitTable struct {
	mu       sync.Mutex
	monitors map[object.Ref]*monitor
}

// lockSpins is how often a thread tries a held lock before it queues.
const lockSpins = 200

func (t *Thread) lockBits(r object.Ref) uint64 {
	return atomic.LoadUint64(t.vm.memory.Mark(r)) & object.LockMask
}

// changeLock changes the lock bits, unless they are not from.
func (t *Thread) changeLock(r object.Ref, from, to uint64) bool {
	for word := t.vm.memory.Mark(r); ; {
		mark := atomic.LoadUint64(word)
		if mark&object.LockMask != from {
			return false
		}
		if atomic.CompareAndSwapUint64(word, mark, mark&^object.LockMask|to) {
			return true
		}
	}
}

func (t *Thread) heldLock(r object.Ref) int {
	if t.lockBits(r) != object.Unlocked {
		for i, l := range slices.Backward(t.stack.Locks) {
			if l.Object == r {
				return i
			}
		}
	}
	return -1
}

// HoldsLock reports whether the thread holds an object's monitor.
func (t *Thread) HoldsLock(h Handle) bool { return t.heldLock(t.ref(h)) >= 0 }

// Lock enters an object's monitor.
func (t *Thread) Lock(h Handle) error {
	if i := t.heldLock(t.ref(h)); i >= 0 {
		t.stack.Locks[i].Count++
		return nil
	}
	err := t.acquire(h, lockSpins)
	if err == nil {
		t.stack.Locks = append(t.stack.Locks, Lock{t.ref(h), 1})
	}
	return err
}

func (t *Thread) acquire(h Handle, spins int) error {
	for range spins {
		if t.changeLock(t.ref(h), object.Unlocked, object.Locked) {
			return nil
		}
	}
	for !t.acquireOrQueue(t.ref(h)) {
		if err := t.waitUntil(statusBlocked, Forever, t.dequeued); err != nil {
			t.leaveQueue(t.ref(h))
			return err
		}
	}
	return nil
}

func (t *Thread) acquireOrQueue(r object.Ref) bool {
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	held := uint64(object.Locked)
	if m := w.monitors[r]; m != nil && len(m.entering) > 0 {
		held = object.Inflated
	}
	for !t.changeLock(r, object.Unlocked, held) {
		if t.changeLock(r, object.Locked, object.Inflated) || t.lockBits(r) == object.Inflated {
			m := w.queue(t, r)
			m.entering = append(m.entering, t)
			return false
		}
	}
	return true
}

func (w *waitTable) queue(t *Thread, r object.Ref) *monitor {
	m := w.monitors[r]
	if m == nil {
		m = &monitor{}
		w.monitors[r] = m
	}
	t.monitor, t.blockedOn = m, r
	return m
}

func (w *waitTable) dequeue(t *Thread) {
	if m := t.monitor; len(m.entering)+len(m.waiting) == 0 {
		delete(w.monitors, t.blockedOn)
	}
	t.monitor, t.blockedOn = nil, object.Null
}

func (t *Thread) dequeued() bool {
	t.vm.waits.mu.Lock()
	defer t.vm.waits.mu.Unlock()
	return t.monitor == nil
}

// rehash runs after objects have moved, with the world stopped.
func (w *waitTable) rehash(threads []*Thread) {
	clear(w.monitors)
	for _, t := range threads {
		if t.monitor != nil {
			w.monitors[t.blockedOn] = t.monitor
		}
	}
}

func notOwner() error {
	return class.Errorf("IllegalMonitorStateException", "current thread is not owner")
}

// Unlock leaves an object's monitor.
func (t *Thread) Unlock(h Handle) error {
	if !t.unlock(t.ref(h)) {
		return notOwner()
	}
	return nil
}

func (t *Thread) unlock(r object.Ref) (held bool) {
	i := t.heldLock(r)
	if i < 0 {
		return false
	}
	s := &t.stack
	if s.Locks[i].Count--; s.Locks[i].Count == 0 {
		s.Locks = slices.Delete(s.Locks, i, i+1)
		t.release(r)
	}
	return true
}

func (t *Thread) release(r object.Ref) {
	if t.changeLock(r, object.Locked, object.Unlocked) {
		return
	}
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	t.changeLock(r, object.Inflated, object.Unlocked)
	w.wakeNext(r)
}

// leaveQueue gives up entering. The thread may have been woken to take the lock
// and wake the next, so it does that now.
func (t *Thread) leaveQueue(r object.Ref) {
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	if m := t.monitor; m != nil {
		m.entering = slices.DeleteFunc(m.entering, func(other *Thread) bool { return other == t })
		w.dequeue(t)
	}
	w.wakeNext(r)
}

func (w *waitTable) wakeNext(r object.Ref) {
	if m := w.monitors[r]; m != nil && len(m.entering) > 0 {
		next := m.entering[0]
		m.entering = m.entering[1:]
		w.dequeue(next)
		signal(next.wake)
	}
}

// Wait is Object.wait.
func (t *Thread) Wait(h Handle, timeout time.Duration) error {
	s, w := &t.stack, &t.vm.waits
	i := t.heldLock(t.ref(h))
	if i < 0 {
		return notOwner()
	}
	if err := t.takeInterrupt(""); err != nil {
		return err
	}
	count, status := s.Locks[i].Count, int32(statusTimedWait)
	if timeout == Forever {
		status = statusWaiting
	}
	t.setStatus(status) // whoever takes the lock next must see it, and may notify at once
	w.mu.Lock()
	m := w.queue(t, t.ref(h))
	m.waiting = append(m.waiting, t)
	w.mu.Unlock()
	s.Locks = slices.Delete(s.Locks, i, i+1)
	t.release(t.ref(h))
	err := t.waitUntil(statusUnchanged, timeout, func() bool { return t.dequeued() || t.Interrupted() })
	notified := t.stopWaiting()
	if err == nil {
		err = t.waitUntil(statusBlocked, Forever, t.dequeued)
	}
	if err == nil {
		err = t.acquire(h, 0) // no spinning: it may have been woken to pass the lock on
	}
	if err != nil {
		t.leaveQueue(t.ref(h))
		return err
	}
	s.Locks = slices.Insert(s.Locks, i, Lock{t.ref(h), count})
	if notified {
		return nil
	}
	return t.takeInterrupt("")
}

// stopWaiting leaves the wait set, unless a notification took the thread out.
func (t *Thread) stopWaiting() (notified bool) {
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	if m := t.monitor; m != nil {
		if i := slices.Index(m.waiting, t); i >= 0 {
			m.waiting = slices.Delete(m.waiting, i, i+1)
			w.dequeue(t)
			return false
		}
	}
	return true
}

// Notify is Object.notify, or notifyAll. The waiters go on to queue for the
// lock, and are woken one at a time as it is released.
func (t *Thread) Notify(h Handle, all bool) error {
	r, w := t.ref(h), &t.vm.waits
	if t.heldLock(r) < 0 {
		return notOwner()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	m := w.monitors[r]
	if m == nil || len(m.waiting) == 0 {
		return nil
	}
	n := 1
	if all {
		n = len(m.waiting)
	}
	for _, waiter := range m.waiting[:n] {
		waiter.setStatus(statusBlocked)
	}
	m.entering, m.waiting = append(m.entering, m.waiting[:n]...), m.waiting[n:]
	t.changeLock(r, object.Locked, object.Inflated)
	return nil
}

// Monitors returns the objects whose monitors a thread holds, and the one it is
// queued on or Null. It is for use within [Thread.StopOthers].
func (t *Thread) Monitors(of *Thread) (held []Handle, queuedOn Handle) {
	for _, l := range of.stack.Locks {
		held = append(held, t.handle(l.Object))
	}
	return held, t.handle(of.blockedOn)
}
