package crypto

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// The case lang/CipherBlocks holds the intrinsics to the JDK's bytecode. These take each length, without a VM.

func randomBytes(r *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(r.Uint32())
	}
	return b
}

// times multiplies in AES's field.
func times(a, b byte) (product byte) {
	for ; b != 0; a, b = a<<1^a>>7*0x1b, b>>1 {
		product ^= b & 1 * a
	}
	return product
}

// expand is the key schedule of FIPS 197.
func expand(key []byte) (words []int32) {
	substitute := func(w uint32) (out uint32) {
		for shift := 0; shift < 32; shift += 8 {
			inverse := byte(1)
			for range 254 {
				inverse = times(inverse, byte(w>>shift))
			}
			spread := uint32(inverse) ^ uint32(inverse)<<1 ^ uint32(inverse)<<2 ^ uint32(inverse)<<3 ^ uint32(inverse)<<4
			out |= uint32(byte(spread^spread>>8)^0x63) << shift
		}
		return out
	}
	for word := range slices.Chunk(key, 4) {
		words = append(words, int32(binary.BigEndian.Uint32(word)))
	}
	for n, constant := len(words), byte(1); len(words) < 4*(n+7); {
		w := uint32(words[len(words)-1])
		if at := len(words) % n; at == 0 {
			w, constant = substitute(w<<8|w>>24)^uint32(constant)<<24, times(constant, 2)
		} else if n == 8 && at == 4 {
			w = substitute(w)
		}
		words = append(words, words[len(words)-n]^int32(w))
	}
	return words
}

func TestAESAgreesWithGos(t *testing.T) {
	if !hasAES() {
		t.Skip("this processor has no instructions for AES")
	}
	r := rand.New(rand.NewPCG(1, 1))
	for blocks := 1; blocks <= 150; blocks++ {
		key, plain, vector := randomBytes(r, 16+blocks%3*8), randomBytes(r, blocks*blockSize), randomBytes(r, blockSize)
		model, _ := aes.NewCipher(key)
		keys, got, want := expand(key), make([]byte, len(plain)), make([]byte, len(plain))
		for i := 0; i < len(plain); i += blockSize {
			model.Encrypt(want[i:], plain[i:])
		}
		if encrypt(keys, got, plain); !bytes.Equal(got, want) {
			t.Fatalf("encrypting %d blocks differs", blocks)
		}
		if decryptBlocks(keys, got, got); !bytes.Equal(got, plain) {
			t.Fatalf("decrypting %d blocks differs", blocks)
		}
		cipher.NewCBCEncrypter(model, vector).CryptBlocks(want, plain)
		chain := bytes.Clone(vector)
		if encryptBlocks(keys, got, plain, &chain[0]); !bytes.Equal(got, want) || !bytes.HasSuffix(want, chain) {
			t.Fatalf("chaining %d blocks differs", blocks)
		}
		if err := decryptChained(transform{keys: keys, vector: vector, in: got, out: got}); err != nil || !bytes.Equal(got, plain) || !bytes.Equal(vector, chain) {
			t.Fatalf("unchaining %d blocks differs (%v)", blocks, err)
		}
	}
}

func TestGHASHAgreesWithItsDefinition(t *testing.T) {
	if !hasPolyval() {
		t.Skip("this processor has no carry-less multiplication")
	}
	r := rand.New(rand.NewPCG(2, 2))
	key, state := append([]uint64{r.Uint64(), r.Uint64()}, make([]uint64, 2*groupBlocks)...), make([]uint64, 2)
	for blocks := 1; blocks <= 50; blocks++ {
		if blocks%7 == 0 {
			key[0] = r.Uint64()
		}
		text, want := randomBytes(r, blocks*blockSize), [2]uint64(state)
		for block := range slices.Chunk(text, blockSize) {
			x, v := [2]uint64{want[0] ^ binary.BigEndian.Uint64(block), want[1] ^ binary.BigEndian.Uint64(block[8:])}, [2]uint64(key)
			want = [2]uint64{}
			for bit := range 128 {
				mask := -(x[bit/64] >> (63 - bit%64) & 1)
				want = [2]uint64{want[0] ^ v[0]&mask, want[1] ^ v[1]&mask}
				v = [2]uint64{v[0]>>1 ^ v[1]&1*0xe1<<56, v[1]>>1 | v[0]<<63}
			}
		}
		if ghash(state, key, text); [2]uint64(state) != want {
			t.Fatalf("%d blocks give %x, want %x", blocks, state, want)
		}
	}
}

