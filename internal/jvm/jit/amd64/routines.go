package amd64

import (
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/jvm/jit/x64"
)

// A Routine is machine code, written by hand, for a method of the JDK. It is
// called like any compiled method and uses any register but DX. Whatever is
// unusual it leaves, before changing anything, to the native or the bytecode.
type Routine struct {
	Class, Name, Descriptor string
	body                    func(*routine)
}

// Routines lists them all. One that this JDK lacks is never used.
var Routines = []Routine{
	{"java/lang/Object", "hashCode", "()I", (*routine).identityHash},
	{"java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", (*routine).identityHash},
	{"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", (*routine).arraycopy},
	{"java/lang/StringLatin1", "equals", "([B[B)Z", (*routine).equalBytes},
	{"java/lang/StringLatin1", "indexOfChar", "([BII)I", (*routine).indexOfByte},
	{"java/lang/StringLatin1", "inflate", "([BI[CII)V", (*routine).inflate},
	{"java/lang/StringCoding", "hasNegatives", "([BII)Z", func(r *routine) { r.countPositives(true) }},
	{"java/lang/StringCoding", "countPositives", "([BII)I", func(r *routine) { r.countPositives(false) }},
}

type routine struct {
	x64.Assembler
	target  *Target
	decline x64.Label
}

// AssembleRoutine returns a routine's code.
func (t *Target) AssembleRoutine(which Routine) *x64.Assembler {
	r := &routine{target: t}
	r.decline = r.NewLabel()
	which.body(r)
	r.Place(r.decline)
	r.JumpAddress(x64.Always, t.Interpret)
	return &r.Assembler
}

const (
	vectorBytes = 32
	// mostRoutineBytes keeps a routine, which never polls, short.
	mostRoutineBytes = 1 << 20

	cx, bx, si, di = x64.CX, x64.BX, x64.SI, x64.DI
	y0, y1         = x64.X0, x64.X0 + 1
)

func argument(n int32) x64.Operand { return x64.At(frame, 8*n) }

// object loads a reference argument, declining null.
func (r *routine) object(reg x64.Reg, n int32) {
	r.Op(x64.Load, 4, reg, argument(n))
	r.Op(x64.Test, 4, reg, x64.R(reg))
	r.JumpIf(x64.Equal, r.decline)
}

// span loads the index argument n, declining unless CX elements from there lie in an array.
func (r *routine) span(array, index x64.Reg, n int32) {
	r.Op(x64.Load, 4, index, argument(n))
	r.Op(x64.Lea, 8, ax, x64.Indexed(index, cx, 1, 0)) // negative ints are large here
	r.Op(x64.Load, 4, x64.R12, field(array, core.LengthOffset))
	r.Arith(x64.Cmp, 8, ax, x64.R(x64.R12))
	r.JumpIf(x64.Above, r.decline)
}

// elements turns an array into the address of an element.
func (r *routine) elements(array, index x64.Reg, size uintptr) {
	r.Op(x64.Lea, 8, array, field(array, core.ElementsOffset))
	r.Op(x64.Lea, 8, array, x64.Indexed(array, index, size, 0))
}

func (r *routine) finish() {
	r.ZeroUpper()
	r.Return()
}

// each runs body with BX at every whole step below CX, and leaves BX after the last.
func (r *routine) each(step int32, body func()) {
	again, done := r.Here(), r.NewLabel()
	r.Op(x64.Lea, 8, ax, x64.At(bx, step))
	r.Arith(x64.Cmp, 8, ax, x64.R(cx))
	r.JumpIf(x64.Above, done)
	body()
	r.ArithConst(x64.Add, 8, x64.R(bx), step)
	r.JumpIf(x64.Always, again)
	r.Place(done)
}

