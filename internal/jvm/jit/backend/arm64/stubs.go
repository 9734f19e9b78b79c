package arm64

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
)

// AssembleStubs implements [backend.Processor].
func (p Processor) AssembleStubs(t *backend.Target) backend.Image {
	a := &assembler{Processor: p, target: t}
	mark := func(address *uintptr) { *address = uintptr(a.Len()) }
	note := func(r a64.Reg, field int32) { a.Store(8, r, a64.At(context, field)) }

	mark(&t.Starting)
	wayOut := a.NewLabel()
	a.arrive()
	a.Load(8, t0, a64.At(context, backend.ContextAddress))
	a.Load(8, a64.Link, returnAddress)
	a.Address(t1, wayOut)
	a.Compare(8, a64.Link, t1)
	a.Move(8, t1, space) // the entry that stands for none
	a.Skip(a64.Equal, func() { a.JumpTo(t0) })
	a.CallTo(t0) // a real call, so that the return is predicted
	a.Place(wayOut)
	mark(&t.WayOut)
	note(t0, backend.ContextValue)
	a.stopWith(backend.Returned)

	mark(&t.Resuming)
	resuming, restored := a.Here(), a.NewLabel()
	a.arrive()
	a.Load(8, t1, a64.At(context, backend.ContextSaved))
	a.JumpIfZero(a64.Equal, 8, t1, restored)
	a.transferRegisters(a64.Load, a64.LoadVector)
	a.Place(restored)
	a.Load(8, t0, a64.At(context, backend.ContextValue))
	a.Load(8, t1, a64.At(context, backend.ContextAddress))
	a.JumpTo(t1)

	mark(&t.Interpret)
	a.Store(8, a64.Link, returnAddress)
	a.Op(a64.Sub, 8, t0, t1, space)
	note(t0, backend.ContextValue)
	a.OpConst(a64.Add, 8, t1, t1, int64(backend.EntryLeaf))
	a.Ordered(a64.LoadAcquire, 4, t1, t1)
	a.CompareConst(4, t1, 0)
	a.Skip(a64.Equal, func() {
		const stubArgument = 16 // of enter
		a.Store(4, t1, a64.At(context, backend.ContextLeaf))
		a.Address(t0, resuming)
		a.Store(8, t0, a64.At(a64.SP, stubArgument))
		a.depart()
		a.MoveConst(t0, int64(backend.LeafCaller()))
		a.JumpTo(t0)
	})
	note(resolvedEntry, backend.ContextResolved)
	a.stopWith(backend.Calling)

	mark(&t.Diverted)
	a.OpConst(a64.Sub, 8, t1, a64.Link, a64.CallSize)
	note(t1, backend.ContextAddress)
	note(t0, backend.ContextValue)
	a.stopWith(backend.Diverted)

	mark(&t.Fault)
	a.Op(a64.Sub, 8, t1, t1, space)
	note(t1, backend.ContextValue)
	note(a64.Link, backend.ContextAddress)
	a.Move(8, t1, limit)
	a.transferRegisters(a64.Store, a64.StoreVector)
	a.stopWith(backend.Faulted)

	mark(&t.Wait) // t1 is where to save the registers
	a.transferRegisters(a64.Store, a64.StoreVector)
	note(a64.Link, backend.ContextAddress)
	a.stopWith(backend.Waiting)

	for _, stub := range []struct {
		address *uintptr
		body    func()
	}{{&t.Claim, a.claim}, {&t.Lookup, a.lookUpSubtype}, {&t.Lock, a.lock}, {&t.Unlock, a.unlock}} {
		const saved = -48 // from SP, below what Go keeps there
		a.Align(16)
		mark(stub.address)
		a.Pair(a64.Store, x0, x1, a64.SP, saved)
		a.Pair(a64.Store, x2, x3, a64.SP, saved+16)
		stub.body()
		a.Pair(a64.Load, x0, x1, a64.SP, saved)
		a.Pair(a64.Load, x2, x3, a64.SP, saved+16)
		a.Return()
	}
	return a
}

// arrive sets the fixed registers, from the context in X0.
func (a *assembler) arrive() {
	t := a.target
	base := uintptr(t.VM.Heap.Memory().Base()) // of a page, and so of a card
	a.Move(8, context, x0)
	a.Store(8, a64.Link, a64.At(context, backend.ContextGoFrame))
	a.Load(8, frame, a64.At(context, backend.ContextFP))
	a.Load(8, t0, a64.At(context, backend.ContextStack))
	a.Load(8, countdown, a64.At(t0, backend.StackCountdown))
	a.Load(8, mutator, a64.At(t0, backend.StackMutator))
	a.Load(8, limit, a64.At(t0, backend.StackLimit))
	a.MoveConst(heap, int64(base))
	a.MoveConst(space, int64(t.Space))
	a.MoveConst(cards, int64(uintptr(t.Barrier.Cards)-base>>barrier.CardShift))
}

// stopWith returns to Go.
func (a *assembler) stopWith(why backend.Stop) {
	a.storeConst(8, int64(why), a64.At(context, backend.ContextStop), t0)
	a.depart()
	a.Return()
}

// depart is the reverse of arrive.
func (a *assembler) depart() {
	a.Store(8, frame, a64.At(context, backend.ContextFP))
	a.Load(8, t0, a64.At(context, backend.ContextStack))
	a.Store(8, countdown, a64.At(t0, backend.StackCountdown))
	a.Load(8, a64.Link, a64.At(context, backend.ContextGoFrame))
}

// transferRegisters moves each register to or from its word at t1.
func (a *assembler) transferRegisters(general, vector a64.Access) {
	for r := a64.Reg(0); r < firstVector; r += 2 {
		a.Pair(general, r, r+1, t1, 8*int32(r))
		a.Pair(vector, firstVector+r, firstVector+r+1, t1, 8*int32(firstVector+r))
	}
}

// lookUpSubtype finds the key t1 in the table of the record t0, and leaves its value, or 0, in t0.
func (a *assembler) lookUpSubtype() {
	a.lookup(x0, t0, t1, x1, x2)
	a.Move(8, t0, x0)
}

// succeed sets the flags to Equal.
func (a *assembler) succeed() { a.Compare(4, a64.Zero, a64.Zero) }

// claim logs the slot t0 for the coalescing barrier. It sets the flags to Equal unless the
// log is full. Clearing the bit releases, so the old value is read before any thread replaces it.
func (a *assembler) claim() {
	const slot, old, count, address, bit, found = t0, x0, x1, x2, x3, t1
	a.Load(8, count, logCount)
	a.CompareConst(8, count, barrier.LogSize-1)
	a.Skip(a64.Above, func() {
		a.Load(4, old, a64.Indexed(heap, slot))
		a.unloggedWord(address, found, slot)
		a.MoveConst(bit, 1)
		a.Op(a64.ShiftLeft, 4, bit, bit, found)
		a.update(a64.FetchClear, 4, found, address, bit)
		a.Op(a64.AndFlags, 4, a64.Zero, found, bit)
		a.Skip(a64.Equal, func() {
			a.AddScaled(address, mutator, count, 8)
			a.Store(8, slot, a64.At(address, backend.LogSlots))
			a.logOld(old, count, address)
			a.succeed()
		})
	})
}
