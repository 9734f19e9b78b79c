package strictmath

import (
	"math"
	"math/bits"
)

// These serve Math, for finite angles of 2⁴² and more. They are as accurate as
// StrictMath's and several times quicker, but a last digit may differ.

// HugeSin is Math.sin.
func HugeSin(x float64) float64 { return sinOfQuadrant(reduceHuge(x)) }

// HugeCos is Math.cos.
func HugeCos(x float64) float64 {
	n, y, tail := reduceHuge(x)
	return sinOfQuadrant(n+1, y, tail)
}

// HugeTan is Math.tan.
func HugeTan(x float64) float64 {
	n, y, tail := reduceHuge(x)
	return tanNear(y, tail, n&1 != 0)
}

// twoOverPiWords is 2/π in words, of which the first is its whole part.
var twoOverPiWords = func() (words [23]uint64) {
	for i, digit := range twoOverPi {
		at := 64 + i*digitBits
		words[at/64] |= digit << (64 - digitBits) >> (at % 64)
		words[at/64+1] |= digit << (64 - digitBits) << (64 - at%64)
	}
	return words
}()

// reduceHuge is [reduceLarge] in whole words. Of the product's 192 bits, two are the quadrant. No double
// is within 2⁻⁶² of a multiple of π/2, so the next 128 always hold the rest to 66 bits.
func reduceHuge(x float64) (n int32, y, tail float64) {
	const halfPi, halfPiTail = 0x1.921fb54442d18p0, math.Pi/2 - 0x1.921fb54442d18p0
	raw := math.Float64bits(x)
	mantissa, first := raw&(1<<52-1)|1<<52, raw>>52&0x7ff-1075+62
	words, shift := twoOverPiWords[first/64:][:4], first%64
	word := func(i int) uint64 { return words[i]<<shift | words[i+1]>>(64-shift) }
	carried, low := bits.Mul64(mantissa, word(2))
	high, middle := bits.Mul64(mantissa, word(1))
	middle, carry := bits.Add64(middle, carried, 0)
	high += mantissa*word(0) + carry

	n, high, low = int32((high+1<<61)>>62), high<<2|middle>>62, middle<<2|low>>62
	past := uint64(int64(high) >> 63) // all ones if the nearest multiple is above
	high, low = high^past, low^past
	zeros := uint64(bits.LeadingZeros64(high))
	high, low = high<<zeros|low>>(64-zeros), low<<zeros
	unit := math.Float64frombits((raw^past)&(1<<63) | (1023-53-zeros)<<52)
	lead, rest := float64(int64(high>>11))*unit, float64(int64(high<<53>>1|low>>12))*unit*0x1p-63
	if x < 0 {
		n = -n
	}
	rough := mul(lead, halfPi)
	tail = math.FMA(rest, halfPi, math.FMA(lead, halfPiTail, math.FMA(lead, halfPi, -rough)))
	y = rough + tail
	return n, y, (rough - y) + tail
}
