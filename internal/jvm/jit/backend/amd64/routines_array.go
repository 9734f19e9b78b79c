package amd64

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// arraycopy takes arrays of one type, and references that fit another array.
func (r *routine) arraycopy() {
	const record, from, to = x64.R10, x64.R8, x64.R9
	const unchecked = 1 // R11 is 0 for primitives, then this, and else the destination's record
	t := r.target
	r.object(si, 0)
	r.object(di, 2)
	r.Op(x64.Load, 4, bx, field(si, object.TypeOffset))
	locate := func(scale func()) {
		r.Op(x64.Load, 4, cx, argument(4))
		r.span(si, from, 1)
		r.span(di, to, 3)
		scale()
		r.ArithConst(x64.Cmp, 8, x64.R(cx), backend.MostRoutineBytes)
		r.JumpIf(x64.Above, r.decline)
		r.elements(si, from, 1)
		r.elements(di, to, 1)
	}
	if bytes := t.VM.Primitive(class.Byte).Array(); bytes != nil { // most copies are of a string's few bytes
		other := r.NewLabel()
		r.ArithConst(x64.Cmp, 4, x64.R(bx), int32(bytes.ID))
		r.JumpIf(x64.NotEqual, other)
		r.Arith(x64.Cmp, 4, bx, field(di, object.TypeOffset))
		r.JumpIf(x64.NotEqual, r.decline)
		locate(func() {})
		r.moveBytes()
		r.Place(other)
	}
	r.Move(4, record, bx)
	t.recordOf(&r.Assembler, record, ax)
	r.Op(x64.LoadUint8, 1, x64.R11, x64.At(record, backend.RecordReferences))
	r.Arith(x64.Cmp, 4, bx, field(di, object.TypeOffset))
	r.Skip(x64.Equal, func() {
		r.Op(x64.Test, 4, x64.R11, x64.R(x64.R11))
		r.JumpIf(x64.Equal, r.decline)
		r.ArithConst(x64.Cmp, 4, field(di, object.TypeOffset), int32(t.VM.ObjectClass().Array().ID))
		r.Skip(x64.Equal, func() {
			r.Op(x64.Load, 4, x64.R11, field(di, object.TypeOffset))
			t.recordOf(&r.Assembler, x64.R11, ax)
			r.Unary(x64.CompareByte, 4, x64.At(x64.R11, backend.RecordReferences))
			r.Const8(0)
			r.JumpIf(x64.Equal, r.decline)
		})
	})
	r.Op(x64.LoadUint8, 1, bx, x64.At(record, backend.RecordElementSize))
	r.Op(x64.Test, 4, bx, x64.R(bx))
	r.JumpIf(x64.Equal, r.decline) // not an array
	locate(func() {
		for _, reg := range [...]x64.Reg{cx, from, to} {
			r.Op(x64.Multiply, 8, reg, x64.R(bx))
		}
	})
	r.Op(x64.Test, 4, x64.R11, x64.R(x64.R11))
	if t.Barrier.Before == barrier.Coalescing {
		r.JumpIf(x64.NotEqual, r.decline)
	} else {
		r.Skip(x64.Equal, func() {
			if t.Barrier.Before == barrier.Snapshot {
				r.Unary(x64.CompareByte, 4, x64.At(mutator, backend.LogMarking))
				r.Const8(0)
				r.JumpIf(x64.NotEqual, r.decline)
			}
			if t.Barrier.MarksCards() {
				r.markCards()
			}
		})
	}
	checked := r.NewLabel()
	r.ArithConst(x64.Cmp, 8, x64.R(x64.R11), unchecked)
	r.JumpIf(x64.Above, checked)
	allFit := r.Here()
	r.moveBytes()
	r.Place(checked)
	r.moveFitting(x64.R11, allFit)
}

