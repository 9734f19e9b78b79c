package formula

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

const (
	// One step of the circle, in three doubles. Go's π has the digits for that.
	angleHi  = 0x1.921fb54442d18p-5
	angleMid = 0x1.1a62633145c07p-59
	angleLo  = 2*math.Pi/steps - angleHi - angleMid
	quarter  = steps / 4
)

// LargestAngle is where Sin, Cos and Tan end: some doubles past it are too near a multiple of π/2 for three parts of that.
const LargestAngle = 0x1p42

// Sin, Cos and Tan cover every smaller angle; but the first and the last would lose the sign of -0.
var (
	Sin = write(func(x, _ term) { s := reduceAngle(x.notMinusZero()).sine(0); s.hi.add(s.lo) })
	Cos = write(func(x, _ term) { c := reduceAngle(x).sine(quarter); c.hi.add(c.lo) })
	Tan = write(func(x, _ term) {
		a := reduceAngle(x.notMinusZero())
		s, c := a.sine(0), a.sine(quarter)
		s, c = sum(s.hi, s.lo), sum(c.hi, c.lo)
		inverse := x.of(1.0).op(ssa.Div, class.Double, c.hi)
		guess := s.hi.mul(inverse)
		minus := guess.unary(ssa.Neg)
		minus.mulAdd(c.hi, s.hi).add(minus.mulAdd(c.lo, s.lo)).mulAdd(inverse, guess)
	})
)

// An angle is some steps of the circle and a rest r, which is at most half a step.
type angle struct {
	step, r          term
	sinRest, cosRest term // the sine of the rest less r, and its cosine less 1
}

func reduceAngle(x term) angle {
	x.unary(ssa.Abs).isBelow(LargestAngle)
	n, step := x.nearest(steps / (2 * math.Pi))
	rough, mid := n.mulAdd(-angleHi, x), n.mul(angleMid) // the first is exact
	r := rough.sub(mid)
	tail := n.mulAdd(-angleLo, rough.sub(r).sub(mid).add(n.mulAdd(-angleMid, mid)))
	r2 := r.mul(r)
	sinRest := r2.series(-1.0/6, 1.0/120, -1.0/5040).mulAdd(r.mul(r2), tail)
	return angle{step, r, sinRest, r2.series(-1.0/2, 1.0/24, -1.0/720, 1.0/40320).mul(r2)}
}

// sine returns that of the angle and some more steps. The second term may be 2⁻¹¹ of the first.
func (a angle) sine(more int) terms {
	s, c := row(a.step.long(ssa.Add, more), &sines), row(a.step.long(ssa.Add, more+quarter), &sines)
	sin, cos := s(0), c(0)
	hi := cos.mulAdd(a.r, sin)
	lost := cos.mulAdd(a.r, sin.sub(hi)).add(c(1).mulAdd(a.r, s(1)))
	return terms{hi, sin.mulAdd(a.cosRest, cos.mulAdd(a.sinRest, lost))}
}
