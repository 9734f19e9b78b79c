package generational

import (
	"github.com/tenure/tenure/internal/gc/collector/generations"

	"github.com/tenure/tenure/internal/gc/world"
)

// Totals returns the figures of the whole heap.
func (c *Collector) Totals() world.MemoryUsage {
	return c.Sum(c.cfg.InitialHeapSize, c.cfg.MaxHeapSize-uint64(c.sizes.survivor(c.sizes.maxYoung)))
}

// Measure returns the pools and collectors under HotSpot's names.
func (c *Collector) Measure() ([]world.PoolUsage, []world.CollectorUsage) {
	eden, survivor := c.sizes.split(c.sizes.young, 0)
	return c.Measured("Copy", "MarkSweepCompact",
		generations.Pool("Eden Space", world.EdenPool, &c.Eden, eden, c.sizes.maxEden()),
		generations.Pool("Survivor Space", world.SurvivorPool, &c.From, survivor, c.sizes.survivor(c.sizes.maxYoung)),
		generations.Pool("Tenured Gen", world.OldPool, &c.Old, c.sizes.old, c.sizes.maxOld),
	)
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
