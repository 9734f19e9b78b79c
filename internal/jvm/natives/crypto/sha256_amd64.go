package crypto

import (
	"math"
	"math/big"
	"sync"

	"golang.org/x/sys/cpu"
)

// sha256Constants are the first fractional bits of the cube roots of the first primes; or nil, if the processor lacks the instructions.
var sha256Constants = sync.OnceValue(func() *[64]uint32 {
	const shaBit = 1 << 29 // which package cpu does not read
	if !cpu.X86.HasAVX2 || extendedFeatures()&shaBit == 0 {
		return nil
	}
	var constants []uint32
	for n := int64(2); len(constants) < 64; n++ {
		if big.NewInt(n).ProbablyPrime(0) {
			constants = append(constants, uint32(uint64(math.Cbrt(float64(n))*(1<<32))))
		}
	}
	return (*[64]uint32)(constants)
})

// compressOneSHA256 spares a single block, as in an HMAC, the way through Go's saved form, which takes as long as the block.
func compressOneSHA256(state *[8]uint32, block *[64]byte) (done bool) {
	constants := sha256Constants()
	if constants != nil {
		sha256Block(state, block, constants)
	}
	return constants != nil
}

//go:noescape
func sha256Block(state *[8]uint32, block *[64]byte, constants *[64]uint32)

// extendedFeatures returns EBX of CPUID's leaf 7, which every processor with AVX2 has.
func extendedFeatures() uint32
