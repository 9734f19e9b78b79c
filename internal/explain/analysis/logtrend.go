package analysis

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// A log's measurements are upper bounds: a full collection leaves no garbage, and a cycle
// leaves an unknown amount. So the verdict goes by low points, and compares like with like.

// liveData judges the heap as one holder.
func (a *analysis) liveData() {
	var all series
	var end uint64
	for i, gc := range a.collections {
		if end = a.clocks[i]; gc.Logged.Live > 0 {
			all = append(all, point{moment: i, clock: recording.Amount{Objects: end, Bytes: end}, bytes: gc.Logged.Live})
		}
	}
	trend, leak, doubt := a.judgeLive(all, end)
	judgedTo := 0
	// An OutOfMemoryError often frees what leaked, by ending the work that held it.
	if before := a.untilExhausted(all); before != nil {
		if t, l, d := a.judgeLive(before, before.last().clock.Bytes); l != nil {
			trend, leak, doubt, judgedTo = report.Growing, l, "", a.collections[before.last().moment].ID
		} else if leak == nil && t != report.Unknown {
			doubt = cmp.Or(doubt, d)
		}
	}
	if len(all) > 0 {
		first := all[0].bytes
		if !a.isOfFull(all[0]) {
			first = all[:len(all)/3+1].lowest()
		}
		a.Log.Live = &report.LiveData{Trend: trend, JudgedTo: judgedTo, Measurements: len(all), First: first, Last: all.last().bytes, Peak: all[all.peak()].bytes}
	}
	if doubt != "" {
		a.disclaim(report.Growing, doubt)
	}
	if leak == nil {
		return
	}
	d, last := a.logDraft(report.KindFinding, report.Growing), a.collections[leak.last().moment]
	d.Collections, d.Figures["bytes"] = report.Extend(nil, last.ID), leak.last().bytes
	d.say("live data keeps rising, and after GC(%d) it was %s.", last.ID, a.Size(leak.last().bytes))
	d.say("Its bytes as it rose: %s.", a.history(leak))
	d.Cure = a.Text("Find what holds it: take two heap dumps some time apart, and give them to tenure diff.")
	d.publish()
}

func (a *analysis) isOfFull(p point) bool { return a.collections[p.moment].Kind == recording.Full }

// untilExhausted returns the measurements up to where the heap last ran out, if much was freed after that, or nil.
// It ran out at a last resort that found little to clear, or at a late peak that filled it and that no last resort cured.
func (a *analysis) untilExhausted(all series) series {
	if len(all) < 2 {
		return nil
	}
	top := all.peak()
	lastResort := func(p point) bool { return a.collections[p.moment].Word == recording.LastResort }
	for i, p := range slices.Backward(all[:len(all)-1]) {
		inVain := lastResort(p) && p.bytes >= all[top].bytes/4*3
		filled := i == top && all.peakIsLate() && a.fillsHeap(p) && !slices.ContainsFunc(all[i+1:], lastResort)
		if (inVain || filled) && all.last().bytes < p.bytes/4*3 {
			return all[:i+1]
		}
	}
	return nil
}