func TestProductsAgreeWithGos(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	number := func(digits []int32) *big.Int {
		raw, _ := binary.Append(nil, binary.BigEndian, digits)
		return new(big.Int).SetBytes(raw)
	}
	draw := func(n int) (digits []int32) {
		for range n {
			digits = append(digits, []int32{0, -1, -1, r.Int32()}[r.IntN(4)])
		}
		return digits
	}
	for range 2000 {
		x, y := draw(1+r.IntN(24)), draw(1+r.IntN(24))
		if r.IntN(4) == 0 {
			y = x[:1+r.IntN(len(x))]
		}
		z := draw(len(x) + len(y))
		if multiply(z, x, y); number(z).Cmp(new(big.Int).Mul(number(x), number(y))) != 0 {
			t.Fatalf("%x times %x gives %x", x, y, z)
		}
	}
}

func TestPoly1305AgreesWithItsDefinition(t *testing.T) {
	r, one := rand.New(rand.NewPCG(4, 4)), big.NewInt(1)
	modulus := new(big.Int).Sub(new(big.Int).Lsh(one, 130), big.NewInt(5))
	value := func(n *[limbs]int64) *big.Int {
		total := new(big.Int)
		for _, limb := range slices.Backward(n[:]) {
			total.Add(total.Lsh(total, limbBits), big.NewInt(limb))
		}
		return total.Mod(total, modulus)
	}
	for round := range 2000 {
		text, r0, r1 := randomBytes(r, blockSize*r.IntN(6)), r.Uint64(), r.Uint64()
		if round%2 == 0 { // where every carry is the greatest
			text, r0, r1 = bytes.Repeat([]byte{0xff}, len(text)), 1<<64-1, 1<<64-1
		}
		r0, r1 = r0&0x0ffffffc_0fffffff, r1&0x0ffffffc_0ffffffc
		key := [limbs]int64{int64(r0&limbMask) - 1<<limbBits, int64(r0>>26&limbMask) + 1, int64((r0>>52 | r1<<12) & limbMask), int64(r1 >> 14 & limbMask), int64(r1 >> 40)}
		var sum [limbs]int64
		for i := range sum {
			sum[i] = r.Int64N(1<<28) - 1<<27
		}
		want := value(&sum)
		for block := range slices.Chunk(text, blockSize) {
			block = append(slices.Clone(block), 1)
			slices.Reverse(block)
			want.Mod(want.Mul(want.Add(want, new(big.Int).SetBytes(block)), value(&key)), modulus)
		}
		if !poly1305(&sum, &key, text) || value(&sum).Cmp(want) != 0 {
			t.Fatalf("round %d gives %x, want %x", round, value(&sum), want)
		}
	}
}

func TestBlocksDigestAloneAsTogether(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, d := range digests {
		together, blocks := make([]byte, d.state), make([]byte, 20*d.block)
		_, _ = random.Read(together)
		_, _ = random.Read(blocks)
		alone := slices.Clone(together)
		err := d.compress(together, blocks)
		for block := range slices.Chunk(blocks, d.block) {
			err = errors.Join(err, d.compress(alone, block))
		}
		if err != nil || !bytes.Equal(alone, together) {
			t.Errorf("%s: %x, and %x together: %v", d.class, alone, together, err)
		}
	}
}
