package ir

import (
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
)

// What the interpreter has seen is kept in the spare fields of the instructions. Threads
// update it without care for each other, so it is only ever a hint.

// A Counter counts up to 32,768, and never falls below that again.
type Counter uint16

// Add counts one.
func (c *Counter) Add() { *c = *c&0x8000 | (*c + 1) }

// A CallProfile is what the interpreter has seen at a call. It takes the place
// of the instruction after it. Its ids may be those of unloaded classes.
type CallProfile struct {
	_         Op
	Counts    [2]Counter // of each receiver; the first counts every call that needs none
	Others    Counter
	Receivers [2]object.TypeID
}

// Profile returns the profile of a call.
func (i *Instr) Profile() *CallProfile {
	return (*CallProfile)(unsafe.Add(unsafe.Pointer(i), InstrSize))
}

// Trips returns the counter of a Loop or Poll, which lies in B and C.
func (i *Instr) Trips() *uint32 { return (*uint32)(unsafe.Pointer(&i.B)) }

// Outcome returns how often a branch has jumped, which lies in A, or has not, which lies in
// whichever of C and Y it does not compare. A Goto has only the first.
func (i *Instr) Outcome(jumped bool) *Counter {
	switch {
	case jumped:
		return (*Counter)(&i.A)
	case i.Op >= IfEqK && i.Op <= IfGeK:
		return (*Counter)(&i.C)
	}
	return (*Counter)(unsafe.Pointer(&i.Y))
}

// ManyArrays is the X of a StoreRef that has written to arrays of several classes. Before that, X is the id of the one, or 0.
const ManyArrays = -1

// A Mishap is something unusual that has happened at an instruction.
type Mishap int

// The mishaps.
const (
	Failed  Mishap = iota // the instruction itself has thrown
	Crossed               // its callee has
	Misled                // the compiler's guess at a class, or at a loop's length, was wrong
	Early                 // it has run while its class was being initialised: it is still a Resolve, but has its X and Y
)

func mishapBit(index int, m Mishap) (word int, bit uint32) {
	return index / 8, 1 << (index%8*4 + int(m))
}

// Note records a mishap.
func (c *Code) Note(index int, m Mishap) {
	if c.Has(index, m) {
		return
	}
	c.mishaps.CompareAndSwap(nil, new(make([]atomic.Uint32, len(c.Instrs)/8+1)))
	word, bit := mishapBit(index, m)
	(*c.mishaps.Load())[word].Or(bit)
}

// Has reports whether [Code.Note] has been told of a mishap.
func (c *Code) Has(index int, m Mishap) bool {
	word, bit := mishapBit(index, m)
	words := c.mishaps.Load()
	return words != nil && (*words)[word].Load()&bit != 0
}
