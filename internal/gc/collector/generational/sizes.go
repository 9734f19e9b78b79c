package generational

import (
	"github.com/tenure/tenure/internal/gc/collector/generations"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// grain divides the initial sizes of the generations and of their spaces.
const grain = 64 << 10

// sizes holds the initial and the largest size of each generation.
type sizes struct {
	young, maxYoung, old, maxOld uintptr
	survivorRatio                uint64
}

func sizeGenerations(w *world.World) sizes {
	s := generations.Divide(w, grain)
	return sizes{s.Young, s.MaxYoung, s.Old, s.MaxOld, w.Config.SurvivorRatio}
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
