// Package parallel is a generational collector whose pauses use every processor, with the
// policy of HotSpot's Parallel collector in JDK 17.
//
// It has Serial's spaces, but in address order they are old, eden and the two survivor spaces, and
// their sizes follow the program: after each collection an adaptive policy moves the boundaries
// towards a pause goal, then a throughput goal, then a smaller heap. It does not wait for a promotion
// to fail: a full collection runs in place of a young one if old has less room than is usually promoted.
//
// Invariants:
//
//  1. Between collections the survivor space "to" is empty, unless a full
//     collection could not empty it; then no young collection goes ahead.
//  2. Every slot in old that refers to a young object lies on a dirty card.
//  3. Old has no gaps, and the references of its dead objects are valid.
//  4. The survivor spaces never overlap, but there may be unused memory between the young spaces:
//     an occupied one cannot be moved.
package parallel

import (
	"errors"
	"fmt"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/collector/generations"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// grain divides the size of every space.
const grain = trace.ZoneSize

// Collector is a world.Collector.
type Collector struct {
	w   *world.World
	cfg *world.Config
	generations.Spaces
	sizes   generations.Sizes
	initial struct{ eden, survivor uintptr }

	region *mem.Region
	warmer *space.Warmer
	tables mem.Group
	cards  barrier.Table
	starts space.Starts
	zones  *trace.Zones
	copier *trace.Copier
	slider *trace.Slider

	policy      *policy
	tenuringAge int
	// marched counts the small objects that have been born in old since a full collection left eden no room.
	marched int
	// youngKept and oldKept are what was in use after the last collection.
	youngKept, oldKept uintptr

	fullCount, lastMaximum uint64 // the number of the last that left nothing dead
	stressCount            uint64
}

// New reserves the heap, whose size w.Config must have resolved, and resolves the sizes of the generations there.
func New(w *world.World) (*Collector, error) {
	c := &Collector{w: w, cfg: &w.Config, tenuringAge: int(w.Config.MaxTenuringThreshold)}
	if c.cfg.UseAdaptiveSizePolicy && !c.fixedTenuring() {
		c.tenuringAge = int(c.cfg.InitialTenuringThreshold)
	}
	c.sizes = generations.Divide(w, grain)
	w.Facts = []string{fmt.Sprintf("Parallel Workers: %d", c.cfg.ParallelGCThreads)}
	var err error
	if c.region, err = w.Reserve(); err != nil {
		return nil, err
	}
	c.warmer = space.NewWarmer(c.region)
	c.warmer.PreTouch = c.cfg.AlwaysPreTouch
	c.OldArea = space.NewArea(c.warmer, world.HeapBottom, c.sizes.MaxOld)
	c.YoungArea = space.NewArea(c.warmer, c.OldArea.Limit, c.sizes.MaxYoung)
	c.preferHugePages()

	limit := c.YoungArea.Limit
	c.cards, c.starts, c.zones = barrier.NewTable(&c.tables, limit), space.NewStarts(&c.tables, limit), trace.NewZones(&c.tables)
	c.copier = trace.NewCopier(w, c.zones, c.cards, c.starts)
	c.slider = trace.NewSlider(trace.NewMarker(w, &c.tables, limit), c.starts, &c.tables, limit)
	c.Old = space.NewBump(c.OldArea.Bottom, 0)
	if c.tables.Err() != nil || c.YoungArea.Resize(c.sizes.Young) != nil || !c.resizeOld(c.sizes.Old) {
		_ = c.Close()
		return nil, world.ReserveError(c.cfg.MaxHeapSize)
	}
	c.initial.survivor = share(c.sizes.Young, c.cfg.InitialSurvivorRatio)
	c.initial.eden = c.sizes.Young - 2*c.initial.survivor
	c.Eden = space.NewBump(c.YoungArea.Bottom, c.initial.eden)
	c.To = space.NewBump(c.Eden.End, c.initial.survivor)
	c.From = space.NewBump(c.To.End, c.initial.survivor)
	c.policy = newPolicy(c.cfg, c.initial.eden, min(c.initial.eden, c.sizes.Old), c.initial.survivor)
	return c, nil
}

// settle gives the flags that were left out this collector's defaults.
func settle(cfg *world.Config) error {
	if initial, most := cfg.InitialTenuringThreshold, cfg.MaxTenuringThreshold; cfg.IsGiven("InitialTenuringThreshold") && initial > most {
		return fmt.Errorf("MaxTenuringThreshold (%[2]d) must be greater than or equal to InitialTenuringThreshold (%[1]d)\n"+
			"InitialTenuringThreshold (%[1]d) must be less than or equal to MaxTenuringThreshold (%[2]d)", initial, most)
	}
	if cfg.UseAdaptiveSizePolicy {
		cfg.Default("MinHeapFreeRatio", &cfg.MinHeapFreeRatio, 0)
		cfg.Default("MaxHeapFreeRatio", &cfg.MaxHeapFreeRatio, 100)
	}
	if cfg.IsGiven("SurvivorRatio") {
		cfg.Default("InitialSurvivorRatio", &cfg.InitialSurvivorRatio, cfg.SurvivorRatio+2)
		cfg.Default("MinSurvivorRatio", &cfg.MinSurvivorRatio, cfg.SurvivorRatio+2)
	}
	cfg.Default("MarkSweepDeadRatio", &cfg.MarkSweepDeadRatio, 1)
	cfg.InitialSurvivorRatio, cfg.MinSurvivorRatio = max(cfg.InitialSurvivorRatio, 3), max(cfg.MinSurvivorRatio, 3)
	cfg.InitialTenuringThreshold = min(cfg.InitialTenuringThreshold, cfg.MaxTenuringThreshold)
	return nil
}

// fixedTenuring reports whether objects are promoted always or never.
func (c *Collector) fixedTenuring() bool {
	return c.cfg.MaxTenuringThreshold == 0 || c.cfg.MaxTenuringThreshold > object.MaxAge
}

// share returns the size of a survivor space that has a part of a young generation.
func share(young uintptr, ratio uint64) uintptr {
	return max(grain, mem.AlignDown(young/uintptr(ratio), grain))
}

// Barrier describes the card mark.
func (c *Collector) Barrier() barrier.Barrier { return c.cards.Barrier() }

// Close unmaps the heap.
func (c *Collector) Close() error {
	c.warmer.Stop()
	return errors.Join(c.region.Close(), c.tables.Close())
}

// Totals returns the figures of the whole heap.
func (c *Collector) Totals() world.MemoryUsage {
	idle := c.To.Capacity()
	if c.cfg.UseAdaptiveSizePolicy {
		idle = share(c.sizes.MaxYoung, c.cfg.MinSurvivorRatio)
	}
	u := c.Sum(c.cfg.InitialHeapSize, c.cfg.MaxHeapSize-uint64(idle))
	u.Max = max(u.Max, u.Committed)
	return u
}

// Measure returns the pools and collectors under HotSpot's names.
func (c *Collector) Measure() ([]world.PoolUsage, []world.CollectorUsage) {
	return c.Measured("PS Scavenge", "PS MarkSweep",
		generations.Pool("PS Eden Space", world.EdenPool, &c.Eden, c.initial.eden, c.maxEden(c.sizes.MaxYoung)),
		generations.Pool("PS Survivor Space", world.SurvivorPool, &c.From, c.initial.survivor, 0),
		generations.Pool("PS Old Gen", world.OldPool, &c.Old, c.sizes.Old, c.sizes.MaxOld),
	)
}

// maxEden returns what the survivor spaces leave of a young generation.
func (c *Collector) maxEden(young uintptr) uintptr {
	return young - min(young, c.From.Capacity()+c.To.Capacity())
}

// Generations returns the addresses of young and old.
func (c *Collector) Generations() []world.Generation { return c.Locate(c.w.Memory) }

// Verify checks the heap, and invariants 2 and 3.
func (c *Collector) Verify() error { return c.Check(c.w, c.starts, c.cards.Dirty) }
