package parallel

import (
	"github.com/tenure/tenure/internal/gc/collector/generations"
	"github.com/tenure/tenure/internal/gc/world"
)

// Describe returns the collector's description.
func Describe() world.Description {
	return world.Description{
		Name: "parallel", Title: "Parallel", Policy: "ParScav:MSC", Flag: "UseParallelGC", Succeeds: []string{"-XX:+UseParallelOldGC"},
		Generational: true, LimitsOverhead: true, CopiesInParallel: true, Motion: world.Slides, Dialect: dialect{}, Settle: settle, New: world.Constructor(New),
		Operations: world.Operations{ForAllocation: "ParallelGCFailedAllocation", Requested: "ParallelGCSystemGC"},
	}
}

// dialect is that of HotSpot's Parallel collector.
type dialect struct{}

func (dialect) Change(e world.HeapChanged, printf world.Printf) {
	printf("PSYoungGen: %v Eden: %v From: %v", e.Of(world.EdenPool, world.SurvivorPool), e.Of(world.EdenPool), e.Of(world.SurvivorPool))
	printf("ParOldGen: %v", e.Of(world.OldPool))
}

func (dialect) Layout(e world.Finished, printf world.Printf) {
	space := func(name string, s world.Extent) {
		printf("  %s space %dK, %d%% used [0x%016x,0x%016x,0x%016x)", name, (s.End-s.Bottom)>>10, (s.Top-s.Bottom)*100/(s.End-s.Bottom), s.Bottom, s.Top, s.End)
	}
	young, old := e.Generations[0], e.Generations[1]
	generations.PrintGeneration(printf, "PSYoungGen     ", young, young.Spaces[:2]...)
	for i, name := range []string{"eden", "from", "to  "} {
		space(name, young.Spaces[i])
	}
	generations.PrintGeneration(printf, "ParOldGen      ", old, old.Spaces...)
	space("object", old.Spaces[0])
}
