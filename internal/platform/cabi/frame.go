//go:build linux || (windows && amd64)

package cabi

import (
	"runtime"
	"slices"
	"unsafe"
)

// A Frame is the registers and the stack of one call. A float is the low half of its word.
type Frame struct {
	Int      [9]uint64 // in the order of arguments; see [ArgumentRegister] for the others
	Float    [8]uint64
	Stack    uint64 // the address of the arguments that no register takes
	Words    uint64 // how many of those a call passes
	Target   uint64 // the function's address, or in a callback its number
	Out      [2]uint64
	OutFloat [4]uint64
	Failure  uint64 // on Windows, what GetLastError would have said after a call
}

// IntArguments and FloatArguments are how many arguments of each sort go in registers.
const (
	IntArguments   = intArguments
	FloatArguments = len(Frame{}.Float)
)

// The addresses of functions in assembly that follow C's convention.
var callAddress, callbackAddress, forgetGoAddress, crashAddress uintptr

//go:linkname cgocall runtime.cgocall
func cgocall(function uintptr, argument unsafe.Pointer) int32

// Call calls the frame's target on the system's stack. It reads the arguments first and
// writes the results last, so a callback may use the same frame for a call of its own.
func (f *Frame) Call() { cgocall(callAddress, unsafe.Pointer(f)) }

// Call calls a function of a few integers and addresses.
func Call(function uint64, args ...uint64) uint64 {
	f := &Frame{Target: function}
	if rest := slices.Clone(args[copy(f.Int[:IntArguments], args):]); len(rest) > 0 {
		var pinner runtime.Pinner // which also keeps it off the goroutine's stack
		pinner.Pin(&rest[0])
		defer pinner.Unpin()
		f.Stack, f.Words = uint64(uintptr(unsafe.Pointer(&rest[0]))), uint64(len(rest))
	}
	f.Call()
	return f.Out[0]
}

// At returns the value at an address of C's.
func At[T any](address uint64) *T { return *(**T)(unsafe.Pointer(&address)) } // the compiler takes the result of unsafe.Add never to be nil

// Slice returns n values at an address of C's.
func Slice[T any](address uint64, n int) []T { return unsafe.Slice(At[T](address), n) }

// String returns the bytes at an address, up to a zero; for NULL, none.
func String(address uint64) string {
	n := 0
	for address != 0 && *At[byte](address + uint64(n)) != 0 {
		n++
	}
	return string(Slice[byte](address, n))
}

// Arguments reads those of a variadic call, one by one.
type Arguments struct {
	ints, intsEnd, floats, floatsEnd, floatStep, stack uint64
}

// Int returns the next integer or address.
func (a *Arguments) Int() uint64 { return a.next(&a.ints, a.intsEnd, 8) }

// Double returns the bits of the next double.
func (a *Arguments) Double() uint64 { return a.next(&a.floats, a.floatsEnd, a.floatStep) }

func (a *Arguments) next(cursor *uint64, end, step uint64) uint64 {
	if *cursor >= end {
		cursor, step = &a.stack, 8
	}
	*cursor += step
	return *At[uint64](*cursor - step)
}

// goroutineThread is where the runtime's record of a goroutine points to that of its
// thread, whose first word points to the one that stands for the system's stack.
const goroutineThread = 48 //nolint:unused // only the assembly does
