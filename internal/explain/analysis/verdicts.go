package analysis

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// judgeHolders adds to each trend what the shape of a series cannot tell.
func (a *analysis) judgeHolders() {
	ended := map[int]bool{}
	if a.End() != nil && len(a.failures) == 0 { // a scope that an error ended did not finish its work
		for _, holder := range a.traces[len(a.traces)-1].OutOfScope {
			ended[holder] = true
		}
	}
	for holder, b := range a.holders {
		switch {
		case a.recorded.Holders[holder].Lingering():
			if b.leak != nil { // a collection can take that back
				b.trend, b.leak = report.Rising, nil
			}
		case b.trend == report.Released && !a.ownsHolder(holder): // a library's frames hold its work for as long as that takes
			b.leak = nil
		case b.leak == nil:
			b.undecided = !ended[holder] && a.isUndecided(b)
		case b.trend == report.Released && ended[holder] && a.isFilledByItsMethod(b):
			b.leak = nil
		}
	}
}

// isFilledByItsMethod reports whether the method that declares a local is also the one
// that adds to it. If that method then finishes with it, it was a job's working data:
// nobody had to remember to let go. What other code piles up there, as in a server, is not.
func (a *analysis) isFilledByItsMethod(b *holderBook) bool {
	from, to := a.stakeAt(b, b.leak[0].moment), a.stakeAt(b, b.leak.last().moment)
	before, gains := a.contents(from), map[int]uint64{}
	for _, t := range a.contents(to) {
		gains[a.Groups[t.Group].Site] += t.Minus(amountOf(before, t.Group)).Bytes
	}
	return slices.ContainsFunc(append(a.inserters(to), first(ranked(gains, itself), 1)...), func(site int) bool {
		return site > 0 && strings.HasSuffix(a.recorded.Holders[b.holder].Name, " in "+a.Sites[site].Method)
	})
}

// isUndecided reports whether only more measurements could have told if a holder leaks.
func (a *analysis) isUndecided(b *holderBook) bool {
	s := b.series
	if len(a.failures) > 0 {
		s = s.upTo(a.failures[0])
	}
	if s = s.spaced(); b.trend == report.Released && s.peakIsLate() {
		s = s[:s.peak()+1]
	}
	r := append(series{{moment: -1}}, s...).briefRise() // nothing is held at the start
	if r == nil {
		return false
	}
	// What is made in a few pieces cannot rise in many.
	var made uint64
	last := a.stakeAt(b, r.last().moment)
	for _, t := range a.contents(last) {
		if t.Bytes >= last.bytes/10 || a.Groups[t.Group].Class == directBuffer {
			made += a.books[t.Group].born.Objects
		}
	}
	if made > 0 && made < risingSteps {
		return false
	}
	// One step may be one result. That is so unless it could have begun long ago.
	end := r.last().clock.Bytes
	level := a.levelUntil(r[0].moment, last.collection)
	return len(r) > 2 || end-min(end, max(r[0].clock.Bytes, level-min(level, last.ByAgents))) > end/3
}

// levelUntil returns the bytes born by the last of the collections, after a measurement
// and before another collection, that all left the same; or 0. The recorder does not look while they do.
func (a *analysis) levelUntil(moment, before int) (clock uint64) {
	next := 0
	if moment >= 0 {
		next = a.measurements[moment].collection
	}
	var level *recording.Collection
	for i, gc := range a.collections {
		switch {
		case gc.ID < next || gc.ID >= before:
		case level == nil:
			level = gc
		case max(total(gc.After).Used, total(level.After).Used)-min(total(gc.After).Used, total(level.After).Used) < much/2:
			clock = a.clocks[i]
		default:
			return clock
		}
	}
	return clock
}
