// Package whole is the policy that the collectors without generations share.
// Such a collector embeds a Heap, and gives it a space and a way to trace it.
//
// The program allocates until the space is full. A full collection follows, and
// the capacity is fitted to what survived. If the request still has no place, a
// last collection clears every soft reference; only then does it fail.
package whole

import (
	"errors"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/verify"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Space holds all the objects. Its methods are those of space.Gaps.
type Space interface {
	Buffer(least, most uintptr) (start, end uintptr)
	Allocate(size uintptr) uintptr
	Used() uintptr
	Capacity() uintptr
	Max() uintptr
	Resize(capacity uintptr) error
	LargestGap() uintptr
	Extents() []space.Extent
}

// A Bean names a kind of collection for the management beans.
type Bean struct {
	Name string
	Role world.CollectorRole
}

// A Plan is what sets one collector apart.
type Plan struct {
	Beans []Bean // the last one counts the full collections
	Space Space
	// Trace frees everything unreachable, with the world stopped. It returns the
	// types that died.
	Trace func(gc *world.Collection) []object.TypeID
}

// A Heap is a world.Collector once it has been started.
type Heap struct {
	Plan
	World  *world.World
	Warmer *space.Warmer
	Tables mem.Group

	region  *mem.Region
	initial uintptr // capacity
}

// Reserve claims the addresses from world.HeapBottom to Limit.
func Reserve(w *world.World) (*Heap, error) {
	region, err := w.Reserve()
	if err != nil {
		return nil, err
	}
	h := &Heap{World: w, Warmer: space.NewWarmer(region), region: region}
	h.Warmer.PreTouch = w.Config.AlwaysPreTouch
	cold := min(world.HeapBottom+space.Cold, h.Limit())
	region.PreferHugePages(cold, h.Limit()-cold)
	return h, nil
}

// Size returns the bytes reserved.
func (h *Heap) Size() uintptr { return uintptr(h.World.Config.MaxHeapSize) }

// Limit returns the end of the reservation.
func (h *Heap) Limit() uintptr { return world.HeapBottom + h.Size() }

// Start gives the space its share of the initial heap size. If memory is
// lacking for that or for the Tables, it closes the heap.
func (h *Heap) Start(p Plan) error {
	h.Plan = p
	share := float64(h.World.Config.InitialHeapSize) / float64(h.Size())
	h.initial = mem.AlignDown(uintptr(share*float64(p.Space.Max())), object.WordSize)
	if h.Tables.Err() != nil || p.Space.Resize(h.initial) != nil {
		return h.refuse()
	}
	return nil
}

func (h *Heap) refuse() error {
	_ = h.Close()
	return world.ReserveError(h.World.Config.MaxHeapSize)
}

// ReserveGaps is Reserve for a collector that never moves an object.
func ReserveGaps(w *world.World) (*Heap, *space.Gaps, error) {
	h, err := Reserve(w)
	if err != nil {
		return nil, nil, err
	}
	gaps, err := space.NewGaps(h.Warmer, &h.Tables, world.HeapBottom, h.Size())
	if err != nil {
		return nil, nil, h.refuse()
	}
	w.SmallBuffers, gaps.Sparing = true, true
	if w.Config.StressGC != 0 {
		gaps.Poison = w.Memory.Poison
	}
	return h, gaps, nil
}

// Close unmaps the heap.
func (h *Heap) Close() error {
	h.Warmer.Stop()
	return errors.Join(h.region.Close(), h.Tables.Close())
}

// Barrier asks for none.
func (*Heap) Barrier() barrier.Barrier { return barrier.Barrier{} }

// Buffer cuts a mutator's buffer from the space.
func (h *Heap) Buffer(least, most uintptr) (start, end uintptr) {
	h.World.Lock()
	defer h.World.Unlock()
	return h.Space.Buffer(least, most)
}

// Allocate finds room for one object.
func (h *Heap) Allocate(r world.Request) uintptr {
	h.World.Lock()
	defer h.World.Unlock()
	return h.Space.Allocate(uintptr(r.Size))
}

// BufferSpace measures the space.
func (h *Heap) BufferSpace() (used, capacity uintptr) { return h.Space.Used(), h.Space.Capacity() }

// Totals returns the figures of the whole heap.
func (h *Heap) Totals() world.MemoryUsage {
	s := h.Space
	return world.MemoryUsage{Initial: uint64(h.initial), Used: uint64(s.Used()), Committed: uint64(s.Capacity()), Max: uint64(s.Max())}
}

// Measure returns one pool, which every kind of collection covers.
func (h *Heap) Measure() (pools []world.PoolUsage, collectors []world.CollectorUsage) {
	for _, b := range h.Beans {
		collectors = append(collectors, world.CollectorUsage{Name: b.Name, Role: b.Role, Pools: []int{0}})
	}
	return []world.PoolUsage{{Name: poolName, Role: world.WholePool, MemoryUsage: h.Totals()}}, collectors
}

// Generations returns the whole heap as one.
func (h *Heap) Generations() []world.Generation {
	address := func(offset uintptr) uint64 { return uint64(uintptr(h.region.Base()) + offset) }
	g := world.Generation{Bottom: address(world.HeapBottom), Limit: address(h.Limit())}
	for _, e := range h.Space.Extents() {
		g.Spaces = append(g.Spaces, world.Extent{
			Name: e.Name, Role: world.WholePool, Bottom: address(e.Bottom), Top: address(e.Top), End: address(e.End),
		})
		g.End = max(g.End, address(e.End))
	}
	return []world.Generation{g}
}

// Verify checks the heap.
func (h *Heap) Verify() error { return h.VerifySlots(nil) }

// VerifySlots checks the heap, and calls slot for each reachable reference. In a
// space with gaps, no reachable object may lie in one.
func (h *Heap) VerifySlots(slot func(at uintptr, target object.Ref) error) error {
	var reached func(lo, hi uintptr) error
	if gaps, ok := h.Space.(*space.Gaps); ok {
		inUse := gaps.InUse()
		reached = func(lo, hi uintptr) error {
			if !inUse(lo, hi) {
				return errors.New("the object lies in free memory")
			}
			return nil
		}
	}
	var spaces []verify.Space
	for _, e := range h.Space.Extents() {
		spaces = append(spaces, verify.Space{Name: "the " + e.Name + " space", Bottom: e.Bottom, Top: e.Top, Reached: reached, Slot: slot})
	}
	return verify.Heap(h.World, spaces)
}
