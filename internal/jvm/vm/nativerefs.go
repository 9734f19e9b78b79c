package vm

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A NativeRef is how C knows an object: the index of a slot that the collector keeps up
// to date, above two bits for its [RefKind]. Zero is null.
type NativeRef uint64

// A RefKind says how long a [NativeRef] lasts. The values are JNI's.
type RefKind uint8

// The kinds of reference.
const (
	LocalRef  RefKind = 1 + iota // until the native method returns
	GlobalRef                    // until it is deleted
	WeakRef                      // likewise, but it keeps nothing alive
)

// Kind returns the reference's kind, or 0 for null.
func (r NativeRef) Kind() RefKind { return RefKind(r & 3) }

func (r NativeRef) index() uint64 { return uint64(r >> 2) }

func nativeRef(k RefKind, index int) NativeRef { return NativeRef(index)<<2 | NativeRef(k) }

// A RefOrigin says which call made a reference.
type RefOrigin struct {
	Method *class.Method // the native method; nil on a thread that C has attached
	Site   uint32        // the program's line that led to it
}

type nativeSlot struct {
	object object.Ref
	used   bool
	origin RefOrigin
}

// A refTable holds the global references, or the weak ones. A reader takes no lock: a
// slot in use changes only in a pause, so an outgrown array is as good as the new one.
type refTable struct {
	mu    sync.Mutex
	slots atomic.Pointer[[]nativeSlot]
	next  int // no slot from here on was ever used
	free  []int
}

func (tb *refTable) all() []nativeSlot {
	if slots := tb.slots.Load(); slots != nil {
		return *slots
	}
	return nil
}

func (tb *refTable) add(s nativeSlot) (index int) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if last := len(tb.free) - 1; last >= 0 {
		index, tb.free = tb.free[last], tb.free[:last]
	} else {
		index = tb.next
		if tb.next++; index == len(tb.all()) {
			grown := make([]nativeSlot, 2*index+64)
			copy(grown, tb.all())
			tb.slots.Store(&grown)
		}
	}
	tb.all()[index] = s
	return index
}

func (tb *refTable) remove(index uint64) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	if slots := tb.all(); index < uint64(len(slots)) && slots[index].used {
		slots[index], tb.free = nativeSlot{}, append(tb.free, int(index))
	}
}

// RootName implements [world.RootSource].
func (tb *refTable) RootName(index int) string { return fmt.Sprint("number ", index) }

func (tb *refTable) visit(visit world.RootVisitor) {
	slots := tb.all()[:tb.next]
	for i := range slots {
		if slots[i].used {
			visit(&slots[i].object, world.Root{Kind: world.RootJNIGlobal, Source: tb, Index: i})
		}
	}
}

func (tb *refTable) visitWeak(visit func(*object.Ref)) {
	slots := tb.all()[:tb.next]
	for i := range slots {
		if slots[i].object != object.Null {
			visit(&slots[i].object)
		}
	}
}

// WeakNativeRefs counts the weak references of C's that are not cleared. The world must be stopped.
func (vm *VM) WeakNativeRefs() (n int) {
	vm.weakRefs.visitWeak(func(*object.Ref) { n++ })
	return n
}

// NativeRefs is a thread's means to hand objects to C.
type NativeRefs struct {
	t       *Thread
	locals  []nativeSlot
	free    []int      // deleted locals, by frame
	frames  []refFrame // those that C has pushed
	scope   RefScope
	pending object.Ref // the exception that C has yet to return with
}

// A refFrame is where its locals start, and their free list.
type refFrame struct{ locals, free int }

// A RefScope is the local references of one call of C.
type RefScope struct {
	start  refFrame
	frames int
	method *class.Method
}

// Open starts the scope for a call of a native method, and returns the one that Close restores.
func (n *NativeRefs) Open(m *class.Method) (outer RefScope) {
	outer, n.scope = n.scope, RefScope{refFrame{len(n.locals), len(n.free)}, len(n.frames), m}
	return outer
}

// Close ends the scope, with its references.
func (n *NativeRefs) Close(outer RefScope) {
	n.dropTo(n.scope.start)
	n.frames, n.scope = n.frames[:n.scope.frames], outer
}

func (n *NativeRefs) dropTo(f refFrame) { n.locals, n.free = n.locals[:f.locals], n.free[:f.free] }

