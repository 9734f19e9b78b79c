package formula

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A logStep serves the numbers near 1/inverse. That has so few bits that one of
// those times it, less 1, is exact.
type logStep struct {
	inverse float64
	log     pair // of 1/inverse; hi is a multiple of 2⁻⁴², so adding that of an exponent is exact
}

// firstLogStep is where the table starts, near √½, and such that 1 is in the middle of a step.
const firstLogStep = 0x3fe6b00000000000

// Log and Log10 cover the positive normal numbers.
var (
	Log = write(func(x, _ term) {
		base, r := reduceLog(x)
		s := sum(base.hi, r)
		r.series(-1.0/2, 1.0/3, -1.0/4, 1.0/5, -1.0/6, 1.0/7, -1.0/8).mulAdd(r.mul(r), s.lo.add(base.lo)).add(s.hi)
	})
	Log10 = write(func(x, _ term) {
		const hi = 0x1.bcb7b1526e50ep-2
		l := preciseLog(x)
		l.hi.mulAdd(hi, l.hi.mulAdd(math.Log10E-hi, l.lo.mul(hi)))
	})
)

// reduceLog writes the logarithm of x as base + log(1 + r), with r within ±2⁻⁷.
func reduceLog(x term) (base terms, r term) {
	x.isAbove(0x1p-1022)
	x.isBelow(math.Inf(1))
	past := x.bits().long(ssa.Add, -firstLogStep)
	step, exponent := row(past.long(ssa.Ushr, stepShift), &logSteps), past.long(ssa.Shr, fractionBits)
	n, fraction := exponent.unary(ssa.Convert), past.long(ssa.And, 1<<fractionBits-1).long(ssa.Add, firstLogStep).unary(ssa.Bits)
	r = fraction.mulAdd(step(0), -1.0)
	return terms{n.mulAdd(ln2Hi, step(1)), n.mulAdd(ln2Lo, step(2))}, r
}

// preciseLog is good to about 68 bits, since a power multiplies the error by up to 2¹⁰.
func preciseLog(x term) terms {
	base, r := reduceLog(x)
	half, r2 := r.mul(-0.5), r.mul(r)
	square, linear := half.mul(r), sum(base.hi, r)
	s := sum(linear.hi, square)
	lost := linear.lo.add(base.lo).add(half.mulAdd(r, square.unary(ssa.Neg))).add(s.lo)
	series := r.series(1.0/7, -1.0/8, 1.0/9, -1.0/10).mulAdd(r2.mul(r2), r.series(1.0/3, -1.0/4, 1.0/5, -1.0/6))
	return sum(s.hi, series.mulAdd(r2.mul(r), lost))
}
