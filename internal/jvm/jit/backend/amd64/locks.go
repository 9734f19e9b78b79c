package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// topLock points SI past the thread's last lock, and leaves their number in AX and the Stack in CX.
func topLock(a *x64.Assembler) {
	a.Op(x64.Load, 8, x64.CX, x64.At(x64.SP, inStub+atStack))
	a.Op(x64.Load, 8, ax, x64.At(x64.CX, backend.LocksLength))
	a.Op(x64.Load, 8, x64.SI, x64.At(x64.CX, backend.StackLocks))
	a.Op(x64.Lea, 8, x64.SI, x64.Indexed(x64.SI, ax, backend.LockSize, 0))
}

// findLock follows topLock. It points SI at the lock of the object DX, or else goes to none with the flags at NotEqual.
func findLock(a *x64.Assembler, none x64.Label) {
	again := a.Here()
	a.ArithConst(x64.Sub, 8, x64.R(ax), 1)
	a.JumpIf(x64.Below, none)
	a.ArithConst(x64.Sub, 8, x64.R(x64.SI), int32(backend.LockSize))
	a.Arith(x64.Cmp, 4, dx, x64.At(x64.SI, 0))
	a.JumpIf(x64.NotEqual, again)
}

// changeLock swaps the lock bits of the object DX. It uses CX.
func changeLock(a *x64.Assembler, from, to int32) {
	a.Op(x64.Load, 8, ax, field(dx, 0))
	a.ArithConst(x64.And, 8, x64.R(ax), ^object.LockMask)
	a.Op(x64.Lea, 8, x64.CX, x64.At(ax, to))
	a.ArithConst(x64.Or, 8, x64.R(ax), from)
	a.Lock()
	a.Op(x64.CompareExchange, 8, x64.CX, field(dx, 0))
}

// assembleLock locks the object DX if that is simple, and sets the flags to Equal if so.
func assembleLock(a *x64.Assembler) {
	held, done := a.NewLabel(), a.NewLabel()
	a.Op(x64.Load, 4, ax, field(dx, 0))
	a.ArithConst(x64.And, 4, x64.R(ax), object.LockMask)
	a.ArithConst(x64.Cmp, 4, x64.R(ax), object.Unlocked)
	topLock(a)
	a.Skip(x64.Equal, func() {
		findLock(a, done)
		a.Unary(x64.Increment, 4, x64.At(x64.SI, backend.LockCount))
		a.JumpIf(x64.Always, held)
	})
	a.Unary(x64.Increment, 8, x64.R(ax))
	a.Arith(x64.Cmp, 8, ax, x64.At(x64.CX, backend.LocksCapacity))
	a.JumpIf(x64.Above, done)
	changeLock(a, object.Unlocked, object.Locked)
	a.JumpIf(x64.NotEqual, done)
	a.Op(x64.Store, 4, dx, x64.At(x64.SI, 0))
	a.Unary(x64.StoreConst, 4, x64.At(x64.SI, backend.LockCount))
	a.Const32(1)
	a.Op(x64.Load, 8, x64.CX, x64.At(x64.SP, inStub+atStack))
	a.Unary(x64.Increment, 8, x64.At(x64.CX, backend.LocksLength))
	a.Place(held)
	a.Arith(x64.Xor, 4, ax, x64.R(ax))
	a.Place(done)
}

// assembleUnlock is the reverse.
func assembleUnlock(a *x64.Assembler) {
	released, done := a.NewLabel(), a.NewLabel()
	count := x64.At(x64.SI, backend.LockCount)
	topLock(a)
	findLock(a, done)
	a.ArithConst(x64.Cmp, 4, count, 1)
	a.Skip(x64.Equal, func() {
		a.Unary(x64.Decrement, 4, count)
		a.JumpIf(x64.Always, released)
	})
	a.Unary(x64.Increment, 8, x64.R(ax))
	a.Arith(x64.Cmp, 8, ax, x64.At(x64.CX, backend.LocksLength))
	a.JumpIf(x64.NotEqual, done) // it is not the last
	changeLock(a, object.Locked, object.Unlocked)
	a.JumpIf(x64.NotEqual, done)
	a.Op(x64.Load, 8, x64.CX, x64.At(x64.SP, inStub+atStack))
	a.Unary(x64.Decrement, 8, x64.At(x64.CX, backend.LocksLength))
	a.Place(released)
	a.Arith(x64.Xor, 4, ax, x64.R(ax))
	a.Place(done)
}
