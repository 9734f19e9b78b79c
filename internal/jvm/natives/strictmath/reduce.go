package strictmath

import "math"

// π/2 in three parts of 33 bits, each with all that follows it.
const (
	halfPi1, halfPi1Tail float64 = 1.57079632673412561417e+00, 6.07710050650619224932e-11
	halfPi2, halfPi2Tail float64 = 6.07710050630396597660e-11, 2.02226624879595063154e-21
	halfPi3, halfPi3Tail float64 = 2.02226624871116645580e-21, 8.47842766036889956997e-32
)

// reduce writes a finite x beyond ±π/4 as nπ/2 + y + tail, with y within ±π/4.
// Only the low bits of n are kept.
func reduce(x float64) (n int32, y, tail float64) {
	switch m := magnitude(x); {
	case x < 0:
		n, y, tail = reduce(-x)
		return -n, -y, -tail
	case m < top(3*math.Pi/4):
		rest, last := x-halfPi1, halfPi1Tail
		if m == top(math.Pi/2) {
			rest, last = rest-halfPi2, halfPi2Tail
		}
		y = rest - last
		return 1, y, (rest - y) - last
	case m <= top(0x1p19*math.Pi):
		return reduceMedium(x)
	}
	return reduceLarge(x)
}

// reduceMedium is Cody and Waite's reduction. It takes more of π/2 for as long
// as cancellation has eaten the bits taken so far.
func reduceMedium(x float64) (n int32, y, tail float64) {
	n = int32(mul(x, 2/math.Pi) + 0.5)
	times := float64(n)
	rest, last := x-mul(times, halfPi1), mul(times, halfPi1Tail)
	y = rest - last
	if n >= 32 || top(x) == top(times*(math.Pi/2)) {
		for _, step := range [...]struct {
			lostBits   int32
			part, tail float64
		}{{16, halfPi2, halfPi2Tail}, {49, halfPi3, halfPi3Tail}} {
			if top(x)>>20-magnitude(y)>>20 <= step.lostBits {
				break
			}
			before, part := rest, mul(times, step.part)
			rest = before - part
			last = mul(times, step.tail) - ((before - rest) - part)
			y = rest - last
		}
	}
	return n, y, (rest - y) - last
}

// Large arguments are multiplied out in digits of 24 bits, whose products are exact.
const (
	digitBits = 24
	digitMask = 1<<digitBits - 1
)

// twoOverPi is the fraction of 2/π, as far as the largest double needs it.
var twoOverPi = [...]uint64{
	0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb, 0xc561b7,
	0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c,
	0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11,
	0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7,
	0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b, 0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e,
}

// halfPiDigits sum to π/2, 24 bits at a time.
var halfPiDigits = [...]float64{
	1.57079625129699707031e+00, 7.54978941586159635335e-08, 5.39030252995776476554e-15,
	3.28200341580791294123e-22, 1.27065575308067607349e-29,
}

// reduceLarge is Payne and Hanek's reduction: it multiplies x by only those
// digits of 2/π that bear on the quadrant and the fraction.
func reduceLarge(x float64) (n int32, y, tail float64) {
	const leastDigits = 4
	var space [12]uint64
	var f fraction
	for count := leastDigits; ; {
		f = timesTwoOverPi(x, space[:count])
		// If the leading digits cancelled, make up for them with further ones.
		zeros := 0
		for zeros < count && f.digits[zeros] == 0 {
			zeros++
		}
		if f.lead != 0 || count-zeros > leastDigits {
			break
		}
		count = leastDigits + zeros + 1
	}
	y, tail = f.timesHalfPi()
	if f.negative {
		return f.quadrant, -y, -tail
	}
	return f.quadrant, y, tail
}

// A fraction is the distance of a number from the nearest integer, quadrant.
type fraction struct {
	quadrant int32
	negative bool
	lead     uint64 // what lies above the digits, in units of 2^exponent
	digits   []uint64
	exponent int
}

// timesTwoOverPi computes x·2/π to as many digits as it is given.
func timesTwoOverPi(x float64, digits []uint64) fraction {
	mantissa := math.Float64bits(x)&(1<<52-1) | 1<<52
	parts := [...]uint64{mantissa >> 29, mantissa >> 5 & digitMask, mantissa << 19 & digitMask}
	unit := int(top(x)>>20) - 1046 // the weight of parts[0]
	skipped := max(0, (unit-3)/digitBits)
	f := fraction{digits: digits, exponent: unit - digitBits*(skipped+1)}

	var sum uint64
	for column := len(digits); ; column-- {
		for i, part := range parts {
			if at := skipped + column - i; at >= 0 {
				sum += part * twoOverPi[at]
			}
		}
		if column == 0 {
			break
		}
		digits[column-1], sum = sum&digitMask, sum>>digitBits
	}

	// The binary point lies in the sum, or at most two bits into the first digit.
	point := digitBits - f.exponent
	first, mask := sum<<digitBits|digits[0], uint64(1)<<point-1
	f.quadrant, f.negative = int32(first>>point&7), first>>(point-1)&1 != 0
	if f.negative {
		f.quadrant++
		borrow := uint64(0)
		for i := len(digits) - 1; i > 0; i-- {
			d := -digits[i] - borrow
			digits[i], borrow = d&digitMask, d>>63
		}
		first = -first - borrow
	}
	first &= mask
	f.lead, digits[0] = first>>digitBits, first&digitMask
	return f
}

// timesHalfPi returns the fraction's magnitude in radians.
func (f fraction) timesHalfPi() (y, tail float64) {
	var termSpace, columnSpace [14]float64
	terms, exponent := termSpace[:0], f.exponent
	terms = append(terms, math.Ldexp(float64(f.lead&^digitMask), exponent), math.Ldexp(float64(f.lead&digitMask), exponent))
	for _, d := range f.digits {
		exponent -= digitBits
		terms = append(terms, math.Ldexp(float64(d), exponent))
	}
	columns := columnSpace[:len(terms)]
	for i := range columns {
		for k := 0; k <= i && k < len(halfPiDigits); k++ {
			columns[i] += mul(halfPiDigits[k], terms[i-k])
		}
	}
	for i := len(columns) - 1; i >= 0; i-- {
		y += columns[i]
	}
	tail = columns[0] - y
	for _, c := range columns[1:] {
		tail += c
	}
	return y, tail
}
