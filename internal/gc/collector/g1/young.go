package g1

import (
	"slices"
	"time"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A youngPause copies the live objects out of the young regions, and of some old ones if it is mixed.
type youngPause struct {
	*Collector
	gc *world.Collection

	old, watched []*region
	surviving    *region   // the survivor region that is being filled
	copies       []*region // all of them
	emptied      []space.Range
	copied       trace.Copied

	lap   time.Time
	times []time.Duration
}

// phaseNames are those of the log, in the order of youngPause.times.
var phaseNames = [...]string{"Pre Evacuate Collection Set", "Merge Heap Roots", "Evacuate Collection Set", "Post Evacuate Collection Set", "Other"}

// youngAlone is a young pause that no allocation waits for.
func (c *Collector) youngAlone(started world.CollectionStarted) {
	if c.young(started); c.count[freeRegion]+c.count[uncommitted] == 0 {
		c.w.Logf(world.TopicErgo, "Attempting full compaction clearing soft references")
		c.full(world.CollectionStarted{Cause: world.CauseCompaction, Reason: world.ReasonHeapFull}, true)
	}
}

// young runs a young pause, and reports whether every survivor found a place.
func (c *Collector) young(started world.CollectionStarted) bool {
	p := &youngPause{Collector: c, lap: clock.Now()}
	c.finishRootRegions()
	start := c.startingCycle(started.Cause)
	figures := c.youngFigures(started)
	switch {
	case start != nil:
		started.Variant = "Concurrent Start"
	case c.stage == beforeMixed:
		started.Variant = "Prepare Mixed"
	case c.stage == mixed:
		if started.Variant, p.old = "Mixed", c.chooseOld(figures); started.Cause == world.CauseEvacuation || started.Cause == world.CausePreventive {
			started.Reason = world.ReasonMixed
		}
	default:
		started.Variant = "Normal"
	}
	chosen := slices.Concat(c.filled, c.survivors, p.old)
	for _, r := range chosen {
		r.chosen = true
	}
	baseline, before := c.w.Baseline(), c.count
	p.gc = c.w.Begin(world.YoungCollector, started)
	p.gc.Figures, p.gc.LeavesOld = figures, p.old == nil

	pending := p.evacuate(chosen)
	succeeded := p.copied.Stranded == nil
	p.noteSurvival(succeeded)
	p.free(chosen)
	c.survivors, c.ages, c.eden = p.copies, p.copied.Ages, eden{}
	c.recount()
	p.stopwatch()

	took := c.workers.Young(p.copied.Survived()+p.copied.Promoted+p.copied.Moved, pending) + time.Duration(len(chosen))*cost.Region
	c.growAfterYoung(p.gc)
	start = p.planCycle(start)
	c.notePause(took, succeeded)
	c.learn(p.gc, pending, p.copied.Promoted, succeeded)
	c.planRefinement(pending)
	p.report(before, succeeded)
	p.gc.End(&baseline)
	if c.lastPause = clock.Now(); start != nil {
		c.announceCycle(*start)
	}
	return succeeded
}

func (p *youngPause) stopwatch() {
	now := clock.Now()
	p.times, p.lap = append(p.times, now.Sub(p.lap)), now
}

// evacuate returns the number of cards that the program had dirtied.
func (p *youngPause) evacuate(chosen []*region) (pending int) {
	p.maxSurvivors = min(p.survivorLimit(), p.count[freeRegion]+p.count[uncommitted])
	p.gc.Figures[world.FigureSurvivorRoom] = uint64(p.bytes(p.maxSurvivors))
	p.threshold = p.ages.Threshold(p.desiredSurvivors(), int(p.cfg.MaxTenuringThreshold))
	for _, r := range chosen {
		p.zones.Set(r.Bottom, r.End, p.zones.At(r.Bottom)&trace.Young|trace.Condemned)
	}
	if p.promoting != nil && p.promoting.chosen {
		p.promoting = nil
	}
	p.watched = p.watchHumongous()
	plan := trace.Copying{Room: p, Threshold: p.threshold, Old: p.oldRanges(), Marks: p.readable()}
	if p.old == nil {
		plan.Mortal = func(r object.Ref) bool { return p.zones.Of(r)&trace.Young != 0 || p.of(r).leaf }
	}
	p.gc.Logf(world.TopicTask, "Using %d workers of %d for evacuation", p.copier.Begin(p.gc, plan), p.cfg.ParallelGCThreads)
	p.gc.LogThreshold(p.desiredSurvivors(), p.threshold)
	p.stopwatch()

	merged := p.mergeRefined() + p.mergeSets(p.old) + p.mergeSets(p.watched)
	p.stopwatch()

	p.copier.Roots()
	p.copier.Drain()
	p.stopwatch()

	p.copier.WeakRefs()
	p.copied = p.copier.End(p.remember)
	p.strings.afterYoung(&p.copied, p.cards)
	return p.copied.Cards - merged
}

// Claim implements trace.Room.
func (p *youngPause) Claim(young bool, least, most uintptr) (lo, hi uintptr) {
	filling, k := &p.promoting, oldRegion
	if young {
		filling, k = &p.surviving, survivorRegion
	}
	if *filling != nil {
		if lo, hi = (*filling).Take(least, most); lo != 0 {
			return lo, hi
		}
	}
	if young && len(p.copies) >= p.maxSurvivors || p.count[freeRegion] == 0 && !p.expand(p.size) {
		return 0, 0
	}
	if *filling != nil {
		p.seal(*filling)
	}
	if *filling = p.handOut(k); young {
		p.copies = append(p.copies, p.surviving)
	}
	return (*filling).Take(least, most)
}

// Return implements trace.Room.
func (p *youngPause) Return(_ bool, lo, hi uintptr) bool { return p.of(object.At(lo)).Return(lo, hi) }

// free frees the chosen regions, but for those with stranded objects, and the humongous objects that were not reached.
func (p *youngPause) free(chosen []*region) {
	emptied := func(r *region) { p.emptied = append(p.emptied, space.Range{Lo: r.Bottom, Hi: r.End}) }
	for _, r := range chosen {
		emptied(r)
	}
	for rest := p.copied.Stranded; len(rest) > 0; {
		rest = p.keepFailed(p.of(rest[0]), rest)
	}
	for _, r := range chosen {
		if r.chosen {
			p.release(r)
		}
	}
	p.reclaimHumongous(p.watched, func(r *region) {
		emptied(r)
		p.gc.Figures[world.FigureReclaimed] += uint64(p.regionsFor(r.Capacity()))
	})
}

// keepFailed makes a region old, with nothing in it but the first of some stranded objects. It returns the others.
func (p *youngPause) keepFailed(r *region, stranded []object.Ref) []object.Ref {
	place := world.Stranded
	if p.kind(r) == oldRegion {
		place = world.Moved
	}
	p.setKind(r, oldRegion)
	p.track(r, untracked)
	p.cards.Clean(r.Bottom, r.End)
	r.chosen, r.garbage = false, 0
	end := r.Bottom
	cover := func(hi uintptr) {
		if end < hi {
			p.marker.Cover(p.starts, end, hi)
			r.garbage += hi - end
		}
	}
	for ; len(stranded) > 0 && stranded[0].Offset() < r.End; stranded = stranded[1:] {
		at := stranded[0].Offset()
		cover(at)
		end = at + p.w.Types.SizeOf(p.w.Memory, stranded[0])
		p.starts.Record(at, end)
		p.Barrier().WroteRange(at, end) // invariants 1 and 2
	}
	cover(r.Top)
	p.copied.Runs = append(p.copied.Runs, trace.Run{Range: space.Range{Lo: r.Bottom, Hi: r.Top}, Place: place})
	p.gc.Figures[world.FigureFailed]++
	p.gc.Figures[world.FigureStranded] += uint64(r.Used() - r.garbage)
	return stranded
}

// noteSurvival teaches the predictions how much of each region was copied.
func (p *youngPause) noteSurvival(succeeded bool) {
	rates := func(regions []*region) (list []float64) {
		for _, r := range slices.Backward(regions) {
			list = append(list, float64(p.copier.Reached(r.Bottom, r.End))/float64(p.size))
		}
		return list
	}
	p.edenSurvival.add(rates(p.filled), succeeded)
	p.survivorSurvival.add(rates(p.survivors), succeeded)
	rates(p.old)
}

func (p *youngPause) report(before counts, succeeded bool) {
	gc := p.gc
	if !succeeded {
		gc.Logf(world.TopicGC, "To-space exhausted")
	}
	p.stopwatch()
	for i, name := range phaseNames {
		gc.Logf(world.TopicPhases, "  %s: %.1fms", name, p.times[i].Seconds()*1000)
	}
	p.logRegions(gc, before)
	desired, most := p.desiredSurvivors(), int(p.cfg.MaxTenuringThreshold)
	p.w.Publish(world.AgesComputed{
		ID: gc.ID, Bytes: p.ages, DesiredSurvivorSize: desired, Threshold: p.ages.Threshold(desired, most), MaxThreshold: most, Promoted: uint64(p.copied.Promoted),
	})
	gc.Survey = world.Survey{AllYoung: true, Threshold: p.threshold, Each: p.copied.Each, Emptied: func(visit func(lo, hi uintptr)) {
		for _, r := range p.emptied {
			visit(r.Lo, r.Hi)
		}
	}}
}
