// Package graph walks a stopped heap without changing it, to learn what holds what.
//
// A [Walk] is breadth first, so its paths are short. The caller adds roots in
// waves and drains each, and so learns what only a later wave holds. Objects are
// numbered in the order in which they are reached, and each remembers the one
// that reached it, and its [Holder]: the fields of interest on the way there. That
// takes 9 bytes an object and a sixteenth of its size.
//
// The queue is taken a piece at a time. Scanning a piece reads its objects and lists
// their references; it changes nothing, so several goroutines scan ahead. One then
// claims what the references lead to, piece after piece. What the two steps need to
// know of a site and type under a Holder is worked out once, as a plan.
//
// The heap need not be a running VM's: any memory in the layout of package object will do.
//
// Invariants:
//
//  1. An object's parent has a lower number, and so has a Holder's.
//  2. Referents are followed only when the caller says so.
//  3. Each reached object is counted in exactly one [Holding]. Where nothing is
//     shared, a Holding and those below it are what its Field dominates.
//  4. Nothing depends on how many goroutines scan, or on their timing.
package graph

import (
	"iter"
	"math"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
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
	// YoungOnly leaves out the objects in old.
	YoungOnly bool
	old       oldMap
	// OnReference is told of each soft or final reference that has a referent, and of
	// such an [Entry]. It returns the offset of a field to leave unfollowed too, or 0.
	OnReference func(i Index, t *object.Type) uint32
	// Helpers is how many more goroutines may scan.
	Helpers int

	tables
	namer     Namer
	holdings  []*Holding
	crossings []crossing
	reserved  []object.Ref

	*planning
	scanned int // the objects below have been
	own     *piece
	ring    []piece // of a crew
	whole   [edgeBatch]edge
	touched uint8 // keeps the reads ahead from being optimised away
}

// tables are a walk's mapped memory. Those by address have an entry for each 16 bytes.
type tables struct {
	group   mem.Group
	order   []object.Ref
	parents []Index
	marks   []uint8  // by address: 0 until reached, and then one more than the Holder, or wideMark
	queued  []uint8  // the same by index, which a scanner reads in order
	wide    []Holder // by address, where the mark is wideMark
	shared  bitmap
}

const wideMark = math.MaxUint8

func markFor(h Holder) uint8 { return uint8(min(h, wideMark-1)) + 1 }

// A bitmap has a bit for each possible start of an object; no two are 8 bytes apart.
type bitmap []uint64

func (b bitmap) has(r object.Ref) bool { return b[r/128]>>(r/2%64)&1 != 0 }
func (b bitmap) set(r object.Ref)      { b[r/128] |= 1 << (r / 2 % 64) }

// New starts a walk of a heap that ends at the offset limit. The namer may be nil.
// The walk must be closed.
func New(h census.Heap, limit uintptr, namer Namer) (*Walk, error) {
	w := &Walk{Heap: h, planning: new(planning), own: new(piece)}
	most := limit/object.MinSize + 1
	w.order, w.parents = mem.Table[object.Ref](&w.group, most)[:0], mem.Table[Index](&w.group, most)[:0]
	w.marks, w.wide, w.shared = mem.Table[uint8](&w.group, most), mem.Table[Holder](&w.group, most), mem.Table[uint64](&w.group, most/64+1)
	w.queued = mem.Table[uint8](&w.group, most)
	if err := w.group.Err(); err != nil {
		w.Close()
		return nil, err
	}
	w.Restart(namer)
	return w, nil
}

// Restart forgets all, but keeps the memory, which costs a small walk more to map than to use.
func (w *Walk) Restart(namer Namer) {
	for _, reached := range [...][]object.Ref{w.order, w.reserved} {
		for _, r := range reached {
			if w.marks[r/2] = 0; w.shared.has(r) {
				w.shared[r/128] = 0
			}
		}
	}
	w.reset()
	w.order, w.parents = w.order[:0], w.parents[:0]
	*w = Walk{
		Heap: w.Heap, tables: w.tables, planning: w.planning, own: w.own, ring: w.ring, reserved: w.reserved[:0],
		namer: namer, holdings: []*Holding{{}},
	}
}

