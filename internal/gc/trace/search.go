package trace

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
)

// A search queues the slots that refer into certain zones, a batch at a time.
type search struct {
	heap
	zones  *Zones
	starts space.Starts
	// marks, unless nil, says which old objects may be read. The others are dead.
	marks *Marker

	flush func() // empties the queue
	// weak, unless nil, is asked whether a reference object's referent is to be left out.
	weak func(at uintptr, t *object.Type) bool
	// long, unless nil, takes over the slots of a long array.
	long func(lo, hi uintptr)

	wanted  Zone
	queued  int
	slots   [queueSize]uintptr
	targets [queueSize]object.Ref
}

// objects searches the objects that start in [at, limit), and returns the end of the last. Of an array or a tail it takes only the slots in [lo, hi).
func (s *search) objects(at, limit, lo, hi uintptr) (end uintptr) {
	for at < limit {
		if at = s.regular(at, limit); s.queued >= batchSize {
			s.flush()
		} else if at < limit {
			at += s.irregular(at, lo, hi)
		}
	}
	return at
}

// regular is the inner loop. It makes no calls, so that its state stays in
// registers, and stops at a full batch or an irregular object.
func (s *search) regular(at, limit uintptr) uintptr {
	base, shapes, zones, wanted, n := s.Base(), s.shapes, s.zones, s.wanted, s.queued
	for at < limit && n < batchSize {
		head := headerAt(base, at)
		id := head.id
		shape := shapes.Of(id)
		if shape.Traits&irregular != 0 {
			break
		}
		if shape.ElemSize != 0 {
			at += shape.SizeWith(head.length)
			continue
		}
		// Neighbours often share a type, and guessing so lets the processor run ahead of the loads.
		for refMap, size := shape.RefMap, uintptr(shape.Fixed); ; {
			for refs := refMap; refs != 0; refs &= refs - 1 {
				slot := at + uintptr(bits.TrailingZeros64(refs))*object.RefSize
				r := *slotAt(base, slot)
				s.slots[n&(queueSize-1)], s.targets[n&(queueSize-1)] = slot, r
				n += bit(zones.Of(r)&wanted != 0)
			}
			if at += size; at >= limit || n >= batchSize || headerAt(base, at).id != id {
				break
			}
		}
	}
	s.queued = n
	return at
}

// irregular searches one object and returns its size.
func (s *search) irregular(at, lo, hi uintptr) uintptr {
	o := s.outline(at)
	for _, off := range o.RefOffsets {
		s.follow(at + uintptr(off))
	}
	if o.Strength != object.Strong {
		if s.weak == nil || !s.weak(at, o.Type) {
			s.follow(at + uintptr(o.Reference.Referent))
		}
		s.follow(at + uintptr(o.Reference.Discovered))
	}
	if lo, hi = max(o.lo, lo), min(o.hi, hi); hi > lo+longArray && s.long != nil {
		s.long(lo, hi)
	} else {
		s.run(lo, hi)
	}
	return o.size
}

// longArray is the size from which an array is worth sharing.
const longArray = 16 << 10

func (s *search) follow(slot uintptr) {
	if r := *s.Slot(slot); s.zones.Of(r)&s.wanted != 0 {
		s.slots[s.queued], s.targets[s.queued] = slot, r
		if s.queued++; s.queued >= batchSize {
			s.flush()
		}
	}
}

// run searches the slots in [lo, hi).
func (s *search) run(lo, hi uintptr) {
	base, zones, wanted := s.Base(), s.zones, s.wanted
	for lo < hi {
		n := s.queued
		for end := min(hi, lo+uintptr(queueSize-1-n)*object.RefSize); lo < end; lo += object.RefSize {
			r := *slotAt(base, lo)
			s.slots[n&(queueSize-1)], s.targets[n&(queueSize-1)] = lo, r
			n += bit(zones.Of(r)&wanted != 0)
		}
		if s.queued = n; n >= batchSize {
			s.flush()
		}
	}
}

// cards searches some cards of old, up to a limit. Neighbours are searched as one.
func (s *search) cards(cards []object.Ref, limit uintptr) {
	for i, fetched := 0, 0; i < len(cards); {
		first := i
		for i++; i < len(cards) && i-first < cardsAhead && cards[i] == cards[i-1]+object.At(barrier.CardSize); i++ {
		}
		for ; fetched < min(i+cardsAhead, len(cards)); fetched++ {
			if fetched+cardsAhead < len(cards) {
				prefetchLines(s.starts.Entry(cards[fetched+cardsAhead].Offset()), 1)
			}
			prefetchLines(s.Addr(object.At(s.starts.Covering(cards[fetched].Offset())), object.TypeOffset), 1)
			prefetchLines(s.Addr(cards[fetched], 0), barrier.CardSize/cacheLine)
		}
		s.old(cards[first].Offset(), min(cards[i-1].Offset()+barrier.CardSize, limit))
	}
}

// old searches the slots in [lo, hi) of old, where lo starts a card, and perhaps their neighbours in the same instance.
func (s *search) old(lo, hi uintptr) {
	if s.marks == nil {
		s.objects(s.starts.Covering(lo), hi, lo, hi)
		return
	}
	for at := s.marks.NextLive(lo, hi); at < hi; {
		end := s.marks.NextDead(at, hi)
		if at == lo {
			at = s.starts.Covering(lo)
		}
		s.objects(at, end, lo, hi)
		at = s.marks.NextLive(end, hi)
	}
}

// A Crossing is a slot of old, known by the first word of its card, that refers to a young or tracked object.
type Crossing struct{ Card, Target object.Ref }

func cardOf(slot uintptr) object.Ref { return object.At(slot &^ (barrier.CardSize - 1)) }
