package amd64

import (
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/lanes"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// The arguments and results of a VectorLoop lie where a callee's frame would be.
//
//	CX  the trips to do     BX  those done, negated if the kernel goes down
//	DX  the last start of a whole step, or the lanes of a partial one
//
// With AVX-512, a first partial step under a mask aligns one array, and a last one finishes.

const partialMask, spareMask = 7, 6

var pointerRegisters = [...]x64.Reg{si, di, x64.R8, x64.R9, x64.R10, x64.R11, x64.R12}

type vector = lanes.Vector

// A vectorLoop is a kernel, lowered.
type vectorLoop struct {
	*emitter
	*lanes.Loop
	avx512   bool
	bytes    x64.Size // of the widest vector
	pointers []*ssa.Value

	// The step being emitted.
	repeat          int
	partial         bool
	stopped, report x64.Label
}

// Vectorizes implements [backend.Processor].
func (p Processor) Vectorizes(k *ssa.Kernel) bool { return p.Level == x64.V3 && !p.lower(k).Declined }

func (p Processor) lower(k *ssa.Kernel) *vectorLoop {
	l := &vectorLoop{Loop: lanes.New(k, p.widestVector()), avx512: p.AVX512, bytes: p.widestVector()}
	l.Lower(lanes.Instructions{
		Constant: l.constant, Table: l.table, Repeated: l.repeated, Load: l.loadLanes, Store: l.storeLanes,
		Arithmetic: l.arithmetic, Unary: l.unary, MulAdd: l.addProduct, Shift: l.shift, ShiftEach: l.shiftEach,
		Test: l.test, Logic: l.logic, Choose: l.choose, StopIf: l.stopIf, Keep: l.keep, Fold: l.fold, Report: l.result,
	})
	if l.Trip != nil {
		l.FirstTrips.Lasts = l.avx512 // for after a partial step
	}
	l.AssignRegisters(func(v *vector) (first, last x64.Reg) {
		switch {
		case v.InMask:
			return 1, spareMask - 1
		case l.avx512:
			return x64.X0, x64.X31
		}
		return x64.X0, x64.X15
	})
	return l
}

func (e *emitter) outgoing(word int64) x64.Operand {
	return x64.At(frame, e.FrameBytes()+8*int32(word))
}

func (e *emitter) vectorLoop(v *ssa.Value, args []x64.Reg) {
	for i, arg := range v.Args {
		e.copyTo(e.outgoing(int64(i)), arg, e.PlaceOf(arg, args[i]))
	}
	l := e.target.lower(v.Kernel)
	l.emitter, l.stopped, l.report = e, e.NewLabel(), e.NewLabel()
	for i, p := range l.pointers {
		e.Op(x64.Load, 8, pointerRegisters[i], e.outgoing(p.Aux))
	}
	e.Op(x64.Load, 4, cx, e.outgoing(0))
	e.MoveConst(bx, 0)
	lanes.Emit(l.Before)
	l.steps()
	e.Place(l.stopped)
	lanes.Emit(l.After)
	if e.Place(l.report); l.Kernel.Down {
		e.Unary(x64.Negate, 8, x64.R(bx))
	}
	e.Op(x64.Store, 8, bx, e.outgoing(0))
	e.ZeroUpper()
}

func (l *vectorLoop) steps() {
	k, whole, partial := l.Kernel, l.NewLabel(), l.NewLabel()
	masks := l.avx512 && !k.Down && !k.WeighsLanes()
	if masks {
		l.align(whole, partial)
	}
	l.Place(whole)
	if repeats := l.Repeats(); repeats > 1 {
		l.wholeSteps(repeats)
	}
	if l.wholeSteps(1); !masks {
		return
	}
	l.Move(4, dx, cx)
	l.Arith(x64.Sub, 4, dx, x64.R(bx))
	l.JumpIf(x64.Equal, l.stopped)
	l.Place(partial)
	l.FirstBits(partialMask, dx)
	l.partial = true
	lanes.Emit(l.Body)
	l.partial = false
	l.Arith(x64.Add, 4, bx, x64.R(dx))
	if t := l.Trip; t != nil {
		l.Op(x64.Store, 8, bx, l.outgoing(0))
		l.Packed(l.shape(t.Size).Repeat(t.Size), l.shape(t.Size), t.Reg, x64.X0, l.outgoing(0))
		l.Packed(x64.AddLanes.Of(t.Size), l.shape(t.Size), t.Reg, t.Reg, x64.R(l.FirstTrips.Reg))
	}
	l.Arith(x64.Cmp, 4, bx, x64.R(cx))
	l.JumpIf(x64.Below, whole)
}

// align goes to partial with the trips that come before the first store, or else load, is aligned; if the loop is long.
func (l *vectorLoop) align(whole, partial x64.Label) {
	var access *ssa.Value
	for _, v := range slices.Backward(l.Kernel.Values) {
		if v.Op == ssa.StoreAt || v.Op == ssa.LoadAt && (access == nil || access.Op == ssa.LoadAt) {
			access = v
		}
	}
	if access == nil {
		return
	}
	size := access.Memory.Size()
	l.ArithConst(x64.Cmp, 4, x64.R(cx), 8*int32(l.Count))
	l.JumpIf(x64.Below, whole)
	l.Op(x64.Lea, 4, dx, l.address(access))
	l.Unary(x64.Negate, 4, x64.R(dx))
	l.Shift(x64.ShiftRight, 4, dx, bits.TrailingZeros(uint(size)))
	l.ArithConst(x64.And, 4, x64.R(dx), int32(l.Count)-1)
	l.JumpIf(x64.NotEqual, partial)
}

// wholeSteps repeats the body in a loop, for as long as there are trips enough.
func (l *vectorLoop) wholeSteps(repeats int) {
	step, goesOn, done := int32(repeats*l.Count), x64.LessEqual, l.NewLabel()
	if l.Op(x64.Lea, 8, dx, x64.At(cx, -step)); l.Kernel.Down {
		l.Unary(x64.Negate, 8, x64.R(dx))
		step, goesOn = -step, x64.GreaterEqual
	}
	l.Arith(x64.Cmp, 8, bx, x64.R(dx))
	l.JumpIf(goesOn.Not(), done)
	l.AlignLoop()
	again := l.Here()
	for l.repeat = 0; l.repeat < repeats; l.repeat++ {
		lanes.Emit(l.Body)
	}
	l.repeat = 0
	l.ArithConst(x64.Add, 8, x64.R(bx), step)
	l.Arith(x64.Cmp, 8, bx, x64.R(dx))
	l.JumpIf(goesOn, again)
	l.Place(done)
}

// usePointer gives the address of an access a register.
func (l *vectorLoop) usePointer(access *ssa.Value) {
	if !slices.Contains(l.pointers, access.Args[0]) {
		l.pointers = append(l.pointers, access.Args[0])
		l.Declined = l.Declined || len(l.pointers) > len(pointerRegisters)
	}
}

// address returns the lowest element of an access, in the step being emitted.
func (l *vectorLoop) address(access *ssa.Value) x64.Operand {
	first := l.repeat * l.Count
	if l.Kernel.Down {
		first = -first - (l.Count - 1)
	}
	size := access.Memory.Size()
	return x64.Indexed(pointerRegisters[slices.Index(l.pointers, access.Args[0])], bx, size, int32(access.Aux)+int32(first*int(size)))
}

// touch emits an instruction that makes an access. After a fault the vectors are lost, and with them any reduction.
func (l *vectorLoop) touch(access *ssa.Value, i x64.Packed, s x64.Shape, r, first x64.Reg) {
	if l.Kernel.Faults {
		l.MayFault(l.Rarely(func() {
			if len(l.Kernel.Reductions) > 0 {
				l.MoveConst(bx, 0)
			}
			l.Jump(l.report)
		}))
	}
	l.Packed(i, s, r, first, l.address(access))
}

// stopIf leaves the loop before this step, if a mask has a lane. If that has no effects, it counts the lanes before that one too.
func (l *vectorLoop) stopIf(mask *vector) {
	l.Add(0, func(_ x64.Reg, args []x64.Reg) {
		bitsPerLane := 1
		if l.avx512 {
			l.Packed(x64.FromMask, x64.Shape{}, ax, x64.X0, x64.R(l.within(args[0])))
		} else {
			l.Packed(x64.Signs, l.shape(mask.Size), ax, x64.X0, x64.R(args[0]))
			bitsPerLane = int(mask.Size)
		}
		if used := l.Count * bitsPerLane; used < 32 {
			l.ArithConst(x64.And, 4, x64.R(ax), 1<<used-1)
		} else {
			l.Op(x64.Test, x64.Size(used/8), ax, x64.R(ax))
		}
		if k := l.Kernel; k.Down || len(k.Reductions) > 0 || k.Count(ssa.StoreAt) > 0 {
			l.JumpIf(x64.NotEqual, l.stopped)
			return
		}
		l.JumpIf(x64.NotEqual, l.Rarely(func() {
			l.Op(x64.TrailingZeros, 8, ax, x64.R(ax))
			l.Shift(x64.ShiftRight, 4, ax, bits.TrailingZeros(uint(bitsPerLane)))
			l.Arith(x64.Add, 4, bx, x64.R(ax))
			l.Jump(l.stopped)
		}))
	}, mask)
}

// within returns a mask register with those lanes of another, or with 0 of all, that the step has.
func (l *vectorLoop) within(mask x64.Reg) x64.Reg {
	switch {
	case !l.partial:
		return mask
	case mask == 0:
		return partialMask
	}
	l.Packed(x64.AndMasks, x64.Shape{Bytes: 32}, spareMask, partialMask, x64.R(mask))
	return spareMask
}

// keep gives a lasting vector its value for the next step.
func (l *vectorLoop) keep(lasting, next *vector) {
	l.Add(0, func(_ x64.Reg, args []x64.Reg) {
		s := l.shape(lasting.Size)
		s.Mask = l.within(0)
		l.Packed(s.Load(lasting.Size), s, args[0], x64.X0, x64.R(args[1]))
	}, lasting, next)
}

func (l *vectorLoop) fold(x *vector, half x64.Size) *vector {
	switch half {
	case 32:
		return l.instruction(x64.ShuffleSixteens, x.Size, x.Size, []*vector{x, x}, 0x4e)
	case 16:
		return l.instruction(x64.PermuteLongs, x.Size, x.Size, []*vector{x}, 0x4e)
	case 8:
		return l.instruction(x64.ShuffleInts, x.Size, x.Size, []*vector{x}, 0x4e)
	}
	return l.instruction(x64.ShuffleInts, x.Size, x.Size, []*vector{x}, 0xb1)
}

func (l *vectorLoop) result(x *vector, number int64) {
	l.Add(0, func(_ x64.Reg, args []x64.Reg) {
		l.Packed(x64.Store8, x64.Shape{AVX512: l.avx512}, args[0], x64.X0, l.outgoing(number))
	}, x)
}
