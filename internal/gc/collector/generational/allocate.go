package generational

import "github.com/tenure/tenure/internal/gc/world"

// Buffer cuts a mutator's buffer from eden.
func (c *Collector) Buffer(least, most uintptr) (start, end uintptr) {
	c.w.Lock()
	defer c.w.Unlock()
	if start, end = c.Eden.Take(least, most); start != 0 {
		c.warm()
	}
	return start, end
}

// Allocate tries eden, and old if a minor collection could not help.
func (c *Collector) Allocate(r world.Request) uintptr {
	c.w.Lock()
	at := c.allocateYoung(r)
	if at != 0 || !(c.pretenured(r) || uintptr(r.Size) > c.Eden.Capacity() || c.tight) {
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

// CollectFor takes ever stronger measures to make room for a request.
func (c *Collector) CollectFor(r world.Request) uintptr {
	c.collectFor(r)
	if at := c.allocateAnywhere(r, true); at != 0 {
		return at
	}
	c.full(c.beginPause(), world.CollectionStarted{Reason: world.ReasonLastResort, LastResort: true, Request: r})
	return c.allocateAnywhere(r, false)
}

func (c *Collector) allocateAnywhere(r world.Request, grow bool) uintptr {
	if at := c.allocateYoung(r); at != 0 {
		return at
	}
	if grow && uintptr(r.Size) > c.Old.Free() {
		c.growOld(uintptr(r.Size))
	}
	at, event := c.allocateOld(r)
	if at != 0 {
		c.w.Publish(event)
	}
	return at
}

// pretenured compares in whole words, as HotSpot does.
func (c *Collector) pretenured(r world.Request) bool {
	threshold := c.cfg.PretenureSizeThreshold &^ 7
	return threshold != 0 && r.Size >= threshold
}

func (c *Collector) allocateYoung(r world.Request) uintptr {
	if c.pretenured(r) {
		return 0
	}
	at := c.Eden.Allocate(uintptr(r.Size))
	if at != 0 && at/warmStep != c.Eden.Top/warmStep {
		c.warm()
	}
	if at == 0 && c.tight {
		at = c.From.Allocate(uintptr(r.Size))
	}
	return at
}

func (c *Collector) allocateOld(r world.Request) (uintptr, world.AllocatedInOld) {
	at := c.Old.Allocate(uintptr(r.Size))
	if at != 0 {
		c.starts.Record(at, c.Old.Top)
	}
	event := world.AllocatedInOld{Request: r, Reason: world.ReasonNoRoomInEden, Limit: uint64(c.Eden.Free())}
	if c.pretenured(r) {
		event.Reason, event.Limit = world.ReasonPretenured, c.cfg.PretenureSizeThreshold
	} else if capacity := uint64(c.Eden.Capacity()); r.Size > capacity {
		event.Reason, event.Limit = world.ReasonLargerThanEden, capacity
	}
	return at, event
}
