package g1

import (
	"bytes"

	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

func (c *Collector) isHumongous(size uintptr) bool { return size > c.size/2 }

// allocateHumongous takes the lowest run of regions that is long enough, and grows the heap if it must.
func (c *Collector) allocateHumongous(request world.Request) uintptr {
	size := uintptr(request.Size)
	n := c.regionsFor(size)
	first, _ := c.run(n)
	if first < 0 || c.lacksAny(first, first+n) && !c.commit(first, first+n) {
		return 0
	}
	r := &c.all[first]
	r.Top, r.End, r.leaf = r.Bottom+size, r.Bottom+c.bytes(n), !c.w.Types.Shapes().Of(request.Type).HasRefs()
	c.setKind(r, humongousRegion)
	for i := first + 1; i < first+n; i++ {
		c.all[i].head = r
		c.setKind(&c.all[i], continuedRegion)
	}
	if r.leaf { // nothing refers to it yet, so its set is complete
		c.track(r, complete)
	} else {
		c.starts.Record(r.Bottom, r.Top)
	}
	c.blacken(r.Bottom, r.End)
	c.used[humongousRegion] += r.Capacity()
	c.allocated.Add(size)
	return r.Bottom
}

func (t *regions) lacksAny(first, end int) bool {
	return bytes.IndexByte(t.kinds[first:end], uncommitted) >= 0
}

// watchHumongous has a young pause find out which humongous objects are still referred to. Only those without
// references can go: a marking may have yet to scan the others.
func (c *Collector) watchHumongous() (watched []*region) {
	for r := range c.each(humongousRegion) {
		if c.cfg.G1EagerReclaimHumongousObjects && r.tracking == complete {
			c.zones.Set(r.Bottom, r.Bottom+1, trace.Tracked|trace.Watched)
			watched = append(watched, r)
		}
	}
	return watched
}

// reclaimHumongous frees the watched objects that the pause did not reach.
func (c *Collector) reclaimHumongous(watched []*region, freed func(*region)) {
	for _, r := range watched {
		if c.copier.Reached(r.Bottom, r.Bottom+trace.ZoneSize) != 0 {
			c.track(r, r.tracking)
			continue
		}
		c.blacken(r.Bottom, r.End) // the marker may hold a reference to it
		freed(r)
		c.release(r)
	}
}
