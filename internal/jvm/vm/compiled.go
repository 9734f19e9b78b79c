package vm

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/platform/order"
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
	// Declined is Started for a method whose intrinsic has left a call to its bytecode.
	Declined(s *Stack, code *ir.Code)
	// Tick is told, at a safepoint, of each such count, with about how many instructions one call or
	// trip runs; and of each end of the countdown. There the thread takes up code that has been compiled meanwhile.
	Tick(s *Stack, instructions int)
	// Eager reports whether each method is compiled at its first call.
	Eager() bool
	// Run continues at the stack's Jump, or at an [ir.Resume], until the
	// interpreter is needed or something is thrown.
	Run(s *Stack) error
	// Proceed is Run for a compiled frame on top, whose wait for a monitor is over, or that has [Landed].
	Proceed(s *Stack) error
	// WayOut returns the return address of a compiled frame whose caller is interpreted.
	WayOut() uintptr
	// Room returns the bytes of stack that a frame at a return address may come to use.
	Room(address uintptr) uintptr
	// SafepointAt describes a return address in machine code; it returns nil
	// for the way out.
	SafepointAt(address uintptr) *Safepoint
	// Catch shows an exception to the compiled frame on top. If it fails, it has popped the frame.
	Catch(s *Stack, thrown Handle) (Fate, error)
	// Invalidate is told, with the world stopped, of assumptions that have ended. No code that
	// relies on one runs again: its frames go on in the interpreter when they are returned to.
	Invalidate(why string, ended ...*class.Assumption) error
	// Redefined is told, with the world stopped, that a class's entries have been reset.
	Redefined(c *class.Class)
	// Dropping is told, with the world stopped, of a version whose register code is about to go.
	Dropping(v *class.Version)
	// Unloading is told, with the world stopped, of classes that are about to go.
	Unloading(dead []*class.Class)
	// Sweep frees discarded code that no frame uses, with the world stopped.
	Sweep()
	// Usage may be asked by any thread.
	Usage() CodeUsage
	// Close unmaps the code, once no thread is left.
	Close() error
}

// A Safepoint is a place in machine code at which a frame can stand.
type Safepoint struct {
	Scope      *Scope
	FrameBytes uintptr        // from the frame to its callee's
	References []uint16       // the frame's words that hold references
	Classes    []*class.Class // the unloadable ones that the code depends on
	Detail     Locator
}

// A Locator finds the interpreter's registers in a compiled frame.
type Locator interface {
	// WordOf returns the frame's word for a reference register of a scope, or [NoWord].
	WordOf(scope *Scope, register uint16) uint16
}

// NoWord says that compiled code has not kept a register.
const NoWord = math.MaxUint16

// CodeUsage is the code cache's size in bytes, and the time spent on filling it.
type CodeUsage struct {
	Used, Committed, Max uint64
	Stubs                uint64 // the part of Used that is no method's
	Compiling            time.Duration
}

// A Scope is where one method stands within a compiled frame.
type Scope struct {
	Code   *ir.Code
	Index  int
	Live   []uint16 // the registers whose values the compiler has kept
	Caller *Scope   // the method that it is inlined into
}

// SavedRegisterBytes is the room above a compiled frame in which its machine
// registers are saved while it waits for Go. Stacks have that much past their limit.
const SavedRegisterBytes = 256

// Compiler returns the VM's compiler, or nil if it only interprets.
func (vm *VM) Compiler() Compiler { return vm.compiler }

func (vm *VM) compilesAll() bool { return vm.compiler != nil && vm.compiler.Eager() }

// invalidate ends some assumptions in a pause, and with them the code that relies on them.
func (t *Thread) invalidate(why string, end func() []*class.Assumption) (err error) {
	t.StopOthers(func() {
		t.stack.Mutator.NamePause("Deoptimize")
		if ended := end(); t.vm.compiler != nil {
			err = t.vm.compiler.Invalidate(why, ended...)
		}
	})
	return err
}

// ExpectWrite is called before a field may be written without the checks of bytecode. Compiled code
// loads a final static again and trusts all that it knew of the object, so another would be misread.
func (t *Thread) ExpectWrite(f *class.Field) error {
	stay := &f.Class.FinalsStay
	if !f.IsStatic() || !f.IsTrustedFinal() || f.Kind != class.Reference || !stay.Holds() {
		return nil
	}
	return t.invalidate("final static exposed", func() []*class.Assumption {
		stay.End()
		return []*class.Assumption{stay}
	})
}

