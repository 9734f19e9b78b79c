package deflate

import (
	"encoding/binary"
	"math/bits"
)

const (
	windowSize = 32 << 10
	minMatch   = 3
	maxMatch   = 258
	// margin is the input that a parser wants ahead of it, unless it is flushing.
	margin      = maxMatch + minMatch + 1
	maxDistance = windowSize - margin
	hashSize    = 1 << 15
)

// A window holds up to twice windowSize of the input, and drops the older half when it is full.
// A position fits 16 bits, and 0 ends a chain: so the very first byte never starts a match.
type window struct {
	blockStart int // negative once the block's first bytes have been dropped
	pos, end   int // the next byte to parse, and the end of the input
	unchained  int // so many positions before pos are in no chain yet
	written    int // the furthest that end has been
	lag        int // how many slides the chains have missed, at level 0

	newest [hashSize]uint16   // by hash
	older  [windowSize]uint16 // by position: the one before with the same hash
	// The excess lets a word be read at any position and length.
	text [2*windowSize + maxMatch + 16]byte
}

// restart forgets all the input. The lag stays, as zlib's does, and can only cost matches.
func (w *window) restart() {
	w.blockStart, w.pos, w.end, w.unchained = 0, 0, 0, 0
	clear(w.newest[:])
}

// holdsInput reports whether some input is in no finished block.
func (w *window) holdsInput() bool { return w.blockStart != w.end }

func (w *window) four(at uint16) uint32 { return binary.LittleEndian.Uint32(w.text[at : int(at)+4]) }

// chain enters a position that has three bytes, and returns the one before with the same hash.
func (w *window) chain(pos int) int {
	at := int(uint16(pos))
	hash := (uint(w.text[at])<<10 ^ uint(w.text[at+1])<<5 ^ uint(w.text[at+2])) % hashSize
	before := w.newest[hash]
	w.older[at%windowSize], w.newest[hash] = before, uint16(at)
	return int(before)
}

// slideText drops the older half.
func (w *window) slideText() {
	copy(w.text[:], w.text[windowSize:w.end])
	w.blockStart, w.pos, w.end = w.blockStart-windowSize, w.pos-windowSize, w.end-windowSize
	w.unchained = min(w.unchained, w.pos)
}

func (w *window) slideChains() {
	for _, table := range [...]*[1 << 15]uint16{&w.newest, &w.older} {
		for i := 0; i < len(table); i += 4 {
			// Four at a time: a position loses its top bit, or without one becomes 0.
			four := table[i : i+4 : i+4]
			all := uint64(four[0]) | uint64(four[1])<<16 | uint64(four[2])<<32 | uint64(four[3])<<48
			tops := all & 0x8000_8000_8000_8000
			all &= tops - tops>>15
			four[0], four[1], four[2], four[3] = uint16(all), uint16(all>>16), uint16(all>>32), uint16(all>>48)
		}
	}
}

// mendChains makes up for the slides of level 0.
func (w *window) mendChains() {
	if w.lag == 1 {
		w.slideChains()
	} else if w.lag > 1 {
		clear(w.newest[:])
	}
	w.lag = 0
}

// fill adds what fits of some input, and returns how much that is. Less than the margin must be ahead.
func (w *window) fill(in []byte) (taken int) {
	for {
		if w.pos >= windowSize+maxDistance {
			w.slideText()
			w.slideChains()
		}
		if taken == len(in) {
			return taken
		}
		n := copy(w.text[w.end:2*windowSize], in[taken:])
		w.end, w.written, taken = w.end+n, max(w.written, w.end+n), taken+n
		for ; w.unchained > 0 && w.pos-w.unchained+minMatch <= w.end; w.unchained-- {
			w.chain(w.pos - w.unchained)
		}
		if w.end-w.pos >= margin || taken == len(in) {
			return taken
		}
	}
}

// preload adds text that matches may refer to, and that is in no block.
func (w *window) preload(text []byte) {
	for text = text[w.fill(text):]; w.pos+minMatch <= w.end; text = text[w.fill(text):] {
		for ; w.pos+minMatch <= w.end; w.pos++ {
			w.chain(w.pos)
		}
	}
	w.unchained, w.pos, w.blockStart = w.end-w.pos, w.end, w.end
}

// longest follows a chain for a match at pos that is longer than best. Of equals
// it takes the nearest. Without one it returns best, and no distance.
func (w *window) longest(pos, candidate, best int, e *effort) (length, distance int) {
	tries, ahead := e.tries, w.end-pos
	if best >= e.good {
		tries /= 4
	}
	enough, farthest := min(e.enough, ahead), max(pos-maxDistance, 0)
	// A longer match agrees in the four bytes that end at best. A best of 0 is what a
	// change of level can leave, and zlib then wants the byte before to agree too.
	probe, mask := best-3, ^uint32(0)
	switch best {
	case 0:
		probe = -1
	case minMatch - 1:
		probe, mask = 0, 1<<24-1
	}
	want := w.four(uint16(pos + probe))
	for {
		if (w.four(uint16(candidate+probe))^want)&mask == 0 {
			if n := w.common(uint16(candidate), uint16(pos)); n > best && n >= minMatch {
				if best, distance = n, pos-candidate; n >= enough {
					break
				}
				probe, mask = best-3, ^uint32(0)
				want = w.four(uint16(pos + probe))
			}
		}
		candidate = int(w.older[uint(candidate)%windowSize])
		if tries--; candidate <= farthest || tries == 0 {
			break
		}
	}
	return min(best, ahead), distance
}

// common returns how many bytes agree from two positions on. It may count some beyond the end.
func (w *window) common(p, q uint16) int {
	a, b := (*[maxMatch + 8]byte)(w.text[p:]), (*[maxMatch + 8]byte)(w.text[q:])
	for n := 0; n < maxMatch; n += 8 {
		if differ := binary.LittleEndian.Uint64(a[n:n+8]) ^ binary.LittleEndian.Uint64(b[n:n+8]); differ != 0 {
			return min(n+bits.TrailingZeros64(differ)/8, maxMatch)
		}
	}
	return maxMatch
}
