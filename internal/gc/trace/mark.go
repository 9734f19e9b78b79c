package trace

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

const (
	// ChunkSize is the unit in which a slide is shared among workers. Spaces
	// start on multiples of it.
	ChunkSize = 32 << 10
	// markBatch is how many references a worker takes from its stack at a time.
	markBatch = 256
	// runStep is how many bytes of a long array it scans at a time, so that
	// stacks stay short and the rest can be shared.
	runStep = markBatch * object.RefSize
	// bytesPerWorker is the least heap in use that repays waking a worker.
	bytesPerWorker = 2 << 20
)

// A Marker finds the live objects and records them in a side bitmap, leaving
// the objects themselves untouched. Workers have private stacks, and hand half
// over when another is idle. The result does not depend on their number.
type Marker struct {
	heap
	live bitmap
	// overhang holds, for each chunk that a live object reaches into from
	// below, how many words it covers from the chunk's start on.
	overhang []uint32

	collection *world.Collection
	unloading  bool
	workers    []*markWorker
	active     int  // workers in this collection
	shared     bool // others may set bits while a worker does
	pool       workPool
	sorted     []object.Ref
	precleaned [object.Strengths]int // how much of each list of discovered references

	journalMu sync.Mutex
	journal   []object.Ref // logged by mutators, and not marked at the time
}

// NewMarker maps the tables for a heap that ends at the offset limit.
func NewMarker(w *world.World, tables *mem.Group, limit uintptr) *Marker {
	m := &Marker{
		heap:     newHeap(w),
		live:     bitmap{unsafe.SliceData(mem.Table[uint64](tables, limit/blockSize+1))},
		overhang: mem.Table[uint32](tables, limit/ChunkSize+2),
	}
	m.pool.init()
	return m
}

// Mark marks all that the roots reach, and processes reference objects.
func (m *Marker) Mark(c *world.Collection) {
	m.begin(c)
	m.Finish()
}

// prepare readies the workers for a collection.
func (m *Marker) prepare(c *world.Collection, workers int) {
	m.collection, m.unloading = c, m.world.Config.ClassUnloading
	m.active, m.shared = workers, workers > 1
	for len(m.workers) < m.active {
		m.workers = append(m.workers, &markWorker{Marker: m})
	}
	for _, w := range m.workers {
		w.open(c.Soft)
		w.marked, w.slots = 0, 0
	}
}

func (m *Marker) begin(c *world.Collection) {
	m.prepare(c, m.Workers(c))
	m.world.Roots(m.unloading, func(slot *object.Ref, _ world.Root) { m.workers[0].push(*slot) })
}

// Finish marks all that is left, and processes reference objects.
func (m *Marker) Finish() {
	m.Drain()
	first := m.workers[0]
	for _, w := range m.workers[1:] {
		first.adopt(&w.discovery)
	}
	m.processReferences(m.collection, &first.discovery, m)
}

// DeadTypes returns the unloadable types whose owners were not reached, and
// sets those owners to Null.
func (m *Marker) DeadTypes() []object.TypeID { return m.deadTypes(m) }

// Forget clears the marks of the blocks that [lo, hi) touches.
func (m *Marker) Forget(lo, hi uintptr) {
	clear(m.live.span(lo, hi))
	clear(m.overhang[lo/ChunkSize : hi/ChunkSize+1])
}

func (m *Marker) survivor(r object.Ref) object.Ref {
	if m.live.isSet(r.Offset()) {
		return r
	}
	return object.Null
}

func (m *Marker) follow(slot uintptr) { m.workers[0].push(*m.Slot(slot)) }

// Drain marks everything that the references pushed so far can reach.
func (m *Marker) Drain() {
	if m.workers[0].empty() {
		return
	}
	m.pool.reset()
	together(m.active, func(i int) {
		w := m.workers[i]
		for busy := i == 0; busy || m.pool.take(&w.work); busy = false {
			w.drain()
			m.pool.rest()
		}
	})
}

// order sorts by address. The lists can be long, so it sorts by radix.
func (m *Marker) order(refs []object.Ref) {
	const digit = 8
	if len(refs) < 1<<digit {
		slices.Sort(refs)
		return
	}
	m.sorted = slices.Grow(m.sorted[:0], len(refs))
	from, to := refs, m.sorted[:len(refs)]
	for shift := 0; shift < 32; shift += digit { // an even number of passes ends in refs
		var next [1 << digit]int
		for _, r := range from {
			next[uint8(r>>shift)]++
		}
		sum := 0
		for i, n := range next {
			next[i], sum = sum, sum+n
		}
		for _, r := range from {
			to[next[uint8(r>>shift)]] = r
			next[uint8(r>>shift)]++
		}
		from, to = to, from
	}
}

// A markWorker is one thread's state. An object is marked when it leaves the
// stack, by which time it has been prefetched.
type markWorker struct {
	*Marker
	work
	discovery
	marked uintptr // bytes
	slots  uintptr // in those
	batch  [markBatch]object.Ref
}

func (w *markWorker) push(r object.Ref) {
	if r != object.Null {
		w.stack = append(w.stack, r)
	}
}

