package core

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// HotSpot's sizing of thread-local allocation buffers.
const (
	targetRefills  = 50 // per thread between collections
	bufferWeight   = 35 // percent, of the newest sample in the averages
	wasteFraction  = 64 // of a buffer, that may be thrown away to take a new one
	wasteIncrement = 32 // bytes added to that limit each time it keeps a buffer
	bufferReserve  = 16 // bytes at a buffer's end that are never used
)

// smallWaste is how much may be thrown away where buffers are small.
const smallWaste = 128

// zeroStep is how much of a buffer is zeroed at a time: little enough to be
// still in the first-level cache when objects are written there.
const zeroStep = 8 << 10

// A buffer is the slice of the heap that one mutator allocates from. The policy
// counts all of it as used; the mutator's [Cursor, Limit) is a window onto it.
type buffer struct {
	end        uintptr
	reported   uintptr // the Watcher has seen the objects below this
	desired    uintptr // the size of the next one; 0 until the first is taken
	largest    uintptr // so far
	wasteLimit uintptr
	refilled   bool          // since the last collection
	share      world.Average // of all allocation between collections
	atLastGC   uint64        // retired, then

	mu      sync.Mutex // makes the fields below, and Cursor, agree for other threads
	start   uintptr
	retired uint64 // bytes allocated anywhere but in the present buffer
}

// AllocatedBytes returns the total size of the objects that the mutator has
// allocated. Any goroutine may call it.
//
//go:norace
func (m *Mutator) AllocatedBytes() uint64 {
	m.buffer.mu.Lock()
	defer m.buffer.mu.Unlock()
	return m.buffer.retired + uint64(m.Cursor-m.buffer.start) // a racing Cursor is only a little stale
}

func (b *buffer) countOutside(size uintptr) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.retired += uint64(size)
}

// openBuffer tries to make [Cursor, Limit) hold size bytes.
func (m *Mutator) openBuffer(size uintptr) bool {
	if m.Cursor+size > m.buffer.end && !m.refill(size) {
		return false
	}
	limit := min(mem.AlignUp(m.Cursor+size, zeroStep), m.buffer.end)
	clear(m.memory.Words(m.Limit, limit))
	m.Limit = limit
	return true
}

// refill replaces the buffer, unless too much of it is left.
func (m *Mutator) refill(size uintptr) bool {
	b, h := &m.buffer, m.heap
	if b.end-m.Cursor > b.wasteLimit {
		b.wasteLimit += wasteIncrement
		return false
	}
	m.retireBuffer()
	if b.desired == 0 {
		h.sizeFirstBuffer(b)
	}
	least := max(size+bufferReserve, mem.AlignDown(uintptr(h.world.Config.MinTLABSize), object.WordSize))
	reserve, waste := uintptr(bufferReserve), mem.AlignDown(b.desired/wasteFraction, object.WordSize)
	if h.world.SmallBuffers {
		least, reserve, waste = size, 0, smallWaste
	}
	most := b.desired + size
	if growth := h.world.BufferGrowth; growth != 0 {
		most = min(most, max(least, mem.AlignDown(uintptr(float64(b.largest)*growth), object.WordSize)))
		waste = min(waste, most/wasteFraction)
	}
	start, end := h.collector.Buffer(least, min(most, h.world.MaxBuffer))
	if start == 0 {
		return false
	}
	m.setBuffer(start, end-reserve)
	b.wasteLimit, b.largest, b.refilled = waste, max(b.largest, end-start), true
	return true
}

func (m *Mutator) retireBuffer() { m.setBuffer(0, 0) }

func (m *Mutator) setBuffer(start, end uintptr) {
	m.reportBirths()
	b := &m.buffer
	m.filled(b.start, m.Cursor)
	if b.end != 0 && !m.heap.world.SmallBuffers { // so that EachObject can step over the rest
		m.memory.Fill(m.Cursor, b.end+bufferReserve)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.retired += uint64(m.Cursor - b.start)
	b.start, b.reported, b.end = start, start, end
	m.Cursor, m.Limit = start, start
}

func (m *Mutator) filled(lo, hi uintptr) {
	if tell := m.heap.world.Filled; tell != nil && lo < hi {
		tell(lo, hi)
	}
}

func (h *Heap) sizeFirstBuffer(b *buffer) {
	h.world.Lock()
	_, capacity := h.collector.BufferSpace()
	h.world.Unlock()
	size := uintptr(h.world.Config.TLABSize)
	if size == 0 {
		size = capacity / (max(1, uintptr(h.allocators.Value()+0.5)) * targetRefills)
	}
	b.desired = h.boundBuffer(size)
	b.share = world.Average{Weight: bufferWeight}
	b.share.Add(float32(b.desired*targetRefills) / float32(capacity))
}

func (h *Heap) boundBuffer(size uintptr) uintptr {
	least := uintptr(min(h.world.Config.MinTLABSize, uint64(h.world.MaxBuffer))) + bufferReserve
	return mem.AlignDown(min(max(size, least), h.world.MaxBuffer), object.WordSize)
}

// retireBuffers ends every buffer before a collection, and samples each
// mutator's share of what was allocated.
func (h *Heap) retireBuffers() {
	h.mu.Lock()
	defer h.mu.Unlock()
	used, capacity := h.collector.BufferSpace()
	allocators := 0
	for _, m := range h.mutators {
		b := &m.buffer
		if b.refilled {
			allocators++
			if used > capacity/2 {
				b.share.Add(min(1, float32(b.retired-b.atLastGC)/float32(used)))
			}
		}
		b.refilled, b.atLastGC = false, b.retired
		m.retireBuffer() // as on HotSpot, its bytes count towards the next sample
	}
	if allocators > 0 {
		h.allocators.Add(float32(allocators))
	}
}

// resizeBuffers gives each mutator its share of the space after a collection.
func (h *Heap) resizeBuffers() {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, capacity := h.collector.BufferSpace()
	for _, m := range h.mutators {
		b := &m.buffer
		if h.world.LastResort { // to HotSpot a pause of its own, which starts the next sample afresh
			b.atLastGC = b.retired
		}
		if b.desired != 0 && h.world.Config.ResizeTLAB {
			words := uintptr(b.share.Value() * float32(capacity/object.WordSize))
			b.desired = h.boundBuffer(words / targetRefills * object.WordSize)
		}
	}
}
