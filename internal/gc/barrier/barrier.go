// Package barrier records the reference writes that a collector must know of.
//
// A barrier is described as data, so that an interpreter or a compiler can emit
// it inline. It has two halves, either of which may be absent: a log of the old
// value before the write, and a card mark after it. Below, slot is the written
// field's byte offset from the heap's base, log is the mutator's Log, and every
// access is a plain one.
//
// With Cards, the write is followed by
//
//	Cards[slot>>CardShift] = DirtyCard        // a byte
//
// Snapshot (Yuasa 1990) precedes the write with
//
//	if log.Marking {                          // a byte
//		if old := *(*uint32)(base + slot); old != 0 {
//			n := log.Count                    // 64 bits
//			if n == LogSize {
//				goto slow
//			}
//			log.Old[n] = old                  // 32 bits
//			log.Count = n + 1
//		}
//	}
//
// Coalescing (Levanoni and Petrank 2001) has a bit for each slot, in 32-bit
// words. The bit is clear in new objects and in slots that have been written
// since the last collection. It precedes the write with
//
//	if Unlogged[slot>>UnloggedShift]>>(slot/4%32)&1 != 0 {  // x86's BT takes slot/4 modulo 32 itself
//		if log.Count == LogSize {
//			goto slow
//		}
//		old := *(*uint32)(base + slot)
//		if clearing the bit, atomically, finds it still set {
//			log.Old[log.Count], log.Slots[log.Count] = old, slot
//			log.Count++
//		}
//	}
//
// The slow path of both logs, which may also stand in for them, is the mutator's Store,
// or its Swap for a volatile field, which does both halves and the write. It moves
// no object and throws nothing. No safepoint may lie between a barrier and its write.
//
// While no safepoint has passed since an object was allocated, the first write
// to each of its slots needs no log; nor a card mark, if the object lies in the
// mutator's buffer or has been given to WroteRange. Writing null needs the log but
// no card mark. Allocation is the same bump under every barrier.
//
// Only Snapshot has a read barrier: a referent that is read for use must be
// logged like an overwritten value, which the mutator's LoadWeak does.
package barrier

import "unsafe"

// Logging says what must precede a reference write.
type Logging uint8

// The kinds of log.
const (
	NoLog Logging = iota
	Snapshot
	Coalescing
)

// The card table's geometry and values. Only a collector reads or cleans cards. One that cleans
// them while mutators run must stop the world once before it searches what they cover.
const (
	CardShift = 9
	CardSize  = 1 << CardShift
	CleanCard = 0
	DirtyCard = 1
)

// UnloggedShift turns a slot into the index of its 32-bit word of unlogged bits.
const UnloggedShift = 7

// Barrier describes a collector's write barrier. It does not change while the
// heap lasts.
type Barrier struct {
	Before   Logging
	Unlogged unsafe.Pointer // for Coalescing
	Sink     Sink           // for Snapshot and Coalescing

	Cards unsafe.Pointer // nil if nothing follows the write
}

// Logs reports whether the barrier precedes the write.
func (b *Barrier) Logs() bool { return b.Before != NoLog }

// MarksCards reports whether the barrier follows the write.
func (b *Barrier) MarksCards() bool { return b.Cards != nil }

// Wrote records a write to the slot at a byte offset from the heap's base.
func (b Barrier) Wrote(slot uintptr) {
	if b.MarksCards() {
		*(*byte)(unsafe.Add(b.Cards, slot>>CardShift)) = DirtyCard
	}
}

// WroteRange records writes to every slot in [lo, hi), which is not empty.
func (b Barrier) WroteRange(lo, hi uintptr) {
	if b.MarksCards() {
		for card := lo >> CardShift; card <= (hi-1)>>CardShift; card++ {
			*(*byte)(unsafe.Add(b.Cards, card)) = DirtyCard
		}
	}
}
