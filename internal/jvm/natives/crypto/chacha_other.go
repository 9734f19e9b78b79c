//go:build !amd64

package crypto

func hasChaCha() bool { return false }

func chaChaBlocks(*[16]int32, *[chaChaBytes]byte) { panic("crypto: this processor has no ChaCha20") }
