package channel

import (
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Buffers returns the memory that an array of iovec describes.
func Buffers(address int64, count int32) [][]byte {
	buffers := make([][]byte, count)
	for i, v := range unsafe.Slice((*struct{ base, size int64 })(native.Pointer(address)), count) {
		buffers[i] = native.Bytes(v.base, int(v.size))
	}
	return buffers
}

// Transfers returns the natives name0, for one buffer, and namev0, for an array of iovec.
func Transfers(name string, move func(t *native.Thread, descriptor native.Handle, buffers ...[]byte) (int, error)) []native.Method {
	return []native.Method{
		native.Func3(name+"0(Ljava/io/FileDescriptor;JI)I", func(t *native.Thread, descriptor native.Handle, address int64, size int32) (int32, error) {
			n, err := move(t, descriptor, native.Bytes(address, int(size)))
			return int32(n), err
		}),
		native.Func3(name+"v0(Ljava/io/FileDescriptor;JI)J", func(t *native.Thread, descriptor native.Handle, address int64, count int32) (int64, error) {
			n, err := move(t, descriptor, Buffers(address, count)...)
			return int64(n), err
		}),
	}
}

// A Mapper is the native that maps part of the file in a FileDescriptor.
type Mapper = func(t *native.Thread, descriptor native.Handle, mode int32, position, n int64, synchronous bool) (int64, error)

// OfChannel returns the form of it that JDK 17 has, which is given the channel.
func OfChannel(mapFile Mapper) Mapper {
	return func(t *native.Thread, this native.Handle, mode int32, position, n int64, synchronous bool) (int64, error) {
		return mapFile(t, t.Field(this, library.FileDescriptor).Handle(), mode, position, n, synchronous)
	}
}

// DescriptorNumbers are the natives of IOUtil that reach into a FileDescriptor.
var DescriptorNumbers = []native.Method{
	native.Func1("fdVal(Ljava/io/FileDescriptor;)I", func(t *native.Thread, descriptor native.Handle) (int32, error) {
		return Number(t, descriptor), nil
	}),
	native.Proc2("setfdVal(Ljava/io/FileDescriptor;I)V", func(t *native.Thread, descriptor native.Handle, fd int32) error {
		t.SetField(descriptor, library.DescriptorNumber, vm.Int(fd))
		return nil
	}),
}

// Number returns the descriptor in a FileDescriptor, or -1.
func Number(t *native.Thread, descriptor native.Handle) int32 {
	if descriptor == native.Null {
		return -1
	}
	return t.Field(descriptor, library.DescriptorNumber).Int()
}
