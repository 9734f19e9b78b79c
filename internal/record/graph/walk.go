// Package graph walks a stopped heap without changing it, to learn what holds what.
//
// A [Walk] is breadth first, so its paths are short. The caller adds roots in
// waves and drains each, and so learns what only a later wave holds. Objects are
// numbered in the order in which they are reached, and each remembers the one
// that reached it, and its [Holder]: the fields of interest on the way there. That
// takes 8 bytes an object and an eighth of its size, unmapped afterwards.
//
// Invariants:
//
//  1. An object's parent has a lower number, and so has a Holder's.
//  2. Referents are followed only when the caller says so.
//  3. Each reached object is counted in exactly one [Holding]. Where nothing is
//     shared, a Holding and those below it are what its Field dominates.
package graph

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
	"github.com/tenure/tenure/internal/record/census"
)

// An Index is an object's number in a walk.
type Index = uint32

// byRoot, in place of a parent, flags the caller's tag for a root. A heap has
// at most 1<<31 objects, so no index has this bit.
const byRoot = 1 << 31

// A Walk is the objects reached so far.
type Walk struct {
	census.Heap
	// Old is where the old generation starts, or 0 if there is none.
	Old object.Ref
	// Ceiling, if not 0, leaves out the objects from there up.
	Ceiling object.Ref
	// OnReference is told of each reference object. It returns the offset of a
	// field to leave unfollowed as well as the referent, or 0.
	OnReference func(i Index, t *object.Type) uint32

	namer        Namer
	tables       mem.Group
	seen, shared bitmap
	order        []object.Ref
	parents      []Index
	holders      []Holder // by address
	holdings     []*Holding
	kinds        []uint8 // by type
	fields       map[object.TypeID][]Field
	crossings    []crossing
	edges        []edge // waiting to be followed
	scanned      int
	touched      uint64 // keeps the reads ahead from being optimised away
}

// A bitmap has a bit for each possible start of an object; no two are 8 bytes apart.
type bitmap []uint64

func (b bitmap) has(r object.Ref) bool { return b[r/128]>>(r/2%64)&1 != 0 }
func (b bitmap) set(r object.Ref)      { b[r/128] |= 1 << (r / 2 % 64) }

