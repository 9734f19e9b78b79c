package threaddump

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Bits of a Thread's status, as JVMTI defines them.
const (
	statusRunnable = 0x4
	statusSleeping = 0x40
	statusTimed    = 0x20
	statusInWait   = 0x100
	statusParked   = 0x200
	statusBlocked  = 0x400
)

// locks says who holds what. It is valid only while the world is stopped and
// nothing is allocated, because it keeps raw references.
type locks struct {
	t        *vm.Thread
	threads  []*Thread
	ownable  *class.Class // the superclass of the locks of java.util.concurrent; nil until it is loaded
	holders  map[object.Ref]*Thread
	byObject map[object.Ref]*Thread
}

// withLocks runs f with every other thread stopped.
func withLocks(t *vm.Thread, f func(*locks)) {
	t.StopFor("ThreadDump", func() {
		ownable := t.VM().Classes.Boot.Find("java/util/concurrent/locks/AbstractOwnableSynchronizer")
		l := &locks{t, Live(t), ownable, map[object.Ref]*Thread{}, map[object.Ref]*Thread{}}
		for _, other := range l.threads {
			l.byObject[l.ref(other.Object)] = other
			held, _ := t.Monitors.Held(other.Thread)
			for _, obj := range held {
				l.holders[l.ref(obj)] = other
			}
		}
		f(l)
	})
}

func (l *locks) ref(h vm.Handle) (r object.Ref) {
	l.t.WithLeaf(func(leaf vm.Leaf) { r = leaf.Ref(h) })
	return r
}

// A Wait is what a thread is doing, and for whom it waits.
type Wait struct {
	Status int32     // JVMTI's bits
	Object vm.Handle // a monitor, or what a parked thread names as its blocker
	Owner  *Thread
}

func (l *locks) waitOf(other *Thread) Wait {
	t := l.t
	w := Wait{Status: t.Field(t.ThreadState(other.Object), library.ThreadStatus).Int()}
	if w.Status&statusParked == 0 {
		_, w.Object = t.Monitors.Held(other.Thread)
		w.Owner = l.holders[l.ref(w.Object)]
	} else if w.Object = t.Field(other.Object, library.ThreadParkBlocker).Handle(); l.ownable != nil && t.IsInstance(w.Object, l.ownable) {
		w.Owner = l.byObject[l.ref(t.Get(w.Object, l.ownerField()).Handle())]
	}
	return w
}

func (l *locks) ownerField() *class.Field { return l.ownable.LibraryField(library.SynchronizerOwner) }

// synchronizers finds the ownable synchronizers of each thread. Only a lock
// knows its owner, so that takes a walk over the heap.
func (l *locks) synchronizers() map[*Thread][]vm.Handle {
	if l.ownable == nil {
		return nil
	}
	owned, field := map[*Thread][]vm.Handle{}, l.ownerField()
	l.t.WithLeaf(func(leaf vm.Leaf) {
		var found []object.Ref // handles are roots, which may not change during the walk
		l.t.VM().Heap.EachReachable(func(r object.Ref) {
			if leaf.ClassOf(r).IsSubtypeOf(l.ownable) && leaf.Load(r, field.Offset) != object.Null {
				found = append(found, r)
			}
		})
		for _, r := range found {
			owner := l.byObject[leaf.Load(r, field.Offset)]
			owned[owner] = append(owned[owner], leaf.Handle(r))
		}
	})
	return owned
}

// deadlocked returns the cycles of waits. Each thread waits for at
// most one other, so following those from every thread in turn finds each cycle once.
func (l *locks) deadlocked(withSynchronizers bool) (cycles [][]*Thread) {
	seen := map[*Thread]bool{}
	for _, next := range l.threads {
		var path []*Thread
		for next != nil && !seen[next] {
			seen[next], path = true, append(path, next)
			w := l.waitOf(next)
			if next = w.Owner; w.Status&statusBlocked == 0 && !(withSynchronizers && w.Status&statusParked != 0) {
				next = nil
			}
		}
		if start := slices.Index(path, next); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}

// Deadlocks returns the cycles of threads that wait for each other's monitors and,
// if asked, for the locks of java.util.concurrent.
func Deadlocks(t *vm.Thread, withSynchronizers bool) (cycles [][]*Thread) {
	withLocks(t, func(l *locks) { cycles = l.deadlocked(withSynchronizers) })
	return cycles
}
