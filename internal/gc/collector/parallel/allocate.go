package parallel

import (
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// marchLength is how many small objects may be born in old after a full collection has left eden no room.
const marchLength = 64

// Buffer cuts a mutator's buffer from eden.
func (c *Collector) Buffer(least, most uintptr) (start, end uintptr) {
	c.w.Lock()
	defer c.w.Unlock()
	if start, end = c.Eden.Take(least, most); start != 0 {
		c.warm()
	}
	return start, end
}

// Allocate tries eden, and then old for a request of half of eden, which no collection is spent on.
func (c *Collector) Allocate(r world.Request) uintptr {
	c.w.Lock()
	at := c.Eden.Allocate(uintptr(r.Size))
	if at != 0 || !c.large(r) && !c.march() {
		c.w.Unlock()
		return at
	}
	at, event := c.allocateOld(r)
	c.w.Unlock()
	if at != 0 {
		c.w.Publish(event)
	}
	return at
}

func (c *Collector) large(r world.Request) bool { return uintptr(r.Size) >= c.Eden.Capacity()/2 }

func (c *Collector) march() bool {
	if c.marched > 0 {
		c.marched = (c.marched + 1) % (marchLength + 1)
	}
	return c.marched > 0
}

func (c *Collector) allocateOld(r world.Request) (uintptr, world.AllocatedInOld) {
	at, end := c.claimOld(uintptr(r.Size), uintptr(r.Size))
	if at != 0 {
		c.starts.Record(at, end)
	}
	if c.large(r) {
		return at, world.AllocatedInOld{Request: r, Reason: world.ReasonHalfOfEden, Limit: uint64(c.Eden.Capacity() / 2)}
	}
	return at, world.AllocatedInOld{Request: r, Reason: world.ReasonNoRoomInEden, Limit: uint64(c.Eden.Free())}
}

// claimOld grows old if it must.
func (c *Collector) claimOld(least, most uintptr) (lo, hi uintptr) {
	if least > c.Old.Free() {
		c.expandOld(least)
	}
	return c.Old.Take(least, most)
}

// CollectFor takes ever stronger measures to make room for a request.
func (c *Collector) CollectFor(r world.Request) uintptr {
	c.policy.softCleared = false
	at := c.makeRoom(r)
	if c.policy.overLimit && c.policy.softCleared {
		if c.policy.overLimit, c.w.Overhead = false, true; at != 0 {
			c.w.Memory.Fill(at, at+uintptr(r.Size))
		}
		return 0
	}
	return at
}

func (c *Collector) makeRoom(r world.Request) uintptr {
	size := uintptr(r.Size)
	collectedAll := c.youngOrFull(world.CollectionStarted{Reason: world.ReasonEdenFull, Request: r})
	at := c.Eden.Allocate(size)
	if at == 0 && !collectedAll {
		c.youngAndFull(world.CollectionStarted{Reason: world.ReasonOldFull, Request: r})
		at = c.Eden.Allocate(size)
	}
	if at != 0 {
		c.marched = 0
		return at
	}
	if c.marched == 0 && !c.large(r) {
		c.marched = 1
	}
	if at = c.bearInOld(r); at == 0 {
		c.youngAndFull(world.CollectionStarted{Reason: world.ReasonLastResort, LastResort: true, Request: r})
		if at = c.Eden.Allocate(size); at == 0 {
			at = c.bearInOld(r)
		}
	}
	return at
}

func (c *Collector) bearInOld(r world.Request) uintptr {
	at, event := c.allocateOld(r)
	if at != 0 {
		c.w.Publish(event)
	}
	return at
}

// preferHugePages leaves the start of eden to small pages, so that a short run pays only for what it touches.
func (c *Collector) preferHugePages() {
	c.region.PreferHugePages(c.OldArea.Bottom, c.OldArea.Max())
	if young := c.YoungArea; young.Max() > space.Cold {
		c.region.PreferHugePages(young.Bottom+space.Cold, young.Max()-space.Cold)
	}
}

// warm has pages faulted in ahead of allocation and, in the last part of eden, those that the next collection is likely to fill.
func (c *Collector) warm() {
	used, capacity := c.Eden.Used(), c.Eden.Capacity()
	if used < space.Cold {
		return
	}
	above := func(s *space.Bump, size uintptr) { c.warmer.Warm(s.Top, min(s.Top+size, s.End)) }
	if above(&c.Eden, space.Lead); used > capacity/2 {
		above(&c.To, max(2*c.From.Used(), capacity/8))
		above(&c.Old, min(max(capacity/8, c.policy.promotionEstimate()), 2*used-capacity))
	}
}
