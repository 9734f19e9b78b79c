package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// These rewrites serve only the back end. The prove pass applies them as it goes, since nothing moves after it.

// castReach is how far back a check looks for a cast of its object.
const castReach = 8

// informCast tells a cast what the last of some values, a check, expects of the same object. A test for null goes before the
// cast, which then needs none of its own; if that fails, the interpreter finds where to throw. A class becomes the cast's Aux.
func informCast(values []*Value) {
	later := values[len(values)-1]
	for i, cast := range slices.Backward(values[:len(values)-1]) {
		switch {
		case cast.Op.IsCall():
			return
		case cast.Op != CheckCast || cast.Args[0] != later.Args[0] || cast.replacement != nil:
		case later.Op != CheckNull:
			if later.Exact && !cast.Exact && later.Class.IsSubtypeOf(cast.Class) {
				cast.Aux = int64(later.Class.ID)
			}
		case cast.Reason == later.Reason:
			later.State, later.Virtuals, cast.NonNull = cast.State, cast.Virtuals, true
			copy(values[i+1:], values[i:])
			values[i] = later
			return
		}
	}
}

// dropNarrowing leaves it to a store to cut its value short.
func dropNarrowing(store *Value) {
	if x := store.Args[1]; x.Op == Narrow && x.Memory != class.Boolean && x.Memory.Size() == store.Memory.Size() {
		store.Args[1] = x.Args[0]
	}
}

// compareDirectly has a branch on a three-way comparison of floats compare them itself. It may then ask
// whether they are equal, which the other passes do not expect.
func compareDirectly(v *Value) {
	if v.Op != If || v.Args[0].Op != Compare || !v.Args[0].Args[0].IsFloat() || !v.Args[1].IsConst() {
		return
	}
	compare := v.Args[0]
	onNaN := v.Cond.holds(compare.Aux, v.Args[1].Aux)
	differs := func(result int64) bool { return v.Cond.holds(result, v.Args[1].Aux) != onNaN }
	less, equal, greater := differs(-1), differs(0), differs(1)
	x, y := compare.Args[0], compare.Args[1]
	if greater {
		x, y = y, x
	}
	switch {
	case (less || greater) && equal:
		v.Cond = Le
	case less || greater:
		v.Cond = Lt
	case equal:
		v.Cond = Eq
	default:
		return
	}
	if v.Args[0], v.Args[1] = x, y; onNaN {
		slices.Reverse(v.Block.Succs)
	}
}
