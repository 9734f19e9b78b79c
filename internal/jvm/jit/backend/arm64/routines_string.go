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
		r.Widen(false, false, 1, v0, v2)
		r.Widen(false, true, 1, v1, v2)
		r.NextElements(a64.StoreVector, 2*vectorBytes, 2, v0, destination)
	})
	r.each(1, func() {
		r.Load(1, t0, a64.Stepping(source, 1))
		r.Store(2, t0, a64.Stepping(destination, 2))
	})
}
