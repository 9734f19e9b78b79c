package parallel

import (
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// adaptAfterYoung sets the tenuring threshold and the sizes of the young spaces.
func (c *Collector) adaptAfterYoung(gc *world.Collection, out *trace.Copied) {
	p := c.policy
	if c.cfg.UseAdaptiveSizePolicy {
		most := c.sizes.MaxYoung
		if c.cfg.MinHeapFreeRatio != 0 || c.cfg.MaxHeapFreeRatio != 100 { // young then follows old, so that the ratios hold for the whole heap
			most = min(most, c.Old.Capacity()/uintptr(c.cfg.NewRatio))
		}
		if step := p.sizeSurvivors(gc.Figures, out.Overflowed, share(most, c.cfg.MinSurvivorRatio)); !c.fixedTenuring() {
			c.tenuringAge = max(1, min(c.tenuringAge+step, int(c.cfg.MaxTenuringThreshold)))
		}
		gc.LogThreshold(uint64(p.survivor), c.tenuringAge)
		if p.learnsFrom(gc.Cause) {
			p.sizeEden(gc.Figures, &c.Eden, c.maxEden(most))
			p.decay(false)
		}
		c.resizeYoung(gc)
	}
	c.w.Publish(world.AgesComputed{
		ID: gc.ID, Bytes: out.Ages, DesiredSurvivorSize: uint64(p.survivor),
		Threshold: c.tenuringAge, MaxThreshold: int(c.cfg.MaxTenuringThreshold), Promoted: uint64(out.Promoted),
	})
}

// adaptAfterFull sets the sizes of all spaces, and applies the limit of overhead.
func (c *Collector) adaptAfterFull(gc *world.Collection) {
	p := c.policy
	if !c.cfg.UseAdaptiveSizePolicy || !p.learnsFrom(gc.Cause) {
		return
	}
	if c.From.Empty() {
		c.From, c.To = c.To, c.From
	}
	maxEden := c.maxEden(c.sizes.MaxYoung)
	p.sizeEden(gc.Figures, &c.Eden, maxEden)
	p.sizeOld(c.Old.Used(), c.Eden.Capacity(), c.sizes.MaxOld)
	if !gc.Cause.ByUser() {
		p.checkOverhead(gc.Figures, c.Eden.Used(), maxEden, c.sizes.MaxOld)
	}
	p.decay(true)

	was := c.Old.Capacity()
	size := mem.AlignUp(min(max(c.Old.Used()+p.oldFree(c.Old.Used()), c.sizes.MinOld), c.sizes.MaxOld), grain)
	if c.resizeOld(size) && size < was {
		c.slider.Release(c.Old.End, c.Old.Bottom+was)
	}
	c.resizeYoung(gc)
}

// expandOld enlarges old by some bytes, and at least MinHeapDeltaBytes, or else as far as it can.
func (c *Collector) expandOld(bytes uintptr) {
	step := mem.AlignUp(max(bytes, uintptr(min(c.cfg.MinHeapDeltaBytes, world.MaxHeap))), grain)
	c.resizeOld(min(c.Old.Capacity()+step, c.sizes.MaxOld))
}

// resizeOld fails only if the system refuses memory. The policy then carries on with what it has.
func (c *Collector) resizeOld(size uintptr) bool {
	err := c.OldArea.Resize(size)
	c.Old.End = c.OldArea.End
	return err == nil
}

// resizeYoung comes as near to the policy's sizes as the occupied survivor space, which stays where it is, allows.
func (c *Collector) resizeYoung(gc *world.Collection) {
	eden, survivor, was := c.policy.eden, c.policy.survivor, c.YoungArea.Size()
	wanted := eden + 2*survivor
	upper := &c.To
	if c.From.End > c.To.End {
		upper = &c.From
	}
	inUse := upper.Bottom + max(grain, mem.AlignUp(upper.Used(), grain)) - c.YoungArea.Bottom
	size := max(min(max(wanted, c.sizes.MinYoung), c.sizes.MaxYoung), inUse)
	if c.YoungArea.Resize(size) != nil {
		return
	}
	if size != was {
		c.w.Publish(world.Resized{ID: gc.ID, Young: true, From: uint64(was), To: uint64(size), MinDesired: uint64(wanted), MaxDesired: uint64(wanted)})
	}
	high := c.YoungArea.End
	upper.End = min(upper.End, high)
	if !c.Eden.Empty() || !c.To.Empty() || eden == c.Eden.Capacity() && survivor == c.From.Capacity() && survivor == c.To.Capacity() {
		return
	}

	var toStart, toEnd uintptr
	edenLimit := c.From.Bottom
	if upper == &c.To {
		if toStart, toEnd = high-min(survivor, size), high; toStart < c.From.End {
			c.From.End = c.From.Bottom + max(grain, mem.AlignUp(c.From.Used(), grain))
			toStart = max(toStart, c.From.End)
		}
	} else {
		// The other survivor space is expected to end up at the top, with the same size.
		toEnd = max(min(high-min(survivor, size), c.From.Bottom), c.Eden.Bottom+2*grain)
		toStart = max(toEnd-min(survivor, toEnd), c.Eden.Bottom+grain)
		edenLimit = toStart
	}
	if c.Eden.End = edenLimit; wanted > c.sizes.MinYoung { // otherwise eden takes all that the generation must have anyway
		c.Eden.End = min(edenLimit, c.Eden.Bottom+eden)
	}
	c.To = space.NewBump(toStart, toEnd-toStart)
}
