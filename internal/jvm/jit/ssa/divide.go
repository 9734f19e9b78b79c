package ssa

import (
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// expandDivisions turns division by a constant into multiplication (Granlund
// and Montgomery 1994).
func (f *Func) expandDivisions() error {
	for _, b := range f.Blocks {
		if !slices.ContainsFunc(b.Values, dividesByConstant) {
			continue
		}
		values := b.Values
		b.Values = nil
		for _, v := range values {
			if !dividesByConstant(v) {
				b.Values = append(b.Values, v)
				continue
			}
			op := func(op Op, kind class.Kind, args ...*Value) *Value { return f.Append(b, f.NewValue(op, kind, args...)) }
			resolve(v.Args)
			if v.replacement = f.quotient(op, v.Args[0], v.Args[1].Aux); v.Op == Rem {
				v.replacement = op(Sub, v.Kind, v.Args[0], op(Mul, v.Kind, v.replacement, v.Args[1]))
			}
		}
	}
	f.applyReplacements()
	return nil
}

func dividesByConstant(v *Value) bool {
	return (v.Op == Div || v.Op == Rem) && isInteger(v.Kind) && v.Args[1].IsConst() && v.Args[1].Aux > 1
}

func (f *Func) quotient(op func(Op, class.Kind, ...*Value) *Value, n *Value, d int64) *Value {
	kind := n.Kind
	width, shift := 8*int64(kind.Size()), int64(bits.Len64(uint64(d-1)))
	sign := op(Shr, kind, n, f.Int(width-1))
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
