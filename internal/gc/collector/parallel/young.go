package parallel

import (
	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/collector/generations"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// stressPeriod is how often a stress collection is full.
const stressPeriod = 16

// Collect runs a full collection, after a young one.
func (c *Collector) Collect(cause world.Cause) {
	c.youngAndFull(world.CollectionStarted{Cause: cause, Reason: world.ReasonRequested})
}

// Stress runs a young collection, or every so often a full one.
func (c *Collector) Stress() {
	started := world.CollectionStarted{Cause: world.CauseStress, Reason: world.ReasonRequested}
	if c.stressCount++; c.stressCount%stressPeriod == 0 {
		c.full(started, nil)
	} else {
		c.youngOrFull(started)
	}
}

// youngOrFull runs a young collection if old is likely to take its survivors. Otherwise,
// or if old did not, it runs a full one, and reports so.
func (c *Collector) youngOrFull(started world.CollectionStarted) (full bool) {
	figures, reason := c.refusal(), world.ReasonErgonomics
	if figures == nil {
		if c.young(started) {
			return false
		}
		figures, reason = c.promise(), world.ReasonPromotionFailed
	}
	c.full(world.CollectionStarted{Cause: world.CauseErgonomics, Reason: reason, Request: started.Request}, figures)
	return true
}

func (c *Collector) youngAndFull(started world.CollectionStarted) {
	if c.cfg.ScavengeBeforeFullGC && c.refusal() == nil {
		first := started
		if first.LastResort = false; first.Request.Size != 0 {
			first.Reason = world.ReasonEdenFull
		}
		c.young(first)
	}
	c.full(started, world.Figures{world.FigureEdenFree: uint64(c.Eden.Free()), world.FigureOldFree: uint64(c.Old.Free())})
}

// refusal returns the figures that speak against a young collection, or nil.
func (c *Collector) refusal() world.Figures {
	if c.To.Empty() && min(c.policy.promotionEstimate(), c.YoungUsed()) < c.Old.Free() {
		return nil
	}
	figures := c.promise()
	if !c.To.Empty() {
		figures[world.FigureToSpace] = 1
	}
	return figures
}

func (c *Collector) promise() world.Figures {
	return world.Figures{
		world.FigureOldFree: uint64(c.Old.Free()), world.FigureYoungUsed: uint64(c.YoungUsed()), world.FigureEstimate: uint64(c.policy.promotionEstimate()),
	}
}

// young empties eden and the from-space, and reports whether every survivor found a place.
func (c *Collector) young(started world.CollectionStarted) bool {
	before := c.beginPause()
	gc := c.w.Begin(world.YoungCollector, started)
	c.zones.Set(c.YoungArea.Bottom, c.YoungArea.End, trace.Young|trace.Condemned)
	c.zones.Set(c.To.Bottom, c.To.End, trace.Young)
	gc.Figures[world.FigureSurvivorRoom] = uint64(c.To.Capacity())
	oldUsed := c.Old.Used()
	c.copier.Begin(gc, trace.Copying{
		Room: (*room)(c), Threshold: c.tenuringAge, Old: []space.Range{{Lo: c.Old.Bottom, Hi: c.Old.Top}},
		Mortal: func(r object.Ref) bool { return r.Offset() >= c.YoungArea.Bottom },
	})
	c.copier.Roots()
	c.copier.Drain()
	c.copier.WeakRefs()
	out := c.copier.End(nil)
	c.policy.afterYoung(gc.Cause, cost.Workers(c.cfg.ParallelGCThreads).Young(out.Survived()+out.Promoted, out.Cards))

	complete := out.Stranded == nil
	gc.Survey = world.Survey{AllYoung: complete, Threshold: c.tenuringAge, Adaptive: true, Each: out.Each}
	if complete {
		generations.Empty(c.w, &c.Eden)
		generations.Empty(c.w, &c.From)
		c.From, c.To = c.To, c.From
		c.policy.noteSurvivors(out.Overflowed, c.From.Used(), c.Old.Used()-oldUsed)
		c.adaptAfterYoung(gc, &out)
	} else {
		c.w.Publish(world.PromotionFailed{ID: gc.ID, Object: c.copier.Request(out.Stranded[0])})
	}
	c.endPause(gc, &before)
	return complete
}

// beginPause tells the policy how long the program has run.
func (c *Collector) beginPause() world.Baseline {
	c.policy.run(cost.Running(c.YoungUsed() - c.youngKept + c.Old.Used() - c.oldKept))
	return c.w.Baseline()
}

func (c *Collector) endPause(gc *world.Collection, before *world.Baseline) {
	c.youngKept, c.oldKept = c.YoungUsed(), c.Old.Used()
	gc.End(before)
}

// room is the collector as a trace.Room.
type room Collector

func (r *room) Claim(young bool, least, most uintptr) (lo, hi uintptr) {
	if young {
		return r.To.Take(least, most)
	}
	if lo, hi = (*Collector)(r).claimOld(least, most); lo != 0 {
		r.warmer.Follow(r.Old, hi-lo)
	}
	return lo, hi
}

func (r *room) Return(young bool, lo, hi uintptr) bool {
	if young {
		return r.To.Return(lo, hi)
	}
	return r.Old.Return(lo, hi)
}
