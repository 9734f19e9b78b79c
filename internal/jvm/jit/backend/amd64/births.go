package amd64

import (
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// countBirth gives its site to the object at the offset in AX, and counts it. If it
// has to log the object, it goes to done with the reference in AX.
func (e *emitter) countBirth(v *ssa.Value, done x64.Label) {
	number := e.target.NextBirthCounter()
	counter := func(field int32) x64.Operand {
		return x64.At(mutator, backend.BirthCounters+number*backend.CounterSize+field)
	}
	e.Op(x64.Load, 8, dx, x64.At(mutator, backend.MutatorSite))
	e.Op(x64.Store, 8, dx, x64.Indexed(heap, ax, 1, 0))
	e.ArithConst(x64.Or, 8, x64.R(dx), world.BirthKey(v.Class.ID))
	e.Arith(x64.Cmp, 8, dx, counter(backend.CounterKey))
	e.JumpIf(x64.NotEqual, e.Rarely(func() {
		e.Shift(x64.ShiftRight, 8, ax, 3)
		logBirth(&e.Assembler, number, dx)
		e.JumpIf(x64.Always, done)
	}))
	e.Unary(x64.Increment, 8, counter(backend.CounterObjects))
	if v.Class.IsArray() && v.Args[0].IsConst() {
		e.ArithConst(x64.Add, 8, counter(backend.CounterBytes), backend.ConstantArraySize(v))
	} else if v.Class.IsArray() {
		e.Op(x64.Load, 8, dx, x64.At(mutator, backend.MutatorCursor))
		e.Arith(x64.Sub, 8, dx, x64.R(ax))
		e.Arith(x64.Add, 8, dx, counter(backend.CounterBytes))
		e.Op(x64.Store, 8, dx, counter(backend.CounterBytes))
	}
}

// logBirth logs the reference in AX.
func logBirth(a *x64.Assembler, counter int32, scratch x64.Reg) {
	a.Op(x64.Load, 4, scratch, x64.At(mutator, backend.BirthsLogged))
	a.Unary(x64.Increment, 4, x64.At(mutator, backend.BirthsLogged))
	a.ArithConst(x64.And, 4, x64.R(scratch), world.BirthLog-1)
	a.Op(x64.Store, 4, ax, x64.Indexed(mutator, scratch, backend.BirthSize, backend.BirthLog+backend.BirthObject))
	a.Unary(x64.StoreConst, 4, x64.Indexed(mutator, scratch, backend.BirthSize, backend.BirthLog+backend.BirthCounter))
	a.Const32(counter)
}
