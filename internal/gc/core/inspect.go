package core

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// Types returns the table of types, for code that reads many objects.
func (h *Heap) Types() *object.Types { return h.types }

// Roots visits every strong root but the owners of unloadable types. The world
// must be stopped, and the visitor must change nothing.
func (h *Heap) Roots(visit world.RootVisitor) { h.world.Roots(h.world.Config.ClassUnloading, visit) }

// Extents returns the spaces, as offsets from the base. The world must be stopped.
func (h *Heap) Extents() []world.Extent {
	h.world.Lock() // against a sweeper in the background
	defer h.world.Unlock()
	var all []world.Extent
	base := uint64(uintptr(h.Memory().Base()))
	for _, g := range h.collector.Generations() {
		for _, s := range g.Spaces {
			s.Bottom, s.Top, s.End = s.Bottom-base, s.Top-base, s.End-base
			all = append(all, s)
		}
	}
	return all
}

// Limit returns an offset above every object that the heap can ever hold.
func (h *Heap) Limit() uintptr { return world.HeapBottom + uintptr(h.world.Config.MaxHeapSize) }

// HasStopped reports whether it is this mutator that has stopped the world.
func (m *Mutator) HasStopped() bool { return m.thread.HasStopped() }

// DeadAreReadable reports whether the dead objects of old can be walked. The world must be stopped.
func (h *Heap) DeadAreReadable() bool { return !h.world.DeadUnreadable }
