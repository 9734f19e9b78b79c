package barrier

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Remembered is the collector's side of the card barrier: the set of slots in
// an old space that may refer to young objects.
//
// Mutators add to it by dirtying cards. A collector knows the very slot, so it
// lists that instead, and the next collection need not search a whole card for
// it. Once the list is full, the collector dirties cards too.
type Remembered struct {
	cards Table
	slots []uintptr // its capacity is the limit
	spare []uintptr
	dirty []object.Ref
}

// NewRemembered maps the tables for a heap that ends at the offset limit, with
// room to list the given number of slots.
func NewRemembered(tables *mem.Group, limit, slots uintptr) *Remembered {
	return &Remembered{
		cards: NewTable(tables, limit),
		slots: mem.Table[uintptr](tables, slots)[:0],
		spare: mem.Table[uintptr](tables, slots)[:0],
		dirty: mem.Table[object.Ref](tables, limit>>CardShift+1),
	}
}

// Barrier describes what mutators must do.
func (r *Remembered) Barrier() Barrier { return r.cards.Barrier() }

// Add remembers the slot at a byte offset from the heap's base.
func (r *Remembered) Add(slot uintptr) {
	if n := len(r.slots); n < cap(r.slots) {
		r.slots = r.slots[:n+1]
		r.slots[n] = slot
	} else {
		r.cards.Mark(slot)
	}
}

// Take empties the set for [lo, hi). It returns the listed slots and the first
// word of each dirty card. A slot may be in both. The results are valid until
// the next Take.
//
// The order decides which objects overflow a survivor space, so the cards come
// in HotSpot's: runs of neighbours from the top down, each from the bottom up.
// When few slots are listed, each object may count, and they too come as cards.
func (r *Remembered) Take(lo, hi uintptr) (slots []uintptr, cards []object.Ref) {
	slots, r.slots, r.spare = r.slots, r.spare[:0], r.slots
	if len(slots) <= fewSlots {
		for _, slot := range slots {
			r.cards.Mark(slot)
		}
		slots = nil
	}
	cards = r.cards.Take(r.dirty[:0], lo, hi)
	reverseRuns(cards)
	return slots, cards
}

// fewSlots is how many cards can be searched at no cost worth counting.
const fewSlots = 1024

func reverseRuns(cards []object.Ref) {
	start := 0
	for i := range cards {
		if i+1 == len(cards) || cards[i+1] != cards[i]+object.At(CardSize) {
			slices.Reverse(cards[start : i+1])
			start = i + 1
		}
	}
	slices.Reverse(cards)
}

// Clear forgets every listed slot and cleans the cards of [lo, hi).
func (r *Remembered) Clear(lo, hi uintptr) {
	r.slots = r.slots[:0]
	r.cards.Clean(lo, hi)
}

// Listed returns the slots that are remembered without a dirty card.
func (r *Remembered) Listed() []uintptr { return r.slots }

// Dirty reports whether a slot lies on a dirty card.
func (r *Remembered) Dirty(slot uintptr) bool { return r.cards.Dirty(slot) }
