package native

import "unsafe"

// Pointer returns the memory outside the Java heap that Java knows by an
// address. Such memory is always mapped, never Go's.
func Pointer(address int64) unsafe.Pointer { return unsafe.Add(nil, address) }

// Bytes returns n bytes at an address.
func Bytes(address int64, n int) []byte { return unsafe.Slice((*byte)(Pointer(address)), n) }

// Address returns the address by which Java knows some mapped memory.
func Address(p unsafe.Pointer) int64 { return int64(uintptr(p)) }
