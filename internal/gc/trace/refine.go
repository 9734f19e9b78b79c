package trace

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// A Refiner finds the crossings in old while the program runs. One thread at a time may use it.
//
// A slot that is written meanwhile may be seen with either value. Its card is then dirty again.
type Refiner struct {
	search
	found []Crossing
}

// NewRefiner returns a refiner for a heap with these tables.
func NewRefiner(w *world.World, zones *Zones, starts space.Starts) *Refiner {
	r := &Refiner{search: search{heap: newHeap(w), zones: zones, starts: starts}}
	r.flush = func() {
		for i, slot := range r.slots[:r.queued] {
			r.found = append(r.found, Crossing{cardOf(slot), r.targets[i]})
		}
		r.queued = 0
	}
	return r
}

// Cards returns the references to young and tracked objects on some cards, up to a limit. Unless marks is
// nil, unmarked objects are skipped. The result is valid until the next call.
func (r *Refiner) Cards(cards []object.Ref, limit uintptr, marks *Marker) []Crossing {
	r.wanted, r.marks, r.found = Young|Tracked, marks, r.found[:0]
	r.cards(cards, limit)
	r.flush()
	return r.found
}

// Range returns the references to tracked objects from the marked ones in [lo, hi), where lo starts a card.
func (r *Refiner) Range(lo, hi uintptr, marks *Marker) []Crossing {
	r.wanted, r.marks, r.found = Tracked, marks, r.found[:0]
	r.old(lo, hi)
	r.flush()
	return r.found
}
