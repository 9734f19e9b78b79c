package vm

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/platform/order"
)

// An object's two lock bits say whether it is held: Unlocked, Locked, or
// Inflated, which is held with threads queued to enter. Who holds it, and how
// often, is on that thread's lock stack. So an engine locks and unlocks with one
// compare-and-swap, and comes here only when it fails.
//
// The queues are in a side table for as long as they are not empty. The bits
// become and leave Inflated only under the table's mutex. A thread that is woken
// competes for the lock again, and marks it Inflated if others still queue. A
// suspended one cannot, so the next is woken as well.

// A Lock is a monitor that a thread holds.
type Lock struct {
	Object object.Ref
	Count  uint32
}

// Monitors is a thread's means to lock objects, wait on them and notify.
type Monitors struct {
	t         *Thread
	monitor   *monitor   // where it is queued; guarded by the wait table
	blockedOn object.Ref // the object of that monitor; a root
	wanted    Handle     // what it may be woken to lock, or Null
	virtual   *unmounted // set if this is the place of a virtual thread without a carrier
}

type monitor struct {
	entering, waiting []*Monitors
	unmounted         []*Monitors // also entering
}

// without removes one of a queue, in constant time if it is the first.
func without(queue []*Monitors, i int) []*Monitors {
	if i == 0 {
		return queue[1:]
	}
	return slices.Delete(queue, i, i+1)
}

func (m *monitor) enqueue(ms *Monitors) {
	if ms.virtual != nil {
		m.unmounted = append(m.unmounted, ms)
	} else {
		m.entering = append(m.entering, ms)
	}
}

type waitTable struct {
	mu        sync.Mutex
	monitors  map[object.Ref]*monitor
	unmounted unmountedTable

	oneProcessor bool // so a lock's owner cannot run while another thread spins
}

func (ms *Monitors) lockBits(r object.Ref) uint64 {
	return atomic.LoadUint64(ms.t.vm.memory.Mark(r)) & object.LockMask
}

// changeLock changes the lock bits, unless they are not from.
func (ms *Monitors) changeLock(r object.Ref, from, to uint64) bool {
	for word := ms.t.vm.memory.Mark(r); ; {
		mark := atomic.LoadUint64(word)
		if mark&object.LockMask != from {
			return false
		}
		if atomic.CompareAndSwapUint64(word, mark, mark&^object.LockMask|to) {
			return true
		}
	}
}

func (ms *Monitors) heldLock(r object.Ref) int {
	if ms.lockBits(r) != object.Unlocked {
		for i, l := range slices.Backward(ms.t.stack.Locks) {
			if l.Object == r {
				return i
			}
		}
	}
	return -1
}

// HoldsLock reports whether the thread holds an object's monitor.
func (ms *Monitors) HoldsLock(h Handle) bool { return ms.heldLock(ms.t.ref(h)) >= 0 }

// Lock enters an object's monitor.
func (ms *Monitors) Lock(h Handle) error {
	t := ms.t
	if i := ms.heldLock(t.ref(h)); i >= 0 {
		t.stack.Locks[i].Count++
		return nil
	}
	err := ms.acquire(h, false)
	if err == nil {
		t.stack.Locks = append(t.stack.Locks, Lock{t.ref(h), 1})
	}
	return err
}

// spin tries for a lock for about as long as queuing and being woken would take. It looks
// less and less often, since each look takes the object's cache line from the owner.
func (ms *Monitors) spin(r object.Ref) (acquired bool) {
	const firstPauses, mostPauses = 4, 256
	for pauses := firstPauses; !ms.changeLock(r, object.Unlocked, object.Locked); pauses *= 2 {
		if pauses > mostPauses || ms.t.vm.waits.oneProcessor {
			return false
		}
		for range pauses {
			order.Pause()
		}
	}
	return true
}

