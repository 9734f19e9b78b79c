package object

import (
	"iter"
	"unsafe"
)

// These serve the walks that are not hot. A collector's loops and the recorder's
// read shapes or whole slices instead, and the verifier trusts nothing but the Type.

// Run returns the references that follow an object's fields, which are an
// array's elements or a tail's, and the offset of the first. The slice is the
// heap's own memory: it is for reading, until the next pause.
func (m Memory) Run(r Ref, t *Type) (offset uintptr, refs []Ref) {
	switch {
	case t.ElemRefs:
		return ElementsOffset, unsafe.Slice((*Ref)(m.Addr(r, ElementsOffset)), m.Length(r))
	case t.HasTail():
		return t.Size, unsafe.Slice((*Ref)(m.Addr(r, t.Size)), *m.Uint32(r, uintptr(t.Tail.RefCountOffset)))
	}
	return 0, nil
}

// Slots yields the offset and content of each strong slot that is not Null: the
// fields, then the Run. A reference object's Referent and Discovered are not
// among them, nor is the type's owner.
func (m Memory) Slots(r Ref, t *Type) iter.Seq2[uintptr, Ref] {
	return func(yield func(uintptr, Ref) bool) {
		for _, off := range t.RefOffsets {
			if to := m.Load(r, uintptr(off)); to != Null && !yield(uintptr(off), to) {
				return
			}
		}
		start, run := m.Run(r, t)
		for i, to := range run {
			if to != Null && !yield(start+uintptr(i)*RefSize, to) {
				return
			}
		}
	}
}
