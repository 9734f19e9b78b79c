package ssa

import "slices"

const (
	mostExpandedTrips = fewestVectorTrips - 1
	largestExpansion  = 240 // values
	mostExpansions    = 8   // in a compilation
)

// expand replaces a hot loop of a few trips, whose number is constant, by as many copies of its body.
func (f *Func) expand() error {
	for range mostExpansions {
		if !slices.ContainsFunc(f.Loops, f.expandLoop) {
			break
		}
		if err := f.settle(); err != nil {
			return err
		}
		if err := f.number(); err != nil {
			return err
		}
	}
	return nil
}

func (f *Func) expandLoop(l *Loop) bool {
	if l.head() == nil || l.head().Aux == 0 || l.Header.Cold || !l.isInnermost() {
		return false
	}
	test, stay, trips := l.constantTrips()
	if test == nil || l.size()*trips > largestExpansion || f.count(l) == nil {
		return false
	}
	c := &copier{f: f, loop: l, ways: map[*Value]int{test: stay}}
	c.instead = func(_ *trip, v *Value) (*Value, bool) { return nil, v.Op == Poll || v.Op == LoopHead }
	before, block := l.Header.Preds[0], f.newBlockLike(l.Header)
	before.Values, before.Succs = slices.DeleteFunc(before.Values, isLoopEntry), nil
	before.Link(block)
	var values []*Value
	for _, phi := range l.Header.Phis {
		values = append(values, phi.Args[0])
	}
	for range trips {
		block, values = c.copyTrip(block, values)
	}
	// The loop itself makes the last one, as far as the test.
	for i, phi := range l.Header.Phis {
		phi.Args[0] = values[i]
	}
	f.replaceEntry(l.Header, block)
	c.repair()
	l.Header.Values = l.Header.Values[1:] // its LoopHead
	test.Block.Succs[1-stay].Unlikely = false
	f.foldBranch(test.Block, stay == 1)
	return true
}

// constantTrips returns the branch that ends a loop after a few whole trips, its successor until then, and their number; or nil.
func (l *Loop) constantTrips() (test *Value, stay, trips int) {
	for _, b := range l.Blocks {
		test = b.End()
		if test.Op != If || !test.Args[1].IsConst() || l.Contains(b.Succs[0]) == l.Contains(b.Succs[1]) || !l.isOnEveryTrip(b) {
			continue
		}
		counter, k := splitSum(test.Args[0])
		by := l.stepOf(counter)
		if by == 0 || !counter.Args[0].IsConst() {
			continue
		}
		stay = slices.IndexFunc(b.Succs, l.Contains)
		for trips := range mostExpandedTrips + 1 {
			value := counter.Args[0].Aux + k + by*int64(trips)
			if value != int64(int32(value)) {
				break
			} else if test.Cond.holds(value, test.Args[1].Aux) != (stay == 0) {
				return test, stay, trips
			}
		}
	}
	return nil, 0, 0
}
