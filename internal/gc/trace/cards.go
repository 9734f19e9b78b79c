package trace

import (
	"math/bits"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
)

// cardsAhead is how many cards are prefetched before one is scanned.
const cardsAhead = 3

// Remembered copies the young objects that old ones refer to, live or dead.
func (e *Evacuator) Remembered() {
	slots, cards := e.remembered.Take(e.Old.Bottom, e.oldTop)
	for len(slots) > 0 {
		slots = e.followListed(slots)
		e.flush()
	}
	for i, card := range cards {
		if i+2*cardsAhead < len(cards) {
			prefetchLines(e.starts.Entry(cards[i+2*cardsAhead].Offset()), 1)
		}
		if i+cardsAhead < len(cards) {
			ahead := cards[i+cardsAhead]
			prefetchLines(e.Addr(object.At(e.starts.Covering(ahead.Offset())), object.TypeOffset), 1)
			prefetchLines(e.Addr(ahead, 0), barrier.CardSize/cacheLine)
		}
		e.scanCard(card.Offset(), min(card.Offset()+barrier.CardSize, e.oldTop))
	}
	e.flush()
}

// followListed queues a batch of slots, and returns the rest. The loop is tight
// enough for many of its cache misses to overlap.
func (e *Evacuator) followListed(slots []uintptr) []uintptr {
	base, n := e.Base(), e.queued
	batch := slots[:min(len(slots), batchSize)]
	for i, slot := range batch {
		e.slots[(n+i)&(queueSize-1)], e.targets[(n+i)&(queueSize-1)] = slot, *slotAt(base, slot)
	}
	e.queued += len(batch)
	return slots[len(batch):]
}

// scanCard queues the young references in [lo, hi). It may queue their
// neighbours in the same instance too, which does no harm.
func (e *Evacuator) scanCard(lo, hi uintptr) {
	for at := e.skipOld(e.starts.Covering(lo), hi); at < hi; at = e.skipOld(at, hi) {
		if e.shapes.Of(e.TypeOf(object.At(at))).Traits&irregular != 0 {
			at += e.scanIrregular(at, lo, hi)
		} else {
			at = e.scan(at, at+1)
		}
	}
}

// skipOld steps over regular objects that hold no young reference, as most on
// a card do not. Neighbours often share a type, and guessing so lets the
// processor run ahead of the loads.
func (e *Evacuator) skipOld(at, limit uintptr) uintptr {
	base, shapes, lastYoung := e.Base(), e.shapes, e.lastYoung
	for at < limit {
		head := headerAt(base, at)
		id := head.id
		shape := shapes.Of(id)
		if shape.Traits&irregular != 0 {
			return at
		}
		if shape.RefMap == 0 {
			at += shape.SizeWith(head.length)
			continue
		}
		first := uintptr(bits.TrailingZeros64(shape.RefMap))
		refMap, size := shape.RefMap>>(first&63), uintptr(shape.Fixed)
		for {
			slot := unsafe.Add(base, at+first*object.RefSize)
			for refs := refMap; refs != 0; refs, slot = refs>>1, unsafe.Add(slot, object.RefSize) {
				if refs&1 != 0 && *(*object.Ref)(slot)-1 < lastYoung {
					return at
				}
			}
			if at += size; at >= limit || headerAt(base, at).id != id {
				break
			}
		}
	}
	return at
}
