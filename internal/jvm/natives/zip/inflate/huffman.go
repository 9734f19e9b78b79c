package inflate

import (
	"math/bits"
	"sync"
)

// An entry is what a code means: from the lowest bits, the code's length (8),
// the number of extra bits (4), the kind (4) and a value (16).
type entry uint32

// The kinds. An entry with none is the base of a length or a distance.
const (
	literal entry = 1 << (12 + iota)
	endOfBlock
	invalid
	link // to a second table: the value is its offset, and the extra bits index it
)

func (e entry) length() uint { return uint(e & 63) }
func (e entry) extra() uint  { return uint(e >> 8 & 15) }
func (e entry) value() int   { return int(e >> 16) }

func newEntry(kind entry, value, extra int) entry { return entry(value<<16|extra<<8) | kind }

const (
	rootBits    = 10
	longestCode = 15
)

// A table decodes a Huffman code. The next rootBits bits index the root, and
// longer codes go on to a second table.
type table struct {
	root   [1 << rootBits]entry
	second []entry
}

func (t *table) lookup(next uint64) entry {
	e := t.root[next&(1<<rootBits-1)]
	if e&link != 0 {
		e = t.second[e.value()+int(next>>rootBits&(1<<e.extra()-1))]
	}
	return e
}

// build makes the canonical code that has these lengths. It reports whether
// they form one: it must be complete, or empty, or, if single, one code of one bit.
func (t *table) build(lengths []uint8, meaning func(symbol int) entry, single bool) bool {
	var counts, next [longestCode + 1]int
	for _, n := range lengths {
		counts[n]++
	}
	code, longest := 0, 0
	for n := 1; n <= longestCode; n++ {
		next[n] = code << 1
		code = next[n] + counts[n]
		if counts[n] > 0 {
			longest = n
		}
	}
	if code != 1<<longestCode {
		if code > 1<<longestCode || longest > 1 || longest == 1 && !single {
			return false
		}
		t.root[0], t.root[1] = invalid|1, invalid|1
	}

	// Long codes are the highest, so their prefixes are all those from the first one's up.
	width, secondBits := max(1, min(longest, rootBits)), max(0, longest-rootBits)
	firstPrefix := next[rootBits+1] >> 1
	if size := (1<<rootBits - firstPrefix) << secondBits; secondBits > 0 && size > len(t.second) {
		t.second = make([]entry, size)
	}
	for symbol, length := range lengths {
		n := int(length)
		if n == 0 {
			continue
		}
		// The stream holds a code's first bit lowest.
		index, slots := int(bits.Reverse16(uint16(next[n]))>>(16-n)), t.root[:1<<width]
		e, stride := meaning(symbol)|entry(n), 1<<n
		if n > rootBits {
			offset := (next[n]>>(n-rootBits) - firstPrefix) << secondBits
			t.root[index&(1<<rootBits-1)] = newEntry(link, offset, secondBits)
			index, stride, slots = index>>rootBits, stride>>rootBits, t.second[offset:offset+1<<secondBits]
		}
		for ; index < len(slots); index += stride {
			slots[index] = e
		}
		next[n]++
	}
	for filled := 1 << width; filled < len(t.root); filled *= 2 {
		copy(t.root[filled:], t.root[:filled])
	}
	return true
}

const (
	endSymbol    = 256
	maxSymbols   = 286
	maxDistances = 30
	longestMatch = 258
)

func symbolMeaning(s int) entry {
	switch n := s - endSymbol - 1; {
	case s < endSymbol:
		return newEntry(literal, s, 0)
	case s == endSymbol:
		return endOfBlock
	case s >= maxSymbols:
		return invalid
	case s == maxSymbols-1:
		return newEntry(0, longestMatch, 0)
	case n < 4:
		return newEntry(0, 3+n, 0)
	default:
		extra := n/4 - 1
		return newEntry(0, 3+(4+n%4)<<extra, extra)
	}
}

func distanceMeaning(s int) entry {
	switch {
	case s >= maxDistances:
		return invalid
	case s < 2:
		return newEntry(0, 1+s, 0)
	}
	extra := s/2 - 1
	return newEntry(0, 1+(2+s%2)<<extra, extra)
}

// The symbols that describe a block's codes: up to 15 a length, then three kinds of run.
const (
	repeatLast = 16 + iota
	fewZeros
	manyZeros
)

func codeLengthMeaning(s int) entry {
	return newEntry(0, s, [manyZeros + 1]int{repeatLast: 2, fewZeros: 3, manyZeros: 7}[s])
}

type tables struct{ symbols, distances table }

// fixedTables are the codes of RFC 1951, 3.2.6. They never change once built.
var fixedTables = sync.OnceValue(func() *tables {
	var lengths []uint8
	for _, run := range [...]struct{ count, length uint8 }{{144, 8}, {112, 9}, {24, 7}, {8, 8}, {32, 5}} {
		for range run.count {
			lengths = append(lengths, run.length)
		}
	}
	t := new(tables)
	t.symbols.build(lengths[:288], symbolMeaning, false)
	t.distances.build(lengths[288:], distanceMeaning, false)
	return t
})
