package cabi

import (
	"debug/elf"
	"encoding/binary"
)

const (
	intArguments = 8
	machine      = elf.EM_AARCH64
	contextPC    = 440 // in a ucontext_t
)

// ArgumentRegister returns the place in [Frame.Int] of the register that the processor
// knows by a number. After the arguments comes R8, the address for a large result.
func ArgumentRegister(number int) int { return number }

// ResultRegister is the same for [Frame.Out].
func ResultRegister(number int) int { return number }

// List returns the arguments in a va_list that C has passed, which stays as it is.
func List(address uint64) Arguments {
	list := At[struct {
		stack, intsEnd, floatsEnd uint64
		ints, floats              int32 // from those ends
	}](address)
	return Arguments{list.intsEnd + uint64(list.ints), list.intsEnd, list.floatsEnd + uint64(list.floats), list.floatsEnd, 16, list.stack}
}

// thunk returns code that jumps to an address, with a number in R17.
func thunk(target uint64, number uint32) (code [thunkBytes]byte) {
	for i, word := range []uint32{
		0x18000071, // MOVWU 12(PC), R17
		0x58000070, // MOVD 12(PC), R16
		0xd61f0200, // JMP (R16)
		number, uint32(target), uint32(target >> 32),
	} {
		binary.LittleEndian.PutUint32(code[4*i:], word)
	}
	return code
}
