package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// mostPromoted is the fields of one loop that are given a register.
const mostPromoted = 3

// promote keeps a field that an inner loop reads and writes in a variable too, as a
// buffer's position or a running total. The stores stay. The field may so become a counter.
func (f *Func) promote() error {
	values := f.NumValues
	for _, l := range f.Loops {
		if !l.isWorthCopying(largestStripped) {
			continue
		}
		var stores []*Value
		var others Region
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if v.Op == Store && !v.Volatile {
					stores = append(stores, v)
				} else {
					others |= v.writes()
				}
			}
		}
		promoted := 0
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if v.Op == Load && v.isPlainLoad() && v.replacement == nil && promoted < mostPromoted && v.region()&others == 0 && l.isOnEveryTrip(b) && l.owns(v, stores) {
					f.promoteField(l, v)
					promoted++
				}
			}
		}
	}
	return f.settleIf(f.NumValues != values)
}

// isSameField reports whether two loads or stores are certain to be of one field.
func isSameField(a, b *Value) bool {
	return (a.Op == Load || a.Op == Store) && a.Aux == b.Aux && a.Memory == b.Memory && a.Args[0].Unchecked() == b.Args[0].Unchecked()
}

// owns reports whether the loop writes the field that it loads, and only by that name.
func (l *Loop) owns(load *Value, stores []*Value) bool {
	return !l.Contains(load.Args[0].Block) && load.Memory.Size() >= class.Int.Size() &&
		slices.ContainsFunc(stores, func(s *Value) bool { return isSameField(s, load) }) &&
		!slices.ContainsFunc(stores, func(s *Value) bool { return s.Aux == load.Aux && !isSameField(s, load) })
}

// promoteField adds a phi to the header, which is marked with the field's offset.
func (f *Func) promoteField(l *Loop, load *Value) {
	before, first := l.Header.Preds[0], f.renaming(func(v *Value) *Value { return v }).copy(load)
	first.Block, before.Values = before, slices.Insert(before.Values, len(before.Values)-1, first)
	carried, atEnd := f.newPhiLike(load, l.Header, first), map[*Block]*Value{}
	carried.Aux = load.Aux
	for _, b := range l.Blocks {
		content := carried
		if b != l.Header {
			var args []*Value
			for _, p := range b.Preds {
				args = append(args, atEnd[p])
			}
			if content = args[0]; len(args) > 1 {
				content = f.newPhiLike(load, b, args...)
			}
		}
		for _, v := range b.Values {
			if isSameField(v, first) && v.Op == Store {
				content = v.Args[1]
			} else if isSameField(v, first) {
				v.replacement = content
			}
		}
		atEnd[b] = content
	}
	for _, latch := range l.Header.Preds[1:] {
		carried.Args = append(carried.Args, atEnd[latch])
	}
}

// promotedBy returns the header's phi that stands for the field which a store writes, or nil.
func (l *Loop) promotedBy(store *Value) *Value {
	for _, phi := range l.Header.Phis {
		if first := phi.Args[0]; store.Op == Store && phi.Aux == store.Aux && first.Op == Load && isSameField(first, store) {
			return phi
		}
	}
	return nil
}
