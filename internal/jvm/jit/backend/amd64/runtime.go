package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) TakeObject(r x64.Reg) { e.Move(4, r, ax) }

func (e *emitter) JumpIfFinalizable(_ *ssa.Value, args []x64.Reg, slow x64.Label) {
	e.Op(x64.Load, 4, ax, field(args[0], object.TypeOffset))
	e.target.recordOf(&e.Assembler, ax, dx)
	e.Unary(x64.CompareByte, 4, x64.At(ax, backend.RecordFinalizable))
	e.Const8(0)
	e.JumpIf(x64.NotEqual, slow)
}

func (e *emitter) CallOnObject(stub uintptr, obj x64.Reg, slow x64.Label) {
	e.Move(4, dx, obj)
	e.CallAddress(stub)
	e.JumpIf(x64.NotEqual, slow)
}

func (e *emitter) CountDown(slow x64.Label) {
	e.Unary(x64.Decrement, 8, x64.R(countdown))
	e.JumpIf(x64.LessEqual, slow)
}

// prefetchDistance reaches past the part of a buffer that is zeroed. Zeroing the next part then finds it in
// the cache, and does not wait for all its lines at once.
const prefetchDistance = 8<<10 + 256

// Allocate bumps through the buffer, which is zeroed, and leaves the object in AX.
func (e *emitter) Allocate(v *ssa.Value, args []x64.Reg, slow, done x64.Label) {
	c := v.Class
	e.Op(x64.Load, 8, ax, x64.At(mutator, backend.MutatorCursor))
	switch {
	case !c.IsArray():
		e.Op(x64.Lea, 8, dx, x64.At(ax, int32(c.Size)))
	case v.Args[0].IsConst():
		e.Op(x64.Lea, 8, dx, x64.At(ax, backend.ConstantArraySize(v)))
	default:
		e.Op(x64.Lea, 8, dx, x64.Indexed(ax, args[0], c.Component.Kind.Size(), object.ElementsOffset+7))
		e.ArithConst(x64.And, 8, x64.R(dx), ^7)
	}
	e.Arith(x64.Cmp, 8, dx, x64.At(mutator, backend.MutatorLimit))
	e.JumpIf(x64.Above, slow)
	e.Op(x64.Store, 8, dx, x64.At(mutator, backend.MutatorCursor))
	e.Prefetch(x64.Indexed(heap, dx, 1, prefetchDistance))
	e.Unary(x64.StoreConst, 4, x64.Indexed(heap, ax, 1, object.TypeOffset))
	e.Const32(int32(c.ID))
	if length := x64.Indexed(heap, ax, 1, object.LengthOffset); c.IsArray() && v.Args[0].IsConst() {
		e.Unary(x64.StoreConst, 4, length)
		e.Const32(int32(v.Args[0].Aux))
	} else if c.IsArray() {
		e.Op(x64.Store, 4, args[0], length)
	}
	if e.target.IsRecorded() {
		e.countBirth(v, done)
	}
	e.Shift(x64.ShiftRight, 8, ax, 3)
}
