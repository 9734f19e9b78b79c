package parse

import (
	"hash/crc32"
	"math"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// operations are the intrinsics that are one operation on their arguments.
var operations = map[intrinsic.ID]ssa.Op{
	intrinsic.Min: ssa.Min, intrinsic.Max: ssa.Max, intrinsic.Abs: ssa.Abs, intrinsic.MultiplyHigh: ssa.MulHigh,
	intrinsic.SameBits: ssa.Bits, intrinsic.BitCount: ssa.PopCount, intrinsic.ReverseBytes: ssa.ReverseBytes,
	intrinsic.LeadingZeros: ssa.LeadingZeros, intrinsic.TrailingZeros: ssa.TrailingZeros, intrinsic.MultiplyAdd: ssa.MulAdd,
	intrinsic.Floor: ssa.Floor, intrinsic.Ceil: ssa.Ceil, intrinsic.Rint: ssa.Rint,
}

// number parses an intrinsic of arithmetic.
func (a *activation) number(id intrinsic.ID, result class.Kind, args []*ssa.Value) (*ssa.Value, bool) {
	switch id {
	case intrinsic.MultiplyExact:
		if args[1].Kind == class.Long {
			low := a.op(ssa.Mul, result, args...)
			a.guard(ssa.Eq, a.op(ssa.MulHigh, result, args...), a.op(ssa.Shr, result, low, a.f.Int(63)))
			return low, true
		}
	case intrinsic.CRC32Byte:
		not := func(x *ssa.Value) *ssa.Value { return a.op(ssa.Xor, result, x, a.f.Int(-1)) }
		sum := not(args[0])
		index := a.op(ssa.And, result, a.op(ssa.Xor, result, sum, args[1]), a.f.Int(0xff))
		entry := a.readFixed(uintptr(unsafe.Pointer(crc32.IEEETable)), result, a.longs(ssa.Shl, index, 2))
		return not(a.op(ssa.Xor, result, entry, a.op(ssa.Ushr, result, sum, a.f.Int(8)))), true
	default:
		if op, ok := operations[id]; ok && a.f.Has(op, args[0].Kind) {
			return a.op(op, result, args...), true
		}
	}
	return nil, false
}

// remainder parses % of floats. The floor of a rounded quotient is never too small; if it is not too large either, a fused
// multiplication leaves the exact remainder. Zeros as divisors, infinities and NaNs fail one of the two tests.
func (a *activation) remainder(x, y *ssa.Value) *ssa.Value {
	slowly := func() *ssa.Value { return a.op(ssa.Rem, x.Kind, x, y) }
	if !a.f.Has(ssa.MulAdd, class.Double) || !a.f.Has(ssa.Floor, class.Double) {
		return slowly()
	}
	as := func(kind class.Kind, v *ssa.Value) *ssa.Value {
		if v.Kind == kind {
			return v
		}
		return a.op(ssa.Convert, kind, v)
	}
	double := func(op ssa.Op, args ...*ssa.Value) *ssa.Value { return a.op(op, class.Double, args...) }
	return a.quicklyOr(func(q *quickPath) *ssa.Value {
		signed := as(class.Double, x)
		dividend, divisor := double(ssa.Abs, signed), double(ssa.Abs, as(class.Double, y))
		quotient := double(ssa.Floor, double(ssa.Div, dividend, divisor))
		rest := double(ssa.MulAdd, double(ssa.Neg, quotient), divisor, dividend)
		q.require(ssa.Lt, quotient, a.f.Const(class.Double, int64(math.Float64bits(1<<53))))
		q.require(ssa.Le, a.f.Const(class.Double, 0), rest)
		sign := a.longs(ssa.And, a.op(ssa.Bits, class.Long, signed), int64(math.MinInt64))
		return as(x.Kind, double(ssa.Bits, a.longs(ssa.Or, a.op(ssa.Bits, class.Long, rest), sign)))
	}, slowly)
}
