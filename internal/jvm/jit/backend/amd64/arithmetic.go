package amd64

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A result may share its register with any argument, so it is written last.

func (e *emitter) Arithmetic(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	size, x := v.Args[0].Kind.Size(), args[0]
	switch v.Op {
	case ssa.Narrow:
		if v.Memory == class.Boolean {
			e.Move(4, r, x)
			e.ArithConst(x64.And, 4, x64.R(r), 1)
		} else {
			e.load(v.Memory, r, x64.R(x))
		}
	case ssa.Convert:
		e.convert(v, r, x)
	case ssa.Bits:
		if v.IsFloat() {
			e.Vector(x64.MoveToVector, size, r, x64.X0, x64.R(x))
		} else {
			e.Vector(x64.MoveFromVector, size, x, x64.X0, x64.R(r))
		}
	case ssa.Compare:
		e.threeWay(v, r, args)
	case ssa.Test:
		e.SetIf(e.compare(v, args), r)
	case ssa.PopCount:
		e.Op(x64.PopCount, size, r, x64.R(x))
	case ssa.LeadingZeros, ssa.TrailingZeros:
		e.countZeros(v.Op, size, r, x)
	default:
		if v.IsFloat() {
			e.floating(v, r, args)
		} else if len(args) == 1 {
			e.unary(v.Op, size, r, x)
		} else if v.Args[1].IsConst() {
			e.withConstant(v.Op, size, r, x, int32(v.Args[1].Aux))
		} else {
			e.binary(v.Op, size, r, x, args[1])
		}
		if v.Op >= ssa.And && v.Op <= ssa.Xor {
			e.logic, e.afterLogic = v, e.Len()
		}
	}
}

func (e *emitter) countZeros(op ssa.Op, size x64.Size, r, x x64.Reg) {
	if e.Level == x64.V3 {
		e.Op([...]x64.Insn{x64.LeadingZeros, x64.TrailingZeros}[op-ssa.LeadingZeros], size, r, x64.R(x))
		return
	}
	scan, ifNone, top := x64.LowestBit, 8*int64(size), 8*int32(size)-1
	if op == ssa.LeadingZeros {
		scan, ifNone = x64.HighestBit, ifNone^int64(top)
	}
	e.MoveConst(ax, ifNone)
	e.Op(scan, size, r, x64.R(x))
	if e.MoveIf(x64.Equal, 4, r, x64.R(ax)); op == ssa.LeadingZeros {
		e.ArithConst(x64.Xor, 4, x64.R(r), top)
	}
}

var shifts = map[ssa.Op]x64.Group{ssa.Shl: x64.ShiftLeft, ssa.Shr: x64.ShiftRightSigned, ssa.Ushr: x64.ShiftRight}

func (e *emitter) shift(op ssa.Op, size x64.Size, r, x, by x64.Reg) {
	if e.Level == x64.V3 {
		e.Vector([...]x64.Insn{x64.ShiftLeftBy, x64.ShiftRightSignedBy, x64.ShiftRightBy}[op-ssa.Shl], size, r, by, x64.R(x))
		return
	}
	e.Move(size, ax, x)
	e.Move(8, dx, x64.CX)
	e.Move(4, x64.CX, by)
	e.ShiftByCX(shifts[op], size, ax)
	e.Move(8, x64.CX, dx)
	e.Move(size, r, ax)
}

func (e *emitter) unary(op ssa.Op, size x64.Size, r, x x64.Reg) {
	if op == ssa.Abs {
		e.Move(size, ax, x)
		e.Unary(x64.Negate, size, x64.R(ax))
		e.MoveIf(x64.Sign, size, ax, x64.R(x))
		e.Move(size, r, ax)
	} else if e.Move(size, r, x); op == ssa.Neg {
		e.Unary(x64.Negate, size, x64.R(r))
	} else {
		e.SwapBytes(size, r)
	}
}

var bitwise = map[ssa.Op]x64.Arith{ssa.Sub: x64.Sub, ssa.And: x64.And, ssa.Or: x64.Or, ssa.Xor: x64.Xor}

