package cabi

import "unsafe"

// Positional says whether the first arguments, of either sort, share one sequence of registers.
const Positional = false

// After returns the arguments of a callback that follow its first n, none of which is a float.
func (f *Frame) After(n int) Arguments {
	ints, floats := uint64(uintptr(unsafe.Pointer(&f.Int))), uint64(uintptr(unsafe.Pointer(&f.Float))) // on C's stack
	return Arguments{ints + 8*uint64(n), ints + 8*IntArguments, floats, floats + 8*uint64(FloatArguments), 8, f.Stack}
}

// FirstFloat returns the argument of a callback that follows its first n, none of which is a float.
func (f *Frame) FirstFloat(int) uint64 { return f.Float[0] }

// SaveState writes what java.lang.foreign captures after a call.
func (f *Frame) SaveState(address uint64, errno int32) { *At[int32](address) = errno }
