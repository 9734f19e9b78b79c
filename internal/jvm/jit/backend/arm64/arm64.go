// Package arm64 is the back end for ARMv8.
//
//	X0-X14, V16-V31  values      X19  the frame        X23  the stack's limit
//	X15  the assembler's         X20  the heap's base  X24  the Context
//	X16, X17, X30    scratch     X21  the Mutator      X25  see markCard
//	X27  see emitter.field       X22  the countdown    X26  the space
//
// X18, X28, X29 and SP are the system's and Go's, and never change. A call has the
// callee's [class.Entry] in X17, and gets its result in X16. The upper half of a
// register that holds an int or a reference is zero.
//
// The processor keeps no order of its own between accesses to different places, but
// for a load whose address comes from an earlier one. So, as in package order:
//
//  1. A volatile load acquires and a volatile store releases, and the processor keeps
//     all of these in one order. An atomic update, a lock's included, does both.
//  2. A store of a reference releases. Whoever reaches an object through it therefore
//     sees its header and its final fields, and allocation needs no fence.
//  3. Cards and logs are written plainly, since a pause comes before they are believed.
package arm64

import (
	"golang.org/x/sys/cpu"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

const (
	t0, t1, t2 a64.Reg = 16, 17, a64.Link // a method's return address is in its frame

	frame     a64.Reg = 19
	heap      a64.Reg = 20
	mutator   a64.Reg = 21
	countdown a64.Reg = 22
	limit     a64.Reg = 23
	context   a64.Reg = 24
	cards     a64.Reg = 25
	space     a64.Reg = 26
	decoded   a64.Reg = 27

	// resolvedEntry holds, during a virtual call, what to select if the table misses.
	resolvedEntry = x8

	// firstVector is the lowest vector register that holds values. Those below it are scratch.
	firstVector a64.Reg = 16
)

// These are free in a call and in a routine, and a stub saves the first four.
const x0, x1, x2, x3, x4, x5, x6, x7, x8 a64.Reg = 0, 1, 2, 3, 4, 5, 6, 7, 8

const v0, v1, v2, v3, v4, v5 a64.Reg = 0, 1, 2, 3, 4, 5

var machine = regalloc.Machine{
	General: []regalloc.Register{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14},
	Float:   []regalloc.Register{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
}

// A Processor is ARMv8.0, and what it has besides.
type Processor struct {
	Atomics bool // ARMv8.1's instructions that update memory
}

// Host returns the processor that this program runs on.
func Host() Processor { return Processor{Atomics: cpu.ARM64.HasATOMICS} }

// Has implements [backend.Processor].
func (Processor) Has(ssa.Op, class.Kind) bool { return true }

// Registers implements [backend.Processor].
func (Processor) Registers() regalloc.Machine { return machine }

// AssembleCall implements [backend.Processor].
func (Processor) AssembleCall(address uintptr) backend.Image {
	a := new(a64.Assembler)
	a.CallAddress(address)
	return a
}

// An assembler has what methods, stubs and routines share.
type assembler struct {
	a64.Assembler
	Processor
	target *backend.Target
}

// decode turns a reference into its object's address.
func (a *assembler) decode(address, ref a64.Reg) { a.AddScaled(address, heap, ref, object.WordSize) }

// recordOf turns a type id into the address of its record.
func (a *assembler) recordOf(record, id a64.Reg) { a.AddScaled(record, space, id, class.RecordSize) }

// increase adds to a counter that only this thread writes.
func (a *assembler) increase(size a64.Size, counter a64.Operand, by int64, scratch a64.Reg) {
	a.Load(size, scratch, counter)
	a.OpConst(a64.Add, size, scratch, scratch, by)
	a.Store(size, scratch, counter)
}

func (a *assembler) storeConst(size a64.Size, k int64, to a64.Operand, scratch a64.Reg) {
	if k == 0 {
		scratch = a64.Zero
	} else {
		a.MoveConst(scratch, k)
	}
	a.Store(size, scratch, to)
}

// lookup leaves in found what the table of a record has for a key, or 0. It changes record.
func (a *assembler) lookup(found, record, key, mask, position a64.Reg) {
	a.probe(found, record, key, record, mask, position)
	a.OpConst(a64.ShiftRight, 8, found, found, 32)
}

// probe is lookup for the table's whole word.
func (a *assembler) probe(found, record, key, table, mask, position a64.Reg) {
	again, done := a.NewLabel(), a.NewLabel()
	a.Load(8, mask, a64.At(record, 0))
	a.AddHigh(table, space, mask)
	a.Op(a64.And, 4, position, key, mask)
	a.Place(again)
	a.Load(8, found, a64.Scaled(table, position))
	a.Compare(4, found, key)
	a.JumpIf(a64.Equal, done)
	a.OpConst(a64.Add, 4, position, position, 1)
	a.Op(a64.And, 4, position, position, mask)
	a.JumpIfZero(a64.NotEqual, 8, found, again)
	a.Place(done)
}
