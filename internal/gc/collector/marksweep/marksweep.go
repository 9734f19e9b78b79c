// Package marksweep marks the live objects and leaves them where they are
// (McCarthy 1960). The pause is only the marking: allocation sweeps as it goes,
// and bumps through the gaps that it finds (Hughes 1982). Large objects have a
// space of their own. Free memory can be too scattered for a request.
//
// Invariants:
//
//  1. No object ever moves.
//  2. From one collection to the next, the marks say what the first found live.
//     Whatever has been allocated since lies in a gap that was swept.
package marksweep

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
	gaps   *space.Gaps
	marker *trace.Marker
}

// Describe returns the collector's description.
func Describe() world.Description {
	return whole.Describe(world.Description{
		Name: "marksweep", Title: "Mark-Sweep", Motion: world.Stays, New: world.Constructor(New),
	})
}

// New reserves the heap.
func New(w *world.World) (*Collector, error) {
	h, gaps, err := whole.ReserveGaps(w)
	if err != nil {
		return nil, err
	}
	c := &Collector{Heap: h, gaps: gaps, marker: trace.NewMarker(w, &h.Tables, h.Limit())}
	return c, h.Start(whole.Plan{Beans: []whole.Bean{{Name: "MarkSweep", Role: world.FullCollector}}, Space: gaps, Trace: c.mark})
}

func (c *Collector) mark(gc *world.Collection) (dead []object.TypeID) {
	gc.Phase("Mark live objects", func() {
		for _, r := range c.gaps.Ranges() {
			c.marker.Forget(r.Lo, r.Hi)
		}
		c.marker.Mark(gc)
		dead = c.marker.FreeUnmarked(c.gaps, 0)
	})
	gc.Survey = c.Survey(c.marker)
	return dead
}
