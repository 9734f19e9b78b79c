package whole

import "github.com/tenure/tenure/internal/gc/world"

const poolName = "Heap"

// Describe completes the description of a collector that embeds a Heap.
func Describe(d world.Description) world.Description {
	d.Dialect, d.CycleCounters = dialect{}, true
	return d
}

type dialect struct{}

func (dialect) Change(e world.HeapChanged, printf world.Printf) {
	printf("%s: %v", poolName, e.Of(world.WholePool))
}

func (dialect) Layout(e world.Finished, printf world.Printf) {
	g := e.Generations[0]
	printf(" %-20s total %dK, used %dK [0x%016x, 0x%016x)", "whole heap", e.Usage.Committed>>10, e.Usage.Used>>10, g.Bottom, g.Limit)
	for _, s := range g.Spaces {
		printf("  %s space, objects in %dK [0x%016x, 0x%016x)", s.Name, (s.Top-s.Bottom)>>10, s.Bottom, s.Top)
	}
}
