package amd64

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// Both directions work from SI to DI on CX groups of three bytes and four characters, through
// the table at R8. The vector steps are those of Muła and Lemire (2018 and 2020).

const (
	alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	alphabet      = x64.R8
	// hasValue marks the entry of a character that is in the alphabet.
	hasValue = 0x80
)

var alphabets = [...]string{alphanumerics + "+/", alphanumerics + "-_"}

// constants leaves in a register the address of some bytes, which lie in the code.
func (r *routine) constants(to x64.Reg, data []byte) x64.Operand {
	start, past := r.NewLabel(), r.NewLabel()
	r.Address(to, start)
	r.JumpIf(x64.Always, past)
	r.Place(start)
	r.Bytes(data...)
	r.Place(past)
	return x64.At(to, 0)
}

// pattern loads a vector that has a function of each byte's index.
func (r *routine) pattern(s x64.Shape, to x64.Reg, each func(i int) int) {
	data := make([]byte, s.Bytes)
	for i := range data {
		data[i] = byte(each(i))
	}
	r.Packed(s.Load(1), s, to, x64.X0, r.constants(ax, data))
}

// repeating loads a vector that has some bytes again and again.
func (r *routine) repeating(s x64.Shape, to x64.Reg, data ...int) {
	r.pattern(s, to, func(i int) int { return data[i%len(data)] })
}

// base64Arguments takes the receiver, the source with its start and end, the destination with its start, and
// whether the alphabet is that of URLs. It leaves the source's bytes in CX and the room for the result in R9.
func (r *routine) base64Arguments(tables [2][]byte, mayTrail bool) {
	const start, to = x64.R10, x64.R11
	r.object(si, 1)
	r.object(di, 4)
	r.Op(x64.Load, 4, ax, field(si, object.LengthOffset))
	r.atMost(cx, 3, ax)
	r.atMost(start, 2, cx)
	r.Op(x64.Load, 4, x64.R9, field(di, object.LengthOffset))
	r.atMost(to, 5, x64.R9)
	r.Arith(x64.Cmp, 4, si, x64.R(di))
	r.Skip(x64.NotEqual, func() {
		if r.Arith(x64.Cmp, 4, to, x64.R(start)); mayTrail {
			r.JumpIf(x64.Above, r.decline)
		} else {
			r.JumpIf(x64.Always, r.decline)
		}
	})
	r.Arith(x64.Sub, 4, cx, x64.R(start))
	r.Arith(x64.Sub, 4, x64.R9, x64.R(to))
	r.elements(si, start, 1)
	r.elements(di, to, 1)
	r.constants(alphabet, slices.Concat(tables[:]...))
	r.Op(x64.Load, 4, ax, argument(6))
	r.ArithConst(x64.And, 4, x64.R(ax), 1)
	r.Shift(x64.ShiftLeft, 4, ax, log2(x64.Size(len(tables[0]))))
	r.Arith(x64.Add, 8, alphabet, x64.R(ax))
}

// thirds divides a register by three, rounding up or down.
func (r *routine) thirds(reg x64.Reg, up bool) {
	if up {
		r.ArithConst(x64.Add, 8, x64.R(reg), 2)
	}
	r.MoveConst(ax, 1<<33/3+1)
	r.Op(x64.Multiply, 8, reg, x64.R(ax))
	r.Shift(x64.ShiftRight, 8, reg, 33)
}

// groups runs body for as long as so many are needed; it takes some, of so many bytes in and out.
func (r *routine) groups(needed, taken, in, out int32, body func(stop x64.Label)) {
	again, done := r.Here(), r.NewLabel()
	r.ArithConst(x64.Cmp, 4, x64.R(cx), needed)
	r.JumpIf(x64.Below, done)
	body(done)
	r.tick()
	r.ArithConst(x64.Add, 8, x64.R(si), taken*in)
	r.ArithConst(x64.Add, 8, x64.R(di), taken*out)
	r.ArithConst(x64.Sub, 4, x64.R(cx), taken)
	r.JumpIf(x64.Always, again)
	r.Place(done)
}

// lookUp gives Y1 the table's entry for each byte of Y0, with AVX2, which looks up sixteen at a time. A
// byte past the last row gives 0. It uses Y2 and Y3, and the constants of [routine.lookUpConstants].
func (r *routine) lookUp(rows int32) {
	const row, index = y0 + 2, y0 + 3
	s := x64.Shape{Bytes: avx2Bytes}
	r.Packed(x64.XorLanes.Of(1), s, y1, y1, x64.R(y1))
	for i := range rows {
		r.Packed(x64.AddBytesUpTo255, s, index, y0, x64.R(x64.X15)) // any but the first sixteen get their sign
		r.Packed(x64.RepeatSixteen, s, row, x64.X0, x64.At(alphabet, 16*i))
		r.Packed(x64.ShuffleBytes, s, row, row, x64.R(index))
		r.Packed(x64.OrLanes.Of(1), s, y1, y1, x64.R(row))
		r.Packed(x64.SubLanes.Of(1), s, y0, y0, x64.R(x64.X15-1))
	}
}

