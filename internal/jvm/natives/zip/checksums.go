package zip

import (
	"hash/crc32"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/zip/checksum"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Each native takes the sum, an array or an address, an offset, and a length or an end.

var (
	crc32Natives = checksumNatives("java/util/zip/CRC32", "0", func(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) })
	adlerNatives = checksumNatives("java/util/zip/Adler32", "", checksum.Adler32)

	// This sum, unlike the others, is kept inverted between calls.
	crc32cNatives = native.Class("java/util/zip/CRC32C",
		native.RawLeaf("updateBytes(I[BII)I", func(l native.Leaf, a []vm.Value) (vm.Value, error) {
			p, err := inArray(l, a[1], a[2].Int(), a[3].Int()-a[2].Int())
			return castagnoli(a[0], p), err
		}),
		native.RawLeaf("updateDirectByteBuffer(IJII)I", func(_ native.Leaf, a []vm.Value) (vm.Value, error) {
			return castagnoli(a[0], native.Bytes(a[1].Long()+int64(a[2].Int()), int(a[3].Int()-a[2].Int()))), nil
		}))
)

func castagnoli(sum vm.Value, p []byte) vm.Value {
	return vm.Value(^crc32.Update(^uint32(sum), crc32.MakeTable(crc32.Castagnoli), p))
}

// checksumNatives declares those of a class; two of their names may have a suffix.
func checksumNatives(class, suffix string, update func(uint32, []byte) uint32) native.Set {
	return native.Class(class,
		native.RawLeaf("update(II)I", func(_ native.Leaf, a []vm.Value) (vm.Value, error) {
			return vm.Value(update(uint32(a[0]), unsafe.Slice((*byte)(unsafe.Pointer(&a[1])), 1))), nil // its lowest byte
		}),
		native.RawLeaf("updateBytes"+suffix+"(I[BII)I", func(l native.Leaf, a []vm.Value) (vm.Value, error) {
			p, err := inArray(l, a[1], a[2].Int(), a[3].Int())
			return vm.Value(update(uint32(a[0]), p)), err
		}),
		native.RawLeaf("updateByteBuffer"+suffix+"(IJII)I", func(_ native.Leaf, a []vm.Value) (vm.Value, error) {
			return vm.Value(update(uint32(a[0]), native.Bytes(a[1].Long()+int64(a[2].Int()), int(a[3].Int())))), nil
		}),
	)
}
