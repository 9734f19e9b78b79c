// Package amd64 turns an optimised graph into x86-64 code, and runs it.
//
// Frames lie on the Java stack, as the interpreter's do, and arguments are
// passed in the callee's frame. The processor's own stack, a goroutine's, is
// used only in passing: a method pops its return address into its frame's
// header and pushes it back to return, which keeps returns predictable. So
// machine code can stop for Go anywhere, at any depth, and go on later.
//
//	BP   the frame          R13  the countdown     AX, DX, X15  scratch
//	R15  the heap's base    R14  the Mutator       SP           see atLimit
//
// A call has the callee's [class.Entry] in DX, and gets its result in AX. The
// upper half of a register that holds an int or a reference is zero.
//
// Machine code never calls Go. It fills in a [Context] and returns from [Run].
package amd64

import (
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	frame     = x64.BP
	countdown = x64.R13
	mutator   = x64.R14
	heap      = x64.R15

	ax, dx, spareVector = x64.AX, x64.DX, x64.X15
)

var machine = regalloc.Machine{
	General: []regalloc.Register{x64.CX, x64.BX, x64.SI, x64.DI, x64.R8, x64.R9, x64.R10, x64.R11, x64.R12},
	Float:   []regalloc.Register{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30},
}

// A Stop says why machine code returned to Go.
type Stop uint64

// The stops.
const (
	// Returned: the frame at FP has returned Value to an interpreted caller.
	Returned Stop = iota
	// Calling: a frame at FP has its arguments, for the entry at Value. If that
	// is 0, the receiver's table lacked the resolved entry Resolved.
	Calling
	// Waiting: the frame at FP is at the exit Address, its registers saved.
	Waiting
	// Diverted: the callee at FP has returned Value to a call that [Target.Diversion]
	// follows. Address is [DiversionSize] past the exit.
	Diverted
)

// A Context is what Go and machine code tell each other.
type Context struct {
	Stack  *vm.Stack
	Thread *object.Ref // the current java.lang.Thread

	FP       uintptr
	Address  uintptr
	Value    uint64
	Resolved uint64
	Stop     Stop

	saved uintptr // where the registers are, or 0
	goBP  uintptr
}

// The words that a method finds below SP, out of reach of what it pushes. SP
// itself points at the address in Go to return to: so if machine code faults,
// Go's runtime takes that for a bad call from there, and panics as usual.
const (
	atLimit    = -128
	atContext  = -120
	atStack    = -112
	atCards    = -104
	atTemp     = -96
	atUnlogged = -88
)

// A Target is one VM's addresses, and the code that all its methods share.
type Target struct {
	vm      *vm.VM
	space   uintptr
	owners  uintptr
	barrier barrier.Barrier

	start, resume uintptr
	WayOut        uintptr // the return address of a frame whose caller is interpreted
	Interpret     uintptr // what an entry without machine code leads to
	wait          uintptr
	diverted      uintptr
	claim         uintptr
	lookup        uintptr
	lock, unlock  uintptr

	allocations *atomic.Uint32 // that have been given a counter of births
}

// An Installer places assembled code, and returns its address.
type Installer func(*x64.Assembler) (uintptr, error)

// NewTarget makes the shared code for a VM.
func NewTarget(machine *vm.VM, install Installer) (*Target, error) {
	t := &Target{
		vm: machine, space: uintptr(machine.Classes.Space.Base()), owners: uintptr(machine.Heap.Owners()), barrier: machine.Heap.Barrier(),
		allocations: new(atomic.Uint32),
	}
	var a x64.Assembler
	stubs := t.assembleStubs(&a)
	base, err := install(&a)
	for _, offset := range stubs {
		*offset += base
	}
	return t, err
}

// Start runs the method whose code is at an address, in the frame at fp. The
// frame's header must hold its return address.
func (t *Target) Start(c *Context, fp unsafe.Pointer, address uintptr) {
	c.FP, c.Address = uintptr(fp), address
	enter(c, t.start)
}

// Resume goes on at a return address, with a result. saved is where the
// frame's registers are, or nil after a call.
func (t *Target) Resume(c *Context, fp unsafe.Pointer, address uintptr, result uint64, saved unsafe.Pointer) {
	c.FP, c.Address, c.Value, c.saved = uintptr(fp), address, result, uintptr(saved)
	enter(c, t.resume)
}

// DiversionSize is less than the code that follows any call, up to the next exit.
const DiversionSize = 5

// Diversion returns what to write at the return address of a call, so that returning there stops for Go.
func (t *Target) Diversion(address uintptr) []byte {
	var a x64.Assembler
	a.CallAddress(t.diverted)
	return a.Link(address)
}
