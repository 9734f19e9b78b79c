package crypto

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"hash"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A digest is the compression function of a class. The variants that a class has, such as
// SHA-224, differ only in their first state and in how much of the last they keep.
type digest struct {
	class       string
	new         func() hash.Hash
	block, word int // bytes
}

var digests = [...]digest{
	{"sun/security/provider/SHA2", sha256.New, sha256.BlockSize, 4},
	{"sun/security/provider/SHA", sha1.New, sha1.BlockSize, 4},
	{"sun/security/provider/SHA5", sha512.New, sha512.BlockSize, 8},
	{"sun/security/provider/MD5", md5.New, md5.BlockSize, 4},
}

func digestSets() (sets []native.Set) {
	for _, d := range digests {
		sets = append(sets, native.Class(d.class,
			native.TryLeafProc3("implCompress0([BI)V", func(l native.Leaf, this, array object.Ref, offset int32) error {
				return d.compress(l, this, part(l, array, int(offset), d.block))
			})))
	}
	return append(sets, native.Class("sun/security/provider/DigestBase", native.TryLeaf4("implCompressMultiBlock0([BII)I", compressBlocks)))
}

// compressBlocks takes each block that starts at last or before it, and returns where the next would.
func compressBlocks(l native.Leaf, this, array object.Ref, offset, last int32) (int32, error) {
	if f := l.ClassOf(this).LibraryField(library.DigestState); f != nil && offset <= last {
		for _, d := range digests {
			if d.class == f.Class.Name {
				length := ((int(last)-int(offset))/d.block + 1) * d.block
				return offset + int32(length), d.compress(l, this, part(l, array, int(offset), length))
			}
		}
	}
	return 0, vm.ErrDeclined
}

// compress carries the state through Go's saved form of a hash, which package hash promises to
// keep: four bytes that name the function, then the words of the state, high byte first.
func (d digest) compress(l native.Leaf, this object.Ref, blocks []byte) error {
	const nameBytes = 4
	h, array := d.new(), follow(l, this, library.DigestState)
	if blocks == nil || array == object.Null || int(l.Length(array))*d.word != h.Size() {
		return vm.ErrDeclined
	}
	state := unsafe.Slice((*byte)(l.Addr(array, object.ElementsOffset)), h.Size())
	saved, err := h.(encoding.BinaryMarshaler).MarshalBinary()
	if err == nil {
		copySwapped(saved[nameBytes:][:len(state)], state, d.word)
		err = h.(encoding.BinaryUnmarshaler).UnmarshalBinary(saved)
	}
	if err == nil {
		_, err = h.Write(blocks)
	}
	if err == nil {
		saved, err = h.(encoding.BinaryAppender).AppendBinary(saved[:0])
	}
	if err != nil { // Go's FIPS mode refuses some functions
		return vm.ErrDeclined
	}
	copySwapped(state, saved[nameBytes:], d.word)
	return nil
}

// copySwapped fills to, reversing the bytes of each word.
func copySwapped(to, from []byte, word int) {
	for i := range to {
		to[i] = from[i^(word-1)]
	}
}
