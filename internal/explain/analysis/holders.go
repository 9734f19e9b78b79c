package analysis

import (
	"slices"
	"sort"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// Bytes lie below a chain of holders: a static, a field of the object in it, a
// map in that, a field of each value. They are charged to the last at which they
// gather. That is a root; a field that only one object has; or a field whose
// instances each grow, where it is not their number that does.

// A stake is what is charged to one holder at one measurement.
type stake struct {
	*measurement
	tops, holdings []int // the holder's own; and those, with all below that are charged to it
	bytes          uint64
}

// A holderBook has a holder's stakes, at the measurements that list it. So the books
// take as much memory as the recording, however many holders come and go.
type holderBook struct {
	holder    int
	stakes    []stake
	series    series
	trend     string
	leak      series
	undecided bool
}

// stakeAt returns a holder's stake at a measurement, which may be empty.
func (a *analysis) stakeAt(b *holderBook, moment int) stake {
	if i, listed := slices.BinarySearchFunc(b.stakes, moment, func(s stake, moment int) int { return s.moment - moment }); listed {
		return b.stakes[i]
	}
	return stake{measurement: a.measurements[moment]}
}

// chargeHolders fills in the table of holders.
func (a *analysis) chargeHolders() {
	if len(a.measurements) == 0 {
		return
	}
	gathers := a.gatheringFields()
	a.holders = a.keepBooks(func(holder int) bool { return gathers[holder] })
	if a.Knows(recording.History) {
		a.judgeHolders()
	}
	for _, holder := range ranked(a.holders, (*holderBook).weight) {
		if b := a.holders[holder]; b.peak().bytes > 0 {
			a.Holders = append(a.Holders, a.row(b))
		}
	}
	if a.End() != nil {
		a.Summary.Held = a.held(a.measurementOf(a.traces[len(a.traces)-1]))
	}
}

func (a *analysis) measurementOf(t *recording.Trace) *measurement {
	if i := slices.IndexFunc(a.measurements, func(m *measurement) bool { return m.trace == t }); i >= 0 {
		return a.measurements[i]
	}
	return &measurement{Account: new(recording.Account), trace: t, total: make([]uint64, 1)}
}

// trendOf judges a series up to the first OutOfMemoryError, since what follows says
// nothing of its cause. A program that catches the error may yet leak after the last.
func (a *analysis) trendOf(s series) (word string, leak series) {
	if len(a.failures) == 0 {
		return s.trend()
	}
	before, after := s.upTo(a.failures[0]), s[len(s.upTo(a.failures[len(a.failures)-1])):]
	if word, leak = before.trend(); leak == nil && len(after) > 0 {
		if later, laterLeak := after.trend(); laterLeak != nil || before[before.peak()].bytes == 0 {
			return later, laterLeak
		}
	}
	return word, leak
}

// gatheringFields finds the fields that are charged, wherever they lie.
func (a *analysis) gatheringFields() map[int]bool {
	all, ambiguous := map[int]series{}, map[int]bool{}
	for n, m := range a.measurements {
		for i := 1; i < len(m.Holdings); i++ {
			h := m.Holdings[i]
			if s := all[h.Holder]; s == nil || s.last().moment != n {
				all[h.Holder] = append(s, m.point(0))
			}
			// A field of a class that serves several holders, such as a cache, names none of them.
			p := &all[h.Holder][len(all[h.Holder])-1]
			ambiguous[h.Holder] = ambiguous[h.Holder] || min(p.bytes, m.total[i]) >= min(much, max(p.bytes, m.total[i])/8+1)
			p.bytes, p.slots = p.bytes+m.total[i], p.slots+h.Slots
		}
	}
	gathers := map[int]bool{}
	for holder, s := range all {
		single := !slices.ContainsFunc(s, func(p point) bool { return p.slots > 1 })
		gathers[holder] = !ambiguous[holder] && a.ownsHolder(holder) && (single || a.eachGrows(a.withZeros(s)))
	}
	return gathers
}

// withZeros adds to the points at which a holder was listed enough of the others to
// give the same trend: the ends of each gap, and the last before a point that [series.spaced] keeps.
func (a *analysis) withZeros(listed series) series {
	moments := []int{0, len(a.measurements) - 1}
	if len(a.failures) > 0 {
		moments = append(moments, a.failures[0], a.failures[len(a.failures)-1]+1)
	}
	for _, p := range listed {
		near := sort.Search(p.moment, func(n int) bool { return !a.measurements[n].point(0).isApartFrom(p) })
		moments = append(moments, near-1, p.moment-1, p.moment, p.moment+1)
	}
	slices.Sort(moments)
	var s series
	for _, n := range slices.Compact(moments) {
		if len(listed) > 0 && listed[0].moment == n {
			s, listed = append(s, listed[0]), listed[1:]
		} else if n >= 0 && n < len(a.measurements) {
			s = append(s, a.measurements[n].point(0))
		}
	}
	return s
}

// eachGrows reports whether a field leaks, and more instances account for under half of that.
func (a *analysis) eachGrows(s series) bool {
	_, leak := a.trendOf(s)
	if leak == nil {
		return false
	}
	from, to := leak[len(leak)/2], leak.last()
	byNumber := float64(to.slots-min(from.slots, to.slots)) * float64(to.bytes) / float64(max(to.slots, 1))
	return byNumber < (float64(to.bytes)-float64(from.bytes))/2
}

// keepBooks charges each holding to the nearest holder, itself or above it, that
// is a root or passes a test.
func (a *analysis) keepBooks(charged func(holder int) bool) map[int]*holderBook {
	books := map[int]*holderBook{}
	for _, m := range a.measurements {
		chargedTo := make([]*stake, len(m.Holdings)) // each is the last of its book until the next measurement
		for i := 1; i < len(m.Holdings); i++ {
			h := m.Holdings[i]
			if chargedTo[i] = chargedTo[h.Parent]; h.Parent == 0 || charged(h.Holder) {
				if books[h.Holder] == nil {
					books[h.Holder] = &holderBook{holder: h.Holder}
				}
				b := books[h.Holder]
				if len(b.stakes) == 0 || b.stakes[len(b.stakes)-1].measurement != m {
					b.stakes = append(b.stakes, stake{measurement: m})
				}
				chargedTo[i] = &b.stakes[len(b.stakes)-1]
				chargedTo[i].tops = append(chargedTo[i].tops, i)
			}
			s := chargedTo[i]
			s.holdings, s.bytes = append(s.holdings, i), s.bytes+m.bytes[i]
		}
	}
	for _, b := range books {
		for _, s := range b.stakes {
			b.series = append(b.series, s.point(s.bytes))
		}
		b.series = a.withZeros(b.series)
		if b.trend, b.leak = a.trendOf(b.series); b.leak == nil {
			a.judgeByUse(b)
		}
	}
	return books
}

// judgeByUse looks for a leak that a holder's size hides: in the room of a builder, or outside the heap.
func (a *analysis) judgeByUse(b *holderBook) {
	var uses series
	hidden := false
	for _, s := range b.stakes {
		streams, unwritten := s.hidden()
		uses, hidden = append(uses, s.point(s.bytes+streams-min(unwritten, s.bytes))), hidden || streams+unwritten >= much/4
	}
	if !hidden {
		return
	}
	if word, leak := a.trendOf(a.withZeros(uses)); leak != nil {
		b.trend, b.leak = word, leak
	}
}

// hidden returns the memory of a stake's zip streams, and the room that its builders have not filled.
func (s stake) hidden() (streams, unwritten uint64) {
	for _, i := range s.holdings {
		if s.own[i] {
			streams, unwritten = streams+s.Holdings[i].Streams, unwritten+s.Holdings[i].Unwritten
		}
	}
	return streams, unwritten
}

func (b *holderBook) now() point  { return b.series.last() }
func (b *holderBook) peak() point { return b.series[b.series.peak()] }

// weight puts a leak before what is merely large.
func (b *holderBook) weight() uint64 {
	return b.peak().bytes + b.now().bytes + uint64(count(b.leak != nil))<<50
}

// telling returns the stake that shows best what a holder has: the last, unless that is far below the peak.
func (a *analysis) telling(b *holderBook) stake {
	if b.now().bytes >= b.peak().bytes/2 && b.now().bytes > 0 {
		return a.stakeAt(b, b.now().moment)
	}
	return a.stakeAt(b, b.peak().moment)
}

// contents merges the groups of a stake that are the program's, the largest first.
func (a *analysis) contents(s stake) (ts recording.Tallies) {
	amounts := map[int]recording.Amount{}
	for _, i := range s.holdings {
		for _, t := range s.Holdings[i].Contents {
			if s.own[i] || a.Owns(t.Group) {
				credit(amounts, recording.Tallies{t})
			}
		}
	}
	for _, group := range ranked(amounts, func(x recording.Amount) uint64 { return x.Bytes }) {
		ts = append(ts, recording.Tally{Group: group, Amount: amounts[group]})
	}
	return ts
}

func (s stake) direct() (bytes uint64) {
	for _, i := range s.holdings {
		if direct := s.Holdings[i].Direct; direct <= s.measurement.bytes[i] { // else the buffers are a library's
			bytes += direct
		}
	}
	return bytes
}

// path leads to the largest group that any one holding of a stake has, or is nil.
func (s stake) path() (p *recording.Path) {
	var most uint64
	for _, i := range s.holdings {
		h := s.Holdings[i]
		if h.Path == nil || len(h.Contents) == 0 {
			continue
		}
		if bytes := min(s.measurement.bytes[i], h.Contents[0].Bytes+h.Direct); p == nil || bytes > most {
			p, most = h.Path, bytes
		}
	}
	return p
}

// shared returns, by holder, how much of a stake the others reach too, at least.
func (a *analysis) shared(s stake) map[int]uint64 {
	with := map[int]uint64{}
	for _, share := range s.Shares {
		inside := slices.ContainsFunc(s.tops, func(top int) bool { return s.within(share.Other, top) })
		if inside || !slices.Contains(s.holdings, share.Holding) {
			continue
		}
		other := share.Other
		for other > 0 && a.holders[s.Holdings[other].Holder] == nil {
			other = s.Holdings[other].Parent
		}
		if other > 0 {
			with[s.Holdings[other].Holder] += share.Bytes
		}
	}
	return with
}

func (a *analysis) row(b *holderBook) report.Holder {
	s := a.telling(b)
	h := report.Holder{
		Holder: a.recorded.Holders[b.holder], Now: b.now().bytes, Peak: b.peak().bytes, Trend: b.trend, Undecided: b.undecided, Direct: s.direct(), Path: s.path(),
	}
	h.Own = a.ownsHolder(b.holder)
	for _, t := range first(a.contents(s), largestGroups) {
		h.Contents = append(h.Contents, report.Content{Group: t.Group, Amount: t.Amount})
	}
	h.Allocates, h.Inserts = a.allocators(s), a.inserters(s)
	for _, x := range b.series {
		if n := len(h.History); n == 0 || h.History[n-1].Bytes != x.bytes {
			h.History = append(h.History, report.Sample{At: a.measurements[x.moment].at, Bytes: x.bytes})
		}
	}
	return h
}
