package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/arena"
)

// dropUnused is dead-code elimination.
func (f *Func) dropUnused() error {
	f.marks = arena.Zeroed(f.marks, f.NumValues)
	used, work := f.marks, f.work[:0]
	use := func(v *Value) {
		if !used[v.ID] {
			used[v.ID], work = true, append(work, v)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if !v.Op.is(pure|reads) && (v.Op != Raise || f.NoEscape) || v.Volatile {
				use(v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			use(arg)
		}
		v.Needed(-1, use)
	}
	f.work = work
	unused := func(v *Value) bool { return !used[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, unused), slices.DeleteFunc(b.Values, unused)
	}
	return nil
}
