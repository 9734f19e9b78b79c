// Package semispace copies the live objects from one half of the heap to the
// other (Fenichel and Yochelson 1969, Cheney 1970). A collection costs time only
// for what survives, and leaves no gaps; the price is half of the memory.
//
// Invariants:
//
//  1. Between collections, the half "to" is empty.
//  2. The halves have the same capacity, so whatever is live fits.
package semispace

import (
	"github.com/tenure/tenure/internal/gc/collector/whole"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// Collector is a world.Collector.
type Collector struct {
	*whole.Heap
	halves    halves
	evacuator *trace.Evacuator
}

// halves allocates in the embedded one.
type halves struct {
	*space.Contiguous
	to *space.Contiguous
}

// Max leaves room for the evacuator to read past the last object.
func (h *halves) Max() uintptr { return h.Contiguous.Max() - space.Overread }

// Resize keeps invariant 2, even if it fails.
func (h *halves) Resize(capacity uintptr) error {
	err := h.to.Resize(capacity)
	if err == nil {
		if err = h.Contiguous.Resize(capacity); err != nil {
			_ = h.to.Resize(h.Capacity()) // shrinking cannot fail
		}
	}
	return err
}

func (h *halves) Extents() []space.Extent {
	return []space.Extent{{Name: "from", Bump: h.Bump}, {Name: "to", Bump: h.to.Bump}}
}

// Describe returns the collector's description.
func Describe() world.Description {
	return whole.Describe(world.Description{
		Name: "semispace", Title: "Semispace", HalfIdle: true, Motion: world.Flips, New: world.Constructor(New),
	})
}

// New reserves the heap.
func New(w *world.World) (*Collector, error) {
	h, err := whole.Reserve(w)
	if err != nil {
		return nil, err
	}
	half := h.Size() / 2
	c := &Collector{
		Heap:      h,
		halves:    halves{space.NewContiguous(h.Warmer, world.HeapBottom, half), space.NewContiguous(h.Warmer, world.HeapBottom+half, half)},
		evacuator: trace.NewEvacuator(w, nil, space.Starts{}),
	}
	return c, h.Start(whole.Plan{Beans: []whole.Bean{{Name: "Semispace", Role: world.FullCollector}}, Space: &c.halves, Trace: c.copy})
}

func (c *Collector) copy(gc *world.Collection) (dead []object.TypeID) {
	from, to, e := c.halves.Contiguous, c.halves.to, c.evacuator
	gc.Phase("Copy live objects", func() {
		noOld := space.NewBump(c.Limit(), 0) // by invariant 2, nothing overflows
		e.Begin(gc, trace.Evacuation{To: &to.Bump, Old: &noOld, Threshold: object.MaxAge + 1, Unloading: c.World.Config.ClassUnloading})
		e.Roots()
		e.Drain()
		e.WeakRefs()
		dead = e.DeadTypes()
		e.End()
	})
	if c.World.Config.StressGC != 0 {
		c.World.Memory.Poison(from.Bottom, from.Top)
	}
	from.Top = from.Bottom
	c.halves, gc.Survey = halves{to, from}, c.Survey(nil)
	return dead
}
