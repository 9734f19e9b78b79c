// Package streams has the natives of java.io that are alike on every system: those
// that move the bytes of a file's stream, and serialization's.
//
// The heap may move while a thread waits for the system, so bytes travel
// through a Go buffer, a piece at a time.
package streams

import (
	"sync"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A System moves bytes between a stream's file and memory outside the heap. Its errors are exceptions.
type System struct {
	// Read returns 0 at the end, or if the stream is closed meanwhile. If it fills
	// a whole [Piece], it reports whether more can be read without waiting.
	Read func(t *native.Thread, stream native.Handle, b []byte) (n int, more bool, err error)
	// Write returns how much it wrote, which is something unless it fails.
	Write func(t *native.Thread, stream native.Handle, b []byte) (int, error)
	// Stored reports whether the file is on a disk.
	Stored func(t *native.Thread, stream native.Handle) bool
}

// Sets returns the package's natives.
func (s System) Sets() []native.Set {
	readByte, readBytes := native.Func1("read0()I", s.readByte), native.Func4("readBytes([BII)I", s.readBytes)
	return []native.Set{
		native.Class("java/io/FileInputStream", readByte, readBytes),
		native.Class("java/io/FileOutputStream", // whether it appends is in its descriptor too
			native.Proc3("write(IZ)V", func(t *native.Thread, this native.Handle, b int32, _ bool) error { return s.writeByte(t, this, b) }),
			native.Proc5("writeBytes([BIIZ)V", func(t *native.Thread, this, array native.Handle, offset, n int32, _ bool) error {
				return s.writeBytes(t, this, array, offset, n)
			}),
		),
		native.Class("java/io/RandomAccessFile", readByte, native.Proc2("write0(I)V", s.writeByte)).With(
			native.Renamed(readBytes),
			native.Renamed(native.Proc4("writeBytes([BII)V", s.writeBytes)),
		),
		objectStreamClass,
	}
}

// Closed returns the exception for a stream that has been closed.
func Closed() error { return vm.Throwf("java/io/IOException", "Stream Closed") }

// Piece is as much as one system call usually moves.
const Piece = 256 << 10

type piece [Piece]byte

type pieces struct{ sync.Pool }

func take[T any](pool *sync.Pool) *T {
	if b, ok := pool.Get().(*T); ok {
		return b
	}
	return new(T)
}

func checkRange(t *native.Thread, array native.Handle, offset, n int32) error {
	if array == native.Null {
		return vm.NullPointer()
	}
	if offset < 0 || n < 0 || t.Length(array)-int(offset) < int(n) {
		return vm.Throwf("java/lang/IndexOutOfBoundsException", "")
	}
	return nil
}

func (s System) readByte(t *native.Thread, this native.Handle) (int32, error) {
	var b [1]byte
	if n, _, err := s.Read(t, this, b[:]); n <= 0 {
		return -1, err
	}
	return int32(b[0]), nil
}

func (s System) readBytes(t *native.Thread, this, array native.Handle, offset, n int32) (total int32, _ error) {
	if err := checkRange(t, array, offset, n); err != nil || n == 0 {
		return 0, err
	}
	pool := vm.State[pieces](t.VM())
	b := take[piece](&pool.Pool)
	defer pool.Put(b)
	for total < n {
		got, more, err := s.Read(t, this, b[:min(int(n-total), len(b))])
		if got <= 0 {
			if total == 0 {
				return -1, err
			}
			break
		}
		t.WithLeaf(func(l native.Leaf) { copy(vm.Elements[byte](l, l.Ref(array))[offset+total:], b[:got]) })
		if total += int32(got); !more {
			break
		}
	}
	return total, nil
}

func (s System) writeByte(t *native.Thread, this native.Handle, b int32) error {
	_, err := s.Write(t, this, []byte{byte(b)})
	return err
}

// A largeBuffer is kept for writes of more than a piece. Still larger ones map their memory.
type (
	largeBuffer  [8 << 20]byte
	largeBuffers struct{ sync.Pool }
)

// writeBytes makes one call for a stored file, as writers that share it count on.
// A pipe or a socket makes no such promise, and gets pieces.
func (s System) writeBytes(t *native.Thread, this, array native.Handle, offset, n int32) error {
	if err := checkRange(t, array, offset, n); err != nil {
		return err
	}
	switch {
	case n <= Piece || !s.Stored(t, this):
		pool := vm.State[pieces](t.VM())
		b := take[piece](&pool.Pool)
		defer pool.Put(b)
		return s.writeThrough(t, this, array, offset, n, b[:])
	case int(n) <= len(largeBuffer{}):
		pool := vm.State[largeBuffers](t.VM())
		b := take[largeBuffer](&pool.Pool)
		defer pool.Put(b)
		return s.writeThrough(t, this, array, offset, n, b[:])
	}
	var region *mem.Region
	var err error
	t.Blocking(func() {
		if region, err = mem.Allocate(uintptr(n)); err == nil {
			region.Populate(0, uintptr(n))
		}
	})
	if err != nil {
		return vm.Throwf("java/lang/OutOfMemoryError", "no memory to copy %d bytes for a write", n)
	}
	defer region.Close()
	return s.writeThrough(t, this, array, offset, n, unsafe.Slice((*byte)(region.Base()), n))
}

func (s System) writeThrough(t *native.Thread, this, array native.Handle, offset, n int32, b []byte) error {
	for at, end := int(offset), int(offset+n); at < end; {
		var size int
		t.WithLeaf(func(l native.Leaf) { size = copy(b, vm.Elements[byte](l, l.Ref(array))[at:end]) })
		written, err := s.Write(t, this, b[:size])
		if err != nil {
			return err
		}
		at += written
	}
	return nil
}
