package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// mostPromoted is the fields of one loop that are given a register.
const mostPromoted = 3

// promote keeps a field that a loop reads and writes in a variable too, as a buffer's
// position or a running total. The stores stay. The field may so become a counter.
func (f *Func) promote() error {
	values := f.NumValues
	var stores []*Value
	for _, l := range f.Loops {
		if l.head() == nil || l.head().Aux < fewestTrips || l.Header.Cold {
			continue
		}
		stores = stores[:0]
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if v.Op == Store && !v.Volatile && !l.Contains(v.Args[0].Unchecked().Block) {
					stores = append(stores, v)
				}
			}
		}
		loads := make([]*Value, 0, mostPromoted)
		for _, b := range l.Blocks {
			if b.Loop != l || len(stores) == 0 || !l.isOnEveryTrip(b) {
				continue
			}
			for _, v := range b.Values {
				if v.Op == Load && v.isPlainLoad() && len(loads) < mostPromoted && l.owns(v, stores) &&
					!slices.ContainsFunc(loads, func(earlier *Value) bool { return isSameField(earlier, v) }) {
					loads = append(loads, v)
				}
			}
		}
		for _, load := range loads {
			f.promoteField(l, load)
		}
	}
	return f.settleIf(f.NumValues != values)
}

// isSameField reports whether two loads or stores are certain to be of one field.
func isSameField(a, b *Value) bool {
	return (a.Op == Load || a.Op == Store) && a.Aux == b.Aux && a.Memory == b.Memory && a.Args[0].Unchecked() == b.Args[0].Unchecked()
}

// owns reports whether the loop writes a field that it loads, and no loop within it does.
func (l *Loop) owns(load *Value, stores []*Value) bool {
	return !l.Contains(load.Args[0].Block) &&
		slices.ContainsFunc(stores, func(s *Value) bool { return isSameField(s, load) }) &&
		!slices.ContainsFunc(stores, func(s *Value) bool { return s.Block.Loop != l && isSameField(s, load) })
}

// spoils reports whether v may write the field of a load under another name, or cut its value short.
func (v *Value) spoils(load *Value) bool {
	return v.writes()&load.region() != 0 && (v.Op != Store || v.Volatile || v.Aux == load.Aux && (!isSameField(v, load) || !v.storesWhole()))
}

// A promotion follows one field round a loop. Its content is nil where something may have changed it.
type promotion struct {
	f       *Func
	load    *Value
	atEnd   map[*Block]*Value
	spoiled bool
}

// promoteField adds a phi to the header. If nothing else writes the field, and it is no narrower than an int, that is marked with its offset.
func (f *Func) promoteField(l *Loop, load *Value) {
	p := promotion{f: f, load: load, atEnd: map[*Block]*Value{}}
	carried := f.newPhiLike(load, l.Header, p.leaving(l.Header.Preds[0]))
	for _, b := range l.Blocks {
		content := carried
		if b != l.Header {
			content = p.entering(b)
		}
		for _, v := range b.Values {
			switch {
			case v.spoils(load):
				content, p.spoiled = nil, true
			case !isSameField(v, load) || v.replacement != nil:
			case v.Op == Store:
				content = v.Args[1]
			case content == nil:
				content = v
			default:
				v.replacement = content
			}
		}
		p.atEnd[b] = content
	}
	for _, latch := range l.Header.Preds[1:] {
		carried.Args = append(carried.Args, p.leaving(latch))
	}
	if !p.spoiled && load.Memory.Size() >= class.Int.Size() {
		carried.Aux = load.Aux
	}
}

func (p *promotion) entering(b *Block) *Value {
	switch {
	case b.IsHeader() && b.Loop.writes()&p.load.region() != 0:
		return nil
	case b.IsHeader() || len(b.Preds) == 1:
		return p.atEnd[b.Preds[0]]
	case !slices.ContainsFunc(b.Preds, func(from *Block) bool { return p.atEnd[from] != nil && !from.Cold }):
		return nil
	}
	args := make([]*Value, len(b.Preds))
	for i, from := range b.Preds {
		args[i] = p.leaving(from)
	}
	return p.f.newPhiLike(p.load, b, args...)
}

// leaving returns the content after a block that has one successor, reading it there if need be.
func (p *promotion) leaving(b *Block) *Value {
	if p.atEnd[b] == nil {
		again := p.f.renaming(func(v *Value) *Value { return v }).copy(p.load)
		again.Block, again.replacement, b.Values = b, nil, slices.Insert(b.Values, len(b.Values)-1, again)
		p.atEnd[b] = again
	}
	return p.atEnd[b]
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