func (n *NativeRefs) frame() refFrame {
	if len(n.frames) > n.scope.frames {
		return n.frames[len(n.frames)-1]
	}
	return n.scope.start
}

// Push starts a frame of local references within the scope.
func (n *NativeRefs) Push() { n.frames = append(n.frames, refFrame{len(n.locals), len(n.free)}) }

// Pop ends the last one, if there is any.
func (n *NativeRefs) Pop() {
	if len(n.frames) > n.scope.frames {
		n.dropTo(n.frame())
		n.frames = n.frames[:len(n.frames)-1]
	}
}

// New returns a reference to an object.
func (n *NativeRefs) New(k RefKind, h Handle) NativeRef {
	t := n.t
	s := nativeSlot{t.ref(h), true, RefOrigin{n.scope.method, t.Site()}}
	switch last := len(n.free) - 1; {
	case s.object == object.Null:
		return 0
	case k != LocalRef:
		return nativeRef(k, t.vm.refTable(k).add(s))
	case last >= 0 && last >= n.frame().free:
		index := n.free[last]
		n.locals[index], n.free = s, n.free[:last]
		return nativeRef(k, index)
	}
	n.locals = append(n.locals, s)
	return nativeRef(k, len(n.locals)-1)
}

// Take returns a local reference in place of a handle, which no longer keeps the object.
func (n *NativeRefs) Take(h Handle) NativeRef {
	r := n.New(LocalRef, h)
	n.t.handles[h] = object.Null
	return r
}

func (vm *VM) refTable(k RefKind) *refTable {
	if k == WeakRef {
		return &vm.weakRefs
	}
	return &vm.globalRefs
}

func (n *NativeRefs) slot(r NativeRef) *nativeSlot {
	slots := n.locals
	if r.Kind() != LocalRef {
		slots = n.t.vm.refTable(r.Kind()).all()
	}
	if r.Kind() == 0 || r.index() >= uint64(len(slots)) {
		return nil
	}
	return &slots[r.index()]
}

// Get returns a reference's object, which is null once that is deleted or cleared.
// It reports whether the reference is one at all.
func (n *NativeRefs) Get(r NativeRef) (_ Handle, ok bool) {
	s := n.slot(r)
	if s == nil {
		return Null, r == 0
	}
	if r.Kind() == WeakRef {
		n.t.stack.Mutator.Keep(s.object)
	}
	return n.t.handle(s.object), true
}

// InUse reports whether a reference has been made and not deleted.
func (n *NativeRefs) InUse(r NativeRef) bool {
	s := n.slot(r)
	return s != nil && s.used
}

// Delete ends a reference, if it is one of that kind.
func (n *NativeRefs) Delete(k RefKind, r NativeRef) {
	switch {
	case r.Kind() != k:
	case k != LocalRef:
		n.t.vm.refTable(k).remove(r.index())
	case n.InUse(r):
		if n.locals[r.index()] = (nativeSlot{}); int(r.index()) >= n.frame().locals {
			n.free = append(n.free, int(r.index()))
		}
	}
}

// Pending returns the exception that C is to return with, or Null.
func (n *NativeRefs) Pending() Handle { return n.t.handle(n.pending) }

// SetPending replaces that.
func (n *NativeRefs) SetPending(throwable Handle) { n.pending = n.t.ref(throwable) }

// ThrowPending takes that, and returns the error that throws it, or nil.
func (n *NativeRefs) ThrowPending() error {
	if n.pending == object.Null {
		return nil
	}
	n.t.exception, n.pending = n.pending, object.Null
	return ErrPending
}

// RootName implements [world.RootSource].
func (n *NativeRefs) RootName(index int) string {
	return fmt.Sprintf("number %d of thread %d", index, n.t.ID)
}

func (n *NativeRefs) visit(visit world.RootVisitor) {
	for i := range n.locals {
		visit(&n.locals[i].object, world.Root{Kind: world.RootJNILocal, Source: n, Index: i})
	}
}

// OriginOfRoot returns the call that made a root, which is a reference of C's, while that is visited.
func OriginOfRoot(root world.Root) RefOrigin {
	if n, local := root.Source.(*NativeRefs); local {
		return n.locals[root.Index].origin
	}
	return root.Source.(*refTable).all()[root.Index].origin
}
