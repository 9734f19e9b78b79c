package backend

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/vm"
)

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
	// follows. Address is the exit.
	Diverted
	// Failed: the leaf native whose frame is on top has returned Err.
	Failed
	// Faulted: the instruction at Address has touched memory that is gone. The registers are saved at the
	// stack's limit. In a routine, which has then put its return address in its frame, Value is the entry.
	Faulted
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
	Leaf     uint32 // the number of the one that is called
	Err      error

	Saved   uintptr // where the registers are, or 0
	GoFrame uintptr // the register of Go's that machine code has another use for: its frame pointer, or its link
}

// Start runs the method whose code is at an address, in the frame at fp. The
// frame's header must hold its return address.
func (t *Target) Start(c *Context, fp unsafe.Pointer, address uintptr) {
	c.FP, c.Address = uintptr(fp), address
	enter(c, t.Starting)
}

// Resume goes on at a return address, with a result. saved is where the
// frame's registers are, or nil after a call.
func (t *Target) Resume(c *Context, fp unsafe.Pointer, address uintptr, result uint64, saved unsafe.Pointer) {
	c.FP, c.Address, c.Value, c.Saved = uintptr(fp), address, result, uintptr(saved)
	enter(c, t.Resuming)
}