// Code returns the register code of a method, or nil if it has never run or is
// written in Go.
func (vm *VM) Code(m *class.Method) *ir.Code {
	if b := vm.bodySlot(m.Latest()).Load(); b != nil && b.native == nil {
		return b.code.Load()
	}
	return nil
}

// Publish lets the interpreter's fast path start a method.
func (vm *VM) Publish(code *ir.Code) {
	if !vm.compilesAll() {
		order.Store64(unsafe.Pointer(&vm.Classes.Space.Entry(code.Method.Entry).Start), uint64(code.FrameBytes)<<32|uint64(code.Start))
	}
}

// startsCompiled is the Start of an entry whose machine code the interpreter calls. Like 0, it leads to [Stack.Enter].
const startsCompiled = 1 << 32

// PublishCompiled has the interpreter call the machine code that an entry now has.
func PublishCompiled(e *class.Entry) { atomic.StoreUint64(&e.Start, startsCompiled) }

// takeCode has the method about to start do so in machine code, which checks the stack and the
// countdown itself. It fails if the code has just been discarded.
func (s *Stack) takeCode(e *class.Entry) bool {
	vm, address := s.Thread.vm, atomic.LoadUintptr(&e.Machine)
	if address == s.entryAt(0).Machine {
		return false
	}
	if s.Jump = address; vm.InterpretedCall(s.Position) != nil {
		*s.ReturnAddress() = vm.stubs.wayOut
	}
	return true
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
// thread and continuation. The world must be stopped.
func (vm *VM) MachineFrames(yield func(uintptr) bool) {
	for p := range vm.continuations.points.all {
		if p.position.Machine != 0 && !yield(p.position.Machine) {
			return
		}
	}
	for _, t := range vm.Threads() {
		for p := range t.stack.positions() {
			if p.Machine != 0 && !yield(p.Machine) {
				return
			}
		}
	}
}

func (at *Safepoint) frame(p Position, scope *Scope) Frame {
	return Frame{Method: scope.Code.Method, BCI: scope.Code.BCI(scope.Index), fp: p.FP, at: at, scope: scope}
}

// variable returns the register that a word holds, in the outermost scope that has it. For a
// temporary of the compiler's, it is one past the innermost method's own.
func (at *Safepoint) variable(word uint16) (*Scope, int) {
	scope, register, named := at.Scope, int(at.Scope.Code.FrameBytes/8), false
	at.variables(at.Scope, word, func(s *Scope, r int) {
		if !named {
			scope, register, named = s, r, true
		}
	})
	return scope, register
}

// variables yields each scope that has a word in a register, from the outermost inwards, with that register.
func (at *Safepoint) variables(scope *Scope, word uint16, yield func(*Scope, int)) {
	if scope == nil {
		return
	}
	at.variables(scope.Caller, word, yield)
	if i := slices.IndexFunc(scope.Live, func(register uint16) bool { return at.Detail.WordOf(scope, register) == word }); i >= 0 {
		yield(scope, int(scope.Live[i]))
	}
}

func (vm *VM) visitCompiled(p Position, f *Frame, visit world.RootVisitor) {
	at := vm.compiler.SafepointAt(p.Machine)
	*f = at.frame(p, at.Scope)
	for _, c := range at.Classes {
		mirror := vm.Heap.Owner(c.ID)
		visit(&mirror, world.Root{Kind: world.RootFrame, Source: f, Index: -1})
	}
	for _, word := range at.References {
		slot := (*object.Ref)(unsafe.Pointer(p.Register(word)))
		// A temporary of the compiler's is one past the innermost method's own registers.
		root := world.Root{Kind: world.RootFrame, Source: f, Index: int(at.Scope.Code.FrameBytes / 8)}
		if vm.config.Hooks.Code.Sites != nil { // only a recording reads names often enough to pay for them
			named := false
			*f = at.frame(p, at.Scope)
			// Inlined methods share a word. Each has it as a root, as if interpreted, and all but the last get a copy.
			at.variables(at.Scope, word, func(scope *Scope, register int) {
				if named {
					visit(new(*slot), root)
				}
				*f, root.Index, named = at.frame(p, scope), register, true
			})
		}
		visit(slot, root)
	}
}
