package amd64

import (
	"cmp"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Where machine code finds Go's fields.
const (
	contextStack    = int32(unsafe.Offsetof(Context{}.Stack))
	contextThread   = int32(unsafe.Offsetof(Context{}.Thread))
	contextFP       = int32(unsafe.Offsetof(Context{}.FP))
	contextAddress  = int32(unsafe.Offsetof(Context{}.Address))
	contextValue    = int32(unsafe.Offsetof(Context{}.Value))
	contextResolved = int32(unsafe.Offsetof(Context{}.Resolved))
	contextStop     = int32(unsafe.Offsetof(Context{}.Stop))
	contextSaved    = int32(unsafe.Offsetof(Context{}.saved))
	contextGoBP     = int32(unsafe.Offsetof(Context{}.goBP))

	stackLimit     = int32(unsafe.Offsetof(vm.Stack{}.Limit))
	stackCountdown = int32(unsafe.Offsetof(vm.Stack{}.Countdown))
	stackMutator   = int32(unsafe.Offsetof(vm.Stack{}.Mutator))
	stackLocks     = int32(unsafe.Offsetof(vm.Stack{}.Locks))
	locksLength    = stackLocks + 8
	locksCapacity  = stackLocks + 16
	lockSize       = unsafe.Sizeof(vm.Lock{})
	lockCount      = int32(unsafe.Offsetof(vm.Lock{}.Count))

	mutatorCursor = int32(unsafe.Offsetof(core.Mutator{}.Cursor))
	mutatorLimit  = int32(unsafe.Offsetof(core.Mutator{}.Limit))
	mutatorSite   = int32(unsafe.Offsetof(core.Mutator{}.Site))
	mutatorLog    = int32(unsafe.Offsetof(core.Mutator{}.Log))
	logMarking    = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Marking))
	logCount      = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Count))
	logOld        = mutatorLog + int32(unsafe.Offsetof(core.Mutator{}.Log.Old))

	entrySelector   = int32(unsafe.Offsetof(class.Entry{}.Selector))
	entryMachine    = int32(unsafe.Offsetof(class.Entry{}.Machine))
	entryOverridden = int32(unsafe.Offsetof(class.Entry{}.Overridden))

	recordDisplay     = int32(unsafe.Offsetof(class.Record{}.Display))
	recordDepth       = int32(unsafe.Offsetof(class.Record{}.Depth))
	recordSerial      = int32(unsafe.Offsetof(class.Record{}.Serial))
	recordComponent   = int32(unsafe.Offsetof(class.Record{}.Component))
	recordFinalizable = int32(unsafe.Offsetof(class.Record{}.Finalizable))
	recordElementSize = int32(unsafe.Offsetof(class.Record{}.ElementSize))
	recordReferences  = int32(unsafe.Offsetof(class.Record{}.References))
	recordShift       = 6

	// resolvedEntry holds, during a virtual call, what to select if the table misses.
	resolvedEntry = x64.R8
)

var _ [class.RecordSize]byte = [1 << recordShift]byte{}

func field(object x64.Reg, offset int32) x64.Operand { return x64.Indexed(heap, object, 8, offset) }

