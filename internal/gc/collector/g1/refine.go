package g1

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
)

const (
	// refineStep is how many cards the background searches at a time.
	refineStep = 512
	// maxRounds bounds the rounds between two pauses.
	maxRounds = 8
)

// refinement moves the search of dirty cards out of the pauses, when it would take too much of them.
//
// In a round, a mutator cleans the dirty cards of old and lists them. An empty pause then makes sure
// that every write under those cards is done and visible, so the barrier needs no fence. The background
// searches them, adds to the remembered sets, and keeps for the pause only those that refer to young objects.
type refinement struct {
	interval, next uintptr // in allocated bytes; 0 if there are no rounds
	batches        []batch
	released       int          // how many of those the background may search
	kept           []object.Ref // for the next pause
	taken          int          // cards, since the last pause
}

// A batch is cards of one region, and its top when they were taken.
type batch struct {
	cards []object.Ref
	limit uintptr
}

// planRefinement spaces the rounds so that the pause is left with its share of the cards that the last period dirtied.
func (c *Collector) planRefinement(pending int) {
	f := &c.refinement
	allowed := c.pauseGoal() / 100 * float64(c.cfg.G1RSetUpdatingPauseTimePercent)
	rounds := min(float64(c.workers.Cards(f.taken+pending))/max(allowed, 1), maxRounds)
	f.interval, f.next, f.taken = 0, 0, 0
	if rounds > 1 {
		_, eden := c.BufferSpace()
		f.interval = uintptr(float64(eden) / (rounds + 1))
		f.next = c.allocated.Load() + f.interval
	}
}

// takeCards begins a round on a running mutator.
func (c *Collector) takeCards() {
	f := &c.refinement
	f.next = c.allocated.Load() + f.interval
	c.w.Lock()
	ranges := c.oldRanges()
	c.w.Unlock()
	for _, r := range ranges {
		cards := c.cards.Take(nil, r.Lo, r.Hi)
		for f.taken += len(cards); len(cards) > 0; cards = cards[min(len(cards), refineStep):] {
			f.batches = append(f.batches, batch{cards[:min(len(cards), refineStep)], r.Hi})
		}
	}
}

// releaseCards is the empty pause.
func (c *Collector) releaseCards() {
	c.Exclusively(func() { c.refinement.released = len(c.refinement.batches) })
	c.background.Wake()
}

// refine searches a batch, and reports whether there was one.
func (c *Collector) refine() bool {
	f := &c.refinement
	if f.released == 0 {
		return false
	}
	b := f.batches[0]
	f.batches, f.released = f.batches[1:], f.released-1
	found := c.refiner.Cards(b.cards, b.limit, c.readable())
	c.w.Lock()
	defer c.w.Unlock()
	for _, x := range found {
		if c.zones.Of(x.Target)&trace.Young == 0 {
			c.remember(x)
		} else if n := len(f.kept); n == 0 || f.kept[n-1] != x.Card {
			f.kept = append(f.kept, x.Card)
		}
	}
	return true
}

// stop leaves the rest of the cards to the next young pause. It must precede the freeing of an old region.
func (f *refinement) stop() {
	for _, b := range f.batches {
		f.kept = append(f.kept, b.cards...)
	}
	f.batches, f.released = nil, 0
}

// mergeRefined dirties the cards that refinement holds, and returns how many were clean.
func (c *Collector) mergeRefined() (added int) {
	f := &c.refinement
	f.stop()
	added = c.redirty(f.kept)
	f.kept = f.kept[:0]
	return added
}
