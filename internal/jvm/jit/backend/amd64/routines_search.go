package amd64

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The characters of a string take one byte each, or two.
const latin1, utf16 x64.Size = 1, 2

func log2(size x64.Size) int { return bits.TrailingZeros(uint(size)) }

// A search is a test of the elements at SI.
type search struct {
	size      x64.Size
	narrowest x64.Size // the fewest bytes that vector can take
	// vector leaves in AX the [routine.bits] of the lanes from the element BX on that pass.
	vector func(x64.Shape)
	// single sets the flags for the element BX, and returns when it passes.
	single func() x64.Cond
}

func (r *routine) widest() x64.Size {
	if r.Level == x64.V3 {
		return r.target.widestVector()
	}
	return r.width
}

// inVectors runs step with BX at each vector of CX elements, and goes to done with CX in BX. It takes the widest that
// fit, of which the last overlaps the one before; if none does, it goes on with 0 in BX. A step may
// stop, and then stopped runs. It uses R12.
func (r *routine) inVectors(size, narrowest x64.Size, step func(s x64.Shape, stop x64.Label), stopped func(x64.Shape), done x64.Label) {
	const last = x64.R12
	r.MoveConst(bx, 0)
	for bytes := r.widest(); bytes >= narrowest; bytes /= 2 {
		shape, lanes := x64.Shape{Bytes: bytes, AVX512: bytes > avx2Bytes}, int32(bytes/size)
		narrower, stop := r.NewLabel(), r.NewLabel()
		r.ArithConst(x64.Cmp, 8, x64.R(cx), lanes)
		r.JumpIf(x64.Below, narrower)
		r.Op(x64.Lea, 8, last, x64.At(cx, -lanes))
		again := r.Here()
		step(shape, stop)
		r.tick()
		r.ArithConst(x64.Add, 8, x64.R(bx), lanes)
		r.Arith(x64.Cmp, 8, bx, x64.R(last))
		r.JumpIf(x64.Below, again)
		r.Move(8, bx, last)
		step(shape, stop)
		r.Move(8, bx, cx)
		r.JumpIf(x64.Always, done)
		r.Place(stop)
		stopped(shape)
		r.JumpIf(x64.Always, done)
		r.Place(narrower)
	}
}

// seek leaves in BX the first of CX elements that passes, or CX. It uses R12.
func (r *routine) seek(s search) {
	done := r.NewLabel()
	r.inVectors(s.size, s.narrowest, func(shape x64.Shape, found x64.Label) {
		s.vector(shape)
		r.Op(x64.Test, 8, ax, x64.R(ax))
		r.JumpIf(x64.NotEqual, found)
	}, func(shape x64.Shape) {
		if r.Op(x64.TrailingZeros, 8, ax, x64.R(ax)); !shape.AVX512 {
			r.Shift(x64.ShiftRight, 4, ax, log2(s.size))
		}
		r.Arith(x64.Add, 8, bx, x64.R(ax))
	}, done)
	r.each(1, func() { r.JumpIf(s.single(), done) })
	r.Place(done)
}

// lanes loads elements of one size as lanes of another.
func (r *routine) lanes(s x64.Shape, to x64.Reg, size, lane x64.Size, from x64.Operand) {
	switch {
	case size < lane:
		r.Packed(x64.Extend(size, lane, false), s, to, x64.X0, from)
	case s.Bytes == 8:
		r.Packed(x64.Load8, s, to, x64.X0, from)
	default:
		r.Packed(s.Load(size), s, to, x64.X0, from)
	}
}

// bits leaves in a general register which lanes of two vectors are equal, or differ: a bit
// for each with AVX-512, and else one for each byte. It changes x.
func (r *routine) bits(s x64.Shape, size x64.Size, to, x, y x64.Reg, equal bool) {
	const mask, differs = 1, 4
	if s.AVX512 {
		r.Packed(x64.CompareLanes.Of(size), s, mask, x, x64.R(y))
		r.Const8(int8(differs * vm.Bool(!equal)))
		r.Packed(x64.FromMask, x64.Shape{}, to, x64.X0, x64.R(mask))
		return
	}
	r.Packed(x64.EqualLanes.Of(size), s, x, x, x64.R(y))
	if r.Packed(x64.Signs, s, to, x64.X0, x64.R(x)); !equal {
		r.ArithConst(x64.Xor, 4, x64.R(to), int32(int64(1)<<max(s.Bytes, 16)-1))
	} else if s.Bytes == 8 {
		r.Op(x64.LoadUint8, 1, to, x64.R(to))
	}
}

// character loads the one at an index.
func (r *routine) character(to, base, index x64.Reg, size x64.Size) {
	if size == latin1 {
		r.Op(x64.LoadUint8, 1, to, x64.Indexed(base, index, size, 0))
	} else {
		r.Op(x64.LoadUint16, 4, to, x64.Indexed(base, index, size, 0))
	}
}

