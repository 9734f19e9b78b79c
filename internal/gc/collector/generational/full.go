package generational

import (
	"github.com/tenure/tenure/internal/gc/collector/generations"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// full compacts the whole heap, and then resizes it.
func (c *Collector) full(p *pause, started world.CollectionStarted) {
	started.Full = true
	gc := c.w.Begin(world.FullCollector, started)
	c.fullCount++
	spaces := c.InOrder()
	tops := make([]uintptr, len(spaces))
	for i, s := range spaces {
		tops[i] = s.Top
		c.slider.Warm(s)
	}
	c.remembered.Clear(c.Old.Bottom, c.Old.Top)

	var dead []object.TypeID
	gc.Phase("Mark live objects", func() {
		c.slider.Mark(gc)
		dead = c.slider.DeadTypes()
	})
	gc.Survey = c.FullSurvey(c.w, c.slider.Marker)
	gc.Phase("Compute new object addresses", func() { c.slider.Plan(c.compaction(gc)) })
	gc.Phase("Adjust pointers", c.slider.Adjust)
	gc.Phase("Move objects", c.slider.Move)

	for i, s := range spaces {
		generations.Poison(c.w, s.Top, tops[i])
		if s != &c.Old {
			c.resetAges(s)
		}
	}
	if youngInUse := !c.Eden.Empty() || !c.From.Empty() || !c.To.Empty(); youngInUse && !c.Old.Empty() {
		c.Barrier().WroteRange(c.Old.Bottom, c.Old.Top) // invariant 2
	}
	c.w.Unload(dead) // by now every dead object is gone or inside a filler
	c.fitOld(gc, p)
	c.fitYoung(gc)
	c.tight = !c.Eden.Empty() && !c.guarantee().Holds
	gc.End(&p.baseline)
}

// resetAges makes the objects left in a young space new again. HotSpot does so
// in passing: it rebuilds every mark word that holds no hash and no lock.
func (c *Collector) resetAges(s *space.Bump) {
	const kept = object.HashMask<<object.HashShift | object.LockMask
	for at := s.Bottom; at < s.Top; at += c.w.Types.SizeOf(c.w.Memory, object.At(at)) {
		if mark := c.w.Memory.Mark(object.At(at)); *mark&kept == 0 {
			*mark &^= object.MaxAge << object.AgeShift
		}
	}
}

func (c *Collector) compaction(gc *world.Collection) trace.Compaction {
	plan := trace.Compaction{Spaces: c.InOrder()}
	switch {
	case gc.Cause == world.CauseStress:
		plan.Lift = c.canLift()
	case !gc.LastResort && c.fullCount%c.cfg.MarkSweepAlwaysCompactCount != 0:
		plan.DeadBudget = c.Old.Capacity() * uintptr(c.cfg.MarkSweepDeadRatio) / 100
	}
	return plan
}

// canLift decides how a stress collection gives every object a new address. If
// the bottom of old is dead, sliding down does that. Otherwise the objects go
// above old's top, if there is room, and the next one slides them down again.
func (c *Collector) canLift() bool {
	if c.Old.Empty() || !c.slider.IsLive(c.Old.Bottom) {
		return false
	}
	var live uintptr
	for _, s := range c.InOrder() {
		live += c.slider.Live(s)
	}
	return live <= c.Old.Free() || live <= c.OldArea.Limit-c.Old.Top && c.growOld(live)
}
