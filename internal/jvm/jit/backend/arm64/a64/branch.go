package a64

import (
	"encoding/binary"

	"github.com/tenure/tenure/internal/jvm/jit/backend/asm"
)

// A Cond is a condition of the flags. Each is next to its negation.
type Cond byte

// The conditions. After a comparison of floats, Minus is "less" and BelowEqual
// "at most", and both are false for NaN; Less and LessEqual are true for it.
const (
	Equal Cond = iota
	NotEqual
	AboveEqual
	Below
	Minus
	Plus
	Overflow
	NoOverflow
	Above
	BelowEqual
	GreaterEqual
	Less
	Greater
	LessEqual
	Always
)

// Not returns the negation.
func (c Cond) Not() Cond { return c ^ 1 }

// A Label is a place in the code, which must be shorter than a mebibyte.
type Label = asm.Label

// A fixup is an instruction that holds the distance to a label in some of its bits.
type fixup struct {
	at           int32
	label        Label
	shift, width uint8
}

// An external is two instructions that make an address.
type external struct {
	at      int32
	address uintptr
}

func (a *Assembler) refer(code uint32, r Reg, l Label, shift, width uint8) {
	a.fixups = append(a.fixups, fixup{int32(a.Len()), l, shift, width})
	a.emit(code, r, 0, 0)
}

// Jump jumps to a label.
func (a *Assembler) Jump(l Label) { a.refer(0x14000000, 0, l, 0, 26) }

// CallLabel calls a label.
func (a *Assembler) CallLabel(l Label) { a.refer(0x94000000, 0, l, 0, 26) }

// JumpIf jumps to a label if the condition holds.
func (a *Assembler) JumpIf(c Cond, l Label) {
	if c == Always {
		a.Jump(l)
	} else {
		a.refer(0x54000000, Reg(c), l, 5, 19)
	}
}

// JumpIfZero jumps if a register is Equal, or NotEqual, to zero. It leaves the flags alone.
func (a *Assembler) JumpIfZero(c Cond, size Size, r Reg, l Label) {
	a.refer(0x34000000|wide(size)|uint32(c)<<24, r, l, 5, 19)
}

// Skip jumps, if the condition holds, over what body emits.
func (a *Assembler) Skip(c Cond, body func()) {
	past := a.NewLabel()
	a.JumpIf(c, past)
	body()
	a.Place(past)
}

// Address loads the address of a label.
func (a *Assembler) Address(r Reg, l Label) { a.refer(0x10000000, r, l, 5, 19) }

// JumpTo and CallTo go to the address in a register.
func (a *Assembler) JumpTo(r Reg) { a.emit(0xd61f0000, 0, r, 0) }
func (a *Assembler) CallTo(r Reg) { a.emit(0xd63f0000, 0, r, 0) }

// Return goes to the address in [Link].
func (a *Assembler) Return() { a.emit(0xd65f0000, 0, Link, 0) }

// A single branch reaches only 128 MiB, which is less than a code cache.
func (a *Assembler) external(address uintptr) {
	a.externals = append(a.externals, external{int32(a.Len()), address})
	a.emit(0x90000000, Spare, 0, 0)
	a.OpConst(Add, 8, Spare, Spare, 0)
}

// CallSize is the bytes of [Assembler.CallAddress].
const CallSize = 3 * InstructionSize

// CallAddress calls code that lies within 4 GiB of where this will.
func (a *Assembler) CallAddress(address uintptr) {
	a.external(address)
	a.CallTo(Spare)
}

// JumpAddress jumps to such code.
func (a *Assembler) JumpAddress(address uintptr) {
	a.external(address)
	a.JumpTo(Spare)
}

// Yield tells the processor that a loop spins.
func (a *Assembler) Yield() { a.emit(0xd503203f, 0, 0, 0) }

// Align pads with instructions that do nothing.
func (a *Assembler) Align(to int) {
	for a.Len()%to != 0 {
		a.emit(0xd503201f, 0, 0, 0)
	}
}

func (a *Assembler) patch(at int32, value uint32, shift, width uint8) {
	mask := uint32(1)<<width - 1
	binary.LittleEndian.PutUint32(a.Code[at:], binary.LittleEndian.Uint32(a.Code[at:])&^(mask<<shift)|value&mask<<shift)
}

// Link returns the code as it must be at an address.
func (a *Assembler) Link(address uintptr) []byte {
	for _, f := range a.fixups {
		a.patch(f.at, uint32((a.Offset(f.label)-f.at)/InstructionSize), f.shift, f.width)
	}
	for _, e := range a.externals {
		pages := uint32(e.address>>12 - (address+uintptr(e.at))>>12)
		a.patch(e.at, pages, 29, 2)
		a.patch(e.at, pages>>2, 5, 19)
		a.patch(e.at+InstructionSize, uint32(e.address), 10, 12)
	}
	return a.Code
}
