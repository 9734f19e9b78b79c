package formula

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

const (
	// ln2Hi has 32 bits, so its product with any exponent, even counted in steps, is exact.
	ln2Hi = 0x1.62e42fefp-1
	ln2Lo = math.Ln2 - ln2Hi
)

// Exp covers the results that are normal numbers.
var Exp = write(func(x, _ term) { exponential(x, nil) })

// exponential returns e to the power x + tail, which may be nil.
func exponential(x term, tail *term) term {
	x.isAbove(-708.3)
	x.isBelow(709.7)
	n, word := x.nearest(steps / math.Ln2)
	r := n.mulAdd(-ln2Hi/steps, x)
	if tail == nil {
		r = n.mulAdd(-ln2Lo/steps, r)
	} else {
		r = r.add(n.mulAdd(-ln2Lo/steps, *tail))
	}
	step := row(word, &powersOfTwo)
	rest := r.series(1.0/2, 1.0/6, 1.0/24, 1.0/120).mulAdd(r.mul(r), step(1)).add(r)
	exponent := word.long(ssa.And, -steps).long(ssa.Shl, stepShift)
	scale := step(0).bits().long(ssa.Add, exponent).unary(ssa.Bits)
	return rest.mulAdd(scale, scale)
}

// Pow covers normal numbers, for x and the result. It leaves out squares and square
// roots, which programs expect to be those of a plain product and of Math.sqrt.
var Pow = write(func(x, y term) {
	y.sub(2.0).mul(y.sub(0.5)).unary(ssa.Abs).isAbove(0.0)
	// odd is how far y is from an even number if x is negative, and else 0. It must be whole.
	odd := y.mul(0.5).unary(ssa.Rint).mulAdd(-2.0, y).bits().long(ssa.And, x.bits().long(ssa.Shr, 63).long(ssa.Ushr, 1)).unary(ssa.Bits)
	odd.sub(odd.unary(ssa.Rint)).unary(ssa.Abs).isBelow(math.SmallestNonzeroFloat64)
	l := preciseLog(x.unary(ssa.Abs))
	hi := y.mul(l.hi)
	exponential(hi, new(y.mulAdd(l.lo, y.mulAdd(l.hi, hi.unary(ssa.Neg))))).mul(odd.mulAdd(-2.0, 1.0))
})
