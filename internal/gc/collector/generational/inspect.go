package generational

import (
	"github.com/tenure/tenure/internal/gc/collector/generations"

	"github.com/tenure/tenure/internal/gc/world"
)

// Measure returns the pools and collectors under HotSpot's names.
func (c *Collector) Measure() world.Usage {
	eden, survivor := c.sizes.split(c.sizes.young, 0)
	maxSurvivor := c.sizes.survivor(c.sizes.maxYoung)
	u := world.Usage{
		Initial: c.cfg.InitialHeapSize,
		Max:     c.cfg.MaxHeapSize - uint64(maxSurvivor),
		Pools: []world.PoolUsage{
			generations.Pool("Eden Space", world.EdenPool, &c.Eden, eden, c.sizes.maxEden()),
			generations.Pool("Survivor Space", world.SurvivorPool, &c.From, survivor, maxSurvivor),
			generations.Pool("Tenured Gen", world.OldPool, &c.Old, c.sizes.old, c.sizes.maxOld),
		},
	}
	return c.Total(u, "Copy", "MarkSweepCompact")
}

// Generations returns the addresses of young and old.
func (c *Collector) Generations() []world.Generation { return c.Locate(c.w.Memory) }

// Verify checks the heap, and invariants 2 and 3.
func (c *Collector) Verify() error {
	listed := make(map[uintptr]bool, len(c.remembered.Listed()))
	for _, slot := range c.remembered.Listed() {
		listed[slot] = true
	}
	return c.Check(c.w, c.starts, func(slot uintptr) bool { return c.remembered.Dirty(slot) || listed[slot] })
}
