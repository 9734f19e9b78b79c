package concurrent

import "github.com/tenure/tenure/internal/gc/world"

// bytesPerSlice is the size of request that earns a slice of the usual length
// once more. Nothing else would let the marker keep up with large arrays.
const bytesPerSlice = 256 << 10

// Pace starts a cycle, keeps the marker on schedule, and ends the cycle.
func (c *Collector) Pace(r world.Request) (pause func()) {
	switch size := uintptr(r.Size); {
	case size > c.gaps.Max():
	case c.cycle == nil:
		return c.paceBetweenCycles(r)
	case c.idle.Load():
		return c.remark
	case c.pacer.behind(c.marked.Load(), c.black.Load()+size):
		c.slice(sliceLength * int(1+size/bytesPerSlice))
	}
	return nil
}

func (c *Collector) paceBetweenCycles(r world.Request) (pause func()) {
	cause := world.CauseConcurrent
	if c.background == nil {
		if cause = world.CauseOccupancy; !c.idle.Load() && c.work.TryLock() {
			c.tidy()
			c.work.Unlock()
		}
	}
	c.World.Lock()
	used := c.gaps.Capacity() - c.gaps.Room() + uintptr(r.Size)
	c.World.Unlock()
	if used < c.pacer.trigger {
		return nil
	}
	return func() {
		c.initialMark(world.CollectionStarted{Cause: cause, Reason: world.ReasonOccupancy, Request: r},
			&world.OccupancyReached{Used: uint64(used), Trigger: uint64(c.pacer.trigger)})
	}
}

// A pacer decides when marking starts, and how far it must have come. It counts
// bytes and reads no clock, so an incremental run can be repeated.
type pacer struct {
	lenient bool // a marker in the background should mostly need no help
	trigger uintptr
	// The marker has at most work bytes to mark, while runway bytes are allocated.
	work, runway float64
}

// plan sets the trigger after a collection that found live bytes, and during
// which black were allocated. Slices need a quarter of the headroom. A marker in
// the background gets half, or more if the last one would have needed help.
func (p *pacer) plan(live, capacity, black uintptr) {
	headroom := capacity - live
	runway := headroom / 4
	if p.lenient {
		runway = min(max(headroom/2, black*5/2), headroom*3/4)
	}
	p.trigger = capacity - runway
}

// start leaves a tenth of the room for the end of the cycle.
func (p *pacer) start(used, room uintptr) { p.work, p.runway = float64(used), 0.9*float64(room)+1 }

// behind reports whether too little is marked for what has been allocated. The
// work is due evenly over the runway or, leniently, over its second half.
func (p *pacer) behind(marked, allocated uintptr) bool {
	due := float64(allocated) / p.runway
	if p.lenient {
		due = 2*due - 1
	}
	return float64(marked) < due*p.work
}
