package crypto

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var (
	counterMode = native.Class("com/sun/crypto/provider/CounterMode", mode("implCrypt", library.CounterNext, count))
	chainedMode = native.Class("com/sun/crypto/provider/CipherBlockChaining",
		mode("implEncrypt", library.ModeChain, encryptChained), mode("implDecrypt", library.ModeChain, decryptChained))
)

// A transform is one call of a mode whose cipher is AES.
type transform struct {
	l       native.Leaf
	this    object.Ref
	block   cipher.Block
	vector  []byte // the block that the mode carries from call to call
	in, out []byte
}

// mode declares a method that takes an input, its offset and length, and an output and its offset.
func mode(name string, vector *library.Field, run func(transform) error) native.Method {
	return native.RawLeaf(name+"([BII[BI)I", func(l native.Leaf, args []vm.Value) (_ vm.Value, err error) {
		this, in, out := object.Ref(args[0]), object.Ref(args[1]), object.Ref(args[4])
		from, length, to := int(args[2].Int()), int(args[3].Int()), int(args[5].Int())
		t := transform{
			l: l, this: this, vector: part(l, follow(l, this, vector), 0, aes.BlockSize),
			in: part(l, in, from, length), out: part(l, out, to, length),
		}
		key := follow(l, follow(l, this, library.ModeCipher), library.CipherKey)
		overlaps := in == out && from != to && max(from-to, to-from) < length // Go's modes refuse that
		if key == object.Null || t.vector == nil || t.in == nil || t.out == nil || overlaps {
			return 0, vm.ErrDeclined
		}
		if t.block, err = aes.NewCipher(vm.Elements[byte](l, key)); err != nil {
			return 0, vm.ErrDeclined
		}
		return args[3], run(t)
	})
}

// count uses up the last block of the keystream, runs whole blocks, and starts one more for the rest.
func count(t transform) error {
	usedField := t.l.ClassOf(t.this).LibraryField(library.CounterUsed)
	keystream := part(t.l, follow(t.l, t.this, library.CounterKeystream), 0, aes.BlockSize)
	if usedField == nil || keystream == nil {
		return vm.ErrDeclined
	}
	used := min(int(t.l.Get(t.this, usedField).Int()), aes.BlockSize)
	n := subtle.XORBytes(t.out, t.in, keystream[used:])
	in, out, used := t.in[n:], t.out[n:], used+n
	if whole := len(in) &^ (aes.BlockSize - 1); whole > 0 {
		cipher.NewCTR(t.block, t.vector).XORKeyStream(out, in[:whole])
		advance(t.vector, whole/aes.BlockSize)
		in, out = in[whole:], out[whole:]
	}
	if len(in) > 0 {
		t.block.Encrypt(keystream, t.vector)
		advance(t.vector, 1)
		used = subtle.XORBytes(out, in, keystream)
	}
	t.l.Set(t.this, usedField, vm.Int(int32(used)))
	return nil
}

func advance(counter []byte, blocks int) {
	low, carry := bits.Add64(binary.BigEndian.Uint64(counter[8:]), uint64(blocks), 0)
	binary.BigEndian.PutUint64(counter[8:], low)
	binary.BigEndian.PutUint64(counter, binary.BigEndian.Uint64(counter)+carry)
}

func encryptChained(t transform) error {
	if len(t.in)%aes.BlockSize != 0 {
		return vm.ErrDeclined
	}
	cipher.NewCBCEncrypter(t.block, t.vector).CryptBlocks(t.out, t.in)
	copy(t.vector, t.out[len(t.out)-aes.BlockSize:])
	return nil
}

func decryptChained(t transform) error {
	if len(t.in)%aes.BlockSize != 0 {
		return vm.ErrDeclined
	}
	decrypter := cipher.NewCBCDecrypter(t.block, t.vector)
	copy(t.vector, t.in[len(t.in)-aes.BlockSize:]) // first, since the output may replace the input
	decrypter.CryptBlocks(t.out, t.in)
	return nil
}