// acquire takes a lock. A thread that has been woken for it must see to it that the next is too.
func (ms *Monitors) acquire(h Handle, woken bool) error {
	t := ms.t
	if !woken && ms.spin(t.ref(h)) {
		return nil
	}
	ms.wanted = h
	defer func() { ms.wanted = Null }()
	for ; !(woken && ms.spinAfterWaking(t.ref(h))) && !ms.acquireOrQueue(t.ref(h)); woken = true {
		if err := t.waitUntil(statusBlocked, Forever, ms.dequeued); err != nil {
			ms.leaveQueue(t.ref(h))
			return err
		}
	}
	return nil
}

// spinAfterWaking leaves the lock uninflated while it spins, so that its owner wakes nobody else.
func (ms *Monitors) spinAfterWaking(r object.Ref) (acquired bool) {
	if acquired = ms.spin(r); acquired {
		w := &ms.t.vm.waits
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.hasEntering(r) {
			ms.changeLock(r, object.Locked, object.Inflated)
		}
	}
	return acquired
}

func (w *waitTable) hasEntering(r object.Ref) bool {
	m := w.monitors[r]
	return m != nil && len(m.entering)+len(m.unmounted) > 0
}

func (ms *Monitors) acquireOrQueue(r object.Ref) bool {
	t := ms.t
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	held := uint64(object.Locked)
	if w.hasEntering(r) {
		held = object.Inflated
	}
	for !ms.changeLock(r, object.Unlocked, held) {
		if ms.changeLock(r, object.Locked, object.Inflated) || ms.lockBits(r) == object.Inflated {
			w.queue(ms, r).enqueue(ms)
			return false
		}
	}
	return true
}

func (w *waitTable) queue(ms *Monitors, r object.Ref) *monitor {
	m := w.monitors[r]
	if m == nil {
		m = &monitor{}
		w.monitors[r] = m
	}
	ms.monitor, ms.blockedOn = m, r
	return m
}

func (w *waitTable) dequeue(ms *Monitors) {
	if m := ms.monitor; len(m.entering)+len(m.waiting)+len(m.unmounted) == 0 {
		delete(w.monitors, ms.blockedOn)
	}
	ms.monitor, ms.blockedOn = nil, object.Null
}

func (ms *Monitors) dequeued() bool {
	ms.t.vm.waits.mu.Lock()
	defer ms.t.vm.waits.mu.Unlock()
	return ms.monitor == nil
}

// rehash runs after objects have moved, with the world stopped.
func (w *waitTable) rehash(threads []*Thread) {
	clear(w.monitors)
	for _, t := range threads {
		if ms := &t.Monitors; ms.monitor != nil {
			w.monitors[ms.blockedOn] = ms.monitor
		}
	}
	for _, waiter := range w.unmounted.all {
		if waiter != nil && waiter.monitor != nil {
			w.monitors[waiter.blockedOn] = waiter.monitor
		}
	}
}

func notOwner() error {
	return class.Errorf("IllegalMonitorStateException", "current thread is not owner")
}

// Unlock leaves an object's monitor.
func (ms *Monitors) Unlock(h Handle) error {
	if !ms.unlock(ms.t.ref(h)) {
		return notOwner()
	}
	return nil
}

func (ms *Monitors) unlock(r object.Ref) (held bool) {
	i := ms.heldLock(r)
	if i < 0 {
		return false
	}
	s := &ms.t.stack
	if s.Locks[i].Count--; s.Locks[i].Count == 0 {
		s.Locks = slices.Delete(s.Locks, i, i+1)
		ms.release(r)
	}
	return true
}

func (ms *Monitors) release(r object.Ref) {
	if ms.changeLock(r, object.Locked, object.Unlocked) {
		return
	}
	w := &ms.t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	ms.changeLock(r, object.Inflated, object.Unlocked)
	w.wakeNext(r)
}

// leaveQueue gives up entering. The thread may have been woken to take the lock
// and wake the next, so it does that now.
func (ms *Monitors) leaveQueue(r object.Ref) {
	t := ms.t
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	if m := ms.monitor; m != nil {
		m.entering = slices.DeleteFunc(m.entering, func(other *Monitors) bool { return other == ms })
		w.dequeue(ms)
	}
	w.wakeNext(r)
}

