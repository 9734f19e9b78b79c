package core

import (
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/order"
)

// Store writes a reference field or element.
func (m *Mutator) Store(obj Ref, off uintptr, v Ref) {
	slot := uintptr(obj)*WordSize + off
	m.overwriting(slot, RefSize)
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
func (m *Mutator) Swap(obj Ref, off uintptr, v Ref) Ref {
	m.overwriting(obj.Offset()+off, RefSize)
	old := atomic.SwapUint32(m.memory.Uint32(obj, off), uint32(v))
	m.barrier.Wrote(obj.Offset() + off)
	return Ref(old)
}

// CompareAndSwap writes v if the slot holds old. It returns what the slot held.
func (m *Mutator) CompareAndSwap(obj Ref, off uintptr, old, v Ref) (witness Ref) {
	m.overwriting(obj.Offset()+off, RefSize)
	slot := m.memory.Uint32(obj, off)
	for !atomic.CompareAndSwapUint32(slot, uint32(old), uint32(v)) {
		if witness = Ref(atomic.LoadUint32(slot)); witness != old {
			return witness
		}
	}
	m.barrier.Wrote(obj.Offset() + off)
	return old
}

// LoadWeak reads a reference object's referent, for use as a strong reference.
func (m *Mutator) LoadWeak(obj Ref, off uintptr) Ref {
	referent := m.memory.Load(obj, off)
	m.barrier.Keep(&m.Log, referent)
	return referent
}

// CopyRange copies count references. The ranges may overlap, and no other
// thread sees part of a reference.
func (m *Mutator) CopyRange(dst Ref, dstOff uintptr, src Ref, srcOff uintptr, count int) {
	if count <= 0 {
		return
	}
	size := uintptr(count) * RefSize
	m.overwriting(dst.Offset()+dstOff, size)
	order.Keep()
	copySlots(m.memory.Addr(dst, dstOff), m.memory.Addr(src, srcOff), size)
	m.barrier.WroteRange(dst.Offset()+dstOff, dst.Offset()+dstOff+size)
}

// CopyObject copies all but the mark word to a new object of the same type and
// size, made since the last safepoint. It tears no field.
func (m *Mutator) CopyObject(dst, src Ref) {
	size := m.heap.SizeOf(src)
	copySlots(m.memory.Addr(dst, TypeOffset), m.memory.Addr(src, TypeOffset), size-TypeOffset)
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
		if off+WordSize <= size {
			*(*uint64)(unsafe.Add(to, off)) = *(*uint64)(unsafe.Add(from, off))
			off += WordSize
		}
		if off < size {
			*(*Ref)(unsafe.Add(to, off)) = *(*Ref)(unsafe.Add(from, off))
		}
		return
	}
	for ; size >= WordSize; size -= WordSize {
		*(*uint64)(unsafe.Add(to, size-WordSize)) = *(*uint64)(unsafe.Add(from, size-WordSize))
	}
	if size > 0 {
		*(*Ref)(to) = *(*Ref)(from)
	}
}
