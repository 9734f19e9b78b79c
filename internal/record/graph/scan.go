package graph

import (
	"math"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
)

const (
	// pieceSize is the most objects that are scanned as one job.
	pieceSize = 2048
	// stride is how many are prefetched at a time, so that their cache misses overlap.
	stride = 32
	// mostPlain is the most references of an object that a scanner takes.
	mostPlain = 64
)

// A piece is some objects with consecutive indexes, and what scanning them has found.
type piece struct {
	first     Index
	objects   []object.Ref
	edges     []edge
	sized     [pieceSize]struct{ plan, words uint32 }
	unplanned bool          // some object has no plan yet, so the scan is worthless
	scanned   chan struct{} // if another goroutine may do it
}

// An edge is a reference that is not Null.
type edge struct {
	from Index
	to   object.Ref
	link uint32
}

// at indexes a table without a bounds check.
func at[T any](table []T, i uint32) *T {
	var zero T
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(table)), uintptr(i)*unsafe.Sizeof(zero)))
}

// A scanner is a copy of what scanning reads, so that it shares no cache line with
// what claiming writes. It changes nothing but a piece.
type scanner struct {
	object.Memory
	shapes *object.Shapes
	old    oldMap
	queued []uint8
	wide   []Holder
	index  planIndex
	plans  []plan
	links  []link
}

func (w *Walk) scan(p *piece) {
	s := scanner{w.Memory, w.Shapes, w.old, w.queued, w.wide, w.index, w.plans, w.links}
	if p.edges = p.edges[:0]; len(p.objects) > 1 {
		trace.Prefetch(s.Memory, p.objects[:min(stride, len(p.objects))])
	}
	for lo := 0; lo < len(p.objects); lo += stride {
		hi := min(lo+stride, len(p.objects))
		if hi < len(p.objects) {
			trace.Prefetch(s.Memory, p.objects[hi:min(hi+stride, len(p.objects))])
		}
		ways := s.lookUp(p, lo, hi)
		if p.unplanned = ways&(1<<unknown) != 0; p.unplanned {
			return
		}
		if ways&(1<<asEntry) != 0 {
			s.prefetchValues(p, lo, hi)
		}
		if cap(p.edges)-len(p.edges) < stride*mostPlain {
			p.edges = append(make([]edge, 0, 2*cap(p.edges)+stride*mostPlain), p.edges...)
		}
		s.gather(p, lo, hi)
	}
}

// lookUp finds the plans and sizes of some objects, and returns a bit for each of
// their ways. In a loop of its own no store waits for a lookup, so the lookups overlap.
func (s *scanner) lookUp(p *piece, lo, hi int) (ways uint) {
	for k := lo; k < hi; k++ {
		r := *at(p.objects, uint32(k))
		h := Holder(*at(s.queued, p.first+Index(k))) - 1
		if h == wideMark-1 {
			h = *at(s.wide, uint32(r/2))
		}
		number := s.index.find(keyFor(*s.Mark(r), s.TypeOf(r), s.old.has(r), h)).plan
		plan, sized := at(s.plans, number), &p.sized[k&(pieceSize-1)]
		sized.plan, sized.words = number, uint32(plan.shape.SizeWith(uint32(s.Length(r)))/object.WordSize)
		ways |= 1 << (plan.way & 7)
	}
	return ways
}

func (s *scanner) prefetchValues(p *piece, lo, hi int) {
	values := make([]object.Ref, 0, stride)
	for k := lo; k < hi; k++ {
		if plan := &s.plans[p.sized[k].plan]; plan.way == asEntry {
			values = append(values, s.Load(p.objects[k], uintptr(plan.value)))
		}
	}
	trace.Prefetch(s.Memory, values)
}

// gather adds the edges of some objects. There must be room.
func (s *scanner) gather(p *piece, lo, hi int) {
	edges, n := p.edges, uint32(len(p.edges))
	for k := lo; k < hi; k++ {
		r, i, plan := *at(p.objects, uint32(k)), p.first+Index(k), at(s.plans, p.sized[k&(pieceSize-1)].plan)
		switch {
		case plan.way == byFields || plan.way == asEntry && !mayKeepKey(s.Memory, s.shapes, r, plan):
			for l, last := plan.self+1, plan.last; l <= last; l++ {
				*at(edges, n) = edge{i, s.Load(r, uintptr(at(s.links, l).offset)), l}
				n++
			}
		case plan.way == byElements && s.Length(r) <= mostPlain:
			for slot := range uintptr(s.Length(r)) {
				*at(edges, n) = edge{i, s.Load(r, object.ElementsOffset+slot*object.RefSize), plan.self}
				n++
			}
		default:
			*at(edges, n) = edge{i, r, wholeObject}
			n++
		}
	}
	// Which fields are Null is hard to predict, so those are dropped without a branch.
	kept := uint32(len(p.edges))
	for _, e := range edges[kept:n] {
		*at(edges, kept) = e
		kept += isSome(e.to)
	}
	p.edges = edges[:kept]
}

// isSome is 0 for Null, and otherwise 1.
func isSome(r object.Ref) uint32 { return uint32((uint64(r) + math.MaxUint32) >> 32) }

// mayKeepKey reports whether an entry's value is its key, or can refer to anything.
func mayKeepKey(m object.Memory, shapes *object.Shapes, entry object.Ref, p *plan) bool {
	value := m.Load(entry, uintptr(p.value))
	if value == object.Null {
		return false
	}
	shape := shapes.Of(m.TypeOf(value))
	return shape.RefMap|uint64(shape.Traits) != 0 || value == m.Load(entry, uintptr(p.referent))
}
