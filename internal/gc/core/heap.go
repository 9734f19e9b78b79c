// Package core is the raw interface to a garbage-collected heap. It knows
// objects only by their layout, and checks little: a wrong offset corrupts the heap.
//
// A program defines its Types, reports its roots through a Runtime, and works
// on the heap through one Mutator per thread.
//
// Rules for callers:
//
//  1. Only a running mutator touches objects. It calls Poll often, and Block
//     before anything that may wait.
//  2. Objects move in Alloc, Poll, Collect and Stopped, and between Block and
//     Unblock. A Ref is valid across those only if it lies in a root.
//  3. Every reference is written through the Mutator, or followed by what the
//     Barrier describes.
package core

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Heap is one collected heap. Its methods are safe for concurrent use.
type Heap struct {
	world     *world.World
	collector world.Collector
	pacer     world.Pacer // the collector, if it is one
	types     *object.Types

	allocations atomic.Uint64 // counted only under StressGC
	pins        pins
	closed      chan struct{}
	closeOnce   sync.Once
	closing     sync.RWMutex // shared by interrupts
	// finishing is held during an interrupt's pause, of which none follows Finish: the exit would cut its log short.
	finishing sync.Mutex
	finished  bool

	mu            sync.Mutex // guards the rest, and is never held while waiting
	mutators      []*Mutator
	attached      uint64 // ever
	detachedBytes uint64 // allocated by the mutators that are gone
	marking       bool   // what the mutators' logs say
	// allocators averages how many mutators take buffers between collections.
	allocators world.Average
}

// New reserves a heap. If it refuses the sizes, its error is in HotSpot's words.
func New(cfg world.Config, rt world.Runtime) (*Heap, error) {
	description, err := chooseCollector(&cfg)
	if err != nil {
		return nil, err
	}
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	memory, sizeGiven := mem.Physical(), cfg.MaxHeapSize != 0
	if err := cfg.SizeHeap(memory); err != nil {
		return nil, err
	}
	processors := cfg.Processors()
	if cfg.ParallelGCThreads == 0 {
		cfg.ParallelGCThreads = uint64(min(processors, 8+max(0, processors-8)*5/8, runtime.GOMAXPROCS(0))) // as HotSpot, but for those that could not run at once
	}
	types, err := object.NewTypes()
	if err != nil {
		return nil, err
	}
	w := world.New(cfg, types, rt)
	w.Description, w.SizeGiven = description, sizeGiven
	h := &Heap{world: w, types: types, closed: make(chan struct{}), allocators: world.Average{Weight: bufferWeight}}
	w.Interrupt = h.interrupt
	h.closing.Lock() // an interrupt waits for a whole heap
	defer h.closing.Unlock()
	if w.Collector, err = description.New(w); err != nil {
		_ = types.Close()
		return nil, err
	}
	h.collector = w.Collector
	h.pacer, _ = w.Collector.(world.Pacer)
	h.allocators.Add(1)
	w.Publish(world.Initialized{
		Collector: description.Title, CPUs: runtime.NumCPU(), AvailableCPUs: processors, Memory: memory,
		MinCapacity: w.Config.MinHeapSize, InitialCapacity: w.Config.InitialHeapSize, MaxCapacity: w.Config.MaxHeapSize,
		RegionSize: h.RegionSize(), Facts: w.Facts,
	})
	return h, nil
}

// Finish publishes the Finished event. It may be called from any goroutine but
// that of a listener, and waits for no mutator.
func (h *Heap) Finish() {
	h.finishing.Lock()
	h.finished = true
	h.finishing.Unlock()
	h.world.Publish(h.Layout())
}

// Layout describes the heap as the Finished event would now.
func (h *Heap) Layout() world.Finished {
	usage, generations := h.world.Layout()
	return world.Finished{
		Usage: usage, Generations: generations, RegionSize: h.RegionSize(), Metaspace: h.world.Runtime.Metaspace(), Dialect: h.world.Description.Dialect,
	}
}

// Close unmaps the heap. No mutator may run, then or afterwards.
func (h *Heap) Close() error {
	h.world.Safepoints.Close()
	h.closeOnce.Do(func() { close(h.closed) })
	h.closing.Lock()
	defer h.closing.Unlock()
	return errors.Join(h.collector.Close(), h.types.Close())
}

// RegionSize returns the size of a region, or 0 if the heap has none.
func (h *Heap) RegionSize() uint64 {
	if !h.world.Description.Regions {
		return 0
	}
	return h.world.Config.G1HeapRegionSize
}

// Memory returns the view through which objects are read.
func (h *Heap) Memory() object.Memory { return h.world.Memory }

// Description describes the collector.
func (h *Heap) Description() world.Description { return h.world.Description }

// Config returns the settings, with every size resolved.
func (h *Heap) Config() world.Config {
	h.world.Lock()
	defer h.world.Unlock()
	return h.world.Config
}

// Manage takes over the settings that may change while the program runs. The world must be stopped.
func (h *Heap) Manage(from *world.Config) {
	h.world.Lock()
	defer h.world.Unlock()
	h.world.Config.Manage(from)
}

// Barrier describes what must follow a reference write.
func (h *Heap) Barrier() barrier.Barrier { return h.collector.Barrier() }

// SizeOf returns an object's size in bytes.
func (h *Heap) SizeOf(r object.Ref) uintptr { return h.types.SizeOf(h.world.Memory, r) }

// Usage returns a consistent snapshot. Any goroutine may call it.
func (h *Heap) Usage() world.Usage { return h.world.Usage() }

// Totals is the quick part of [Heap.Usage].
func (h *Heap) Totals() world.MemoryUsage { return h.world.Totals() }

// AllocatedBytes returns the total size of the objects that were ever allocated.
func (h *Heap) AllocatedBytes() uint64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	total := h.detachedBytes
	for _, m := range h.mutators {
		total += m.AllocatedBytes()
	}
	return total
}

// ResetPeak makes the peak of one of Usage's Pools its present use.
func (h *Heap) ResetPeak(pool int) { h.world.ResetPeak(pool) }

// HasPending reports whether TakePending would return a list.
func (h *Heap) HasPending() bool { return h.world.Pending() != object.Null }

// DefineType adds a type, whose owner is Null.
func (h *Heap) DefineType(t object.Type) (object.TypeID, error) { return h.types.Define(t) }

// DropType gives back an id that never had an instance.
func (h *Heap) DropType(id object.TypeID) { h.types.Drop(id) }

// Type returns a type, or nil if the id is not in use. Callers must not change it.
func (h *Heap) Type(id object.TypeID) *object.Type { return h.types.Lookup(id) }

// Owners returns a *[MaxTypes]Ref that never moves, indexed by TypeID.
//
// An owner is a strong root, except that a full collection keeps the owner of
// an Unloadable type only if an instance or another reference does. A type
// whose owner is Null is never unloaded.
func (h *Heap) Owners() unsafe.Pointer { return unsafe.Pointer(h.types.OwnerTable()) }

// Owner returns a type's owner.
func (h *Heap) Owner(id object.TypeID) object.Ref { return h.types.OwnerTable()[id] }

// SetOwner sets a type's owner.
func (h *Heap) SetOwner(id object.TypeID, owner object.Ref) { h.types.OwnerTable()[id] = owner }

// NewGlobal returns a root that holds r until it is set or released.
func (h *Heap) NewGlobal(r object.Ref, name string) *world.Global {
	return h.world.Globals.New(r, name)
}

// NewWeakTable returns an empty table, which lasts as long as the heap.
func (h *Heap) NewWeakTable() *world.WeakTable { return h.world.NewWeakTable() }
