// Package x64 assembles the x86-64 instructions that the compiler uses. It
// knows nothing of Java.
package x64

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/tenure/tenure/internal/jvm/jit/backend/asm"
)

// A Reg is a general register, or from X0 on a vector register.
type Reg = int8

// The registers.
const (
	AX Reg = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X15 = X0 + 15
)

const (
	none    Reg = -1
	literal Reg = -16 // as a base: the offset is a label. Its low bits ask for no extension
)

// An Operand is a register, or memory.
type Operand struct {
	memory      bool
	base, index Reg
	scale       uint8 // its logarithm
	offset      int32
}

// R is a register as an operand.
func R(r Reg) Operand { return Operand{base: r, index: none} }

// At is the memory at base + offset.
func At(base Reg, offset int32) Operand {
	return Operand{memory: true, base: base, index: none, offset: offset}
}

// Literal is the memory at a label, for an instruction that ends with its operand.
func Literal(l Label) Operand { return At(literal, int32(l)) }

// Indexed is the memory at base + index×scale + offset.
func Indexed(base, index Reg, scale uintptr, offset int32) Operand {
	return Operand{true, base, index, uint8(bits.TrailingZeros(uint(scale))), offset}
}

// A Size is that of an instruction's operands, in bytes.
type Size = uintptr

// An Insn is an instruction with a register and an [Operand].
type Insn struct {
	prefix byte // 0x66, 0xf2 or 0xf3
	page   byte // 0: one-byte opcodes; 1: after 0f; 2: after 0f 38; 3: after 0f 3a
	opcode byte
}

// A Group is an instruction whose register field extends its opcode.
type Group struct {
	opcode    byte
	extension Reg
}

// An Arith is one of the eight classic two-operand instructions.
type Arith Reg

// Instructions for [Assembler.Arith] and [Assembler.ArithConst].
const (
	Add Arith = 0
	Or  Arith = 1
	And Arith = 4
	Sub Arith = 5
	Xor Arith = 6
	Cmp Arith = 7
)

// Instructions for [Assembler.Op]; the register is written unless the name says otherwise.
var (
	Load, Store, StoreByte       = Insn{opcode: 0x8b}, Insn{opcode: 0x89}, Insn{opcode: 0x88}
	Lea, Test, Exchange          = Insn{opcode: 0x8d}, Insn{opcode: 0x85}, Insn{opcode: 0x87}
	LoadInt8, LoadInt16          = Insn{0, 1, 0xbe}, Insn{0, 1, 0xbf}
	LoadUint8, LoadUint16        = Insn{0, 1, 0xb6}, Insn{0, 1, 0xb7}
	LoadInt32                    = Insn{opcode: 0x63}
	Multiply, MultiplyConst      = Insn{0, 1, 0xaf}, Insn{opcode: 0x69} // the second takes a Const32
	CompareExchange, ExchangeAdd = Insn{0, 1, 0xb1}, Insn{0, 1, 0xc1}
	PopCount, BitTest            = Insn{0xf3, 1, 0xb8}, Insn{0, 1, 0xa3}
	BitClear                     = Insn{0, 1, 0xb3}
	HighestBit, LowestBit        = Insn{0, 1, 0xbd}, Insn{0, 1, 0xbc} // Equal if there is none
	LeadingZeros, TrailingZeros  = Insn{0xf3, 1, 0xbd}, Insn{0xf3, 1, 0xbc}
)

// Instructions for [Assembler.Unary].
var (
	Negate, MultiplyWide, Divide = Group{0xf7, 3}, Group{0xf7, 5}, Group{0xf7, 7}
	Increment, Decrement         = Group{0xff, 0}, Group{0xff, 1}
	Call, Jump, Push, Pop        = Group{0xff, 2}, Group{0xff, 4}, Group{0xff, 6}, Group{0x8f, 0} // take the size 4
	// These take a Const8.
	ShiftLeft, ShiftRight, ShiftRightSigned = Group{0xc1, 4}, Group{0xc1, 5}, Group{0xc1, 7}
	RotateRight                             = Group{0xc1, 1}
	StoreByteConst, CompareByte             = Group{0xc6, 0}, Group{0x80, 7}
	// These take a Const32.
	StoreConst, TestConst = Group{0xc7, 0}, Group{0xf7, 0}
	// These move between memory and the x87's stack, and take the size 4.
	PushFloat, PushDouble, PopFloat, PopDouble = Group{0xd9, 0}, Group{0xdd, 0}, Group{0xd9, 3}, Group{0xdd, 3}
)

