package order

import (
	"sync/atomic"
	"unsafe"
)

// Fence orders every access before it with every access after it.
func Fence() {
	var word atomic.Int32
	word.Add(1)
}

// Keep is [Fence], except that a load may still pass an earlier store.
func Keep() {}

// Load8 acquires.
func Load8(p unsafe.Pointer) int8 { return *(*int8)(p) }

// Load16 acquires.
func Load16(p unsafe.Pointer) uint16 { return *(*uint16)(p) }

// Load32 acquires.
func Load32(p unsafe.Pointer) uint32 { return *(*uint32)(p) }

// Load64 acquires.
func Load64(p unsafe.Pointer) int64 { return *(*int64)(p) }

// Store32 releases.
func Store32(p unsafe.Pointer, v uint32) { *(*uint32)(p) = v }

// Store64 releases.
func Store64(p unsafe.Pointer, v uint64) { *(*uint64)(p) = v }

// Pause idles for some tens of cycles, in a loop that waits for another processor.
func Pause()
