package backend

import (
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A leaf native is served without the interpreter. A processor's stub may go to [LeafCaller]
// instead of stopping. That pairs each call with its return, which keeps both predictable.

// ServeLeaf follows the stop [Calling], for an entry that has a leaf.
func (t *Target) ServeLeaf(c *Context) {
	if runLeaf(c) {
		enter(c, t.Resuming)
	}
}

// runLeaf reports whether the caller can be resumed.
func runLeaf(c *Context) bool {
	s := c.Stack
	fp := unsafe.Add(s.Limit, int(c.FP-uintptr(s.Limit)))
	result, err := s.CallLeaf(fp, class.Address(c.Value), c.Leaf)
	if err != nil {
		c.Stop, c.Err = Failed, err
		return false
	}
	c.Address, c.Value, c.Saved = *(*uintptr)(unsafe.Add(fp, vm.ReturnOffset)), uint64(result), 0
	return true
}
