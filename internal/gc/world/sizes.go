package world

import (
	"cmp"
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

// SizeHeap resolves the heap's maximum, initial and minimum size for a machine with the given memory.
func (c *Config) SizeHeap(memory uint64) error {
	share := func(percent float64) uint64 { return uint64(min(float64(cmp.Or(c.MaxRAM, memory))*percent/100, 1<<62)) }
	if c.MaxHeapSize == 0 {
		most := share(c.MinRAMPercentage)
		if most >= smallHeap {
			most = max(share(c.MaxRAMPercentage), smallHeap)
		}
		most = mem.Share(most, 3) // the rest is for side tables, classes, code, stacks and buffers
		c.MaxHeapSize = max(min(most, cmp.Or(c.ErgoHeapSizeLimit, most), MaxHeap), cmp.Or(c.InitialHeapSize, c.MinHeapSize))
	}
	if c.MaxHeapSize > 1<<62 {
		return ReserveError(c.MaxHeapSize)
	}
	generations := min(cmp.Or(c.NewSize, DefaultNewSize), c.MaxHeapSize) + min(cmp.Or(c.OldSize, DefaultOldSize), c.MaxHeapSize)
	if c.InitialHeapSize == 0 {
		c.InitialHeapSize = min(max(share(c.InitialRAMPercentage), generations, c.MinHeapSize), c.MaxHeapSize)
	}
	c.MinHeapSize = cmp.Or(c.MinHeapSize, min(generations, c.InitialHeapSize))
	switch {
	case c.InitialHeapSize > c.MaxHeapSize:
		return FlagError("Initial heap size set to a larger value than the maximum heap size")
	case c.MinHeapSize > c.MaxHeapSize:
		return FlagError("Incompatible minimum and maximum heap sizes specified")
	case c.MaxHeapSize < 2<<20:
		return FlagError("Too small maximum heap")
	case c.InitialHeapSize < 1<<20:
		return FlagError("Too small initial heap")
	case c.MinHeapSize < 1<<20:
		return FlagError("Too small minimum heap")
	case c.MinHeapSize > c.InitialHeapSize:
		return FlagError("Incompatible minimum and initial heap sizes specified")
	}
	for _, size := range []*uint64{&c.MaxHeapSize, &c.InitialHeapSize, &c.MinHeapSize} {
		*size = mem.AlignUp(*size, HeapAlignment)
	}
	return nil
}

// ReserveError refuses a heap that does not fit in the address space.
func ReserveError(size uint64) error {
	message := fmt.Sprintf("Could not reserve enough space for %dKB object heap", size>>10)
	if limit := mem.Limit(); limit != "" {
		message += ": " + limit + " for it and the collector's tables"
	}
	return FlagError(message)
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
