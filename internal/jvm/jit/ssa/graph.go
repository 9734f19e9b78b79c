// Package ssa is the compiler's graph, in static single-assignment form, and
// the passes that improve it.
//
// Whatever has not happened before (a failed check, a branch that goes a new
// way, an exception from a call) leaves for the interpreter, with the [State] that
// says how to rebuild its frames. The rest, exceptions included, is ordinary edges.
//
// Invariants:
//
//  1. A block ends in exactly one terminator, and an edge into a block with
//     several predecessors comes from a block with one successor.
//  2. A loop header's first predecessor is the only one outside the loop.
//  3. A check yields the value that it checked, and what relies on the check
//     uses that result. So code may move anywhere below its arguments, until
//     the prove pass, after which nothing moves.
//  4. A reference is always an object's start, so that any value may be live
//     across a collection; but for an Address, and what is computed from one.
//  5. A raw access that has a state may fault, and then leaves for the interpreter.
package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Func is the graph of one compilation.
type Func struct {
	Assumptions []*class.Assumption
	Blocks      []*Block // after Order: the entry first, dominators before what they dominate, loops contiguous
	Loops       []*Loop  // inner ones before outer ones

	// Has reports whether the processor has an operation on a kind. One that not every
	// back end has is made only after asking.
	Has func(Op, class.Kind) bool
	// Vectorizes reports whether it can do a kernel. It is nil if it can do none.
	Vectorizes func(*Kernel) bool

	Params       int     // words of the frame that hold something on entry
	Parsed       int     // instructions of register code, over all inlined methods
	Interpreted  uintptr // the most bytes that the interpreter's frames for it would take
	Classes      []*class.Class
	NoEscape     bool // keep every allocation
	NoSpeculate  bool // a check that was hoisted from a loop has failed before
	Thrifty      bool // spend little on it, since it may never run much
	Stinted      bool // that has cost it something
	Unprofiled   bool // the code has hardly run, so any loop may be a long one
	Allocations  []Allocation
	Boxes        []Box
	NumValues    int // above every ID, which start at 1
	numBlocks    int
	branchFolded bool

	*room
	memory *Memory
}

// A Block is a run of values with one entry.
type Block struct {
	ID           int
	Index        int // in Func.Blocks
	Phis, Values []*Value
	Preds, Succs []*Block
	Loop         *Loop   // the innermost
	Cold         bool    // it runs far less often than what is round it
	Frequency    float32 // as it was parsed: about how often it runs for one entry of the code
	Unlikely     bool    // it is the less frequent successor of a branch
	Count        int     // how often the interpreter has gone this way of a branch

	dominator   *Block
	first, last int32     // its subtree of the dominator tree, numbered in preorder
	ends        [3]*Block // the first room of Succs and Preds
}

// A Value is an operation and its result. A constant is in no block.
type Value struct {
	ID     int32
	Op     Op
	Kind   class.Kind // Int, Long, Float, Double, Reference or Void
	Memory class.Kind // what is loaded, stored or narrowed to
	Cond   Cond
	Reason Reason
	Scale  uint8

	Volatile bool
	Order    Order // of a RawStore or a Fence that is not Volatile
	Stable   bool  // a load whose result never changes
	Unwinds  bool  // an exception during it concerns a handler or a lock of the frame
	Resume   Resume
	Restores bool // the values of State are needed, and not only its position

	NoSubclass bool // the Class of a type check is assumed to have none

	// What is known of a reference.
	NonNull bool
	Exact   bool         // its class is Type itself
	Object  object.Ref   // the very object; no collection happens while compiling
	Type    *class.Class // may be nil

	Aux      int64
	Args     []*Value
	Block    *Block
	Class    *class.Class // the operand of an allocation or a type check
	Cases    []int        // of a Switch: the successor for each key, then the default
	State    *State
	Virtuals []Virtual
	Touches  Region // of an access, if its operation and its kind do not say
	Kernel   *Kernel

	replacement *Value
	storage     [2]*Value
}

