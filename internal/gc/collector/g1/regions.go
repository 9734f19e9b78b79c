package g1

import (
	"bytes"
	"iter"
	"math/bits"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A kind says what a region is used for.
type kind = byte

const (
	uncommitted kind = iota
	freeRegion
	edenRegion
	survivorRegion
	oldRegion
	humongousRegion // the first of an object's
	continuedRegion
	kindCount
)

// counts holds the number of regions of each kind.
type counts [kindCount]int

func (n counts) humongous() int { return n[humongousRegion] + n[continuedRegion] }
func (n counts) young() int     { return n[edenRegion] + n[survivorRegion] }

// A region is a space. That of a humongous object reaches to the end of the object's last region.
type region struct {
	space.Bump
	index int

	head    *region // of a continued one
	leaf    bool    // a humongous object without references
	chosen  bool    // the pause in progress empties it
	garbage uintptr // as of the last marking
	rememberedSet
}

// regions is the table of them all, with the memory under them.
type regions struct {
	size  uintptr
	shift int
	all   []region
	kinds []kind // apart, so that searching them is quick
	count counts
	used  [kindCount]uintptr

	reserved *mem.Region
	warmer   *space.Warmer
	cards    barrier.Table
	zones    *trace.Zones
	poison   func(lo, hi uintptr) // nil unless under stress
}

func (t *regions) init(w *world.World, reserved *mem.Region, tables *mem.Group) {
	t.size, t.reserved, t.warmer = uintptr(w.Config.G1HeapRegionSize), reserved, space.NewWarmer(reserved)
	t.shift, t.warmer.PreTouch = bits.TrailingZeros(uint(t.size)), w.Config.AlwaysPreTouch
	t.cards, t.zones = barrier.NewTable(tables, reserved.Size()), trace.NewZones(tables)
	n := int(w.Config.MaxHeapSize >> t.shift)
	t.all, t.kinds, t.count[uncommitted] = make([]region, n), make([]kind, n), n
	for i := range t.all {
		t.all[i] = t.blank(i)
	}
	if w.Config.StressGC != 0 {
		t.poison = w.Memory.Poison
	}
}

func (t *regions) blank(i int) region {
	return region{Bump: space.NewBump(world.HeapBottom+uintptr(i)<<t.shift, t.size), index: i}
}

// preferHugePages leaves the regions that eden takes first to small pages, so that a short run pays only for what it touches.
func (t *regions) preferHugePages() {
	end := world.HeapBottom + t.capacity()
	t.reserved.PreferHugePages(world.HeapBottom, t.capacity()-min(t.capacity(), space.Cold))
	t.reserved.PreferHugePages(end, t.reserved.Size()-end)
}

// of returns the region of an object or a card.
func (t *regions) of(r object.Ref) *region {
	in := &t.all[(r.Offset()-world.HeapBottom)>>t.shift]
	if in.head != nil {
		return in.head
	}
	return in
}

func (t *regions) kind(r *region) kind { return t.kinds[r.index] }

func (t *regions) setKind(r *region, k kind) {
	t.count[t.kinds[r.index]]--
	t.kinds[r.index] = k
	t.count[k]++
}

// each yields the regions of some kinds, in the order of their addresses.
func (t *regions) each(kinds ...kind) iter.Seq[*region] {
	var set uint
	for _, k := range kinds {
		set |= 1 << k
	}
	return func(yield func(*region) bool) {
		for i := range t.kinds {
			if set>>t.kinds[i]&1 != 0 && !yield(&t.all[i]) {
				return
			}
		}
	}
}

func (t *regions) committed() int      { return len(t.all) - t.count[uncommitted] }
func (t *regions) capacity() uintptr   { return t.bytes(t.committed()) }
func (t *regions) bytes(n int) uintptr { return uintptr(n) << t.shift }

// regionsFor returns how many regions some bytes take.
func (t *regions) regionsFor(bytes uintptr) int { return int((bytes + t.size - 1) >> t.shift) }

// recount adds up the bytes in use after a pause. A humongous object counts with all of its regions.
func (t *regions) recount() {
	t.used = [kindCount]uintptr{humongousRegion: t.bytes(t.count.humongous())}
	for r := range t.each(edenRegion, survivorRegion, oldRegion) {
		t.used[t.kind(r)] += r.Used()
	}
}

// take returns a free region, or nil. Young ones come from the top and old ones from the bottom, which keeps long runs free.
func (t *regions) take(k kind) *region {
	i, zone := bytes.LastIndexByte(t.kinds, freeRegion), trace.Young
	if k == oldRegion {
		i, zone = bytes.IndexByte(t.kinds, freeRegion), 0
	}
	if i < 0 {
		return nil
	}
	r := &t.all[i]
	t.setKind(r, k)
	t.zones.Set(r.Bottom, r.End, zone)
	return r
}

// release frees a region, or all of a humongous object's.
func (t *regions) release(r *region) {
	if t.poison != nil {
		t.poison(r.Bottom, r.Top)
	}
	t.cards.Clean(r.Bottom, r.End)
	t.zones.Set(r.Bottom, r.End, 0)
	for i, end := r.index, r.index+t.regionsFor(r.Capacity()); i < end; i++ {
		t.all[i] = t.blank(i)
		t.setKind(&t.all[i], freeRegion)
	}
}

// run returns the index of the first n neighbours that are free, or else that are free or uncommitted, or -1.
// It also gives the length of the longest such run that it has passed.
func (t *regions) run(n int) (first, longest int) {
	for _, least := range []kind{freeRegion, uncommitted} {
		length := 0
		for i, k := range t.kinds {
			if length++; k < least || k > freeRegion {
				length = 0
			}
			if longest = max(longest, length); length == n {
				return i + 1 - n, n
			}
		}
	}
	return -1, longest
}

// expand commits the lowest regions that make up some bytes, or as many as there are. It reports whether there were any.
func (t *regions) expand(size uintptr) (grown bool) {
	for n := t.regionsFor(size); n > 0; {
		first := bytes.IndexByte(t.kinds, uncommitted)
		end := first + 1
		for end-first < n && end < len(t.kinds) && t.kinds[end] == uncommitted {
			end++
		}
		if first < 0 || !t.commit(first, end) {
			break
		}
		n, grown = n-(end-first), true
	}
	return grown
}

// commit makes the unused regions with indexes in [first, end) free. If the system refuses, the heap carries on with what it has.
func (t *regions) commit(first, end int) bool {
	if t.warmer.Commit(t.all[first].Bottom, t.all[end-1].End) != nil {
		return false
	}
	for i := first; i < end; i++ {
		t.setKind(&t.all[i], freeRegion)
	}
	return true
}

// shrink gives the highest n free regions back to the system.
func (t *regions) shrink(n int) {
	for end := len(t.kinds); n > 0; {
		if end = bytes.LastIndexByte(t.kinds[:end], freeRegion) + 1; end == 0 {
			return
		}
		hi := t.all[end-1].End
		for ; n > 0 && end > 0 && t.kinds[end-1] == freeRegion; n, end = n-1, end-1 {
			t.setKind(&t.all[end-1], uncommitted)
		}
		t.warmer.Release(t.all[end].Bottom, hi)
	}
}

// warm has the free regions faulted in that will be taken next, for so many young and old bytes.
func (t *regions) warm(young, old uintptr) {
	for end, n := len(t.kinds), t.regionsFor(young); n > 0; n-- {
		if end = bytes.LastIndexByte(t.kinds[:end], freeRegion); end < 0 {
			return
		}
		t.warmer.Warm(t.all[end].Bottom, t.all[end].End)
	}
	for r := range t.each(freeRegion) {
		if old == 0 {
			return
		}
		t.warmer.Warm(r.Bottom, r.End)
		old -= min(old, t.size)
	}
}
