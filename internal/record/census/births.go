package census

import (
	"github.com/tenure/tenure/internal/gc/world"
)

// CountLog empties a mutator's log into the table. Each counter that missed gets
// the key that it lacked, so an allocation that keeps its site misses for one window only.
func (t *Table) CountLog(h *Heap, b *world.Births) {
	for _, birth := range b.Log[:b.Logged] {
		key := h.KeyOf(birth.Object)
		t.Add(key, h.SizeOf(birth.Object), 0)
		if c := &b.Counters[birth.Counter]; birth.Counter != 0 {
			t.take(h, c)
			c.Key = uint64(key)
		}
	}
	b.Logged, b.Unsettled = 0, true
}

// Settle empties a mutator's counters into the table.
func (t *Table) Settle(h *Heap, b *world.Births) {
	for i := range b.Counters {
		t.take(h, &b.Counters[i])
	}
	b.Unsettled = false
}

func (t *Table) take(h *Heap, c *world.BirthCounter) {
	if c.Objects == 0 {
		return
	}
	e := t.entry(Key(c.Key))
	if shape := h.Shapes.Of(e.Key.Type()); shape.ElemSize == 0 {
		e.Bytes += c.Objects * uint64(shape.Fixed)
	}
	e.Objects, e.Bytes = e.Objects+c.Objects, e.Bytes+c.ArrayBytes
	c.Objects, c.ArrayBytes = 0, 0
}
