package regalloc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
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
	Constant                    // in the Allocation's Constants
	RemovedObject               // in the Exit's Objects
)

const sourceBits = 3

// Split returns an operand's parts.
func (o Operand) Split() (Source, int) { return Source(o & (1<<sourceBits - 1)), int(o >> sourceBits) }

func operand(s Source, index int) Operand { return Operand(index<<sourceBits) | Operand(s) }

// FrameWords returns the distance from the frame to a callee's.
func (a *Allocation) FrameWords() int { return a.Words + ir.HeaderRegisters }

// Exits gathers the exits of one compilation.
type Exits struct {
	List      []*Exit
	Constants []int64
	indexes   map[*ssa.Value]int
}

// Describe adds the exit at which the code waits during v.
func (a *Allocation) Describe(exits *Exits, v *ssa.Value) *Exit {
	step := &a.Steps[v.ID]
	e := &Exit{Op: v.Op, Reason: v.Reason, Resume: v.Resume, Class: v.Class, Offset: int32(v.Aux)}
	e.Safepoint = vm.Safepoint{FrameBytes: 8 * uintptr(a.FrameWords()), Classes: a.f.Classes, Detail: e}
	e.Unwinds, e.Result = v.Unwinds, uint16(a.FrameWords()+int(step.Result))
	saved := func(x *ssa.Value) (word int, ok bool) {
		if step.held == nil {
			return 0, false
		}
		r := step.held.find(x)
		return a.FrameWords() + int(r), r != None
	}
	locate := func(operands []Operand, values []*ssa.Value) []Operand {
		operands = slices.Grow(operands, len(values))
		for _, x := range values {
			switch x.Op {
			case ssa.Const:
				operands = append(operands, operand(Constant, exits.constant(x)))
			case ssa.Removed:
				operands = append(operands, operand(RemovedObject, slices.IndexFunc(v.Virtuals, func(w ssa.Virtual) bool { return w.Object == x })))
			default:
				word, ok := saved(x)
				if !ok {
					word = int(a.word[x.ID])
				}
				operands = append(operands, operand(wordSource(x.Kind), word))
			}
		}
		return operands
	}
	for _, root := range step.roots {
		if word, ok := saved(root); ok {
			e.References = append(e.References, uint16(word))
		}
		if a.stored[root.ID] {
			e.References = append(e.References, uint16(a.word[root.ID]))
		}
	}
	if v.MayExit() {
		e.Args = locate(nil, v.Args)
	}
	if v.State != nil {
		e.Scope = v.State.Scope
	}
	for s := v.State; s != nil && v.Restores; s = s.Caller {
		e.Values = locate(e.Values, s.Values)
	}
	for _, w := range v.Virtuals {
		o := Object{Class: w.Object.Class, Making: w.Object.Aux, Places: w.Places, Values: locate(nil, w.Values)}
		if o.Class.IsArray() {
			o.Length = int(w.Object.Args[0].Aux)
		}
		e.Objects = append(e.Objects, o)
	}
	exits.List = append(exits.List, e)
	return e
}

func wordSource(k class.Kind) Source {
	switch {
	case k == class.Reference:
		return ReferenceWord
	case k.IsWide():
		return LongWord
	}
	return IntWord
}

func (exits *Exits) constant(v *ssa.Value) int {
	index, ok := exits.indexes[v]
	if !ok {
		if exits.indexes == nil {
			exits.indexes = map[*ssa.Value]int{}
		}
		index = len(exits.Constants)
		exits.indexes[v], exits.Constants = index, append(exits.Constants, v.Aux)
	}
	return index
}