func (r *routine) lookUpConstants() {
	r.repeating(x64.Shape{Bytes: avx2Bytes}, x64.X15, 0x80-16)
	r.repeating(x64.Shape{Bytes: avx2Bytes}, x64.X15-1, 16)
}

// spread puts the three bytes of a group in an int, so that each six bits lie within one of its halves.
func spread(i int) int { return i/4*3 + [...]int{1, 0, 2, 1}[i%4] }

func (r *routine) encodeBase64() {
	r.base64Arguments([...][]byte{[]byte(alphabets[0]), []byte(alphabets[1])}, false)
	r.Move(4, bx, cx)
	r.thirds(cx, true)
	r.Op(x64.Lea, 8, ax, x64.Indexed(cx, cx, 2, 0))
	r.Arith(x64.Cmp, 8, ax, x64.R(bx))
	r.JumpIf(x64.NotEqual, r.decline)
	r.Shift(x64.ShiftRight, 4, x64.R9, 2)
	r.Arith(x64.Cmp, 4, cx, x64.R(x64.R9))
	r.JumpIf(x64.Above, r.decline)

	const order, first, second, third, fourth = y0 + 4, y0 + 5, y0 + 6, y0 + 7, y0 + 8
	if s := (x64.Shape{Bytes: 64, AVX512: true}); r.target.AVX512 {
		r.pattern(s, order, spread)
		r.repeating(s, first, 10, 4, 22, 16, 42, 36, 54, 48)
		r.Packed(s.Load(1), s, second, x64.X0, x64.At(alphabet, 0))
		r.MoveConst(bx, 48)
		r.FirstBits(1, bx)
		r.groups(16, 16, 3, 4, func(x64.Label) {
			r.Packed(s.Load(1), x64.Shape{Bytes: 64, AVX512: true, Mask: 1, Zeroing: true}, y0, x64.X0, x64.At(si, 0))
			r.Packed(x64.PermuteBytes, s, y0, order, x64.R(y0))
			r.Packed(x64.PickBits, s, y0, first, x64.R(y0))
			r.Packed(x64.PermuteBytes, s, y0, y0, x64.R(second))
			r.Packed(s.Store(1), s, y0, x64.X0, x64.At(di, 0))
		})
	} else {
		s = x64.Shape{Bytes: avx2Bytes}
		r.lookUpConstants()
		r.pattern(s, order, func(i int) int { return spread(i % 16) })
		r.repeating(s, first, 0, 0xfc, 0xc0, 0x0f)
		r.repeating(s, second, 0x40, 0, 0, 0x04)
		r.repeating(s, third, 0xf0, 0x03, 0x3f, 0)
		r.repeating(s, fourth, 0x10, 0, 0, 0x01)
		r.groups(10, 8, 3, 4, func(x64.Label) { // it reads four bytes more than it takes
			r.Packed(s.Load(1), x64.Shape{}, y0, x64.X0, x64.At(si, 0))
			r.Packed(x64.InsertSixteen, s, y0, y0, x64.At(si, 12))
			r.Const8(1)
			r.Packed(x64.ShuffleBytes, s, y0, y0, x64.R(order))
			r.Packed(x64.AndLanes.Of(1), s, y1, y0, x64.R(first))
			r.Packed(x64.MultiplyWordsHigh, s, y1, y1, x64.R(second))
			r.Packed(x64.AndLanes.Of(1), s, y0, y0, x64.R(third))
			r.Packed(x64.MultiplyLanes.Of(2), s, y0, y0, x64.R(fourth))
			r.Packed(x64.OrLanes.Of(1), s, y0, y0, x64.R(y1))
			r.lookUp(4)
			r.Packed(s.Store(1), s, y1, x64.X0, x64.At(di, 0))
		})
	}
	r.groups(1, 1, 3, 4, func(x64.Label) {
		r.Op(x64.Load, 4, bx, x64.At(si, -1)) // at least a header comes before
		r.SwapBytes(4, bx)
		for i := int32(3); i >= 0; i-- {
			r.Move(4, ax, bx)
			r.ArithConst(x64.And, 4, x64.R(ax), 63)
			r.character(ax, alphabet, ax, 1)
			r.Op(x64.StoreByte, 1, ax, x64.At(di, i))
			r.Shift(x64.ShiftRight, 4, bx, 6)
		}
	})
	r.finish()
}

