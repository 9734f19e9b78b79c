package crypto

import (
	"crypto/aes"

	"golang.org/x/sys/cpu"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// ghashSet is GCM's authenticator, which Go does not offer apart from the cipher.
func ghashSet() native.Set {
	return native.Class("com/sun/crypto/provider/GHASH",
		native.RawLeaf("processBlocks([BII[J[J)V", ghash).When(func(*vm.VM) bool { return cpu.X86.HasPCLMULQDQ && cpu.X86.HasSSSE3 }))
}

// ghash works in POLYVAL's field, which needs no reversal of bits; RFC 8452, appendix A, relates the two.
func ghash(l native.Leaf, args []vm.Value) (vm.Value, error) {
	const modulusHigh = 0xc2 << 56
	blocks := part(l, object.Ref(args[0]), int(args[1].Int()), int(args[2].Int())*aes.BlockSize)
	if blocks == nil {
		return 0, vm.ErrDeclined
	}
	state, key := vm.Elements[uint64](l, object.Ref(args[3])), vm.Elements[uint64](l, object.Ref(args[4]))
	carry := key[0] >> 63
	keyTimesX := [2]uint64{key[1]<<1 ^ carry, (key[0]<<1 | key[1]>>63) ^ -carry&modulusHigh}
	sum := [2]uint64{state[1], state[0]}
	polyval(&sum, &keyTimesX, blocks)
	state[1], state[0] = sum[0], sum[1]
	return 0, nil
}

// polyval adds each block, read high byte first, to sum and multiplies that by key. There is at least one.
//
//go:noescape
func polyval(sum, key *[2]uint64, blocks []byte)
