package ssa

import (
	"math/bits"
	"slices"
)

// longestStep keeps the change of a value over a whole strip within 31 bits.
const longestStep = 1 << 16

// A counted loop is an inner one that passes no safepoint but its polls, and has a counter.
//
// A value is *linear* if each trip adds the same constant to it, its step, with Java's
// wrapping. One whose step is 0 can be computed before the loop, by [strip.first].
type counted struct {
	f        *Func
	loop     *Loop
	written  Region
	counters []*Value // the header's linear phis
	steps    map[*Value]step
}

type step struct {
	by     int64
	linear bool
}

// count returns nil if a loop is not a counted one.
func (f *Func) count(l *Loop) *counted {
	var written Region // within a strip, which has no poll
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op != Poll {
				written |= v.writes()
			}
		}
		if slices.ContainsFunc(b.Values, func(v *Value) bool {
			return v.Op.Collects() && v.Op != Poll || v.Op.IsCall() || v.Volatile || v.Order != Relaxed || v.Op == Fence
		}) {
			return nil
		}
	}
	c := &counted{f: f, loop: l, written: written, steps: map[*Value]step{}}
	for _, phi := range l.Header.Phis {
		by := l.stepOf(phi)
		if c.steps[phi] = (step{by, by != 0}); by != 0 {
			c.counters = append(c.counters, phi)
		}
	}
	if len(c.counters) == 0 {
		return nil
	}
	return c
}

// stepOf returns the constant that every trip adds to a phi of the header; or 0, if v is no such counter.
func (l *Loop) stepOf(v *Value) int64 {
	if v.Op != Phi || v.Block != l.Header {
		return 0
	}
	_, by := splitSum(v.Args[1])
	for _, next := range v.Args[1:] {
		if root, k := splitSum(next); root != v || k != by || max(by, -by) > longestStep {
			return 0
		}
	}
	return by
}

// splitSum returns an integer as another plus a small constant.
func splitSum(v *Value) (root *Value, k int64) {
	for {
		switch {
		case v.Op == CheckBounds:
		case v.Op == Add && isInteger(v.Kind) && v.Args[1].IsConst() && -longestStep <= v.Args[1].Aux && v.Args[1].Aux <= longestStep:
			k += v.Args[1].Aux
		default:
			return v, k
		}
		v = v.Args[0]
	}
}

// step returns what a trip adds to a value, if that is linear.
func (c *counted) step(v *Value) (by int64, linear bool) {
	if !c.loop.Contains(v.Block) {
		return 0, true
	}
	s, known := c.steps[v]
	if !known {
		s.by, s.linear = c.findStep(v)
		s.linear = s.linear && max(s.by, -s.by) <= longestStep
		c.steps[v] = s
	}
	return s.by, s.linear
}

func (c *counted) isFixed(v *Value) bool {
	by, linear := c.step(v)
	return linear && by == 0
}

func (c *counted) areFixed(values []*Value) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return !c.isFixed(v) })
}

func (c *counted) findStep(v *Value) (int64, bool) {
	switch {
	case v.Op == Phi:
		return 0, false
	case v.Op == And && v.Args[1].IsConst() && c.hasFixedBits(v.Args[0], v.Args[1].Aux):
		return 0, true
	case v.Op == CheckBounds:
		by, linear := c.step(v.Args[0])
		return by, linear && c.isFixed(v.Args[1])
	case (v.Op == Div || v.Op == Rem) && isInteger(v.Kind) && !dividesByConstant(v):
		return 0, false // it relies on a Guard
	case v.checksReference(), v.Op.is(pure), v.isPlainLoad() && (v.Stable || v.region()&c.written == 0):
		if c.areFixed(v.Args) {
			return 0, true
		}
	}
	if !isInteger(v.Kind) || len(v.Args) == 0 || !isInteger(v.Args[0].Kind) {
		return 0, false
	}
	x, linear := c.step(v.Args[0])
	switch last := v.Args[len(v.Args)-1]; {
	case v.Op == Convert: // to a long, for as long as the int does not wrap
		return x, linear
	case v.Op == Neg:
		return -x, linear
	case v.Op == Add || v.Op == Sub:
		y, also := c.step(last)
		return evaluate(v.Op, v.Kind, x, y), linear && also
	case v.Op == Mul && last.IsConst() && -longestStep <= last.Aux && last.Aux <= longestStep, v.Op == Shl && last.IsConst() && uint64(last.Aux) <= 16:
		return evaluate(v.Op, v.Kind, x, last.Aux), linear
	}
	return 0, false
}

// checksReference reports whether v checks something of an object that never changes.
func (v *Value) checksReference() bool {
	return v.Op == CheckNull || v.Op == CheckClass || v.Op == CheckCast
}

// hasFixedBits reports whether some bits of an integer lie below its step, as those of an alignment do.
func (c *counted) hasFixedBits(v *Value, mask int64) bool {
	if by, linear := c.step(v); linear {
		return mask >= 0 && by&(1<<bits.Len64(uint64(mask))-1) == 0
	}
	return v.Op == Or && c.hasFixedBits(v.Args[0], mask) && c.hasFixedBits(v.Args[1], mask)
}
