package crypto

import "golang.org/x/sys/cpu"

func hasChaCha() bool { return cpu.X86.HasAVX512F }

// chaChaBlocks makes the keystream from a state's counter on.
//
//go:noescape
func chaChaBlocks(state *[16]int32, stream *[chaChaBytes]byte)
