package strictmath

import "math"

// ln 2 in two parts; the first times an exponent is exact.
const ln2, ln2Tail float64 = 6.93147180369123816490e-01, 1.90821492927058770002e-10

// With s = f/(2+f), log(1+f) = 2s + s·(logTerm1·s² + logTerm2·s⁴ + …).
const (
	logTerm1 float64 = 6.666666666666735130e-01
	logTerm2 float64 = 3.999999999940941908e-01
	logTerm3 float64 = 2.857142874366239149e-01
	logTerm4 float64 = 2.222219843214978396e-01
	logTerm5 float64 = 1.818357216161805012e-01
	logTerm6 float64 = 1.531383769920937332e-01
	logTerm7 float64 = 1.479819860511658591e-01
)

const topFraction = 1<<20 - 1

// normalize writes a positive finite x as m·2^k, with m in [1, 2).
func normalize(x float64) (m float64, k int32) {
	half, exponent := math.Frexp(x)
	return 2 * half, int32(exponent - 1)
}

// logOfSpecial returns the logarithm of what is not positive and finite.
func logOfSpecial(x float64) (y float64, special bool) {
	switch {
	case x == 0:
		return math.Inf(-1), true
	case x < 0:
		return invalid(x), true
	}
	return x, magnitude(x) >= notFinite
}

func log(x float64) float64 {
	if y, special := logOfSpecial(x); special {
		return y
	}
	m, exponent := normalize(x)
	bits := top(m) & topFraction
	if bits >= 0x6a09c { // about √2
		m, exponent = scale(m, -1), exponent+1
	}
	f, k := m-1, float64(exponent)
	whole, tail := mul(k, ln2), mul(k, ln2Tail)
	if (bits+2)&topFraction < 3 { // f is within about 2⁻²⁰
		return whole - ((mul(f*f, 0.5-mul(1.0/3, f)) - tail) - f)
	}
	s := f / (2 + f)
	z := s * s
	w := z * z
	r := mul(z, poly(w, logTerm1, logTerm3, logTerm5, logTerm7)) + xPoly(w, logTerm2, logTerm4, logTerm6)
	if 0x6147a <= bits && bits <= 0x6b851 { // f is at its largest
		halfSquare := mul(0.5*f, f)
		return whole - ((halfSquare - (mul(s, halfSquare+r) + tail)) - f)
	}
	return whole - ((mul(s, f-r) - tail) - f)
}

func log10(x float64) float64 {
	const log2, log2Tail float64 = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	if y, special := logOfSpecial(x); special {
		return y
	}
	m, exponent := normalize(x)
	if exponent < 0 { // so that the two terms have one sign
		m, exponent = scale(m, -1), exponent+1
	}
	k := float64(exponent)
	return mul(k, log2Tail) + mul(math.Log10E, log(m)) + mul(k, log2)
}

func log1p(x float64) float64 {
	if y, special := logOfSpecial(1 + x); special {
		return y
	}
	switch size := math.Abs(x); {
	case size < 0x1p-54:
		return x
	case size < 0x1p-29:
		return x - mul(x*x, 0.5)
	}
	// 1 + x = (1 + f)·2^k, and lost is the relative error of that sum.
	f, k, lost, nearOne := x, 0.0, 0.0, false
	if top(x) >= 0x3fda827a || x < 0 && magnitude(x) > 0x3fd2bec3 { // 1 + x is outside √2/2 to √2
		sum := x
		if x < 0x1p53 {
			sum = 1 + x
			if sum >= 2 {
				lost = (1 - (sum - x)) / sum
			} else {
				lost = (x - (sum - 1)) / sum
			}
		}
		m, exponent := normalize(sum)
		bits := top(m) & topFraction
		if bits >= 0x6a09e {
			m, exponent = scale(m, -1), exponent+1
		}
		f, k, nearOne = m-1, float64(exponent), bits == 0 || bits > topFraction-3
	}
	halfSquare, whole, tail := mul(0.5*f, f), mul(k, ln2), 0.0
	if k != 0 {
		tail = mul(k, ln2Tail) + lost
	}
	if nearOne {
		return whole - ((mul(halfSquare, 1-mul(2.0/3, f)) - tail) - f)
	}
	s := f / (2 + f)
	r := xPoly(s*s, logTerm1, logTerm2, logTerm3, logTerm4, logTerm5, logTerm6, logTerm7)
	return whole - ((halfSquare - (mul(s, halfSquare+r) + tail)) - f)
}
