package vm

import (
	"fmt"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
)

// heapRuntime is the VM as the collector sees it, with the world stopped.
// Statics and resolved constants hang from Class objects, which the heap knows
// as the owners of types.
type heapRuntime struct{ vm *VM }

func (h heapRuntime) Roots(visit world.RootVisitor) {
	for _, t := range h.vm.Threads() {
		t.visitRoots(visit)
	}
	h.vm.globalRefs.visit(visit)
	h.vm.waits.unmounted.visit(visit)
}

// threadRoots names the roots of a thread that are not in frames.
type threadRoots struct {
	t    *Thread
	what string
}

func (r *threadRoots) RootName(int) string { return fmt.Sprintf("%s of thread %d", r.what, r.t.ID) }

// RootName names a register of the frame, or its class for a negative index.
func (f *Frame) RootName(register int) string {
	if register < 0 {
		return fmt.Sprintf("the class of %s", f)
	}
	slot := f.SlotOf(register)
	if name, ok := f.Method.Code.LocalName(slot, f.BCI); ok {
		return fmt.Sprintf("local `%s` in %s", name, f)
	}
	return fmt.Sprintf("slot %d in %s", slot, f)
}

// SlotOf returns the bytecode's number for a register. From MaxLocals up it is no local.
func (f *Frame) SlotOf(register int) (slot int) {
	params := f.Method.Traits().Params
	if register >= len(params) {
		return register
	}
	for _, k := range params[:register] {
		if slot++; k.IsWide() {
			slot++
		}
	}
	return slot
}

func (t *Thread) visitRoots(visit world.RootVisitor) {
	names := &threadRoots{t: t}
	root := func(slot *object.Ref, kind world.RootKind, what string) {
		names.what = what
		visit(slot, world.Root{Kind: kind, Source: names})
	}
	carries := t.current != t.object
	if root(&t.object, world.RootVM, "the Thread object"); carries {
		root(&t.current, world.RootVM, "the virtual thread")
	} else if t.current != t.object {
		t.current = t.object
	}
	root(&t.exception, world.RootVM, "the pending exception")
	root(&t.scoped, world.RootVM, "the scoped values")
	root(&t.stopWith, world.RootVM, "the exception that stops it")
	root(&t.Monitors.blockedOn, world.RootMonitor, "the awaited monitor")
	root(&t.Refs.pending, world.RootVM, "the exception that is pending in C")
	t.Refs.visit(visit)
	for i := range t.handles {
		root(&t.handles[i], world.RootHandle, "a handle")
	}
	for i := range t.stack.Locks {
		root(&t.stack.Locks[i].Object, world.RootMonitor, "a monitor")
	}
	for i := range t.stack.frameLocks {
		root(&t.stack.frameLocks[i].object, world.RootMonitor, "a monitor")
	}
	f := new(Frame)
	for p := range t.stack.positions() {
		if p.Machine != 0 {
			t.vm.visitCompiled(p, f, visit)
			continue
		}
		*f = t.vm.frameAt(p)
		t.vm.visitFrame(p, f, visit)
	}
}

func (vm *VM) visitFrame(p Position, f *Frame, visit world.RootVisitor) {
	register := func(r int) {
		visit((*object.Ref)(unsafe.Pointer(p.Register(uint16(r)))), world.Root{Kind: world.RootFrame, Source: f, Index: r})
	}
	if c := f.Method.Class; c.Unloadable {
		mirror := vm.Heap.Owner(c.ID) // a copy: the heap updates the owner itself
		visit(&mirror, world.Root{Kind: world.RootFrame, Source: f, Index: -1})
	}
	if f.code != nil {
		for r := range f.code.References(f.index, p.Calling) {
			register(r)
		}
	} else if p.PC == vm.stubs.enter {
		for r, k := range f.Method.Traits().Params {
			if k == class.Reference {
				register(r)
			}
		}
	}
}

func (h heapRuntime) WeakRoots(visit func(*object.Ref)) {
	h.vm.weakRefs.visitWeak(visit)
	h.vm.continuations.points.visitWeak(visit)
	table := &h.vm.loaders
	for id, l := range table.loaders {
		if visit(&l.Object); l.Object == object.Null {
			delete(table.loaders, id)
		}
	}
	for id, m := range table.modules {
		if visit(&m.Object); m.Object == object.Null {
			delete(table.modules, id)
		}
	}
}

func (h heapRuntime) Unload(dead []object.TypeID) {
	classes := make([]*class.Class, len(dead))
	for i, id := range dead {
		classes[i] = h.vm.Classes.ByID(id)
	}
	h.vm.continuations.points.unload(classes)
	if h.vm.compiler != nil {
		h.vm.compiler.Unloading(classes)
	}
	for _, c := range classes {
		if log := h.vm.config.Hooks.Log; log != nil && c.File != nil {
			log.ClassUnloaded(c.JavaName(), uint64(c.ID))
		}
		h.vm.Metaspace.Refund(c.Footprint())
		delete(h.vm.agents.replaced, c)
		h.vm.linkage.Set(c.ID, nil)
		h.vm.Classes.Unload(c)
	}
}

func (h heapRuntime) Collected(c world.Collected) {
	vm := h.vm
	vm.waits.rehash(vm.Threads())
	if vm.compiler != nil {
		vm.compiler.Sweep()
	}
	if c.Unloading {
		vm.Metaspace.MoveThreshold()
	}
	if clock := vm.known.softClock; clock != nil {
		*(*int64)(vm.memory.Addr(vm.Heap.Owner(clock.Class.ID), clock.Offset)) = c.SoftClock
	}
	if c.Pending {
		signal(vm.pending)
	}
}

func (h heapRuntime) Metaspace() world.MetaspaceUsage { return h.vm.Metaspace.Usage() }

func (h heapRuntime) NonDaemonThreads() int {
	h.vm.threads.mu.Lock()
	defer h.vm.threads.mu.Unlock()
	return h.vm.threads.nonDaemon
}

// AwaitPendingReferences blocks until a collection has references to enqueue.
func (t *Thread) AwaitPendingReferences() error {
	for !t.vm.Heap.HasPending() {
		if err := t.Await(t.vm.pending); err != nil {
			return err
		}
	}
	return nil
}

// TakePendingReferences returns the list of references to enqueue, and empties it.
func (t *Thread) TakePendingReferences() Handle { return t.handle(t.stack.Mutator.TakePending()) }

// RegisterFinalizer arranges for an object's finalize method to be called.
func (t *Thread) RegisterFinalizer(object Handle) error {
	_, err := t.CallLibrary("java/lang/ref/Finalizer", "register(Ljava/lang/Object;)V", object.Value())
	return err
}
