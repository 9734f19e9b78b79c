package core

import (
	"errors"
	"fmt"
	"math"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// ErrOutOfMemory says that a request does not fit, even after a collection that
// cleared every soft reference.
var ErrOutOfMemory = errors.New("out of memory")

// ErrOverheadLimit is the ErrOutOfMemory of a collector that gives up because it takes nearly all the time.
var ErrOverheadLimit = fmt.Errorf("%w: GC overhead limit exceeded", ErrOutOfMemory)

// TryAlloc takes size zeroed bytes, a multiple of 8, from [Cursor, Limit), or
// returns Null. The caller writes the type id and length.
func (m *Mutator) TryAlloc(size uintptr) object.Ref {
	at := m.Cursor
	if at+size > m.Limit {
		return object.Null
	}
	m.Cursor = at + size
	if m.Births != nil {
		m.Births.Note(object.At(at))
	}
	return object.Ref(at / object.WordSize)
}

// TryNew is [Mutator.Alloc] for a type without a tail. It returns Null if the buffer lacks the room.
func (m *Mutator) TryNew(id object.TypeID, length int32) object.Ref {
	if m.Cursor+m.heap.types.Shapes().Of(id).SizeWith(uint32(length)) > m.Limit {
		return object.Null
	}
	r, _ := m.Alloc(id, length) // it fits
	return r
}

// Alloc returns a new, zeroed object, and may collect. The length is that of an
// array, or the size in bytes of a tail; other types ignore it. Every error
// is an ErrOutOfMemory.
func (m *Mutator) Alloc(id object.TypeID, length int32) (object.Ref, error) {
	shape := m.heap.types.Shapes().Of(id)
	size := shape.SizeWith(uint32(length))
	tailed := shape.Traits&object.Tailed != 0
	if tailed {
		if size += object.Align(uintptr(uint32(length))); size > math.MaxUint32 {
			return object.Null, ErrOutOfMemory
		}
	}
	r := m.TryAlloc(size)
	if r == object.Null {
		var err error
		if r, err = m.allocSlow(world.Request{Type: id, Size: uint64(size), Site: uint32(m.Site >> object.SiteShift), Length: length}); err != nil {
			return object.Null, err
		}
	}
	*m.memory.Mark(r) = m.Site
	*m.memory.Uint32(r, object.TypeOffset) = uint32(id)
	if shape.ElemSize != 0 {
		*m.memory.Uint32(r, object.LengthOffset) = uint32(length)
	} else if tailed {
		*m.memory.Uint32(r, uintptr(m.heap.Type(id).Tail.SizeOffset)) = uint32(size)
	}
	return r, nil
}

func (m *Mutator) allocSlow(r world.Request) (object.Ref, error) {
	h, size := m.heap, uintptr(r.Size)
	cfg := &h.world.Config
	m.reportBirths()
	if w := cfg.Watcher; w != nil && w.WantsLook() {
		m.keepingOwner(r.Type, func() { m.thread.TryStop(w.Look) })
	}
	if h.pacer != nil {
		m.barrier.Flush(&m.Log) // so that the work that the pacer sees does not depend on the marker's timing
		if pause := h.pacer.Pace(r); pause != nil {
			// After another thread's pause, the pacer asks again if it still needs one.
			m.keepingOwner(r.Type, func() { m.thread.TryStop(func() { m.collect(h.world.Description.Operations.Step, pause) }) })
		}
	}
	if cfg.StressGC != 0 {
		// No buffers: every allocation is counted, and a collection poisons only
		// what was really used.
		if h.allocations.Add(1)%cfg.StressGC == 0 {
			m.keepingOwner(r.Type, func() { m.Stopped(func() { m.collect("Stress", h.collector.Stress) }) })
		}
	} else if cfg.UseTLAB && m.openBuffer(size) {
		return m.TryAlloc(size), nil
	}

	at, overhead := h.collector.Allocate(r), false
	if at == 0 {
		m.keepingOwner(r.Type, func() { at, overhead = m.collectFor(r) })
	}
	if at == 0 {
		if h.world.Publish(world.OutOfMemory{Request: r, Overhead: overhead}); overhead {
			return object.Null, ErrOverheadLimit
		}
		return object.Null, ErrOutOfMemory
	}
	clear(m.memory.Words(at, at+size))
	m.buffer.countOutside(size)
	m.filled(at, at+size)
	if cfg.Watcher != nil {
		cfg.Watcher.BornAlone(m.number, at, r)
	}
	return object.At(at), nil
}

// collectFor takes its memory before the world resumes, so that other threads
// cannot use up what the collection freed.
func (m *Mutator) collectFor(r world.Request) (at uintptr, overhead bool) {
	h := m.heap
	collect := func() {
		at = h.collector.CollectFor(r)
		overhead, h.world.Overhead = h.world.Overhead, false
	}
	for at == 0 {
		pinned := false
		stopped := m.thread.TryStop(func() { pinned = !m.collect(h.world.Description.Operations.ForAllocation, collect) })
		if stopped && (!pinned || !m.awaitUnpinned()) {
			break
		}
		at = h.collector.Allocate(r)
	}
	return at, overhead
}

// keepingOwner keeps a type loaded while its instance does not exist yet.
func (m *Mutator) keepingOwner(id object.TypeID, work func()) {
	if m.heap.Type(id).Unloadable {
		defer m.heap.NewGlobal(m.heap.Owner(id), "type being allocated").Release()
	}
	work()
}
