package g1

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// eden is the regions that mutators allocate in.
type eden struct {
	filled []*region // all of them, the oldest first
	// current is the newest. spare is an earlier one whose end may still be of use.
	current, spare *region
}

// Buffer cuts a mutator's buffer from eden.
func (c *Collector) Buffer(least, most uintptr) (start, end uintptr) {
	if least > most {
		return 0, 0
	}
	c.w.Lock()
	defer c.w.Unlock()
	return c.fromEden(least, most, true)
}

// BufferSpace measures eden in whole regions.
func (c *Collector) BufferSpace() (used, capacity uintptr) {
	return c.bytes(c.count[edenRegion]), c.bytes(max(1, c.youngTarget-c.count[survivorRegion]))
}

// Allocate finds room in eden, or regions for a humongous object.
func (c *Collector) Allocate(r world.Request) uintptr { return c.allocate(r, true) }

// allocate fails, if it is to be careful, when a collection is needed while there is still room for it.
func (c *Collector) allocate(r world.Request, careful bool) (at uintptr) {
	size := uintptr(r.Size)
	c.w.Lock()
	if !c.isHumongous(size) {
		at, _ = c.fromEden(size, size, careful)
	} else if !careful || !c.mustPrevent(c.regionsFor(size)) {
		at = c.allocateHumongous(r)
	}
	c.w.Unlock()
	if at != 0 && c.isHumongous(size) {
		c.w.Publish(world.AllocatedInOld{Reason: world.ReasonHumongous, Request: r, Limit: uint64(c.size / 2)})
	}
	return at
}

func (c *Collector) fromEden(least, most uintptr, careful bool) (start, end uintptr) {
	for _, r := range [...]*region{c.spare, c.current} {
		if r != nil && start == 0 {
			start, end = r.Take(least, most)
		}
	}
	if start == 0 {
		if c.count.young() >= c.youngTarget || careful && c.mustPrevent(1) || !c.nextEden() {
			return 0, 0
		}
		start, end = c.current.Take(least, most)
	}
	c.used[edenRegion] += end - start
	c.allocated.Add(end - start)
	return start, end
}

func (c *Collector) nextEden() bool {
	r := c.handOut(edenRegion)
	if r == nil {
		return false
	}
	done := c.current
	if done != nil && done.Free() >= uintptr(c.cfg.MinTLABSize) && (c.spare == nil || done.Free() >= c.spare.Free()) {
		done, c.spare = c.spare, done
	}
	if done != nil {
		c.used[edenRegion] += c.seal(done)
	}
	c.current, c.filled = r, append(c.filled, r)
	c.warmAhead()
	return true
}

// seal fills the rest of a region, which so counts as used. It returns how much that was.
func (c *Collector) seal(r *region) (wasted uintptr) {
	if r.Free() < object.MinSize {
		return 0
	}
	if c.w.Memory.Fill(r.Top, r.End); c.kind(r) == oldRegion {
		c.starts.Record(r.Top, r.End)
	}
	wasted, r.Top = r.Free(), r.End
	return wasted
}

// handOut takes a free region, and keeps invariant 3.
func (c *Collector) handOut(k kind) *region {
	r := c.take(k)
	if r != nil {
		c.blacken(r.Bottom, r.End)
	}
	return r
}

// warmAhead has pages faulted in ahead of allocation and, in the second half of eden, those that the pause is likely to fill.
func (c *Collector) warmAhead() {
	if c.allocated.Load() < space.Cold {
		return
	}
	left := c.bytes(c.youngTarget - c.count.young())
	if c.count.young() <= c.youngTarget/2 {
		c.warm(min(left, space.Lead), 0)
		return
	}
	surviving, survivorRoom := c.likelySurvivors(), c.bytes(c.survivorLimit())
	c.warm(left+min(surviving, survivorRoom), max(surviving-min(surviving, survivorRoom), survivorRoom))
}

// CollectFor takes ever stronger measures to make room for a request.
func (c *Collector) CollectFor(r world.Request) (at uintptr) {
	c.Exclusively(func() { at = c.makeRoom(r) })
	return at
}

func (c *Collector) makeRoom(r world.Request) uintptr {
	size, needed := uintptr(r.Size), 1
	started := world.CollectionStarted{Cause: world.CauseEvacuation, Reason: world.ReasonEdenFull, Request: r}
	if c.isHumongous(size) {
		started.Cause, started.Reason, needed = world.CauseHumongous, world.ReasonHumongous, c.regionsFor(size)
	}
	if c.mustPrevent(needed) {
		started.Cause, started.Reason = world.CausePreventive, world.ReasonPreventive
	}
	full := world.CollectionStarted{Cause: world.CauseCompaction, Reason: world.ReasonHeapFull, Request: r}
	if !c.young(started) {
		full.Reason = world.ReasonEvacuationFailed
	}
	at := c.allocateOrExpand(r)
	if at == 0 {
		c.w.Logf(world.TopicErgo, "Attempting full compaction")
		c.full(full, false)
		at = c.allocateOrExpand(r)
	}
	if at == 0 {
		c.w.Logf(world.TopicErgo, "Attempting maximum full compaction clearing soft references")
		full.Reason, full.LastResort = world.ReasonLastResort, true
		c.full(full, true)
		at = c.allocateOrExpand(r)
	}
	if free := c.count[freeRegion] + c.count[uncommitted]; at == 0 && free >= needed {
		_, longest := c.run(needed)
		c.w.Publish(world.Fragmented{Request: r, Free: uint64(c.bytes(free)), LargestGap: uint64(c.bytes(longest))})
	}
	return at
}

func (c *Collector) allocateOrExpand(r world.Request) uintptr {
	at := c.allocate(r, false)
	if at == 0 && !c.isHumongous(uintptr(r.Size)) && c.expand(uintptr(min(max(r.Size, c.cfg.MinHeapDeltaBytes), world.MaxHeap))) {
		at = c.allocate(r, false)
	}
	if at != 0 && c.isHumongous(uintptr(r.Size)) {
		c.considerCycle()
	}
	return at
}

// Collect runs a full collection, or starts a cycle for the causes that ask for one.
func (c *Collector) Collect(cause world.Cause) {
	started := world.CollectionStarted{Cause: cause, Reason: world.ReasonRequested}
	c.Exclusively(func() {
		if c.Awaits(cause) || cause == world.CauseMetadataCycle {
			c.demandCycle(started, nil)
		} else {
			c.full(started, false)
		}
	})
}

// The stress collections that start a cycle, and those that are full.
const stressCycle, stressFull = 4, 32

// Stress goes through every kind of pause.
func (c *Collector) Stress() {
	started := world.CollectionStarted{Cause: world.CauseStress, Reason: world.ReasonRequested}
	c.Exclusively(func() {
		switch c.stresses++; {
		case c.stresses%stressFull == 0:
			c.full(started, true)
		case c.cycle != nil && c.stresses%2 == 0:
			c.advanceCycle()
		case c.cycle == nil && c.stresses%stressCycle == 1:
			c.demandCycle(started, nil)
		default:
			c.youngAlone(started)
		}
	})
}
