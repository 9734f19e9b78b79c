package space

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

const (
	// LargeObject is the size above which an object goes to the large-object
	// space. No buffer is larger.
	LargeObject = 32 << 10
	// crumbSize is the least gap that repays making a buffer of it. Smaller ones
	// are used last.
	crumbSize = 256
	// sweepBlock is how much of the heap is swept at a time.
	sweepBlock = 128 << 10
	// sweepPatience is how many blocks one small request sweeps before it
	// prefers fresh memory, which bounds its delay.
	sweepPatience = 8
	// fewTries is how many gaps of about its size a request looks at, at first.
	fewTries = 4
)

// Marks say which words of the heap were live at the last collection.
type Marks interface {
	// NextLive returns the first live position in [at, limit), or limit.
	NextLive(at, limit uintptr) uintptr
	NextDead(at, limit uintptr) uintptr
}

// Gaps is the space of the collectors that never move an object.
//
// Small objects fill it from the bottom and large ones from the top, so that
// short-lived small objects do not break up the long gaps. Between the two lies
// the wilderness. Each end is swept lazily, a block at a time: sweeping reads
// the marks, never the heap, and lists the gaps between them. A gap that borders
// the wilderness joins it. An end borrows the other's gaps only when nothing
// else fits.
//
// The capacity is a budget of bytes, not a range of addresses.
type Gaps struct {
	bottom, top    uintptr
	low, high      uintptr // the wilderness
	small, large   sweeper
	used, capacity uintptr
	live           uintptr // at the last Reset

	marks  Marks
	warmer *Warmer
	// Sparing refuses small objects the end of the wilderness, so that a collection
	// comes first. Otherwise their survivors would soon pin all of it.
	Sparing bool
	// Poison, if not nil, is called for each gap that sweeping finds.
	Poison func(lo, hi uintptr)
}

// A sweeper has listed the gaps below open. [open, cursor) is the start of the
// next one, and [cursor, end) is unswept.
type sweeper struct {
	open, cursor, end uintptr
	free              freeList
}

// NewGaps commits a range, whose pages cost nothing until they are touched. It
// has no capacity yet.
func NewGaps(warmer *Warmer, tables *mem.Group, bottom, size uintptr) (*Gaps, error) {
	g := &Gaps{bottom: bottom, top: bottom + size, low: bottom, high: bottom + size, warmer: warmer}
	for _, s := range g.sweepers() {
		s.free.nodes = mem.Table[node](tables, size/(2*object.MinSize)+2) // an object lies between two gaps
	}
	return g, warmer.region.Commit(bottom, size)
}

func (g *Gaps) sweepers() [2]*sweeper { return [2]*sweeper{&g.small, &g.large} }

// A Range is the positions in [Lo, Hi).
type Range struct{ Lo, Hi uintptr }

// Ranges returns where small objects and large ones may lie.
func (g *Gaps) Ranges() [2]Range { return [2]Range{{g.bottom, g.low}, {g.high, g.top}} }

// Extents describes the two ends.
func (g *Gaps) Extents() []Extent {
	return []Extent{{"small-object", Bump{g.bottom, g.low, g.high}}, {"large-object", Bump{g.high, g.top, g.top}}}
}

// Used returns the bytes that were live, and those handed out since.
func (g *Gaps) Used() uintptr { return g.used }

// Capacity returns the bound on Used.
func (g *Gaps) Capacity() uintptr { return g.capacity }

// Max returns the bytes reserved.
func (g *Gaps) Max() uintptr { return g.top - g.bottom }

// Room returns the free bytes, without the crumbs that have been found so far.
func (g *Gaps) Room() uintptr { return min(g.capacity, g.Max()-g.small.free.crumbs) - g.used }

// Resize sets the capacity. On a decrease the wilderness goes back to the system.
func (g *Gaps) Resize(capacity uintptr) error {
	if capacity < g.capacity {
		g.SweepAll()
		g.warmer.region.Discard(g.low, g.high-g.low)
		g.warmer.forget(g.low, g.high)
	}
	g.capacity = capacity
	return nil
}

// Reset frees everything but the marked words, of which there are live bytes.
// The marks must not change until the next Reset.
func (g *Gaps) Reset(marks Marks, live uintptr) {
	g.marks, g.used, g.live = marks, live, live
	for i, s := range g.sweepers() {
		r := g.Ranges()[i]
		s.open, s.cursor, s.end = r.Lo, r.Lo, r.Hi
		s.free.reset()
	}
	if g.Poison != nil {
		g.SweepAll()
	}
}

// Buffer returns a gap of between least and most bytes for small objects, or 0.
func (g *Gaps) Buffer(least, most uintptr) (start, end uintptr) {
	if most = min(most, LargeObject, g.capacity-g.used); least > most {
		return 0, 0
	}
	return g.take(&g.small, &g.large, least, most)
}

// Allocate returns the start of size bytes, or 0.
func (g *Gaps) Allocate(size uintptr) (start uintptr) {
	switch {
	case size > g.capacity-g.used:
	case size > LargeObject:
		g.sweepRest(&g.large) // for the best fit
		start, _ = g.take(&g.large, &g.small, size, size)
	default:
		start, _ = g.take(&g.small, &g.large, size, size)
	}
	return start
}

