package amd64

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// AssembleStubs implements [backend.Processor].
func (p Processor) AssembleStubs(shared *backend.Target) backend.Image {
	t, a := target{shared, p}, &x64.Assembler{Level: p.Level}
	mark := func(address *uintptr) { *address = uintptr(a.Len()) }
	const context = x64.DI
	leave := a.NewLabel()
	stop := func(why backend.Stop) { // with the context loaded
		a.Unary(x64.StoreConst, 8, x64.At(context, backend.ContextStop))
		a.Const32(int32(why))
		a.JumpIf(x64.Always, leave)
	}

	mark(&t.Starting)
	t.arrive(a)
	a.Op(x64.Load, 8, ax, x64.At(context, backend.ContextAddress))
	a.MoveConst(dx, int64(t.Space)) // the entry that stands for none
	wayOut := a.NewLabel()
	a.Address(x64.CX, wayOut)
	a.Arith(x64.Cmp, 8, x64.CX, x64.At(frame, vm.ReturnOffset))
	a.Skip(x64.Equal, func() {
		a.Unary(x64.Push, 4, x64.At(frame, vm.ReturnOffset))
		a.Unary(x64.Jump, 4, x64.R(ax))
	})
	a.Unary(x64.Call, 4, x64.R(ax)) // a real call, so that the return is predicted
	a.Place(wayOut)
	mark(&t.WayOut)
	a.Op(x64.Load, 8, context, x64.At(x64.SP, atContext))
	a.Op(x64.Store, 8, ax, x64.At(context, backend.ContextValue))
	stop(backend.Returned)

	resuming := a.Here()
	mark(&t.Resuming)
	t.arrive(a)
	a.Unary(x64.Push, 4, x64.At(context, backend.ContextAddress))
	a.Op(x64.Load, 8, ax, x64.At(context, backend.ContextValue))
	a.Op(x64.Load, 8, dx, x64.At(context, backend.ContextSaved))
	a.Op(x64.Test, 8, dx, x64.R(dx))
	a.Skip(x64.NotEqual, a.Return)
	transferRegisters(a, x64.Load, x64.LoadScalar)
	a.Return()

	a.Align(16)
	mark(&t.Interpret)
	a.Unary(x64.Pop, 4, x64.At(frame, vm.ReturnOffset))
	a.Op(x64.Load, 8, context, x64.At(x64.SP, atContext))
	a.Op(x64.Load, 4, x64.CX, x64.At(dx, backend.EntryLeaf))
	a.MoveConst(ax, int64(t.Space))
	a.Arith(x64.Sub, 8, dx, x64.R(ax))
	a.Op(x64.Store, 8, dx, x64.At(context, backend.ContextValue))
	a.Op(x64.Test, 4, x64.CX, x64.R(x64.CX))
	a.Skip(x64.Equal, func() {
		const stubArgument = 16 // of enter
		a.Op(x64.Store, 4, x64.CX, x64.At(context, backend.ContextLeaf))
		a.Address(ax, resuming)
		a.Op(x64.Store, 8, ax, x64.At(x64.SP, stubArgument))
		depart(a)
		a.MoveConst(ax, int64(backend.LeafCaller()))
		a.Unary(x64.Jump, 4, x64.R(ax))
	})
	a.Op(x64.Store, 8, resolvedEntry, x64.At(context, backend.ContextResolved))
	stop(backend.Calling)

	mark(&t.Diverted)
	a.Op(x64.Load, 8, context, x64.At(x64.SP, 8+atContext))
	a.Unary(x64.Pop, 4, x64.At(context, backend.ContextAddress))
	a.ArithConst(x64.Sub, 8, x64.At(context, backend.ContextAddress), callSize)
	a.Op(x64.Store, 8, ax, x64.At(context, backend.ContextValue))
	stop(backend.Diverted)

	mark(&t.Fault)
	a.MoveConst(ax, int64(t.Space))
	a.Arith(x64.Sub, 8, dx, x64.R(ax))
	a.Op(x64.Load, 8, ax, x64.At(x64.SP, 8+atContext))
	a.Op(x64.Store, 8, dx, x64.At(ax, backend.ContextValue))
	a.Unary(x64.Pop, 4, x64.At(ax, backend.ContextAddress))
	a.Op(x64.Load, 8, dx, x64.At(x64.SP, atLimit))
	transferRegisters(a, x64.Store, x64.StoreScalar)
	a.Move(8, context, ax)
	stop(backend.Faulted)

	mark(&t.Wait) // DX is where to save the registers
	transferRegisters(a, x64.Store, x64.StoreScalar)
	a.Op(x64.Load, 8, context, x64.At(x64.SP, 8+atContext))
	a.Unary(x64.Pop, 4, x64.At(context, backend.ContextAddress))
	stop(backend.Waiting)

	a.Place(leave)
	depart(a)
	a.Return()

	for _, stub := range []struct {
		address *uintptr
		body    func(*x64.Assembler)
	}{{&t.Claim, assembleClaim}, {&t.Lookup, t.assembleLookup}, {&t.Lock, assembleLock}, {&t.Unlock, assembleUnlock}} {
		a.Align(16)
		mark(stub.address)
		a.Unary(x64.Push, 4, x64.R(x64.CX))
		a.Unary(x64.Push, 4, x64.R(x64.SI))
		stub.body(a)
		a.Unary(x64.Pop, 4, x64.R(x64.SI))
		a.Unary(x64.Pop, 4, x64.R(x64.CX))
		a.Return()
	}
	return a
}

