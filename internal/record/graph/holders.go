package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
)

// A Field is the caller's number for something that holds objects, such as a
// field of a class or a root. 0 stands for none.
type Field uint32

// A Holder is a node of the walk's tree of holders: a Field, as reached through
// those above it. The top, 0, has no Field.
type Holder uint16

// A Holding is what was first reached through a Holder, and through no Field below it.
type Holding struct {
	Field    Field
	Parent   Holder
	Slots    uint64 // how many references in the Field led to a new object
	Contents census.Table

	depth    int
	children map[Field]Holder
}

// A Field opens no Holder past these bounds, which only a tangle of classes
// reaches. A Holder with over crowd slots is that of many objects' field.
const (
	maxHolders = math.MaxUint16
	maxDepth   = 24
	crowd      = 64
	maxCrowds  = 3
)

// A Namer says which references are Fields.
type Namer interface {
	// FieldsOf returns the Field for each of a type's RefOffsets, or nil if none is one.
	FieldsOf(id object.TypeID) []Field
	// StaticsOf returns the Field for each reference in an object's tail, or nil.
	StaticsOf(r object.Ref, h Holder) []Field
	// IsStack reports whether a type's arrays hold the locals of frames, and LocalsOf
	// returns the Field, or 0, for each element of one.
	IsStack(id object.TypeID) bool
	LocalsOf(stack object.Ref) []Field
	// EntryOf describes a type of weak reference.
	EntryOf(id object.TypeID) Entry
}

// An Entry is a weak reference that holds a value for its referent, as in a weak map.
// OnReference is told of one whose value could keep the referent.
type Entry struct {
	Value  uint32 // the field's offset; 0 if the type is no Entry
	Always bool   // it is told whatever the value
}

// Holdings returns the tree, indexed by Holder. A parent comes before its children.
func (w *Walk) Holdings() []*Holding { return w.holdings }

// HolderOf returns the Holder of a reached object.
func (w *Walk) HolderOf(r object.Ref) Holder {
	if mark := w.marks[r/2]; mark != wideMark {
		return Holder(max(mark, 1) - 1)
	}
	return w.wide[r/2]
}

// Under returns the Holder for a Field below another. A Field that is already on
// the way there leads back to its own Holder, so that a list or a tree is one.
func (w *Walk) Under(parent Holder, f Field) Holder {
	above := w.holdings[parent]
	if h, known := above.children[f]; known {
		return h
	}
	h, crowds := parent, 0
	for ; h != 0 && w.holdings[h].Field != f; h = w.holdings[h].Parent {
		if w.holdings[h].Slots > crowd {
			crowds++
		}
	}
	switch {
	case h != 0:
	case f == 0 || crowds >= maxCrowds || above.depth >= maxDepth || len(w.holdings) >= maxHolders:
		h = parent
	default:
		h, w.holdings = Holder(len(w.holdings)), append(w.holdings, &Holding{Field: f, Parent: parent, depth: above.depth + 1})
	}
	if above.children == nil {
		above.children = map[Field]Holder{}
	}
	above.children[f] = h
	return h
}

// Within reports whether a Holder is another, or lies below it.
func (w *Walk) Within(h, above Holder) bool {
	for h > above {
		h = w.holdings[h].Parent
	}
	return h == above
}

// A Share is objects of one Holder and those below it, which another also reaches.
type Share struct {
	Holder, Other Holder
	Bytes         uint64
}

// A crossing is a reference to an object that a Holder elsewhere in the tree had reached.
type crossing struct {
	from Holder
	to   object.Ref
}

func (w *Walk) cross(from Holder, to object.Ref) {
	if !w.Within(from, w.HolderOf(to)) && !w.shared.has(to) {
		w.shared.set(to)
		w.crossings = append(w.crossings, crossing{from, to})
	}
}

// Shares counts what has been reached from two sides, each object once. It stops
// at a Field that only one object has: that keeps what it holds, whoever holds the object.
func (w *Walk) Shares() (shares []Share) {
	slices.SortStableFunc(w.crossings, func(a, b crossing) int { return cmp.Compare(w.HolderOf(b.to), w.HolderOf(a.to)) })
	index := map[[2]Holder]int{}
	var work []object.Ref
	for _, c := range w.crossings {
		entry := w.HolderOf(c.to)
		i, known := index[[2]Holder{entry, c.from}]
		if !known {
			i, index[[2]Holder{entry, c.from}] = len(shares), len(shares)
			shares = append(shares, Share{Holder: entry, Other: c.from})
		}
		for work = append(work, c.to); len(work) > 0; {
			r := work[len(work)-1]
			work = work[:len(work)-1]
			shares[i].Bytes += uint64(w.SizeOf(r))
			w.Slots(r, func(_ uintptr, to object.Ref) bool {
				h := w.HolderOf(to)
				if !w.shared.has(to) && (h == entry || w.Within(h, entry) && w.holdings[h].Slots > 1) {
					w.shared.set(to)
					work = append(work, to)
				}
				return true
			})
		}
	}
	w.crossings = nil
	return shares
}
