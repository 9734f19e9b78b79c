package g1

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
)

// cardsPerMegabyte bounds the set of a humongous object, by the size of a region. Every young
// pause searches that set, so an object with more referrers is left to a marking.
const cardsPerMegabyte = 8

// A rememberedSet lists the cards of other regions that refer to one. A card may be listed twice, or no longer refer to it.
// Young regions have none: a reference to them keeps its card dirty.
type rememberedSet struct {
	tracking  tracking
	referrers []object.Ref
}

type tracking uint8

const (
	untracked tracking = iota
	rebuilding
	complete
)

// track says how far a region's set is kept.
func (c *Collector) track(r *region, state tracking) {
	zone, end := trace.Tracked, r.End
	if r.tracking = state; state == untracked {
		zone, r.referrers = 0, nil
	}
	if c.kind(r) == humongousRegion {
		end = r.Bottom + 1
	}
	c.zones.Set(r.Bottom, end, zone)
}

// remember adds a card to its target's set.
func (c *Collector) remember(x trace.Crossing) {
	r := c.of(x.Target)
	n := len(r.referrers)
	switch {
	case r.tracking == untracked || n > 0 && r.referrers[n-1] == x.Card || c.of(x.Card) == r:
	case !r.leaf:
		r.referrers = append(r.referrers, x.Card)
	case slices.Contains(r.referrers, x.Card):
	case n < cardsPerMegabyte*int(c.size>>20):
		r.referrers = append(r.referrers, x.Card)
	default:
		c.track(r, untracked)
	}
}

// holdsReferences reports whether a region is old, and has objects to search.
func (c *Collector) holdsReferences(r *region) bool {
	return (c.kind(r) == oldRegion || c.kind(r) == humongousRegion) && !r.leaf && !r.chosen
}

// oldRanges returns all that a pause searches for dirty cards.
func (c *Collector) oldRanges() (ranges []space.Range) {
	for r := range c.each(oldRegion, humongousRegion) {
		if c.holdsReferences(r) {
			ranges = append(ranges, space.Range{Lo: r.Bottom, Hi: r.Top})
		}
	}
	return ranges
}

// redirty has the pause search some cards, if they still lie in old. It returns how many were clean.
func (c *Collector) redirty(cards []object.Ref) (added int) {
	for _, card := range cards {
		if at, in := card.Offset(), c.of(card); !c.cards.Dirty(at) && c.holdsReferences(in) && at < in.Top {
			c.cards.Mark(at)
			added++
		}
	}
	return added
}

// mergeSets empties the sets of some regions into the cards. The search lists again what still refers to those that stay.
func (c *Collector) mergeSets(of []*region) (added int) {
	for _, r := range of {
		added += c.redirty(r.referrers)
		r.referrers = r.referrers[:0]
	}
	return added
}
