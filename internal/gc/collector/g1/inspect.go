package g1

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/verify"
	"github.com/tenure/tenure/internal/gc/world"
)

// Totals returns the figures of the whole heap.
func (c *Collector) Totals() world.MemoryUsage {
	used := c.used[edenRegion] + c.used[survivorRegion] + c.used[oldRegion] + c.used[humongousRegion]
	return world.MemoryUsage{Initial: c.cfg.InitialHeapSize, Used: uint64(used), Committed: uint64(c.capacity()), Max: c.cfg.MaxHeapSize}
}

// Measure returns the pools and collectors under HotSpot's names. Eden has the regions that it may still take, and old all the rest.
func (c *Collector) Measure() ([]world.PoolUsage, []world.CollectorUsage) {
	capacity, oldUsed := c.capacity(), c.used[oldRegion]+c.used[humongousRegion]
	survivors := c.bytes(c.count[survivorRegion])
	eden := min(c.bytes(max(c.youngTarget-c.count[survivorRegion], c.count[edenRegion])), capacity-survivors-c.bytes(c.regionsFor(oldUsed)))
	pool := func(name string, role world.PoolRole, initial, used, committed uintptr, most uint64) world.PoolUsage {
		return world.PoolUsage{Name: name, Role: role, MemoryUsage: world.MemoryUsage{Initial: uint64(initial), Used: uint64(used), Committed: uint64(committed), Max: most}}
	}
	pools := []world.PoolUsage{
		pool("G1 Eden Space", world.EdenPool, c.firstEden, c.used[edenRegion], eden, world.NoMax),
		pool("G1 Survivor Space", world.SurvivorPool, 0, c.used[survivorRegion], survivors, world.NoMax),
		pool("G1 Old Gen", world.OldPool, uintptr(c.cfg.InitialHeapSize)-c.firstEden, oldUsed, capacity-survivors-eden, c.cfg.MaxHeapSize),
	}
	return pools, []world.CollectorUsage{
		{Name: "G1 Young Generation", Role: world.YoungCollector, Pools: []int{0, 1, 2}},
		{Name: "G1 Old Generation", Role: world.FullCollector, Pools: []int{0, 1, 2}},
		{Name: "G1 Concurrent GC", Role: world.StepCollector},
	}
}

// Generations returns the whole heap as one, with an extent for each committed region.
func (c *Collector) Generations() []world.Generation {
	address := func(offset uintptr) uint64 { return uint64(uintptr(c.reserved.Base()) + offset) }
	g := world.Generation{Bottom: address(world.HeapBottom), Limit: address(c.reserved.Size())}
	for r := range c.each(freeRegion, edenRegion, survivorRegion, oldRegion, humongousRegion) {
		e := world.Extent{Role: world.OldPool, Bottom: address(r.Bottom), Top: address(r.Top), End: address(r.End), Garbage: uint64(r.garbage), Chosen: r.chosen}
		switch c.kind(r) {
		case freeRegion:
			e.Name = world.FreeRegion
		case humongousRegion:
			e.Name = world.HumongousRegion
		case edenRegion:
			e.Role = world.EdenPool
		case survivorRegion:
			e.Role = world.SurvivorPool
		}
		e.Name = cmp.Or(e.Name, e.Role.String())
		g.Spaces, g.End = append(g.Spaces, e), e.End
	}
	return []world.Generation{g}
}

// Verify checks the heap, and invariants 1, 2 and 4.
func (c *Collector) Verify() error {
	type entry struct {
		card object.Ref
		of   *region // nil for refinement
	}
	listed := map[entry]bool{}
	list := func(cards []object.Ref, of *region) {
		for _, card := range cards {
			listed[entry{card, of}] = true
		}
	}
	list(c.refinement.kept, nil)
	for _, b := range c.refinement.batches {
		list(b.cards, nil)
	}
	remembered := func(slot uintptr, target object.Ref) error {
		card, in := object.At(slot&^(barrier.CardSize-1)), c.of(target)
		switch {
		case c.cards.Dirty(slot) || listed[entry{card, nil}]:
		case c.zones.Of(target)&trace.Young != 0:
			return errors.New("a young reference that no barrier recorded")
		case in.tracking == complete && in != c.of(card) && !listed[entry{card, in}]:
			return fmt.Errorf("a reference that is not in the set of region %d", in.index)
		}
		return nil
	}
	var spaces []verify.Space
	for r := range c.each(edenRegion, survivorRegion, oldRegion, humongousRegion) {
		s := verify.Space{Name: fmt.Sprint("region ", r.index), Bottom: r.Bottom, Top: r.Top}
		if list(r.referrers, r); c.kind(r) >= oldRegion && !r.leaf {
			if s.Slot = remembered; c.w.DeadUnreadable {
				s.Reached = c.verifyMarked
			} else {
				s.Object = c.starts.Check
			}
		}
		spaces = append(spaces, s)
	}
	return verify.Heap(c.w, spaces)
}

func (c *Collector) verifyMarked(lo, hi uintptr) error {
	if c.marker.NextDead(lo, hi) != hi {
		return errors.New("the marking missed the object")
	}
	return c.starts.Check(lo, hi)
}
