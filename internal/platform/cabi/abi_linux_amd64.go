package cabi

import (
	"debug/elf"
	"slices"
)

const (
	intArguments = 6
	machine      = elf.EM_X86_64
	contextPC    = 168 // in a ucontext_t
)

// ArgumentRegister returns the place in [Frame.Int] of the register that the processor knows
// by a number. After the arguments comes RAX, which tells a variadic function of its floats.
func ArgumentRegister(number int) int { return slices.Index([]int{7, 6, 2, 1, 8, 9, 0}, number) }

// ResultRegister is the same for [Frame.Out].
func ResultRegister(number int) int { return slices.Index([]int{0, 2}, number) }

// List returns the arguments in a va_list that C has passed, which stays as it is.
func List(address uint64) Arguments {
	const intsEnd, floatsEnd = 8 * intArguments, 8*intArguments + 16*uint64(FloatArguments)
	list := At[struct {
		ints, floats uint32
		stack, saved uint64
	}](address)
	return Arguments{list.saved + uint64(list.ints), list.saved + intsEnd, list.saved + uint64(list.floats), list.saved + floatsEnd, 16, list.stack}
}
