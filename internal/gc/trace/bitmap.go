package trace

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
)

// blockSize is the number of heap bytes that one word of a bitmap covers.
const blockSize = 64 * object.WordSize

// A bitmap has a bit for each word of the heap. Every word of a live object is
// set, so that counting bits gives sizes without reading the objects.
type bitmap struct{ words *uint64 }

func (b bitmap) word(at uintptr) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(b.words), at/blockSize*8))
}

func bitIndex(at uintptr) uint { return uint(at / object.WordSize % 64) }

func (b bitmap) isSet(at uintptr) bool { return *b.word(at)>>bitIndex(at)&1 != 0 }

// countBelow counts the set bits before a position in its block.
func (b bitmap) countBelow(at uintptr) uint32 {
	return uint32(bits.OnesCount64(*b.word(at) & (1<<bitIndex(at) - 1)))
}

// setRest sets the bits of [lo, hi), where lo starts a block. Other workers may
// share only the last word.
func (b bitmap) setRest(lo, hi uintptr) {
	for ; lo+blockSize <= hi; lo += blockSize {
		*b.word(lo) = ^uint64(0)
	}
	if lo < hi {
		atomic.OrUint64(b.word(lo), 1<<bitIndex(hi)-1)
	}
}

// nextLive returns the first set position in [at, limit), or limit.
func (b bitmap) nextLive(at, limit uintptr) uintptr { return b.next(at, limit, 0) }

// nextDead returns the first clear position in [at, limit), or limit.
func (b bitmap) nextDead(at, limit uintptr) uintptr { return b.next(at, limit, ^uint64(0)) }

func (b bitmap) next(at, limit uintptr, invert uint64) uintptr {
	for ; at < limit; at = at&^(blockSize-1) + blockSize {
		if w := (*b.word(at) ^ invert) >> bitIndex(at); w != 0 {
			return min(at+uintptr(bits.TrailingZeros64(w))*object.WordSize, limit)
		}
	}
	return limit
}

// span returns the words that cover [lo, hi).
func (b bitmap) span(lo, hi uintptr) []uint64 {
	return unsafe.Slice(b.word(lo), (hi+blockSize-1)/blockSize-lo/blockSize)
}

// set sets the bits of [lo, hi), while others may be setting their neighbours.
func (b bitmap) set(lo, hi uintptr) {
	blockEnd := lo&^(blockSize-1) + blockSize
	mask := ^uint64(0) << bitIndex(lo)
	if hi < blockEnd {
		mask &= 1<<bitIndex(hi) - 1
	}
	atomic.OrUint64(b.word(lo), mask)
	b.setRest(blockEnd, hi)
}
