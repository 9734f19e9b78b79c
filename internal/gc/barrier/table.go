package barrier

import (
	"bytes"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Table holds a card for each CardSize bytes of a heap. Positions are byte offsets from the heap's base.
type Table []byte

// NewTable maps the table for a heap that ends at the offset limit.
func NewTable(tables *mem.Group, limit uintptr) Table {
	return mem.Table[byte](tables, limit>>CardShift+1)
}

// Barrier describes what mutators must do.
func (t Table) Barrier() Barrier { return Barrier{Cards: unsafe.Pointer(unsafe.SliceData(t))} }

// Dirty reports whether a slot lies on a dirty card.
func (t Table) Dirty(slot uintptr) bool { return t[slot>>CardShift] == DirtyCard }

// Mark dirties a slot's card.
func (t Table) Mark(slot uintptr) { t[slot>>CardShift] = DirtyCard }

// Clean cleans the cards of [lo, hi).
func (t Table) Clean(lo, hi uintptr) { clear(t[lo>>CardShift : (hi+CardSize-1)>>CardShift]) }

// Take cleans the dirty cards of [lo, hi), and appends the first word of each to dirty.
func (t Table) Take(dirty []object.Ref, lo, hi uintptr) []object.Ref {
	t = t[:(hi+CardSize-1)>>CardShift]
	for i := int(lo >> CardShift); i < len(t); i++ {
		if t[i] == CleanCard {
			// The library searches with the widest vectors that the processor has.
			clean := bytes.IndexByte(t[i:], DirtyCard)
			if clean < 0 {
				break
			}
			i += clean
		}
		t[i] = CleanCard
		dirty = append(dirty, object.At(uintptr(i)<<CardShift))
	}
	return dirty
}
