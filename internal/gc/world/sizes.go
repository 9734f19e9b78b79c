package world

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// HotSpot's constants for 64-bit machines. The odd ones are 32-bit defaults × 1.3.
const (
	// HeapAlignment divides the heap's initial and maximum size.
	HeapAlignment = 2 << 20
	// DefaultNewSize and DefaultOldSize are the least that the generations get
	// unless a flag says otherwise.
	DefaultNewSize = 1363144
	DefaultOldSize = 5452592

	smallHeap = 130862280
)

const (
	// HeapBottom is where objects start. What lies below is never mapped, so
	// that a use of Null faults.
	HeapBottom = mem.HugePage
	// MaxHeap is the largest heap that references can address.
	MaxHeap = object.AddressSpace - HeapBottom
)

// SizeHeap resolves MaxHeapSize and InitialHeapSize for a machine with the
// given memory, and returns the heap's minimum capacity.
func (c *Config) SizeHeap(memory uint64) (minimum uint64, err error) {
	if c.MaxHeapSize == 0 {
		c.MaxHeapSize = max(min(memory/2, max(memory/4, smallHeap), MaxHeap), c.InitialHeapSize)
	}
	if c.MaxHeapSize > 1<<62 {
		return 0, ReserveError(c.MaxHeapSize)
	}
	minimum = c.InitialHeapSize
	if minimum == 0 {
		young := uint64(DefaultNewSize)
		if c.NewSize != 0 {
			young = min(c.NewSize, c.MaxHeapSize)
		}
		minimum = min(young+DefaultOldSize, c.MaxHeapSize)
		c.InitialHeapSize = min(max(memory/64, minimum), c.MaxHeapSize)
	}
	switch {
	case c.InitialHeapSize > c.MaxHeapSize:
		return 0, FlagError("Initial heap size set to a larger value than the maximum heap size")
	case c.MaxHeapSize < 2<<20:
		return 0, FlagError("Too small maximum heap")
	case c.InitialHeapSize < 1<<20:
		return 0, FlagError("Too small initial heap")
	}
	c.MaxHeapSize = mem.AlignUp(c.MaxHeapSize, HeapAlignment)
	c.InitialHeapSize = mem.AlignUp(c.InitialHeapSize, HeapAlignment)
	return mem.AlignUp(minimum, HeapAlignment), nil
}

// ReserveError refuses a heap that does not fit in the address space.
func ReserveError(size uint64) error {
	return FlagError(fmt.Sprintf("Could not reserve enough space for %dKB object heap", size>>10))
}

// Reserve claims the address range of a heap of MaxHeapSize, and sets Memory.
// The caller closes the region.
func (w *World) Reserve() (*mem.Region, error) {
	size := w.Config.MaxHeapSize
	region, err := mem.Reserve(HeapBottom + uintptr(size))
	if err != nil {
		return nil, ReserveError(size)
	}
	if size > MaxHeap {
		_ = region.Close()
		return nil, fmt.Errorf("%w: the largest heap is %dM", ReserveError(size), MaxHeap>>20)
	}
	w.Memory = object.NewMemory(region.Base())
	return region, nil
}
