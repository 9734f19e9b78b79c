package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// runtime emits the operations whose slow path is Go's.
func (e *emitter) runtime(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	switch v.Op {
	case ssa.New, ssa.NewArray:
		e.allocate(v, args)
		e.Move(4, r, ax)
		if v.Op == ssa.New {
			e.fresh = v
		}
	case ssa.NewMultiArray:
		e.wait(v)
		e.Move(4, r, ax)
	case ssa.Finalize:
		e.Op(x64.Load, 4, ax, field(args[0], object.TypeOffset))
		e.target.recordOf(&e.Assembler, ax, dx)
		e.Unary(x64.CompareByte, 4, x64.At(ax, recordFinalizable))
		e.Const8(0)
		e.slowlyIf(x64.NotEqual, v)
	case ssa.Lock, ssa.Unlock:
		e.Move(4, dx, args[0])
		e.CallAddress([...]uintptr{e.target.lock, e.target.unlock}[v.Op-ssa.Lock])
		e.slowlyIf(x64.NotEqual, v)
	case ssa.Poll:
		e.Unary(x64.Decrement, 8, x64.R(countdown))
		e.slowlyIf(x64.LessEqual, v)
	}
}

func constantArraySize(v *ssa.Value) int32 {
	return int32(vm.ElementOffset(v.Class.Component.Kind, int(v.Args[0].Aux))+7) &^ 7
}

// allocate bumps through the buffer, which is zeroed, and leaves the object in AX.
func (e *emitter) allocate(v *ssa.Value, args []x64.Reg) {
	c, done := v.Class, e.NewLabel()
	e.Op(x64.Load, 8, ax, x64.At(mutator, mutatorCursor))
	switch {
	case !c.IsArray():
		e.Op(x64.Lea, 8, dx, x64.At(ax, int32(c.Size)))
	case v.Args[0].IsConst():
		e.Op(x64.Lea, 8, dx, x64.At(ax, constantArraySize(v)))
	default:
		e.Op(x64.Lea, 8, dx, x64.Indexed(ax, args[0], c.Component.Kind.Size(), object.ElementsOffset+7))
		e.ArithConst(x64.And, 8, x64.R(dx), ^7)
	}
	e.Arith(x64.Cmp, 8, dx, x64.At(mutator, mutatorLimit))
	e.JumpIf(x64.Above, e.slowly(v, done))
	e.Op(x64.Store, 8, dx, x64.At(mutator, mutatorCursor))
	e.Unary(x64.StoreConst, 4, x64.Indexed(heap, ax, 1, object.TypeOffset))
	e.Const32(int32(c.ID))
	if length := x64.Indexed(heap, ax, 1, object.LengthOffset); c.IsArray() && v.Args[0].IsConst() {
		e.Unary(x64.StoreConst, 4, length)
		e.Const32(int32(v.Args[0].Aux))
	} else if c.IsArray() {
		e.Op(x64.Store, 4, args[0], length)
	}
	if e.target.isRecorded() {
		e.countBirth(v, done)
	}
	e.Shift(x64.ShiftRight, 8, ax, 3)
	e.Place(done)
}
