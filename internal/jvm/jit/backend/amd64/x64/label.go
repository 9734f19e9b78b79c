package x64

import (
	"encoding/binary"
	"math"
	"slices"
)

// Distance emits the 32-bit distance to a label from the place base bytes
// after the start of the code.
func (a *Assembler) Distance(l Label, base int) {
	a.fixups = append(a.fixups, fixup{int32(len(a.Code)), int32(base), l})
	a.Const32(0)
}

// Expect makes room for the code of about so many of the compiler's operations.
func (a *Assembler) Expect(operations int) {
	a.Buffer.Expect(operations)
	a.fixups, a.externals = slices.Grow(a.fixups, operations*2/3), slices.Grow(a.externals, operations/3)
}

func (a *Assembler) relative(l Label) { a.Distance(l, len(a.Code)+4) }

func (a *Assembler) jumpOpcode(c Cond) {
	if c == Always {
		a.Bytes(0xe9)
	} else {
		a.Bytes(0x0f, 0x80|byte(c))
	}
}

func (a *Assembler) shortJump(c Cond, distance int8) {
	if c == Always {
		a.Bytes(0xeb, byte(distance))
	} else {
		a.Bytes(0x70|byte(c), byte(distance))
	}
}

// JumpIf jumps to a label if the condition holds.
func (a *Assembler) JumpIf(c Cond, l Label) {
	if distance := a.Offset(l) - int32(len(a.Code)+2); a.Offset(l) >= 0 && fitsByte(distance) {
		a.shortJump(c, int8(distance))
		return
	}
	a.jumpOpcode(c)
	a.relative(l)
}

// Skip jumps, if the condition holds, over what body emits: at most 127 bytes.
func (a *Assembler) Skip(c Cond, body func()) {
	a.shortJump(c, 0)
	start := len(a.Code)
	body()
	if len(a.Code)-start > math.MaxInt8 {
		panic("x64: too far for a short jump")
	}
	a.Code[start-1] = byte(len(a.Code) - start)
}

// Address loads the address of a label.
func (a *Assembler) Address(r Reg, l Label) {
	a.Bytes(0x48|byte(r&8)>>1, 0x8d, byte(r&7)<<3|5)
	a.relative(l)
}

func (a *Assembler) external(address uintptr) {
	a.externals = append(a.externals, external{int32(len(a.Code)), address})
	a.Const32(0)
}

// CallAddress calls code that lies within 2 GiB of where this will.
func (a *Assembler) CallAddress(address uintptr) {
	a.Bytes(0xe8)
	a.external(address)
}

// JumpAddress jumps to such code if the condition holds.
func (a *Assembler) JumpAddress(c Cond, address uintptr) {
	a.jumpOpcode(c)
	a.external(address)
}

// Align pads with instructions that do nothing, to a multiple of a power of two.
func (a *Assembler) Align(to int) {
	nops := [...][]byte{
		1: {0x90}, {0x66, 0x90}, {0x0f, 0x1f, 0}, {0x0f, 0x1f, 0x40, 0}, {0x0f, 0x1f, 0x44, 0, 0}, {0x66, 0x0f, 0x1f, 0x44, 0, 0},
		{0x0f, 0x1f, 0x80, 0, 0, 0, 0}, {0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0},
	}
	for len(a.Code)%to != 0 {
		a.Bytes(nops[min(to-len(a.Code)%to, len(nops)-1)]...)
	}
}

// Link returns the code as it must be at an address.
func (a *Assembler) Link(address uintptr) []byte {
	if a.Lacking {
		panic("x64: the processor lacks an instruction")
	}
	for _, f := range a.fixups {
		binary.LittleEndian.PutUint32(a.Code[f.at:], uint32(a.Offset(f.label)-f.base))
	}
	for _, e := range a.externals {
		binary.LittleEndian.PutUint32(a.Code[e.at:], uint32(e.address-address-uintptr(e.at)-4))
	}
	return a.Code
}
