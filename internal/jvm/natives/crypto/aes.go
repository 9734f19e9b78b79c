package crypto

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Go's AES would expand the key at each call, which takes longer than a kilobyte of text.
// So the processor's instructions are used here, on the round keys that Java has made.

const (
	blockSize = 16
	batchSize = 64 * blockSize // of a mode that works through a buffer
)

func aesSets() []native.Set {
	const provider = "com/sun/crypto/provider/"
	return []native.Set{
		native.Class(provider+"AESCrypt", single("implEncryptBlock", encrypt), single("implDecryptBlock", decryptBlocks)),
		native.Class(provider+"ElectronicCodeBook", mode("implECBEncrypt", nil, apart(encrypt)), mode("implECBDecrypt", nil, apart(decryptBlocks))),
		native.Class(provider+"CounterMode", mode("implCrypt", library.CounterNext, count)),
		native.Class(provider+"CipherBlockChaining",
			mode("implEncrypt", library.ModeChain, encryptChained), mode("implDecrypt", library.ModeChain, decryptChained)),
	}
}

func encrypt(keys []int32, out, in []byte) { encryptBlocks(keys, out, in, nil) }

func onAES(m native.Method) native.Method { return m.When(func(*vm.VM) bool { return hasAES() }) }

// roundKeys returns those for encryption, or nil if the cipher is not AES with a key.
func roundKeys(l native.Leaf, cipher object.Ref) []int32 {
	if both := follow(l, cipher, library.CipherKeys); both != object.Null && l.Length(both) > 0 {
		if keys := l.Load(both, vm.ElementOffset(class.Reference, 0)); keys != object.Null {
			if n := l.Length(keys); n == 44 || n == 52 || n == 60 {
				return vm.Elements[int32](l, keys)
			}
		}
	}
	return nil
}

// single declares a method that takes one block.
func single(name string, run func(keys []int32, out, in []byte)) native.Method {
	return onAES(native.RawLeaf(name+"([BI[BI)V", func(l native.Leaf, args []vm.Value) (vm.Value, error) {
		keys := roundKeys(l, object.Ref(args[0]))
		in, out := part(l, object.Ref(args[1]), int(args[2].Int()), blockSize), part(l, object.Ref(args[3]), int(args[4].Int()), blockSize)
		if keys == nil || in == nil || out == nil {
			return 0, vm.ErrDeclined
		}
		run(keys, out, in)
		return 0, nil
	}))
}

// A transform is one call of a mode whose cipher is AES.
type transform struct {
	l       native.Leaf
	this    object.Ref
	keys    []int32
	vector  []byte // the block that the mode carries from call to call
	in, out []byte // the same, or apart
}

// mode declares a method that takes an input, its offset and length, and an output and its offset.
func mode(name string, vector *library.Field, run func(transform) error) native.Method {
	return onAES(native.RawLeaf(name+"([BII[BI)I", func(l native.Leaf, args []vm.Value) (vm.Value, error) {
		this, in, out := object.Ref(args[0]), object.Ref(args[1]), object.Ref(args[4])
		from, length, to := int(args[2].Int()), int(args[3].Int()), int(args[5].Int())
		t := transform{l: l, this: this, keys: roundKeys(l, follow(l, this, library.ModeCipher)), in: part(l, in, from, length), out: part(l, out, to, length)}
		if vector != nil {
			t.vector = part(l, follow(l, this, vector), 0, blockSize)
		}
		overlaps := in == out && from != to && max(from-to, to-from) < length
		if t.keys == nil || vector != nil && t.vector == nil || t.in == nil || t.out == nil || overlaps {
			return 0, vm.ErrDeclined
		}
		return args[3], run(t)
	}))
}

func apart(run func(keys []int32, out, in []byte)) func(transform) error {
	return func(t transform) error {
		if len(t.in)%blockSize != 0 {
			return vm.ErrDeclined
		}
		run(t.keys, t.out, t.in)
		return nil
	}
}

// count uses up the last block of the keystream, and keeps the last that it makes.
func count(t transform) error {
	usedField := t.l.ClassOf(t.this).LibraryField(library.CounterUsed)
	last := part(t.l, follow(t.l, t.this, library.CounterKeystream), 0, blockSize)
	if usedField == nil || last == nil {
		return vm.ErrDeclined
	}
	used := min(int(t.l.Get(t.this, usedField).Int()), blockSize)
	done := subtle.XORBytes(t.out, t.in, last[used:])
	used += done
	var buffer [batchSize]byte
	for done < len(t.in) {
		stream := buffer[:min(batchSize, (len(t.in)-done+blockSize-1)&^(blockSize-1))]
		countInto(stream, t.vector)
		encryptBlocks(t.keys, stream, stream, nil)
		n := subtle.XORBytes(t.out[done:], t.in[done:], stream)
		copy(last, stream[len(stream)-blockSize:])
		done, used = done+n, n-(len(stream)-blockSize)
	}
	t.l.Set(t.this, usedField, vm.Int(int32(used)))
	return nil
}

// countInto fills blocks with the values of a counter, which it advances.
func countInto(blocks, counter []byte) {
	order := binary.BigEndian
	high, low := order.Uint64(counter), order.Uint64(counter[8:])
	for i := 0; i <= len(blocks)-blockSize; i += blockSize {
		block := (*[blockSize]byte)(blocks[i:])
		order.PutUint64(block[:], high)
		order.PutUint64(block[8:], low)
		var carry uint64
		low, carry = bits.Add64(low, 1, 0)
		high, _ = bits.Add64(high, 0, carry)
	}
	order.PutUint64(counter, high)
	order.PutUint64(counter[8:], low)
}

func encryptChained(t transform) error {
	if len(t.in)%blockSize != 0 {
		return vm.ErrDeclined
	}
	encryptBlocks(t.keys, t.out, t.in, &t.vector[0])
	return nil
}

func decryptChained(t transform) error {
	if len(t.in)%blockSize != 0 {
		return vm.ErrDeclined
	}
	var buffer [blockSize + batchSize]byte // a copy of the text, since the output may replace it
	for in, out := t.in, t.out; len(in) > 0; {
		copy(buffer[:], t.vector)
		n := copy(buffer[blockSize:], in)
		copy(t.vector, buffer[n:])
		decryptBlocks(t.keys, out, in[:n])
		subtle.XORBytes(out, out[:n], buffer[:n])
		in, out = in[n:], out[n:]
	}
	return nil
}
