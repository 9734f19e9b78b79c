// Package space divides a heap's address range into the areas that collectors
// allocate from. Every position is a byte offset from the heap's base.
//
// A space holds no lock: its collector serialises the calls.
package space

import (
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Bump space is filled from Bottom up to Top, and may be filled up to End.
type Bump struct{ Bottom, Top, End uintptr }

// NewBump returns an empty space.
func NewBump(bottom, size uintptr) Bump { return Bump{bottom, bottom, bottom + size} }

// Allocate returns the start of size bytes, or 0 if they do not fit. They are
// not zeroed.
func (b *Bump) Allocate(size uintptr) uintptr {
	if size > b.Free() {
		return 0
	}
	b.Top += size
	return b.Top - size
}

// Take returns between least and most bytes, or 0.
func (b *Bump) Take(least, most uintptr) (start, end uintptr) {
	size := min(most, b.Free())
	if size < least {
		return 0, 0
	}
	start = b.Allocate(size)
	return start, start + size
}

// Return takes back [lo, hi) if it is the last that was handed out.
func (b *Bump) Return(lo, hi uintptr) bool {
	last := hi == b.Top && lo >= b.Bottom
	if last {
		b.Top = lo
	}
	return last
}

// Used returns the bytes handed out.
func (b *Bump) Used() uintptr { return b.Top - b.Bottom }

// Free returns the bytes left.
func (b *Bump) Free() uintptr { return b.End - b.Top }

// Capacity returns the size of the space.
func (b *Bump) Capacity() uintptr { return b.End - b.Bottom }

// Empty reports whether nothing is allocated.
func (b *Bump) Empty() bool { return b.Top == b.Bottom }

// Overread is how far past the end of an Area a copy may read.
const Overread = 64

// An Area is a reserved range whose lower part is in use. The policy sizes it
// to the byte; underneath, memory is committed in whole huge pages, so that
// small steps need no system call and do not break the pages up.
type Area struct {
	Bottom, End, Limit uintptr

	warmer    *Warmer // and its region
	committed uintptr // memory is accessible up to here
}

// NewArea returns an area of no size that may grow to max bytes. What lies
// just above it must stay readable.
func NewArea(warmer *Warmer, bottom, max uintptr) Area {
	return Area{Bottom: bottom, End: bottom, Limit: bottom + max, warmer: warmer, committed: bottom}
}

// Size returns the bytes in use.
func (a *Area) Size() uintptr { return a.End - a.Bottom }

// Max returns the bytes reserved.
func (a *Area) Max() uintptr { return a.Limit - a.Bottom }

// Resize moves End. Memory that is given up goes back to the system.
func (a *Area) Resize(size uintptr) error {
	end := a.Bottom + size
	needed := min(mem.AlignUp(end+Overread, mem.HugePage), a.Limit)
	if needed > a.committed {
		if err := a.warmer.Commit(a.committed, needed); err != nil {
			return err
		}
	} else if needed < a.committed {
		a.warmer.Release(needed, a.committed)
	}
	a.End, a.committed = end, needed
	return nil
}