// assembleStubs returns the fields of t that it has set to offsets in the code.
func (t *Target) assembleStubs(a *x64.Assembler) (offsets []*uintptr) {
	mark := func(address *uintptr) { *address, offsets = uintptr(a.Len()), append(offsets, address) }
	const context = x64.DI
	leave := a.NewLabel()
	stop := func(why Stop) { // with the context loaded
		a.Unary(x64.StoreConst, 8, x64.At(context, contextStop))
		a.Const32(int32(why))
		a.JumpIf(x64.Always, leave)
	}

	mark(&t.start)
	t.arrive(a)
	a.Op(x64.Load, 8, ax, x64.At(context, contextAddress))
	a.Op(x64.Load, 8, dx, x64.At(frame, vm.ReturnOffset))
	wayOut := a.NewLabel()
	a.Address(x64.CX, wayOut)
	a.Arith(x64.Cmp, 8, dx, x64.R(x64.CX))
	a.Skip(x64.Equal, func() {
		a.Unary(x64.Push, 4, x64.R(dx))
		a.Unary(x64.Jump, 4, x64.R(ax))
	})
	a.Unary(x64.Call, 4, x64.R(ax)) // a real call, so that the return is predicted
	a.Place(wayOut)
	mark(&t.WayOut)
	a.Op(x64.Load, 8, context, x64.At(x64.SP, atContext))
	a.Op(x64.Store, 8, ax, x64.At(context, contextValue))
	stop(Returned)

	mark(&t.resume)
	t.arrive(a)
	a.Unary(x64.Push, 4, x64.At(context, contextAddress))
	a.Op(x64.Load, 8, ax, x64.At(context, contextValue))
	a.Op(x64.Load, 8, dx, x64.At(context, contextSaved))
	a.Op(x64.Test, 8, dx, x64.R(dx))
	a.Skip(x64.NotEqual, a.Return)
	transferRegisters(a, x64.Load, x64.LoadScalar)
	a.Return()

	a.Align(16)
	mark(&t.Interpret)
	a.Unary(x64.Pop, 4, x64.At(frame, vm.ReturnOffset))
	a.Op(x64.Load, 8, context, x64.At(x64.SP, atContext))
	a.MoveConst(ax, int64(t.space))
	a.Arith(x64.Sub, 8, dx, x64.R(ax))
	a.Op(x64.Store, 8, dx, x64.At(context, contextValue))
	a.Op(x64.Store, 8, resolvedEntry, x64.At(context, contextResolved))
	stop(Calling)

	mark(&t.wait) // DX is where to save the registers
	transferRegisters(a, x64.Store, x64.StoreScalar)
	a.Op(x64.Load, 8, context, x64.At(x64.SP, 8+atContext))
	a.Unary(x64.Pop, 4, x64.At(context, contextAddress))
	stop(Waiting)

	a.Place(leave)
	a.Op(x64.Store, 8, frame, x64.At(context, contextFP))
	a.Op(x64.Load, 8, ax, x64.At(context, contextStack))
	a.Op(x64.Store, 8, countdown, x64.At(ax, stackCountdown))
	a.Op(x64.Load, 8, x64.BP, x64.At(context, contextGoBP))
	a.Return()

	for _, stub := range []struct {
		address *uintptr
		body    func(*x64.Assembler)
	}{{&t.lookup, t.assembleLookup}, {&t.lock, assembleLock}, {&t.unlock, assembleUnlock}} {
		a.Align(16)
		mark(stub.address)
		a.Unary(x64.Push, 4, x64.R(x64.CX))
		a.Unary(x64.Push, 4, x64.R(x64.SI))
		stub.body(a)
		a.Unary(x64.Pop, 4, x64.R(x64.SI))
		a.Unary(x64.Pop, 4, x64.R(x64.CX))
		a.Return()
	}
	return offsets
}

