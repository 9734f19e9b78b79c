// Package a64 assembles the arm64 instructions that the compiler uses. It knows
// nothing of Java.
//
// A constant or an offset that does not fit its instruction goes through the
// register [Spare], and so does a jump to an address.
package a64

import (
	"math/bits"

	"github.com/tenure/tenure/internal/jvm/jit/backend/asm"
)

// A Reg is a general or a vector register: the instruction says which.
type Reg = int8

// The registers that have a meaning.
const (
	Spare Reg = 15
	Link  Reg = 30
	Zero  Reg = 31
	SP    Reg = 31 // as the base of an [Operand]
)

// A Size is that of an instruction's operands, in bytes.
type Size = uintptr

// InstructionSize is the bytes of every instruction.
const InstructionSize = 4

// An Assembler gathers code. Its zero value is empty.
type Assembler struct {
	asm.Buffer
	fixups    []fixup
	externals []external
}

func log2(size Size) uint32 { return uint32(bits.TrailingZeros(uint(size))) }

// wide returns the bit that makes an instruction take whole registers.
func wide(size Size) uint32 { return uint32(size&8) << 28 }

// emit adds an instruction whose registers are in the usual three fields.
func (a *Assembler) emit(code uint32, d, n, m Reg) {
	a.Const32(int32(code | uint32(m)<<16 | uint32(n)<<5 | uint32(d)))
}

// An Op is an instruction on general registers.
type Op uint32

// These take two registers or, but for the last four, a register and a constant.
const (
	Add, Sub, SubFlags                      Op = 0x0b000000, 0x4b000000, 0x6b000000
	And, Or, Xor, AndFlags                  Op = 0x0a000000, 0x2a000000, 0x4a000000, 0x6a000000
	ShiftLeft, ShiftRight, ShiftRightSigned Op = 0x1ac02000, 0x1ac02400, 0x1ac02800
	RotateRight                             Op = 0x1ac02c00
	AndNot                                  Op = 0x0a200000
	Multiply, MultiplyHigh, Divide          Op = 0x1b007c00, 0x9b407c00, 0x1ac00c00
)

// These are for [Assembler.Unary].
const ReverseBits, ReverseBytes, LeadingZeros Op = 0x5ac00000, 0x5ac00800, 0x5ac01000

// These are for [Assembler.Select]: the second value is taken as it is, plus one, or negated.
const Either, OrIncrement, OrNegate Op = 0x1a800000, 0x1a800400, 0x5a800400

// Op emits d = n op m.
func (a *Assembler) Op(op Op, size Size, d, n, m Reg) { a.emit(uint32(op)|wide(size), d, n, m) }

// AddScaled emits d = n + m×scale, where scale is a power of two.
func (a *Assembler) AddScaled(d, n, m Reg, scale uintptr) {
	a.emit(uint32(Add)|wide(8)|log2(scale)<<10, d, n, m)
}

// AddHigh emits d = n + the upper half of m.
func (a *Assembler) AddHigh(d, n, m Reg) { a.emit(uint32(Add)|wide(8)|1<<22|32<<10, d, n, m) }

// SubProduct emits d = from - n×m.
func (a *Assembler) SubProduct(size Size, d, from, n, m Reg) {
	a.emit(0x1b008000|wide(size)|uint32(from)<<10, d, n, m)
}

// Unary emits d = op n.
func (a *Assembler) Unary(op Op, size Size, d, n Reg) {
	if op == ReverseBytes && size == 8 {
		op |= 1 << 10
	}
	a.Op(op, size, d, n, 0)
}

// Select makes d n if the condition holds, and else what op makes of m.
func (a *Assembler) Select(op Op, c Cond, size Size, d, n, m Reg) { a.Op(op|Op(c)<<12, size, d, n, m) }

// SetIf makes r 1 if the condition holds, and else 0.
func (a *Assembler) SetIf(c Cond, r Reg) { a.Select(OrIncrement, c.Not(), 4, r, Zero, Zero) }

// Compare sets the flags by n - m.
func (a *Assembler) Compare(size Size, n, m Reg) { a.Op(SubFlags, size, Zero, n, m) }

// CompareConst sets the flags by n - k.
func (a *Assembler) CompareConst(size Size, n Reg, k int64) { a.OpConst(SubFlags, size, Zero, n, k) }

