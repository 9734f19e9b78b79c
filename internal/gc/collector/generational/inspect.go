package generational

import (
	"errors"
	"fmt"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/verify"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Measure returns the pools and collectors under HotSpot's names.
func (c *Collector) Measure() world.Usage {
	eden, survivor := c.sizes.split(c.sizes.young, 0)
	maxSurvivor := c.sizes.survivor(c.sizes.maxYoung)
	u := world.Usage{
		Initial: c.cfg.InitialHeapSize,
		Max:     c.cfg.MaxHeapSize - uint64(maxSurvivor),
		Pools: []world.PoolUsage{
			pool("Eden Space", world.EdenPool, &c.eden, eden, c.sizes.maxEden()),
			pool("Survivor Space", world.SurvivorPool, &c.from, survivor, maxSurvivor),
			pool("Tenured Gen", world.OldPool, &c.old, c.sizes.old, c.sizes.maxOld),
		},
		Collectors: []world.CollectorUsage{
			{Name: "Copy", Role: world.YoungCollector, Pools: []int{0, 1}},
			{Name: "MarkSweepCompact", Role: world.FullCollector, Pools: []int{0, 1, 2}},
		},
	}
	for _, p := range u.Pools {
		u.Used += p.Used
		u.Committed += p.Committed
	}
	return u
}

func pool(name string, role world.PoolRole, s *space.Bump, initial, most uintptr) world.PoolUsage {
	return world.PoolUsage{Name: name, Role: role, MemoryUsage: world.MemoryUsage{
		Initial: uint64(initial), Used: uint64(s.Used()), Committed: uint64(s.Capacity()), Max: uint64(max(most, s.Capacity())),
	}}
}

// Generations returns the addresses of young and old.
func (c *Collector) Generations() []world.Generation {
	address := func(offset uintptr) uint64 { return uint64(uintptr(c.region.Base()) + offset) }
	extent := func(name string, role world.PoolRole, s *space.Bump) world.Extent {
		return world.Extent{Name: name, Role: role, Bottom: address(s.Bottom), Top: address(s.Top), End: address(s.End)}
	}
	generation := func(a *space.Area, spaces ...world.Extent) world.Generation {
		return world.Generation{Bottom: address(a.Bottom), End: address(a.End), Limit: address(a.Limit), Spaces: spaces}
	}
	return []world.Generation{
		generation(&c.youngArea, extent("eden", world.EdenPool, &c.eden),
			extent("from", world.SurvivorPool, &c.from), extent("to", world.SurvivorPool, &c.to)),
		generation(&c.oldArea, extent("old", world.OldPool, &c.old)),
	}
}

// Verify checks the heap, and invariants 2 and 3.
func (c *Collector) Verify() error {
	listed := make(map[uintptr]bool, len(c.remembered.Listed()))
	for _, slot := range c.remembered.Listed() {
		listed[slot] = true
	}
	return verify.Heap(c.w, []verify.Space{
		{
			Name: "old", Bottom: c.old.Bottom, Top: c.old.Top, Object: c.verifyStart,
			Slot: func(slot uintptr, target object.Ref) error {
				if target.Offset() < c.old.Bottom && !c.remembered.Dirty(slot) && !listed[slot] {
					return errors.New("a young reference that no barrier recorded")
				}
				return nil
			},
		},
		{Name: "eden", Bottom: c.eden.Bottom, Top: c.eden.Top},
		{Name: "from", Bottom: c.from.Bottom, Top: c.from.Top},
		{Name: "to", Bottom: c.to.Bottom, Top: c.to.Top},
	})
}

func (c *Collector) verifyStart(lo, hi uintptr) error {
	for card := mem.AlignUp(lo, barrier.CardSize); card < hi; card += barrier.CardSize {
		if start := c.starts.Covering(card); start != lo {
			return fmt.Errorf("the card at %#x is said to begin in an object at %#x", card, start)
		}
	}
	return nil
}