func (e *emitter) withConstant(op ssa.Op, size x64.Size, r, x x64.Reg, k int32) {
	switch op {
	case ssa.Add:
		e.Op(x64.Lea, size, r, x64.At(x, k))
	case ssa.Mul:
		if k == 3 || k == 5 || k == 9 {
			e.Op(x64.Lea, size, r, x64.Indexed(x, x, uintptr(k-1), 0))
			return
		}
		e.Op(x64.MultiplyConst, size, r, x64.R(x))
		e.Const32(k)
	case ssa.Shl, ssa.Shr, ssa.Ushr:
		e.Move(size, r, x)
		e.Shift(shifts[op], size, r, int(k))
	case ssa.Rotate:
		e.Move(size, r, x)
		e.Shift(x64.RotateRight, size, r, int(k))
	default:
		e.Move(size, r, x)
		e.ArithConst(bitwise[op], size, x64.R(r), k)
	}
}

func (e *emitter) binary(op ssa.Op, size x64.Size, r, x, y x64.Reg) {
	switch op {
	case ssa.Add:
		e.Op(x64.Lea, size, r, x64.Indexed(x, y, 1, 0))
		return
	case ssa.Shl, ssa.Shr, ssa.Ushr:
		e.shift(op, size, r, x, y)
		return
	case ssa.MulHigh:
		e.Move(size, ax, x)
		e.Unary(x64.MultiplyWide, size, x64.R(y))
		e.Move(size, r, dx)
		return
	case ssa.Div, ssa.Rem:
		e.divide(op, size, r, x, y)
		return
	}
	if r == y && op == ssa.Sub {
		e.Move(size, ax, y)
		y = ax
	} else if r == y {
		x, y = y, x
	}
	switch e.Move(size, r, x); op {
	case ssa.Mul:
		e.Op(x64.Multiply, size, r, x64.R(y))
	case ssa.Min, ssa.Max:
		e.Arith(x64.Cmp, size, r, x64.R(y))
		e.MoveIf([...]x64.Cond{x64.Greater, x64.Less}[op-ssa.Min], size, r, x64.R(y))
	default:
		e.Arith(bitwise[op], size, r, x64.R(y))
	}
}

// divide keeps -1 from the processor, which faults on the least value divided by it.
func (e *emitter) divide(op ssa.Op, size x64.Size, r, x, y x64.Reg) {
	done := e.NewLabel()
	e.Move(size, ax, x)
	e.ArithConst(x64.Cmp, size, x64.R(y), -1)
	e.JumpIf(x64.Equal, e.Rarely(func() {
		e.Unary(x64.Negate, size, x64.R(ax))
		e.MoveConst(dx, 0)
		e.JumpIf(x64.Always, done)
	}))
	e.ExtendSign(size)
	e.Unary(x64.Divide, size, x64.R(y))
	if e.Place(done); op == ssa.Div {
		e.Move(size, r, ax)
	} else {
		e.Move(size, r, dx)
	}
}

var scalars = map[ssa.Op]x64.Scalar{ssa.Add: x64.AddScalar, ssa.Sub: x64.SubScalar, ssa.Mul: x64.MultiplyScalar, ssa.Div: x64.DivideScalar}

func (e *emitter) floating(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	double, x := v.Kind == class.Double, args[0]
	switch v.Op {
	case ssa.Sqrt:
		e.Scalar(x64.SquareRoot, double, 4, r, x, x64.R(x))
	case ssa.Rint, ssa.Floor, ssa.Ceil:
		e.Vector(x64.RoundDouble, 4, r, x, x64.R(x))
		e.Const8(int8(v.Op - ssa.Rint))
	case ssa.Min, ssa.Max:
		e.extreme(v, r, x, args[1])
	case ssa.MulAdd:
		switch size, y, addend := v.Kind.Size(), args[1], args[2]; r {
		case x:
			e.Vector(x64.MultiplyThenAdd, size, r, y, x64.R(addend))
		case y:
			e.Vector(x64.MultiplyThenAdd, size, r, x, x64.R(addend))
		default:
			e.Vector(x64.CopyVector, 4, r, x64.X0, x64.R(addend))
			e.Vector(x64.AddProduct, size, r, x, x64.R(y))
		}
	case ssa.Neg, ssa.Abs:
		mask, op := int64(1)<<(8*v.Kind.Size()-1), x64.XorVector
		if v.Op == ssa.Abs {
			mask, op = mask-1, x64.AndVector
		}
		e.MoveConst(ax, mask)
		e.Vector(x64.MoveToVector, 8, spareVector, x64.X0, x64.R(ax))
		e.Vector(op, 4, r, x, x64.R(spareVector))
	case ssa.Rem:
		push, pop, temp := x64.PushFloat, x64.PopFloat, x64.At(x64.SP, atTemp)
		if double {
			push, pop = x64.PushDouble, x64.PopDouble
		}
		for _, arg := range [...]x64.Reg{args[1], x} {
			e.store(v.Kind, arg, temp)
			e.Unary(push, 4, temp)
		}
		e.Remainder()
		e.Unary(pop, 4, temp)
		e.load(v.Kind, r, temp)
	default:
		y := x64.R(args[1])
		if v.Args[1].IsConst() {
			y = e.literal(v.Args[1])
		}
		e.Scalar(scalars[v.Op], double, 4, r, x, y)
	}
}

