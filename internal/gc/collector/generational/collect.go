package generational

import "github.com/tenure/tenure/internal/gc/world"

const (
	// minOldFree is the least that a minor collection may leave free in old
	// without a full collection following.
	minOldFree = 10000
	// stressPeriod is how often a stress collection is full and moves everything.
	stressPeriod = 16
)

// A pause is a minor collection, a full one, or one after the other. It keeps
// the state from before the first.
type pause struct {
	baseline    world.Baseline
	oldCapacity uintptr
}

func (c *Collector) beginPause() *pause { return &pause{c.w.Baseline(), c.Old.Capacity()} }

// Collect runs a full collection, with no minor one before it.
func (c *Collector) Collect(cause world.Cause) {
	c.full(c.beginPause(), world.CollectionStarted{Cause: cause, Reason: world.ReasonRequested})
}

// Stress runs a minor collection, or every so often a full one.
func (c *Collector) Stress() {
	c.stressCount++
	if c.stressCount%stressPeriod == 0 || !c.guarantee().Holds {
		c.Collect(world.CauseStress)
		return
	}
	c.minorThenFull(world.CollectionStarted{Cause: world.CauseStress, Reason: world.ReasonRequested})
}

// collectFor is the first answer to a failed allocation.
func (c *Collector) collectFor(r world.Request) {
	if !c.tight && !c.pretenured(r) {
		c.minorThenFull(world.CollectionStarted{Reason: world.ReasonEdenFull, Request: r})
		return
	}
	p := c.beginPause()
	c.w.Publish(c.fullChosen(p, world.ReasonOldFull, r))
	c.full(p, world.CollectionStarted{Reason: world.ReasonOldFull, Request: r})
}

// minorThenFull runs a minor collection, and a full one if that was not enough.
func (c *Collector) minorThenFull(started world.CollectionStarted) {
	p := c.beginPause()
	gc := c.w.Begin(world.YoungCollector, started)
	trouble := c.minor(gc)
	if trouble == "" && (uintptr(started.Request.Size) > c.Eden.Free() || c.Old.Free() < minOldFree || c.Old.Capacity() > p.oldCapacity) {
		trouble = world.ReasonOldFull
	}
	if trouble == "" {
		c.fitYoung(gc)
		gc.End(&p.baseline)
		return
	}
	c.w.Publish(c.fullChosen(p, trouble, started.Request))
	gc.End(nil)
	started.Reason = trouble
	c.full(p, started)
}

func (c *Collector) fullChosen(p *pause, reason world.Reason, r world.Request) world.FullChosen {
	return world.FullChosen{
		Reason: reason, Request: r, Pretenured: c.pretenured(r),
		EdenFree: uint64(c.Eden.Free()), OldFree: uint64(c.Old.Free()), MinOldFree: minOldFree,
		OldGrowth: uint64(c.Old.Capacity() - p.oldCapacity),
	}
}
