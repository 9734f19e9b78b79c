package generational

import (
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/platform/mem"
)

// warmStep is how often warming is considered when there are no buffers.
const warmStep = 256 << 10

// coldEden is how much of eden is left to small pages and never warmed, so that
// a short run pays only for what it touches. It holds a few threads' first buffers.
func (c *Collector) coldEden() uintptr { return max(2*mem.HugePage, c.sizes.young/10) }

// warm has pages faulted in ahead of allocation, and, during the second half of
// eden, those that the next minor collection is likely to fill. With nothing to
// go by, it guesses an eighth of eden for old and the whole to-space.
func (c *Collector) warm() {
	used, capacity := c.Eden.Used(), c.Eden.Capacity()
	if used < c.coldEden() {
		return
	}
	c.warmAbove(&c.Eden, space.Lead)
	if used <= capacity/2 || !c.minorIsLikely() {
		return
	}
	surviving := c.To.Capacity()
	if !c.From.Empty() {
		surviving = 2 * c.From.Used()
	}
	promoted := max(capacity/8, min(uintptr(c.promoted.Padded()), capacity))
	percent := min(100, (used-capacity/2)*250/capacity) // all of it when eden is 90% full
	c.warmAbove(&c.To, surviving*percent/100)
	c.warmAbove(&c.Old, promoted*percent/100)
}

// minorIsLikely applies the guarantee to eden as it will be when it is full.
func (c *Collector) minorIsLikely() bool {
	g := c.guarantee()
	return g.Available >= min(g.YoungUsed+uint64(c.Eden.Free()), g.Estimate)
}

func (c *Collector) warmAbove(s *space.Bump, size uintptr) {
	c.warmer.Warm(s.Top, min(s.Top+size, s.End))
}
