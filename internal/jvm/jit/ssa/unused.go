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
		var fresh blankFields
		for _, v := range b.Values {
			if !fresh.staysBlank(v) && !v.Op.is(pure|reads) && (v.Op != Raise || f.NoEscape) || v.Volatile {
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

// blankFields are those of a block's latest new object that nothing has written, with a bit for each offset.
type blankFields struct {
	object  *Value
	offsets uint64
}

// staysBlank follows a value, and reports whether it only stores the zero that is there.
func (z *blankFields) staysBlank(v *Value) bool {
	switch {
	case v.Op == New:
		*z = blankFields{v, ^uint64(0)}
	case z.offsets == 0:
	case v.Op == Store && !v.Volatile:
		bit := uint64(1) << v.Aux
		if v.Args[0] == z.object && z.offsets&bit != 0 && v.Args[1].IsConst() && v.Args[1].Aux == 0 {
			return true
		}
		z.offsets &^= bit
	case v.writes()&(arenas-1) != 0:
		z.offsets = 0
	}
	return false
}
