package arm64

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
)

// What the routines for arrays keep in registers: two addresses, and how much is left.
const source, destination, remaining = x0, x1, x2

const vectorBytes = a64.VectorSize

// span loads the index argument n, declining unless remaining elements from there lie in an array.
func (r *routine) span(array, index a64.Reg, n int32) {
	r.Load(4, index, word(n))
	r.Op(a64.Add, 8, t0, index, remaining) // negative ints are large here
	r.Load(4, x7, a64.At(array, object.LengthOffset))
	r.Compare(8, t0, x7)
	r.JumpIf(a64.Above, r.decline)
}

// element turns the address of an array into that of an element.
func (r *routine) element(array, index a64.Reg, size a64.Size) {
	r.AddScaled(array, array, index, size)
	r.OpConst(a64.Add, 8, array, array, object.ElementsOffset)
}

// each runs body, and counts down by step, for as long as that much remains.
func (r *routine) each(step int64, body func()) {
	r.OpConst(a64.SubFlags, 8, remaining, remaining, step)
	r.Skip(a64.Below, func() {
		again := r.Here()
		body()
		r.OpConst(a64.SubFlags, 8, remaining, remaining, step)
		r.JumpIf(a64.AboveEqual, again)
	})
	r.OpConst(a64.Add, 8, remaining, remaining, step)
}

// arraycopy takes arrays of one type, and any references into an Object[].
func (r *routine) arraycopy() {
	const from, to, references, size = x3, x4, x5, x6
	r.object(source, 0)
	r.object(destination, 2)
	r.Load(4, from, a64.At(source, object.TypeOffset))
	r.Load(4, to, a64.At(destination, object.TypeOffset))
	r.recordOf(size, from)
	r.Load(1, references, a64.At(size, backend.RecordReferences))
	r.Load(1, size, a64.At(size, backend.RecordElementSize))
	r.JumpIfZero(a64.Equal, 4, size, r.decline)
	r.Compare(4, from, to)
	r.Skip(a64.Equal, func() {
		r.CompareConst(4, to, int64(r.target.VM.ObjectClass().Array().ID))
		r.JumpIf(a64.NotEqual, r.decline)
		r.JumpIfZero(a64.Equal, 4, references, r.decline)
	})
	r.Load(4, remaining, word(4))
	r.span(source, from, 1)
	r.span(destination, to, 3)
	for _, reg := range [...]a64.Reg{remaining, from, to} {
		r.Op(a64.Multiply, 8, reg, reg, size)
	}
	r.CompareConst(8, remaining, backend.MostRoutineBytes)
	r.JumpIf(a64.Above, r.decline)
	r.element(source, from, 1)
	r.element(destination, to, 1)
	r.CompareConst(4, references, 0)
	r.Skip(a64.Equal, r.prepareReferences)
	for _, element := range [...]a64.Size{1, 4, 2} {
		r.CompareConst(4, size, int64(element))
		r.Skip(a64.NotEqual, func() { r.moveElements(element) })
	}
	r.moveElements(8)
}

// prepareReferences does the barriers of a copy; no safepoint comes before it is done.
func (r *routine) prepareReferences() {
	const first, last, dirty = x3, x4, x5
	switch r.target.Barrier.Before {
	case barrier.Coalescing:
		r.Jump(r.decline)
	case barrier.Snapshot:
		r.Load(1, t0, a64.At(mutator, backend.LogMarking))
		r.JumpIfZero(a64.NotEqual, 4, t0, r.decline)
	}
	if r.target.Barrier.MarksCards() {
		r.Op(a64.Add, 8, last, destination, remaining)
		r.OpConst(a64.Sub, 8, last, last, 1)
		r.OpConst(a64.ShiftRight, 8, last, last, barrier.CardShift)
		r.OpConst(a64.ShiftRight, 8, first, destination, barrier.CardShift)
		r.MoveConst(dirty, barrier.DirtyCard)
		again := r.Here()
		r.Store(1, dirty, a64.Indexed(cards, last))
		r.Compare(8, last, first)
		r.OpConst(a64.Sub, 8, last, last, 1)
		r.JumpIf(a64.Above, again)
	}
	r.Fence(a64.BetweenStores) // the copy may publish objects
}

// moveElements copies the remaining bytes, and returns. It goes upwards, unless the destination starts within the source.
func (r *routine) moveElements(element a64.Size) {
	r.Op(a64.Sub, 8, t0, destination, source)
	r.Compare(8, t0, remaining)
	r.Skip(a64.Below, func() { r.moveAll(element, 1) })
	r.Op(a64.Add, 8, source, source, remaining)
	r.Op(a64.Add, 8, destination, destination, remaining)
	r.moveAll(element, -1)
}

func (r *routine) moveAll(element a64.Size, direction int32) {
	r.each(2*vectorBytes, func() { r.move(2*vectorBytes, element, direction) })
	for size := a64.Size(vectorBytes); size >= element; size /= 2 {
		r.OpConst(a64.AndFlags, 4, a64.Zero, remaining, int64(size))
		r.Skip(a64.Equal, func() { r.move(size, element, direction) })
	}
	r.Return()
}

// move copies size bytes, and steps over them. It splits no element.
func (r *routine) move(size, element a64.Size, direction int32) {
	step := direction * int32(size)
	switch {
	case size <= 8 && (element == 1 || element == size):
		r.Load(size, t0, a64.Stepping(source, step))
		r.Store(size, t0, a64.Stepping(destination, step))
	case size < 8:
		r.move(size/2, element, direction)
		r.move(size/2, element, direction)
	case direction > 0:
		r.NextElements(a64.LoadVector, size, element, v0, source)
		r.NextElements(a64.StoreVector, size, element, v0, destination)
	default:
		r.OpConst(a64.Add, 8, source, source, int64(step))
		r.OpConst(a64.Add, 8, destination, destination, int64(step))
		r.Elements(a64.LoadVector, size, element, v0, source)
		r.Elements(a64.StoreVector, size, element, v0, destination)
	}
}

// fill sets every element of an array. They start at a whole word, so a vector splits none.
func fill(size a64.Size) func(*routine) {
	return func(r *routine) {
		r.object(destination, 0)
		r.Load(4, remaining, a64.At(destination, object.LengthOffset))
		r.element(destination, a64.Zero, 1)
		r.Load(8, t0, word(1))
		r.Broadcast(size, v0, t0)
		r.each(int64(vectorBytes/size), func() { r.Access(a64.StoreVector, vectorBytes, v0, a64.Stepping(destination, vectorBytes)) })
		r.each(1, func() { r.Store(size, t0, a64.Stepping(destination, int32(size))) })
	}
}