// A Scope is the graph's form of a [vm.Scope].
type Scope struct {
	Code   *ir.Code
	Index  int
	Live   []uint16
	Caller *Scope
	Packed int // where it is among the code's exits, once one has it
}

// A State is one interpreter frame: the values of its Scope's live registers.
type State struct {
	Scope  *Scope
	Values []*Value
	Caller *State
	Stamp  int // for walks that visit a shared state once
}

// A Virtual is the content of a removed allocation at some point.
type Virtual struct {
	Object *Value
	Places []Place
	Values []*Value
}

// A Place is a field or an element of a removed object. The kind Void stands
// for the number of times that it is locked.
type Place struct {
	Offset int32
	Kind   class.Kind
}

// An Allocation is what escape analysis found for one allocation.
type Allocation struct {
	Class  *class.Class
	Scope  *Scope
	Escape Op     // the use that lets it escape; Invalid if it was removed
	At     *Scope // of that use, if known
}

// A constantKey has no padding, which Go hashes faster.
type constantKey struct{ kind, bits int64 }

func hasAll(Op, class.Kind) bool { return true }

// NewBlock returns a block without edges.
func (f *Func) NewBlock() *Block {
	b := f.blocks.New()
	b.ID, b.Succs, b.Preds = f.numBlocks, b.ends[:0:2], b.ends[2:2]
	f.numBlocks++
	return b
}

// NewValue returns a value that is in no block yet.
func (f *Func) NewValue(op Op, kind class.Kind, args ...*Value) *Value {
	v := f.values.New()
	if v.ID, v.Op, v.Kind = int32(f.NumValues), op, kind; len(args) <= len(v.storage) {
		v.Args = v.storage[:len(args)]
	} else {
		v.Args = f.Lists.Make(len(args))
	}
	for i, arg := range args { //nolint:staticcheck // for so few, copy's call costs more
		v.Args[i] = arg
	}
	f.NumValues++
	return v
}

// NewScope returns a scope with room for some live registers.
func (f *Func) NewScope(code *ir.Code, index, live int, caller *Scope) *Scope {
	s := f.scopes.New()
	s.Code, s.Index, s.Live, s.Caller = code, index, f.registers.Make(live), caller
	return s
}

// NewState returns a state that passes will keep up to date.
func (f *Func) NewState(scope *Scope, values []*Value, caller *State) *State {
	s := f.stateSlabs.New()
	s.Scope, s.Values, s.Caller, f.states = scope, values, caller, append(f.states, s)
	return s
}

// Const returns the constant with some bits; those of an int or a float are sign-extended.
func (f *Func) Const(kind class.Kind, bits int64) *Value {
	if kind == class.Int || kind == class.Float {
		bits = int64(int32(bits))
	}
	if kind == class.Int && uint64(bits+1) < uint64(len(f.smallInts)) {
		if f.smallInts[bits+1] == nil {
			f.smallInts[bits+1] = f.newConst(kind, bits)
		}
		return f.smallInts[bits+1]
	}
	v := f.constants[constantKey{int64(kind), bits}]
	if v == nil {
		v = f.newConst(kind, bits)
		f.constants[constantKey{int64(kind), bits}] = v
	}
	return v
}

func (f *Func) newConst(kind class.Kind, bits int64) *Value {
	v := f.NewValue(Const, kind)
	v.Aux = bits
	return v
}

// Int returns an int constant.
func (f *Func) Int(k int64) *Value { return f.Const(class.Int, k) }

// Bool returns 1 or 0.
func (f *Func) Bool(b bool) *Value { return f.Int(int64(vm.Bool(b))) }

// Null returns the null reference.
func (f *Func) Null() *Value { return f.Const(class.Reference, 0) }

// Append adds v to the end of a block, unless it simplifies to another value,
// which is then returned in its place.
func (f *Func) Append(b *Block, v *Value) *Value {
	if simpler := f.simplify(v); simpler != v {
		return simpler
	}
	v.Block, b.Values = b, f.Lists.Append(b.Values, v)
	return v
}

