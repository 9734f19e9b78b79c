package ssa

import (
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// expandDivisions turns division by a constant into multiplication (Granlund
// and Montgomery 1994).
func (f *Func) expandDivisions() error {
	found := false
	for _, b := range f.Blocks {
		if !slices.ContainsFunc(b.Values, dividesByConstant) {
			continue
		}
		values := b.Values
		b.Values, found = nil, true
		for _, v := range values {
			op := func(op Op, kind class.Kind, args ...*Value) *Value { return f.Append(b, f.NewValue(op, kind, args...)) }
			if dividesByConstant(v) {
				resolve(v.Args)
				v.replacement = f.divide(op, v, v.Args[0])
				continue
			}
			if v.Op == If || v.Op == Guard || v.Op == Test || v.Op == Select {
				if rem := v.Args[0]; testsLowBits(v.Cond, rem, v.Args[1]) {
					v.Args[0] = op(And, rem.Kind, rem.Args[0], f.Const(rem.Kind, rem.Args[1].Aux-1))
				}
			}
			b.Values = append(b.Values, v)
		}
	}
	return f.settleIf(found)
}

func dividesByConstant(v *Value) bool {
	return (v.Op == Div || v.Op == Rem) && isInteger(v.Kind) && v.Args[1].IsConst() && v.Args[1].Aux > 1
}

// testsLowBits reports whether a comparison only asks if a power of two divides a number, whose sign then does not matter.
func testsLowBits(cond Cond, x, y *Value) bool {
	return cond <= Ne && y.IsConst() && y.Aux == 0 && x.Op == Rem && dividesByConstant(x) && bits.OnesCount64(uint64(x.Args[1].Aux)) == 1
}

// divide returns the result of a division by a constant, or its remainder, for a numerator that stands for its own.
func (f *Func) divide(op func(Op, class.Kind, ...*Value) *Value, v, n *Value) *Value {
	d := v.Args[1]
	if v.Kind == class.Int && isNatural(v.Args[0]) && d.Aux&(d.Aux-1) == 0 {
		if v.Op == Rem {
			return op(And, v.Kind, n, f.Int(d.Aux-1))
		}
		return op(Shr, v.Kind, n, f.Int(int64(bits.TrailingZeros64(uint64(d.Aux)))))
	}
	quotient := f.quotient(op, n, d.Aux)
	if v.Op == Div {
		return quotient
	}
	return op(Sub, v.Kind, n, op(Mul, v.Kind, quotient, d))
}

func (f *Func) quotient(op func(Op, class.Kind, ...*Value) *Value, n *Value, d int64) *Value {
	kind := n.Kind
	width, shift := 8*int64(kind.Size()), int64(bits.Len64(uint64(d-1)))
	sign := n // of which a half needs only the top bit
	if kind == class.Int && isNatural(n) {
		sign = f.Int(0)
	} else if d > 2 {
		sign = op(Shr, kind, n, f.Int(width-1))
	}
	if d&(d-1) == 0 {
		return op(Shr, kind, op(Add, kind, n, op(Ushr, kind, sign, f.Int(width-shift))), f.Int(shift))
	}
	// The multiplier is 2^(width-1+shift) / d, rounded up: one bit too wide to be signed.
	var scaled *Value
	if kind == class.Int {
		multiplier := f.Const(class.Long, int64(uint64(1)<<(31+shift)/uint64(d)+1))
		scaled = op(Convert, kind, op(Shr, class.Long, op(Mul, class.Long, op(Convert, class.Long, n), multiplier), f.Int(31+shift)))
	} else {
		multiplier, _ := bits.Div64(1<<(shift-1), 0, uint64(d))
		scaled = op(Shr, kind, op(Add, kind, op(MulHigh, kind, n, f.Const(kind, int64(multiplier+1))), n), f.Int(shift-1))
	}
	return op(Sub, kind, scaled, sign)
}
