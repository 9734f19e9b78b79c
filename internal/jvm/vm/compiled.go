package vm

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
)

// A Compiler runs hot methods as machine code, in frames on the same stack.
//
// A compiled frame's header holds the machine address to return to, at
// ReturnOffset. If the caller is interpreted, that address is the compiler's
// way out, and the rest of the header is as usual. If a compiled caller has an
// interpreted callee, the callee's call instruction is a stub that leads to an
// [ir.Resume].
type Compiler interface {
	// Started is told that a method is at its first instruction, and Looped that
	// it is at a loop that has gone round many times. Either may set the stack's
	// Jump, to continue in machine code.
	Started(s *Stack, code *ir.Code)
	Looped(s *Stack, code *ir.Code)
	// Run continues at the stack's Jump, or at an [ir.Resume], until the
	// interpreter is needed or something is thrown.
	Run(s *Stack) error
	// SafepointAt describes a return address in machine code; it returns nil
	// for the way out.
	SafepointAt(address uintptr) *Safepoint
	// Deoptimize replaces the compiled frame on top with interpreted ones.
	Deoptimize(s *Stack) error
	// Unloading is told, with the world stopped, of classes that are about to go.
	Unloading(dead []*class.Class)
	// Sweep frees discarded code that no frame uses, with the world stopped.
	Sweep()
}

// A Safepoint is a place in machine code at which a frame can stand.
type Safepoint struct {
	Scope      *Scope
	FrameBytes uintptr        // from the frame to its callee's
	References []uint16       // the frame's words that hold references
	Classes    []*class.Class // the unloadable ones that the code depends on
	Unwinds    bool           // an exception here concerns a handler or a lock of the frame
	Detail     any            // the compiler's own
}

// A Scope is where one method stands within a compiled frame.
type Scope struct {
	Code   *ir.Code
	Index  int
	Caller *Scope // the method that it is inlined into
}

// SavedRegisterBytes is the room above a compiled frame in which its machine
// registers are saved while it waits for Go. Stacks have that much past their limit.
const SavedRegisterBytes = 256

// Compiler returns the VM's compiler, or nil if it only interprets.
func (vm *VM) Compiler() Compiler { return vm.compiler }

// Code returns the register code of a method, or nil if it has never run or is
// written in Go.
func (vm *VM) Code(m *class.Method) *ir.Code {
	if b, ok := m.Body.Load().(*body); ok && b.native == nil {
		return b.code.Load()
	}
	return nil
}

// ReturnAddress returns the header's word for a machine address.
func (p Position) ReturnAddress() *uintptr { return (*uintptr)(unsafe.Add(p.FP, ReturnOffset)) }

// Link fills in the header of an interpreted frame. A nil call stands for a compiled caller.
func (vm *VM) Link(callee Position, call *ir.Instr, entry class.Address) {
	*(*uintptr)(unsafe.Add(callee.FP, CallOffset)) = uintptr(unsafe.Pointer(cmp.Or(call, vm.stubs.compiled)))
	*(*uint64)(unsafe.Add(callee.FP, EntryOffset)) = uint64(entry)
}

// InterpretedCall returns the instruction that called an interpreted frame, or
// nil if compiled code did.
func (vm *VM) InterpretedCall(p Position) *ir.Instr {
	if call := *(**ir.Instr)(unsafe.Add(p.FP, CallOffset)); call != vm.stubs.compiled {
		return call
	}
	return nil
}

// Caller returns the position of the frame below p.
func (vm *VM) Caller(p Position) Position {
	if p.Machine != 0 || vm.InterpretedCall(p) == nil {
		address := *p.ReturnAddress()
		if at := vm.compiler.SafepointAt(address); at != nil {
			return Position{FP: unsafe.Add(p.FP, -int(at.FrameBytes)), Machine: address}
		}
	}
	return p.belowCall()
}

// MachineFrames yields the return address of each compiled frame of every
// thread. The world must be stopped.
func (vm *VM) MachineFrames(yield func(uintptr) bool) {
	for _, t := range vm.Threads() {
		for p := range t.stack.positions() {
			if p.Machine != 0 && !yield(p.Machine) {
				return
			}
		}
	}
}

func (s *Scope) frame() Frame { return Frame{Method: s.Code.Method, BCI: s.Code.BCI(s.Index)} }

// compiledRoots names the roots in a compiled frame, whose words are no longer variables.
type compiledRoots struct{ scope *Scope }

func (r compiledRoots) RootName(int) string {
	return fmt.Sprintf("compiled code of %s", r.scope.frame())
}

func (vm *VM) visitCompiled(p Position, visit core.RootVisitor) {
	at := vm.compiler.SafepointAt(p.Machine)
	root := core.Root{Kind: core.RootFrame, Source: compiledRoots{at.Scope}}
	for _, c := range at.Classes {
		mirror := vm.Heap.Owner(c.ID)
		visit(&mirror, root)
	}
	for _, word := range at.References {
		visit((*core.Ref)(unsafe.Pointer(p.Register(word))), root)
	}
}
