package barrier

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
)

// LogSize is the number of entries that a mutator gathers before it hands them over.
const LogSize = 512

// A Log is one mutator's record of the references that it has overwritten.
// Others touch it only while that mutator is stopped.
type Log struct {
	Marking bool    // the Snapshot barrier is on
	Count   uintptr // of entries
	Old     [LogSize]object.Ref
	Slots   [LogSize]uintptr // where each was, for Coalescing
}

// A Sink is the collector's side of the logs. Any running mutator may call it.
type Sink interface {
	// Logged takes overwritten values, and for Coalescing the slots that held
	// them. It must not keep the slices, or wait for a pause.
	Logged(old []object.Ref, slots []uintptr)
}

// Flush empties a log into the sink.
func (b *Barrier) Flush(l *Log) {
	if l.Count > 0 {
		b.Sink.Logged(l.Old[:l.Count], l.Slots[:l.Count])
		l.Count = 0
	}
}

// Keep makes the marking in progress, if there is one, reach an object.
func (b *Barrier) Keep(l *Log, r object.Ref) {
	if l.Marking && r != object.Null {
		b.add(l, r)
	}
}

func (b *Barrier) add(l *Log, old object.Ref) {
	if l.Count == LogSize {
		b.Flush(l)
	}
	l.Old[l.Count] = old
	l.Count++
}

// Overwriting precedes writes to the slots in [lo, hi), if the barrier Logs.
func (b *Barrier) Overwriting(l *Log, m object.Memory, lo, hi uintptr) {
	if b.Before == Coalescing {
		b.claim(l, m, lo, hi)
	} else if l.Marking {
		for slot := lo; slot < hi; slot += object.RefSize {
			b.Keep(l, *m.Slot(slot))
		}
	}
}

// claim logs the slots in [lo, hi) that no one has logged yet. It reads a slot
// before it clears the bit, and no one writes until the bit is clear, so the
// thread that clears it has seen the value from the last collection.
func (b *Barrier) claim(l *Log, m object.Memory, lo, hi uintptr) {
	const span = 1 << UnloggedShift
	var old [span / object.RefSize]object.Ref
	for first := lo &^ (span - 1); first < hi; first += span {
		word := (*uint32)(unsafe.Add(b.Unlogged, first>>UnloggedShift*4))
		from, to := (max(lo, first)-first)/object.RefSize, min(hi-first, span)/object.RefSize
		wanted := atomic.LoadUint32(word) & uint32(uint64(1)<<to-uint64(1)<<from)
		if wanted == 0 {
			continue
		}
		for i := from; i < to; i++ {
			old[i] = *m.Slot(first + i*object.RefSize)
		}
		for won := atomic.AndUint32(word, ^wanted) & wanted; won != 0; won &= won - 1 {
			i := uintptr(bits.TrailingZeros32(won))
			b.add(l, old[i])
			l.Slots[l.Count-1] = first + i*object.RefSize
		}
	}
}
