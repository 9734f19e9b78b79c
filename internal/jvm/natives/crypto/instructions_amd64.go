package crypto

import "golang.org/x/sys/cpu"

func hasAES() bool     { return cpu.X86.HasAES && cpu.X86.HasAVX }
func hasPolyval() bool { return cpu.X86.HasPCLMULQDQ && cpu.X86.HasAVX }

// The assembly reads these.
var (
	wideAES     = cpu.X86.HasAVX512F && cpu.X86.HasAVX512VAES
	widePolyval = cpu.X86.HasAVX2 && cpu.X86.HasAVX512VPCLMULQDQ
)

// polyvalGroups is polyval for whole groups, with the key's powers from the highest down.
//
//go:noescape
func polyvalGroups(sum *[2]uint64, powers *[2 * groupBlocks]uint64, blocks []byte)
