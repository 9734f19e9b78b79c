package trace

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// This file has what a Marker needs to mark beside the program, and to leave objects where they are.

// Snapshot takes the roots for a marking that goes on beside the program. Until
// Finish, one thread at a time may call Shade and Advance.
func (m *Marker) Snapshot(c *world.Collection) {
	m.begin(c)
	m.shared, m.precleaned = true, [object.Strengths]int{}
}

// Log takes references that a mutator has overwritten, for the next Advance. It returns
// how many are waiting. Any thread may call it.
func (m *Marker) Log(refs []object.Ref) (waiting int) {
	m.journalMu.Lock()
	defer m.journalMu.Unlock()
	for _, r := range refs {
		if !m.live.isSet(r.Offset()) {
			m.journal = append(m.journal, r)
		}
	}
	return len(m.journal)
}

// Abandon drops the work of a marking that will not be finished. The marks stay.
func (m *Marker) Abandon() { m.workers[0].work, m.journal = work{}, nil }

// Resume names the collection in which a marking is finished.
func (m *Marker) Resume(c *world.Collection) { m.collection = c }

// ShadeFrom adds to the work all that the objects in [lo, hi) refer to, however weakly.
func (m *Marker) ShadeFrom(lo, hi uintptr) {
	w, types := m.workers[0], m.world.Types
	shade := func(r object.Ref) {
		if !m.live.isSet(r.Offset()) {
			w.push(r)
		}
	}
	for ; lo < hi; lo += m.sizeOf(lo) {
		r := object.At(lo)
		t := types.Lookup(m.TypeOf(r))
		if t == nil {
			continue // a filler
		}
		for _, to := range m.Slots(r, t) {
			shade(to)
		}
		if t.Strength != object.Strong {
			shade(m.Load(r, uintptr(t.Reference.Referent)))
			shade(m.Load(r, uintptr(t.Reference.Discovered)))
		}
		if t.Unloadable {
			shade(types.OwnerTable()[m.TypeOf(r)])
		}
	}
}

// Blacken marks [lo, hi), so that the objects that will lie there are live and
// never scanned. Any thread may call it.
func (m *Marker) Blacken(lo, hi uintptr) { m.live.set(lo, hi) }

// Shade adds objects to the work.
func (m *Marker) Shade(refs []object.Ref) { m.workers[0].stack = append(m.workers[0].stack, refs...) }

// ShadeThreads adds the threads' roots to the work once more. Compiled code
// that was entered since the snapshot can hold a type that nothing else reaches.
func (m *Marker) ShadeThreads() {
	m.world.Runtime.Roots(func(slot *object.Ref, _ world.Root) {
		if m.survivor(*slot) == object.Null { // marked ones would use up every remark's slice
			m.workers[0].push(*slot)
		}
	})
}

// ShadeOwners adds every type's owner to the work, so that none is unloaded.
func (m *Marker) ShadeOwners() {
	for _, owner := range m.world.Types.Owners() {
		m.workers[0].push(owner)
	}
}

// Drained reports whether nothing is left to mark.
func (m *Marker) Drained() bool { return m.workers[0].empty() }

// Advance follows about so many references, and reports whether the work ran
// out. A long array is taken in pieces.
func (m *Marker) Advance(references int) (done bool) {
	w := m.workers[0]
	m.journalMu.Lock()
	w.stack, m.journal = append(w.stack, m.journal...), m.journal[:0]
	m.journalMu.Unlock()
	for references > 0 && !w.empty() {
		if len(w.runs) > 0 && len(w.stack) < markBatch {
			references -= markBatch // even if the elements are null
		} else {
			references -= min(len(w.stack), markBatch)
		}
		w.step()
	}
	return w.empty() && m.preclean(references)
}

// preclean drops up to so many discovered reference objects whose referents have
// been marked since, so that Finish has fewer to look at. It reports whether it
// has seen them all.
func (m *Marker) preclean(references int) bool {
	for strength := range m.precleaned {
		found, i := &m.workers[0].found[strength], &m.precleaned[strength]
		for ; *i < len(*found); references-- {
			if references <= 0 {
				return false
			}
			r, last := (*found)[*i], len(*found)-1
			if m.live.isSet(m.Load(r, uintptr(m.layoutOf(r).Referent)).Offset()) {
				(*found)[*i], *found = (*found)[last], (*found)[:last]
			} else {
				*i++
			}
		}
	}
	return true
}

// Marked returns the size of the objects that have been reached.
func (m *Marker) Marked() (bytes uintptr) {
	for _, w := range m.workers {
		bytes += w.marked
	}
	return bytes
}

// MarkedSlots returns how many references the objects that have been reached can hold. It measures the marking's work.
func (m *Marker) MarkedSlots() (slots uintptr) {
	for _, w := range m.workers {
		slots += w.slots
	}
	return slots
}

// ClearWeakRoots clears the weak roots of unmarked objects.
func (m *Marker) ClearWeakRoots() {
	m.world.WeakRoots(func(slot *object.Ref) { *slot = m.survivor(*slot) })
}

// FreeUnmarked ends a marking, in which some bytes were blackened. It clears the
// weak roots of unmarked objects, gives their memory to the space, and returns
// the types that died.
func (m *Marker) FreeUnmarked(gaps *space.Gaps, black uintptr) []object.TypeID {
	m.ClearWeakRoots()
	gaps.Reset(m, m.Marked()+black)
	return m.DeadTypes()
}

// NextLive returns the first marked position in [at, limit), or limit.
func (m *Marker) NextLive(at, limit uintptr) uintptr { return m.live.nextLive(at, limit) }

// NextDead returns the first unmarked position in [at, limit), or limit.
func (m *Marker) NextDead(at, limit uintptr) uintptr { return m.live.nextDead(at, limit) }
