package analysis

import (
	"slices"

	"github.com/tenure/tenure/internal/record/recording"
)

// holderWithMost weighs the holdings of a measurement, and names the holder that is
// charged with most. The list is empty if none has any.
func (a *analysis) holderWithMost(moment int, weight func(holding int) uint64) []string {
	sums := map[int]uint64{}
	for holder, b := range a.holders {
		for _, i := range a.stakeAt(b, moment).holdings {
			if w := weight(i); w > 0 {
				sums[holder] += w
			}
		}
	}
	if len(sums) == 0 {
		return nil
	}
	return []string{a.holderName(ranked(sums, itself)[0])}
}

// holderAt names the holder with most of a group at a trace.
func (a *analysis) holderAt(t *recording.Trace, group int) []string {
	n := slices.Index(a.measurements, a.measurementOf(t))
	if n < 0 {
		return nil
	}
	return a.holderWithMost(n, func(i int) uint64 { return amountOf(t.Holdings[i].Contents, group).Bytes })
}

// usualHolder names the holder with most of a group when most of it was alive.
func (a *analysis) usualHolder(group int) []string {
	peak, most := -1, uint64(0)
	for n, m := range a.measurements {
		var bytes uint64
		for _, h := range m.Holdings {
			bytes += amountOf(h.Contents, group).Bytes
		}
		if bytes > most {
			peak, most = n, bytes
		}
	}
	if peak < 0 {
		return nil
	}
	return a.holderWithMost(peak, func(i int) uint64 { return amountOf(a.measurements[peak].Holdings[i].Contents, group).Bytes })
}

// holder returns the name of the note's main holder, or some words in its place.
func (d *draft) holder(unknown string) string {
	if len(d.Holders) == 0 {
		return unknown
	}
	return d.Holders[0]
}