// Move copies a register, unless to itself.
func (a *Assembler) Move(size Size, to, from Reg) {
	if to != from {
		a.Op(Or, size, to, Zero, from)
	}
}

// Extend widens the lowest bytes of n, from one size to another.
func (a *Assembler) Extend(signed bool, from, to Size, d, n Reg) {
	a.bitfield(signed, to, d, n, 0, 8*uint32(from)-1)
}

func (a *Assembler) bitfield(signed bool, size Size, d, n Reg, rotation, top uint32) {
	code := 0x13000000 | wide(size) | wide(size)>>9 | rotation<<16 | top<<10
	if !signed {
		code |= 1 << 30
	}
	a.emit(code, d, n, 0)
}

// OpConst emits d = n op k. With the size 4, only the lower half of k counts. n is not [Zero].
func (a *Assembler) OpConst(op Op, size Size, d, n Reg, k int64) {
	if size == 4 {
		k = int64(int32(k))
	}
	switch top := 8*uint32(size) - 1; op {
	case ShiftLeft:
		a.bitfield(false, size, d, n, -uint32(k)&top, top-uint32(k)&top)
		return
	case ShiftRight, ShiftRightSigned:
		a.bitfield(op == ShiftRightSigned, size, d, n, uint32(k)&top, top)
		return
	case RotateRight:
		a.emit(0x13800000|wide(size)|wide(size)>>9|uint32(k)&top<<10, d, n, n)
		return
	case Add, Sub, SubFlags:
		code, magnitude := uint32(op)&0x60000000|0x11000000|wide(size), uint64(k)
		if k < 0 { // the opposite instruction sets the same flags
			code, magnitude = code^1<<30, -magnitude
		}
		if magnitude < 1<<12 {
			a.emit(code|uint32(magnitude)<<10, d, n, 0)
			return
		} else if magnitude < 1<<24 && magnitude%(1<<12) == 0 {
			a.emit(code|1<<22|uint32(magnitude)>>2, d, n, 0)
			return
		}
	case And, Or, Xor, AndFlags:
		if fields, ok := pattern(size, uint64(k)); ok {
			a.emit(uint32(op)&0x60000000|0x12000000|wide(size)|fields, d, n, 0)
			return
		}
	}
	if size == 4 {
		k = int64(uint32(k))
	}
	a.MoveConst(Spare, k)
	a.Op(op, size, d, n, Spare)
}

// pattern encodes a constant that is one rotated run of ones, repeated.
func pattern(size Size, k uint64) (fields uint32, ok bool) {
	if size == 4 {
		k = k<<32 | k&(1<<32-1)
	}
	if k == 0 || ^k == 0 {
		return 0, false
	}
	period := 64
	for period > 2 && bits.RotateLeft64(k, period/2) == k {
		period /= 2
	}
	start := bits.TrailingZeros64(k &^ bits.RotateLeft64(k, 1))
	run := bits.RotateLeft64(k, -start) & (1<<period - 1)
	ones := bits.OnesCount64(run)
	return uint32(period&64<<16 | -start&(period-1)<<16 | (-2*period&63|(ones-1))<<10), run&(run+1) == 0
}

// MoveConst loads a constant, leaving the flags alone.
func (a *Assembler) MoveConst(r Reg, k int64) {
	const inverting, zeroing, keeping = 0x12800000, 0x52800000, 0x72800000
	size := Size(8)
	if k == int64(uint32(k)) {
		size = 4
	}
	differing := func(from uint16) (places []uint32) {
		places = make([]uint32, 0, 4)
		for i := range uint32(size / 2) {
			if uint16(k>>(16*i)) != from {
				places = append(places, i)
			}
		}
		return places
	}
	code, flip, places := uint32(zeroing), uint16(0), differing(0)
	if others := differing(0xffff); len(others) < len(places) {
		code, flip, places = inverting, 0xffff, others
	}
	if fields, ok := pattern(size, uint64(k)); ok && len(places) > 1 {
		a.emit(0x32000000|wide(size)|fields, r, Zero, 0)
		return
	} else if len(places) == 0 {
		places = append(places, 0)
	}
	for _, i := range places {
		a.emit(code|wide(size)|i<<21|uint32(uint16(k>>(16*i))^flip)<<5, r, 0, 0)
		code, flip = keeping, 0
	}
}
