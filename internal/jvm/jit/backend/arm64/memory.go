package arm64

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (e *emitter) Access(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	switch v.Op {
	case ssa.Load, ssa.LoadElement:
		if v.Volatile {
			e.acquire(v.Memory, r, e.pointer(v, args))
		} else {
			e.load(v.Memory, r, e.address(v, args))
		}
	case ssa.Store, ssa.StoreElement:
		e.storeWithBarrier(v, args)
	case ssa.Fence:
		switch {
		case v.Volatile || v.Order == ssa.Release:
			e.Fence(a64.Full)
		case v.Order == ssa.Acquire:
			e.Fence(a64.AfterLoads)
		default:
			e.Yield()
		}
	case ssa.LoadSite:
		e.Load(8, r, a64.At(mutator, backend.MutatorSite))
	case ssa.StoreSite:
		e.Store(8, args[0], a64.At(mutator, backend.MutatorSite))
	default:
		e.raw(v, r, args)
	}
}

// locate returns a register and an offset that add up to what a load or store means. For an element it uses t0.
func (e *emitter) locate(v *ssa.Value, args []a64.Reg) (a64.Reg, int32) {
	e.field(v.Args[0], args[0], 0)
	if offset, ok := backend.FixedOffset(v); ok {
		return decoded, offset
	}
	e.AddScaled(t0, decoded, args[len(args)-1], v.Memory.Size())
	return t0, object.ElementsOffset
}

func (e *emitter) address(v *ssa.Value, args []a64.Reg) a64.Operand { return a64.At(e.locate(v, args)) }

// pointer leaves the whole address in t0.
func (e *emitter) pointer(v *ssa.Value, args []a64.Reg) a64.Reg {
	base, offset := e.locate(v, args)
	e.OpConst(a64.Add, 8, t0, base, int64(offset))
	return t0
}

// acquire uses t1 for a float, and so does release.
func (e *emitter) acquire(k class.Kind, r, address a64.Reg) {
	if k.IsFloat() {
		e.Ordered(a64.LoadAcquire, k.Size(), t1, address)
		e.Convert(a64.FromBits, k.Size(), k.Size(), r, t1)
	} else if e.Ordered(a64.LoadAcquire, k.Size(), r, address); isSigned(k) {
		e.Extend(true, k.Size(), 4, r, r)
	}
}

func (e *emitter) release(k class.Kind, r, address a64.Reg) {
	if k.IsFloat() {
		e.Convert(a64.ToBits, k.Size(), k.Size(), t1, r)
		r = t1
	}
	e.Ordered(a64.StoreRelease, k.Size(), r, address)
}

func (e *emitter) write(k class.Kind, r a64.Reg, to a64.Operand) {
	if k.IsFloat() {
		e.spill(k, r, to)
	} else {
		e.Store(k.Size(), r, to)
	}
}

// stored returns what a store writes, and from which register. A constant is zero, whose bits need no vector register.
func stored(v *ssa.Value, args []a64.Reg) (class.Kind, a64.Reg) {
	switch {
	case !v.Args[1].IsConst():
		return v.Memory, args[1]
	case v.Memory == class.Float:
		return class.Int, a64.Zero
	case v.Memory == class.Double:
		return class.Long, a64.Zero
	}
	return v.Memory, a64.Zero
}

// storeWithBarrier emits the barriers as package barrier describes them. A store in a fresh
// object that no other thread can have seen need not release, since the one that publishes it will.
func (e *emitter) storeWithBarrier(v *ssa.Value, args []a64.Reg) {
	kind, value := stored(v, args)
	before, marks := e.BarrierOf(v)
	if before != barrier.NoLog {
		done := e.NewLabel()
		defer e.Place(done)
		if before == barrier.Snapshot {
			e.logOldValue(v, args, e.Slowly(v, done))
		} else {
			e.logSlot(v, args, e.Slowly(v, done))
		}
	}
	isReference := kind == class.Reference && !v.Args[1].IsConst()
	if !v.Volatile && (!isReference || v.Args[0] == e.Fresh && e.published != e.Fresh) {
		e.write(kind, value, e.address(v, args))
		return
	}
	e.release(kind, value, e.pointer(v, args))
	if isReference {
		e.published = e.Fresh
	}
	if marks {
		e.markCard(t0, t2)
	}
}