// NewPhi adds a phi to a block.
func (f *Func) NewPhi(b *Block, args ...*Value) *Value {
	phi := f.NewValue(Phi, args[0].Kind, args...)
	phi.Block, b.Phis = b, f.Lists.Append(b.Phis, phi)
	return phi
}

// DependOn notes that the code is wrong once c has been unloaded.
func (f *Func) DependOn(c *class.Class) {
	if c.Unloadable && !slices.Contains(f.Classes, c) {
		f.Classes = append(f.Classes, c)
	}
}

// Assume notes a fact without which the code is wrong.
func (f *Func) Assume(a *class.Assumption) {
	if !slices.Contains(f.Assumptions, a) {
		f.Assumptions = append(f.Assumptions, a)
	}
}

// An Order is what other threads may rely on, short of all that Volatile gives. No pass
// moves an access across either, so only a processor that reorders has to look.
type Order uint8

// The orders.
const (
	Relaxed Order = iota
	Acquire       // earlier loads come before all that follows
	Release       // all earlier accesses come before later stores
)

// A Resume says where the interpreter goes on if code is invalidated while it waits at a value.
type Resume uint8

// The ways to go on.
const (
	NoResume Resume = iota // nothing can be invalidated meanwhile
	Repeat                 // the state is that before the instruction, which is run again
	Next                   // the value completes the instruction, and is its result
)

// Link adds an edge.
func (b *Block) Link(to *Block) { b.Succs, to.Preds = append(b.Succs, to), append(to.Preds, b) }

// End returns the block's terminator.
func (b *Block) End() *Value { return b.Values[len(b.Values)-1] }

// Dominates reports whether every path to other passes b.
func (b *Block) Dominates(other *Block) bool { return b.first <= other.first && other.first <= b.last }

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == Const }

// IsFloat reports whether v is a float or a double.
func (v *Value) IsFloat() bool { return v.Kind.IsFloat() }

// Unchecked returns the value that a chain of checks was applied to.
func (v *Value) Unchecked() *Value {
	for v.Op.is(yields) {
		v = v.Args[0]
	}
	return v
}

// Needed calls use for each value that rebuilding v's frames takes. With a
// stamp other than 0, it skips the states that it has seen under that stamp.
func (v *Value) Needed(stamp int, use func(*Value)) {
	if !v.Restores {
		return
	}
	each := func(values []*Value) {
		for _, x := range values {
			if x.Op != Removed {
				use(x)
			}
		}
	}
	for s := v.State; s != nil && (stamp == 0 || s.Stamp != stamp); s = s.Caller {
		s.Stamp = stamp
		each(s.Values)
	}
	for _, virtual := range v.Virtuals {
		each(virtual.Values)
	}
}

func resolve(values []*Value) {
	for i, v := range values {
		for ; v.replacement != nil; v = v.replacement {
			values[i] = v.replacement
		}
	}
}

// applyReplacements drops the values that were replaced, and redirects their uses.
func (f *Func) applyReplacements() {
	for _, b := range f.Blocks {
		dropReplaced(&b.Phis)
		dropReplaced(&b.Values)
	}
	for _, s := range f.states {
		resolve(s.Values)
	}
}

// dropReplaced writes only what changes, since most lists stay as they are.
func dropReplaced(list *[]*Value) {
	values, kept := *list, 0
	for i, v := range values {
		if v.replacement != nil || v.Op == Removed {
			continue
		}
		resolve(v.Args)
		for _, virtual := range v.Virtuals {
			resolve(virtual.Values)
		}
		if kept < i {
			values[kept] = v
		}
		kept++
	}
	*list = (*list)[:kept]
}

// remove drops a value that has no result.
func (f *Func) remove(v *Value) { v.replacement = f.nothing() }

func (f *Func) nothing() *Value { return f.Const(class.Void, 0) }
