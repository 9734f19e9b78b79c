package ssa

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	longestRemovedArray = 16
	mostEscapeRounds    = 4 // each removes one more level of objects inside objects
)

// removeAllocations is escape analysis with scalar replacement. An object that
// is only read, written, locked and named in states is never allocated: its
// fields become values, and each state that names it gets their current ones.
// Since cold paths leave for the interpreter, an escape there does not count.
func (f *Func) removeAllocations() error {
	for round := range mostEscapeRounds {
		if !f.NoEscape && round < mostEscapeRounds-1 {
			if err := errors.Join(f.openBoxes(), f.openMerges(), f.openSelves()); err != nil {
				return err
			}
		}
		e := f.findEscapes()
		if f.NoEscape || len(e.objects) == 0 || round == mostEscapeRounds-1 {
			f.Allocations = append(f.Allocations, e.escaped...)
			break
		}
		e.atEnd = make([][]*Value, len(f.Blocks))
		for _, b := range f.Blocks {
			e.replaceIn(b)
		}
		e.closeLoops()
		for _, o := range e.objects {
			if o.value.Op = Removed; o.value.Aux == merged {
				o.value.Aux = 0
			}
			f.Allocations = append(f.Allocations, Allocation{Class: o.value.Class, Scope: o.value.State.Scope})
		}
		if err := errors.Join(f.settle(), f.number()); err != nil {
			return err
		}
	}
	return nil
}

type candidate struct {
	value  *Value
	places []Place
	first  int // the index of its first place among all
	escape *Value
}

type escapes struct {
	f       *Func
	byValue map[*Value]*candidate
	objects []*candidate // that do not escape
	escaped []Allocation
	places  int
	atEnd   [][]*Value // by block: the value of every place; nil where the object does not exist
	phis    []loopPhi
}

type loopPhi struct {
	phi   *Value
	place int
}

func removable(v *Value) bool {
	if v.Op == NewArray {
		return v.Args[0].IsConst() && uint64(v.Args[0].Aux) <= longestRemovedArray
	}
	return v.Class.Strength == object.Strong
}

// placeOf returns the part of its first argument that v uses, if that is all it does with it.
func placeOf(v *Value) (Place, bool) {
	switch v.Op {
	case Load, Store:
		return Place{int32(v.Aux), v.Memory}, true
	case LoadElement, StoreElement:
		array, index := v.Args[0], v.Args[len(v.Args)-1]
		return Place{int32(vm.ElementOffset(v.Memory, int(index.Aux))), array.Class.Component.Kind}, index.IsConst() && v.Touches == 0
	case Lock, Unlock:
		return Place{Kind: class.Void}, true
	}
	return Place{}, false
}

func (f *Func) findEscapes() *escapes {
	e := &escapes{f: f, byValue: map[*Value]*candidate{}}
	var all []*candidate
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == New || v.Op == NewArray {
				o := &candidate{value: v}
				if all, e.byValue[v] = append(all, o), o; !removable(v) {
					o.escape = v
				}
			}
		}
	}
	if all == nil {
		return e
	}
	for _, b := range f.Blocks {
		for _, values := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range values {
				e.noteUses(v)
			}
		}
	}
	for _, o := range all {
		if o.value.Op == New && o.value.Aux != 0 && o.escape != nil {
			panic("an object that cannot be allocated as it stands escapes") // a fault, or bytecode that no compiler writes
		} else if o.escape == nil {
			o.first, e.places, e.objects = e.places, e.places+len(o.places), append(e.objects, o)
			continue
		}
		delete(e.byValue, o.value)
		a := Allocation{Class: o.value.Class, Scope: o.value.State.Scope, Escape: o.escape.Op}
		if o.escape.State != nil {
			a.At = o.escape.State.Scope
		}
		e.escaped = append(e.escaped, a)
	}
	return e
}

func (e *escapes) noteUses(v *Value) {
	if v.Op == KeepAlive {
		return
	}
	for i, arg := range v.Args {
		if arg.Op != New && arg.Op != NewArray {
			continue
		}
		o := e.byValue[arg]
		if i == 1 && v.Op == Store && v.Args[0] == arg && v.Block == arg.Block && !e.isReadOrMerged(v) {
			continue
		}
		if i == 0 && o.escape == nil {
			if place, ok := placeOf(v); ok {
				if !slices.Contains(o.places, place) {
					o.places = append(o.places, place)
				}
				continue
			}
		}
		o.escape = cmp.Or(o.escape, v)
	}
}

