package arm64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
)

// What the stubs of locks keep in registers.
const (
	locked    = t1 // the object
	lockStack = x0
	pastLocks = x1
)

var (
	locksLength = a64.At(lockStack, backend.LocksLength)
	lockCount   = a64.At(pastLocks, backend.LockCount)
)

// topLock leaves the number of the thread's locks in t0.
func (a *assembler) topLock() {
	a.Load(8, lockStack, a64.At(context, backend.ContextStack))
	a.Load(8, t0, locksLength)
	a.Load(8, pastLocks, a64.At(lockStack, backend.StackLocks))
	a.AddScaled(pastLocks, pastLocks, t0, backend.LockSize)
}

// findLock follows topLock. It points pastLocks at the object's lock, or else goes to none with the flags at NotEqual.
func (a *assembler) findLock(none a64.Label) {
	again := a.Here()
	a.OpConst(a64.SubFlags, 8, t0, t0, 1)
	a.JumpIf(a64.Below, none)
	a.OpConst(a64.Sub, 8, pastLocks, pastLocks, int64(backend.LockSize))
	a.Load(4, x2, a64.At(pastLocks, 0))
	a.Compare(4, x2, locked)
	a.JumpIf(a64.NotEqual, again)
}

// changeLock swaps the object's lock bits, or else goes to failed with the flags at NotEqual.
func (a *assembler) changeLock(from, to int64, failed a64.Label) {
	a.decode(decoded, locked)
	a.Load(8, t0, a64.At(decoded, 0))
	a.OpConst(a64.And, 8, t0, t0, ^object.LockMask)
	a.OpConst(a64.Add, 8, x2, t0, from)
	a.OpConst(a64.Add, 8, x3, t0, to)
	a.compareAndSwap(8, t0, decoded, x2, x3)
	a.JumpIf(a64.NotEqual, failed)
}

// lock locks the object if that is simple, and sets the flags to Equal if so.
func (a *assembler) lock() {
	done := a.NewLabel()
	a.topLock()
	a.decode(decoded, locked)
	a.Load(8, x2, a64.At(decoded, 0))
	a.OpConst(a64.And, 8, x2, x2, object.LockMask)
	a.CompareConst(8, x2, object.Unlocked)
	a.Skip(a64.Equal, func() {
		a.findLock(done)
		a.increase(4, lockCount, 1, t0)
		a.Jump(done)
	})
	a.OpConst(a64.Add, 8, t0, t0, 1)
	a.Load(8, x2, a64.At(lockStack, backend.LocksCapacity))
	a.Compare(8, t0, x2)
	a.JumpIf(a64.Above, done)
	a.changeLock(object.Unlocked, object.Locked, done)
	a.Store(4, locked, a64.At(pastLocks, 0))
	a.storeConst(4, 1, lockCount, t0)
	a.increase(8, locksLength, 1, t0)
	a.Place(done)
}

// unlock is the reverse.
func (a *assembler) unlock() {
	done := a.NewLabel()
	a.topLock()
	a.findLock(done)
	a.Load(4, x2, lockCount)
	a.OpConst(a64.SubFlags, 4, x2, x2, 1)
	a.Skip(a64.Equal, func() {
		a.Store(4, x2, lockCount)
		a.succeed()
		a.Jump(done)
	})
	a.Load(8, x2, locksLength)
	a.OpConst(a64.Add, 8, t0, t0, 1)
	a.Compare(8, t0, x2)
	a.JumpIf(a64.NotEqual, done) // it is not the last
	a.changeLock(object.Locked, object.Unlocked, done)
	a.increase(8, locksLength, -1, t0)
	a.Place(done)
}
