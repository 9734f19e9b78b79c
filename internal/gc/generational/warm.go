package generational

import (
	"github.com/tenure/tenure/internal/gc/mem"
	"github.com/tenure/tenure/internal/gc/space"
)

const (
	// smallProgram is how much of eden is left to small pages and never warmed,
	// so that a short run pays only for what it touches.
	smallProgram = 2 * mem.HugePage
	// warmStep is how often warming is considered when there are no buffers.
	warmStep = 256 << 10
)

// warm has pages faulted in ahead of allocation, and, during the second half of
// eden, those that the next minor collection is likely to fill: the to-space,
// and as much of old as the estimate says, or a quarter of eden.
func (c *Collector) warm() {
	used, capacity := c.eden.Used(), c.eden.Capacity()
	if used < smallProgram {
		return
	}
	c.warmAbove(&c.eden, space.Lead)
	if used > capacity/2 {
		expected := max(capacity/4, min(uintptr(c.promoted.estimate()), capacity))
		percent := min(100, (used-capacity/2)*250/capacity) // all of it when eden is 90% full
		c.warmAbove(&c.to, c.to.Capacity()*percent/100)
		c.warmAbove(&c.old, expected*percent/100)
	}
}

func (c *Collector) warmAbove(s *space.Bump, size uintptr) {
	c.warmer.Warm(s.Top, min(s.Top+size, s.End))
}
