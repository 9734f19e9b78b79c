package elementary

import "math"

// A logStep serves the numbers near 1/inverse. That has so few bits that one of
// those times it, less 1, is exact.
type logStep struct {
	inverse float64
	log     pair // of 1/inverse; hi is a multiple of 2⁻⁴², so adding that of an exponent is exact
}

// firstLogStep is where the table starts, near √½, and such that 1 is in the middle of a step.
const firstLogStep = 0x3fe6b00000000000

// isPositive excludes infinity.
func isPositive(x float64) bool { return math.Float64bits(x)-1 < math.Float64bits(math.MaxFloat64) }

// reduceLog writes the logarithm of a positive x as base + log(1 + r), with r within ±2⁻⁷.
func reduceLog(x float64) (base pair, r float64) {
	bits := math.Float64bits(x)
	if x < 0x1p-1022 {
		bits = math.Float64bits(x*0x1p52) - 52<<fractionBits
	}
	past := bits - firstLogStep
	step, exponent := &logSteps[past>>stepShift%steps], int64(past)>>fractionBits
	n := float64(exponent)
	return pair{mul(n, ln2Hi) + step.log.hi, mul(n, ln2Lo) + step.log.lo},
		math.FMA(math.Float64frombits(bits-uint64(exponent)<<fractionBits), step.inverse, -1)
}

func log(x float64) float64 {
	if !isPositive(x) {
		return unusualLog(x)
	}
	base, r := reduceLog(x)
	s, r2 := sum(base.hi, r), r*r
	series := (-1.0/2 + mul(r, 1.0/3)) + mul(r2, (-1.0/4+mul(r, 1.0/5))+mul(r2, (-1.0/6+mul(r, 1.0/7))-mul(r2, 1.0/8)))
	return s.hi + ((s.lo + base.lo) + mul(r2, series))
}

// preciseLog is good to about 68 bits, since a power multiplies the error by up to 2¹⁰.
func preciseLog(x float64) pair {
	base, r := reduceLog(x)
	half := mul(r, -0.5)
	square, r2 := mul(half, r), r*r
	linear := sum(base.hi, r)
	s := sum(linear.hi, square)
	series := (1.0/3 - mul(r, 1.0/4)) + mul(r2, (1.0/5-mul(r, 1.0/6))+mul(r2, (1.0/7-mul(r, 1.0/8))+mul(r2, 1.0/9-mul(r, 1.0/10))))
	return sum(s.hi, ((linear.lo+base.lo)+(s.lo+math.FMA(half, r, -square)))+mul(r2*r, series))
}

func log10(x float64) float64 {
	const hi = 0x1.bcb7b1526e50ep-2
	const lo = math.Log10E - hi
	if !isPositive(x) {
		return unusualLog(x)
	}
	l := preciseLog(x)
	return math.FMA(l.hi, hi, mul(l.hi, lo)+mul(l.lo, hi))
}

func unusualLog(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return notANumber()
	}
	return x
}