// New starts a walk of a heap that ends at the offset limit. The namer may be nil.
// The walk must be closed.
func New(h census.Heap, limit uintptr, namer Namer) (*Walk, error) {
	w := &Walk{Heap: h, namer: namer, edges: make([]edge, 0, batch), holdings: []*Holding{{}}, fields: map[object.TypeID][]Field{}}
	most := limit/object.MinSize + 1
	w.seen, w.shared = mem.Table[uint64](&w.tables, most/64+1), mem.Table[uint64](&w.tables, most/64+1)
	w.order, w.parents = mem.Table[object.Ref](&w.tables, most)[:0], mem.Table[Index](&w.tables, most)[:0]
	w.holders, w.kinds = mem.Table[Holder](&w.tables, most), mem.Table[uint8](&w.tables, object.MaxTypes)
	if err := w.tables.Err(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// PreferHugePages suits a walk of many objects, whose tables are read at random.
func (w *Walk) PreferHugePages() { w.tables.PreferHugePages() }

// Close gives the walk's memory back.
func (w *Walk) Close() { _ = w.tables.Close() } // unmapping what we mapped cannot fail

// Len returns the number of objects reached, which is the next one's index.
func (w *Walk) Len() Index { return Index(len(w.order)) }

// Object returns a reached object.
func (w *Walk) Object(i Index) object.Ref { return w.order[i] }

// Seen reports whether an object has been reached or reserved.
func (w *Walk) Seen(r object.Ref) bool { return w.seen.has(r) }

// Parent returns what reached an object: another's index, or a root's tag.
func (w *Walk) Parent(i Index) (parent Index, root bool) {
	return w.parents[i] &^ byRoot, w.parents[i]&byRoot != 0
}

// Reserve keeps other objects from reaching one that is to be a root in a later
// wave, through [Walk.Claim]. It reports whether the object was still free.
func (w *Walk) Reserve(r object.Ref) bool {
	free := r != object.Null && !w.seen.has(r)
	if free {
		w.seen.set(r)
	}
	return free
}

// Claim adds a reserved object as a root.
func (w *Walk) Claim(r object.Ref, tag int, h Holder) {
	w.add(r, Index(tag)|byRoot, h)
	w.holdings[h].Slots++
}

// Root adds what a root holds.
func (w *Walk) Root(r object.Ref, tag int, h Holder) {
	if w.Reserve(r) {
		w.Claim(r, tag, h)
	}
}

func (w *Walk) add(r object.Ref, parent Index, h Holder) {
	w.order, w.parents, w.holders[r/2] = append(w.order, r), append(w.parents, parent), h
}

// Follow adds what a reached object refers to, for a Holder. It reports whether that was new.
func (w *Walk) Follow(from Index, r object.Ref, h Holder) bool {
	switch {
	case r == object.Null || r > w.Ceiling-1:
	case !w.seen.has(r):
		w.seen.set(r)
		w.add(r, from, h)
		return true
	case w.holders[r/2] != h:
		w.cross(h, r)
	}
	return false
}

// batch is how many headers are read ahead, and how many references are followed
// at a time, so that their cache misses overlap.
const batch = 64

// An edge is a reference that is not Null.
type edge struct {
	from    Index
	to      object.Ref
	holder  Holder
	inField bool // it lies in the Holder's own Field
}

func (w *Walk) queue(e edge) {
	if e.to != object.Null {
		if w.edges = append(w.edges, e); len(w.edges) == batch {
			w.followEdges()
		}
	}
}

func (w *Walk) followEdges() {
	var sum uint64
	for _, e := range w.edges {
		sum += w.seen[e.to/128] + uint64(w.holders[e.to/2])
	}
	for _, e := range w.edges {
		if w.Follow(e.from, e.to, e.holder) && e.inField {
			w.holdings[e.holder].Slots++
		}
	}
	w.edges, w.touched = w.edges[:0], sum
}

// hasNext reports whether an object is left to scan.
func (w *Walk) hasNext() bool {
	if w.scanned == len(w.order) {
		w.followEdges()
	}
	return w.scanned < len(w.order)
}

// touch is called for each index in turn.
func (w *Walk) touch(i int) {
	if i%batch == 0 {
		var sum uint64
		for _, r := range w.order[i:min(i+batch, len(w.order))] {
			sum += uint64(w.TypeOf(r))
		}
		w.touched = sum
	}
}

// Drain follows all that has been added. It counts each new object in its Holding
// and, unless that is nil, in also. An entry's example is an index.
func (w *Walk) Drain(also *census.Table) {
	for ; w.hasNext(); w.scanned++ {
		w.touch(w.scanned)
		i, r := Index(w.scanned), w.order[w.scanned]
		id, h := w.TypeOf(r), w.HolderOf(r)
		key, shape, node := w.KeyOf(r), w.Shapes.Of(id), w.holdings[h]
		if r > w.Old-1 {
			key |= census.InOld
		}
		size := shape.SizeWith(uint32(w.Length(r)))
		if shape.Traits&object.Tailed != 0 {
			size = w.SizeOf(r)
		}
		if node.Contents.Add(key, size, i); also != nil {
			also.Add(key, size, i)
		}
		if shape.Traits != 0 || shape.RefMap != 0 && w.kinds[id] != hasNone {
			w.scan(i, r, h)
			continue
		}
		for refs := shape.RefMap; refs != 0; refs &= refs - 1 {
			w.queue(edge{i, w.Load(r, uintptr(bits.TrailingZeros64(refs))*object.RefSize), h, false})
		}
	}
}

// scan follows what any object holds strongly: its fields, its class, and its elements or statics.
func (w *Walk) scan(i Index, r object.Ref, h Holder) {
	id := w.TypeOf(r)
	t, p := w.Types.Lookup(id), w.planFor(w.holdings[h], id)
	var skip uint32
	if t.Strength != object.Strong && w.OnReference != nil {
		skip = w.OnReference(i, t)
	}
	for n, off := range t.RefOffsets {
		switch to := w.Load(r, uintptr(off)); {
		case to == object.Null || off == skip:
		case p == nil || p.fields[n] == 0:
			w.queue(edge{i, to, h, false})
		default:
			if p.holders[n] == 0 {
				p.holders[n] = w.Under(h, p.fields[n])
			}
			w.queueField(i, to, p.holders[n], p.fields[n])
		}
	}
	if t.Strength != object.Strong {
		w.queue(edge{i, w.Load(r, uintptr(t.Reference.Discovered)), h, false})
	}
	if t.Unloadable {
		w.queue(edge{i, w.Types.OwnerTable()[id], h, false})
	}
	_, run := w.Run(r, t)
	var statics []Field
	if t.HasTail() && len(run) > 0 && w.namer != nil {
		statics = w.namer.StaticsOf(r, h)
	}
	for n, to := range run {
		if statics == nil {
			w.queue(edge{i, to, h, false})
		} else if to != object.Null {
			w.queueField(i, to, w.Under(h, statics[n]), statics[n])
		}
	}
}

func (w *Walk) queueField(from Index, to object.Ref, h Holder, f Field) {
	w.queue(edge{from, to, h, w.holdings[h].Field == f})
}

// Slots yields the offset and content of each strong slot of any object that is
// not Null. The object's class is not among them.
func (w *Walk) Slots(r object.Ref, yield func(offset uintptr, to object.Ref) bool) {
	w.Memory.Slots(r, w.Types.Lookup(w.TypeOf(r)))(yield)
}

// SlotOf returns the offset of the first slot in which an object refers to
// another, strongly if it can, or 0 if the other is its class.
func (w *Walk) SlotOf(from, to object.Ref) (offset uintptr) {
	w.Slots(from, func(off uintptr, r object.Ref) bool {
		if r == to {
			offset = off
		}
		return offset == 0
	})
	if t := w.Types.Lookup(w.TypeOf(from)); offset == 0 && t.Strength != object.Strong {
		for _, off := range []uint32{t.Reference.Discovered, t.Reference.Referent} {
			if w.Load(from, uintptr(off)) == to {
				offset = uintptr(off)
			}
		}
	}
	return offset
}