// Instructions for [Assembler.Vector].
var (
	ShiftLeftBy, ShiftRightBy, ShiftRightSignedBy = Insn{0x66, 2, 0xf7}, Insn{0xf2, 2, 0xf7}, Insn{0xf3, 2, 0xf7}

	MoveToVector, MoveFromVector = Insn{0x66, 1, 0x6e}, Insn{0x66, 1, 0x7e}
	CopyVector, XorVector        = Insn{0, 1, 0x28}, Insn{0, 1, 0x57}
	AndVector, OrVector          = Insn{0, 1, 0x54}, Insn{0, 1, 0x56}
	RoundDouble                  = Insn{0x66, 3, 0x0b} // takes a Const8: 0 is to the nearest, 1 down and 2 up
	LoadVector, StoreVector      = Insn{0xf3, 1, 0x6f}, Insn{0xf3, 1, 0x7f}
	EqualBytes, ByteMask         = Insn{0x66, 1, 0x74}, Insn{0x66, 1, 0xd7}
	AddProduct                   = Insn{0x66, 2, 0xb9} // of one float; with the size 8, of one double
	JoinHalves                   = Insn{0x66, 1, 0x6c} // the lower eight bytes of each
	MultiplyThenAdd              = Insn{0x66, 2, 0xa9} // the same, with the register as a factor
	WidenBytes                   = Insn{0x66, 2, 0x30}
)

// StoreOf returns the instruction that stores a register's lowest bytes.
func StoreOf(size Size) Insn {
	if size == 1 {
		return StoreByte
	}
	return Store
}

// Broadcast returns the [Assembler.Vector] instruction that repeats an element.
func Broadcast(size Size) Insn {
	return Insn{0x66, 2, [...]byte{1: 0x78, 2: 0x79, 4: 0x58, 8: 0x59}[size]}
}

// A Scalar is a floating-point instruction, for either precision.
type Scalar byte

// Instructions for [Assembler.Scalar].
const (
	LoadScalar, StoreScalar     Scalar = 0x10, 0x11
	FromInteger, ToInteger      Scalar = 0x2a, 0x2c
	CompareScalar, SquareRoot   Scalar = 0x2e, 0x51
	AddScalar, MultiplyScalar   Scalar = 0x58, 0x59
	ToOtherPrecision, SubScalar Scalar = 0x5a, 0x5c
	MinScalar, MaxScalar        Scalar = 0x5d, 0x5f
	DivideScalar                Scalar = 0x5e
)

// A Cond is a condition of the flags. Each is next to its negation.
type Cond byte

// The conditions.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
	Always
)

// Not returns the negation.
func (c Cond) Not() Cond { return c ^ 1 }

// A Label is a place in the code.
type Label = asm.Label

// An Assembler gathers code. Its zero value is empty.
type Assembler struct {
	asm.Buffer
	Level   Level
	Lacking bool // it was asked for an instruction that its level has not

	fixups    []fixup
	externals []external
}

// A fixup is a 32-bit distance to a label, from a base.
type fixup struct {
	at, base int32
	label    Label
}

type external struct {
	at      int32
	address uintptr
}

// Const8 emits an instruction's constant.
func (a *Assembler) Const8(k int8) { a.Bytes(byte(k)) }

func fitsByte(k int32) bool { return k == int32(int8(k)) }

func (a *Assembler) operand(r Reg, o Operand) {
	field := byte(r&7) << 3
	if !o.memory {
		a.Bytes(0xc0 | field | byte(o.base&7))
		return
	} else if o.base == literal {
		a.Bytes(field | 5)
		a.relative(Label(o.offset))
		return
	}
	if o.offset != 0 || o.base&7 == BP {
		if field |= 0x80; fitsByte(o.offset) {
			field ^= 0xc0
		}
	}
	switch {
	case o.index != none:
		a.Bytes(field|4, o.scale<<6|byte(o.index&7)<<3|byte(o.base&7))
	case o.base&7 == SP:
		a.Bytes(field|4, 0x24)
	default:
		a.Bytes(field | byte(o.base&7))
	}
	if field&0x40 != 0 {
		a.Const8(int8(o.offset))
	} else if field&0x80 != 0 {
		a.Const32(o.offset)
	}
}

// extension returns the bits R, X and B, which reach the upper eight registers.
func extension(r Reg, o Operand) byte {
	return byte(r&8)>>1 | byte(max(o.index, 0)&8)>>2 | byte(o.base&8)>>3
}

// Op emits an instruction. The size 1 is for those that name a byte register.
func (a *Assembler) Op(i Insn, size Size, r Reg, o Operand) {
	if size == 2 {
		a.Bytes(0x66)
	}
	if i.prefix != 0 {
		a.Bytes(i.prefix)
	}
	if rex := extension(r, o) | byte(size&8); rex != 0 || size == 1 {
		a.Bytes(0x40 | rex)
	}
	if i.page != 0 {
		a.Bytes(0x0f)
	}
	if i.page > 1 {
		a.Bytes([...]byte{2: 0x38, 0x3a}[i.page])
	}
	a.Bytes(i.opcode)
	a.operand(r, o)
}

// Unary emits an instruction with one operand.
func (a *Assembler) Unary(g Group, size Size, o Operand) {
	a.Op(Insn{opcode: g.opcode}, size, g.extension, o)
}

// Arith emits r = r op o.
func (a *Assembler) Arith(op Arith, size Size, r Reg, o Operand) {
	a.Op(Insn{opcode: byte(op)<<3 | 3}, size, r, o)
}

