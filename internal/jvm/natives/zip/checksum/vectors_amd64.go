package checksum

import "golang.org/x/sys/cpu"

var (
	canFold = cpu.X86.HasAVX512VL && cpu.X86.HasAVX512VPCLMULQDQ
	canSum  = cpu.X86.HasAVX2
)

// fold continues the remainder of a CRC over whole vectors.
//
//go:noescape
func fold(f *folding, remainder uint32, p []byte) uint32

// sums returns the sum of some multiple of 32 bytes, and that of each times its distance from the end.
//
//go:noescape
func sums(p []byte) (plain, weighted uint32)