// PreferHugePages suits a walk of many objects, whose tables are read at random.
func (w *Walk) PreferHugePages() {
	mem.PreferHugePages(w.order[:cap(w.order)])
	mem.PreferHugePages(w.parents[:cap(w.parents)])
	mem.PreferHugePages(w.marks)
	mem.PreferHugePages(w.queued)
}

// Close gives the walk's memory back.
func (w *Walk) Close() { _ = w.group.Close() } // unmapping what we mapped cannot fail

// Len returns the number of objects reached, which is the next one's index.
func (w *Walk) Len() Index { return Index(len(w.order)) }

// Object returns a reached object.
func (w *Walk) Object(i Index) object.Ref { return w.order[i] }

// Objects yields the first so many objects that were reached, each of them prefetched.
func (w *Walk) Objects(n Index) iter.Seq2[Index, object.Ref] {
	return func(yield func(Index, object.Ref) bool) {
		for i, r := range w.order[:n] {
			if i%stride == 0 && i+2*stride <= int(n) {
				trace.Prefetch(w.Memory, w.order[i+stride:i+2*stride])
			}
			if !yield(Index(i), r) {
				return
			}
		}
	}
}

// Seen reports whether an object has been reached or reserved.
func (w *Walk) Seen(r object.Ref) bool { return w.marks[r/2] != 0 }

// Parent returns what reached an object: another's index, or a root's tag.
func (w *Walk) Parent(i Index) (parent Index, root bool) {
	return w.parents[i] &^ byRoot, w.parents[i]&byRoot != 0
}

// Reserve keeps other objects from reaching one that is to be a root in a later
// wave, through [Walk.Claim]. It reports whether the object was still free.
func (w *Walk) Reserve(r object.Ref) bool {
	free := r != object.Null && !w.Seen(r)
	if free {
		w.marks[r/2], w.reserved = markFor(0), append(w.reserved, r)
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
	if r != object.Null && !w.Seen(r) {
		w.Claim(r, tag, h)
	}
}

func (w *Walk) add(r object.Ref, parent Index, h Holder) {
	w.queued[len(w.order)] = markFor(h)
	w.order, w.parents = append(w.order, r), append(w.parents, parent)
	if w.marks[r/2] = markFor(h); markFor(h) == wideMark {
		w.wide[r/2] = h
	}
}

// Follow adds what a reached object refers to, for a Holder. It reports whether that was new.
func (w *Walk) Follow(from Index, r object.Ref, h Holder) bool {
	switch {
	case r == object.Null || w.YoungOnly && w.InOld(r):
	case !w.Seen(r):
		w.add(r, from, h)
		return true
	case w.HolderOf(r) != h:
		w.cross(h, r)
	}
	return false
}

// Slots yields the offset and content of each strong slot of any object that is
// not Null. The object's class is not among them.
func (w *Walk) Slots(r object.Ref, yield func(offset uintptr, to object.Ref) bool) {
	w.Memory.Slots(r, w.Types.Lookup(w.TypeOf(r)))(yield)
}

// SlotOf returns the offset of the first slot in which an object refers to
// another, strongly if it can, or 0 if the other is its class.
func (w *Walk) SlotOf(from, to object.Ref) (offset uintptr) {
	t := w.Types.Lookup(w.TypeOf(from))
	if n := slices.IndexFunc(t.RefOffsets, func(off uint32) bool { return w.Load(from, uintptr(off)) == to }); n >= 0 {
		return uintptr(t.RefOffsets[n])
	}
	start, run := w.Run(from, t)
	if n := slices.Index(run, to); n >= 0 {
		return start + uintptr(n)*object.RefSize
	}
	if t.Strength != object.Strong {
		for _, off := range []uint32{t.Reference.Discovered, t.Reference.Referent} {
			if w.Load(from, uintptr(off)) == to {
				offset = uintptr(off)
			}
		}
	}
	return offset
}
