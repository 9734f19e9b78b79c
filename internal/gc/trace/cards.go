package trace

import (
	"github.com/tenure/tenure/internal/gc/barrier"
)

// Remembered copies the young objects that old ones refer to, live or dead.
func (e *Evacuator) Remembered() {
	slots, cards := e.remembered.Take(e.Old.Bottom, e.oldTop)
	for _, slot := range slots {
		e.follow(slot)
	}
	for _, card := range cards {
		e.scanCard(card.Offset(), min(card.Offset()+barrier.CardSize, e.oldTop))
	}
	e.flush()
}

// scanCard queues the young references in [lo, hi). It may queue their
// neighbours in the same instance too, which does no harm.
func (e *Evacuator) scanCard(lo, hi uintptr) {
	for at := e.starts.Covering(lo); at < hi; {
		at = e.scanRegular(at, hi)
		if e.queued >= batchSize {
			e.flush()
		} else if at < hi {
			at += e.scanIrregular(at, lo, hi)
		}
	}
}