func (w *markWorker) drain() {
	for !w.empty() {
		w.step()
		if w.pool.hungry.Load() {
			w.pool.offer(&w.work)
		}
	}
}

// step marks one batch.
func (w *markWorker) step() {
	if len(w.stack) < markBatch && len(w.runs) > 0 {
		w.stepRun()
	}
	batch := w.popUnmarked()
	for i := 0; i < len(batch); i += stride {
		w.lookAhead(batch, i)
		for part := batch[i:min(i+stride, len(batch))]; len(part) > 0; {
			w.stack = slices.Grow(w.stack, stride*64+1)
			if part = w.markSmall(part); len(part) > 0 {
				w.markAny(part[0].Offset())
				part = part[1:]
			}
		}
	}
}

// stepRun pushes the next few elements of the newest run.
func (w *markWorker) stepRun() {
	r := &w.runs[len(w.runs)-1]
	lo, hi := r.lo, min(r.hi, r.lo+runStep)
	if r.lo = hi; hi == r.hi {
		w.runs = w.runs[:len(w.runs)-1]
	}
	w.pushRun(lo, hi)
}

func (w *markWorker) pushRun(lo, hi uintptr) {
	slots := unsafe.Slice(w.Slot(lo), (hi-lo)/object.RefSize)
	n := len(w.stack)
	stack := slices.Grow(w.stack, len(slots))[:n+len(slots)]
	for _, r := range slots {
		stack[n] = r
		n += bit(r != object.Null)
	}
	w.stack = stack[:n]
}

// popUnmarked takes a batch off the stack and drops what is already marked.
func (w *markWorker) popUnmarked() []object.Ref {
	rest := max(0, len(w.stack)-markBatch)
	live, n := w.live, 0
	for _, r := range w.stack[rest:] {
		w.batch[n&(markBatch-1)] = r
		n += bit(!live.isSet(r.Offset()))
	}
	w.stack = w.stack[:rest]
	return w.batch[:n]
}

// markSmall is drain's inner loop, and does what markAny does for regular
// objects within one block. It makes no calls, so the stack must have room. It
// returns the references from the first one that needs the general path.
func (w *markWorker) markSmall(refs []object.Ref) []object.Ref {
	base, shapes, live, shared := w.Base(), w.shapes, w.live, w.shared
	stack, n := unsafe.Pointer(unsafe.SliceData(w.stack)), len(w.stack)
	i := 0
objects:
	for ; i < len(refs); i++ {
		at := refs[i].Offset()
		head := headerAt(base, at)
		shape := shapes.Of(head.id)
		size := shape.SizeWith(head.length)
		if shape.Traits != 0 || at%blockSize+size >= blockSize {
			break
		}
		word, mask := live.word(at), (uint64(1)<<bitIndex(size)-1)<<bitIndex(at)
		for {
			was := atomic.LoadUint64(word)
			if was&mask != 0 {
				continue objects
			}
			if !shared {
				*word = was | mask
				break
			}
			if atomic.CompareAndSwapUint64(word, was, was|mask) {
				break
			}
		}
		w.marked += size
		w.slots += uintptr(shape.Slots)
		for fields := shape.RefMap; fields != 0; fields &= fields - 1 {
			r := *slotAt(base, at+uintptr(bits.TrailingZeros64(fields))*object.RefSize)
			*slotAt(stack, uintptr(n)*object.RefSize) = r
			n += bit(r != object.Null)
		}
	}
	w.stack = w.stack[:n]
	return refs[i:]
}

// markAny marks an object and pushes what it refers to, unless it is marked.
func (w *markWorker) markAny(at uintptr) {
	o := w.outline(at)
	end, blockEnd := at+o.size, at&^(blockSize-1)+blockSize
	mask := ^uint64(0) << bitIndex(at)
	if end < blockEnd {
		mask &= 1<<bitIndex(end) - 1
	}
	if atomic.OrUint64(w.live.word(at), mask)&mask != 0 {
		return
	}
	w.marked += o.size
	w.slots += uintptr(len(o.RefOffsets)) + (o.hi-o.lo)/object.RefSize
	w.live.setRest(blockEnd, end)
	for chunk := at/ChunkSize + 1; chunk*ChunkSize < end; chunk++ {
		w.overhang[chunk] = uint32((end - chunk*ChunkSize) / object.WordSize)
	}

	for _, off := range o.RefOffsets {
		w.push(*w.Slot(at + uintptr(off)))
	}
	if o.Strength != object.Strong {
		referent := *w.Slot(at + uintptr(o.Reference.Referent))
		if referent != object.Null && !w.live.isSet(referent.Offset()) && !w.discover(w.Memory, object.At(at), o.Type) {
			w.push(referent)
		}
		w.push(*w.Slot(at + uintptr(o.Reference.Discovered)))
	}
	if o.Unloadable {
		w.push(w.world.Types.OwnerTable()[w.TypeOf(object.At(at))])
	}
	w.pushSlots(o.lo, o.hi)
}

// pushSlots adds the slots in [lo, hi) to the work.
func (w *markWorker) pushSlots(lo, hi uintptr) {
	if hi-lo > runStep {
		w.runs = append(w.runs, run{lo, hi})
	} else if lo < hi {
		w.pushRun(lo, hi)
	}
}
