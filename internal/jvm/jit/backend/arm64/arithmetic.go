package arm64

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

var (
	integerOps = map[ssa.Op]a64.Op{
		ssa.Add: a64.Add, ssa.Sub: a64.Sub, ssa.Mul: a64.Multiply, ssa.MulHigh: a64.MultiplyHigh, ssa.Div: a64.Divide,
		ssa.And: a64.And, ssa.Or: a64.Or, ssa.Xor: a64.Xor, ssa.Shl: a64.ShiftLeft, ssa.Shr: a64.ShiftRightSigned, ssa.Ushr: a64.ShiftRight,
		ssa.Rotate: a64.RotateRight, ssa.LeadingZeros: a64.LeadingZeros, ssa.ReverseBytes: a64.ReverseBytes,
	}
	floatOps = map[ssa.Op]a64.Float{
		ssa.Add: a64.AddFloat, ssa.Sub: a64.SubFloat, ssa.Mul: a64.MultiplyFloat, ssa.Div: a64.DivideFloat,
		ssa.Neg: a64.NegateFloat, ssa.Abs: a64.AbsFloat, ssa.Sqrt: a64.SquareRoot, ssa.Min: a64.MinFloat, ssa.Max: a64.MaxFloat,
		ssa.Rint: a64.Nearest, ssa.Floor: a64.Floor, ssa.Ceil: a64.Ceiling,
	}
)

func (e *emitter) Arithmetic(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	size, x := v.Args[0].Kind.Size(), args[0]
	switch {
	case v.Op == ssa.Narrow && v.Memory == class.Boolean:
		e.OpConst(a64.And, 4, r, x, 1)
	case v.Op == ssa.Narrow:
		e.Extend(v.Memory != class.Char, v.Memory.Size(), 4, r, x)
	case v.Op == ssa.Convert:
		e.convert(v.Args[0].Kind, v.Kind, r, x)
	case v.Op == ssa.Bits && v.IsFloat():
		e.Convert(a64.FromBits, size, size, r, x)
	case v.Op == ssa.Bits:
		e.Convert(a64.ToBits, size, size, r, x)
	case v.Op == ssa.Compare:
		e.threeWay(v, r, args)
	case v.Op == ssa.Test:
		e.SetIf(e.compare(v, args), r)
	case v.IsFloat():
		e.floating(v.Op, size, r, args)
	case len(args) == 1:
		e.unary(v.Op, size, r, x)
	case v.Args[1].IsConst():
		e.OpConst(integerOps[v.Op], size, r, x, v.Args[1].Aux)
	default:
		e.binary(v.Op, size, r, x, args[1])
	}
}

func (e *emitter) unary(op ssa.Op, size a64.Size, r, x a64.Reg) {
	switch op {
	case ssa.Neg:
		e.Op(a64.Sub, size, r, a64.Zero, x)
	case ssa.Abs:
		e.CompareConst(size, x, 0)
		e.Select(a64.OrNegate, a64.GreaterEqual, size, r, x, x)
	case ssa.PopCount:
		e.Convert(a64.FromBits, size, size, v0, x)
		e.Lanes(a64.CountBits, 1, v0, v0, 0)
		e.Lanes(a64.SumLanes, 1, v0, v0, 0)
		e.Convert(a64.ToBits, 4, 4, r, v0)
	case ssa.TrailingZeros:
		e.trailingZeros(size, r, x)
	default:
		e.Unary(integerOps[op], size, r, x)
	}
}

func (a *assembler) trailingZeros(size a64.Size, r, x a64.Reg) {
	a.Unary(a64.ReverseBits, size, r, x)
	a.Unary(a64.LeadingZeros, size, r, r)
}

// binary needs no case for the least value divided by -1, nor for long shifts: the processor does as Java says.
func (e *emitter) binary(op ssa.Op, size a64.Size, r, x, y a64.Reg) {
	switch op {
	case ssa.Rem:
		e.Op(a64.Divide, size, t0, x, y)
		e.SubProduct(size, r, x, t0, y)
	case ssa.Min, ssa.Max:
		e.Compare(size, x, y)
		e.Select(a64.Either, [...]a64.Cond{a64.Less, a64.Greater}[op-ssa.Min], size, r, x, y)
	default:
		e.Op(integerOps[op], size, r, x, y)
	}
}

