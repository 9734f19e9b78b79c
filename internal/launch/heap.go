package launch

import (
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// applyRAMPercentages turns shares of memory into heap sizes, where those were not given.
func (s *settings) applyRAMPercentages() {
	h := &s.config.Heap
	share := func(percent float64) uint64 { return min(uint64(float64(mem.Physical())*percent/100), world.MaxHeap) }
	// A share too small to boot in counts as the least that java would choose.
	const least = 8 << 20
	if h.MaxHeapSize == 0 && s.flag("MaxRAMPercentage").origin != "" {
		h.MaxHeapSize = max(share(s.maxRAMPercent), h.InitialHeapSize, least)
	}
	if h.InitialHeapSize == 0 && s.flag("InitialRAMPercentage").origin != "" {
		limit := h.MaxHeapSize
		if limit == 0 {
			limit = share(s.maxRAMPercent)
		}
		h.InitialHeapSize = min(max(share(s.initialRAMPercent), least), limit)
	}
}

// adopt takes the values that the heap has settled on as the flags' final ones.
func (s *settings) adopt(resolved world.Config) {
	s.config.Heap = resolved
	for _, name := range []string{"MaxHeapSize", "InitialHeapSize", "NewSize", "MaxNewSize"} {
		if f := s.flag(name); f.origin == "" {
			f.origin = ergonomic
		}
	}
}
