package core

import (
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/order"
)

// Store writes a reference field or element.
func (m *Mutator) Store(obj object.Ref, off uintptr, v object.Ref) {
	slot := uintptr(obj)*object.WordSize + off
	m.overwriting(slot, object.RefSize)
	order.Store32(unsafe.Add(m.memory.Base(), slot), uint32(v))
	m.barrier.Wrote(slot)
}

// overwriting is the part of the barrier that precedes a write of size bytes.
func (m *Mutator) overwriting(slot, size uintptr) {
	if m.barrier.Logs() {
		m.barrier.Overwriting(&m.Log, m.memory, slot, slot+size)
	}
}

// Swap writes a reference atomically, and returns the one that it replaced.
func (m *Mutator) Swap(obj object.Ref, off uintptr, v object.Ref) object.Ref {
	m.overwriting(obj.Offset()+off, object.RefSize)
	old := atomic.SwapUint32(m.memory.Uint32(obj, off), uint32(v))
	m.barrier.Wrote(obj.Offset() + off)
	return object.Ref(old)
}

// CompareAndSwap writes v if the slot holds old. It returns what the slot held.
func (m *Mutator) CompareAndSwap(obj object.Ref, off uintptr, old, v object.Ref) (witness object.Ref) {
	m.overwriting(obj.Offset()+off, object.RefSize)
	slot := m.memory.Uint32(obj, off)
	for !atomic.CompareAndSwapUint32(slot, uint32(old), uint32(v)) {
		if witness = object.Ref(atomic.LoadUint32(slot)); witness != old {
			return witness
		}
	}
	m.barrier.Wrote(obj.Offset() + off)
	return old
}

// LoadWeak reads a reference object's referent, for use as a strong reference.
func (m *Mutator) LoadWeak(obj object.Ref, off uintptr) object.Ref {
	referent := m.memory.Load(obj, off)
	m.barrier.Keep(&m.Log, referent)
	return referent
}

// StoreRange writes references to consecutive slots.
func (m *Mutator) StoreRange(dst object.Ref, off uintptr, refs []object.Ref) {
	if len(refs) == 0 {
		return
	}
	start, size := dst.Offset()+off, uintptr(len(refs))*object.RefSize
	m.overwriting(start, size)
	order.Keep()
	copySlots(m.memory.Addr(dst, off), unsafe.Pointer(&refs[0]), size)
	m.barrier.WroteRange(start, start+size)
}

// CopyRange copies count references. The ranges may overlap, and no other
// thread sees part of a reference.
func (m *Mutator) CopyRange(dst object.Ref, dstOff uintptr, src object.Ref, srcOff uintptr, count int) {
	if count <= 0 {
		return
	}
	size := uintptr(count) * object.RefSize
	m.overwriting(dst.Offset()+dstOff, size)
	order.Keep()
	copySlots(m.memory.Addr(dst, dstOff), m.memory.Addr(src, srcOff), size)
	m.barrier.WroteRange(dst.Offset()+dstOff, dst.Offset()+dstOff+size)
}

// CopyObject copies all but the mark word to a new object of the same type and
// size, made since the last safepoint. It tears no field.
func (m *Mutator) CopyObject(dst, src object.Ref) {
	size := m.heap.SizeOf(src)
	copySlots(m.memory.Addr(dst, object.TypeOffset), m.memory.Addr(src, object.TypeOffset), size-object.TypeOffset)
	if m.heap.types.Shapes().Of(m.memory.TypeOf(src)).HasRefs() {
		m.barrier.WroteRange(dst.Offset(), dst.Offset()+size)
	}
}

// copySlots is memmove for whole slots. Go's own may move single bytes.
func copySlots(to, from unsafe.Pointer, size uintptr) {
	type quad struct{ a, b uint64 }
	const step = unsafe.Sizeof(quad{})
	if uintptr(to)-uintptr(from) >= size { // copying upwards overwrites nothing unread
		off := uintptr(0)
		for ; off+step <= size; off += step {
			*(*quad)(unsafe.Add(to, off)) = *(*quad)(unsafe.Add(from, off))
		}
		if off+object.WordSize <= size {
			*(*uint64)(unsafe.Add(to, off)) = *(*uint64)(unsafe.Add(from, off))
			off += object.WordSize
		}
		if off < size {
			*(*object.Ref)(unsafe.Add(to, off)) = *(*object.Ref)(unsafe.Add(from, off))
		}
		return
	}
	for ; size >= object.WordSize; size -= object.WordSize {
		*(*uint64)(unsafe.Add(to, size-object.WordSize)) = *(*uint64)(unsafe.Add(from, size-object.WordSize))
	}
	if size > 0 {
		*(*object.Ref)(to) = *(*object.Ref)(from)
	}
}

// Keep makes a reference that was read from a weak root fit for use as a strong one.
func (m *Mutator) Keep(r object.Ref) { m.barrier.Keep(&m.Log, r) }