// extreme mends the processor's minimum and maximum, which ignore NaN and the sign of zero.
func (e *emitter) extreme(v *ssa.Value, r, x, y x64.Reg) {
	double, done := v.Kind == class.Double, e.NewLabel()
	e.Scalar(x64.CompareScalar, double, 4, x, x64.X0, x64.R(y))
	e.JumpIf(x64.Equal, e.Rarely(func() {
		e.Skip(x64.Parity, func() {
			e.Vector([...]x64.Insn{x64.OrVector, x64.AndVector}[v.Op-ssa.Min], 4, r, x, x64.R(y))
			e.JumpIf(x64.Always, done)
		})
		e.Scalar(x64.AddScalar, double, 4, r, x, x64.R(y))
		e.JumpIf(x64.Always, done)
	}))
	e.Scalar([...]x64.Scalar{x64.MinScalar, x64.MaxScalar}[v.Op-ssa.Min], double, 4, r, x, x64.R(y))
	e.Place(done)
}

func (e *emitter) convert(v *ssa.Value, r, x x64.Reg) {
	from := v.Args[0].Kind
	switch {
	case from.IsFloat() && v.IsFloat():
		e.Scalar(x64.ToOtherPrecision, from == class.Double, 4, r, x, x64.R(x))
	case v.IsFloat():
		e.Vector(x64.XorVector, 4, r, r, x64.R(r)) // breaks the dependence on its old value
		e.Scalar(x64.FromInteger, v.Kind == class.Double, from.Size(), r, r, x64.R(x))
	case from.IsFloat():
		e.truncate(v.Kind.Size(), from == class.Double, r, x)
	case v.Kind == class.Long:
		e.Op(x64.LoadInt32, 8, r, x64.R(x))
	default:
		e.Op(x64.Load, 4, r, x64.R(x))
	}
}

// truncate mends the processor's one answer, the least integer, for NaN and for large values.
func (e *emitter) truncate(size x64.Size, double bool, r, x x64.Reg) {
	done := e.NewLabel()
	e.Scalar(x64.ToInteger, double, size, r, x64.X0, x64.R(x))
	e.ArithConst(x64.Cmp, size, x64.R(r), 1)
	e.JumpIf(x64.Overflow, e.Rarely(func() {
		e.Vector(x64.XorVector, 4, spareVector, spareVector, x64.R(spareVector))
		e.Scalar(x64.CompareScalar, double, 4, x, x64.X0, x64.R(spareVector))
		e.MoveConst(ax, 0)
		e.MoveIf(x64.Parity, size, r, x64.R(ax))
		e.JumpIf(x64.BelowEqual, done)
		e.Unary(x64.Decrement, size, x64.R(r))
		e.JumpIf(x64.Always, done)
	}))
	e.Place(done)
}

func (e *emitter) threeWay(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	kind, greater, less := v.Args[0].Kind, x64.Greater, x64.Less
	if kind.IsFloat() {
		greater, less = x64.Above, x64.Below
		e.Scalar(x64.CompareScalar, kind == class.Double, 4, args[0], x64.X0, x64.R(args[1]))
	} else {
		e.Arith(x64.Cmp, 8, args[0], x64.R(args[1]))
	}
	e.SetIf(greater, r)
	e.MoveConst(ax, -1)
	if e.MoveIf(less, 4, r, x64.R(ax)); kind.IsFloat() && v.Aux > 0 { // NaN compares as less
		e.MoveConst(ax, 1)
		e.MoveIf(x64.Parity, 4, r, x64.R(ax))
	}
}