func (r *routine) identityHash() {
	r.object(cx, 0)
	r.Op(x64.Load, 8, ax, field(cx, 0))
	r.Shift(x64.ShiftRight, 8, ax, core.HashShift)
	r.ArithConst(x64.And, 4, x64.R(ax), core.HashMask)
	r.JumpIf(x64.Equal, r.decline)
	r.Return()
}

// equalBytes compares whole words, since the padding of an array is zero.
func (r *routine) equalBytes() {
	differ := r.NewLabel()
	r.object(si, 0)
	r.object(di, 1)
	r.Op(x64.Load, 4, cx, field(si, core.LengthOffset))
	r.Arith(x64.Cmp, 4, cx, field(di, core.LengthOffset))
	r.JumpIf(x64.NotEqual, differ)
	r.ArithConst(x64.Add, 8, x64.R(cx), 7)
	r.ArithConst(x64.And, 8, x64.R(cx), ^7)
	r.MoveConst(bx, 0)
	r.elements(si, bx, 1)
	r.elements(di, bx, 1)
	r.each(16, func() {
		r.Vector(x64.LoadVector, 4, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
		r.Vector(x64.EqualBytes, 4, y0, y0, x64.Indexed(di, bx, 1, 0))
		r.Vector(x64.ByteMask, 4, ax, x64.X0, x64.R(y0))
		r.ArithConst(x64.Cmp, 4, x64.R(ax), 0xffff)
		r.JumpIf(x64.NotEqual, differ)
	})
	r.Arith(x64.Cmp, 8, bx, x64.R(cx))
	r.Skip(x64.Equal, func() {
		r.Op(x64.Load, 8, ax, x64.Indexed(si, bx, 1, 0))
		r.Arith(x64.Cmp, 8, ax, x64.Indexed(di, bx, 1, 0))
	})
	r.Place(differ)
	r.SetIf(x64.Equal, ax)
	r.Return()
}

// find leaves in BX the first of CX bytes at SI that matches, or CX. vector
// turns Y0 into bytes whose signs say so; single sets the flags to a condition.
func (r *routine) find(vector func(), single func(x64.Operand) x64.Cond) {
	inVector, done := r.NewLabel(), r.NewLabel()
	r.each(vectorBytes, func() {
		r.Vector(x64.LoadVector, vectorBytes, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
		vector()
		r.Vector(x64.ByteMask, vectorBytes, ax, x64.X0, x64.R(y0))
		r.Op(x64.TrailingZeros, 4, ax, x64.R(ax))
		r.JumpIf(x64.AboveEqual, inVector) // the carry says that there was no bit
	})
	r.each(1, func() { r.JumpIf(single(x64.Indexed(si, bx, 1, 0)), done) })
	r.MoveConst(ax, 0)
	r.Place(inVector)
	r.Arith(x64.Add, 8, bx, x64.R(ax))
	r.Place(done)
}

func (r *routine) indexOfByte() {
	r.object(si, 0)
	r.Op(x64.Load, 4, di, argument(1))
	r.ArithConst(x64.Cmp, 4, x64.R(di), 0xff)
	r.JumpIf(x64.Above, r.decline)
	r.MoveConst(cx, 0)
	r.span(si, bx, 2)
	r.Op(x64.Load, 4, cx, field(si, core.LengthOffset))
	r.Op(x64.Lea, 8, si, field(si, core.ElementsOffset))
	r.Vector(x64.BroadcastByte, vectorBytes, y1, x64.X0, argument(1))
	r.find(func() { r.Vector(x64.EqualBytes, vectorBytes, y0, y0, x64.R(y1)) }, func(at x64.Operand) x64.Cond {
		r.Op(x64.LoadUint8, 1, ax, at)
		r.Arith(x64.Cmp, 4, ax, x64.R(di))
		return x64.Equal
	})
	r.MoveConst(ax, -1)
	r.Arith(x64.Cmp, 8, bx, x64.R(cx))
	r.MoveIf(x64.Below, 8, ax, x64.R(bx))
	r.finish()
}

// countPositives returns how many bytes come before the first negative one, or only whether there is one.
func (r *routine) countPositives(whether bool) {
	r.object(si, 0)
	r.Op(x64.Load, 4, cx, argument(2))
	r.span(si, bx, 1)
	r.elements(si, bx, 1)
	r.MoveConst(bx, 0)
	r.find(func() {}, func(at x64.Operand) x64.Cond {
		r.Unary(x64.CompareByte, 4, at)
		r.Const8(0)
		return x64.Less
	})
	if r.Move(4, ax, bx); whether {
		r.Arith(x64.Cmp, 8, bx, x64.R(cx))
		r.SetIf(x64.Below, ax)
	}
	r.finish()
}

func (r *routine) inflate() {
	r.object(si, 0)
	r.object(di, 2)
	r.Op(x64.Load, 4, cx, argument(4))
	r.span(si, x64.R8, 1)
	r.span(di, x64.R9, 3)
	r.elements(si, x64.R8, 1)
	r.elements(di, x64.R9, 2)
	r.MoveConst(bx, 0)
	r.each(vectorBytes/2, func() {
		r.Vector(x64.WidenBytes, vectorBytes, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
		r.Vector(x64.StoreVector, vectorBytes, y0, x64.X0, x64.Indexed(di, bx, 2, 0))
	})
	r.each(1, func() {
		r.Op(x64.LoadUint8, 1, ax, x64.Indexed(si, bx, 1, 0))
		r.Op(x64.Store, 2, ax, x64.Indexed(di, bx, 2, 0))
	})
	r.finish()
}

// arraycopy takes arrays of one type, and any references into an Object[].
func (r *routine) arraycopy() {
	const record, from, to = x64.R10, x64.R8, x64.R9
	t := r.target
	r.object(si, 0)
	r.object(di, 2)
	r.Op(x64.Load, 4, bx, field(si, core.TypeOffset))
	r.Move(4, record, bx)
	t.recordOf(&r.Assembler, record, ax)
	r.Op(x64.LoadUint8, 1, x64.R11, x64.At(record, recordReferences))
	r.Arith(x64.Cmp, 4, bx, field(di, core.TypeOffset))
	r.Skip(x64.Equal, func() {
		r.ArithConst(x64.Cmp, 4, field(di, core.TypeOffset), int32(t.vm.ObjectClass().Array().ID))
		r.JumpIf(x64.NotEqual, r.decline)
		r.Op(x64.Test, 4, x64.R11, x64.R(x64.R11))
		r.JumpIf(x64.Equal, r.decline)
	})
	r.Op(x64.LoadUint8, 1, bx, x64.At(record, recordElementSize))
	r.Op(x64.TrailingZeros, 4, bx, x64.R(bx))
	r.JumpIf(x64.Below, r.decline) // not an array
	r.Op(x64.Load, 4, cx, argument(4))
	r.span(si, from, 1)
	r.span(di, to, 3)
	for _, reg := range [...]x64.Reg{cx, from, to} {
		r.Vector(x64.ShiftLeftBy, 8, reg, bx, x64.R(reg))
	}
	r.ArithConst(x64.Cmp, 8, x64.R(cx), mostRoutineBytes)
	r.JumpIf(x64.Above, r.decline)
	r.elements(si, from, 1)
	r.elements(di, to, 1)
	r.Op(x64.Test, 4, x64.R11, x64.R(x64.R11))
	if t.barrier.Logs() {
		r.JumpIf(x64.NotEqual, r.decline)
	} else if t.barrier.Kind == core.CardBarrier {
		r.Skip(x64.Equal, r.markCards)
	}
	r.moveBytes()
}

// markCards dirties the cards of the CX bytes at DI; no safepoint comes before they are written.
func (r *routine) markCards() {
	r.Move(8, ax, di)
	r.Arith(x64.Sub, 8, ax, x64.R(heap))
	r.Op(x64.Lea, 8, bx, x64.Indexed(ax, cx, 1, -1))
	r.Shift(x64.ShiftRight, 8, ax, core.CardShift)
	r.Shift(x64.ShiftRight, 8, bx, core.CardShift)
	r.Op(x64.Load, 8, x64.R8, x64.At(x64.SP, 8+atCards))
	again := r.Here()
	r.Unary(x64.StoreByteConst, 4, x64.Indexed(x64.R8, bx, 1, 0))
	r.Const8(core.DirtyCard)
	r.Unary(x64.Decrement, 8, x64.R(bx))
	r.Arith(x64.Cmp, 8, bx, x64.R(ax))
	r.JumpIf(x64.GreaterEqual, again)
}

// moveBytes copies CX bytes from SI to DI, which may overlap. No move is smaller
// than an element, or splits one. The two ends are read before anything is written.
func (r *routine) moveBytes() {
	first := func(base x64.Reg) x64.Operand { return x64.At(base, 0) }
	last := func(base x64.Reg, size int32) x64.Operand { return x64.Indexed(base, cx, 1, -size) }
	long := r.NewLabel()
	r.ArithConst(x64.Cmp, 8, x64.R(cx), vectorBytes)
	r.JumpIf(x64.Above, long)
	for _, size := range [...]int32{16, 8, 4, 2, 1} {
		r.ArithConst(x64.Cmp, 4, x64.R(cx), size)
		r.Skip(x64.Below, func() {
			load, store := x64.Load, x64.Store
			if size <= 2 {
				load, store = [...]x64.Insn{1: x64.LoadUint8, x64.LoadUint16}[size], [...]x64.Insn{1: x64.StoreByte, x64.Store}[size]
			}
			if size == 16 {
				r.Vector(x64.LoadVector, 4, y0, x64.X0, first(si))
				r.Vector(x64.LoadVector, 4, y1, x64.X0, last(si, size))
				r.Vector(x64.StoreVector, 4, y0, x64.X0, first(di))
				r.Vector(x64.StoreVector, 4, y1, x64.X0, last(di, size))
			} else {
				r.Op(load, max(x64.Size(size), 4), ax, first(si))
				r.Op(load, max(x64.Size(size), 4), bx, last(si, size))
				r.Op(store, x64.Size(size), ax, first(di))
				r.Op(store, x64.Size(size), bx, last(di, size))
			}
			r.Return()
		})
	}
	r.Return()

	const head, tail = x64.X0 + 2, x64.X0 + 3
	r.Place(long)
	r.Vector(x64.LoadVector, vectorBytes, head, x64.X0, first(si))
	r.Vector(x64.LoadVector, vectorBytes, tail, x64.X0, last(si, vectorBytes))
	// Upwards, unless the destination starts within the source.
	const step = x64.R8
	r.MoveConst(bx, 0)
	r.MoveConst(step, vectorBytes)
	r.Op(x64.Lea, 8, x64.R9, x64.At(cx, -vectorBytes))
	r.Move(8, ax, di)
	r.Arith(x64.Sub, 8, ax, x64.R(si))
	r.Arith(x64.Cmp, 8, ax, x64.R(cx))
	r.Skip(x64.AboveEqual, func() {
		r.Move(8, bx, x64.R9)
		r.MoveConst(step, -vectorBytes)
	})
	again := r.Here()
	r.Vector(x64.LoadVector, vectorBytes, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
	r.Vector(x64.StoreVector, vectorBytes, y0, x64.X0, x64.Indexed(di, bx, 1, 0))
	r.Arith(x64.Add, 8, bx, x64.R(step))
	r.Arith(x64.Cmp, 8, bx, x64.R(x64.R9))
	r.JumpIf(x64.Below, again)
	r.Vector(x64.StoreVector, vectorBytes, head, x64.X0, first(di))
	r.Vector(x64.StoreVector, vectorBytes, tail, x64.X0, last(di, vectorBytes))
	r.finish()
}
