package arm64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) typeID(r a64.Reg, v *ssa.Value, args []a64.Reg, arg int) {
	e.Load(4, r, e.field(v.Args[arg], args[arg], object.TypeOffset))
}

func (e *emitter) TypeOrCheck(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	switch v.Op {
	case ssa.Mirror:
		e.MoveConst(t0, int64(e.target.Owners)+object.RefSize*int64(v.Class.ID))
		e.Load(4, r, a64.At(t0, 0))
	case ssa.ClassOf:
		e.MoveConst(t0, int64(e.target.Owners))
		e.Load(4, r, a64.Scaled(t0, args[0]))
	case ssa.TypeID:
		e.typeID(r, v, args, 0)
	case ssa.Length:
		e.Load(4, r, e.field(v.Args[0], args[0], object.LengthOffset))
	case ssa.CurrentThread:
		e.Load(4, r, e.threadWord(t0, 0))
	case ssa.InstanceOf:
		done := e.NewLabel()
		if !v.Args[0].NonNull {
			e.CompareConst(4, args[0], 1)
			e.JumpIf(a64.Below, done) // with the flags at NotEqual
		}
		e.isInstance(v, args, done)
		e.SetIf(a64.Equal, r)
	case ssa.Guard:
		e.jumpWhen(false, v, args, e.Leaving(v))
	case ssa.CheckNull:
		e.JumpIfZero(a64.Equal, 4, args[0], e.Leaving(v))
	default:
		e.JumpIf(e.passes(v, args).Not(), e.Leaving(v))
	}
}

// threadWord returns a word of the thread, by its offset from [vm.Stack.CurrentThread].
func (a *assembler) threadWord(scratch a64.Reg, offset int32) a64.Operand {
	a.Load(8, scratch, a64.At(context, backend.ContextThread))
	return a64.At(scratch, offset)
}

// passes sets the flags for a check, and returns when it has passed.
func (e *emitter) passes(v *ssa.Value, args []a64.Reg) a64.Cond {
	switch x := args[0]; v.Op {
	case ssa.CheckBounds:
		switch {
		case v.Args[1].IsConst():
			e.CompareConst(4, x, v.Args[1].Aux)
		case v.Args[0].IsConst():
			e.CompareConst(4, args[1], v.Args[0].Aux)
			return a64.Above
		default:
			e.Compare(4, x, args[1])
		}
		return a64.Below
	case ssa.CheckClass:
		e.typeID(t0, v, args, 0)
		e.CompareConst(4, t0, int64(v.Class.ID))
	case ssa.CheckCast:
		done := e.NewLabel()
		if !v.NonNull {
			e.CompareConst(4, x, 0)
			e.JumpIf(a64.Equal, done)
		}
		e.isInstance(v, args, done)
	default:
		e.fitsArray(v, args)
	}
	return a64.Equal
}

// isInstance sets the flags to Equal if v's object is of its class, and then places done.
func (e *emitter) isInstance(v *ssa.Value, args []a64.Reg, done a64.Label) {
	c, want := v.Class, e.target.VM.Classes.Space.Record(v.Class.ID)
	defer e.Place(done)
	e.typeID(t0, v, args, 0)
	if v.NoSubclass || backend.HasNoSubtypes(c) {
		e.CompareConst(4, t0, int64(c.ID))
		return
	} else if depth, ok := e.target.ComponentDepth(c); ok {
		e.recordOf(t1, t0)
		e.Load(1, t0, a64.At(t1, backend.RecordReferences))
		if e.CompareConst(4, t0, 1); depth > 0 {
			e.JumpIf(a64.NotEqual, done)
			e.Load(4, t0, a64.At(t1, backend.RecordComponent))
			e.recordOf(t0, t0)
			e.Load(4, t0, a64.At(t0, backend.RecordDisplay+4*depth))
			e.CompareConst(4, t0, int64(c.Component.ID))
		}
		return
	} else if c.IsArray() {
		e.CompareConst(4, t0, int64(c.ID))
		e.JumpIf(a64.Equal, done)
	}
	if e.recordOf(t0, t0); want.Depth < class.DisplayDepth {
		e.Load(4, t0, a64.At(t0, backend.RecordDisplay+4*int32(want.Depth)))
		e.CompareConst(4, t0, int64(c.ID))
		return
	}
	slot := backend.RecordSlots + 8*int32(want.Serial%class.RecordSlots)
	e.Load(8, t1, a64.At(t0, slot))
	e.CompareConst(4, t1, int64(want.Serial))
	e.JumpIf(a64.NotEqual, e.Rarely(func() {
		e.MoveConst(t1, int64(want.Serial))
		e.askTable(v)
		e.typeID(t1, v, args, 0)
		e.recordOf(t1, t1)
		e.Load(8, t2, a64.At(t1, slot))
		e.JumpIfZero(a64.NotEqual, 8, t2, done)
		e.MoveConst(t2, int64(want.Serial))
		e.AddScaled(t2, t2, t0, 1<<32)
		e.Store(8, t2, a64.At(t1, slot))
		e.Jump(done)
	}))
	e.OpConst(a64.ShiftRight, 8, t1, t1, 32)
	e.CompareConst(4, t1, int64(class.IsSubtype))
}

// askTable sets the flags to Equal if the record t0 is a subtype of the class
// with the serial number t1. If its table does not say, Go does. The answer is in t0.
func (e *emitter) askTable(v *ssa.Value) {
	e.CallAddress(e.target.Lookup)
	e.CompareConst(4, t0, 0)
	e.slowlyIf(a64.Equal, v)
	e.CompareConst(4, t0, int64(class.IsSubtype))
}

// fitsArray sets the flags to Equal if a value may be stored in an array.
func (e *emitter) fitsArray(v *ssa.Value, args []a64.Reg) {
	done := e.NewLabel()
	e.typeID(t1, v, args, 0)
	if objects := e.target.VM.ObjectClass().Array(); objects != nil {
		e.CompareConst(4, t1, int64(objects.ID))
		e.JumpIf(a64.Equal, done)
	}
	e.CompareConst(4, args[1], 0)
	e.JumpIf(a64.Equal, done)
	e.recordOf(t1, t1)
	e.Load(4, t1, a64.At(t1, backend.RecordComponent))
	e.typeID(t0, v, args, 1)
	e.Compare(4, t0, t1)
	e.JumpIf(a64.NotEqual, e.Rarely(func() {
		e.recordOf(t0, t0)
		e.recordOf(t1, t1)
		e.Load(4, t1, a64.At(t1, backend.RecordSerial))
		e.askTable(v)
		e.Jump(done)
	}))
	e.Place(done)
}
