package ssa

import "slices"

// A loop is worth a copy only if it has made so many trips: in all, and on average.
const fewestTripsInAll, fewestTrips = 256, 4

// estimateTrips tells each LoopHead how many trips its loop has made, for each time that it was left; or 0, if it has hardly run.
// The poll of one that only its shortness or coldness keeps from being copied gets the reason [Lengthened], and so is watched.
func (f *Func) estimateTrips() error {
	for _, l := range f.Loops {
		if l.head() == nil {
			continue
		}
		trips, exits := int64(0), int64(1)
		var poll *Value
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if v.Op == Poll && b.Loop == l {
					trips, poll = trips+v.Aux, v
				}
			}
			for _, s := range b.Succs {
				if !l.Contains(s) {
					exits += int64(s.Count)
				}
			}
		}
		if f.Unprofiled {
			l.head().Aux = fewestTripsInAll
		} else if trips >= fewestTripsInAll {
			l.head().Aux = max(trips/exits, 1)
		}
		if (l.head().Aux < fewestTrips || l.Header.Cold) && poll != nil && l.isCopyable(largestStripped) && !l.makesCalls() {
			poll.Reason = Lengthened
		} else if f.Thrifty && l.isWorthCopying(largestStripped) {
			l.head().Aux, f.Stinted = fewestTrips-1, true
		}
	}
	return nil
}

// isBrief reports whether a loop is known to have hardly run, or to make under two trips at a time.
func (l *Loop) isBrief() bool { return l.head() != nil && l.head().Aux < 2 }

// isInnermost reports whether a loop has no other in it.
func (l *Loop) isInnermost() bool {
	return !slices.ContainsFunc(l.Blocks, func(b *Block) bool { return b.Loop != l })
}

// head returns the loop's LoopHead, or nil.
func (l *Loop) head() *Value {
	if v := l.Header.Values[0]; v.Op == LoopHead {
		return v
	}
	return nil
}

// isWorthCopying reports whether a loop is an inner one that runs long and is at most of some size.
func (l *Loop) isWorthCopying(size int) bool {
	return l.head() != nil && l.head().Aux >= fewestTrips && !l.Header.Cold && l.isCopyable(size)
}

func (l *Loop) isCopyable(size int) bool {
	return l.size() <= size && l.isInnermost()
}

func (l *Loop) makesCalls() bool {
	return slices.ContainsFunc(l.Blocks, func(b *Block) bool {
		return slices.ContainsFunc(b.Values, func(v *Value) bool { return v.Op.IsCall() })
	})
}

func (l *Loop) size() (values int) {
	for _, b := range l.Blocks {
		values += len(b.Values)
	}
	return values
}

// isOnEveryTrip reports whether every trip that comes back to the header passes a block.
func (l *Loop) isOnEveryTrip(b *Block) bool {
	return !slices.ContainsFunc(l.Header.Preds[1:], func(latch *Block) bool { return !b.Dominates(latch) })
}