// arrive sets the fixed registers and the words at SP, from the context in DI.
func (t *Target) arrive(a *x64.Assembler) {
	const context = x64.DI
	a.Op(x64.Store, 8, x64.BP, x64.At(context, contextGoBP))
	a.Op(x64.Store, 8, context, x64.At(x64.SP, atContext))
	a.Op(x64.Load, 8, ax, x64.At(context, contextStack))
	a.Op(x64.Store, 8, ax, x64.At(x64.SP, atStack))
	a.Op(x64.Load, 8, countdown, x64.At(ax, stackCountdown))
	a.Op(x64.Load, 8, mutator, x64.At(ax, stackMutator))
	a.Op(x64.Load, 8, ax, x64.At(ax, stackLimit))
	a.Op(x64.Store, 8, ax, x64.At(x64.SP, atLimit))
	a.MoveConst(ax, int64(uintptr(cmp.Or(t.barrier.Cards, t.barrier.Unlogged))))
	a.Op(x64.Store, 8, ax, x64.At(x64.SP, atCards))
	a.MoveConst(heap, int64(uintptr(t.vm.Heap.Memory().Base())))
	a.Op(x64.Load, 8, frame, x64.At(context, contextFP))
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
func (t *Target) assembleLookup(a *x64.Assembler) {
	const table, position = x64.CX, x64.SI
	a.Op(x64.Load, 8, table, x64.At(ax, 0))
	a.Op(x64.Store, 4, table, x64.At(x64.SP, inStub+atTemp)) // the mask
	a.Shift(x64.ShiftRight, 8, table, 32)
	a.MoveConst(ax, int64(t.space))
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

// topLock points SI past the thread's last lock, and leaves their number in AX
// and the Stack in CX. It goes to empty if there is none.
func topLock(a *x64.Assembler, empty x64.Label) {
	a.Op(x64.Load, 8, x64.CX, x64.At(x64.SP, inStub+atStack))
	a.Op(x64.Load, 8, ax, x64.At(x64.CX, locksLength))
	a.Op(x64.Load, 8, x64.SI, x64.At(x64.CX, stackLocks))
	a.Op(x64.Lea, 8, x64.SI, x64.Indexed(x64.SI, ax, lockSize, 0))
	a.ArithConst(x64.Cmp, 8, x64.R(ax), 1)
	a.JumpIf(x64.Below, empty)
	a.Arith(x64.Cmp, 4, dx, x64.At(x64.SI, -int32(lockSize)))
}

// changeLock swaps the lock bits of the object DX. It uses CX.
func changeLock(a *x64.Assembler, from, to int32) {
	a.Op(x64.Load, 8, ax, field(dx, 0))
	a.ArithConst(x64.And, 8, x64.R(ax), ^core.LockMask)
	a.Op(x64.Lea, 8, x64.CX, x64.At(ax, to))
	a.ArithConst(x64.Or, 8, x64.R(ax), from)
	a.Lock()
	a.Op(x64.CompareExchange, 8, x64.CX, field(dx, 0))
}

// assembleLock locks the object DX if that is simple, and sets the flags to Equal if so.
func assembleLock(a *x64.Assembler) {
	first, held, done := a.NewLabel(), a.NewLabel(), a.NewLabel()
	topLock(a, first)
	a.JumpIf(x64.NotEqual, first)
	a.Unary(x64.Increment, 4, x64.At(x64.SI, lockCount-int32(lockSize)))
	a.JumpIf(x64.Always, held)
	a.Place(first)
	a.Unary(x64.Increment, 8, x64.R(ax))
	a.Arith(x64.Cmp, 8, ax, x64.At(x64.CX, locksCapacity))
	a.JumpIf(x64.Above, done)
	changeLock(a, core.Unlocked, core.Locked)
	a.JumpIf(x64.NotEqual, done)
	a.Op(x64.Store, 4, dx, x64.At(x64.SI, 0))
	a.Unary(x64.StoreConst, 4, x64.At(x64.SI, lockCount))
	a.Const32(1)
	a.Op(x64.Load, 8, x64.CX, x64.At(x64.SP, inStub+atStack))
	a.Unary(x64.Increment, 8, x64.At(x64.CX, locksLength))
	a.Place(held)
	a.Arith(x64.Xor, 4, ax, x64.R(ax))
	a.Place(done)
}

// assembleUnlock is the reverse.
func assembleUnlock(a *x64.Assembler) {
	released, done := a.NewLabel(), a.NewLabel()
	count := x64.At(x64.SI, lockCount-int32(lockSize))
	topLock(a, done)
	a.JumpIf(x64.NotEqual, done)
	a.ArithConst(x64.Cmp, 4, count, 1)
	a.Skip(x64.Equal, func() {
		a.Unary(x64.Decrement, 4, count)
		a.JumpIf(x64.Always, released)
	})
	changeLock(a, core.Locked, core.Unlocked)
	a.JumpIf(x64.NotEqual, done)
	a.Op(x64.Load, 8, x64.CX, x64.At(x64.SP, inStub+atStack))
	a.Unary(x64.Decrement, 8, x64.At(x64.CX, locksLength))
	a.Place(released)
	a.Arith(x64.Xor, 4, ax, x64.R(ax))
	a.Place(done)
}
