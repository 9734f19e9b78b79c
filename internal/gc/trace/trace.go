// Package trace holds the per-object loops that collectors are built from: an
// Evacuator that copies and a Copier that does so in parallel, a Marker, a Slider that compacts what was marked, a
// Counter of references, and the processing of reference objects after each.
//
// All but a Refiner and a Marker's Advance run with the world stopped. None recurses, and no
// trace walks dead objects, except on dirty cards.
//
// Tracing is bound by cache misses, so each
// loop gathers a batch of references, and prefetches the objects some way ahead
// of the one it works on.
//
// Positions are byte offsets from the heap's base.
package trace

import (
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// heap is the view that every tracer reads objects through.
type heap struct {
	object.Memory
	shapes *object.Shapes
	world  *world.World
}

func newHeap(w *world.World) heap { return heap{w.Memory, w.Types.Shapes(), w} }

// header is the start of any object. An instance has a field in length's place.
type header struct {
	mark   uint64
	id     object.TypeID
	length uint32
}

func headerAt(base unsafe.Pointer, at uintptr) *header { return (*header)(unsafe.Add(base, at)) }

func slotAt(base unsafe.Pointer, at uintptr) *object.Ref { return (*object.Ref)(unsafe.Add(base, at)) }

// irregular is the traits whose references a shape's RefMap does not describe.
const irregular = object.RefArray | object.Wide | object.Tailed | object.Referring

// An outline locates the references of any object: the type's RefOffsets, the
// run of slots in [lo, hi), and a reference object's two special fields.
type outline struct {
	*object.Type
	size, lo, hi uintptr
}

func (h *heap) outline(at uintptr) outline {
	r := object.At(at)
	head := headerAt(h.Base(), at)
	o := outline{Type: h.world.Types.Lookup(head.id), size: h.shapes.Of(head.id).SizeWith(head.length)}
	switch {
	case o.ElemRefs:
		o.lo = at + object.ElementsOffset
		o.hi = o.lo + uintptr(head.length)*object.RefSize
	case o.HasTail():
		o.size = uintptr(*h.Uint32(r, uintptr(o.Tail.SizeOffset)))
		o.lo = at + o.Size
		o.hi = o.lo + uintptr(*h.Uint32(r, uintptr(o.Tail.RefCountOffset)))*object.RefSize
	}
	return o
}

func (h *heap) sizeOf(at uintptr) uintptr { return h.world.Types.SizeOf(h.Memory, object.At(at)) }

// move copies n bytes; the ranges may overlap.
func (h *heap) move(to, from, n uintptr) { copy(h.Words(to, to+n), h.Words(from, from+n)) }

const cacheLine = 64

// stride is how many objects are prefetched at a time. Two strides are in
// flight, which is about as many misses as a processor can track.
const stride = 16

// lookAhead prefetches for a loop that is about to work on the stride of refs
// that starts at i.
func (h *heap) lookAhead(refs []object.Ref, i int) {
	if i == 0 {
		if len(refs) > 1 {
			prefetch(h.Base(), refs[:min(2*stride, len(refs))])
		}
	} else if i+stride < len(refs) {
		prefetch(h.Base(), refs[i+stride:min(i+2*stride, len(refs))])
	}
}

// walkStep is how many bytes of a walk are prefetched at a time. A walk finds
// each object from the one before, so without help its misses do not overlap.
const walkStep = 16 * cacheLine

// walkAhead prefetches for a walk that has reached at, and returns how far it
// should go before the next call.
func (h *heap) walkAhead(at, limit uintptr) uintptr {
	if at+3*walkStep > limit {
		return limit
	}
	prefetchLines(unsafe.Add(h.Base(), at+2*walkStep), walkStep/cacheLine)
	return at + walkStep
}

// bit compiles to a flag move, so that adding it replaces a branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Workers returns how many workers a collection may use.
func (h *heap) Workers(c *world.Collection) int {
	return int(max(1, min(h.world.Config.ParallelGCThreads, c.Before.Used/bytesPerWorker)))
}

// together runs work on the caller and on workers-1 other goroutines.
func together(workers int, work func(worker int)) {
	var others sync.WaitGroup
	for i := 1; i < workers; i++ {
		others.Go(func() { work(i) })
	}
	work(0)
	others.Wait()
}
