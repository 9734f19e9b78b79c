package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) TypeOrCheck(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	switch v.Op {
	case ssa.Mirror:
		e.MoveConst(ax, int64(e.target.Owners)+object.RefSize*int64(v.Class.ID))
		e.Op(x64.Load, 4, r, x64.At(ax, 0))
	case ssa.ClassOf:
		e.MoveConst(ax, int64(e.target.Owners))
		e.Op(x64.Load, 4, r, x64.Indexed(ax, args[0], object.RefSize, 0))
	case ssa.TypeID:
		e.Op(x64.Load, 4, r, field(args[0], object.TypeOffset))
	case ssa.Length:
		e.Op(x64.Load, 4, r, field(args[0], object.LengthOffset))
	case ssa.CurrentThread:
		e.Op(x64.Load, 8, ax, x64.At(x64.SP, atContext))
		e.Op(x64.Load, 8, ax, x64.At(ax, backend.ContextThread))
		e.Op(x64.Load, 4, r, x64.At(ax, 0))
	case ssa.InstanceOf:
		done := e.NewLabel()
		if !v.Args[0].NonNull {
			e.ArithConst(x64.Cmp, 4, x64.R(args[0]), 1)
			e.JumpIf(x64.Below, done) // with the flags at NotEqual
		}
		if e.isInstance(v, args[0], done); e.OnlyDecidesBranch(v) {
			e.inFlags = v
		} else {
			e.SetIf(x64.Equal, r)
		}
	default:
		e.JumpIf(e.passes(v, args).Not(), e.Leaving(v))
	}
}

// passes sets the flags for a check, and returns when it has passed.
func (e *emitter) passes(v *ssa.Value, args []x64.Reg) x64.Cond {
	x := args[0]
	switch v.Op {
	case ssa.Guard:
		return e.compare(v, args)
	case ssa.CheckNull:
		e.Op(x64.Test, 4, x, x64.R(x))
		return x64.NotEqual
	case ssa.CheckBounds:
		if v.Args[1].IsConst() {
			e.ArithConst(x64.Cmp, 4, x64.R(x), int32(v.Args[1].Aux))
		} else if v.Args[0].IsConst() {
			e.ArithConst(x64.Cmp, 4, x64.R(args[1]), int32(v.Args[0].Aux))
			return x64.Above
		} else {
			e.Arith(x64.Cmp, 4, x, x64.R(args[1]))
		}
		return x64.Below
	case ssa.CheckClass:
		e.ArithConst(x64.Cmp, 4, field(x, object.TypeOffset), int32(v.Class.ID))
	case ssa.CheckCast:
		done := e.NewLabel()
		if !v.NonNull {
			e.Op(x64.Test, 4, x, x64.R(x))
			e.JumpIf(x64.Equal, done)
		}
		if v.Aux == 0 {
			e.isInstance(v, x, done)
			break
		}
		e.ArithConst(x64.Cmp, 4, field(x, object.TypeOffset), int32(v.Aux))
		e.JumpIf(x64.NotEqual, e.Rarely(func() {
			e.isInstance(v, x, e.NewLabel())
			e.Jump(done)
		}))
		e.Place(done)
	default:
		e.fitsArray(v, x, args[1])
	}
	return x64.Equal
}

// recordOf turns the type id in r into the address of its record. It uses spare.
func (t target) recordOf(a *x64.Assembler, r, spare x64.Reg) {
	a.Shift(x64.ShiftLeft, 4, r, backend.RecordShift)
	a.MoveConst(spare, int64(t.Space))
	a.Arith(x64.Add, 8, r, x64.R(spare))
}

