package ssa

import (
	"errors"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// openMerges serves a result that is made in two places, and a value that a loop replaces on each trip. Where
// a phi joins new objects of one class, and nothing could tell, one new object takes the fields of whichever came.
// It has no state of its own, so escape analysis must then remove it, with the others.
func (f *Func) openMerges() error {
	var phis []*Value
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			if phi.Kind == class.Reference && joinsNewObjects(phi) {
				phis = append(phis, phi)
			}
		}
	}
	if phis == nil {
		return nil
	}
	uses, opened := f.findObjectUses(phis), false
	for _, phi := range phis {
		if fields, ok := uses.fieldsOf(phi); ok {
			f.openMerge(phi, fields)
			opened = true
		}
	}
	if !opened {
		return nil
	}
	return errors.Join(f.settle(), f.number())
}

// joinsNewObjects reports whether each path to a phi brings an object that it has not brought before.
func joinsNewObjects(phi *Value) bool {
	for i, x := range phi.Args {
		loop := phi.Block.Preds[i].Loop
		if x.Op != New || x.Aux != 0 || x.Class != phi.Args[0].Class || !removable(x) || loop != nil && !loop.Contains(x.Block) {
			return false
		}
	}
	return true
}

// An objectUse is what a graph does with one reference.
type objectUse struct {
	stores []*Value
	others int // that neither read nor write a field of it
	last   int // the index of the last block that needs it, but for a phi
}

type objectUses map[*Value]*objectUse

func (f *Func) findObjectUses(phis []*Value) objectUses {
	uses := objectUses{}
	for _, phi := range phis {
		for _, x := range append([]*Value{phi}, phi.Args...) {
			uses[x] = new(objectUse)
		}
	}
	of := func(x *Value) *objectUse {
		if x = x.Unchecked(); x.Kind != class.Reference || x.Op != New && x.Op != Phi {
			return nil
		}
		return uses[x]
	}
	for _, b := range f.Blocks {
		need := func(x *Value) {
			if use := of(x); use != nil {
				use.last = b.Index
			}
		}
		for _, values := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range values {
				v.Needed(0, need)
				for i, arg := range v.Args {
					switch use := of(arg); {
					case use == nil:
					case i > 0 || v.Op != Load && v.Op != Store && v.Op != CheckNull:
						use.others++
					case v.Op == Store:
						use.stores, use.last = append(use.stores, v), b.Index
					default:
						use.last = b.Index
					}
				}
			}
		}
	}
	return uses
}

// fieldsOf returns a store to each field that a phi's objects may have set, if the phi is their only name from there on.
func (uses objectUses) fieldsOf(phi *Value) (stores []*Value, ok bool) {
	b := phi.Block
	for _, x := range phi.Args {
		if uses[x].others != 1 || x.Block != b && x.Block.Dominates(b) && uses[x].last >= b.Index {
			return nil, false
		}
		for _, store := range uses[x].stores {
			if b.IsHeader() && store.Memory.Size() < class.Int.Size() { // narrowing it would come before the LoopHead
				return nil, false
			} else if !slices.ContainsFunc(stores, func(s *Value) bool { return s.Aux == store.Aux }) {
				stores = append(stores, store)
			}
		}
	}
	return stores, uses[phi].others == 0
}

func (f *Func) openMerge(phi *Value, fields []*Value) {
	b, like := phi.Block, phi.Args[0]
	either := f.NewValue(New, class.Reference)
	either.Aux = merged
	either.Class, either.Type, either.NonNull, either.Exact, either.State = like.Class, like.Class, true, true, like.State
	access := func(in *Block, op Op, kind class.Kind, field *Value, args ...*Value) *Value {
		v := f.NewValue(op, kind, args...)
		v.Block, v.Aux, v.Memory, v.Touches = in, field.Aux, field.Memory, field.Touches
		return v
	}
	first := []*Value{either}
	for _, field := range fields {
		contents := make([]*Value, len(b.Preds))
		for i, from := range b.Preds {
			contents[i] = access(from, Load, field.Memory.Computational(), field, phi.Args[i])
			from.Values = slices.Insert(from.Values, len(from.Values)-1, contents[i])
		}
		first = append(first, access(b, Store, class.Void, field, either, f.NewPhi(b, contents...)))
	}
	either.Block, phi.replacement, b.Values = b, either, append(first, b.Values...)
}
