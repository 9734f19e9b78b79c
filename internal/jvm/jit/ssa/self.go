package ssa

import (
	"errors"
	"slices"
)

// openSelves serves an object that holds itself in a field, as a Reader does for its lock. If it
// escapes under neither name, nothing else can write that field, so each load of it is the object.
func (f *Func) openSelves() error {
	opened := false
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op == Store && v.Args[0] == v.Args[1] && v.Args[0].Op == New && v.Args[0].Block == b {
				for _, load := range f.aliasesBy(v) {
					load.replacement, opened = v.Args[0], true
				}
			}
		}
	}
	if !opened {
		return nil
	}
	return errors.Join(f.settle(), f.number())
}

// aliasesBy returns the loads of what a store has written, which is the object itself; or nil, if that may change.
func (f *Func) aliasesBy(store *Value) (loads []*Value) {
	isName := func(x *Value) bool {
		x = x.Unchecked()
		return x == store.Args[0] || x.Op == Load && slices.Contains(loads, x)
	}
	stored := false
	for _, b := range f.Blocks[store.Block.Index:] {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				switch {
				case v == store:
					stored = true
				case !isName(arg):
				case i > 0 || v.Op != Load && v.Op != Store && v.Op != Lock && v.Op != Unlock && v.Op != CheckNull:
					return nil
				case v.Op == Store && v.Aux == store.Aux && stored:
					return nil
				case v.Op == Load && v.Aux == store.Aux && stored:
					loads = append(loads, v)
				}
			}
		}
	}
	for _, b := range f.Blocks {
		if loads != nil && slices.ContainsFunc(b.Phis, func(phi *Value) bool { return slices.ContainsFunc(phi.Args, isName) }) {
			return nil
		}
	}
	return loads
}
