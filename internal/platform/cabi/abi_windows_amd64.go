package cabi

import "slices"

const (
	intArguments = 4
	// homeBytes is the room that a caller leaves on the stack for the arguments in registers.
	homeBytes = 8 * intArguments

	// Positional says whether the first arguments, of either sort, share one sequence of registers.
	Positional = true
)

// ArgumentRegister returns the place in [Frame.Int] of the register that the processor knows by a number.
func ArgumentRegister(number int) int { return slices.Index([]int{1, 2, 8, 9}, number) }

// ResultRegister is the same for [Frame.Out].
func ResultRegister(number int) int { return slices.Index([]int{0}, number) }

// List returns the arguments in a va_list that C has passed, which stays as it is.
func List(address uint64) Arguments { return Arguments{stack: address} }

// After returns the arguments of a variadic callback that follow its first n. The caller
// has put each float in an integer register too.
func (f *Frame) After(n int) Arguments { return List(f.ListAfter(n)) }

// ListAfter returns the same as a va_list.
func (f *Frame) ListAfter(n int) uint64 { return f.Stack - homeBytes + 8*uint64(n) }

// FirstFloat returns the argument of a callback that follows its first n, none of which is a float.
func (f *Frame) FirstFloat(n int) uint64 { return f.Float[n] }

// SaveState writes what java.lang.foreign captures after a call. Winsock's last error is the system's.
func (f *Frame) SaveState(address uint64, errno int32) {
	*At[[3]int32](address) = [...]int32{int32(f.Failure), int32(f.Failure), errno}
}
