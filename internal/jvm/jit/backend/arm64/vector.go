package arm64

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/lanes"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// The arguments and results of a VectorLoop lie where a callee's frame would be.
// Each access has a register of its own, which steps through its elements.
const (
	tripsToDo, tripsDone, lastStart = x0, x1, x2
	firstPointer, lastPointer       = x3, a64.Spare - 1
)

type vector = lanes.Vector

// A vectorLoop is a kernel, lowered.
type vectorLoop struct {
	*emitter
	*lanes.Loop
	accesses         []*ssa.Value
	stopped, faulted a64.Label
}

// Vectorizes implements [backend.Vectorizer].
func (Processor) Vectorizes(k *ssa.Kernel) bool { return !lower(k).Declined }

func lower(k *ssa.Kernel) *vectorLoop {
	l := &vectorLoop{Loop: lanes.New(k, a64.VectorSize)}
	l.Lower(lanes.Instructions{
		Constant: l.constant, Table: l.table, Repeated: l.repeated, Load: l.loadLanes, Store: l.storeLanes,
		Arithmetic: l.arithmetic, Unary: l.ofOne, MulAdd: l.addProduct, Shift: l.shift, ShiftEach: l.shiftEach,
		Test: l.test, Logic: l.logic, Choose: l.choose, StopIf: l.stopIf,
		Keep: l.keep, Fold: l.fold, Report: l.report,
	})
	l.AssignRegisters(func(*vector) (first, last a64.Reg) { return 0, 31 })
	return l
}

func (e *emitter) outgoing(n int64) a64.Operand { return a64.At(frame, e.FrameBytes()+8*int32(n)) }

func (e *emitter) vectorLoop(v *ssa.Value, args []a64.Reg) {
	for i, arg := range v.Args {
		e.copyTo(e.outgoing(int64(i)), arg, e.PlaceOf(arg, args[i]))
	}
	l, done := lower(v.Kernel), e.NewLabel()
	l.emitter, l.stopped = e, e.NewLabel()
	if l.Kernel.Faults {
		e.expectFault()
		l.faulted = e.Rarely(func() {
			if len(l.Kernel.Reductions) > 0 { // they are lost with the vectors
				e.MoveConst(tripsDone, 0)
			}
			e.Jump(done)
		})
	}
	for i, access := range l.accesses {
		pointer, offset := firstPointer+a64.Reg(i), access.Aux
		if l.Kernel.Down {
			offset -= int64(l.Count-1) * int64(access.Memory.Size())
		}
		e.Load(8, pointer, e.outgoing(access.Args[0].Aux))
		e.OpConst(a64.Add, 8, pointer, pointer, offset)
	}
	e.Load(4, tripsToDo, e.outgoing(0))
	e.MoveConst(tripsDone, 0)
	lanes.Emit(l.Before)
	for _, repeats := range slices.Compact([]int{l.Repeats(), 1}) {
		l.steps(repeats)
	}
	e.Place(l.stopped)
	lanes.Emit(l.After)
	e.Place(done)
	e.Store(8, tripsDone, e.outgoing(0))
}

// steps repeats the body in a loop, for as long as there are trips enough.
func (l *vectorLoop) steps(repeats int) {
	trips := int64(repeats * l.Count)
	l.OpConst(a64.Sub, 8, lastStart, tripsToDo, trips)
	l.Compare(8, tripsDone, lastStart)
	l.Skip(a64.Greater, func() {
		l.AlignLoop()
		again := l.Here()
		for range repeats {
			lanes.Emit(l.Body)
		}
		l.OpConst(a64.Add, 8, tripsDone, tripsDone, trips)
		l.Compare(8, tripsDone, lastStart)
		l.JumpIf(a64.LessEqual, again)
	})
}

// touch returns how to emit an access. It splits no element, so fewer than eight bytes must be single ones.
func (l *vectorLoop) touch(v *ssa.Value, access a64.Access) func(a64.Reg) {
	pointer, element := firstPointer+a64.Reg(len(l.accesses)), v.Memory.Size()
	size := element * a64.Size(l.Count)
	l.accesses, l.Declined = append(l.accesses, v), l.Declined || pointer > lastPointer || size < 8 && element > 1
	return func(r a64.Reg) {
		if l.Kernel.Faults {
			l.MayFault(l.faulted)
		}
		switch {
		case l.Kernel.Down && size < 8:
			l.Assembler.Access(access, size, r, a64.At(pointer, 0))
		case l.Kernel.Down:
			l.Elements(access, size, element, r, pointer)
		case size < 8:
			l.Assembler.Access(access, size, r, a64.Stepping(pointer, int32(size)))
		default:
			l.NextElements(access, size, element, r, pointer)
		}
		if l.Kernel.Down {
			l.OpConst(a64.Sub, 8, pointer, pointer, int64(size))
		}
	}
}

func (l *vectorLoop) loadLanes(v *ssa.Value) *vector {
	load := l.touch(v, a64.LoadVector)
	x := l.Add(v.Memory.Size(), func(r a64.Reg, _ []a64.Reg) { load(r) })
	if v.Memory == class.Char && l.SizeOf(v.Kind) > x.Size {
		return l.Add(4, func(r a64.Reg, args []a64.Reg) { l.Widen(false, false, 2, r, args[0]) }, x)
	}
	return l.resize(x, l.SizeOf(v.Kind))
}

// storeLanes declines a store under a mask, which would have to write the other lanes too.
func (l *vectorLoop) storeLanes(v *ssa.Value) {
	store := l.touch(v, a64.StoreVector)
	l.Declined = l.Declined || len(v.Args) == 3
	l.Add(0, func(_ a64.Reg, args []a64.Reg) { store(args[0]) }, l.resize(l.Operand(v.Args[1]), v.Memory.Size()))
}

// stopIf leaves the loop before this step, if a mask has a lane.
func (l *vectorLoop) stopIf(mask *vector) {
	l.Add(0, func(_ a64.Reg, args []a64.Reg) {
		l.Convert(a64.ToBits, 8, 8, t0, args[0])
		if bits := 4 * int64(mask.Size) * int64(l.Count); bits < 64 {
			l.OpConst(a64.And, 8, t0, t0, 1<<bits-1)
		}
		l.JumpIfZero(a64.NotEqual, 8, t0, l.stopped)
	}, l.instruction(a64.NarrowToNibbles, 1, 1, mask))
}

func (l *vectorLoop) keep(lasting, next *vector) {
	l.Add(0, func(_ a64.Reg, args []a64.Reg) { l.copyVector(args[0], args[1]) }, lasting, next)
}

func (l *vectorLoop) copyVector(to, from a64.Reg) { l.Lanes(a64.OrLanes, 1, to, from, from) }

func (l *vectorLoop) fold(x *vector, half a64.Size) *vector {
	return l.Add(x.Size, func(r a64.Reg, args []a64.Reg) { l.RotateBytes(r, args[0], half) }, x)
}

func (l *vectorLoop) report(x *vector, number int64) {
	l.Add(0, func(_ a64.Reg, args []a64.Reg) { l.spill(class.Double, args[0], l.outgoing(number)) }, x)
}
