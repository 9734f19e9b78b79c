package whole

import "github.com/tenure/tenure/internal/gc/world"

// Marks say where the objects lie that a collection has left in place.
type Marks interface {
	EachLive(lo, hi uintptr, visit func(lo, hi uintptr))
}

// Survey describes what a collection has kept: the marked objects or, without
// marks, all that lies in the space.
func (h *Heap) Survey(marks Marks) world.Survey {
	return world.Survey{Whole: true, Each: func(visit func(lo, hi uintptr, p world.Place)) {
		for _, e := range h.Space.Extents() {
			if marks == nil {
				visit(e.Bottom, e.Top, world.Stayed)
			} else {
				marks.EachLive(e.Bottom, e.Top, func(lo, hi uintptr) { visit(lo, hi, world.Stayed) })
			}
		}
	}}
}
