package generational

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/collector/generations"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Describe returns the collector's description.
func Describe() world.Description {
	return world.Description{
		Name: "generational", Title: "Serial", Policy: "Copy:MSC",
		Flag:         "UseSerialGC",
		Generational: true, Motion: world.Slides, Dialect: dialect{}, New: world.Constructor(New),
	}
}

// dialect is that of HotSpot's Serial collector.
type dialect struct{}

func (dialect) Change(e world.HeapChanged, printf world.Printf) {
	printf("DefNew: %v Eden: %v From: %v", e.Of(world.EdenPool, world.SurvivorPool), e.Of(world.EdenPool), e.Of(world.SurvivorPool))
	printf("Tenured: %v", e.Of(world.OldPool))
}

func (dialect) Layout(e world.Finished, printf world.Printf) {
	space := func(name string, s world.Extent, more string) {
		printf("  %s space %dK, %3d%% used [0x%016x, 0x%016x, %s0x%016x)",
			name, (s.End-s.Bottom)>>10, (s.Top-s.Bottom)*100/max(s.End-s.Bottom, 1), s.Bottom, s.Top, more, s.End)
	}
	young, old := e.Generations[0], e.Generations[1]
	generations.PrintGeneration(printf, "def new generation  ", young, young.Spaces[:2]...)
	for i, name := range []string{"eden", "from", "to  "} {
		space(name, young.Spaces[i], "")
	}
	generations.PrintGeneration(printf, "tenured generation  ", old, old.Spaces...)
	// Old has a fourth address: the first card boundary at or above its top.
	space(" the", old.Spaces[0], fmt.Sprintf("0x%016x, ", mem.AlignUp(old.Spaces[0].Top, barrier.CardSize)))
}
