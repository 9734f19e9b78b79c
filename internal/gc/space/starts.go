package space

import (
	"fmt"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Starts finds, for each card of a space without gaps, the object that covers
// the card's first byte, so that a walk can begin there.
type Starts struct{ table *object.Ref }

// NewStarts maps the table for a heap that ends at the offset limit.
func NewStarts(tables *mem.Group, limit uintptr) Starts {
	return Starts{unsafe.SliceData(mem.Table[object.Ref](tables, limit>>barrier.CardShift+1))}
}

func (s Starts) entry(offset uintptr) *object.Ref {
	return (*object.Ref)(unsafe.Add(unsafe.Pointer(s.table), offset>>barrier.CardShift*object.RefSize))
}

// Entry returns the address that Covering reads, for prefetching.
func (s Starts) Entry(card uintptr) unsafe.Pointer { return unsafe.Pointer(s.entry(card)) }

// Covering returns the start of the object that covers the first byte of a card.
func (s Starts) Covering(card uintptr) uintptr { return s.entry(card).Offset() }

// Record notes an object that occupies [lo, hi).
func (s Starts) Record(lo, hi uintptr) {
	for card := (lo + barrier.CardSize - 1) &^ (barrier.CardSize - 1); card < hi; card += barrier.CardSize {
		*s.entry(card) = object.At(lo)
	}
}

// RecordLast notes an object no larger than a card, with nothing above it yet.
// It needs no branch: the object claims the next card, and if it does not reach
// that far, its successor takes the claim over. It also serves for one that does reach it.
func (s Starts) RecordLast(lo uintptr) { *s.entry(lo + barrier.CardSize - 1) = object.At(lo) }

// Check reports an error unless the object that occupies [lo, hi) is on record.
func (s Starts) Check(lo, hi uintptr) error {
	for card := mem.AlignUp(lo, barrier.CardSize); card < hi; card += barrier.CardSize {
		if start := s.Covering(card); start != lo {
			return fmt.Errorf("the card at %#x is said to begin in an object at %#x", card, start)
		}
	}
	return nil
}
