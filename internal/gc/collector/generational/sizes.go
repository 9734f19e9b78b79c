package generational

import (
	"cmp"
	"fmt"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

const (
	// grain divides the initial sizes of the generations and of their spaces.
	grain = 64 << 10
	// minYoung is a grain for each young space.
	minYoung = 3 * grain
)

// sizes holds the initial and the largest size of each generation.
type sizes struct {
	young, maxYoung, old, maxOld uintptr
	survivorRatio                uint64
}

// sizeGenerations divides the heap as HotSpot does, and writes the result to
// cfg. A young generation that leaves too little for old is cut down if the
// heap's size was given, and otherwise enlarges the heap.
func sizeGenerations(cfg *world.Config, heapSizeGiven bool, warn func(string)) sizes {
	young, maxYoung := boundYoung(cfg, warn)
	oldGiven := cfg.OldSize != 0
	old := max(mem.AlignDown(min(cmp.Or(cfg.OldSize, world.DefaultOldSize), 1<<62), grain), grain)
	if least := young + old; least > cfg.MaxHeapSize {
		if heapSizeGiven {
			share := float64(cfg.MaxHeapSize) / float64(least)
			young = max(minYoung, mem.AlignDown(uint64(float64(young)*share), grain))
			old = cfg.MaxHeapSize - young
		} else {
			cfg.MaxHeapSize = mem.AlignUp(least, world.HeapAlignment)
		}
	}
	youngChosen := cfg.NewSize != 0
	if rest := cfg.InitialHeapSize - old; oldGiven && !youngChosen && old+minYoung <= cfg.InitialHeapSize && rest <= cmp.Or(maxYoung, rest) {
		young = rest
	}

	byRatio := func(heap uint64) uint64 { return mem.AlignDown(heap/(min(cfg.NewRatio, heap)+1), grain) }
	if maxYoung == 0 {
		maxYoung = max(byRatio(cfg.MaxHeapSize), young)
	}
	switch fixed := cfg.MaxHeapSize == cfg.InitialHeapSize; {
	case fixed && youngChosen:
		maxYoung = young
	case fixed:
		young = maxYoung
	case !youngChosen:
		young = min(max(byRatio(cfg.InitialHeapSize), young), maxYoung)
	}

	maxOld := cfg.MaxHeapSize - maxYoung
	if !oldGiven {
		old = min(max(cfg.InitialHeapSize, young+grain)-young, maxOld)
	} else if old > maxOld {
		warn(fmt.Sprintf("Inconsistency between maximum heap size and maximum generation sizes: using maximum heap = %d, "+
			"-XX:OldSize flag is being ignored", cfg.MaxHeapSize))
		old = maxOld
	}
	if young+old != cfg.InitialHeapSize {
		warn("Inconsistency between generation sizes and heap size, resizing the generations to fit the heap.")
		young = max(min(cfg.InitialHeapSize-min(old, cfg.InitialHeapSize), maxYoung), minYoung)
		old = cfg.InitialHeapSize - young
	}
	cfg.NewSize, cfg.MaxNewSize, cfg.OldSize = young, maxYoung, old
	cfg.MinHeapDeltaBytes = mem.AlignUp(min(cfg.MinHeapDeltaBytes, 1<<62), grain)
	return sizes{uintptr(young), uintptr(maxYoung), uintptr(old), uintptr(maxOld), cfg.SurvivorRatio}
}

// boundYoung aligns NewSize and MaxNewSize, and keeps them within the heap and
// in order. The maximum is 0 if it is unset.
func boundYoung(cfg *world.Config, warn func(string)) (young, maxYoung uint64) {
	young = cfg.NewSize
	if young == 0 {
		young = world.DefaultNewSize
	} else if young >= cfg.InitialHeapSize {
		warn("NewSize was set larger than initial heap size, will use initial heap size.")
		young = cfg.InitialHeapSize - grain
	}
	young = max(minYoung, mem.AlignDown(young, grain))
	switch {
	case cfg.MaxNewSize == 0:
		return young, 0
	case cfg.MaxNewSize >= cfg.MaxHeapSize:
		maxYoung = cfg.MaxHeapSize - grain
		warn(fmt.Sprintf("MaxNewSize (%dk) is equal to or greater than the entire heap (%dk).  "+
			"A new max generation size of %dk will be used.", cfg.MaxNewSize>>10, cfg.MaxHeapSize>>10, maxYoung>>10))
		return young, maxYoung
	default:
		return young, max(young, mem.AlignDown(cfg.MaxNewSize, grain))
	}
}

// survivor returns the size of one survivor space by the ratio alone.
func (s *sizes) survivor(young uintptr) uintptr {
	return max(grain, mem.AlignDown(young/uintptr(min(s.survivorRatio, uint64(young))+2), grain))
}

func (s *sizes) maxEden() uintptr { return s.maxYoung - 2*s.survivor(s.maxYoung) }

// split divides a young generation whose eden already holds edenUsed bytes.
// Rounding must neither cut those off nor take eden past its maximum.
func (s *sizes) split(young, edenUsed uintptr) (eden, survivor uintptr) {
	survivor = max(s.survivor(young), (max(young, s.maxEden())-s.maxEden())/2)
	if young-2*survivor < edenUsed {
		survivor = max(grain, mem.AlignDown((young-mem.AlignUp(edenUsed, grain))/2, grain))
	}
	return young - 2*survivor, survivor
}
