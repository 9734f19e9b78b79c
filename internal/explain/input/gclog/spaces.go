package gclog

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// settle drops what has not ended, and puts every figure in bytes and with its own collection.
func (r *run) settle() {
	r.events = slices.DeleteFunc(r.events, func(e *event) bool {
		return e.kind == "" || e.kind != recording.Cycle && !e.heap.known
	})
	r.deduceRegionSize()
	for i, e := range r.events {
		switch {
		case e.detail == nil || e.kind == recording.Cycle:
		case e.inRegions || r.collector == g1 && e.eden.known:
			r.settleRegions(e)
		case e.split() && !r.classic:
			if young := r.events[max(i-1, 0)]; e.kind == recording.Full && young.kind == recording.Young && !young.split() && young.id == e.id-1 && follows(e, young) {
				sharePause(young, e)
			} else {
				e.heap.before = e.young.before + e.old.before // to the kilobyte
			}
			e.heap.after = e.young.after + e.old.after
		}
		// A young collection empties eden unless it fails, and Parallel may not say so.
		if r.collector == parallel && e.kind == recording.Young && e.split() && e.eden.after > 0 {
			e.failed = true
		}
	}
}

// deduceRegionSize is for a log without its head. Regions in use are more than half full, and their size is a power of two.
func (r *run) deduceRegionSize() {
	if r.regionSize != 0 {
		return
	}
	const least, archive = 1 << 20, 2 // regions that some JDKs leave out
	for _, e := range r.events {
		if e.detail != nil && e.inRegions {
			regions := e.eden.before + e.survivor.before + e.old.before + e.humongous.before + archive
			r.regionSize = max(r.regionSize, least, 1<<bits.Len64(minus(e.heap.before/regions, 1)))
		}
	}
}

// settleRegions counts as old all that is not young, as the beans do.
func (r *run) settleRegions(e *event) {
	if e.inRegions {
		e.promoted = minus(e.old.after, e.old.before) * r.regionSize
		e.note(world.FigureEden, e.eden.before)
		e.note(recording.HumongousRegions, e.humongous.after)
		e.note(world.FigureReclaimed, minus(e.humongous.before, e.humongous.after))
		for _, c := range []*change{&e.eden, &e.survivor} {
			c.before, c.after, c.capacity = c.before*r.regionSize, c.after*r.regionSize, c.capacity*r.regionSize
		}
	}
	e.survivor.capacity = max(e.survivor.capacity, e.survivor.after)
	e.eden.oldCapacity = max(e.eden.oldCapacity, e.eden.before)
	e.young = change{before: e.eden.before + e.survivor.before, after: e.eden.after + e.survivor.after, capacity: e.eden.capacity + e.survivor.capacity, known: true}
	e.old = rest(e.heap, e.young)
}

// sharePause is for Serial, which gives the spaces once for a young collection and the full one after it.
func sharePause(young, full *event) {
	same := func(c change) change {
		if c.after = c.before; c.oldCapacity != 0 {
			c.capacity = c.oldCapacity
		}
		return c
	}
	// It has freed nothing. Had it run, old would have taken all but a survivor space.
	const rounding = 2 << 20
	kept := full.young.before + full.old.before - min(full.young.before, cmp.Or(full.survivor.oldCapacity, full.young.capacity/2))
	impossible := young.heap.before == young.heap.after && kept > minus(young.heap.capacity, same(full.young).capacity)+rounding
	gaveUp := !young.failed && (refused(young, full) || impossible)
	d := young.details()
	d.young, d.eden, d.survivor, d.old = same(full.young), same(full.eden), same(full.survivor), same(full.old)
	young.heap.before = d.young.before + d.old.before
	if gaveUp {
		young.heap.after = young.heap.before
	} else {
		young.rough, full.rough = true, true
		if !young.failed { // at the most, the survivor space is full
			d.eden.after, d.survivor.after, d.young.after = 0, d.survivor.capacity, d.survivor.capacity
		}
		d.old.after = max(d.old.before, minus(young.heap.after, d.young.after))
		d.old.capacity = max(d.old.capacity, d.old.after)
		full.young.before, full.eden.before, full.survivor.before, full.old.before = d.young.after, d.eden.after, d.survivor.after, d.old.after
	}
	full.heap.before = young.heap.after
}

// spaceNames returns the finest division of the heap that the log has.
func (r *run) spaceNames() []string {
	names := []string{"heap"}
	for _, e := range r.events {
		if e.split() && e.eden.known {
			return []string{world.EdenPool.String(), world.SurvivorPool.String(), world.OldPool.String()}
		} else if e.split() {
			names = []string{"young", world.OldPool.String()}
		}
	}
	return names
}

// spaces returns n of them before and after an event, and whether the log gives them. Last is those after the one before.
func (e *event) spaces(h *history) (before, after []recording.Space, given bool) {
	n, last := len(h.spaces), h.spaces
	before, after = h.figures.take(n), h.figures.take(n)
	var parts []change
	switch {
	case n == 1:
		parts = []change{e.heap}
	case !e.split() || e.kind == recording.Cycle:
	case n == 2:
		parts = []change{e.young, e.old}
	case e.eden.known:
		parts = []change{e.eden, e.survivor, e.old}
	}
	if parts == nil || !e.heap.known {
		copy(before, last)
		if copy(after, last); e.heap.known {
			spread(before, e.heap.before, e.heap.capacity)
			spread(after, e.heap.after, e.heap.capacity)
		}
		return before, after, false
	}
	for i, c := range parts {
		before[i], after[i] = recording.Space{Used: c.before, Capacity: c.oldCapacity}, recording.Space{Used: c.after, Capacity: c.capacity}
		if c.oldCapacity == 0 {
			if before[i].Capacity = c.capacity; last != nil && last[i].Capacity >= c.before {
				before[i].Capacity = last[i].Capacity
			}
		}
	}
	return before, after, !e.rough
}

// spread makes spaces add up to a total, for the charts. What is more goes to the first, and what is less comes from the last.
func spread(spaces []recording.Space, used, capacity uint64) {
	for i := range spaces {
		if i > 0 {
			spaces[i].Used = min(spaces[i].Used, used)
			used, capacity = used-spaces[i].Used, minus(capacity, spaces[i].Capacity)
		}
	}
	spaces[0] = recording.Space{Used: used, Capacity: max(capacity, used)}
}
