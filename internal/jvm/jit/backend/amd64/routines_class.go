package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func (r *routine) identityHash() {
	r.object(cx, 0)
	r.Op(x64.Load, 8, ax, field(cx, 0))
	r.Shift(x64.ShiftRight, 8, ax, object.HashShift)
	r.ArithConst(x64.And, 4, x64.R(ax), object.HashMask)
	r.JumpIf(x64.Equal, r.decline)
	r.Return()
}

// record loads the id of the class that a Class object stands for, and its record.
func (r *routine) record(id, record, mirror x64.Reg) {
	r.Op(x64.Load, 4, id, field(mirror, int32(r.target.VM.Offsets().ClassID)))
	r.Move(4, record, id)
	r.target.recordOf(&r.Assembler, record, ax)
}

func (r *routine) isArray() {
	r.object(si, 0)
	r.record(bx, di, si)
	r.Unary(x64.CompareByte, 4, x64.At(di, backend.RecordElementSize))
	r.Const8(0)
	r.SetIf(x64.NotEqual, ax)
	r.Return()
}

func (r *routine) isInstance() {
	r.object(si, 1)
	r.Op(x64.Load, 4, si, field(si, object.TypeOffset))
	r.isSubtype()
}

func (r *routine) isAssignableFrom() {
	r.object(si, 1)
	r.Op(x64.Load, 4, si, field(si, int32(r.target.VM.Offsets().ClassID)))
	r.isSubtype()
}

// isSubtype returns whether the type with the id SI is a subtype of the receiver's. Where
// neither its display nor its table says, the native does, and fills the table.
func (r *routine) isSubtype() {
	done, deep := r.NewLabel(), r.NewLabel()
	r.object(cx, 0)
	r.record(bx, di, cx)
	r.Arith(x64.Cmp, 4, si, x64.R(bx))
	r.JumpIf(x64.Equal, done)
	r.target.recordOf(&r.Assembler, si, ax)
	r.Op(x64.Load, 4, cx, x64.At(di, backend.RecordDepth))
	r.ArithConst(x64.Cmp, 4, x64.R(cx), class.DisplayDepth)
	r.JumpIf(x64.AboveEqual, deep)
	r.Arith(x64.Cmp, 4, bx, x64.Indexed(si, cx, 4, backend.RecordDisplay))
	r.Place(done)
	r.SetIf(x64.Equal, ax)
	r.Return()

	r.Place(deep)
	r.Move(8, cx, dx)
	r.Move(8, ax, si)
	r.Op(x64.Load, 4, dx, x64.At(di, backend.RecordSerial))
	r.Unary(x64.Pop, 4, x64.R(x64.R12)) // the stub wants the processor's stack as a method has it
	r.CallAddress(r.target.Lookup)
	r.Unary(x64.Push, 4, x64.R(x64.R12))
	r.Move(8, dx, cx)
	r.Op(x64.Test, 4, ax, x64.R(ax))
	r.JumpIf(x64.Equal, r.decline)
	r.ArithConst(x64.Cmp, 4, x64.R(ax), int32(class.IsSubtype))
	r.JumpIf(x64.Always, done)
}

func (r *routine) newArray() {
	r.object(si, 0)
	r.Op(x64.Load, 4, si, field(si, int32(r.target.VM.Offsets().Array)))
	r.Op(x64.Test, 4, si, x64.R(si))
	r.JumpIf(x64.Equal, r.decline)
	r.record(bx, di, si)
	r.Op(x64.Load, 4, cx, argument(1)) // a negative length is too large for any buffer
	r.Op(x64.LoadUint8, 1, di, x64.At(di, backend.RecordElementSize))
	r.Op(x64.Multiply, 8, di, x64.R(cx))
	r.ArithConst(x64.Add, 8, x64.R(di), object.ElementsOffset)
	r.allocate(func() {
		r.Op(x64.Store, 4, bx, x64.Indexed(heap, ax, 1, object.TypeOffset))
		r.Op(x64.Store, 4, cx, x64.Indexed(heap, ax, 1, object.LengthOffset))
	})
}

// allocate returns a new object of at least DI bytes. With its offset in AX and its size in DI,
// fill writes all but its mark.
func (r *routine) allocate(fill func()) {
	r.ArithConst(x64.Add, 8, x64.R(di), 7)
	r.ArithConst(x64.And, 8, x64.R(di), ^7)
	r.Op(x64.Load, 8, ax, x64.At(mutator, backend.MutatorCursor))
	r.Op(x64.Lea, 8, x64.R9, x64.Indexed(ax, di, 1, 0))
	r.Arith(x64.Cmp, 8, x64.R9, x64.At(mutator, backend.MutatorLimit))
	r.JumpIf(x64.Above, r.decline)
	r.Op(x64.Store, 8, x64.R9, x64.At(mutator, backend.MutatorCursor))
	fill()
	r.Op(x64.Load, 8, di, x64.At(mutator, backend.MutatorSite))
	r.Op(x64.Store, 8, di, x64.Indexed(heap, ax, 1, 0))
	r.Shift(x64.ShiftRight, 8, ax, 3)
	if r.target.IsRecorded() {
		logBirth(&r.Assembler, 0, di)
	}
	r.Return()
}

// clone copies into the thread's buffer, where references need no barrier.
func (r *routine) clone() {
	sized, instance := r.NewLabel(), r.NewLabel()
	r.object(si, 0)
	r.Op(x64.Load, 4, bx, field(si, object.TypeOffset))
	r.Move(4, di, bx)
	r.target.recordOf(&r.Assembler, di, ax)
	r.Op(x64.LoadUint8, 1, di, x64.At(di, backend.RecordElementSize))
	r.Op(x64.Test, 4, di, x64.R(di))
	r.JumpIf(x64.Equal, instance)
	r.Op(x64.Load, 4, cx, field(si, object.LengthOffset))
	r.Op(x64.Multiply, 8, di, x64.R(cx))
	r.ArithConst(x64.Add, 8, x64.R(di), object.ElementsOffset)
	r.JumpIf(x64.Always, sized)

	r.Place(instance)
	r.MoveConst(ax, int64(r.target.Owners))
	r.Op(x64.Load, 4, ax, x64.Indexed(ax, bx, object.RefSize, 0))
	r.Op(x64.Load, 4, di, field(ax, int32(r.target.VM.Offsets().Traits)))
	r.Shift(x64.ShiftRight, 4, di, vm.CloneShift)
	r.JumpIf(x64.Equal, r.decline)
	r.Shift(x64.ShiftLeft, 4, di, 3)

	r.Place(sized)
	r.allocate(func() { // from the end, sixteen bytes at a time; the last may reach the mark
		r.Op(x64.Lea, 8, si, field(si, 0))
		r.Op(x64.Lea, 8, cx, x64.Indexed(heap, ax, 1, 0))
		again := r.Here()
		r.Vector(x64.LoadVector, 4, y0, x64.X0, x64.Indexed(si, di, 1, -16))
		r.Vector(x64.StoreVector, 4, y0, x64.X0, x64.Indexed(cx, di, 1, -16))
		r.ArithConst(x64.Sub, 8, x64.R(di), 16)
		r.ArithConst(x64.Cmp, 8, x64.R(di), object.WordSize)
		r.JumpIf(x64.Above, again)
	})
}