// arrive sets the fixed registers and the words at SP, from the context in DI.
func (t target) arrive(a *x64.Assembler) {
	const context = x64.DI
	a.Op(x64.Store, 8, x64.BP, x64.At(context, backend.ContextGoFrame))
	a.Op(x64.Store, 8, context, x64.At(x64.SP, atContext))
	a.Op(x64.Load, 8, ax, x64.At(context, backend.ContextStack))
	a.Op(x64.Store, 8, ax, x64.At(x64.SP, atStack))
	a.Op(x64.Load, 8, countdown, x64.At(ax, backend.StackCountdown))
	a.Op(x64.Load, 8, mutator, x64.At(ax, backend.StackMutator))
	a.Op(x64.Load, 8, ax, x64.At(ax, backend.StackLimit))
	a.Op(x64.Store, 8, ax, x64.At(x64.SP, atLimit))
	table := func(at int32, address unsafe.Pointer) {
		if address != nil {
			a.MoveConst(ax, int64(uintptr(address)))
			a.Op(x64.Store, 8, ax, x64.At(x64.SP, at))
		}
	}
	table(atCards, t.Barrier.Cards)
	table(atUnlogged, t.Barrier.Unlogged)
	a.MoveConst(heap, int64(uintptr(t.VM.Heap.Memory().Base())))
	a.Op(x64.Load, 8, frame, x64.At(context, backend.ContextFP))
}

// depart is the reverse.
func depart(a *x64.Assembler) {
	const context = x64.DI
	a.Op(x64.Store, 8, frame, x64.At(context, backend.ContextFP))
	a.Op(x64.Load, 8, ax, x64.At(context, backend.ContextStack))
	a.Op(x64.Store, 8, countdown, x64.At(ax, backend.StackCountdown))
	a.Op(x64.Load, 8, x64.BP, x64.At(context, backend.ContextGoFrame))
}

func transferRegisters(a *x64.Assembler, general x64.Insn, float x64.Scalar) {
	for _, r := range machine.General {
		a.Op(general, 8, r, x64.At(dx, 8*int32(r)))
	}
	for _, r := range machine.Float {
		a.Scalar(float, true, 4, r, x64.X0, x64.At(dx, 8*int32(r)))
	}
}

// inStub is how much deeper SP is inside the stubs below: a return address, CX and SI.
const inStub = 24

// assembleLookup finds the key DX in the table of the record at AX, and leaves
// its value, or 0, in AX.
func (t target) assembleLookup(a *x64.Assembler) {
	const table, position = x64.CX, x64.SI
	a.Op(x64.Load, 8, table, x64.At(ax, 0))
	a.Op(x64.Store, 4, table, x64.At(x64.SP, inStub+atTemp)) // the mask
	a.Shift(x64.ShiftRight, 8, table, 32)
	a.MoveConst(ax, int64(t.Space))
	a.Arith(x64.Add, 8, table, x64.R(ax))
	a.Op(x64.Lea, 4, position, x64.At(dx, -1))
	again := a.Here()
	a.Unary(x64.Increment, 4, x64.R(position))
	a.Arith(x64.And, 4, position, x64.At(x64.SP, inStub+atTemp))
	a.Op(x64.Load, 8, ax, x64.Indexed(table, position, 8, 0))
	a.Arith(x64.Cmp, 4, ax, x64.R(dx))
	a.Skip(x64.Equal, func() {
		a.Op(x64.Test, 8, ax, x64.R(ax))
		a.JumpIf(x64.NotEqual, again)
	})
	a.Shift(x64.ShiftRight, 8, ax, 32)
}

// assembleClaim logs the slot AX, counted in references, for the coalescing
// barrier. It sets the flags to Equal unless the log is full.
func assembleClaim(a *x64.Assembler) {
	const old, word = x64.CX, x64.SI
	done := a.NewLabel()
	a.ArithConst(x64.Cmp, 8, x64.At(mutator, backend.LogCount), barrier.LogSize-1)
	a.JumpIf(x64.Above, done)
	a.Op(x64.Load, 4, old, x64.Indexed(heap, ax, object.RefSize, 0))
	a.Move(8, word, ax)
	a.Shift(x64.ShiftRight, 8, word, barrier.UnloggedShift-2)
	a.Shift(x64.ShiftLeft, 8, word, 2)
	a.Arith(x64.Add, 8, word, x64.At(x64.SP, inStub+atUnlogged))
	a.Move(4, dx, ax)
	a.ArithConst(x64.And, 4, x64.R(dx), 31)
	a.Lock()
	a.Op(x64.BitClear, 4, dx, x64.At(word, 0))
	a.Skip(x64.AboveEqual, func() {
		a.Op(x64.Load, 8, dx, x64.At(mutator, backend.LogCount))
		a.Op(x64.Store, 4, old, x64.Indexed(mutator, dx, object.RefSize, backend.LogOld))
		a.Shift(x64.ShiftLeft, 8, ax, 2)
		a.Op(x64.Store, 8, ax, x64.Indexed(mutator, dx, 8, backend.LogSlots))
		a.Unary(x64.Increment, 8, x64.At(mutator, backend.LogCount))
	})
	a.Arith(x64.Xor, 4, ax, x64.R(ax))
	a.Place(done)
}
