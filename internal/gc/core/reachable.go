package core

import (
	"maps"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// EachReachable visits every object that a chain of references of any strength
// leads to from the roots, once. It changes nothing in the heap. The world must
// be stopped, and visit must change neither references nor roots.
func (h *Heap) EachReachable(visit func(object.Ref)) {
	const pageBits = 18 // a page of the bitmap is made when the walk first meets it
	var seen [1 << (32 - pageBits)]*[1 << pageBits / 64]uint64
	var pending []object.Ref
	reach := func(r object.Ref) {
		page := &seen[r>>pageBits]
		if *page == nil {
			*page = new([1 << pageBits / 64]uint64)
		}
		if word, bit := &(*page)[r%(1<<pageBits)/64], uint64(1)<<(r%64); r != object.Null && *word&bit == 0 {
			*word |= bit
			pending = append(pending, r)
		}
	}
	h.world.Roots(false, func(slot *object.Ref, _ world.Root) { reach(*slot) })
	for memory := h.Memory(); len(pending) > 0; {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		h.world.Keep(r) // the visitor may hold on to it
		visit(r)
		t := h.Type(memory.TypeOf(r))
		for _, to := range memory.Slots(r, t) {
			reach(to)
		}
		if t.Strength != object.Strong {
			reach(memory.Load(r, uintptr(t.Reference.Referent)))
			reach(memory.Load(r, uintptr(t.Reference.Discovered)))
		}
	}
}

// EachObject is EachReachable, but also visits the garbage where that can be
// told from free memory: where buffers have a reserve, so that a filler covers
// what is left of each. An object refers only to others that are visited.
func (h *Heap) EachObject(visit func(object.Ref)) {
	if h.world.SmallBuffers || h.world.DeadUnreadable {
		h.EachReachable(visit)
		return
	}
	unused := map[uintptr]uintptr{} // the rest of each buffer
	h.eachMutator(func(m *Mutator) {
		if m.buffer.end != 0 {
			unused[m.Cursor] = m.buffer.end + bufferReserve
		}
	})
	cursors, memory := slices.Sorted(maps.Keys(unused)), h.Memory()
	walk := func(at, end uintptr) {
		for ; at < end; at += h.SizeOf(object.At(at)) {
			if r := object.At(at); memory.TypeOf(r) != object.Filler {
				visit(r)
			}
		}
	}
	for _, e := range h.Extents() {
		at, top := uintptr(e.Bottom), uintptr(e.Top)
		for _, cursor := range cursors {
			if at <= cursor && cursor < top {
				walk(at, cursor)
				at = unused[cursor]
			}
		}
		walk(at, top)
	}
}
