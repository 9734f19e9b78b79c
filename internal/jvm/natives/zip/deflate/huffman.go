package deflate

import "math/bits"

const maxCodes = 288

// A code is a prefix code for the symbols below its size.
type code struct {
	size  int
	width [maxCodes]uint8  // 0 for a symbol that is not used
	word  [maxCodes]uint16 // with the first bit lowest
}

// repeat adds symbols of one width.
func (c *code) repeat(width uint8, n int) *code {
	for range n {
		c.width[c.size] = width
		c.size++
	}
	return c
}

func (c *code) cost(uses []uint16) (n int) {
	for symbol, width := range c.width[:c.size] {
		n += int(width) * int(uses[symbol])
	}
	return n
}

// assign derives the words from the widths, as RFC 1951 does in 3.2.2.
func (c *code) assign() {
	var count, next [longestCode + 1]uint16
	for _, width := range c.width[:c.size] {
		if width > 0 { // most symbols of a short text are unused, and each count would wait for the last
			count[width]++
		}
	}
	for width := 2; width <= longestCode; width++ {
		next[width] = (next[width-1] + count[width-1]) << 1
	}
	for symbol, width := range c.width[:c.size] {
		if c.word[symbol] = 0; width > 0 {
			c.word[symbol] = bits.Reverse16(next[width]) >> (16 - width)
			next[width]++
		}
	}
}

// with returns a symbol's word, followed by so many low bits of n.
func (c *code) with(symbol, n, extra uint) (word uint64, width uint) {
	width = uint(c.width[symbol])
	return uint64(c.word[symbol]) | uint64(n&(1<<(extra%64)-1))<<(width%64), width + extra
}

// A subtree is a symbol, or two subtrees joined. From the top it packs its weight,
// its height and its number, which is the symbol or else maxCodes and up.
type subtree uint64

func newSubtree(weight, height uint64, number int) subtree {
	return subtree(weight<<32 | height<<16 | uint64(number))
}

func (t subtree) weight() uint64 { return uint64(t >> 32) }
func (t subtree) height() uint64 { return uint64(uint16(t >> 16)) }
func (t subtree) number() int    { return int(uint16(t)) }

// precedes prefers the lighter subtree, and then the lower.
func (t subtree) precedes(u subtree) bool { return t>>16 <= u>>16 }

// sink restores a binary heap below i. Its way with ties decides between codes
// that are equally good, so container/heap will not do.
func sink(heap []subtree, i int) {
	t := heap[i]
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].precedes(heap[child]) {
			child++
		}
		if t.precedes(heap[child]) {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = t
}

// fit gives an empty code the widths of Huffman's method, with none over a limit.
func (c *code) fit(uses []uint16, limit uint8) {
	heap := make([]subtree, 0, maxCodes)
	for symbol, n := range uses {
		if n > 0 {
			heap, c.size = append(heap, newSubtree(uint64(n), 0, symbol)), symbol+1
		}
	}
	for len(heap) < 2 { // a word has at least one bit, so there are two
		spare := 0
		if c.size <= 2 {
			spare, c.size = c.size, c.size+1
		}
		heap = append(heap, newSubtree(1, 0, spare))
	}
	for i := len(heap)/2 - 1; i >= 0; i-- {
		sink(heap, i)
	}
	// Joined subtree maxCodes+i has the children 2i and 2i+1 of this list, which is by weight.
	children := make([]uint16, 0, 2*maxCodes)
	for len(heap) > 1 {
		a := heap[0]
		heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
		sink(heap, 0)
		b := heap[0]
		heap[0] = newSubtree(a.weight()+b.weight(), max(a.height(), b.height())+1, maxCodes+len(children)/2)
		sink(heap, 0)
		children = append(children, uint16(a.number()), uint16(b.number()))
	}

	var depth [2 * maxCodes]uint8
	var count [longestCode + 1]int // of the symbols, by width
	tooDeep := 0
	for i := len(children) - 1; i >= 0; i-- {
		child, d := children[i], depth[maxCodes+i/2]+1
		if d > limit {
			d, tooDeep = limit, tooDeep+1
		}
		if depth[child] = d; child < maxCodes {
			c.width[child] = d
			count[d]++
		}
	}
	if tooDeep > 0 {
		c.shorten(children, count[:limit+1], tooDeep)
	}
}

// shorten makes the widths a code again after some were cut to the limit. Each
// step moves the deepest symbol that can go deeper down by one, and gives it a cut one as its sibling.
func (c *code) shorten(byWeight []uint16, count []int, tooDeep int) {
	limit := len(count) - 1
	for ; tooDeep > 0; tooDeep -= 2 {
		width := limit - 1
		for count[width] == 0 {
			width--
		}
		count[width]--
		count[width+1] += 2
		count[limit]--
	}
	width := limit
	for _, symbol := range byWeight {
		if symbol < maxCodes {
			for count[width] == 0 {
				width--
			}
			c.width[symbol] = uint8(width)
			count[width]--
		}
	}
}
