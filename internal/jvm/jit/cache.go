package jit

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/platform/code"
	"github.com/tenure/tenure/internal/platform/fault"
	"github.com/tenure/tenure/internal/platform/mem"
	"github.com/tenure/tenure/internal/platform/order"
)

const (
	granule          = 128 // bytes: code starts on one, and none is shared
	pageGranules     = 4096
	defaultCacheSize = 240 << 20
	maxCacheSize     = 1 << 30 // so that any two parts are in reach of a call
	leastReused      = 1 << 19 // bytes that must be free first, since writing over old code is dear
)

var errCacheFull = errors.New("the code cache is full")

// A cache holds machine code. Finding code by address takes no lock; all else is
// under the compiler's.
type cache struct {
	code   *code.Pages
	memory []byte
	base   uintptr
	next   int
	free   []span // in order, none touching another
	used   atomic.Int64
	stubs  atomic.Int64 // the part of used that belongs to no unit, and is never freed
	high   atomic.Int64
	pages  []atomic.Pointer[[pageGranules]atomic.Pointer[unit]]

	uncatch func()
}

type span struct{ start, end int }

// DefaultCacheSize returns HotSpot's size for the code cache, or less if the process has a limit.
func DefaultCacheSize() uint64 { return mem.Share(defaultCacheSize, 16) }

func newCache(size uint64) (*cache, error) {
	size = min(cmp.Or(size, DefaultCacheSize()), maxCacheSize)
	pages, err := code.Map(int(size))
	if err != nil {
		return nil, err
	}
	c := &cache{code: pages, memory: pages.Bytes()}
	c.base = uintptr(unsafe.Pointer(&c.memory[0]))
	c.pages = make([]atomic.Pointer[[pageGranules]atomic.Pointer[unit]], size/granule/pageGranules+1)
	return c, nil
}

// catchFaults reports whether a fault of the code, on a mapped file, will call a stub.
func (c *cache) catchFaults(stub uintptr) bool {
	if stub != 0 {
		c.uncatch = fault.Catch(c.memory, stub)
	}
	return c.uncatch != nil
}

func (c *cache) close() error {
	if c.uncatch != nil {
		c.uncatch()
	}
	return c.code.Close()
}

// install places code, for a unit or for none.
func (c *cache) install(a backend.Image, u *unit) (uintptr, error) {
	size := (a.Len() + granule) &^ (granule - 1) // with room for a return address at the very end
	s := span{c.next, c.next + size}
	if i := slices.IndexFunc(c.free, func(f span) bool { return f.end-f.start >= size }); i >= 0 && (s.end > len(c.memory) || c.next-int(c.used.Load()) > leastReused) {
		s = span{c.free[i].start, c.free[i].start + size}
		if c.free[i].start = s.end; s.end == c.free[i].end {
			c.free = slices.Delete(c.free, i, i+1)
		}
	} else if s.end > len(c.memory) {
		return 0, errCacheFull
	} else {
		c.next = s.end
		c.high.Store(int64(s.end))
	}
	if c.used.Add(int64(size)); u == nil {
		c.stubs.Add(int64(size))
	}
	address := c.base + uintptr(s.start)
	if err := c.code.Write(s.start, a.Link(address)); err != nil {
		c.release(s)
		return 0, err
	}
	if u != nil {
		u.address, u.span = address, s
		c.index(s, u)
	}
	order.Keep() // a thread that is given the address by a plain store must find the unit
	return address, nil
}

func (c *cache) index(s span, u *unit) {
	for g := s.start / granule; g < s.end/granule; g++ {
		page := &c.pages[g/pageGranules]
		if page.Load() == nil {
			page.Store(new([pageGranules]atomic.Pointer[unit]))
		}
		page.Load()[g%pageGranules].Store(u)
	}
}

// unitAt returns the unit whose code holds an address, or nil.
func (c *cache) unitAt(address uintptr) *unit {
	g := (address - c.base) / granule
	if page := c.pages[g/pageGranules].Load(); page != nil {
		return page[g%pageGranules].Load()
	}
	return nil
}

func (c *cache) release(s span) {
	c.index(s, nil)
	c.used.Add(int64(s.start - s.end))
	i, _ := slices.BinarySearchFunc(c.free, s.start, func(f span, start int) int { return cmp.Compare(f.start, start) })
	if i < len(c.free) && c.free[i].start == s.end {
		s.end = c.free[i].end
		c.free = slices.Delete(c.free, i, i+1)
	}
	if i > 0 && c.free[i-1].end == s.start {
		c.free[i-1].end = s.end
	} else {
		c.free = slices.Insert(c.free, i, s)
	}
}