func (e *emitter) floating(op ssa.Op, size a64.Size, r a64.Reg, args []a64.Reg) {
	switch {
	case op == ssa.MulAdd:
		e.Fused(a64.PlusProduct, size, r, args[2], args[0], args[1])
	case op == ssa.Rem && size == 8:
		e.remainder(r, args[0], args[1])
	case op == ssa.Rem: // it is exact, so doubles give the same
		e.Float(a64.ToDouble, 4, v0, args[0], 0)
		e.Float(a64.ToDouble, 4, v1, args[1], 0)
		e.remainder(r, v0, v1)
		e.Float(a64.ToSingle, 8, r, r, 0)
	case len(args) == 1:
		e.Float(floatOps[op], size, r, args[0], 0)
	default:
		e.Float(floatOps[op], size, r, args[0], args[1])
	}
}

// remainder divides doubles as on paper, fifty bits at a time. A quotient of that size is
// at most one too large, and what a fused instruction leaves of the dividend is exact.
func (e *emitter) remainder(r, x, y a64.Reg) {
	const rest, divisor, scaled, next, zero, step = v0, v1, v2, v3, v4, v5
	sign, done := t1, e.NewLabel()
	compare := func(a, b a64.Reg) { e.Float(a64.CompareFloat, 8, 0, a, b) }
	e.Convert(a64.ToBits, 8, 8, sign, x)
	e.Float(a64.AbsFloat, 8, rest, x, 0)
	e.Float(a64.AbsFloat, 8, divisor, y, 0)
	e.Float(a64.SubFloat, 8, zero, rest, rest) // NaN unless the dividend is finite
	compare(divisor, zero)
	e.JumpIf(a64.LessEqual, e.Rarely(func() {
		e.Float(a64.DivideFloat, 8, rest, zero, zero)
		e.Jump(done)
	}))
	e.MoveConst(t0, int64(math.Float64bits(1<<50)))
	e.Convert(a64.FromBits, 8, 8, step, t0)

	again := e.Here()
	compare(rest, divisor)
	e.JumpIf(a64.Minus, done)
	e.Float(a64.CopyFloat, 8, next, divisor, 0)
	larger := e.Here()
	e.Float(a64.CopyFloat, 8, scaled, next, 0)
	e.Float(a64.MultiplyFloat, 8, next, scaled, step)
	compare(rest, next)
	e.JumpIf(a64.GreaterEqual, larger)
	e.Float(a64.DivideFloat, 8, next, rest, scaled)
	e.Float(a64.Truncate, 8, next, next, 0)
	e.Fused(a64.MinusProduct, 8, rest, rest, next, scaled)
	compare(rest, zero)
	e.JumpIf(a64.GreaterEqual, again)
	e.Float(a64.AddFloat, 8, rest, rest, scaled)
	e.Jump(again)

	e.Place(done)
	e.Convert(a64.ToBits, 8, 8, t0, rest)
	e.OpConst(a64.And, 8, sign, sign, math.MinInt64)
	e.Op(a64.Or, 8, t0, t0, sign)
	e.Convert(a64.FromBits, 8, 8, r, t0)
}

func (e *emitter) convert(from, to class.Kind, r, x a64.Reg) {
	switch {
	case from == class.Float && to == class.Double:
		e.Float(a64.ToDouble, 4, r, x, 0)
	case from == class.Double && to == class.Float:
		e.Float(a64.ToSingle, 8, r, x, 0)
	case to.IsFloat():
		e.Convert(a64.FromInteger, to.Size(), from.Size(), r, x)
	case from.IsFloat():
		e.Convert(a64.ToInteger, from.Size(), to.Size(), r, x)
	case to == class.Long:
		e.Extend(true, 4, 8, r, x)
	default:
		e.Op(a64.Or, 4, r, a64.Zero, x)
	}
}

func (e *emitter) threeWay(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	less := a64.Less
	if x := v.Args[0]; !x.IsFloat() {
		e.Compare(x.Kind.Size(), args[0], args[1])
	} else if e.Float(a64.CompareFloat, x.Kind.Size(), 0, args[0], args[1]); v.Aux > 0 {
		less = a64.Minus
	}
	e.SetIf(a64.NotEqual, r)
	e.Select(a64.OrNegate, less.Not(), 4, r, r, r)
}
