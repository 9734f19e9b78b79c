package amd64

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) Optional(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	switch v.Op {
	case ssa.Select:
		c, x, y, size := e.compare(v, args), args[2], args[3], v.Kind.Size()
		if r == x {
			c, x, y = c.Not(), y, x
		}
		e.Move(size, r, y)
		e.MoveIf(c, size, r, x64.R(x))
	case ssa.Address:
		if v.NonNull {
			e.Op(x64.Lea, 8, r, field(args[0], 0))
		} else {
			e.addressOrZero(args[0])
			e.Move(8, r, dx)
		}
	case ssa.LoadAt:
		e.MayFaultAt(v)
		e.load(v.Memory, r, at(v, args))
	case ssa.StoreAt:
		e.MayFaultAt(v)
		e.writeValue(v.Memory, v.Args[1], args[1], at(v, args))
	case ssa.Spend:
		e.Arith(x64.Sub, 8, countdown, x64.R(args[0]))
	case ssa.VectorLoop:
		e.vectorLoop(v, args)
	default:
		e.load(v.Kind, r, e.outgoing(v.Aux))
	}
}

// at returns the memory of a LoadAt or StoreAt.
func at(v *ssa.Value, args []x64.Reg) x64.Operand {
	last := len(args) - 1
	switch index := v.Args[last]; {
	case v.Args[0].IsConst():
		return x64.At(args[last], int32(v.Aux))
	case index.IsConst():
		return x64.At(args[0], int32(v.Aux+index.Aux*int64(v.Scale)))
	}
	return x64.Indexed(args[0], args[last], uintptr(v.Scale), int32(v.Aux))
}

// addressOrZero leaves in DX where an object is, or 0 for null.
func (e *emitter) addressOrZero(object x64.Reg) {
	e.Op(x64.Lea, 8, dx, field(object, 0))
	e.Op(x64.Test, 4, object, x64.R(object))
	e.MoveIf(x64.Equal, 8, dx, x64.R(object))
}

// writeValue stores a register as a kind, or a constant that [isStorable].
func (e *emitter) writeValue(k class.Kind, value *ssa.Value, r x64.Reg, to x64.Operand) {
	switch size := k.Size(); {
	case !value.IsConst():
		e.write(k, r, to)
	case size == 1:
		e.Unary(x64.StoreByteConst, 4, to)
		e.Const8(int8(value.Aux))
	case size == 2: // only zero
		e.Unary(x64.StoreConst, 2, to)
		e.Bytes(0, 0)
	default:
		e.Unary(x64.StoreConst, size, to)
		e.Const32(int32(value.Aux))
	}
}

// isStorable reports whether a store can take a constant as it is.
func isStorable(store, k *ssa.Value) bool {
	return store.Memory.Size() == 1 || !store.Volatile && (k.Aux == 0 || store.Memory == class.Int)
}