// repeat fills a vector with the low bytes of a general register.
func (r *routine) repeat(to, from x64.Reg, size x64.Size) {
	s := x64.Shape{Bytes: r.widest(), AVX512: r.target.AVX512}
	if r.Vector(x64.MoveToVector, 4, to, x64.X0, x64.R(from)); r.Level == x64.V3 {
		r.Packed(s.Repeat(size), s, to, x64.X0, x64.R(to))
		return
	}
	for ; size < s.Bytes; size *= 2 {
		r.Packed(x64.Interleave.Of(size), s, to, to, x64.R(to))
	}
}

// difference is the search for where the elements at SI and at DI differ. It uses R11.
func (r *routine) difference(first, second x64.Size) search {
	s := search{size: max(first, second), narrowest: 8 * max(first, second) / min(first, second)}
	s.vector = func(shape x64.Shape) {
		r.lanes(shape, y0, first, s.size, x64.Indexed(si, bx, first, 0))
		r.lanes(shape, y1, second, s.size, x64.Indexed(di, bx, second, 0))
		r.bits(shape, s.size, ax, y0, y1, false)
	}
	s.single = func() x64.Cond {
		r.character(ax, si, bx, first)
		r.character(x64.R11, di, bx, second)
		r.Arith(x64.Sub, 4, ax, x64.R(x64.R11))
		return x64.NotEqual
	}
	return s
}

// text loads a string's value, as the address of its characters and their number.
func (r *routine) text(address, length x64.Reg, n int32, size x64.Size) {
	r.object(address, n)
	if r.Op(x64.Load, 4, length, field(address, object.LengthOffset)); size == utf16 {
		r.Shift(x64.ShiftRight, 4, length, 1)
	}
	r.Op(x64.Lea, 8, address, field(address, object.ElementsOffset))
}

// atMost loads an int argument, declining one that is negative or above a register.
func (r *routine) atMost(to x64.Reg, n int32, limit x64.Reg) {
	r.Op(x64.Load, 4, to, argument(n))
	r.Arith(x64.Cmp, 4, to, x64.R(limit))
	r.JumpIf(x64.Above, r.decline)
}

// compareTexts orders two strings.
func (r *routine) compareTexts(first, second x64.Size) {
	const surplus, common = x64.R8, x64.R9
	r.text(si, surplus, 0, first)
	r.text(di, common, 1, second)
	r.Move(4, cx, surplus)
	r.Arith(x64.Sub, 8, surplus, x64.R(common))
	r.MoveIf(x64.Less, 4, common, x64.R(cx))
	if r.Move(4, cx, common); first == second { // an array has whole words
		r.ArithConst(x64.Add, 8, x64.R(cx), int32(8/first)-1)
		r.ArithConst(x64.And, 8, x64.R(cx), -int32(8/first))
	}
	s := r.difference(first, second)
	r.seek(s)
	r.Move(8, ax, surplus)
	r.Arith(x64.Cmp, 8, bx, x64.R(common))
	r.Skip(x64.AboveEqual, func() {
		s.single()
		r.Op(x64.LoadInt32, 8, ax, x64.R(ax))
	})
	r.finish()
}

// mismatch is the JDK's, of any two places in memory. It leaves no tail to its caller.
func (r *routine) mismatch() {
	r.Op(x64.LoadInt32, 8, cx, argument(4))
	r.Op(x64.Test, 4, cx, x64.R(cx))
	r.JumpIf(x64.Less, r.decline)
	r.Move(8, bx, cx)
	r.Op(x64.Load, 4, cx, argument(5))
	r.ShiftByCX(x64.ShiftLeft, 8, bx)
	r.Move(8, cx, bx)
	r.raw(si, 0)
	r.raw(di, 2)
	r.mayFault()
	r.seek(r.difference(1, 1))
	r.Op(x64.Load, 4, cx, argument(5))
	r.ShiftByCX(x64.ShiftRight, 8, bx)
	r.Arith(x64.Cmp, 4, bx, argument(4))
	r.finishFound()
}

// finishFound returns BX if the flags say Below, and else -1.
func (r *routine) finishFound() {
	r.MoveConst(ax, -1)
	r.MoveIf(x64.Below, 8, ax, x64.R(bx))
	r.finish()
}

// indexOfChar takes a string, a character, where to start and, if it is bounded, where to end.
func (r *routine) indexOfChar(size x64.Size, bounded bool) {
	const wanted, start, end = di, x64.R8, x64.R9
	r.text(si, end, 0, size)
	r.MoveConst(ax, 1<<(8*size)-1)
	if r.atMost(wanted, 1, ax); bounded {
		r.Move(4, ax, end)
		r.atMost(end, 3, ax)
	}
	r.atMost(start, 2, end)
	r.Op(x64.Lea, 8, si, x64.Indexed(si, start, size, 0))
	r.Move(4, cx, end)
	r.Arith(x64.Sub, 4, cx, x64.R(start))
	r.repeat(y1, wanted, size)
	r.seek(search{size, 8, func(s x64.Shape) {
		r.lanes(s, y0, size, size, x64.Indexed(si, bx, size, 0))
		r.bits(s, size, ax, y0, y1, true)
	}, func() x64.Cond {
		r.character(ax, si, bx, size)
		r.Arith(x64.Cmp, 4, ax, x64.R(wanted))
		return x64.Equal
	}})
	r.Arith(x64.Add, 8, bx, x64.R(start))
	r.Arith(x64.Cmp, 8, bx, x64.R(end))
	r.finishFound()
}

