package amd64

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// address returns the memory that a load or store means. For an element it uses AX.
func (e *emitter) address(v *ssa.Value, args []x64.Reg) x64.Operand {
	if offset, ok := backend.FixedOffset(v); ok {
		return field(args[0], offset)
	}
	e.Op(x64.Lea, 8, ax, field(args[0], 0))
	return x64.Indexed(ax, args[len(args)-1], v.Memory.Size(), object.ElementsOffset)
}

// slot leaves in AX where a store of a reference writes, in references from the heap's base.
func (e *emitter) slot(v *ssa.Value, args []x64.Reg) {
	e.Op(x64.Lea, 8, ax, x64.Indexed(args[0], args[0], 1, 0))
	if offset, ok := backend.FixedOffset(v); ok {
		e.ArithConst(x64.Add, 8, x64.R(ax), offset/object.RefSize)
	} else {
		e.Op(x64.Lea, 8, ax, x64.Indexed(ax, args[2], 1, object.ElementsOffset/object.RefSize))
	}
}

// write stores a register as a kind.
func (e *emitter) write(k class.Kind, r x64.Reg, to x64.Operand) {
	if k.IsFloat() {
		e.store(k, r, to)
	} else {
		e.Op(x64.StoreOf(k.Size()), k.Size(), r, to)
	}
}

func (e *emitter) fence() {
	e.Lock()
	e.ArithConst(x64.Add, 4, x64.At(x64.SP, atTemp), 0)
}

func (e *emitter) Access(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	switch v.Op {
	case ssa.Load, ssa.LoadElement:
		e.load(v.Memory, r, e.address(v, args))
	case ssa.Store, ssa.StoreElement:
		e.storeWithBarrier(v, args)
	case ssa.Fence:
		if v.Aux != 0 {
			e.Pause()
		}
	case ssa.LoadSite:
		e.Op(x64.Load, 8, r, x64.At(mutator, backend.MutatorSite))
	case ssa.StoreSite:
		e.Op(x64.Store, 8, args[0], x64.At(mutator, backend.MutatorSite))
	default:
		e.raw(v, r, args)
	}
	if v.Volatile && v.Kind == class.Void {
		e.fence()
	}
}

// storeWithBarrier emits the barriers as package barrier describes them.
func (e *emitter) storeWithBarrier(v *ssa.Value, args []x64.Reg) {
	before, marks := e.BarrierOf(v)
	done := e.NewLabel()
	switch before {
	case barrier.Snapshot:
		e.logOldValue(v, args, e.Slowly(v, done))
	case barrier.Coalescing:
		e.slot(v, args)
		e.Move(8, dx, ax)
		e.Shift(x64.ShiftRight, 8, dx, barrier.UnloggedShift-2)
		e.Shift(x64.ShiftLeft, 8, dx, 2)
		e.Arith(x64.Add, 8, dx, x64.At(x64.SP, atUnlogged))
		e.Op(x64.Load, 4, dx, x64.At(dx, 0))
		e.Op(x64.BitTest, 4, ax, x64.R(dx))
		logged := e.NewLabel()
		e.JumpIf(x64.Below, e.Rarely(func() {
			e.CallAddress(e.target.Claim)
			e.JumpIf(x64.Equal, logged)
			e.JumpIf(x64.Always, e.Slowly(v, done))
		}))
		e.Place(logged)
	}
	e.writeValue(v.Memory, v.Args[1], args[1], e.address(v, args))
	if offset, fixed := backend.FixedOffset(v); marks && fixed {
		e.Op(x64.Lea, 4, ax, x64.At(args[0], offset/object.WordSize))
		e.markCard(ax, barrier.CardShift-3)
	} else if marks {
		e.Op(x64.Lea, 8, ax, x64.Indexed(args[2], args[0], 2, object.ElementsOffset/object.RefSize))
		e.markCard(ax, barrier.CardShift-2)
	}
	e.Place(done)
}

func (e *emitter) markCard(r x64.Reg, shift int) {
	e.Shift(x64.ShiftRight, 8, r, shift)
	// The table is often in reach of the heap's base.
	if distance := int64(uintptr(e.target.Barrier.Cards) - uintptr(e.target.VM.Heap.Memory().Base())); fits32(distance) {
		e.Unary(x64.StoreByteConst, 4, x64.Indexed(heap, r, 1, int32(distance)))
	} else {
		e.Arith(x64.Add, 8, r, x64.At(x64.SP, atCards))
		e.Unary(x64.StoreByteConst, 4, x64.At(r, 0))
	}
	e.Const8(barrier.DirtyCard)
}

func (e *emitter) logOldValue(v *ssa.Value, args []x64.Reg, full x64.Label) {
	logged := e.NewLabel()
	e.Unary(x64.CompareByte, 4, x64.At(mutator, backend.LogMarking))
	e.Const8(0)
	e.JumpIf(x64.NotEqual, e.Rarely(func() {
		e.Op(x64.Load, 4, dx, e.address(v, args))
		e.Op(x64.Test, 4, dx, x64.R(dx))
		e.JumpIf(x64.Equal, logged)
		e.Op(x64.Load, 8, ax, x64.At(mutator, backend.LogCount))
		e.ArithConst(x64.Cmp, 8, x64.R(ax), barrier.LogSize)
		e.JumpIf(x64.AboveEqual, full)
		e.Op(x64.Store, 4, dx, x64.Indexed(mutator, ax, object.RefSize, backend.LogOld))
		e.Unary(x64.Increment, 8, x64.At(mutator, backend.LogCount))
		e.JumpIf(x64.Always, logged)
	}))
	e.Place(logged)
}

// raw emits an access of Unsafe, where a null object makes the offset an address.
func (e *emitter) raw(v *ssa.Value, r x64.Reg, args []x64.Reg) {
	at, size := x64.Indexed(dx, args[1], 1, 0), v.Memory.Size()
	switch base := v.Args[0]; {
	case base.IsConst():
		at = x64.At(args[1], 0)
	case v.Args[1].IsConst():
		at = field(args[0], int32(v.Args[1].Aux))
	case v.Aux == ssa.InObject:
		e.Op(x64.Lea, 8, dx, field(args[0], 0))
	default:
		e.addressOrZero(args[0])
	}
	if v.Op != ssa.RawLoad && v.Op != ssa.RawStore {
		e.Move(size, ax, args[len(args)-1])
	}
	switch e.MayFaultAt(v); v.Op {
	case ssa.RawLoad:
		e.load(v.Memory, r, at)
		return
	case ssa.RawStore:
		e.write(v.Memory, args[2], at)
	case ssa.RawSwap:
		e.Op(x64.Exchange, size, ax, at)
	case ssa.RawAdd:
		e.Lock()
		e.Op(x64.ExchangeAdd, size, ax, at)
	default:
		e.Lock()
		e.Op(x64.CompareExchange, size, args[2], at)
	}
	if v.Memory == class.Reference && e.target.Barrier.MarksCards() {
		e.Op(x64.Lea, 8, dx, x64.Indexed(args[1], args[0], 8, 0))
		e.markCard(dx, barrier.CardShift)
	}
	if v.Kind != class.Void {
		e.Move(size, r, ax)
	}
}
