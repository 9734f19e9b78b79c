package amd64

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"

	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
)

// A CRC is found by moving each part of the message towards its end, with a carry-less product
// by a power of x (Gopal and others 2009). Programs feed a checksum a few hundred bytes at a
// time, for which a call of Go would cost more than the work.

// folding has the constants for a polynomial, reflected as package hash/crc32 has it. A pair moves sixteen bytes.
type folding struct {
	Lanes   [4][2]uint64 // from each of the last vector's to 32 bits past the end
	By      [4][2]uint64 // one to four vectors
	Last    [2]uint64    // of 96 bits, the first 32 into the rest
	Barrett [2]uint64    // x⁶⁴ over the polynomial, and the polynomial
}

// Their offsets.
const foldLanes, foldBy, foldLast, foldBarrett = 0, 64, 128, 144

func newFolding(polynomial uint32) (f folding) {
	power := func(n int) uint64 {
		r := uint32(1) << 31
		for range n - 1 { // the product of two reflected numbers has a further x
			r = r>>1 ^ r&1*polynomial
		}
		return uint64(r) << 32
	}
	for i := range 4 {
		f.Lanes[i] = [2]uint64{power(128*(3-i) + 96), power(128*(3-i) + 32)}
		f.By[i] = [2]uint64{power(512*(i+1) + 64), power(512 * (i + 1))}
	}
	f.Last[0], f.Barrett[1] = power(64), uint64(polynomial)<<1|1
	for rest, i := uint64(1), 0; i <= 32; i++ {
		f.Barrett[0] |= rest & 1 << i
		rest = (rest ^ rest&1*f.Barrett[1]) >> 1
	}
	return f
}

const (
	crcSum, crcSpill, crcFactors, crcSpare = x64.X0, x64.X0 + 1, x64.X0 + 4, x64.X0 + 5
	crcConstants                           = x64.R10
	crcBytes                               = 64
)

var crcVector = x64.Shape{Bytes: crcBytes, AVX512: true}

// crc takes the sum, an array and an offset. CRC32C then has an end, and keeps its sum inverted; CRC32 has a length.
func (r *routine) crc(polynomial uint32, castagnoli bool) {
	if r.Lacking = !r.target.AVX512 || !cpu.X86.HasAVX512VPCLMULQDQ; r.Lacking {
		return
	}
	invert := func(reg x64.Reg) {
		if !castagnoli {
			r.ArithConst(x64.Xor, 4, x64.R(reg), -1)
		}
	}
	constants := r.NewLabel()
	r.object(si, 1)
	if r.Op(x64.Load, 4, cx, argument(3)); castagnoli {
		r.Arith(x64.Sub, 4, cx, argument(2))
	}
	r.span(si, bx, 2)
	r.ArithConst(x64.Cmp, 4, x64.R(cx), 4)
	r.JumpIf(x64.Below, r.decline)
	r.elements(si, bx, 1)
	r.Move(4, ax, cx)
	r.Shift(x64.ShiftRight, 4, ax, 6) // each vector counts towards a poll
	r.Arith(x64.Sub, 8, countdown, x64.R(ax))
	r.Address(crcConstants, constants)
	r.Op(x64.Load, 4, di, argument(0))
	invert(di)
	r.startCRC()
	r.foldCRC()
	r.reduceCRC()
	invert(ax)
	r.Op(x64.LoadInt32, 8, ax, x64.R(ax))
	r.finish()
	r.Align(crcBytes)
	r.Place(constants)
	data, _ := binary.Append(nil, binary.LittleEndian, newFolding(polynomial)) // its size is fixed
	r.Bytes(data...)
}

// startCRC loads the first vector, with zeros before the CX bytes at SI so that they end with a whole
// one. The remainder DI is added to their first four, of which some may spill into the next.
func (r *routine) startCRC() {
	const zeros = bx
	masked := func(bits int64, shift x64.Insn, to x64.Reg, from x64.Operand) {
		r.MoveConst(ax, bits)
		r.Vector(shift, 8, ax, zeros, x64.R(ax))
		r.Packed(x64.ToMask, x64.Shape{}, 1, x64.X0, x64.R(ax))
		r.Packed(crcVector.Load(1), x64.Shape{Bytes: crcBytes, AVX512: true, Mask: 1, Zeroing: true}, to, x64.X0, from)
	}
	r.Move(4, zeros, cx)
	r.Unary(x64.Negate, 4, x64.R(zeros))
	r.ArithConst(x64.And, 4, x64.R(zeros), crcBytes-1)
	r.Arith(x64.Sub, 8, si, x64.R(zeros))
	r.Arith(x64.Add, 8, cx, x64.R(zeros))
	masked(-1, x64.ShiftLeftBy, crcSum, x64.At(si, 0))

	// In every lane, turned so that its first byte lies where the message's does.
	r.Op(x64.Lea, 4, ax, x64.Indexed(zeros, zeros, 1, 0))
	r.Shift(x64.ShiftLeft, 4, ax, 2)
	r.ArithConst(x64.And, 4, x64.R(ax), 31)
	r.Vector(x64.ShiftLeftBy, 8, di, ax, x64.R(di))
	r.Move(8, ax, di)
	r.Shift(x64.ShiftRight, 8, ax, 32)
	r.Arith(x64.Or, 4, di, x64.R(ax))
	r.Vector(x64.MoveToVector, 4, crcSpill, x64.X0, x64.R(di))
	r.Packed(crcVector.Repeat(4), crcVector, crcSpill, x64.X0, x64.R(crcSpill))
	masked(0b1111, x64.ShiftLeftBy, crcSpare, x64.R(crcSpill))
	r.xorCRC(crcSum, crcSpare)
	r.ArithConst(x64.Xor, 4, x64.R(zeros), crcBytes-1)
	masked(0b111, x64.ShiftRightBy, crcSpill, x64.R(crcSpill))
}

