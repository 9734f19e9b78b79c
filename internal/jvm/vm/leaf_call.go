package vm

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
)

// After its first call, a leaf is found by the number in its method's entry. It passes no
// safepoint, so its caller's frame need not be described, nor the interpreter entered.

type numberedLeaf struct {
	run    func(Leaf, []Value) (Value, error)
	params uint8
	result class.Kind
	narrow class.Kind // the result's, or Void if compiled code can take that as it is
}

const mostParameters = 255

// A leafTable only grows. The number 0 stands for none.
type leafTable struct {
	mu  sync.Mutex
	all atomic.Pointer[[]numberedLeaf]
}

func (vm *VM) numberLeaf(m *class.Method, b *body) {
	table, e := &vm.leaves, vm.Classes.Space.Entry(m.Entry)
	table.mu.Lock()
	defer table.mu.Unlock()
	if e.Leaf != 0 || vm.bodySlot(m.Latest()).Load() != b {
		return
	}
	all := make([]numberedLeaf, 1)
	if known := table.all.Load(); known != nil {
		all = *known
	}
	leaf := numberedLeaf{b.native.Leaf, uint8(len(b.traits.Params)), b.traits.Result, class.Void}
	if k := b.traits.Result; k != class.Void && k.Size() < 4 {
		leaf.narrow = k
	}
	table.all.Store(new(append(all, leaf)))
	atomic.StoreUint32(&e.Leaf, uint32(len(all)))
}

// rebind replaces a method's body, and with it any leaf.
func (vm *VM) rebind(m *class.Method, b *body) {
	vm.leaves.mu.Lock()
	defer vm.leaves.mu.Unlock()
	vm.bodySlot(m).Store(b)
	atomic.StoreUint32(&vm.Classes.Space.Entry(m.Entry).Leaf, 0)
}

// CallLeaf runs the leaf with a number, for an entry whose arguments compiled code has put at fp.
// If it fails, [Stack.LeafFailed] must follow. Every instruction counts here.
func (s *Stack) CallLeaf(fp unsafe.Pointer, entry class.Address, number uint32) (Value, error) {
	t := s.Thread
	vm := t.vm
	// The frame is for a failure or a fault. Its pointers are to mapped memory, and need no barrier of Go's.
	*(*uintptr)(unsafe.Pointer(&s.FP)), *(*uintptr)(unsafe.Pointer(&s.PC)) = uintptr(fp), uintptr(unsafe.Pointer(vm.stubs.native))
	s.Calling, s.Machine = false, 0
	*(*uintptr)(unsafe.Add(fp, CallOffset)), *(*uint64)(unsafe.Add(fp, EntryOffset)) = uintptr(unsafe.Pointer(vm.stubs.compiled)), uint64(entry)
	leaf := &(*vm.leaves.all.Load())[number]
	result, err := leaf.run(Leaf{t}, (*[mostParameters]Value)(fp)[:leaf.params])
	if t.watch.alarm != nil || vm.halted.Load() || s.Mutator.PauseWanted() {
		t.hurry()
	}
	if leaf.narrow != class.Void {
		result = result.Narrow(leaf.narrow)
	}
	return result, err
}

// enterLeaf is [Stack.Enter] for a leaf with a number.
func (s *Stack) enterLeaf(number uint32) error {
	if number == 0 { // it has just been bound again
		return s.enterSlowly()
	}
	leaf := &(*s.Thread.vm.leaves.all.Load())[number]
	s.PC = s.Thread.vm.stubs.native
	result, err := leaf.run(s.Leaf(), unsafe.Slice(s.Register(0), leaf.params))
	if err = s.leaveNative(result.Narrow(leaf.result), err); err != nil {
		return s.LeafFailed(err)
	}
	return nil
}

// LeafFailed goes on with a call that a leaf has declined, or else returns its error.
func (s *Stack) LeafFailed(err error) error {
	if err != ErrDeclined {
		return err
	}
	m := s.Thread.vm.Classes.MethodAt(s.entry())
	return s.start(m, s.Thread.vm.bodyOf(m))
}