// decodeBase64 returns the bytes that it has written. It stops at a group that is not four characters of
// the alphabet, or has no room; the caller goes on from there.
func (r *routine) decodeBase64() {
	var tables [2][]byte
	for i, characters := range alphabets {
		tables[i] = make([]byte, 256)
		for value, c := range []byte(characters) {
			tables[i][c] = byte(value) | hasValue
		}
	}
	const begin = x64.R10
	r.base64Arguments(tables, true)
	r.Move(8, begin, di)
	r.Shift(x64.ShiftRight, 4, cx, 2)
	r.thirds(x64.R9, false)
	r.Arith(x64.Cmp, 4, cx, x64.R(x64.R9))
	r.MoveIf(x64.Above, 4, cx, x64.R(x64.R9))
	r.decodeVectors()
	r.groups(1, 1, 4, 3, func(stop x64.Label) {
		r.MoveConst(bx, 0)
		for i := range int32(4) {
			r.Op(x64.LoadUint8, 1, ax, x64.At(si, i))
			r.character(ax, alphabet, ax, 1)
			r.ArithConst(x64.Sub, 4, x64.R(ax), hasValue)
			r.JumpIf(x64.Below, stop)
			r.Shift(x64.ShiftLeft, 4, bx, 6)
			r.Arith(x64.Or, 4, bx, x64.R(ax))
		}
		for i := int32(2); i >= 0; i-- {
			r.Op(x64.StoreByte, 1, bx, x64.At(di, i))
			r.Shift(x64.ShiftRight, 4, bx, 8)
		}
	})
	r.Move(8, ax, di)
	r.Arith(x64.Sub, 8, ax, x64.R(begin))
	r.finish()
}

func (r *routine) decodeVectors() {
	const order, pairs, quads, low, high, values = y0 + 4, y0 + 5, y0 + 6, y0 + 7, y0 + 8, y0 + 9
	s := x64.Shape{Bytes: r.target.widestVector(), AVX512: r.target.AVX512}
	gather := func(i int) int { return i/3*4 + 2 - i%3 }
	r.repeating(s, pairs, 0x40, 1)
	r.repeating(s, quads, 0, 0x10, 1, 0)
	r.repeating(s, values, 63)
	join := func() {
		r.Packed(x64.AndLanes.Of(1), s, y1, y1, x64.R(values))
		r.Packed(x64.AddByteProducts, s, y1, y1, x64.R(pairs))
		r.Packed(x64.AddWordProducts, s, y1, y1, x64.R(quads))
	}
	if s.AVX512 {
		const written, signs = 1, 2
		r.pattern(s, order, gather)
		r.Packed(s.Load(1), s, low, x64.X0, x64.At(alphabet, 0))
		r.Packed(s.Load(1), s, high, x64.X0, x64.At(alphabet, 64))
		r.MoveConst(bx, 48)
		r.FirstBits(written, bx)
		r.groups(16, 16, 4, 3, func(stop x64.Label) {
			r.Packed(s.Load(1), s, y0, x64.X0, x64.At(si, 0))
			r.Packed(s.Load(1), s, y1, x64.X0, x64.R(y0))
			r.Packed(x64.PermuteTwice, s, y1, low, x64.R(high)) // which ignores a character's sign
			r.Packed(x64.ClearBits, s, y0, y0, x64.R(y1))
			r.Packed(x64.SignsToMask, s, signs, x64.X0, x64.R(y0))
			r.Packed(x64.FromMask, x64.Shape{}, ax, x64.X0, x64.R(signs))
			r.ArithConst(x64.Cmp, 8, x64.R(ax), -1)
			r.JumpIf(x64.NotEqual, stop)
			join()
			r.Packed(x64.PermuteBytes, s, y1, order, x64.R(y1))
			r.Packed(s.Store(1), x64.Shape{Bytes: 64, AVX512: true, Mask: written}, y1, x64.X0, x64.At(di, 0))
		})
		return
	}
	r.lookUpConstants()
	r.pattern(s, order, func(i int) int { return gather(i % 16) })
	r.pattern(s, low, func(i int) int { return [...]int{i/4 + i/12, 0, 0, 0}[i%4] }) // the ints that hold bytes
	r.groups(8, 8, 4, 3, func(stop x64.Label) {
		r.Packed(s.Load(1), s, y0, x64.X0, x64.At(si, 0))
		r.lookUp(8)
		r.Packed(x64.Signs, s, ax, x64.X0, x64.R(y1))
		r.ArithConst(x64.Cmp, 4, x64.R(ax), -1)
		r.JumpIf(x64.NotEqual, stop)
		join()
		r.Packed(x64.ShuffleBytes, s, y1, y1, x64.R(order))
		r.Packed(x64.PermuteInts, s, y1, low, x64.R(y1))
		r.Packed(s.Store(1), x64.Shape{}, y1, x64.X0, x64.At(di, 0))
		r.Packed(x64.ExtractSixteen, s, y1, x64.X0, x64.R(y1))
		r.Const8(1)
		r.Packed(x64.Store8, x64.Shape{}, y1, x64.X0, x64.At(di, 16))
	})
}
