package crypto

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// ghashSet is GCM's authenticator, which Go does not offer apart from the cipher.
var ghashSet = native.Class("com/sun/crypto/provider/GHASH",
	native.RawLeaf("processBlocks([BII[J[J)V", func(l native.Leaf, args []vm.Value) (vm.Value, error) {
		blocks := part(l, object.Ref(args[0]), int(args[1].Int()), int(args[2].Int())*blockSize)
		if blocks == nil {
			return 0, vm.ErrDeclined
		}
		ghash(vm.Elements[uint64](l, object.Ref(args[3])), vm.Elements[uint64](l, object.Ref(args[4])), blocks)
		return 0, nil
	}).When(func(*vm.VM) bool { return hasPolyval() }))

// groupBlocks are multiplied side by side, each by a power of the key.
const groupBlocks = 8

// ghash works in POLYVAL's field, which needs no reversal of bits; RFC 8452, appendix A, relates the two.
// The JDK leaves room for the powers after the key.
func ghash(state, key []uint64, blocks []byte) {
	const modulusHigh, group = 0xc2 << 56, groupBlocks * blockSize
	carry := key[0] >> 63
	keyTimesX := [2]uint64{key[1]<<1 ^ carry, (key[0]<<1 | key[1]>>63) ^ -carry&modulusHigh}
	sum := [2]uint64{state[1], state[0]}
	if whole := len(blocks) &^ (group - 1); whole > group && len(key) >= 2+2*groupBlocks {
		powers := (*[2 * groupBlocks]uint64)(key[2:])
		if [2]uint64(powers[len(powers)-2:]) != keyTimesX {
			var zero [blockSize]byte
			for power, i := keyTimesX, len(powers)-2; i >= 0; i -= 2 {
				copy(powers[i:], power[:])
				polyval(&power, &keyTimesX, zero[:])
			}
		}
		polyvalGroups(&sum, powers, blocks[:whole])
		blocks = blocks[whole:]
	}
	if len(blocks) > 0 {
		polyval(&sum, &keyTimesX, blocks)
	}
	state[1], state[0] = sum[0], sum[1]
}
