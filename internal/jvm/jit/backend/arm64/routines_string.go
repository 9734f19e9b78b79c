package arm64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
)

// equalBytes compares whole words, since the padding of an array is zero.
func (r *routine) equalBytes() {
	differ := r.NewLabel()
	r.object(source, 0)
	r.object(destination, 1)
	r.Load(4, remaining, a64.At(source, object.LengthOffset))
	r.Load(4, t0, a64.At(destination, object.LengthOffset))
	r.Compare(4, remaining, t0)
	r.JumpIf(a64.NotEqual, differ)
	r.OpConst(a64.Add, 8, remaining, remaining, 7)
	r.element(source, a64.Zero, 1)
	r.element(destination, a64.Zero, 1)
	r.each(8, func() {
		r.Load(8, x3, a64.Stepping(source, 8))
		r.Load(8, x4, a64.Stepping(destination, 8))
		r.Compare(8, x3, x4)
		r.JumpIf(a64.NotEqual, differ)
	})
	r.succeed()
	r.Place(differ)
	r.SetIf(a64.Equal, t0)
}

// find leaves in t0 the distance from base to the first of the remaining bytes at source that
// matches, or else goes to none. vector turns V0 into ones where they do; single sets the flags for X3.
func (r *routine) find(base a64.Reg, vector func(), single func() a64.Cond, none a64.Label) {
	inVector, found := r.NewLabel(), r.NewLabel()
	r.each(vectorBytes, func() {
		r.Access(a64.LoadVector, vectorBytes, v0, a64.Stepping(source, vectorBytes))
		vector()
		r.Vector(a64.NarrowToNibbles, 8, v0, v0, 0)
		r.Convert(a64.ToBits, 8, 8, x3, v0)
		r.JumpIfZero(a64.NotEqual, 8, x3, inVector)
	})
	r.each(1, func() {
		r.Access(a64.LoadSigned, 1, x3, a64.Stepping(source, 1))
		r.JumpIf(single(), found)
	})
	r.Jump(none)
	r.Place(inVector)
	r.trailingZeros(8, x3, x3)
	r.OpConst(a64.ShiftRight, 4, x3, x3, 2)
	r.Op(a64.Add, 8, source, source, x3)
	r.OpConst(a64.Sub, 8, source, source, vectorBytes-1)
	r.Place(found) // with source just past it
	r.Op(a64.Sub, 8, t0, source, base)
	r.OpConst(a64.Sub, 8, t0, t0, 1)
}

func (r *routine) indexOfByte() {
	const wanted, first, from = x4, x5, x6
	none := r.NewLabel()
	r.object(first, 0)
	r.Load(4, wanted, word(1))
	r.CompareConst(4, wanted, 0xff)
	r.JumpIf(a64.Above, r.decline)
	r.Load(4, from, word(2))
	r.Load(4, remaining, a64.At(first, object.LengthOffset))
	r.Op(a64.SubFlags, 8, remaining, remaining, from)
	r.JumpIf(a64.Below, r.decline)
	r.element(first, a64.Zero, 1)
	r.Op(a64.Add, 8, source, first, from)
	r.Extend(true, 1, 4, wanted, wanted)
	r.Broadcast(1, v1, wanted)
	r.find(first, func() { r.Vector(a64.EqualBytes, vectorBytes, v0, v0, v1) }, func() a64.Cond {
		r.Compare(4, x3, wanted)
		return a64.Equal
	}, none)
	r.Return()
	r.Place(none)
	r.MoveConst(t0, -1)
}

// findNegative is find for the span that the arguments give.
func (r *routine) findNegative(none a64.Label) {
	const first = x5
	r.object(first, 0)
	r.Load(4, remaining, word(2))
	r.span(first, x3, 1)
	r.element(first, x3, 1)
	r.Move(8, source, first)
	r.find(first, func() { r.Vector(a64.NegativeBytes, vectorBytes, v0, v0, 0) }, func() a64.Cond {
		r.CompareConst(4, x3, 0)
		return a64.Less
	}, none)
}

func (r *routine) hasNegatives() {
	none := r.NewLabel()
	r.findNegative(none)
	r.MoveConst(t0, 1)
	r.Return()
	r.Place(none)
	r.MoveConst(t0, 0)
}

func (r *routine) countPositives() {
	none := r.NewLabel()
	r.findNegative(none)
	r.Return()
	r.Place(none)
	r.Load(4, t0, word(2))
}

func (r *routine) inflate() {
	r.object(source, 0)
	r.object(destination, 2)
	r.Load(4, remaining, word(4))
	r.span(source, x3, 1)
	r.span(destination, x4, 3)
	r.element(source, x3, 1)
	r.element(destination, x4, 2)
	r.each(vectorBytes, func() {
		r.Access(a64.LoadVector, vectorBytes, v2, a64.Stepping(source, vectorBytes))
		r.Vector(a64.WidenBytes, 8, v0, v2, 0)
		r.Vector(a64.WidenBytes, vectorBytes, v1, v2, 0)
		r.Elements(a64.StoreVector, 2*vectorBytes, 2, v0, destination)
		r.OpConst(a64.Add, 8, destination, destination, 2*vectorBytes)
	})
	r.each(1, func() {
		r.Load(1, t0, a64.Stepping(source, 1))
		r.Store(2, t0, a64.Stepping(destination, 2))
	})
}
