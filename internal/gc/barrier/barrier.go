// Package barrier records the reference writes that a collector must know of.
//
// A barrier is described as data, so that an interpreter or a compiler can emit
// it inline. The card table has a byte for every 512 bytes of heap. A mutator
// dirties the card of the very slot that it writes, with a plain store; only a
// collector, with the world stopped, reads or cleans cards.
package barrier

import "unsafe"

// Kind says what must follow a reference write.
type Kind uint8

// The kinds of barrier.
const (
	None Kind = iota
	Card
)

// The card table's geometry and values.
const (
	CardShift = 9
	CardSize  = 1 << CardShift
	CleanCard = 0
	DirtyCard = 1
)

// Barrier describes a collector's write barrier. With Kind Card, a write to the
// slot at a byte offset from the heap's base is followed by
//
//	*(*byte)(Cards + offset>>CardShift) = DirtyCard
type Barrier struct {
	Kind  Kind
	Cards unsafe.Pointer
}

// Wrote records a write to the slot at a byte offset from the heap's base.
func (b Barrier) Wrote(slot uintptr) {
	if b.Kind == Card {
		*(*byte)(unsafe.Add(b.Cards, slot>>CardShift)) = DirtyCard
	}
}

// WroteRange records writes to every slot in [lo, hi), which is not empty.
func (b Barrier) WroteRange(lo, hi uintptr) {
	if b.Kind == Card {
		for card := lo >> CardShift; card <= (hi-1)>>CardShift; card++ {
			*(*byte)(unsafe.Add(b.Cards, card)) = DirtyCard
		}
	}
}
