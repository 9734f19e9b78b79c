package crypto

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"io"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A digest is the compression function of a class, for one size of block. The variants that
// share it, such as SHA-224, differ only in their first state and in how they finish.
//
// The state travels through Go's saved form of a hash, which package hash promises to keep:
// a header that names the function, and then the state's words.
type digest struct {
	class         string
	new           func() io.Writer
	block         int // bytes, as are the rest
	header, state int
	word          int       // each is saved high byte first
	idle          sync.Pool // of *hasher; making one costs as much as two blocks
}

var digests = [...]*digest{
	{class: "SHA2", new: func() io.Writer { return sha256.New() }, block: 64, header: 4, state: 32, word: 4},
	{class: "SHA", new: func() io.Writer { return sha1.New() }, block: 64, header: 4, state: 20, word: 4},
	{class: "MD5", new: func() io.Writer { return md5.New() }, block: 64, header: 4, state: 16, word: 4},
	{class: "SHA5", new: func() io.Writer { return sha512.New() }, block: 128, header: 4, state: 64, word: 8},
	sponge(136, sha3.New256), sponge(72, sha3.New512), sponge(104, sha3.New384), sponge(144, sha3.New224), sponge(168, sha3.NewSHAKE128),
}

func sponge[H io.Writer](rate int, create func() H) *digest {
	return &digest{class: "SHA3", new: func() io.Writer { return create() }, block: rate, header: 5, state: 200, word: 1}
}

const providerPackage = "sun/security/provider/"

func digestSets() []native.Set {
	sets := []native.Set{native.Class(providerPackage+"DigestBase", native.TryLeaf4("implCompressMultiBlock0([BII)I", compressBlocks))}
	for _, class := range []string{"SHA2", "SHA", "MD5", "SHA5", "SHA3"} {
		sets = append(sets, native.Class(providerPackage+class,
			native.TryLeafProc3("implCompress0([BI)V", func(l native.Leaf, this, array object.Ref, offset int32) error {
				_, err := compressBlocks(l, this, array, offset, offset)
				return err
			})))
	}
	return sets
}

// compressBlocks takes each block that starts at last or before it, and returns where the next would.
func compressBlocks(l native.Leaf, this, array object.Ref, offset, last int32) (int32, error) {
	c := l.ClassOf(this)
	stateField, blockField := c.LibraryField(library.DigestState), c.LibraryField(library.DigestBlockSize)
	if stateField == nil || blockField == nil || offset > last {
		return 0, vm.ErrDeclined
	}
	block, words := *(*int32)(l.Addr(this, blockField.Offset)), l.Load(this, stateField.Offset)
	for _, d := range digests {
		if d.block != int(block) || d.class != stateField.Class.Name[len(providerPackage):] || words == object.Null {
			continue
		}
		blocks := part(l, array, int(offset), (int(uint32(last-offset)/uint32(block))+1)*d.block)
		state := unsafe.Slice((*byte)(l.Addr(words, object.ElementsOffset)), uintptr(l.Length(words))*l.ClassOf(words).Component.Kind.Size())
		if blocks != nil && len(state) == d.state && d.compress(state, blocks) == nil { // Go's FIPS mode refuses some functions
			return offset + int32(len(blocks)), nil
		}
	}
	return 0, vm.ErrDeclined
}

type savedHash interface {
	io.Writer
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// A hasher is one of Go's, which has only ever had whole blocks, and room for its saved form.
type hasher struct {
	savedHash
	saved []byte
}

func (d *digest) compress(state, blocks []byte) (err error) {
	if d.class == "SHA2" && len(blocks) == d.block && compressOneSHA256((*[8]uint32)(unsafe.Pointer(&state[0])), (*[64]byte)(blocks)) {
		return nil
	}
	h, _ := d.idle.Get().(*hasher)
	if h == nil {
		h = &hasher{savedHash: d.new().(savedHash)}
		if h.saved, err = h.AppendBinary(nil); err != nil {
			return err
		}
	}
	copySwapped(h.saved[d.header:][:len(state)], state, d.word)
	if err = h.UnmarshalBinary(h.saved); err == nil {
		_, err = h.Write(blocks)
	}
	if err == nil {
		_, err = h.AppendBinary(h.saved[:0])
	}
	if err == nil {
		copySwapped(state, h.saved[d.header:][:len(state)], d.word)
		d.idle.Put(h)
	}
	return err
}

// copySwapped reverses the bytes of each word.
func copySwapped(to, from []byte, word int) {
	if word == 1 {
		copy(to, from)
		return
	}
	i := 0
	for ; i <= len(from)-8; i += 8 {
		binary.LittleEndian.PutUint64(to[i:], bits.RotateLeft64(binary.BigEndian.Uint64(from[i:]), 8*word))
	}
	if i < len(from) {
		binary.LittleEndian.PutUint32(to[i:], binary.BigEndian.Uint32(from[i:]))
	}
}
