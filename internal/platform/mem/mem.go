// Package mem maps memory that Go's collector never sees. It holds the heap's
// only system calls: a system has a file for its pages, and one for its machine.
//
// Rules for callers:
//
//  1. Mapped memory never holds a Go pointer.
//  2. A region never moves, and no pointer into it is used after Close.
//  3. Ranges are in bytes from Base. Commit widens its range to whole pages;
//     Release narrows it, so neither harms a neighbour that shares a page.
//  4. Nothing reads a range while it is being discarded.
//
// An accessible page takes memory only once it is touched. Windows counts it
// against the commit limit all the same, so what is large and mostly unused is
// better reserved, and committed as it grows. A limit on the process, as from
// ulimit -v, counts it too: see [Room].
package mem

import (
	"errors"
	"fmt"
	"os"
	"unsafe"
)

// HugePage is the size of a transparent huge page. A region at least this
// large, from Reserve or Map, starts on such a boundary.
const HugePage = 2 << 20

// A Region is a range of address space.
type Region struct {
	mapping unsafe.Pointer // as the system returned it, before alignment
	mapped  uintptr
	base    unsafe.Pointer
	size    uintptr
}

// A backing is what stands behind fresh pages.
type backing int

const (
	reserved backing = iota // nothing: they are inaccessible
	onTouch                 // memory that is found when they are touched
	charged                 // likewise, but the system first checks that it could find it
)

// Reserve claims address space that is inaccessible until committed.
func Reserve(size uintptr) (*Region, error) { return newRegion(size, reserved) }

// Map returns zeroed, writable memory, of which little may ever be touched.
func Map(size uintptr) (*Region, error) { return newRegion(size, onTouch) }

// Sparse is Map for a region that is far larger than it will ever be filled. Call
// [Region.Need] before a range is first used.
func Sparse(size uintptr) (*Region, error) { return newRegion(size, sparse) }

// Need makes a range of a region from [Sparse] accessible, if the system has not done so.
func (r *Region) Need(off, n uintptr) error {
	if sparse != reserved {
		return nil
	}
	return r.Commit(off, n)
}

// Allocate is Map for memory that will all be used. Like malloc, it refuses more
// than the system could supply. The region is aligned only to a page.
func Allocate(size uintptr) (*Region, error) { return newRegion(size, charged) }

func newRegion(size uintptr, how backing) (*Region, error) {
	alignment := pageSize()
	if size >= HugePage && how != charged {
		alignment = HugePage
	}
	mapped := AlignUp(size, pageSize()) + alignment - pageSize()
	if size == 0 || mapped < size {
		return nil, fmt.Errorf("map %d bytes: %w", size, os.ErrInvalid)
	}
	uses := addresses | data
	if how == reserved {
		uses = addresses
	}
	if err := check(mapped, uses); err != nil {
		return nil, err
	}
	p, err := mapPages(mapped, how)
	if err != nil {
		return nil, fmt.Errorf("map %d bytes: %w", size, err)
	}
	return &Region{mapping: p, mapped: mapped, base: unsafe.Add(p, -uintptr(p)&(alignment-1)), size: size}, nil
}

// Base returns the address of the first byte.
func (r *Region) Base() unsafe.Pointer { return r.base }

// Size returns the size that was asked for.
func (r *Region) Size() uintptr { return r.size }

// Commit makes a range readable and writable. Fresh pages read as zero.
func (r *Region) Commit(off, n uintptr) error {
	pages := r.pagesAround(off, n)
	if len(pages) == 0 {
		return nil
	}
	if err := check(n, data); err != nil {
		return err
	}
	if err := commitPages(pages); err != nil {
		return fmt.Errorf("commit %d bytes: %w", n, err)
	}
	return nil
}

// Release gives the whole pages of a range back and makes them inaccessible.
func (r *Region) Release(off, n uintptr) {
	if lo, hi := r.pagesWithin(off, n); lo < hi { // to Windows, no bytes mean the whole region
		releasePages(r.bytes(lo, hi))
	}
}

