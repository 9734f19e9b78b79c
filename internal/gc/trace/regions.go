package trace

import (
	"math"
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Region is a space of a heap that has many.
type Region struct {
	*space.Bump
	// Pinned objects stay where they are, and fillers cover the dead ones.
	Pinned bool
}

// PlanRegions is Plan for many spaces, in the order of their addresses. Objects keep their order, and fill each
// region that is not pinned. Those that start in one block go to one region, so a rank can be the new reference itself.
func (s *Slider) PlanRegions(regions []Region) {
	s.ClearWeakRoots() // before fillers are marked
	s.Compaction, s.staying, s.moves, s.tops = Compaction{}, s.staying[:0], s.moves[:0], s.tops[:0]
	s.segments, s.regional = append(s.segments[:0], segment{end: math.MaxUint32}), true
	for _, r := range regions {
		s.Spaces, s.tops = append(s.Spaces, r.Bump), append(s.tops, r.Bottom)
	}
	target := 0
	for i, r := range regions {
		if r.Pinned {
			s.pin(i)
			continue
		}
		for lo, hi := range s.chunks(r.Bump) {
			for lo < hi {
				if !regions[target].Pinned {
					lo = s.placeBlocks(i, target, lo, hi)
				}
				target += bit(lo < hi)
			}
		}
	}
	s.dense = densePrefix{}
	if len(s.moves) > 0 {
		s.dense = densePrefix{object.At(world.HeapBottom), object.At(s.moves[0].lo - world.HeapBottom)}
	}
}

func (s *Slider) pin(i int) {
	in := s.Spaces[i]
	top := s.Scrub(s.starts, in.Bottom, in.Top)
	if s.tops[i] = top; top > in.Bottom {
		s.live.set(in.Bottom, top)
		s.rankFrom(in.Bottom, top, in.Bottom)
		s.staying = append(s.staying, piece{lo: in.Bottom, hi: top, space: i})
	}
}

// Scrub covers the unmarked objects in [lo, hi) with fillers, and returns the end of the last marked one.
func (m *Marker) Scrub(starts space.Starts, lo, hi uintptr) (top uintptr) {
	top = hi
	for at := m.live.nextDead(lo, hi); at < hi; at = m.live.nextDead(at, hi) {
		end := m.live.nextLive(at, hi)
		if m.Cover(starts, at, end); end == hi {
			top = at
		}
		at = end
	}
	return top
}

// rankFrom makes the ranks of [lo, hi) say that its live words follow each other from to.
func (s *Slider) rankFrom(lo, hi, to uintptr) {
	rank := uint32(object.At(to)) - s.live.countBelow(lo)
	words, ranks := s.tables(lo, hi)
	for i, w := range words {
		ranks[i] = rank
		rank += uint32(bits.OnesCount64(w))
	}
}

// placeBlocks gives the target as many of the live objects in [lo, hi) as fit, and returns the first of the others, or hi.
func (s *Slider) placeBlocks(in, target int, lo, hi uintptr) uintptr {
	s.rankFrom(lo, hi, s.tops[target])
	end := hi
	if room := s.Spaces[target].End - s.tops[target]; s.liveBytes(lo, hi) > room {
		block := s.firstMisfit(lo, hi, room) &^ (blockSize - 1)
		for end = lo; end < block; {
			end = s.live.nextLive(end+s.sizeOf(end), hi)
		}
	}
	if lo < end {
		s.addMove(piece{lo: lo, hi: end, space: in}, target)
	}
	return end
}

// EachPlaced visits where the objects of PlanRegions have gone, with the index of the region that they came from.
func (s *Slider) EachPlaced(visit func(from int, lo, hi uintptr)) {
	for _, p := range s.staying {
		visit(p.space, p.lo, p.hi)
	}
	for i := range s.moves {
		p := &s.moves[i]
		visit(p.space, p.to, p.to+p.bytes)
	}
}
