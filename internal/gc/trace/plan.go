package trace

import (
	"iter"
	"math"
	"math/bits"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Compaction says how marked objects are packed. They keep their order, and
// fill each space until one does not fit; that one starts the next space.
type Compaction struct {
	Spaces []*space.Bump
	// DeadBudget is how many dead bytes may stay at the bottom of the first
	// space, to save moving what lies above them.
	DeadBudget uintptr
	// Grain, if not 0, moves the later spaces' objects into the first only by whole ranges of that size.
	Grain uintptr
	// Lift packs the objects above the first space's top instead, so that every
	// one moves. They must all fit there.
	Lift bool
}

// A Slider compacts what a Marker marked (Kermany and Petrank 2006).
//
// An object's rank is the number of live words that move and come before it: a
// table entry for its block plus a count of bits. Its new address is its rank
// plus a constant for the space that it goes to. No forwarding address is
// stored in an object, so one pass can both update and move them.
type Slider struct {
	*Marker
	Compaction
	starts space.Starts
	ranks  blockRanks

	regional bool // objects that stay may have been young, so their starts are not on record
	dense    densePrefix
	// segments has an entry for each space that receives objects.
	segments       []segment
	tops           []uintptr // of the spaces, afterwards
	staying, moves []piece
	progress       progress
}

// A densePrefix is the bottom of the first space, which stays where it is.
type densePrefix struct{ start, words object.Ref }

// moves returns 1 if a reference will change, and otherwise 0.
func (d densePrefix) moves(r object.Ref) int {
	return bit(r != object.Null) & bit(r-d.start >= d.words)
}

// A segment maps the ranks below end to the references rank + shift.
type segment struct{ end, shift uint32 }

// A piece is a unit of work: the live objects in [lo, hi), which start in one
// chunk and go to consecutive addresses.
type piece struct {
	lo, hi uintptr
	to     uintptr // 0 if they stay
	bytes  uintptr // that move
	space  int     // the index of the one that it lies in
	after  int     // how many of the first moves must be over before this one
	moved  uint32  // a flag of progress
}

// NewSlider maps the table for a heap that ends at the offset limit. The slider
// keeps starts true for every object that it moves.
func NewSlider(m *Marker, starts space.Starts, tables *mem.Group, limit uintptr) *Slider {
	ranks := blockRanks{unsafe.SliceData(mem.Table[uint32](tables, limit/blockSize+1))}
	s := &Slider{Marker: m, starts: starts, ranks: ranks}
	s.progress.init()
	return s
}

// Warm faults in the tables for the used part of a large space. One system call
// costs far less than a fault to read each page and another to write it.
func (s *Slider) Warm(in *space.Bump) {
	if in.Used() >= bytesPerWorker {
		words, ranks := s.tables(in.Bottom, in.Top)
		mem.Populate(words)
		mem.Populate(ranks)
	}
}

// Release gives back the tables for a range that the heap has given up.
func (s *Slider) Release(lo, hi uintptr) {
	words, ranks := s.tables(lo, hi)
	mem.Discard(words)
	mem.Discard(ranks)
}

func (s *Slider) tables(lo, hi uintptr) (words []uint64, ranks []uint32) {
	words = s.live.span(lo, hi)
	return words, unsafe.Slice(s.ranks.of(lo), len(words))
}

// Live returns the marked bytes of a space.
func (m *Marker) Live(s *space.Bump) uintptr {
	words := 0
	for _, w := range m.live.span(s.Bottom, s.Top) {
		words += bits.OnesCount64(w)
	}
	if bitIndex(s.Top) != 0 { // what lies above may be black
		words -= bits.OnesCount64(*m.live.word(s.Top) >> bitIndex(s.Top))
	}
	return uintptr(words) * object.WordSize
}

// IsLive reports whether the word at a position was marked.
func (m *Marker) IsLive(at uintptr) bool { return m.live.isSet(at) }

// EachLive visits the runs of marked words in [lo, hi).
func (m *Marker) EachLive(lo, hi uintptr, visit func(lo, hi uintptr)) {
	for at := m.live.nextLive(lo, hi); at < hi; {
		end := m.live.nextDead(at, hi)
		visit(at, end)
		at = m.live.nextLive(end, hi)
	}
}

// Plan computes every live object's new address.
func (s *Slider) Plan(c Compaction) {
	s.Compaction = c
	first := c.Spaces[0]
	denseEnd, to := first.Bottom, first.Top
	if !c.Lift {
		denseEnd = s.keepDensePrefix(first)
		to = denseEnd
	}
	s.dense = densePrefix{object.At(first.Bottom), object.At(denseEnd - first.Bottom)}
	s.countRanks(denseEnd)

	s.staying, s.moves = s.staying[:0], s.moves[:0]
	s.segments = append(s.segments[:0], segment{math.MaxUint32, uint32(object.At(to))})
	s.tops = append(s.tops[:0], to)
	for i, from := range c.Spaces {
		grainEnd := from.Bottom
		for lo, hi := range s.chunks(from) {
			if c.Grain != 0 && i > 0 && len(s.tops) == 1 && lo >= grainEnd {
				if grainEnd = min(mem.AlignDown(lo, c.Grain)+c.Grain, from.Top); s.liveBytes(lo, grainEnd) > first.End-s.tops[0] {
					s.startNextSpace(lo)
				}
			}
			if i == 0 && lo < denseEnd {
				s.staying = append(s.staying, piece{lo: lo, hi: min(hi, denseEnd)})
				lo = s.live.nextLive(denseEnd, hi)
			}
			s.place(i, lo, hi)
		}
	}
}

// chunks yields, for each chunk of a space in which live objects start, the start of the first and a bound for the last.
func (s *Slider) chunks(in *space.Bump) iter.Seq2[uintptr, uintptr] {
	return func(yield func(lo, hi uintptr) bool) {
		for chunk := in.Bottom; chunk < in.Top; chunk += ChunkSize {
			hi := min(chunk+ChunkSize, in.Top)
			lo := s.live.nextLive(s.pastOverhang(chunk), hi)
			if lo == hi {
				continue
			}
			if hi < in.Top {
				hi = s.pastOverhang(hi)
			}
			if !yield(lo, hi) {
				return
			}
		}
	}
}

func (s *Slider) pastOverhang(chunk uintptr) uintptr {
	return chunk + uintptr(s.overhang[chunk/ChunkSize])*object.WordSize
}

// keepDensePrefix covers dead runs with fillers while the budget lasts, and
// returns the start of the first one that must go.
func (s *Slider) keepDensePrefix(in *space.Bump) uintptr {
	at, budget := in.Bottom, s.DeadBudget
	for {
		at = s.live.nextDead(at, in.Top)
		end := s.live.nextLive(at, in.Top)
		if at == end || end-at > budget {
			return at
		}
		s.Cover(s.starts, at, end)
		budget -= end - at
		at = end
	}
}

// Cover turns dead objects into a filler that a walk from any card can step over.
func (m *Marker) Cover(starts space.Starts, lo, hi uintptr) {
	if m.world.Config.StressGC != 0 {
		m.Poison(lo, hi)
	}
	m.Fill(lo, hi)
	starts.Record(lo, hi)
}

func (s *Slider) countRanks(denseEnd uintptr) {
	rank := -s.live.countBelow(denseEnd)
	for i, in := range s.Spaces {
		lo := in.Bottom
		if i == 0 {
			lo = denseEnd
		}
		words, ranks := s.tables(lo, in.Top)
		for j, w := range words {
			ranks[j] = rank
			rank += uint32(bits.OnesCount64(w))
		}
	}
}

// blockRanks holds the rank of each block's first word.
type blockRanks struct{ table *uint32 }

func (r blockRanks) of(at uintptr) *uint32 {
	return (*uint32)(unsafe.Add(unsafe.Pointer(r.table), at/blockSize*4))
}

func (s *Slider) rank(at uintptr) uint32 { return *s.ranks.of(at) + s.live.countBelow(at) }

// place finds room for the live objects in [lo, hi), where lo is live.
func (s *Slider) place(in int, lo, hi uintptr) {
	for lo < hi {
		target := len(s.tops) - 1
		room := s.Spaces[target].End - s.tops[target]
		end := hi
		if s.liveBytes(lo, hi) > room {
			end = s.firstMisfit(lo, hi, room)
		}
		if lo < end {
			s.addMove(piece{lo: lo, hi: end, space: in}, target)
		}
		if lo = end; lo < hi {
			s.startNextSpace(lo)
		}
	}
}

// startNextSpace sends the live objects from one on to the space after the one that is being filled.
func (s *Slider) startNextSpace(at uintptr) {
	rank, bottom := s.rank(at), s.Spaces[len(s.tops)].Bottom
	s.segments[len(s.tops)-1].end = rank
	s.segments = append(s.segments, segment{math.MaxUint32, uint32(object.At(bottom)) - rank})
	s.tops = append(s.tops, bottom)
}

func (s *Slider) liveBytes(lo, hi uintptr) uintptr {
	last := hi - object.WordSize // hi itself may have no rank
	return uintptr(s.rank(last)+uint32(bit(s.live.isSet(last)))-s.rank(lo)) * object.WordSize
}

func (s *Slider) firstMisfit(at, hi, room uintptr) uintptr {
	for size := s.sizeOf(at); size <= room; size = s.sizeOf(at) {
		room -= size
		at = s.live.nextLive(at+size, hi)
	}
	return at
}

// addMove appends a piece, which must wait for the earlier pieces that lie
// where it goes.
func (s *Slider) addMove(p piece, target int) {
	p.to, p.bytes = s.tops[target], s.liveBytes(p.lo, p.hi)
	s.tops[target] += p.bytes
	if n := len(s.moves); n > 0 {
		p.after = s.moves[n-1].after
	}
	for ; p.after < len(s.moves); p.after++ {
		if q := &s.moves[p.after]; q.space > target || q.space == target && q.lo >= s.tops[target] {
			break
		}
	}
	s.moves = append(s.moves, p)
}
