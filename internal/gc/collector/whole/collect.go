package whole

import (
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// capacityStep divides every capacity but the initial and the largest.
const capacityStep = 64 << 10

// CollectFor takes ever stronger measures to make room for a request.
func (h *Heap) CollectFor(r world.Request) uintptr {
	size := uintptr(r.Size)
	h.Full(h.Refused(r))
	if at := h.Space.Allocate(size); at != 0 {
		return at
	}
	h.Full(world.CollectionStarted{Reason: world.ReasonLastResort, LastResort: true, Request: r})
	at := h.Space.Allocate(size)
	if free := h.Space.Capacity() - h.Space.Used(); at == 0 && free >= size {
		h.World.Publish(world.Fragmented{Request: r, Free: uint64(free), LargestGap: uint64(h.Space.LargestGap())})
	}
	return at
}

// Refused describes the collection that follows when the space refuses a request.
func (h *Heap) Refused(r world.Request) world.CollectionStarted {
	started := world.CollectionStarted{Reason: world.ReasonHeapFull, Request: r}
	if gaps, ok := h.Space.(*space.Gaps); ok {
		started.Spared = uint64(gaps.Spared(uintptr(r.Size)))
	}
	return started
}

// Collect runs a full collection.
func (h *Heap) Collect(cause world.Cause) {
	h.Full(world.CollectionStarted{Cause: cause, Reason: world.ReasonRequested})
}

// Stress runs a full collection.
func (h *Heap) Stress() { h.Collect(world.CauseStress) }

// Full traces the whole heap, and then resizes it.
func (h *Heap) Full(started world.CollectionStarted) {
	started.Full = true
	before := h.World.Baseline()
	gc := h.World.Begin(h.Beans[len(h.Beans)-1].Role, started)
	h.World.Unload(h.Trace(gc)) // no dead object is ever walked
	h.Fit(gc)
	gc.End(&before)
}

// Fit keeps the free share of the capacity between the two ratios, counting the
// collection's request as used if it can be met at all. Only a full collection
// shrinks the heap, since giving memory back takes long.
func (h *Heap) Fit(gc *world.Collection) {
	cfg, s := &h.World.Config, h.Space
	was, used := s.Capacity(), s.Used()
	needed := used
	if size := uintptr(gc.Request.Size); size <= s.Max()-used {
		needed += size
	}
	least, most := h.capacityAt(needed, cfg.MinHeapFreeRatio), h.capacityAt(needed, cfg.MaxHeapFreeRatio)
	capacity := max(was, least)
	if gc.Full && cfg.MaxHeapFreeRatio < 100 && was > most {
		if capacity = most; cfg.ShrinkHeapInSteps {
			capacity += mem.AlignDown((was-most)/2, capacityStep)
		}
	}
	// If the system refuses memory, the program carries on with what it has.
	if capacity != was && s.Resize(capacity) == nil {
		h.World.Publish(world.Resized{
			ID: gc.ID, From: uint64(was), To: uint64(capacity), Used: uint64(used), MinDesired: uint64(least), MaxDesired: uint64(most),
		})
	}
}

// capacityAt returns the capacity of which a percentage would be free, within the heap's bounds.
func (h *Heap) capacityAt(used uintptr, percentFree uint64) uintptr {
	bytes := float64(used+1) / (1 - float64(percentFree)/100)
	bytes = max(bytes, float64(used)+float64(h.World.Config.MinHeapDeltaBytes))
	return min(max(mem.AlignUp(uintptr(min(bytes, 1<<62)), capacityStep), h.initial), h.Space.Max())
}