// Discard zeroes an accessible range and gives its whole pages back.
func (r *Region) Discard(off, n uintptr) {
	lo, hi := r.pagesWithin(off, n)
	if lo == hi {
		clear(r.bytes(off, off+n))
		return
	}
	clear(r.bytes(off, lo))
	zeroPages(r.bytes(lo, hi))
	clear(r.bytes(hi, off+n))
}

// A hint changes only speed, and a system may decline it.
type hint int

const (
	preferHuge hint = iota
	avoidHuge
	populate
)

// PreferHugePages hints that a range be backed by huge pages, which makes faults
// and TLB misses rare.
func (r *Region) PreferHugePages(off, n uintptr) { advise(r.pagesAround(off, n), preferHuge) }

// AvoidHugePages hints that the whole region be backed by small pages.
func (r *Region) AvoidHugePages() { advise(r.pagesAround(0, r.size), avoidHuge) }

// Populate hints that a committed range be faulted in. Its contents do not change.
func (r *Region) Populate(off, n uintptr) { advise(r.pagesAround(off, n), populate) }

// Close unmaps the region. Closing it again does nothing.
func (r *Region) Close() error {
	if r.mapping == nil {
		return nil
	}
	err := unmapPages(r.mapping, r.mapped)
	*r = Region{}
	return err
}

func (r *Region) pagesAround(off, n uintptr) []byte {
	r.check(off, n)
	return r.bytes(AlignDown(off, pageSize()), AlignUp(off+n, pageSize()))
}

func (r *Region) pagesWithin(off, n uintptr) (lo, hi uintptr) {
	r.check(off, n)
	lo, hi = AlignUp(off, pageSize()), AlignDown(off+n, pageSize())
	return min(lo, hi), hi
}

// check keeps a caller's mistake from reaching someone else's mapping.
func (r *Region) check(off, n uintptr) {
	if off > r.size || n > r.size-off {
		panic(fmt.Sprintf("mem: %d bytes at %d lie outside a region of %d", n, off, r.size))
	}
}

func (r *Region) bytes(lo, hi uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(r.base, lo)), hi-lo)
}

// A Group owns regions that are closed together. The zero value is empty.
type Group struct {
	regions []*Region
	err     error
}

// Table maps n zeroed values of a type without Go pointers. After a failure
// it returns nil, and the group's Err says why.
func Table[T any](g *Group, n uintptr) []T {
	var zero T
	r, err := Map(n * unsafe.Sizeof(zero))
	if err != nil {
		g.err = err
		return nil
	}
	g.regions = append(g.regions, r)
	return unsafe.Slice((*T)(r.base), n)
}

// Populate is Region.Populate for a part of a table.
func Populate[T any](part []T) {
	r, off, n := around(part)
	r.Populate(off, n)
}

// PreferHugePages is Region.PreferHugePages for a part of a table.
func PreferHugePages[T any](part []T) {
	r, off, n := around(part)
	r.PreferHugePages(off, n)
}

// Discard is Region.Discard for a part of a table.
func Discard[T any](part []T) {
	r, off, n := around(part)
	r.Discard(off, n)
}

// around returns the mapped pages that hold a slice, and its place in them.
func around[T any](part []T) (r Region, off, n uintptr) {
	var zero T
	start := unsafe.Pointer(unsafe.SliceData(part))
	off, n = uintptr(start)%pageSize(), uintptr(len(part))*unsafe.Sizeof(zero)
	return Region{base: unsafe.Add(start, -int(off)), size: off + n}, off, n
}

// Err reports whether a table could not be mapped.
func (g *Group) Err() error { return g.err }

// Close unmaps every table.
func (g *Group) Close() error {
	var err error
	for _, r := range g.regions {
		err = errors.Join(err, r.Close())
	}
	return err
}

// AlignUp rounds n up to a multiple of a power of two.
func AlignUp[T ~uintptr | ~uint64 | ~uint32](n, alignment T) T {
	return (n + alignment - 1) &^ (alignment - 1)
}

// AlignDown rounds n down to a multiple of a power of two.
func AlignDown[T ~uintptr | ~uint64 | ~uint32](n, alignment T) T { return n &^ (alignment - 1) }

func pageSize() uintptr { return uintptr(os.Getpagesize()) }