func (g *Gaps) take(own, other *sweeper, least, most uintptr) (start, end uintptr) {
	start, end = g.takeRoomy(own, max(least, min(most, crumbSize)), most)
	if start == 0 {
		g.sweepRest(other) // which may widen the wilderness
		if start, end = own.free.take(least, most); start == 0 {
			start, end = g.takeWild(own, least, most)
		}
	}
	if start == 0 {
		start, end = own.free.takeAny(least, most)
	}
	if start == 0 && !g.spares(own) {
		start, end = other.free.takeAny(least, most)
	}
	g.used += end - start
	return start, end
}

// takeRoomy is the quick search. If it fails, own is wholly swept.
func (g *Gaps) takeRoomy(own *sweeper, least, most uintptr) (start, end uintptr) {
	for swept := 0; ; swept++ {
		if start, end = own.free.take(least, most); start != 0 {
			return start, end
		}
		if own.cursor-own.open >= most {
			own.open += most
			return own.open - most, own.open
		}
		if swept >= sweepPatience && g.high-g.low >= least && !g.spares(own) || !g.sweep(own) {
			return g.takeWild(own, least, most)
		}
	}
}

// spares reports whether an end must do with its own gaps. Small objects leave a
// quarter of what the last collection freed, but always get half of it, so that
// collections do not crowd each other and none is followed by a refusal.
func (g *Gaps) spares(own *sweeper) bool {
	free := g.Max() - g.live
	return g.Sparing && own == &g.small && g.high-g.low < free/4 && g.used-g.live > free/2
}

// Spared returns the free bytes that are being kept for large objects from a request of this size.
func (g *Gaps) Spared(size uintptr) uintptr {
	if size > LargeObject || !g.spares(&g.small) {
		return 0
	}
	return g.high - g.low
}

func (g *Gaps) takeWild(own *sweeper, least, most uintptr) (start, end uintptr) {
	size := min(most, g.high-g.low)
	if size < least || g.spares(own) {
		return 0, 0
	}
	if own == &g.large {
		g.high -= size
		g.warmer.expect(g.high, g.high+size)
		return g.high, g.high + size
	}
	g.low += size
	g.warmer.Follow(Bump{g.bottom, g.low, min(g.high, g.low+g.capacity-g.used)}, size)
	return g.low - size, g.low
}

// Sweep sweeps one block, and reports whether there was one.
func (g *Gaps) Sweep() bool { return g.sweep(&g.small) || g.sweep(&g.large) }

// SweepAll sweeps all that is left.
func (g *Gaps) SweepAll() {
	for g.Sweep() {
	}
}

func (g *Gaps) sweepRest(s *sweeper) {
	for g.sweep(s) {
	}
}

func (g *Gaps) sweep(s *sweeper) bool {
	if s.cursor == s.end {
		return false
	}
	limit := min(s.cursor+sweepBlock, s.end)
	for at := g.marks.NextLive(s.cursor, limit); at < limit; at = g.marks.NextLive(s.open, limit) {
		g.found(s, s.open, at)
		s.open = g.marks.NextDead(at, limit)
	}
	if s.cursor = limit; limit == s.end {
		g.found(s, s.open, limit)
		s.open = limit
	}
	return true
}

func (g *Gaps) found(s *sweeper, lo, hi uintptr) {
	if lo == hi {
		return
	}
	if g.Poison != nil {
		g.Poison(lo, hi)
	}
	switch {
	case hi == g.low:
		g.low = lo
	case lo == g.high:
		g.high = hi
	default:
		s.free.add(lo, hi)
	}
}

// LargestGap returns the size of the largest object that has a place.
func (g *Gaps) LargestGap() uintptr {
	g.SweepAll()
	largest := g.high - g.low
	for _, s := range g.sweepers() {
		for lo, hi := range s.free.gaps() {
			largest = max(largest, hi-lo)
		}
	}
	return largest
}

// InUse returns a test of whether no part of [lo, hi), which lies in one of the
// Ranges, could be handed out. It holds until the space next changes.
func (g *Gaps) InUse() func(lo, hi uintptr) bool {
	var free []Range
	for _, s := range g.sweepers() {
		if s.open < s.cursor {
			free = append(free, Range{s.open, s.cursor})
		}
		for lo, hi := range s.free.gaps() {
			free = append(free, Range{lo, hi})
		}
	}
	slices.SortFunc(free, func(a, b Range) int { return int(a.Lo - b.Lo) })
	return func(lo, hi uintptr) bool {
		for _, s := range g.sweepers() {
			if from, to := max(lo, s.cursor), min(hi, s.end); from < to && g.marks.NextDead(from, to) < to {
				return false
			}
		}
		i, _ := slices.BinarySearchFunc(free, lo+1, func(r Range, at uintptr) int { return int(r.Hi - at) })
		return i == len(free) || free[i].Lo >= hi
	}
}
