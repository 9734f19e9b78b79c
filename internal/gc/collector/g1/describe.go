package g1

import (
	"github.com/tenure/tenure/internal/gc/world"
)

// Describe returns the collector's description.
func Describe() world.Description {
	return world.Description{
		Name: "g1", Title: "G1", Policy: "GarbageFirst", Flag: "UseG1GC", ServerDefault: true,
		Generational: true, Regions: true, CopiesInParallel: true, CycleCounters: true, Motion: world.Slides, Dialect: dialect{}, New: world.Constructor(New),
		Operations: world.Operations{ForAllocation: "G1CollectForAllocation", Requested: "G1CollectFull", Step: "G1Concurrent"},
	}
}

// dialect is that of HotSpot's G1.
type dialect struct{}

// Change has nothing to add to logRegions.
func (dialect) Change(world.HeapChanged, world.Printf) {}

func (dialect) Layout(e world.Finished, printf world.Printf) {
	g, size := e.Generations[0], e.RegionSize
	var young, survivors uint64
	for _, s := range g.Spaces {
		if s.Role.Young() {
			young++
		}
		if s.Role == world.SurvivorPool {
			survivors++
		}
	}
	printf(" %-20s total %dK, used %dK [0x%016x, 0x%016x)", "garbage-first heap", e.Usage.Committed>>10, e.Usage.Used>>10, g.Bottom, g.Limit)
	printf("  region size %dK, %d young (%dK), %d survivors (%dK)", size>>10, young, young*size>>10, survivors, survivors*size>>10)
}

// logRegions gives the ages, and compares the regions of each kind with their number before a collection.
func (c *Collector) logRegions(gc *world.Collection, before counts) {
	gc.LogAges(&c.ages, c.threshold)
	now := c.count
	gc.Logf(world.TopicHeap, "Eden regions: %d->%d(%d)", before[edenRegion], now[edenRegion], c.youngTarget-now[survivorRegion])
	gc.Logf(world.TopicHeap, "Survivor regions: %d->%d(%d)", before[survivorRegion], now[survivorRegion], c.maxSurvivors)
	gc.Logf(world.TopicHeap, "Old regions: %d->%d", before[oldRegion], now[oldRegion])
	gc.Logf(world.TopicHeap, "Archive regions: 0->0")
	gc.Logf(world.TopicHeap, "Humongous regions: %d->%d", before.humongous(), now.humongous())
}