func (r *routine) xorCRC(to, other x64.Reg) {
	r.Packed(x64.XorLanes.Of(8), crcVector, to, to, x64.R(other))
}

func (r *routine) carryless(shape x64.Shape, halves int8, to, x x64.Reg, y x64.Operand) {
	r.Packed(x64.MultiplyCarryless, shape, to, x, y)
	r.Const8(halves)
}

// foldCRC adds up the vectors that follow the first. A long message has four sums, which do not wait for each other.
func (r *routine) foldCRC() {
	by := func(vectors int32) {
		r.Packed(x64.RepeatSixteen, crcVector, crcFactors, x64.X0, x64.At(crcConstants, foldBy+16*(vectors-1)))
	}
	fold := func(moved x64.Reg, onto x64.Operand) {
		const xorOfThree = -0x6a
		r.carryless(crcVector, 0x00, crcSpare, moved, x64.R(crcFactors))
		r.carryless(crcVector, 0x11, moved, moved, x64.R(crcFactors))
		r.Packed(x64.CombineThree, crcVector, moved, crcSpare, onto)
		r.Const8(xorOfThree)
	}
	advance := func(vectors int32) {
		r.ArithConst(x64.Add, 8, x64.R(si), vectors*crcBytes)
		r.ArithConst(x64.Sub, 8, x64.R(cx), vectors*crcBytes)
	}
	rest, done := r.NewLabel(), r.NewLabel()
	single := func() {
		advance(1)
		r.JumpIf(x64.Equal, done)
		by(1)
		fold(crcSum, x64.At(si, 0))
	}
	single()
	r.xorCRC(crcSum, crcSpill)
	r.ArithConst(x64.Cmp, 8, x64.R(cx), 8*crcBytes)
	r.JumpIf(x64.Below, rest)
	for i := range x64.Reg(3) {
		r.Packed(crcVector.Load(8), crcVector, crcSum+i+1, x64.X0, x64.At(si, crcBytes*int32(i+1)))
	}
	by(4)
	again := r.Here()
	advance(4)
	for i := range x64.Reg(4) {
		fold(crcSum+i, x64.At(si, crcBytes*int32(i)))
	}
	r.ArithConst(x64.Cmp, 8, x64.R(cx), 8*crcBytes)
	r.JumpIf(x64.AboveEqual, again)
	for i := x64.Reg(2); i >= 0; i-- {
		by(3 - int32(i))
		fold(crcSum+i, x64.R(crcSum+i+1))
	}
	advance(3)
	r.Place(rest)
	single()
	r.JumpIf(x64.Always, rest)
	r.Place(done)
}

// reduceCRC leaves the remainder of the sum in AX.
func (r *routine) reduceCRC() {
	narrow := x64.Shape{Bytes: 16}
	r.carryless(crcVector, 0x00, crcSpare, crcSum, x64.At(crcConstants, foldLanes))
	r.carryless(crcVector, 0x11, crcSum, crcSum, x64.At(crcConstants, foldLanes))
	r.xorCRC(crcSum, crcSpare)
	for _, swap := range [...]int8{0b01_00_11_10, 0b00_00_00_01} {
		r.Packed(x64.ShuffleSixteens, crcVector, crcSpare, crcSum, x64.R(crcSum))
		r.Const8(swap)
		r.xorCRC(crcSum, crcSpare)
	}
	r.carryless(narrow, 0x00, crcSpare, crcSum, x64.At(crcConstants, foldLast))
	r.Packed(x64.XorLanes.Of(4), narrow, crcSum, crcSum, x64.R(crcSpare))

	// Barrett's reduction of the high word. Only 32 bits of the quotient count.
	r.carryless(narrow, 0x01, crcSpare, crcSum, x64.At(crcConstants, foldBarrett))
	r.ShiftLanes(x64.ShiftLeft, 8, narrow, crcSpare, crcSpare, 32)
	r.carryless(narrow, 0x10, crcSpare, crcSpare, x64.At(crcConstants, foldBarrett))
	r.ShiftLanes(x64.ShiftRight, 8, narrow, crcSum, crcSum, 32)
	r.Packed(x64.XorLanes.Of(4), narrow, crcSum, crcSum, x64.R(crcSpare))
	r.Packed(x64.ShuffleInts, narrow, crcSum, x64.X0, x64.R(crcSum))
	r.Const8(2)
	r.Vector(x64.MoveFromVector, 4, crcSum, x64.X0, x64.R(ax))
}
