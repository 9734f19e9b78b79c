package gclog

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/world"
)

// DescribeHeap prints the spaces and metaspace, one line with each call of printf.
func DescribeHeap(e world.Finished, printf func(format string, args ...any)) {
	if whole := e.Generations[0]; len(e.Generations) == 1 {
		printf(" %-20s total %dK, used %dK [0x%016x, 0x%016x)", "whole heap", e.Usage.Committed>>10, e.Usage.Used>>10, whole.Bottom, whole.Limit)
		for _, s := range whole.Spaces {
			printf("  %s space, objects in %dK [0x%016x, 0x%016x)", s.Name, (s.Top-s.Bottom)>>10, s.Bottom, s.Top)
		}
	} else {
		describeGenerations(e.Generations[0], e.Generations[1], printf)
	}
	m := e.Metaspace
	printf(" Metaspace       used %dK, committed %dK, reserved %dK", m.Used>>10, m.Committed>>10, m.Reserved>>10)
	printf("  class space    used %dK, committed %dK, reserved %dK", m.ClassUsed>>10, m.ClassCommitted>>10, m.ClassReserved>>10)
}

func describeGenerations(young, old world.Generation, printf func(string, ...any)) {
	generation := func(name string, g world.Generation, occupied ...world.Extent) {
		var capacity, used uint64
		for _, s := range occupied {
			capacity, used = capacity+s.End-s.Bottom, used+s.Top-s.Bottom
		}
		printf(" %-20s total %dK, used %dK [0x%016x, 0x%016x, 0x%016x)", name, capacity>>10, used>>10, g.Bottom, g.End, g.Limit)
	}
	space := func(name string, s world.Extent, more string) {
		printf("  %s space %dK, %3d%% used [0x%016x, 0x%016x, %s0x%016x)",
			name, (s.End-s.Bottom)>>10, (s.Top-s.Bottom)*100/max(s.End-s.Bottom, 1), s.Bottom, s.Top, more, s.End)
	}
	generation("def new generation", young, young.Spaces[:2]...)
	for i, name := range []string{"eden", "from", "to  "} {
		space(name, young.Spaces[i], "")
	}
	generation("tenured generation", old, old.Spaces...)
	// Old has a fourth address: the first card boundary at or above its top.
	const card = 1 << barrier.CardShift
	space(" the", old.Spaces[0], fmt.Sprintf("0x%016x, ", (old.Spaces[0].Top+card-1)&^(card-1)))
}
