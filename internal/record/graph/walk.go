// Package graph walks a stopped heap without changing it, to learn what holds what.
//
// A [Walk] is breadth first, so its paths are short. The caller adds roots in
// waves and drains each, and so learns what only a later wave holds. Objects are
// numbered in the order in which they are reached, and each remembers the one
// that reached it: 8 bytes an object, in memory that is unmapped afterwards.
//
// Invariants:
//
//  1. An object's parent has a lower number.
//  2. Referents are followed only when the caller says so.
//  3. An object that has been reached twice, or by a root, is marked as shared.
//     Any other is dominated by its parent. [Walk.Dominions] ends this, and the walk.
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

	tables       mem.Group
	seen, shared bitmap
	order        []object.Ref
	parents      []Index
	scanned      int
	rooted       []object.Ref
	fields       []object.Ref // scratch
	touched      object.TypeID
}

// A bitmap has a bit for each possible start of an object; no two are 8 bytes apart.
type bitmap []uint64

func (b bitmap) has(r object.Ref) bool { return b[r/128]>>(r/2%64)&1 != 0 }
func (b bitmap) set(r object.Ref)      { b[r/128] |= 1 << (r / 2 % 64) }
func (b bitmap) unset(r object.Ref)    { b[r/128] &^= 1 << (r / 2 % 64) }

// New starts a walk of a heap that ends at the offset limit. It must be closed.
func New(h census.Heap, limit uintptr) (*Walk, error) {
	w := &Walk{Heap: h}
	most := limit/object.MinSize + 1
	w.seen, w.shared = mem.Table[uint64](&w.tables, most/64+1), mem.Table[uint64](&w.tables, most/64+1)
	w.order, w.parents = mem.Table[object.Ref](&w.tables, most)[:0], mem.Table[Index](&w.tables, most)[:0]
	if err := w.tables.Err(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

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
func (w *Walk) Claim(r object.Ref, tag int) {
	w.order, w.parents = append(w.order, r), append(w.parents, Index(tag)|byRoot)
	w.holdByRoot(r)
}

// Root adds what a root holds.
func (w *Walk) Root(r object.Ref, tag int) {
	if w.Reserve(r) {
		w.Claim(r, tag)
	} else if r != object.Null {
		w.holdByRoot(r)
	}
}

func (w *Walk) holdByRoot(r object.Ref) {
	w.shared.set(r)
	w.rooted = append(w.rooted, r)
}

// Follow adds what a reached object refers to.
func (w *Walk) Follow(from Index, r object.Ref) {
	switch {
	case r == object.Null || r > w.Ceiling-1:
	case w.seen.has(r):
		w.shared.set(r)
	default:
		w.seen.set(r)
		w.order, w.parents = append(w.order, r), append(w.parents, from)
	}
}

// batch is how many headers are read ahead, so that their cache misses overlap.
const batch = 32

// touch is called for each index in turn.
func (w *Walk) touch(i int) {
	if i%batch == 0 {
		var sum object.TypeID
		for _, r := range w.order[i:min(i+batch, len(w.order))] {
			sum += w.TypeOf(r)
		}
		w.touched = sum
	}
}

// Drain follows all that has been added, and counts the new objects. An entry's
// example is an index.
func (w *Walk) Drain(into *census.Table) {
	for ; w.scanned < len(w.order); w.scanned++ {
		w.touch(w.scanned)
		i, r := Index(w.scanned), w.order[w.scanned]
		key, shape := w.KeyOf(r), w.Shapes.Of(w.TypeOf(r))
		if r > w.Old-1 {
			key |= census.InOld
		}
		if shape.Traits == 0 {
			into.Add(key, shape.SizeWith(uint32(w.Length(r))), i)
			for refs := shape.RefMap; refs != 0; refs &= refs - 1 {
				w.Follow(i, w.Load(r, uintptr(bits.TrailingZeros64(refs))*object.RefSize))
			}
			continue
		}
		into.Add(key, w.SizeOf(r), i)
		var skip uint32
		if shape.Traits&object.Referring != 0 && w.OnReference != nil {
			skip = w.OnReference(i, w.Types.Lookup(w.TypeOf(r)))
		}
		for _, refs := range w.targets(r, skip) {
			for _, to := range refs {
				w.Follow(i, to)
			}
		}
	}
}

// targets returns what an object holds strongly, Nulls included: its fields and
// its class, then its elements or statics. They are good until the next call.
func (w *Walk) targets(r object.Ref, skip uint32) [2][]object.Ref {
	id := w.TypeOf(r)
	t := w.Types.Lookup(id)
	w.fields = w.fields[:0]
	for _, off := range t.RefOffsets {
		if off != skip {
			w.fields = append(w.fields, w.Load(r, uintptr(off)))
		}
	}
	if t.Strength != object.Strong {
		w.fields = append(w.fields, w.Load(r, uintptr(t.Reference.Discovered)))
	}
	if t.Unloadable {
		w.fields = append(w.fields, w.Types.OwnerTable()[id])
	}
	_, run := w.Run(r, t)
	return [2][]object.Ref{w.fields, run}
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
