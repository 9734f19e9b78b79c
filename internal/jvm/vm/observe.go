package vm

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

func (t *Thread) showOutOfMemory(message string) {
	if o := t.vm.config.Hooks.Observer; o != nil {
		t.StopOthers(func() { o.OutOfMemory(t, message) })
	}
}

// BeforeShutdown says that the shutdown hooks are about to run.
func (t *Thread) BeforeShutdown() {
	if o := t.vm.config.Hooks.Observer; o != nil {
		t.StopOthers(o.ShuttingDown)
	}
}

// Leaving says that the top frame, which sets sites, is about to be popped.
func (s *Stack) Leaving() {
	o := s.Thread.vm.config.Hooks.Observer
	if o != nil && len(s.upcalls) == 1 && s.Thread.vm.Caller(s.Position).PC == s.Thread.vm.stubs.upcall && s.Top().code.KeepsLocals {
		s.Thread.StopOthers(o.LastFrameEnding)
	}
}

// Stopper returns the thread that has stopped the others, or nil if none has.
func (vm *VM) Stopper() *Thread {
	for _, t := range vm.Threads() {
		if t.stack.Mutator.HasStopped() {
			return t
		}
	}
	return nil
}

// Site returns the allocation site at which the thread stands.
func (t *Thread) Site() uint32 { return uint32(t.stack.Mutator.Site >> object.SiteShift) }

// StackSize returns the bytes that are reserved for the thread's frames.
func (t *Thread) StackSize() uint64 { return uint64(t.memory.Size() - SavedRegisterBytes) }

// suspendSite makes what follows the JDK's own work, until restoreSite is given the
// result: loading, linking and initialising a class serve no one line.
func (t *Thread) suspendSite() (site uint64) {
	site, t.stack.Mutator.Site = t.stack.Mutator.Site, 0
	return site
}

func (t *Thread) restoreSite(site uint64) { t.stack.Mutator.Site = site }

// Reader returns a Leaf that belongs to no thread, and so can only read. The
// caller must be running, or have stopped the world.
func (vm *VM) Reader() Leaf { return Leaf{&Thread{vm: vm, handles: make([]object.Ref, 1)}} }

// GoString returns a String in UTF-8, or "" for null.
func (l Leaf) GoString(s object.Ref) string {
	defer l.t.Release(l.t.Mark())
	return l.t.GoString(l.t.handle(s))
}

// ThreadOfRoot returns the thread whose root, outside its frames, this is, or
// nil. Each thread's roots are visited together, and its Thread object first.
func ThreadOfRoot(root world.Root) *Thread {
	switch source := root.Source.(type) {
	case *threadRoots:
		return source.t
	case *NativeRefs:
		return source.t
	}
	return nil
}

// Parameter reads a primitive parameter that the method never assigns to. Compiled
// code need not keep it, so there it is 0.
func (f Frame) Parameter(n int) Value {
	if f.code == nil {
		return 0
	}
	return *Position{FP: f.fp}.Register(uint16(n))
}
