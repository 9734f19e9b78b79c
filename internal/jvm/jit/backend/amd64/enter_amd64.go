package amd64

import "golang.org/x/sys/cpu"

// Supported reports whether this processor can run the code: x86-64-v3.
func Supported() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}

//go:noescape
func enter(c *Context, stub uintptr)