// moveFitting copies CX bytes of references from SI to DI, in another array, whose record is given.
// Where neither a display nor a table says that an element fits, the native begins again.
func (r *routine) moveFitting(array x64.Reg, allFit x64.Label) {
	const wanted, depth = x64.R8, x64.R9
	r.Op(x64.Load, 4, wanted, x64.At(array, backend.RecordComponent))
	r.Move(4, array, wanted)
	r.target.recordOf(&r.Assembler, array, ax)
	r.Op(x64.Load, 4, depth, x64.At(array, backend.RecordDepth))
	r.ArithConst(x64.Cmp, 4, x64.R(depth), class.DisplayDepth)
	noDisplay := r.NewLabel()
	r.JumpIf(x64.AboveEqual, noDisplay)
	r.moveEach(allFit, func(id x64.Reg, fits x64.Label) {
		r.Arith(x64.Cmp, 4, id, x64.R(wanted))
		r.JumpIf(x64.Equal, fits)
		r.target.recordOf(&r.Assembler, id, ax)
		r.Arith(x64.Cmp, 4, wanted, x64.Indexed(id, depth, 4, backend.RecordDisplay))
		r.JumpIf(x64.Equal, fits)
	})

	// The table is searched in line, for the one word that says yes: a call for each element would be dearer.
	r.Place(noDisplay)
	const yes, table, position = x64.R9, x64.R8, x64.R11
	r.Op(x64.Load, 4, ax, x64.At(array, backend.RecordSerial))
	r.MoveConst(yes, int64(class.IsSubtype)<<32)
	r.Arith(x64.Or, 8, yes, x64.R(ax))
	r.moveEach(allFit, func(id x64.Reg, fits x64.Label) {
		mask := id
		r.target.recordOf(&r.Assembler, id, ax)
		r.Op(x64.Load, 8, mask, x64.At(id, 0))
		r.Move(8, table, mask)
		r.Shift(x64.ShiftRight, 8, table, 32)
		r.MoveConst(ax, int64(r.target.Space))
		r.Arith(x64.Add, 8, table, x64.R(ax))
		r.Move(4, position, yes)
		again := r.Here()
		r.Arith(x64.And, 4, position, x64.R(mask))
		r.Op(x64.Load, 8, ax, x64.Indexed(table, position, 8, 0))
		r.Arith(x64.Cmp, 8, ax, x64.R(yes))
		r.JumpIf(x64.Equal, fits)
		r.Unary(x64.Increment, 4, x64.R(position))
		r.Op(x64.Test, 8, ax, x64.R(ax))
		r.JumpIf(x64.NotEqual, again)
	})
}

// moveEach goes to allFit if the source's component type passes a check, which jumps if a type id fits. Otherwise it copies
// CX bytes of references from SI to DI, and returns. It checks each object as it goes, since another thread may change the source.
func (r *routine) moveEach(allFit x64.Label, check func(id x64.Reg, fits x64.Label)) {
	const source, element, id = x64.R10, x64.R10, x64.R12 // the source's record is still there
	r.Op(x64.Load, 4, id, x64.At(source, backend.RecordComponent))
	check(id, allFit)
	r.MoveConst(bx, 0)
	r.each(object.RefSize, func() {
		fits := r.NewLabel()
		r.Op(x64.Load, 4, element, x64.Indexed(si, bx, 1, 0))
		r.Op(x64.Test, 4, element, x64.R(element))
		r.JumpIf(x64.Equal, fits)
		r.Op(x64.Load, 4, id, field(element, object.TypeOffset))
		check(id, fits)
		r.JumpIf(x64.Always, r.decline)
		r.Place(fits)
		r.Op(x64.Store, 4, element, x64.Indexed(di, bx, 1, 0))
	})
	r.Return()
}

// copyMemory is Unsafe's, for primitives.
func (r *routine) copyMemory() {
	r.Op(x64.Load, 8, cx, argument(5))
	r.ArithConst(x64.Cmp, 8, x64.R(cx), backend.MostRoutineBytes)
	r.JumpIf(x64.Above, r.decline)
	r.raw(si, 1)
	r.raw(di, 3)
	r.mayFault()
	r.moveBytes()
}

