package checksum

import "golang.org/x/sys/cpu"

var canSum = cpu.X86.HasAVX2

// sums returns the sum of some multiple of 32 bytes, and that of each times its distance from the end.
//
//go:noescape
func sums(p []byte) (plain, weighted uint32)
