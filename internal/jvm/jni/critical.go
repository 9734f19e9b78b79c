//go:build linux || (windows && amd64)

package jni

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// Critical access asks for an array in place, which holds up collections. That is worth it for a large
// one. Of a small one, or if a collection is waiting, C gets a copy that it can hardly tell from the array:
//
//   - A thread that holds an array twice has one copy.
//   - Only the bytes that C has changed go back, found by comparing the copy with a twin. So
//     threads may work on different parts of one array.
//   - They go back whatever C says as it releases the array.

// inPlaceBytes is the size from which an array is not copied. The two copies then take a few microseconds.
const inPlaceBytes = 32 << 10

// A heldArray is an array that a thread has critical access to.
type heldArray struct {
	array      *world.Global
	unpin      func() // nil unless C has the array itself
	address    uint64
	memory     *[]byte // Go's, which does not move
	copy, twin []byte
	holds      int
}

func (e *env) hold(array vm.Handle) *heldArray {
	for _, h := range e.held {
		if !e.t.Same(e.t.Local(h.array), array) {
			continue
		}
		if h.holds <= 0 { // a copy that C has committed
			h.holds = 0
			e.withBytes(array, func(elements []byte) {
				writeChanges(elements, h.copy, h.twin)
				h.fill(elements)
			})
		}
		h.holds++
		return h
	}
	h := &heldArray{array: e.t.NewGlobal(array, "an array that native code has critical access to"), holds: 1}
	e.withBytes(array, func(elements []byte) {
		if len(elements) >= inPlaceBytes {
			if h.unpin = e.t.PinObjects(); h.unpin != nil {
				h.address = addressOf(elements)
				return
			}
		}
		const alignment = 64 // which also gives an empty array an address of its own
		n, half := len(elements), len(elements)&^(alignment-1)+alignment
		if h.memory, _ = e.bridge.copies.Get().(*[]byte); h.memory == nil || len(*h.memory) < 2*half {
			h.memory = new(make([]byte, 2*half))
		}
		h.address, h.copy, h.twin = addressOf(*h.memory), (*h.memory)[:n], (*h.memory)[half:][:n]
		h.fill(elements)
	})
	e.held = append(e.held, h)
	return h
}

// fill takes the twin from the copy, while that is in the cache.
func (h *heldArray) fill(elements []byte) {
	for at := 0; at < len(elements); at += blockBytes {
		end := at + copy(h.copy[at:min(at+blockBytes, len(elements))], elements[at:])
		copy(h.twin[at:], h.copy[at:end])
	}
}

func addressOf(b []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

// release ends one hold. With keep, a copy lasts until the native method returns.
func (e *env) release(h *heldArray, keep bool) {
	keep = keep && h.unpin == nil
	if h.holds--; h.holds > 0 && !keep {
		return
	}
	if h.unpin == nil {
		e.withBytes(e.t.Local(h.array), func(elements []byte) { writeChanges(elements, h.copy, h.twin) })
	}
	if !keep {
		e.drop(h)
	}
}

func (e *env) drop(h *heldArray) {
	e.held = slices.DeleteFunc(e.held, func(other *heldArray) bool { return other == h })
	if h.array.Release(); h.unpin != nil {
		h.unpin()
	} else {
		e.bridge.copies.Put(h.memory)
	}
}

func (e *env) dropCommitted() {
	for _, h := range slices.Clone(e.held) {
		if h.holds <= 0 {
			e.release(h, false)
		}
	}
}

const blockBytes = 4096

// writeChanges writes to dst, and to the twin, each byte in which changed differs from that.
func writeChanges(dst, changed, twin []byte) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for start := 0; start < len(dst); start += blockBytes {
		end := min(start+blockBytes, len(dst))
		if bytes.Equal(changed[start:end], twin[start:end]) {
			continue
		}
		for at := start; at < end; at += 8 {
			if at+8 <= end {
				word := binary.NativeEndian.Uint64(changed[at:])
				if x := word ^ binary.NativeEndian.Uint64(twin[at:]); x == 0 {
					continue
				} else if (x-ones)&^x&highs == 0 { // no byte of it is zero
					binary.NativeEndian.PutUint64(dst[at:], word)
					continue
				}
			}
			for i := at; i < min(at+8, end); i++ {
				if changed[i] != twin[i] {
					dst[i] = changed[i]
				}
			}
		}
		copy(twin[start:end], changed[start:end])
	}
}

func getCritical(e *env, f *cabi.Frame) (uint64, error) {
	tellCopy(f.Int[2], false) // or C might scribble on it, and expect that to be dropped
	return e.hold(e.primitives(f.Int[1])).address, nil
}

// releaseCritical goes by the array too, since HotSpot ignores the pointer and some libraries advance it.
func releaseCritical(e *env, f *cabi.Frame) (uint64, error) {
	i := slices.IndexFunc(e.held, func(h *heldArray) bool { return h.address == f.Int[2] })
	if i < 0 {
		array := e.object(f.Int[1])
		i = slices.IndexFunc(e.held, func(h *heldArray) bool { return e.t.Same(e.t.Local(h.array), array) })
	}
	if i >= 0 {
		e.release(e.held[i], int32(f.Int[3]) == commitOnly)
	}
	return 0, nil
}
