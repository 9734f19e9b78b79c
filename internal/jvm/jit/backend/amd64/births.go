package amd64

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// Where machine code finds a recorded mutator's world.Births.
const (
	birthCounters = int32(core.BirthsOffset + unsafe.Offsetof(world.Births{}.Counters))
	birthsLogged  = int32(core.BirthsOffset + unsafe.Offsetof(world.Births{}.Logged))
	birthLog      = int32(core.BirthsOffset + unsafe.Offsetof(world.Births{}.Log))

	counterSize    = int32(unsafe.Sizeof(world.BirthCounter{}))
	counterKey     = int32(unsafe.Offsetof(world.BirthCounter{}.Key))
	counterObjects = int32(unsafe.Offsetof(world.BirthCounter{}.Objects))
	counterBytes   = int32(unsafe.Offsetof(world.BirthCounter{}.ArrayBytes))

	birthSize    = unsafe.Sizeof(world.Birth{})
	birthObject  = int32(unsafe.Offsetof(world.Birth{}.Object))
	birthCounter = int32(unsafe.Offsetof(world.Birth{}.Counter))
)

func (t *Target) isRecorded() bool { return t.vm.Heap.Config().Watcher != nil }

// countBirth gives its site to the object at the offset in AX, and counts it. If it
// has to log the object, it goes to done with the reference in AX.
//
// Counters are dealt in turn, so the allocations of one loop have different ones.
func (e *emitter) countBirth(v *ssa.Value, done x64.Label) {
	number := 1 + int32(e.target.allocations.Add(1)%(world.BirthCounters-1))
	counter := func(field int32) x64.Operand { return x64.At(mutator, birthCounters+number*counterSize+field) }
	e.Op(x64.Load, 8, dx, x64.At(mutator, mutatorSite))
	e.Op(x64.Store, 8, dx, x64.Indexed(heap, ax, 1, 0))
	e.ArithConst(x64.Or, 8, x64.R(dx), world.BirthKey(v.Class.ID))
	e.Arith(x64.Cmp, 8, dx, counter(counterKey))
	e.JumpIf(x64.NotEqual, e.rarely(func() {
		e.Shift(x64.ShiftRight, 8, ax, 3)
		logBirth(&e.Assembler, number, dx)
		e.JumpIf(x64.Always, done)
	}))
	e.Unary(x64.Increment, 8, counter(counterObjects))
	if v.Class.IsArray() && v.Args[0].IsConst() {
		e.ArithConst(x64.Add, 8, counter(counterBytes), constantArraySize(v))
	} else if v.Class.IsArray() {
		e.Op(x64.Load, 8, dx, x64.At(mutator, mutatorCursor))
		e.Arith(x64.Sub, 8, dx, x64.R(ax))
		e.Arith(x64.Add, 8, dx, counter(counterBytes))
		e.Op(x64.Store, 8, dx, counter(counterBytes))
	}
}

// logBirth logs the reference in AX.
func logBirth(a *x64.Assembler, counter int32, scratch x64.Reg) {
	a.Op(x64.Load, 4, scratch, x64.At(mutator, birthsLogged))
	a.Unary(x64.Increment, 4, x64.At(mutator, birthsLogged))
	a.ArithConst(x64.And, 4, x64.R(scratch), world.BirthLog-1)
	a.Op(x64.Store, 4, ax, x64.Indexed(mutator, scratch, birthSize, birthLog+birthObject))
	a.Unary(x64.StoreConst, 4, x64.Indexed(mutator, scratch, birthSize, birthLog+birthCounter))
	a.Const32(counter)
}