// ArithConst emits o = o op k.
func (a *Assembler) ArithConst(op Arith, size Size, o Operand, k int32) {
	if fitsByte(k) {
		a.Unary(Group{0x83, Reg(op)}, size, o)
		a.Const8(int8(k))
		return
	}
	a.Unary(Group{0x81, Reg(op)}, size, o)
	a.Const32(k)
}

// Shift shifts a register by a constant.
func (a *Assembler) Shift(g Group, size Size, r Reg, by int) {
	a.Unary(g, size, R(r))
	a.Const8(int8(by))
}

// ShiftByCX shifts a register by CX.
func (a *Assembler) ShiftByCX(g Group, size Size, r Reg) {
	a.Unary(Group{0xd3, g.extension}, size, R(r))
}

// Move copies a register, unless to itself.
func (a *Assembler) Move(size Size, to, from Reg) {
	if to != from {
		a.Op(Load, size, to, R(from))
	}
}

// MoveConst loads a constant, leaving the flags alone.
func (a *Assembler) MoveConst(r Reg, k int64) {
	switch {
	case k == int64(uint32(k)):
		if r >= R8 {
			a.Bytes(0x41)
		}
		a.Bytes(0xb8 | byte(r&7))
		a.Const32(int32(k))
	case k == int64(int32(k)):
		a.Unary(StoreConst, 8, R(r))
		a.Const32(int32(k))
	default:
		a.Bytes(0x48|byte(r>>3), 0xb8|byte(r&7))
		a.Code = binary.LittleEndian.AppendUint64(a.Code, uint64(k))
	}
}

// MoveIf copies o to r if the condition holds.
func (a *Assembler) MoveIf(c Cond, size Size, r Reg, o Operand) {
	a.Op(Insn{0, 1, 0x40 | byte(c)}, size, r, o)
}

// SetIf makes r 1 if the condition holds, and else 0.
func (a *Assembler) SetIf(c Cond, r Reg) {
	a.Op(Insn{0, 1, 0x90 | byte(c)}, 1, 0, R(r))
	a.Op(LoadUint8, 1, r, R(r))
}

// SwapBytes reverses a register's bytes.
func (a *Assembler) SwapBytes(size Size, r Reg) {
	a.Bytes(0x40|byte(size&8)|byte(r>>3), 0x0f, 0xc8|byte(r&7))
}

// ExtendSign fills DX with the sign of AX.
func (a *Assembler) ExtendSign(size Size) { a.Bytes(0x40|byte(size&8), 0x99) }

// Prefetch brings memory into the cache, if it is mapped.
func (a *Assembler) Prefetch(o Operand) { a.Op(Insn{0, 1, 0x18}, 4, 1, o) }

// Lock makes the next instruction atomic.
func (a *Assembler) Lock() { a.Bytes(0xf0) }

// Pause tells the processor that a loop spins.
func (a *Assembler) Pause() { a.Bytes(0xf3, 0x90) }

// Return emits a return.
func (a *Assembler) Return() { a.Bytes(0xc3) }

// ZeroUpper ends the use of 32-byte vectors, which would slow older code down.
func (a *Assembler) ZeroUpper() {
	if a.Level == V3 {
		a.Bytes(0xc5, 0xf8, 0x77)
	}
}

// Remainder replaces the x87's top two values by the top one modulo the other. It uses AX.
func (a *Assembler) Remainder() {
	const incomplete = 0x400
	again := a.Here()
	a.Bytes(0xd9, 0xf8, 0xdf, 0xe0) // fprem; fnstsw ax
	a.Unary(TestConst, 4, R(AX))
	a.Const32(incomplete)
	a.JumpIf(NotEqual, again)
	a.Bytes(0xdd, 0xd9) // fstp st(1)
}

// Vector emits an instruction in the VEX form, with first as its extra source,
// or X0 if it has none. The size 8 widens a general register, and 32 the vectors.
func (a *Assembler) Vector(i Insn, size Size, r, first Reg, o Operand) {
	if a.Level != V3 {
		a.oldVector(i, size, r, first, o)
		return
	}
	last := ^byte(first&15)<<3&0x78 | byte(size&32)>>3 | byte(bytes.IndexByte([]byte{0, 0x66, 0xf3, 0xf2}, i.prefix))
	if bits := extension(r, o); bits&3 == 0 && size != 8 && i.page == 1 {
		a.Bytes(0xc5, ^bits<<5&0x80|last)
	} else {
		a.Bytes(0xc4, ^bits<<5|i.page, byte(size&8)<<4|last)
	}
	a.Bytes(i.opcode)
	a.operand(r, o)
}

// Scalar emits a floating-point instruction; size is that of an integer operand, or else 4.
func (a *Assembler) Scalar(s Scalar, double bool, size Size, r, first Reg, o Operand) {
	a.Vector(s.insn(double), size, r, first, o)
}

func (s Scalar) insn(double bool) Insn {
	i := Insn{0xf3, 1, byte(s)}
	switch {
	case s == CompareScalar && double:
		i.prefix = 0x66
	case s == CompareScalar:
		i.prefix = 0
	case double:
		i.prefix = 0xf2
	}
	return i
}