// markCards dirties the cards of the CX bytes at DI; no safepoint comes before they are written.
func (r *routine) markCards() {
	r.Move(8, ax, di)
	r.Arith(x64.Sub, 8, ax, x64.R(heap))
	r.Op(x64.Lea, 8, bx, x64.Indexed(ax, cx, 1, -1))
	r.Shift(x64.ShiftRight, 8, ax, barrier.CardShift)
	r.Shift(x64.ShiftRight, 8, bx, barrier.CardShift)
	r.Op(x64.Load, 8, x64.R8, x64.At(x64.SP, 8+atCards))
	again := r.Here()
	r.Unary(x64.StoreByteConst, 4, x64.Indexed(x64.R8, bx, 1, 0))
	r.Const8(barrier.DirtyCard)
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
	r.ArithConst(x64.Cmp, 8, x64.R(cx), int32(r.width))
	r.JumpIf(x64.Above, long)
	for _, size := range [...]int32{16, 8, 4, 2, 1} {
		r.ArithConst(x64.Cmp, 4, x64.R(cx), size)
		r.Skip(x64.Below, func() {
			load, store := x64.Load, x64.StoreOf(x64.Size(size))
			if size <= 2 {
				load = [...]x64.Insn{1: x64.LoadUint8, x64.LoadUint16}[size]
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
	r.inWideVectors(func(s x64.Shape) {
		r.Packed(s.Load(8), s, head, x64.X0, first(si))
		r.Packed(s.Load(8), s, tail, x64.X0, last(si, int32(s.Bytes)))
	}, y0, head, tail, func(s x64.Shape) { r.Packed(s.Load(8), s, y0, x64.X0, x64.Indexed(si, bx, 1, 0)) })
	r.Vector(x64.LoadVector, r.width, head, x64.X0, first(si))
	r.Vector(x64.LoadVector, r.width, tail, x64.X0, last(si, int32(r.width)))
	// Upwards, unless the destination starts within the source.
	const step = x64.R8
	r.MoveConst(bx, 0)
	r.MoveConst(step, int64(r.width))
	r.Op(x64.Lea, 8, x64.R9, x64.At(cx, -int32(r.width)))
	r.Move(8, ax, di)
	r.Arith(x64.Sub, 8, ax, x64.R(si))
	r.Arith(x64.Cmp, 8, ax, x64.R(cx))
	r.Skip(x64.AboveEqual, func() {
		r.Move(8, bx, x64.R9)
		r.MoveConst(step, -int64(r.width))
	})
	again := r.Here()
	r.Vector(x64.LoadVector, r.width, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
	r.Vector(x64.StoreVector, r.width, y0, x64.X0, x64.Indexed(di, bx, 1, 0))
	r.tick()
	r.Arith(x64.Add, 8, bx, x64.R(step))
	r.Arith(x64.Cmp, 8, bx, x64.R(x64.R9))
	r.JumpIf(x64.Below, again)
	r.Vector(x64.StoreVector, r.width, head, x64.X0, first(di))
	r.Vector(x64.StoreVector, r.width, tail, x64.X0, last(di, int32(r.width)))
	r.finish()
}

// inWideVectors writes CX bytes at DI and returns, if they are many and the processor has AVX-512. Those
// between the first and the last vector are aligned, and unless next is nil, it loads each from SI, at the offset in BX.
func (r *routine) inWideVectors(prepare func(x64.Shape), middle, head, tail x64.Reg, next func(x64.Shape)) {
	const width, fewest = 64, 256
	if !r.target.AVX512 {
		return
	}
	s, otherwise := x64.Shape{Bytes: width, AVX512: true}, r.NewLabel()
	r.ArithConst(x64.Cmp, 8, x64.R(cx), fewest)
	r.JumpIf(x64.Below, otherwise)
	prepare(s)
	const step = x64.R8
	r.ArithConst(x64.Sub, 8, x64.R(cx), width)
	r.MoveConst(step, width)
	r.Move(4, bx, di)
	r.Unary(x64.Negate, 4, x64.R(bx))
	r.ArithConst(x64.And, 4, x64.R(bx), width-1)
	if next != nil { // downwards, if the destination starts within the source
		r.Op(x64.Lea, 8, ax, x64.At(di, -width))
		r.Arith(x64.Sub, 8, ax, x64.R(si))
		r.Arith(x64.Cmp, 8, ax, x64.R(cx))
		r.Skip(x64.GreaterEqual, func() {
			r.Arith(x64.Cmp, 8, di, x64.R(si))
			r.Skip(x64.BelowEqual, func() {
				r.Op(x64.Lea, 8, bx, x64.Indexed(di, cx, 1, 0))
				r.ArithConst(x64.And, 8, x64.R(bx), -width)
				r.Arith(x64.Sub, 8, bx, x64.R(di))
				r.MoveConst(step, -width)
			})
		})
	}
	again := r.Here()
	if r.tick(); next != nil {
		next(s)
	}
	r.Packed(s.Store(8), s, middle, x64.X0, x64.Indexed(di, bx, 1, 0))
	r.Arith(x64.Add, 8, bx, x64.R(step))
	r.Arith(x64.Cmp, 8, bx, x64.R(cx))
	r.JumpIf(x64.Below, again)
	r.Packed(s.Store(8), s, head, x64.X0, x64.At(di, 0))
	r.Packed(s.Store(8), s, tail, x64.X0, x64.Indexed(di, cx, 1, 0))
	r.finish()
	r.Place(otherwise)
}

// fill sets every element of an array.
func (r *routine) fill(size x64.Size) {
	r.object(di, 0)
	r.Op(x64.Load, 4, cx, field(di, object.LengthOffset))
	r.Shift(x64.ShiftLeft, 8, cx, bits.TrailingZeros(uint(size)))
	r.MoveConst(bx, 0)
	r.elements(di, bx, 1)
	r.inWideVectors(func(s x64.Shape) { r.Packed(s.Repeat(size), s, y0, x64.X0, argument(1)) }, y0, y0, y0, nil)
	r.broadcast(size, y0, 1)
	r.each(int32(r.width), func() { r.Vector(x64.StoreVector, r.width, y0, x64.X0, x64.Indexed(di, bx, 1, 0)) })
	r.Op(x64.Load, 8, si, argument(1))
	r.each(int32(size), func() { r.Op(x64.StoreOf(size), size, si, x64.Indexed(di, bx, 1, 0)) })
	r.finish()
}
