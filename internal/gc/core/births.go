package core

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// A watchedMutator has its births where machine code finds them without a load.
type watchedMutator struct {
	Mutator
	births world.Births
}

// BirthsOffset is how far a mutator's Births, if it has any, lie from its own address.
const BirthsOffset = unsafe.Offsetof(watchedMutator{}.births)

// A window holds the object that opened it, and less than zeroStep besides.
const _ = uint(world.BirthLog - 1 - zeroStep/object.MinSize)

func (h *Heap) newMutator() *Mutator {
	if h.world.Config.Watcher == nil {
		return new(Mutator)
	}
	w := new(watchedMutator)
	w.Births = &w.births
	return &w.Mutator
}

// ReportBirths tells the Watcher of every object that it has not counted yet. The
// world must be stopped.
func (h *Heap) ReportBirths() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.mutators {
		m.settleBirths()
	}
}

func (m *Mutator) settleBirths() {
	if m.reportBirths(); m.Births != nil && m.Births.Unsettled {
		m.heap.world.Config.Watcher.Settle(m.number, m.Births)
	}
}

// reportBirths runs each time the mutator uses up its window, while the objects
// are still in the cache.
func (m *Mutator) reportBirths() {
	if b := &m.buffer; m.Births != nil && b.reported < m.Cursor {
		m.heap.world.Config.Watcher.Born(m.number, b.reported, m.Cursor, m.Births)
		b.reported = m.Cursor
	}
}
