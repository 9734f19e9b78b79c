package elementary

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/natives/strictmath"
)

const (
	angleHi = 0x1.921fb54442d18p-5 // one step of the circle
	angleLo = 2*math.Pi/steps - angleHi
	quarter = steps / 4

	// Two doubles of π are too few for a larger angle, or for a result nearer to 0.
	// Those are StrictMath's, whose error is under 1.
	largestAngle, leastSine = 0x1p22, 0x1p-22
)

// reduceAngle writes x as some steps of the circle and a rest, which is at most half a step.
func reduceAngle(x float64) (step uint64, rest pair) {
	n, step := nearest(mul(x, steps/(2*math.Pi)))
	return step, sum(math.FMA(n, -angleHi, x), mul(n, -angleLo))
}

// sineAt returns two terms whose sum is the sine; the second may be 2⁻¹¹ of the first.
func sineAt(step uint64, rest pair) (hi, lo float64) {
	s, c, r := &sines[step%steps], &sines[(step+quarter)%steps], rest.hi
	r2 := r * r
	r4 := r2 * r2
	sinRest := mul(r*r2, (-1.0/6+mul(r2, 1.0/120))-mul(r4, 1.0/5040))
	cosRest := mul(r2, (-1.0/2+mul(r2, 1.0/24))+mul(r4, -1.0/720+mul(r2, 1.0/40320)))
	hi = math.FMA(c.hi, r, s.hi)
	lost := math.FMA(c.hi, r, s.hi-hi)
	return hi, (lost + (s.lo + mul(c.lo, r))) + (mul(s.hi, cosRest) + mul(c.hi, sinRest+rest.lo))
}

func sin(x float64) float64 {
	hi, lo := sineAt(reduceAngle(x))
	if isTrusted(x, hi) {
		return hi + lo
	}
	return strictmath.Sin(x)
}

func cos(x float64) float64 {
	step, rest := reduceAngle(x)
	hi, lo := sineAt(step+quarter, rest)
	if isTrusted(x, hi) {
		return hi + lo
	}
	return strictmath.Cos(x)
}

func tan(x float64) float64 {
	step, rest := reduceAngle(x)
	s, c := sum(sineAt(step, rest)), sum(sineAt(step+quarter, rest))
	if !isTrusted(x, s.hi*c.hi) {
		return strictmath.Tan(x)
	}
	inverse := 1 / c.hi
	guess := mul(s.hi, inverse)
	return guess + mul(inverse, math.FMA(-guess, c.hi, s.hi)+(s.lo-mul(guess, c.lo)))
}

func isTrusted(angle, sine float64) bool {
	return angle*angle < largestAngle*largestAngle && sine*sine > leastSine*leastSine
}