// markCard dirties the card of an address, which it changes. The register cards
// is where the table would start if the heap began at address 0.
func (e *emitter) markCard(address, scratch a64.Reg) {
	e.OpConst(a64.ShiftRight, 8, address, address, barrier.CardShift)
	e.storeConst(1, barrier.DirtyCard, a64.Indexed(cards, address), scratch)
}

func (e *emitter) logOldValue(v *ssa.Value, args []a64.Reg, full a64.Label) {
	logged := e.NewLabel()
	e.Load(1, t0, a64.At(mutator, backend.LogMarking))
	e.JumpIfZero(a64.NotEqual, 4, t0, e.Rarely(func() {
		e.Load(4, t1, e.address(v, args))
		e.JumpIfZero(a64.Equal, 4, t1, logged)
		e.Load(8, t0, logCount)
		e.CompareConst(8, t0, barrier.LogSize)
		e.JumpIf(a64.AboveEqual, full)
		e.logOld(t1, t0, t2)
		e.Jump(logged)
	}))
	e.Place(logged)
}

var logCount = a64.At(mutator, backend.LogCount)

// logOld adds a reference to the log, which has count entries.
func (a *assembler) logOld(old, count, scratch a64.Reg) {
	a.AddScaled(scratch, mutator, count, object.RefSize)
	a.Store(4, old, a64.At(scratch, backend.LogOld))
	a.OpConst(a64.Add, 8, scratch, count, 1)
	a.Store(8, scratch, logCount)
}

func (e *emitter) logSlot(v *ssa.Value, args []a64.Reg, full a64.Label) {
	logged := e.NewLabel()
	e.Op(a64.Sub, 8, t0, e.pointer(v, args), heap)
	e.unloggedWord(t1, t2, t0)
	e.Load(4, t1, a64.At(t1, 0))
	e.Op(a64.ShiftRight, 4, t1, t1, t2)
	e.OpConst(a64.AndFlags, 4, a64.Zero, t1, 1)
	e.JumpIf(a64.NotEqual, e.Rarely(func() {
		e.CallAddress(e.target.Claim)
		e.JumpIf(a64.Equal, logged)
		e.Jump(full)
	}))
	e.Place(logged)
}

// unloggedWord finds the address of the word that has a slot's bit, and the bit's number modulo 32.
func (a *assembler) unloggedWord(address, bit, slot a64.Reg) {
	a.MoveConst(address, int64(uintptr(a.target.Barrier.Unlogged)))
	a.OpConst(a64.ShiftRight, 8, bit, slot, barrier.UnloggedShift)
	a.AddScaled(address, address, bit, 4)
	a.OpConst(a64.ShiftRight, 8, bit, slot, 2)
}

// raw emits an access of Unsafe, where a null object makes the offset an address.
func (e *emitter) raw(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	if v.Args[0].IsConst() {
		e.Move(8, t0, args[1])
	} else if v.Aux == ssa.InObject {
		e.decode(t0, args[0])
		e.Op(a64.Add, 8, t0, t0, args[1])
	} else {
		e.addressOrZero(t0, v.Args[0], args[0])
		e.Op(a64.Add, 8, t0, t0, args[1])
	}
	if !v.Restores {
		e.expectFault()
	}
	if e.mayFault(v, func() { e.rawAt(v, r, args) }); v.Op == ssa.RawLoad {
		return
	}
	if v.Memory == class.Reference {
		if e.published = e.Fresh; e.target.Barrier.MarksCards() {
			e.markCard(t0, t2)
		}
	}
	if v.Kind != class.Void {
		e.Move(v.Memory.Size(), r, t1)
	}
}

// rawAt accesses the address t0. An update leaves what it found in t1.
func (e *emitter) rawAt(v *ssa.Value, r a64.Reg, args []a64.Reg) {
	switch size := v.Memory.Size(); {
	case v.Op == ssa.RawLoad && v.Volatile:
		e.acquire(v.Memory, r, t0)
	case v.Op == ssa.RawLoad:
		e.load(v.Memory, r, a64.At(t0, 0))
	case v.Op == ssa.RawStore && (v.Volatile || v.Order == ssa.Release || v.Memory == class.Reference):
		e.release(v.Memory, args[2], t0)
	case v.Op == ssa.RawStore:
		e.write(v.Memory, args[2], a64.At(t0, 0))
	case v.Op == ssa.RawSwap:
		e.update(a64.Swap, size, t1, t0, args[2])
	case v.Op == ssa.RawAdd:
		e.update(a64.FetchAdd, size, t1, t0, args[2])
	default:
		e.compareAndSwap(size, t1, t0, args[3], args[2])
	}
}
