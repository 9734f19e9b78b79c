package g1

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// full compacts the whole heap, after which every object is old. Unless it is thorough it
// leaves nearly full regions as they are, and keeps the soft referents that are in use.
func (c *Collector) full(started world.CollectionStarted, thorough bool) {
	started.Full = true
	baseline, before := c.w.Baseline(), c.count
	gc := c.w.Begin(world.FullCollector, started)
	gc.Figures[world.FigureFree] = uint64(c.count[freeRegion] + c.count[uncommitted])
	if c.noteCause(gc.Figures, started); thorough && started.Cause != world.CauseStress {
		gc.Soft.IdleLimit = -1
	}
	epitaph := c.abortCycle()
	c.dropCandidates()
	c.refinement = refinement{}
	gc.Logf(world.TopicTask, "Using %d workers of %d for full compaction", c.marker.Workers(gc), c.cfg.ParallelGCThreads)

	var dead []object.TypeID
	var plan []trace.Region
	var was []region
	var wasYoung []bool
	gc.Phase("Mark live objects", func() {
		c.slider.Mark(gc)
		dead = c.slider.DeadTypes()
	})
	gc.Phase("Prepare for compaction", func() {
		for r := range c.each(humongousRegion) {
			if !c.slider.IsLive(r.Bottom) {
				c.release(r)
			}
		}
		dense := c.size - c.size*uintptr(c.cfg.MarkSweepDeadRatio)/100
		for r := range c.each(freeRegion, edenRegion, survivorRegion, oldRegion, humongousRegion) {
			pinned := c.kind(r) == humongousRegion || !thorough && c.slider.Live(&r.Bump) > dense
			plan, was, wasYoung = append(plan, trace.Region{Bump: &r.Bump, Pinned: pinned}), append(was, *r), append(wasYoung, c.zones.At(r.Bottom)&trace.Young != 0)
		}
		c.slider.PlanRegions(plan)
	})
	gc.Phase("Adjust pointers", c.slider.Adjust)
	gc.Phase("Compact heap", c.slider.Move)

	placed := func(visit func(lo, hi uintptr, p world.Place)) {
		c.slider.EachPlaced(func(from int, lo, hi uintptr) {
			if wasYoung[from] {
				visit(lo, hi, world.Promoted)
			} else {
				visit(lo, hi, world.Stayed)
			}
		})
	}
	c.strings.afterFull(placed)
	for i := range was {
		c.settleRegion(&c.all[was[i].index], was[i].Top)
	}
	c.w.Unload(dead) // by now every dead object is gone or inside a filler
	c.eden, c.survivors, c.promoting, c.wanted = eden{}, nil, nil, nil
	c.recount()
	c.fit(gc)
	c.notePause(c.workers.Full(c.slider.Marked(), c.slider.MarkedSlots()), true)
	c.survivorSurvival = newSurvival(c.confidence)
	c.retarget()
	c.occupancy.humongous = c.bytes(c.count.humongous())
	c.considerCycle()

	c.logRegions(gc, before)
	gc.Survey = world.Survey{Whole: true, AllYoung: true, Each: placed}
	gc.End(&baseline)
	c.lastPause = clock.Now()
	epitaph()
}

// settleRegion makes a region free or old after a compaction. No card is dirty and no set is kept then.
func (c *Collector) settleRegion(r *region, oldTop uintptr) {
	if c.poison != nil && r.Top < oldTop {
		c.poison(r.Top, oldTop)
	}
	switch {
	case r.Empty() && c.kind(r) == freeRegion:
	case r.Empty():
		c.release(r)
	default:
		if c.kind(r) != humongousRegion {
			c.setKind(r, oldRegion)
		}
		r.garbage = 0
		c.track(r, untracked)
		c.cards.Clean(r.Bottom, r.End)
	}
}