// indexOfText takes a string and its length, another and its length, and where to start.
// It seeks a place with the right first and last characters, and then compares the others.
func (r *routine) indexOfText(size, wantedSize x64.Size) {
	const start, lastIndex, ends, spare, firsts, lasts = x64.R8, x64.R9, x64.R10, x64.R11, y1, y1 + 1
	r.text(si, ax, 0, size)
	r.atMost(cx, 1, ax)
	r.atMost(start, 4, cx)
	r.text(di, ax, 2, wantedSize)
	r.atMost(lastIndex, 3, ax)
	r.ArithConst(x64.Sub, 8, x64.R(lastIndex), 1)
	r.JumpIf(x64.Below, r.decline)
	r.MoveConst(bx, 0)
	r.character(ax, di, bx, wantedSize)
	r.repeat(firsts, ax, size)
	r.character(ax, di, lastIndex, wantedSize)
	r.repeat(lasts, ax, size)
	r.Arith(x64.Sub, 8, cx, x64.R(lastIndex))
	r.Move(8, bx, start)
	r.MoveConst(start, 0)

	// BX places are passed over; then CX are left, from the index start.
	none, again := r.NewLabel(), r.Here()
	r.Op(x64.Lea, 8, si, x64.Indexed(si, bx, size, 0))
	r.Op(x64.Lea, 8, ends, x64.Indexed(si, lastIndex, size, 0))
	r.Arith(x64.Add, 8, start, x64.R(bx))
	r.Arith(x64.Sub, 8, cx, x64.R(bx))
	r.JumpIf(x64.LessEqual, none)
	r.seek(search{size, 8, func(s x64.Shape) {
		r.lanes(s, y0, size, size, x64.Indexed(si, bx, size, 0))
		r.bits(s, size, ax, y0, firsts, true)
		r.lanes(s, y0, size, size, x64.Indexed(ends, bx, size, 0))
		r.bits(s, size, spare, y0, lasts, true)
		r.Arith(x64.And, 8, ax, x64.R(spare))
	}, func() x64.Cond { return x64.Always }})
	r.Arith(x64.Cmp, 8, bx, x64.R(cx))
	r.JumpIf(x64.AboveEqual, none)

	const here, index = ends, x64.R12
	r.Op(x64.Lea, 8, here, x64.Indexed(si, bx, size, 0))
	r.Unary(x64.Increment, 8, x64.R(bx))
	r.MoveConst(index, 0)
	next, differs := r.Here(), r.NewLabel()
	r.character(ax, here, index, size)
	r.character(spare, di, index, wantedSize)
	r.Arith(x64.Cmp, 4, ax, x64.R(spare))
	r.JumpIf(x64.NotEqual, differs)
	r.Unary(x64.Increment, 4, x64.R(index))
	r.Arith(x64.Cmp, 4, index, x64.R(lastIndex))
	r.JumpIf(x64.BelowEqual, next)
	r.Op(x64.Lea, 8, ax, x64.Indexed(start, bx, 1, -1))
	r.finish()
	r.Place(differs)
	r.Shift(x64.ShiftRight, 4, index, log2(backend.CharactersPerTick))
	r.Op(x64.Lea, 8, index, x64.At(index, 1))
	r.Arith(x64.Sub, 8, countdown, x64.R(index))
	r.ArithConst(x64.Cmp, 8, x64.R(countdown), -backend.MostOverdueTicks)
	r.JumpIf(x64.Greater, again)
	r.ZeroUpper()
	r.JumpIf(x64.Always, r.decline)
	r.Place(none)
	r.MoveConst(ax, -1)
	r.finish()
}

// countPositives returns how many bytes come before the first negative one, or only whether there is one.
func (r *routine) countPositives(whether bool) {
	r.object(si, 0)
	r.Op(x64.Load, 4, cx, argument(2))
	r.span(si, bx, 1)
	r.elements(si, bx, 1)
	r.seek(search{1, 8, func(s x64.Shape) {
		const mask = 1
		if r.lanes(s, y0, 1, 1, x64.Indexed(si, bx, 1, 0)); s.AVX512 {
			r.Packed(x64.SignsToMask, s, mask, x64.X0, x64.R(y0))
			r.Packed(x64.FromMask, x64.Shape{}, ax, x64.X0, x64.R(mask))
		} else {
			r.Packed(x64.Signs, s, ax, x64.X0, x64.R(y0))
		}
	}, func() x64.Cond {
		r.Unary(x64.CompareByte, 4, x64.Indexed(si, bx, 1, 0))
		r.Const8(0)
		return x64.Less
	}})
	if r.Move(4, ax, bx); whether {
		r.Arith(x64.Cmp, 8, bx, x64.R(cx))
		r.SetIf(x64.Below, ax)
	}
	r.finish()
}
