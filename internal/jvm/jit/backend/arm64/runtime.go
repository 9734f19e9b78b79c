package arm64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) TakeObject(r a64.Reg) { e.Move(4, r, t0) }

func (e *emitter) JumpIfFinalizable(v *ssa.Value, args []a64.Reg, slow a64.Label) {
	e.typeID(t0, v, args, 0)
	e.recordOf(t0, t0)
	e.Load(1, t0, a64.At(t0, backend.RecordFinalizable))
	e.JumpIfZero(a64.NotEqual, 4, t0, slow)
}

func (e *emitter) CallOnObject(stub uintptr, obj a64.Reg, slow a64.Label) {
	e.Move(4, t1, obj)
	e.CallAddress(stub)
	e.JumpIf(a64.NotEqual, slow)
}

var (
	cursor = a64.At(mutator, backend.MutatorCursor)
	site   = a64.At(mutator, backend.MutatorSite)
)

// reserve moves the cursor to end, unless that is past the buffer.
func (a *assembler) reserve(end, scratch a64.Reg, full a64.Label) {
	a.Load(8, scratch, a64.At(mutator, backend.MutatorLimit))
	a.Compare(8, end, scratch)
	a.JumpIf(a64.Above, full)
	a.Store(8, end, cursor)
}

// padArray adds an array's header to the end of its elements, and rounds up.
func (a *assembler) padArray(end a64.Reg) {
	a.OpConst(a64.Add, 8, end, end, object.ElementsOffset+7)
	a.OpConst(a64.And, 8, end, end, ^7)
}

// Allocate bumps through the buffer, which is zeroed, and leaves the object in t0.
func (e *emitter) Allocate(v *ssa.Value, args []a64.Reg, slow, done a64.Label) {
	const start, end, address = t0, t1, decoded // the label at the end makes that stale
	c, header := v.Class, int64(v.Class.ID)
	isFixed := !c.IsArray() || v.Args[0].IsConst()
	e.Load(8, start, cursor)
	switch {
	case !c.IsArray():
		e.OpConst(a64.Add, 8, end, start, int64(c.Size))
	case isFixed:
		e.OpConst(a64.Add, 8, end, start, int64(backend.ConstantArraySize(v)))
		header |= v.Args[0].Aux << 32
	default:
		e.AddScaled(end, start, args[0], c.Component.Kind.Size())
		e.padArray(end)
	}
	e.reserve(end, t2, slow)
	e.Op(a64.Add, 8, address, heap, start)
	e.storeConst(8, header, a64.At(address, object.TypeOffset), t2)
	if !isFixed {
		e.Store(4, args[0], a64.At(address, object.LengthOffset))
	}
	if e.target.IsRecorded() {
		e.Op(a64.Sub, 8, t1, end, start)
		e.countBirth(c, done)
	}
	e.OpConst(a64.ShiftRight, 8, t0, start, 3)
}

// countBirth gives its site to the object of t1 bytes at the offset t0, and counts it.
// If it has to log the object, it goes to done with the reference in t0.
func (e *emitter) countBirth(c *class.Class, done a64.Label) {
	const scratch = decoded
	number := e.target.NextBirthCounter()
	counter := func(field int32) a64.Operand {
		return a64.At(mutator, backend.BirthCounters+number*backend.CounterSize+field)
	}
	e.Load(8, t2, site)
	e.Store(8, t2, a64.Indexed(heap, t0))
	e.OpConst(a64.Or, 8, t2, t2, int64(world.BirthKey(c.ID)))
	e.Load(8, scratch, counter(backend.CounterKey))
	e.Compare(8, t2, scratch)
	e.JumpIf(a64.NotEqual, e.Rarely(func() {
		e.OpConst(a64.ShiftRight, 8, t0, t0, 3)
		e.logBirth(number, t1, t2)
		e.Jump(done)
	}))
	e.increase(8, counter(backend.CounterObjects), 1, scratch)
	if c.IsArray() {
		e.Load(8, scratch, counter(backend.CounterBytes))
		e.Op(a64.Add, 8, scratch, scratch, t1)
		e.Store(8, scratch, counter(backend.CounterBytes))
	}
}

// logBirth logs the reference in t0.
func (a *assembler) logBirth(counter int32, entry, scratch a64.Reg) {
	logged := a64.At(mutator, backend.BirthsLogged)
	a.Load(4, entry, logged)
	a.OpConst(a64.Add, 4, scratch, entry, 1)
	a.Store(4, scratch, logged)
	a.OpConst(a64.And, 4, entry, entry, world.BirthLog-1)
	a.AddScaled(entry, mutator, entry, backend.BirthSize)
	a.Store(4, t0, a64.At(entry, backend.BirthLog+backend.BirthObject))
	a.storeConst(4, int64(counter), a64.At(entry, backend.BirthLog+backend.BirthCounter), scratch)
}
