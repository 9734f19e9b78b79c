package analysis

import (
	"slices"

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

// A book of holders has a stake for each at each measurement.
type holderBook struct {
	holder int
	stakes []stake
	series series
	trend  string
	leak   series
}

// chargeHolders fills in the table of holders.
func (a *analysis) chargeHolders() {
	if len(a.measurements) == 0 {
		return
	}
	gathers := a.gatheringFields()
	a.holders = a.keepBooks(func(holder int) bool { return gathers[holder] })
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
	before, after := s[:a.failures[0]+1], s[a.failures[len(a.failures)-1]+1:]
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
			if all[h.Holder] == nil {
				all[h.Holder] = a.emptySeries()
			}
			// A field of a class that serves several holders, such as a cache, names none of them.
			p := &all[h.Holder][n]
			ambiguous[h.Holder] = ambiguous[h.Holder] || min(p.bytes, m.total[i]) >= min(much, max(p.bytes, m.total[i])/8+1)
			p.bytes, p.slots = p.bytes+m.total[i], p.slots+h.Slots
		}
	}
	gathers := map[int]bool{}
	for holder, s := range all {
		single := !slices.ContainsFunc(s, func(p point) bool { return p.slots > 1 })
		gathers[holder] = !ambiguous[holder] && a.ownsHolder(holder) && (single || a.eachGrows(s))
	}
	return gathers
}

func (a *analysis) emptySeries() series {
	s := make(series, len(a.measurements))
	for n, m := range a.measurements {
		s[n].clock = m.Allocated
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
	for n, m := range a.measurements {
		chargedTo := make([]*stake, len(m.Holdings))
		for i := 1; i < len(m.Holdings); i++ {
			h := m.Holdings[i]
			if chargedTo[i] = chargedTo[h.Parent]; h.Parent == 0 || charged(h.Holder) {
				if books[h.Holder] == nil {
					books[h.Holder] = &holderBook{holder: h.Holder, stakes: make([]stake, len(a.measurements)), series: a.emptySeries()}
				}
				chargedTo[i] = &books[h.Holder].stakes[n]
				chargedTo[i].tops = append(chargedTo[i].tops, i)
			}
			s := chargedTo[i]
			s.holdings, s.bytes = append(s.holdings, i), s.bytes+m.bytes[i]
		}
	}
	for _, b := range books {
		for n, m := range a.measurements {
			b.stakes[n].measurement, b.series[n].bytes = m, b.stakes[n].bytes
		}
		// A library's frames hold its work for as long as that takes.
		if b.trend, b.leak = a.trendOf(b.series); b.trend == report.Released && !a.ownsHolder(b.holder) {
			b.leak = nil
		}
		if a.recorded.Holders[b.holder].Lingering() && b.leak != nil { // a collection can take that back
			b.trend, b.leak = report.Rising, nil
		}
	}
	return books
}

func (b *holderBook) now() stake  { return b.stakes[len(b.stakes)-1] }
func (b *holderBook) peak() stake { return b.stakes[b.series.peak()] }

// weight puts a leak before what is merely large.
func (b *holderBook) weight() uint64 {
	return b.peak().bytes + b.now().bytes + uint64(count(b.leak != nil))<<50
}

// telling returns the stake that shows best what the holder has: the last, unless that is far below the peak.
func (b *holderBook) telling() stake {
	if b.now().bytes >= b.peak().bytes/2 && b.now().bytes > 0 {
		return b.now()
	}
	return b.peak()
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
	s := b.telling()
	h := report.Holder{
		Holder: a.recorded.Holders[b.holder], Now: b.now().bytes, Peak: b.peak().bytes, Trend: b.trend, Direct: s.direct(), Path: s.path(),
	}
	h.Own = a.ownsHolder(b.holder)
	for _, t := range first(a.contents(s), largestGroups) {
		h.Contents = append(h.Contents, report.Content{Group: t.Group, Amount: t.Amount})
	}
	h.Allocates, h.Inserts = a.allocators(s), a.inserters(s)
	for _, x := range b.stakes {
		if n := len(h.History); n == 0 || h.History[n-1].Bytes != x.bytes {
			h.History = append(h.History, report.Sample{At: x.at, Bytes: x.bytes})
		}
	}
	return h
}
