package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// equalBytes compares whole words, since the padding of an array is zero.
func (r *routine) equalBytes() {
	const shortText = 64
	differ, long := r.NewLabel(), r.NewLabel()
	r.object(si, 0)
	r.object(di, 1)
	r.Op(x64.Load, 4, cx, field(si, object.LengthOffset))
	r.Arith(x64.Cmp, 4, cx, field(di, object.LengthOffset))
	r.JumpIf(x64.NotEqual, differ)
	r.ArithConst(x64.Add, 8, x64.R(cx), 7)
	r.ArithConst(x64.And, 8, x64.R(cx), ^7)
	r.MoveConst(bx, 0)
	r.elements(si, bx, 1)
	r.elements(di, bx, 1)
	r.ArithConst(x64.Cmp, 8, x64.R(cx), shortText)
	r.JumpIf(x64.Above, long)
	r.each(16, func() {
		r.Vector(x64.LoadVector, 4, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
		r.Vector(x64.LoadVector, 4, y1, x64.X0, x64.Indexed(di, bx, 1, 0))
		r.Vector(x64.EqualBytes, 4, y0, y0, x64.R(y1))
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
	r.Place(long)
	r.seek(r.difference(1, 1))
	r.Arith(x64.Cmp, 8, bx, x64.R(cx))
	r.SetIf(x64.Equal, ax)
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
	done := r.NewLabel()
	r.inVectors(utf16, 16, func(s x64.Shape, _ x64.Label) {
		r.lanes(s, y0, latin1, utf16, x64.Indexed(si, bx, 1, 0))
		r.Packed(s.Store(utf16), s, y0, x64.X0, x64.Indexed(di, bx, 2, 0))
	}, func(x64.Shape) {}, done)
	r.each(1, func() {
		r.Op(x64.LoadUint8, 1, ax, x64.Indexed(si, bx, 1, 0))
		r.Op(x64.Store, 2, ax, x64.Indexed(di, bx, 2, 0))
	})
	r.Place(done)
	r.finish()
}
