package elementary

import "math"

const (
	// ln2Hi has 32 bits, so its product with any exponent, even counted in steps, is exact.
	ln2Hi = 0x1.62e42fefp-1
	ln2Lo = math.Ln2 - ln2Hi

	// Beyond these, an exponential is not a normal number, or no longer finite and above 0.
	normalExp, finiteExp = 700, 750
)

func exp(x float64) float64 { return expOf(x, 0) }

// expOf returns e to the power x + tail.
func expOf(x, tail float64) float64 {
	n, word := nearest(mul(x, steps/math.Ln2))
	r := (x - mul(n, ln2Hi/steps)) + (tail - mul(n, ln2Lo/steps))
	step, r2 := &powersOfTwo[word%steps], r*r
	rest := r + (step.lo + mul(r2, (1.0/2+mul(r, 1.0/6))+mul(r2, 1.0/24+mul(r, 1.0/120))))
	bits := math.Float64bits(step.hi) + word/steps<<fractionBits
	if !(x > -normalExp && x < normalExp) {
		return expAtEdge(x, bits, rest)
	}
	scale := math.Float64frombits(bits)
	return scale + mul(scale, rest)
}

// expAtEdge takes the bits of a scale whose exponent may have wrapped round.
func expAtEdge(x float64, bits uint64, rest float64) float64 {
	const shift = 256
	back := 0x1p256
	switch {
	case x != x:
		return x
	case x > finiteExp:
		return math.Inf(1)
	case x < -finiteExp:
		return 0
	case x > 0:
		bits -= shift << fractionBits
	default:
		bits, back = bits+shift<<fractionBits, 1/back
	}
	scale := math.Float64frombits(bits)
	return (scale + mul(scale, rest)) * back
}

func pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	} else if !isPositive(x) || y-y != 0 {
		return unusualPow(x, y)
	}
	l := preciseLog(x)
	hi := mul(y, l.hi)
	return expOf(hi, math.FMA(y, l.hi, -hi)+mul(y, l.lo))
}

func unusualPow(x, y float64) float64 {
	switch {
	case y == 0:
		return 1
	case x != x || y != y || math.Abs(x) == 1 && math.IsInf(y, 0):
		return notANumber()
	case x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Pow(x, y) // Go and Java agree on these
	case y != math.Trunc(y):
		return notANumber()
	case y/2 != math.Trunc(y/2):
		return -pow(-x, y)
	}
	return pow(-x, y)
}
