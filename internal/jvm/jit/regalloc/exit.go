package regalloc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// An Exit is a place where machine code waits for Go: all that is kept of the
// graph. While it waits, register r is saved at the start of the next frame
// plus r words, so every value is in some word counted from the frame's start.
type Exit struct {
	vm.Safepoint
	Op     ssa.Op
	Reason ssa.Reason
	Resume ssa.Resume
	Class  *class.Class
	Offset int32 // the value's Aux, such as the offset of the field that is written

	Unwinds bool   // an exception here concerns a handler or a lock of the frame
	Result  uint16 // the word in which the result's register is saved
	Landing uint32 // of a call: the offset of the exit at which an exception goes on, or 0

	Args    []Operand
	Values  []Operand // of the Live registers of each Scope, innermost first; nil if it cannot leave
	Objects []Object  // the removed allocations that those name
}

// WordOf implements [vm.Locator].
func (e *Exit) WordOf(scope *vm.Scope, register uint16) uint16 {
	first := 0
	for inner := e.Scope; inner != scope; inner = inner.Caller {
		first += len(inner.Live)
	}
	if i := slices.Index(scope.Live, register); i >= 0 && e.Values != nil {
		if source, word := e.Values[first+i].Split(); source == ReferenceWord {
			return uint16(word)
		}
	}
	return vm.NoWord
}

// An Object says how to make a removed allocation after all.
type Object struct {
	Class  *class.Class
	Length int
	Making int64 // 0, [ssa.Cached] or [ssa.Chain]
	Places []ssa.Place
	Values []Operand
}

// An Operand says where a value is: a source in its low bits, then an index.
type Operand uint32

// A Source is a kind of [Operand].
type Source uint8

// The sources.
const (
	IntWord       Source = iota // a word of the frame, of which the low half counts
	LongWord                    // a whole one
	ReferenceWord               //
	Constant                    // in the Constants of the [Exits]
	RemovedObject               // in the Exit's Objects
)

const sourceBits = 3

// Split returns an operand's parts.
func (o Operand) Split() (Source, int) { return Source(o & (1<<sourceBits - 1)), int(o >> sourceBits) }

func operand(s Source, index int) Operand { return Operand(index<<sourceBits) | Operand(s) }
