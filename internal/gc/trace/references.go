package trace

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// discovery lists the reference objects whose referents a trace did not follow.
type discovery struct {
	policy world.SoftPolicy
	closed bool // from now on referents are followed like any field
	found  [object.Strengths][]object.Ref
}

func (d *discovery) open(policy world.SoftPolicy) {
	d.policy, d.closed = policy, false
	for i := range d.found {
		d.found[i] = d.found[i][:0]
	}
}

// adopt takes over another worker's lists. That worker discovers no more.
func (d *discovery) adopt(other *discovery) {
	other.closed = true
	for strength, found := range other.found {
		d.found[strength] = append(d.found[strength], found...)
	}
}

// discover lists a reference object that has a referent, unless the referent
// must be followed now.
func (d *discovery) discover(m object.Memory, r object.Ref, t *object.Type) bool {
	if d.closed || d.holdsReferent(m, r, t) {
		return false
	}
	d.found[t.Strength] = append(d.found[t.Strength], r)
	return true
}

// holdsReferent reports whether a reference object acts as a strong one: it is
// soft and was used recently, or final and has been given to the finalizer.
func (d *discovery) holdsReferent(m object.Memory, r object.Ref, t *object.Type) bool {
	return t.Strength == object.Soft && d.policy.Keeps(*(*int64)(m.Addr(r, uintptr(t.Reference.Timestamp)))) ||
		t.Strength == object.Final && m.Load(r, uintptr(t.Reference.Next)) != object.Null
}

// A tracer has reached everything that is strongly reachable.
type tracer interface {
	// survivor returns an object's present address, or Null if it is unreached.
	survivor(r object.Ref) object.Ref
	// follow adds a slot to the work that Drain completes.
	follow(slot uintptr)
	Drain()
	// order makes a list's order independent of the timing of workers.
	order(refs []object.Ref)
}

// processReferences gives up unreached referents, strength by strength, and
// links their reference objects into the pending list. It uses no barrier: an evacuator
// discovers only young objects, cards are rebuilt after a slide, and a collector of regions records the links itself.
func (h *heap) processReferences(c *world.Collection, d *discovery, t tracer) {
	d.closed = true
	pending := h.world.Pending()
	event := world.ReferencesProcessed{ID: c.ID, SoftIdleLimit: d.policy.IdleLimit}
	for strength := object.Soft; strength <= object.Phantom; strength++ {
		lost := h.unreached(d.found[strength], t)
		t.order(lost)
		if watcher := h.world.Config.Watcher; watcher != nil {
			for _, r := range lost {
				watcher.Cleared(strength, h.Load(r, uintptr(h.layoutOf(r).Referent)))
			}
		}
		for i := 0; i < len(lost); i += stride {
			h.lookAhead(lost, i)
			for _, r := range lost[i:min(i+stride, len(lost))] {
				at, layout := r.Offset(), h.layoutOf(r)
				if strength == object.Final {
					t.follow(at + uintptr(layout.Referent))
					*h.Slot(at + uintptr(layout.Next)) = r
				} else {
					*h.Slot(at + uintptr(layout.Referent)) = object.Null
				}
				*h.Slot(at + uintptr(layout.Discovered)), pending = pending, r
			}
		}
		t.Drain()
		event.Pending[strength] = len(lost)
	}
	h.world.SwapPending(pending)
	h.world.Publish(event)
}

// unreached updates the references whose referents have survived, and returns
// the others, in the same storage.
func (h *heap) unreached(refs []object.Ref, t tracer) []object.Ref {
	lost := refs[:0]
	for i := 0; i < len(refs); i += stride {
		h.lookAhead(refs, i)
		for _, r := range refs[i:min(i+stride, len(refs))] {
			slot := h.Slot(r.Offset() + uintptr(h.layoutOf(r).Referent))
			if now := t.survivor(*slot); now != object.Null {
				*slot = now
			} else if *slot != object.Null { // the program may have cleared it since its discovery
				lost = append(lost, r)
			}
		}
	}
	return lost
}

func (h *heap) layoutOf(r object.Ref) *object.ReferenceLayout {
	return &h.world.Types.Lookup(h.TypeOf(r)).Reference
}

func (h *heap) deadTypes(t tracer) (dead []object.TypeID) {
	owners := h.world.Types.Owners()
	for id, owner := range owners {
		if owner == object.Null {
			continue
		}
		if owners[id] = t.survivor(owner); owners[id] == object.Null {
			dead = append(dead, object.TypeID(id))
		}
	}
	return dead
}