// judgeLive returns the trend up to a number of bytes allocated, and either the stretch that
// shows a leak, or why the log cannot rule one out, or neither.
func (a *analysis) judgeLive(all series, end uint64) (trend string, leak series, doubt string) {
	var full, marked series
	for _, p := range all {
		if a.isOfFull(p) {
			full = append(full, p)
		} else {
			marked = append(marked, p)
		}
	}
	tooFew := a.Text("too few collections cleared old to tell whether live data grows; give a longer log")
	if !all.reaches(end) {
		if a.staysLevel() {
			return report.Unknown, nil, ""
		}
		return report.Unknown, nil, tooFew
	}
	if trend, leak = all.trend(); leak != nil {
		return trend, leak, ""
	}
	// A full heap stops a leak as it stops anything, so there slowing is no sign of an end.
	lows := all.lows().spaced()
	if a.fillsHeap(all.last()) && lows.climbs(all.largestFall()) {
		if halfway, _ := lows.at(float64(max(lows.last().clock.Bytes/2, lows[0].clock.Bytes))); float64(lows.last().bytes) >= halfway+much {
			return report.Growing, lows, ""
		}
		return trend, nil, a.Text("live data rose until the heap was full, so whether it would have stopped is not known; give the log of a larger heap")
	}
	alike, grain := full, uint64(much/2)
	if from := all.last().clock.Bytes / 3; !full.reaches(end) || marked.reaches(end) && len(marked.since(from)) > len(full.since(from)) {
		alike, grain = marked, max(much, a.Run.RegionSize)
	}
	switch {
	case !alike.reaches(end) || trend == report.Unknown:
		return report.Unknown, nil, tooFew
	case !alike.lowsRise(grain):
		if trend == report.Rising { // by garbage
			trend = report.Flat
		}
		return trend, nil, ""
	}
	if lows = alike.lows().spaced(); lows.climbs(2*alike.largestFall()) && lows.leak() != nil {
		return report.Growing, lows.leak(), ""
	}
	return report.Rising, nil, a.Text("the low points of live data were still rising as the log ended, too briefly or unevenly to tell a leak from a warm-up; give a longer log")
}

// reaches is false for what is measured only once, or only early, as by the collections for metaspace.
func (s series) reaches(end uint64) bool {
	return len(s) > 0 && s.last().clock.Bytes >= end/3*2 && s.last().clock.Bytes > s[0].clock.Bytes
}

// fillsHeap reports whether a measurement came to nine tenths of the heap, and that could grow little more.
func (a *analysis) fillsHeap(p point) bool {
	capacity := total(a.collections[p.moment].After).Capacity
	return capacity > 0 && p.bytes >= capacity/10*9 && capacity >= a.Run.MaxHeap/4*3
}

// staysLevel reports whether the heap kept no more at the end than halfway, while nothing cleared old and so hid a rise.
func (a *analysis) staysLevel() bool {
	later := a.collections[len(a.collections)/2:]
	clears := func(gc *recording.Collection) bool { return gc.Logged.Live > 0 || gc.Word == recording.Mixed }
	return len(a.collections) > risingSteps && !slices.ContainsFunc(later, clears) && total(later[len(later)-1].After).Used < total(later[0].After).Used+much/2
}

func (s series) lowest() uint64 {
	return slices.MinFunc(s, func(p, q point) int { return cmp.Compare(p.bytes, q.bytes) }).bytes
}

// since returns the points from a number of bytes allocated on.
func (s series) since(clock uint64) series {
	i, _ := slices.BinarySearchFunc(s, clock, func(p point, clock uint64) int { return cmp.Compare(p.clock.Bytes, clock) })
	return s[i:]
}

// lows returns the points that no later one is below.
func (s series) lows() (kept series) {
	for _, p := range slices.Backward(s) {
		if kept == nil || p.bytes <= kept.last().bytes {
			kept = append(kept, p)
		}
	}
	slices.Reverse(kept)
	return kept
}

// climbs reports whether low points rose in enough steps, and by twice the scatter of the measurements.
func (s series) climbs(scatter uint64) bool {
	gain, steps := s.last().bytes-s[0].bytes, 0
	for i := 1; i < len(s); i++ {
		steps += count(s[i].bytes > s[i-1].bytes+gain/(4*noiseShare))
	}
	return steps >= risingSteps && gain >= max(much, 2*scatter)
}

// lowsRise reports whether the low point of the last third is above that of the middle third, or the
// last point above it by more than anything ever fell. Grain is the least difference that counts.
func (s series) lowsRise(grain uint64) bool {
	third := (s.last().clock.Bytes - s[0].clock.Bytes) / 3
	late := s.since(s.last().clock.Bytes - third)
	before := s[:len(s)-len(late)]
	middle := before.since(min(s[0].clock.Bytes+third, before.last().clock.Bytes))
	noise := max(grain, late.lowest()/noiseShare, s.largestFall()/4)
	return late.lowest() > middle.lowest()+noise || s.last().bytes > late.lowest()+s.largestFall()+noise
}
