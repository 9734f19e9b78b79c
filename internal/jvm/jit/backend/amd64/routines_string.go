package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// equalBytes compares whole words, since the padding of an array is zero.
func (r *routine) equalBytes() {
	differ := r.NewLabel()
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
}

// find leaves in BX the first of CX bytes at SI that matches, or CX. vector
// turns Y0 into bytes whose signs say so; single sets the flags to a condition.
func (r *routine) find(vector func(), single func(x64.Operand) x64.Cond) {
	inVector, done := r.NewLabel(), r.NewLabel()
	r.each(int32(r.width), func() {
		r.Vector(x64.LoadVector, r.width, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
		vector()
		r.Vector(x64.ByteMask, r.width, ax, x64.X0, x64.R(y0))
		r.Op(x64.Test, 4, ax, x64.R(ax))
		r.JumpIf(x64.NotEqual, inVector)
	})
	r.each(1, func() { r.JumpIf(single(x64.Indexed(si, bx, 1, 0)), done) })
	r.JumpIf(x64.Always, done)
	r.Place(inVector)
	r.Op(x64.TrailingZeros, 4, ax, x64.R(ax)) // an older processor takes it for LowestBit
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
	r.Op(x64.Load, 4, cx, field(si, object.LengthOffset))
	r.Op(x64.Lea, 8, si, field(si, object.ElementsOffset))
	r.broadcast(1, y1, 1)
	r.find(func() { r.Vector(x64.EqualBytes, r.width, y0, y0, x64.R(y1)) }, func(at x64.Operand) x64.Cond {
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
	r.each(int32(r.width)/2, func() {
		r.Vector(x64.WidenBytes, r.width, y0, x64.X0, x64.Indexed(si, bx, 1, 0))
		r.Vector(x64.StoreVector, r.width, y0, x64.X0, x64.Indexed(di, bx, 2, 0))
	})
	r.each(1, func() {
		r.Op(x64.LoadUint8, 1, ax, x64.Indexed(si, bx, 1, 0))
		r.Op(x64.Store, 2, ax, x64.Indexed(di, bx, 2, 0))
	})
	r.finish()
}
