package trace_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
)

func (r *rig) recount() *trace.Counter {
	c := trace.NewCounter(r.World, &r.tables, limit)
	r.recountWith(c)
	return c
}

func (r *rig) recountWith(c *trace.Counter) {
	c.Recount(r.gc, [2]space.Range{{Lo: r.eden.Bottom, Hi: r.eden.Top}, {Lo: r.old.Bottom, Hi: r.old.Top}})
}

// checkCounts requires that a count is the number of roots and slots of counted
// objects that hold it, and that just the counted objects are marked.
func (r *rig) checkCounts(c *trace.Counter, all []object.Ref) (counted []object.Ref) {
	r.t.Helper()
	want := map[object.Ref]int{}
	for _, ref := range r.Slots {
		want[ref]++
	}
	for _, ref := range all {
		if c.Count(ref) != 0 {
			counted = append(counted, ref)
			for _, off := range r.Offsets(ref) {
				want[r.Memory.Load(ref, off)]++
			}
		}
	}
	for _, ref := range all {
		if got := int(c.Count(ref)); got != want[ref] {
			r.t.Fatalf("object %d has the count %d, want %d", r.Number(ref), got, want[ref])
		}
	}
	r.checkMarks(c.Marker, all, counted)
	return counted
}

func TestCountsFollowTheLog(t *testing.T) {
	eachSeed(t, func(r *rig, random *rand.Rand) {
		all := r.Scatter(random, 1000, &r.eden)
		c := r.recount()
		same(r.t, "the counted objects", r.checkCounts(c, all), r.liveAmong(all))
		for range 5 {
			held := r.Reachable()
			for range 50 {
				born := r.node()
				all, held = append(all, born), append(held, born)
			}
			var slots []uintptr
			var old []object.Ref
			for range 300 {
				ref := held[random.IntN(len(held))]
				if offsets := r.Offsets(ref); len(offsets) > 0 {
					off := offsets[random.IntN(len(offsets))]
					if slot := ref.Offset() + off; c.IsCounted(slot, object.Null) && !slices.Contains(slots, slot) {
						slots, old = append(slots, slot), append(old, r.Memory.Load(ref, off))
					}
					r.Set(ref, off, held[random.IntN(len(held))])
				}
			}
			r.Slots[random.IntN(len(r.Slots))] = held[random.IntN(len(held))]
			c.Update(r.gc, slots, old, nil)
			r.checkCounts(c, all)
		}
	})
}

func TestOnlyARecountFreesCyclesAndStuckCounts(t *testing.T) {
	r := newRig(t)
	a, b, popular, plain := r.node(), r.node(), r.node(), r.node()
	r.Set(a, gctest.Left, b)
	r.Set(b, gctest.Left, a)
	r.Slots = append(slices.Repeat([]object.Ref{popular}, trace.Stuck+10), a, plain)
	c := r.recount()
	counts := func() []uint8 { return []uint8{c.Count(a), c.Count(b), c.Count(popular), c.Count(plain)} }
	same(t, "at first", counts(), []uint8{2, 1, trace.Stuck, 1})
	r.Slots = nil
	c.Update(r.gc, nil, nil, nil)
	same(t, "without roots", counts(), []uint8{1, 1, trace.Stuck, 0})
	r.recountWith(c)
	same(t, "after a recount", counts(), []uint8{0, 0, 0, 0})
}
