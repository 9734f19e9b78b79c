package trace

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// The buffers of a worker. Objects that were old already have their own, so that a survey can tell them from promoted ones.
const (
	toSurvivors = iota
	toOld
	withinOld
	destinations
)

const (
	// bufferSize is that of a promotion buffer, which is also the unit in which copies are shared.
	bufferSize = 32 << 10
	// largeCopy is the size from which an object that does not fit gets a claim of its own.
	largeCopy = bufferSize / 8
)

// A promotionBuffer is a part of the survivor space or of old that one worker fills.
type promotionBuffer struct {
	place                world.Place
	bottom, scanned, top uintptr
	end, limit           uintptr // objects stop at end, so that a filler fits below limit
	copied               uintptr // bytes, in the buffers that this one has replaced
}

// roomFor returns b or another buffer with room for an object, or nil. The caller retires another.
func (w *copyWorker) roomFor(b *promotionBuffer, size uintptr) *promotionBuffer {
	young := b.place == world.Young
	switch {
	case b.top+size <= b.end:
		return b
	case !young && size >= w.refused:
		return nil
	case size < largeCopy:
		w.retire(b)
		if lo, hi := w.claim(young, size+object.MinSize, bufferSize); lo != 0 {
			b.bottom, b.scanned, b.top, b.end, b.limit = lo, lo, lo, hi-object.MinSize, hi
			return b
		}
		if young {
			w.threshold = 0
		}
	default:
		if lo, hi := w.claim(young, size, size); lo != 0 {
			w.single = promotionBuffer{place: b.place, bottom: lo, scanned: lo, top: lo, end: hi, limit: hi}
			return &w.single
		}
	}
	if young {
		w.overflowed = true
	} else {
		w.refused = size
	}
	return nil
}

func (w *copyWorker) claim(young bool, least, most uintptr) (lo, hi uintptr) {
	c := w.copier
	c.claiming.Lock()
	defer c.claiming.Unlock()
	return c.Room.Claim(young, least, most)
}

// retire queues what is not scanned of a buffer, and gives back or fills what is not used.
func (w *copyWorker) retire(b *promotionBuffer) {
	if b.scanned < b.top {
		w.spans = append(w.spans, run{b.scanned, b.top})
	}
	if b.bottom < b.top {
		w.filled = append(w.filled, Run{space.Range{Lo: b.bottom, Hi: b.top}, b.place})
	}
	if b.top < b.limit && !w.giveBack(b) {
		if w.Fill(b.top, b.limit); b.place != world.Young {
			w.starts.Record(b.top, b.limit)
		}
	}
	*b = promotionBuffer{place: b.place, copied: b.copied + b.top - b.bottom}
}

func (w *copyWorker) giveBack(b *promotionBuffer) bool {
	c := w.copier
	c.claiming.Lock()
	defer c.claiming.Unlock()
	return c.Room.Return(b.place == world.Young, b.top, b.limit)
}
