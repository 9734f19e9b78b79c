package management

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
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
	t        *native.Thread
	threads  []*thread
	ownable  *class.Class // the superclass of the locks of java.util.concurrent; nil until it is loaded
	holders  map[object.Ref]*thread
	byObject map[object.Ref]*thread
}

// withLocks runs f with every other thread stopped.
func withLocks(t *native.Thread, f func(*locks)) {
	t.StopOthers(func() {
		ownable := t.VM().Classes.Boot.Find("java/util/concurrent/locks/AbstractOwnableSynchronizer")
		l := &locks{t, liveThreads(t), ownable, map[object.Ref]*thread{}, map[object.Ref]*thread{}}
		for _, other := range l.threads {
			l.byObject[l.ref(other.object)] = other
			held, _ := t.Monitors.Held(other.Thread)
			for _, obj := range held {
				l.holders[l.ref(obj)] = other
			}
		}
		f(l)
	})
}

func (l *locks) ref(h native.Handle) (r object.Ref) {
	l.t.WithLeaf(func(leaf native.Leaf) { r = leaf.Ref(h) })
	return r
}

// A wait is what a thread is doing, and for whom it waits.
type wait struct {
	status int32
	object native.Handle // a monitor, or what a parked thread names as its blocker
	owner  *thread
}

func (l *locks) waitOf(other *thread) wait {
	t := l.t
	w := wait{status: t.Field(t.ThreadState(other.object), library.ThreadStatus).Int()}
	if w.status&statusParked == 0 {
		_, w.object = t.Monitors.Held(other.Thread)
		w.owner = l.holders[l.ref(w.object)]
	} else if w.object = t.Field(other.object, library.ThreadParkBlocker).Handle(); l.ownable != nil && t.IsInstance(w.object, l.ownable) {
		w.owner = l.byObject[l.ref(t.Get(w.object, l.ownerField()).Handle())]
	}
	return w
}

func (l *locks) ownerField() *class.Field { return l.ownable.LibraryField(library.SynchronizerOwner) }

// synchronizers finds the ownable synchronizers of each thread. Only a lock
// knows its owner, so that takes a walk over the heap.
func (l *locks) synchronizers() map[*thread][]native.Handle {
	if l.ownable == nil {
		return nil
	}
	owned, field := map[*thread][]native.Handle{}, l.ownerField()
	l.t.WithLeaf(func(leaf native.Leaf) {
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
func (l *locks) deadlocked(withSynchronizers bool) (cycles [][]*thread) {
	seen := map[*thread]bool{}
	for _, next := range l.threads {
		var path []*thread
		for next != nil && !seen[next] {
			seen[next], path = true, append(path, next)
			w := l.waitOf(next)
			if next = w.owner; w.status&statusBlocked == 0 && !(withSynchronizers && w.status&statusParked != 0) {
				next = nil
			}
		}
		if start := slices.Index(path, next); start >= 0 {
			cycles = append(cycles, path[start:])
		}
	}
	return cycles
}

func deadlockFinder(name string, withSynchronizers bool) native.Method {
	return native.Func0(name+"()[Ljava/lang/Thread;", func(t *native.Thread) (native.Handle, error) {
		var threads []*thread
		withLocks(t, func(l *locks) { threads = slices.Concat(l.deadlocked(withSynchronizers)...) })
		if len(threads) == 0 {
			return native.Null, nil
		}
		return threadArray(t, threads)
	})
}
