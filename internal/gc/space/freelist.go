package space

import (
	"iter"
	"math"
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
)

// A node lists one gap. Nodes lie beside the heap, so that neither sweeping nor
// searching touches free memory.
type node struct {
	start       object.Ref
	words, next uint32
}

func (n *node) size() uintptr { return uintptr(n.words) * object.WordSize }

// A freeList queues gaps by size, in two classes for each power of two.
type freeList struct {
	nodes    []node // the first is never used
	count    uint32
	classes  [64]struct{ first, last, length uint32 }
	occupied uint64  // a bit for each class
	crumbs   uintptr // the bytes in gaps under crumbSize
}

func classOf(size uintptr) int {
	words := size / object.WordSize
	log := bits.Len64(uint64(words)) - 1
	return 2*log + int(words>>(log-1)&1)
}

func (f *freeList) reset() { *f = freeList{nodes: f.nodes} }

// add lists a gap that can hold an object, behind the others of its class.
func (f *freeList) add(lo, hi uintptr) {
	if hi-lo >= object.MinSize {
		f.count++
		f.nodes[f.count] = node{start: object.At(lo), words: uint32((hi - lo) / object.WordSize)}
		f.push(f.count, false)
	}
}

func (f *freeList) push(i uint32, first bool) {
	n := &f.nodes[i]
	class := classOf(n.size())
	queue := &f.classes[class]
	switch {
	case queue.length == 0:
		queue.first, queue.last = i, i
		f.occupied |= 1 << class
	case first:
		n.next, queue.first = queue.first, i
	default:
		f.nodes[queue.last].next, queue.last = i, i
	}
	queue.length++
	if n.size() < crumbSize {
		f.crumbs += n.size()
	}
}

func (f *freeList) pop(class int) uint32 {
	queue := &f.classes[class]
	i := queue.first
	n := &f.nodes[i]
	queue.first = n.next
	if queue.length--; queue.length == 0 {
		f.occupied &^= 1 << class
	}
	if n.size() < crumbSize {
		f.crumbs -= n.size()
	}
	return i
}

// take cuts between least and most bytes from a gap of the smallest class that
// has one. In least's own class, where gaps may be too small, it tries only a few.
func (f *freeList) take(least, most uintptr) (start, end uintptr) {
	if start, end = f.search(least, most, fewTries); start != 0 {
		return start, end
	}
	class := classOf(least) + 1
	if above := f.occupied >> class; above != 0 {
		return f.cut(f.pop(class+bits.TrailingZeros64(above)), most)
	}
	return 0, 0
}

// takeAny is take, but fails only if no gap fits.
func (f *freeList) takeAny(least, most uintptr) (start, end uintptr) {
	if start, end = f.take(least, most); start != 0 {
		return start, end
	}
	return f.search(least, most, math.MaxUint32)
}

// search tries some gaps of least's class. Those that are too small go to the
// back, so that the next search does not meet them again.
func (f *freeList) search(least, most uintptr, tries uint32) (start, end uintptr) {
	class := classOf(least)
	for range min(tries, f.classes[class].length) {
		i := f.pop(class)
		if f.nodes[i].size() >= least {
			return f.cut(i, most)
		}
		f.push(i, false)
	}
	return 0, 0
}

func (f *freeList) cut(i uint32, most uintptr) (start, end uintptr) {
	n := &f.nodes[i]
	start, size := n.start.Offset(), min(most, n.size())
	if rest := n.size() - size; rest >= object.MinSize {
		n.start, n.words = object.At(start+size), uint32(rest/object.WordSize)
		f.push(i, true)
	}
	return start, start + size
}

// gaps yields the start and end of every gap.
func (f *freeList) gaps() iter.Seq2[uintptr, uintptr] {
	return func(yield func(lo, hi uintptr) bool) {
		for _, queue := range f.classes {
			n := &f.nodes[queue.first]
			for range queue.length {
				if !yield(n.start.Offset(), n.start.Offset()+n.size()) {
					return
				}
				n = &f.nodes[n.next]
			}
		}
	}
}
