// Package ir translates a method's bytecode into register code, with a map of
// the references at every instruction.
//
// A frame is an array of 64-bit registers: the parameters, one register each,
// the other locals, the lock of a synchronized method, then one register for
// each depth of the operand stack. Loads and constants emit nothing; the
// operand only remembers where its value is. Which locals hold references is
// found by data flow, so class files without stack maps need no special case,
// and subroutines are inlined.
//
// Invariants:
//
//  1. A register is always written whole: ints sign-extended, references
//     zero-extended. So int and long share their comparisons.
//  2. A local is a reference wherever it holds one on every path, in scope or
//     not, as on HotSpot. A consumed operand never is.
//  3. An instruction that leaves the fast path has changed nothing, and its
//     map lists its operands, so it can be run again after a collection.
//  4. Every cycle in the code passes a Loop or Poll instruction, or a throw.
package ir

import (
	"iter"
	"math/bits"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/platform/order"
)

// An Instr is one instruction. A, B and C are registers; A is the result, or
// the value of a store. X and Y are constants.
type Instr struct {
	Op      Op
	A, B, C uint16
	X       int32
	Y       uint32
}

// InstrSize is the size of every instruction. Jumps count in bytes.
const InstrSize = unsafe.Sizeof(Instr{})

// Const returns X and Y as one 64-bit constant.
func (i *Instr) Const() int64 { return *(*int64)(unsafe.Pointer(&i.X)) }

// SetConst stores a 64-bit constant in X and Y.
func (i *Instr) SetConst(k int64) { i.X, i.Y = int32(k), uint32(k>>32) }

// Argument returns the register that holds one of a call's arguments.
func (i *Instr) Argument(n int) uint16 {
	if n >= InlineArguments {
		return i.B + uint16(n)
	}
	return [InlineArguments]uint16{i.C, uint16(i.Y), uint16(i.Y >> 16)}[n]
}

// Quicken replaces a Resolve instruction. Other threads may be running it, so
// the constants must be written first, and be the same whoever writes them.
func (i *Instr) Quicken(op Op) {
	order.Store32(unsafe.Pointer(i), uint32(op)|uint32(i.A)<<16)
}

// Snapshot returns a consistent copy of an instruction that may be being quickened.
func (i *Instr) Snapshot() Instr {
	op := Op(atomic.LoadUint32((*uint32)(unsafe.Pointer(i))))
	return Instr{op, i.A, i.B, i.C, i.X, i.Y}
}

const (
	// HeaderRegisters lie below a frame; package vm draws them.
	HeaderRegisters = 3
	// InlineArguments is how many arguments a call copies by itself. Earlier
	// instructions move the rest into the callee's frame.
	InlineArguments = 3
)

// Code is a translated method.
type Code struct {
	Method     *class.Method
	Instrs     []Instr // in mapped memory, where a site for each follows them
	FrameBytes uintptr // with room for the header and arguments of any call
	Start      class.Address

	// A synchronized method holds the lock of the object in register Lock,
	// from instruction Locked on.
	Lock   uint16
	Locked int
	// ChecksLocks says that it locks with [EnterChecked], and is never compiled.
	ChecksLocks bool

	// A method that sets allocation sites keeps its caller's in register SavedSite.
	SetsSites bool
	SavedSite uint16

	KeepsLocals bool // see [Hooks]

	*tables                                 // nil if it needs none
	mishaps atomic.Pointer[[]atomic.Uint32] // see [Code.Note]
}

// tables hold what few methods need.
type tables struct {
	maps     []uint64 // those that fit in no site
	mapWords int
	catches  []blockKey // in order, of the Catch instructions that end the code
	contexts []subroutine
	within   []uint16 // the context of each instruction, if there are subroutines
}

// A site ties an instruction to its bytecode and its references, with the operands.
// The site of a call's Profile has those that stay once the callee has taken its arguments.
type site struct {
	references refMap
	bci        uint16
	result     class.Kind
	reads      operands
}

// A refMap has a bit for each register that holds a reference or, with inTable, is a place in tables.maps.
type refMap uint32

const inTable refMap = 1 << 31

const siteSize = unsafe.Sizeof(site{})

func (c *Code) sites() []site {
	n := len(c.Instrs)
	return unsafe.Slice((*site)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.Instrs)), uintptr(n)*InstrSize)), n)
}

// IndexOf returns the position of one of the code's instructions.
func (c *Code) IndexOf(i *Instr) int {
	return int((uintptr(unsafe.Pointer(i)) - uintptr(unsafe.Pointer(&c.Instrs[0]))) / InstrSize)
}

// BCI returns the bytecode index of an instruction.
func (c *Code) BCI(index int) int { return int(c.sites()[index].bci) }

// References yields the registers that hold references at an instruction;
// calling says that it is a call whose callee has started.
func (c *Code) References(index int, calling bool) iter.Seq[int] {
	if calling && c.IsCall(index) {
		index++
	}
	m := c.sites()[index].references
	return func(yield func(int) bool) {
		words := []uint64{uint64(m)}
		if m&inTable != 0 {
			words = c.maps[m&^inTable:][:c.mapWords]
		}
		for w, word := range words {
			for ; word != 0; word &= word - 1 {
				if !yield(w*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Handler returns where a handler of the bytecode starts for an exception at
// an instruction. That instruction is a Catch.
func (c *Code) Handler(index, start, end, target int) *Instr {
	var context uint16
	if c.within != nil {
		context = handlerContext(c.contexts, c.within[index], start, end)
	}
	n, _ := slices.BinarySearchFunc(c.catches, blockKey{uint16(target), context}, blockKey.compare)
	return &c.Instrs[len(c.Instrs)-len(c.catches)+n]
}
