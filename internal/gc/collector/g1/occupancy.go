package g1

import (
	"github.com/tenure/tenure/internal/gc/world"
)

// occupancy predicts how full old may be when a cycle starts, if its mixed pauses are to begin before the heap
// is full. Its clock is the bytes that have been allocated.
type occupancy struct {
	lengths series  // of the cycles, up to their first mixed pause
	rates   series  // at which old has grown in each period between young pauses
	young   uintptr // the size that the pause goal allows

	cycleStart  uintptr
	timing      bool // a cycle's length
	periodStart uintptr
	humongous   uintptr // at the start of the period
}

// notePeriod ends the time between two young pauses. A periodic one says nothing of the program's pace.
func (c *Collector) notePeriod(promoted, young uintptr, wasMixed, periodic bool) {
	o, now, humongous := &c.occupancy, c.allocated.Load(), c.bytes(c.count.humongous())
	switch {
	case periodic:
		o.timing = false
	case !wasMixed && now > o.periodStart:
		o.rates.add(float64(promoted+humongous-min(humongous, o.humongous)) / float64(now-o.periodStart))
		o.young = young
	case wasMixed && o.timing:
		o.lengths.add(float64(now - o.cycleStart))
		o.timing = false
	}
	o.periodStart, o.humongous = now, humongous
}

// trigger returns the size of old above which a cycle starts, and whether it is a prediction.
func (c *Collector) trigger() (bytes uint64, predicted bool) {
	o, cfg, capacity := &c.occupancy, c.cfg, uint64(c.capacity())
	if !cfg.G1UseAdaptiveIHOP || uint64(min(o.lengths.n, o.rates.n)) < cfg.G1AdaptiveIHOPNumInitialSamples {
		return capacity * cfg.InitiatingHeapOccupancyPercent / 100, false
	}
	limit := min(cfg.MaxHeapSize*(100-min(100, cfg.G1ReservePercent+cfg.G1HeapWastePercent)), capacity*(100-cfg.G1HeapWastePercent)) / 100
	needed := uint64(o.lengths.predict(c.confidence)*o.rates.predict(c.confidence)) + uint64(o.young)
	return limit - min(limit, needed), true
}

// overTrigger returns the figures that call for a cycle, counting some more bytes as old, or nil.
func (c *Collector) overTrigger(more uint64) world.Figures {
	used := uint64(c.bytes(c.count[oldRegion]+c.count.humongous())) + more
	trigger, predicted := c.trigger()
	if c.cycle != nil || c.stage != youngOnly || used <= trigger {
		return nil
	}
	figures := world.Figures{world.FigureUsed: used, world.FigureTrigger: trigger}
	if !predicted {
		figures[world.FigurePercent] = c.cfg.InitiatingHeapOccupancyPercent
	}
	return figures
}

// considerCycle has the next young pause start one, if old is over the trigger.
func (c *Collector) considerCycle() {
	if figures := c.overTrigger(0); figures != nil && c.wanted == nil {
		c.wanted = &world.CycleStarted{Cause: world.CauseOccupancy, Reason: world.ReasonOccupancy, Figures: figures}
	}
}
