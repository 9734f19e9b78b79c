// Package markcompact marks the live objects and slides them to the bottom of
// the heap. It needs no spare half and leaves no gaps, but a collection visits
// every survivor twice.
//
// Invariants:
//
//  1. Objects lie in the order in which their memory was handed out.
//  2. After a collection, all free memory is one range above them.
package markcompact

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
	objects *space.Contiguous
	slider  *trace.Slider
}

// Describe returns the collector's description.
func Describe() world.Description {
	return whole.Describe(world.Description{
		Name: "markcompact", Title: "Mark-Compact", Motion: world.Slides, New: world.Constructor(New),
	})
}

// New reserves the heap.
func New(w *world.World) (*Collector, error) {
	h, err := whole.Reserve(w)
	if err != nil {
		return nil, err
	}
	tables, limit := &h.Tables, h.Limit()
	c := &Collector{
		Heap:    h,
		objects: space.NewContiguous(h.Warmer, world.HeapBottom, h.Size()),
		slider:  trace.NewSlider(trace.NewMarker(w, tables, limit), space.NewStarts(tables, limit), tables, limit),
	}
	return c, h.Start(whole.Plan{Beans: []whole.Bean{{Name: "MarkCompact", Role: world.FullCollector}}, Space: c.objects, Trace: c.compact})
}

func (c *Collector) compact(gc *world.Collection) (dead []object.TypeID) {
	s, in, top := c.slider, &c.objects.Bump, c.objects.Top
	gc.Phase("Mark live objects", func() {
		s.Mark(gc)
		dead = s.DeadTypes()
	})
	// Stress gives every object a new address: by sliding if the bottom is dead,
	// and otherwise by lifting them all, which leaves it dead for next time.
	lift := gc.Cause == world.CauseStress && s.IsLive(in.Bottom) && s.Live(in) <= in.Free()
	gc.Phase("Compute new object addresses", func() { s.Plan(trace.Compaction{Spaces: []*space.Bump{in}, Lift: lift}) })
	gc.Phase("Adjust pointers", s.Adjust)
	gc.Phase("Move objects", s.Move)
	gc.Survey = c.Survey(nil)
	if c.World.Config.StressGC != 0 && in.Top < top {
		c.World.Memory.Poison(in.Top, top)
	}
	return dead
}
