package parallel

import (
	"maps"
	"math"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/collector/generations"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// HotSpot's rules for leaving dead objects at the bottom of old.
const (
	firstMaximum    = 3  // this full collection leaves none,
	maximumInterval = 20 // and nor does one after so many that did
	// The share of old that may stay dead is a bell curve over how full it is.
	bellMean, bellWidth = 0.5, 0.8
	// movingCost is that of moving a live byte, where only updating its references is 1.
	movingCost = 1.25
)

// full compacts the whole heap, and then resizes it. The figures are those that called for it.
func (c *Collector) full(started world.CollectionStarted, figures world.Figures) {
	started.Full = true
	before := c.beginPause()
	gc := c.w.Begin(world.FullCollector, started)
	maps.Copy(gc.Figures, figures)
	if c.policy.clearSoft {
		gc.Soft.IdleLimit = -1
	}
	clearsSoft := gc.Soft.IdleLimit < 0
	c.policy.clearSoft, c.policy.softCleared = false, clearsSoft
	c.fullCount++
	spaces := c.InOrder()
	tops := make([]uintptr, len(spaces))
	for i, s := range spaces {
		tops[i] = s.Top
		c.slider.Warm(s)
	}

	var dead []object.TypeID
	gc.Stage("Marking Phase", func() {
		c.slider.Mark(gc)
		dead = c.slider.DeadTypes()
	})
	gc.Survey = c.FullSurvey(c.w, c.slider.Marker)
	gc.Stage("Summary Phase", func() {
		c.slider.Plan(trace.Compaction{Spaces: spaces, Grain: grain, DeadBudget: c.deadBudget(gc.Cause, clearsSoft)})
	})
	gc.Stage("Adjust Roots", c.slider.Adjust)
	gc.Stage("Compaction Phase", c.slider.Move)
	gc.Stage("Post Compact", func() {
		for i, s := range spaces {
			generations.Poison(c.w, s.Top, tops[i])
		}
		if c.cards.Clean(c.Old.Bottom, tops[0]); c.YoungUsed()+c.To.Used() > 0 && !c.Old.Empty() {
			c.Barrier().WroteRange(c.Old.Bottom, c.Old.Top) // invariant 2
		}
		c.w.Unload(dead) // by now every dead object is gone or inside a filler
	})
	c.policy.afterFull(gc.Cause, cost.Workers(c.cfg.ParallelGCThreads).Full(c.slider.Marked(), c.slider.MarkedSlots()))
	c.adaptAfterFull(gc)
	c.endPause(gc, &before)
}

// deadBudget chooses the dense prefix of old: the one that frees most for the work that is left.
func (c *Collector) deadBudget(cause world.Cause, clearsSoft bool) uintptr {
	if clearsSoft || cause == world.CauseStress || cause.ByUser() && c.cfg.UseMaximumCompactionOnSystemGC || c.slider.Marked() > c.Old.Capacity() ||
		c.fullCount == firstMaximum || c.fullCount-c.lastMaximum > maximumInterval {
		c.lastMaximum = c.fullCount
		return 0
	}
	live, capacity := c.slider.Live(&c.Old), float64(c.Old.Capacity())
	allowed := capacity * (bell(float64(live)/capacity) - bell(1) + float64(c.cfg.MarkSweepDeadRatio)/100)
	var budget, liveBelow uintptr
	best := 0.0
	for at := c.Old.Bottom; at < c.Old.Top; at += grain {
		deadBelow := at - c.Old.Bottom - liveBelow
		if float64(deadBelow) > allowed {
			break
		}
		freed := c.Old.Used() - live - deadBelow
		if gain := float64(freed) / (float64(liveBelow) + movingCost*float64(live-liveBelow)); gain > best {
			best, budget = gain, deadBelow
		}
		liveBelow += c.slider.Live(&space.Bump{Bottom: at, Top: min(at+grain, c.Old.Top)})
	}
	return budget
}

func bell(density float64) float64 {
	z := (density - bellMean) / bellWidth
	return math.Exp(-z*z/2) / (math.Sqrt(2*math.Pi) * bellWidth)
}
