// Package cost stands in for the clock in the rules of HotSpot that read one. Its times
// follow from counts alone, so that a run repeats, and are about HotSpot's on a server
// of today, so that the rules come to what they would there.
//
// The program is taken to allocate a gigabyte a second, whatever else it does.
package cost

import "time"

// Nanoseconds for one worker.
const (
	perAllocatedByte = 1
	perCopiedByte    = 3
	perCard          = 400
	perMarkedSlot    = 7 // in the background
	perCompactedSlot = 50
	perCompactedByte = 2
)

const (
	// Pause is what any pause takes, however little it does.
	Pause = 500 * time.Microsecond
	// Region is the cost of taking one into a collection and freeing it.
	Region = 10 * time.Microsecond
	// phase is what it takes to hand work to the background and back.
	phase = 2 * time.Millisecond
)

// Running returns how long the program takes to allocate.
func Running(bytes uintptr) time.Duration { return time.Duration(bytes * perAllocatedByte) }

// Allocated is the inverse of Running.
func Allocated(d time.Duration) uintptr { return uintptr(d / perAllocatedByte) }

// Marking returns how long the background takes to go through objects that can hold so many references.
func Marking(slots uintptr) time.Duration { return phase + time.Duration(slots*perMarkedSlot) }

// Workers share the work of a pause.
type Workers uint64

// CopyByte returns the time of copying one byte, in nanoseconds.
func (w Workers) CopyByte() float64 { return perCopiedByte / float64(w) }

// Cards returns the time of searching some cards.
func (w Workers) Cards(n int) time.Duration { return time.Duration(n) * perCard / time.Duration(w) }

// Young returns the time of a pause that copies.
func (w Workers) Young(bytes uintptr, cards int) time.Duration {
	return Pause + time.Duration(bytes*perCopiedByte)/time.Duration(w) + w.Cards(cards)
}

// Full returns the time of a pause that compacts live objects with so many bytes and references.
func (w Workers) Full(bytes, slots uintptr) time.Duration {
	return Pause + time.Duration(bytes*perCompactedByte+slots*perCompactedSlot)/time.Duration(w)
}