// isReadOrMerged reports whether the field that a store writes is used in any way but stores in its
// block. If not, an object can be put in a field of its own, as a Throwable is, and only states will know.
func (e *escapes) isReadOrMerged(store *Value) bool {
	return slices.ContainsFunc(e.f.Blocks, func(b *Block) bool {
		return slices.ContainsFunc(b.Values, func(v *Value) bool {
			if v.Op == KeepAlive { // which reads every field
				return slices.Contains(v.Args, store.Args[0])
			}
			return (v.Op == Load || v.Op == Store && b != store.Block) && v.Aux == store.Aux && v.Args[0] == store.Args[0]
		})
	})
}

func (e *escapes) onEntry(b *Block) []*Value {
	current := e.f.Lists.Make(e.places)
	for _, o := range e.objects {
		if o.value.Block == b || !o.value.Block.Dominates(b) {
			continue
		}
		for place := o.first; place < o.first+len(o.places); place++ {
			first := e.atEnd[b.Preds[0].Index][place]
			if b.IsHeader() {
				first = e.f.NewPhi(b, first)
				e.phis = append(e.phis, loopPhi{first, place})
			} else if slices.ContainsFunc(b.Preds, func(p *Block) bool { return e.atEnd[p.Index][place] != first }) {
				first = e.f.NewPhi(b, first)
				e.complete(first, place)
			}
			current[place] = first
		}
	}
	return current
}

func (e *escapes) complete(phi *Value, place int) {
	for _, p := range phi.Block.Preds[1:] {
		phi.Args = append(phi.Args, e.atEnd[p.Index][place])
	}
}

func (e *escapes) closeLoops() {
	for _, l := range e.phis {
		e.complete(l.phi, l.place)
	}
}

func (e *escapes) replaceIn(b *Block) {
	current := e.onEntry(b)
	for _, v := range b.Values {
		if o := e.byValue[v]; o != nil {
			for i, place := range o.places {
				if current[o.first+i] = e.f.Int(0); place.Kind != class.Void {
					current[o.first+i] = e.f.Const(place.Kind.Computational(), 0)
				}
			}
		} else if v.Op == KeepAlive {
			e.keepContents(v, current)
		} else if len(v.Args) > 0 && e.byValue[v.Args[0]] != nil {
			o := e.byValue[v.Args[0]]
			place, _ := placeOf(v)
			e.replaceAccess(v, place, &current[o.first+slices.Index(o.places, place)])
		} else if v.Restores {
			e.describe(v, current)
		}
	}
	e.atEnd[b.Index] = current
}

// keepContents has a fence keep what a removed object refers to, in its place.
func (e *escapes) keepContents(fence *Value, current []*Value) {
	var kept []*Value
	for _, x := range fence.Args {
		o := e.byValue[x]
		if o == nil {
			kept = append(kept, x)
			continue
		}
		for i, place := range o.places {
			if place.Kind == class.Reference {
				kept = append(kept, current[o.first+i])
			}
		}
	}
	fence.Args = kept
}

// replaceAccess rewrites v in place where it has to compute something.
func (e *escapes) replaceAccess(v *Value, place Place, content **Value) {
	become := func(op Op, args ...*Value) {
		*v = Value{ID: v.ID, Op: op, Kind: class.Int, Args: args, Block: v.Block}
		*content = v
	}
	switch {
	case v.Op == Load || v.Op == LoadElement:
		v.replacement = *content
	case v.Op == Lock:
		become(Add, *content, e.f.Int(1))
	case v.Op == Unlock:
		become(Add, *content, e.f.Int(-1))
	case place.Kind.Size() < 4:
		become(Narrow, v.Args[1])
		v.Memory = place.Kind
	default:
		*content = v.Args[1]
		e.f.remove(v)
	}
}

// describe gives v the content of each object that its state needs.
func (e *escapes) describe(v *Value, current []*Value) {
	v.Needed(0, func(x *Value) {
		if x.Op != New && x.Op != NewArray {
			return
		}
		if o := e.byValue[x]; o != nil && !slices.ContainsFunc(v.Virtuals, func(w Virtual) bool { return w.Object == x }) {
			v.Virtuals = append(slices.Clip(v.Virtuals), Virtual{x, o.places, e.f.Lists.Clone(current[o.first:][:len(o.places)])})
		}
	})
}
