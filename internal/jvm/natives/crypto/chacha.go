package crypto

import (
	"encoding/binary"
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Go does not offer these two of RFC 8439. The JDK has the methods from 21 on.

const chaChaBytes = 16 * 64 // that one call makes

var chaChaSet = native.Class("com/sun/crypto/provider/ChaCha20Cipher",
	native.TryLeaf2("implChaCha20Block([I[B)I", func(l native.Leaf, state, result object.Ref) (int32, error) {
		stream := part(l, result, 0, chaChaBytes)
		if stream == nil || l.Length(state) != 16 {
			return 0, vm.ErrDeclined
		}
		chaChaBlocks((*[16]int32)(vm.Elements[int32](l, state)), (*[chaChaBytes]byte)(stream))
		return chaChaBytes, nil
	}).When(func(*vm.VM) bool { return hasChaCha() }))

var poly1305Set = native.Class("com/sun/crypto/provider/Poly1305",
	native.RawLeaf("processMultipleBlocks([BII[J[J)V", func(l native.Leaf, args []vm.Value) (vm.Value, error) {
		length, sum, key := int(args[3].Int()), vm.Elements[int64](l, object.Ref(args[4])), vm.Elements[int64](l, object.Ref(args[5]))
		blocks := part(l, object.Ref(args[1]), int(args[2].Int()), length)
		if length != 0 && (blocks == nil || len(sum) != limbs || len(key) != limbs || !poly1305((*[limbs]int64)(sum), (*[limbs]int64)(key), blocks)) {
			return 0, vm.ErrDeclined
		}
		return 0, nil
	}))

// The JDK keeps a number modulo 2¹³⁰ - 5 in limbs, lowest first, which may be negative or a little too large.
const limbs, limbBits, limbMask = 5, 26, 1<<limbBits - 1

// joinLimbs returns a number as three words, of which the last may be negative.
func joinLimbs(n [limbs]int64) (low, middle uint64, high int64) {
	for i := range limbs - 1 {
		n[i], n[i+1] = n[i]&limbMask, n[i+1]+n[i]>>limbBits
	}
	return uint64(n[0] | n[1]<<26 | n[2]<<52), uint64(n[2]>>12 | n[3]<<14 | n[4]<<40), n[4] >> 24
}

// poly1305 adds each block to the sum, and multiplies that by the key. It reports whether the key is clamped, as it must be.
func poly1305(sum, key *[limbs]int64, blocks []byte) bool {
	r0, r1, rest := joinLimbs(*key)
	if rest != 0 || r0&^0x0ffffffc_0fffffff != 0 || r1&^0x0ffffffc_0ffffffc != 0 {
		return false
	}
	n := *sum
	const moduli = 1 << 20 // enough to make it positive
	n[0], n[limbs-1] = n[0]-5*moduli, n[limbs-1]+moduli<<limbBits
	h0, h1, high := joinLimbs(n)
	h0, h1, h2 := fold1305(h0, h1, uint64(high))
	wrapped := r1 + r1>>2 // what r1 comes to 2¹²⁸ higher, since 2¹³⁰ is 5
	for ; len(blocks) >= blockSize; blocks = blocks[blockSize:] {
		var carry uint64
		h0, carry = bits.Add64(h0, binary.LittleEndian.Uint64(blocks), 0)
		h1, carry = bits.Add64(h1, binary.LittleEndian.Uint64(blocks[8:]), carry)
		h2, _ = bits.Add64(h2, 1, carry)
		over0, word0 := twoProducts(h0, r0, h1, wrapped)
		over1, word1 := twoProducts(h0, r1, h1, r0)
		word1, carry = bits.Add64(word1, over0+h2*wrapped, 0)
		top, _ := bits.Add64(over1, h2*r0, carry)
		h0, h1, h2 = fold1305(word0, word1, top)
	}
	for i, limb := range [limbs]uint64{h0, h0 >> 26, h0>>52 | h1<<12, h1 >> 14} {
		sum[i] = int64(limb & limbMask)
	}
	sum[limbs-1] = int64(h1>>40 | h2<<24)
	return true
}

// twoProducts returns a×b + c×d, which must fit in two words.
func twoProducts(a, b, c, d uint64) (high, low uint64) {
	high, low = bits.Mul64(a, b)
	otherHigh, otherLow := bits.Mul64(c, d)
	low, carry := bits.Add64(low, otherLow, 0)
	high, _ = bits.Add64(high, otherHigh, carry)
	return high, low
}

// fold1305 brings down what lies above 130 bits, which leaves the top word at most 4.
func fold1305(h0, h1, h2 uint64) (_, _, _ uint64) {
	h0, carry := bits.Add64(h0, h2&^3+h2>>2, 0)
	h1, carry = bits.Add64(h1, 0, carry)
	return h0, h1, h2&3 + carry
}