func (w *waitTable) wakeNext(r object.Ref) {
	w.wakeUnmounted(r)
	for m := w.monitors[r]; m != nil && len(m.entering) > 0; {
		next := m.entering[0]
		m.entering = m.entering[1:]
		w.dequeue(next)
		if signal(next.t.wake); !next.t.Suspended() {
			return
		}
	}
}

// passTurn runs before the thread is held in suspension. It may have been woken just before.
func (ms *Monitors) passTurn() {
	if w := &ms.t.vm.waits; ms.wanted != Null {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.wakeNext(ms.t.ref(ms.wanted))
	}
}

// Wait is Object.wait.
func (ms *Monitors) Wait(h Handle, timeout time.Duration) error {
	t := ms.t
	s, w := &t.stack, &t.vm.waits
	i := ms.heldLock(t.ref(h))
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
	m := w.queue(ms, t.ref(h))
	m.waiting = append(m.waiting, ms)
	w.mu.Unlock()
	s.Locks = slices.Delete(s.Locks, i, i+1)
	ms.release(t.ref(h))
	ms.wanted = h
	defer func() { ms.wanted = Null }()
	err := t.waitUntil(statusUnchanged, timeout, func() bool { return ms.dequeued() || t.Interrupted() })
	notified := ms.stopWaiting()
	if err == nil {
		err = t.waitUntil(statusBlocked, Forever, ms.dequeued)
	}
	if err == nil {
		err = ms.acquire(h, true)
	}
	if err != nil {
		ms.leaveQueue(t.ref(h))
		return err
	}
	s.Locks = slices.Insert(s.Locks, i, Lock{t.ref(h), count})
	if notified {
		return nil
	}
	return t.takeInterrupt("")
}

// without gives up a monitor that the thread holds, however often, while it runs wait.
func (ms *Monitors) without(h Handle, wait func() error) error {
	s, i := &ms.t.stack, ms.heldLock(ms.t.ref(h))
	count := s.Locks[i].Count
	s.Locks = slices.Delete(s.Locks, i, i+1)
	ms.release(ms.t.ref(h))
	err := wait()
	if err == nil {
		err = ms.acquire(h, false)
	}
	if err == nil {
		s.Locks = slices.Insert(s.Locks, i, Lock{ms.t.ref(h), count})
	}
	return err
}

// stopWaiting leaves the wait set, unless a notification took the thread out.
func (ms *Monitors) stopWaiting() (notified bool) {
	t := ms.t
	w := &t.vm.waits
	w.mu.Lock()
	defer w.mu.Unlock()
	if m := ms.monitor; m != nil {
		if i := slices.Index(m.waiting, ms); i >= 0 {
			m.waiting = without(m.waiting, i)
			w.dequeue(ms)
			return false
		}
	}
	return true
}

// Notify is Object.notify, or notifyAll. The waiters go on to queue for the
// lock, and are woken one at a time as it is released.
func (ms *Monitors) Notify(h Handle, all bool) error { return ms.t.leaf().Notify(ms.t.ref(h), all) }

// HoldsLock is [Monitors.HoldsLock].
func (l Leaf) HoldsLock(r object.Ref) bool { return l.t.Monitors.heldLock(r) >= 0 }

// Notify is [Monitors.Notify].
func (l Leaf) Notify(r object.Ref, all bool) error {
	ms, w := &l.t.Monitors, &l.t.vm.waits
	if ms.heldLock(r) < 0 {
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
		if m.enqueue(waiter); waiter.virtual != nil {
			waiter.virtual.notify(ms.t.leaf())
		} else {
			waiter.t.setStatus(statusBlocked)
		}
	}
	m.waiting = m.waiting[n:]
	ms.changeLock(r, object.Locked, object.Inflated)
	return nil
}

// Held returns the objects whose monitors another thread holds, and the one it is
// queued on or Null. It is for use within [Thread.StopOthers].
func (ms *Monitors) Held(by *Thread) (held []Handle, queuedOn Handle) {
	for _, l := range by.stack.Locks {
		held = append(held, ms.t.handle(l.Object))
	}
	return held, ms.t.handle(by.Monitors.blockedOn)
}

func (ms *Monitors) unlockHandle(h Handle) { ms.unlock(ms.t.ref(h)) }
