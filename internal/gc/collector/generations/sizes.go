// Package generations has what the collectors with a young and an old generation of
// one piece each have in common: how the heap is divided, and how its spaces are reported and checked.
package generations

import (
	"cmp"
	"fmt"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// youngSpaces is eden and the two survivor spaces, each of which needs a grain.
const youngSpaces = 3

// Sizes holds the least, the initial and the largest size of each generation.
type Sizes struct{ MinYoung, Young, MaxYoung, MinOld, Old, MaxOld uintptr }

// Divide divides the heap as HotSpot does, in multiples of grain, and writes the result to
// the Config. A young generation that leaves too little for old is cut down if the
// heap's size was given, and otherwise enlarges the heap.
func Divide(w *world.World, grain uint64) Sizes {
	cfg, minYoung := &w.Config, youngSpaces*grain
	warn := func(text string) { w.Publish(world.Warning{Text: text}) }
	young, maxYoung := boundYoung(cfg, grain, warn)
	oldGiven := cfg.OldSize != 0
	old := max(mem.AlignDown(min(cmp.Or(cfg.OldSize, world.DefaultOldSize), 1<<62), grain), grain)
	if least := young + old; least > cfg.MaxHeapSize {
		if w.SizeGiven {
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
	if cfg.MinHeapSize == cfg.MaxHeapSize {
		minYoung = young
	} else if youngChosen {
		minYoung = max(minYoung, min(young, cfg.MinHeapSize-grain))
	}
	minOld := min(old, max(grain, cfg.MinHeapSize-min(minYoung, cfg.MinHeapSize)))
	if !oldGiven {
		minOld = grain
	}
	return Sizes{uintptr(minYoung), uintptr(young), uintptr(maxYoung), uintptr(minOld), uintptr(old), uintptr(maxOld)}
}

// boundYoung aligns NewSize and MaxNewSize, and keeps them within the heap and
// in order. The maximum is 0 if it is unset.
func boundYoung(cfg *world.Config, grain uint64, warn func(string)) (young, maxYoung uint64) {
	young = cfg.NewSize
	if young == 0 {
		young = world.DefaultNewSize
	} else if young >= cfg.InitialHeapSize {
		warn("NewSize was set larger than initial heap size, will use initial heap size.")
		young = cfg.InitialHeapSize - grain
	}
	young = max(youngSpaces*grain, mem.AlignDown(young, grain))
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