// isInstance sets the flags to Equal if an object is of v's class, and then places done.
func (e *emitter) isInstance(v *ssa.Value, obj x64.Reg, done x64.Label) {
	c := v.Class
	defer e.Place(done)
	if element := c.Element(); v.NoSubclass || element.IsPrimitive() || element.Flags.Has(classfile.Final) {
		e.ArithConst(x64.Cmp, 4, field(obj, object.TypeOffset), int32(c.ID))
		return
	}
	want := e.target.VM.Classes.Space.Record(c.ID)
	e.Op(x64.Load, 4, ax, field(obj, object.TypeOffset))
	if depth, ok := e.target.ComponentDepth(c); ok {
		e.target.recordOf(&e.Assembler, ax, dx)
		e.Unary(x64.CompareByte, 4, x64.At(ax, backend.RecordReferences))
		if e.Const8(1); depth > 0 {
			e.JumpIf(x64.NotEqual, done)
			e.Op(x64.Load, 4, ax, x64.At(ax, backend.RecordComponent))
			e.target.recordOf(&e.Assembler, ax, dx)
			e.ArithConst(x64.Cmp, 4, x64.At(ax, backend.RecordDisplay+4*depth), int32(c.Component.ID))
		}
		return
	} else if c.IsArray() {
		e.ArithConst(x64.Cmp, 4, x64.R(ax), int32(c.ID))
		e.JumpIf(x64.Equal, done)
	}
	if e.target.recordOf(&e.Assembler, ax, dx); want.Depth < class.DisplayDepth {
		e.ArithConst(x64.Cmp, 4, x64.At(ax, backend.RecordDisplay+4*int32(want.Depth)), int32(c.ID))
		return
	}
	slot := backend.RecordSlots + 8*int32(want.Serial%class.RecordSlots)
	e.Op(x64.Load, 8, dx, x64.At(ax, slot)) // all at once, since two threads may each find it empty and fill it
	e.ArithConst(x64.Cmp, 4, x64.R(dx), int32(want.Serial))
	e.JumpIf(x64.NotEqual, e.Rarely(func() {
		e.MoveConst(dx, int64(want.Serial))
		e.askTable(v)
		e.fillSlot(obj, slot, want.Serial)
		e.Jump(done)
	}))
	e.Shift(x64.ShiftRight, 8, dx, 32)
	e.ArithConst(x64.Cmp, 4, x64.R(dx), int32(class.IsSubtype))
}

// fillSlot copies a table's answer, AX, to a slot of an object's record if that is empty. It sets the flags as askTable does.
func (e *emitter) fillSlot(obj x64.Reg, slot int32, serial uint32) {
	answer := x64.At(x64.SP, atTemp)
	e.Shift(x64.ShiftLeft, 8, ax, 32)
	e.MoveConst(dx, int64(serial))
	e.Arith(x64.Or, 8, ax, x64.R(dx))
	e.Op(x64.Store, 8, ax, answer)
	e.Op(x64.Load, 4, ax, field(obj, object.TypeOffset))
	e.target.recordOf(&e.Assembler, ax, dx)
	e.Op(x64.Load, 8, dx, answer)
	e.ArithConst(x64.Cmp, 8, x64.At(ax, slot), 0)
	e.Skip(x64.NotEqual, func() { e.Op(x64.Store, 8, dx, x64.At(ax, slot)) })
	e.Shift(x64.ShiftRight, 8, dx, 32)
	e.ArithConst(x64.Cmp, 4, x64.R(dx), int32(class.IsSubtype))
}

// askTable sets the flags to Equal if the record AX is a subtype of the class
// with the serial number DX. If its table does not say, Go does.
func (e *emitter) askTable(v *ssa.Value) {
	e.CallAddress(e.target.Lookup)
	e.Op(x64.Test, 4, ax, x64.R(ax))
	e.slowlyIf(x64.Equal, v)
	e.ArithConst(x64.Cmp, 4, x64.R(ax), int32(class.IsSubtype))
}

// fitsArray sets the flags to Equal if a value may be stored in an array.
func (e *emitter) fitsArray(v *ssa.Value, array, value x64.Reg) {
	done, t := e.NewLabel(), e.target
	if objects := t.VM.ObjectClass().Array(); objects != nil {
		e.ArithConst(x64.Cmp, 4, field(array, object.TypeOffset), int32(objects.ID))
		e.JumpIf(x64.Equal, done)
	}
	e.Op(x64.Test, 4, value, x64.R(value))
	e.JumpIf(x64.Equal, done)
	e.Op(x64.Load, 4, dx, field(array, object.TypeOffset))
	t.recordOf(&e.Assembler, dx, ax)
	e.Op(x64.Load, 4, dx, x64.At(dx, backend.RecordComponent))
	e.Arith(x64.Cmp, 4, dx, field(value, object.TypeOffset))
	e.JumpIf(x64.NotEqual, e.Rarely(func() {
		t.recordOf(&e.Assembler, dx, ax)
		e.Op(x64.Load, 4, ax, x64.At(dx, backend.RecordSerial))
		e.Op(x64.Store, 4, ax, x64.At(x64.SP, atTemp))
		e.Op(x64.Load, 4, ax, field(value, object.TypeOffset))
		t.recordOf(&e.Assembler, ax, dx)
		e.Op(x64.Load, 4, dx, x64.At(x64.SP, atTemp))
		e.askTable(v)
		e.JumpIf(x64.Always, done)
	}))
	e.Place(done)
}
