//go:build linux

package io

import (
	"math"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var fileDescriptor = native.Class("java/io/FileDescriptor",
	native.Proc1("close0()V", closeDescriptor),
	native.Func1("getAppend(I)Z", isAppending),
	native.Constant("getHandle(I)J", vm.Long(-1)), // only Windows has handles
).With(native.Renamed(native.Proc1("sync()V", syncDescriptor)))

var fileCleanable = native.Class("java/io/FileCleanable",
	native.Proc2("cleanupClose0(IJ)V", func(t *native.Thread, fd int32, _ int64) error {
		return posix.IOException(posix.Close(t, fd))
	}),
)

var fileInputStream = native.Class("java/io/FileInputStream",
	native.Proc2("open0(Ljava/lang/String;)V", func(t *native.Thread, this, name native.Handle) error {
		return open(t, this, name, unix.O_RDONLY)
	}),
	native.Func1("read0()I", readByte),
	native.Func4("readBytes([BII)I", readBytes),
	native.Func1("available0()I", available),
	native.Func1("length0()J", length),
	native.Func1("position0()J", position),
	native.Func2("skip0(J)J", skip),
	native.Func2("isRegularFile0(Ljava/io/FileDescriptor;)Z", isRegular),
)

var fileOutputStream = native.Class("java/io/FileOutputStream",
	native.Proc3("open0(Ljava/lang/String;Z)V", func(t *native.Thread, this, name native.Handle, appending bool) error {
		if appending {
			return open(t, this, name, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND)
		}
		return open(t, this, name, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC)
	}),
	native.Proc3("write(IZ)V", func(t *native.Thread, this native.Handle, b int32, _ bool) error {
		return writeByte(t, this, b)
	}),
	native.Proc5("writeBytes([BIIZ)V", func(t *native.Thread, this, array native.Handle, offset, n int32, _ bool) error {
		return writeBytes(t, this, array, offset, n)
	}),
)

var randomAccessFile = native.Class("java/io/RandomAccessFile",
	native.Proc3("open0(Ljava/lang/String;I)V", openRandomAccess),
	native.Func1("read0()I", readByte),
	native.Proc2("write0(I)V", writeByte),
	native.Func1("getFilePointer()J", position),
	native.Proc2("seek0(J)V", seek),
).With(
	native.Renamed(native.Func4("readBytes([BII)I", readBytes)),
	native.Renamed(native.Proc4("writeBytes([BII)V", writeBytes)),
	native.Renamed(native.Func1("length()J", length)),
	native.Renamed(native.Proc2("setLength(J)V", setLength)),
)

func closeDescriptor(t *native.Thread, this native.Handle) error {
	fd := posix.Number(t, this)
	if fd == -1 {
		return nil
	}
	posix.SetNumber(t, this, -1)
	return posix.IOException(posix.Close(t, fd))
}

func isAppending(t *native.Thread, fd int32) (bool, error) {
	flags, err := posix.With(t, fd, func(f posix.File) (int, error) { return f.Flags(), nil })
	return err == nil && flags&unix.O_APPEND != 0, nil
}

func syncDescriptor(t *native.Thread, this native.Handle) error {
	if posix.Use(t, posix.Number(t, this), func(f posix.File) error { return unix.Fsync(f.Host) }) != nil {
		return vm.Throwf("java/io/SyncFailedException", "sync failed")
	}
	return nil
}

func format(t *native.Thread, fd int32) uint32 {
	bits, _ := posix.With(t, fd, func(f posix.File) (uint32, error) { return f.Format(), nil }) // a closed file has none
	return bits
}

func isRegular(t *native.Thread, _, descriptor native.Handle) (bool, error) {
	return format(t, posix.Number(t, descriptor)) == unix.S_IFREG, nil
}

func open(t *native.Thread, stream, name native.Handle, flags int) error {
	path, err := posix.Encode(t, name)
	if err != nil {
		return err
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, flags, 0o666)
	if err == nil && format(t, fd) == unix.S_IFDIR {
		_ = posix.Close(t, fd) // nothing was written
		err = unix.EISDIR
	}
	if errno := posix.Errno(err); errno != 0 {
		return vm.Throwf("java/io/FileNotFoundException", "%s (%s)", t.GoString(name), posix.Text(errno))
	} else if err != nil {
		return err
	}
	descriptor := t.Field(stream, library.FileDescriptor).Handle()
	posix.SetNumber(t, descriptor, fd)
	t.SetField(descriptor, library.DescriptorAppends, vm.Bool(flags&unix.O_APPEND != 0))
	return nil
}

func openRandomAccess(t *native.Thread, this, name native.Handle, mode int32) error {
	const readOnly, syncAll, syncData = 1, 4, 8
	flags := unix.O_RDWR | unix.O_CREAT
	switch {
	case mode&readOnly != 0:
		flags = unix.O_RDONLY
	case mode&syncAll != 0:
		flags |= unix.O_SYNC
	case mode&syncData != 0:
		flags |= unix.O_DSYNC
	}
	return open(t, this, name, flags)
}

// onStream runs call on a stream's file, and throws what goes wrong.
func onStream[R any](t *native.Thread, stream native.Handle, call func(posix.File) (R, error)) (none R, _ error) {
	fd := posix.Number(t, t.Field(stream, library.FileDescriptor).Handle())
	if fd == -1 {
		return none, errClosed()
	}
	result, err := posix.With(t, fd, call)
	return result, posix.IOException(err)
}

func errClosed() error { return vm.Throwf("java/io/IOException", "Stream Closed") }

// A piece is as much as one system call usually moves.
type piece [256 << 10]byte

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

// read returns 0 at the end, or if the stream is closed meanwhile. If it fills
// a whole piece, it reports whether more can be read without waiting.
func read(t *native.Thread, stream native.Handle, b []byte) (n int, more bool, err error) {
	n, err = onStream(t, stream, func(f posix.File) (int, error) {
		n, err := f.Read(b)
		if err == unix.EINTR {
			return 0, nil
		}
		if n == len(piece{}) {
			ready, _ := f.Await(unix.POLLIN, 0) // if in doubt, the read is short
			more = ready != 0
		}
		return n, err
	})
	return n, more, err
}

func readByte(t *native.Thread, this native.Handle) (int32, error) {
	var b [1]byte
	if n, _, err := read(t, this, b[:]); n <= 0 {
		return -1, err
	}
	return int32(b[0]), nil
}

func readBytes(t *native.Thread, this, array native.Handle, offset, n int32) (total int32, _ error) {
	if err := checkRange(t, array, offset, n); err != nil || n == 0 {
		return 0, err
	}
	pool := vm.State[pieces](t.VM())
	b := take[piece](&pool.Pool)
	defer pool.Put(b)
	for total < n {
		got, more, err := read(t, this, b[:min(int(n-total), len(b))])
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

func write(t *native.Thread, stream native.Handle, b []byte) (int, error) {
	return onStream(t, stream, func(f posix.File) (int, error) {
		n, err := f.Write(b)
		if err == unix.EINTR {
			return 0, errClosed()
		}
		return n, err
	})
}

func writeByte(t *native.Thread, this native.Handle, b int32) error {
	_, err := write(t, this, []byte{byte(b)})
	return err
}

// A largeBuffer is kept for writes of more than a piece. Still larger ones map their memory.
type (
	largeBuffer  [8 << 20]byte
	largeBuffers struct{ sync.Pool }
)

// writeBytes makes one call for a stored file, as writers that share it count on.
// A pipe or a socket makes no such promise, and gets pieces.
func writeBytes(t *native.Thread, this, array native.Handle, offset, n int32) error {
	if err := checkRange(t, array, offset, n); err != nil {
		return err
	}
	whole := false
	if int(n) > len(piece{}) {
		whole, _ = onStream(t, this, func(f posix.File) (bool, error) { return f.Stored(), nil }) // the write reports a closed file
	}
	switch {
	case !whole:
		pool := vm.State[pieces](t.VM())
		b := take[piece](&pool.Pool)
		defer pool.Put(b)
		return writeThrough(t, this, array, offset, n, b[:])
	case int(n) <= len(largeBuffer{}):
		pool := vm.State[largeBuffers](t.VM())
		b := take[largeBuffer](&pool.Pool)
		defer pool.Put(b)
		return writeThrough(t, this, array, offset, n, b[:])
	}
	b, err := posix.Get(t, func() ([]byte, error) {
		return unix.Mmap(-1, 0, int(n), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_POPULATE)
	})
	if err != nil {
		return vm.Throwf("java/lang/OutOfMemoryError", "no memory to copy %d bytes for a write", n)
	}
	defer unix.Munmap(b) //nolint:errcheck // it is mapped
	return writeThrough(t, this, array, offset, n, b)
}

func writeThrough(t *native.Thread, this, array native.Handle, offset, n int32, b []byte) error {
	for at, end := int(offset), int(offset+n); at < end; {
		var size int
		t.WithLeaf(func(l native.Leaf) { size = copy(b, vm.Elements[byte](l, l.Ref(array))[at:end]) })
		written, err := write(t, this, b[:size])
		if err != nil {
			return err
		}
		at += written
	}
	return nil
}

func available(t *native.Thread, this native.Handle) (int32, error) {
	n, err := onStream(t, this, posix.File.Available)
	return int32(min(max(n, 0), math.MaxInt32)), err
}

func length(t *native.Thread, this native.Handle) (int64, error) {
	return onStream(t, this, posix.File.Size)
}

func position(t *native.Thread, this native.Handle) (int64, error) {
	return onStream(t, this, posix.File.Position)
}

func skip(t *native.Thread, this native.Handle, n int64) (int64, error) {
	return onStream(t, this, func(f posix.File) (int64, error) {
		from, err := f.Position()
		if err != nil {
			return 0, err
		}
		to, err := unix.Seek(f.Host, n, unix.SEEK_CUR)
		return to - from, err
	})
}

func seek(t *native.Thread, this native.Handle, to int64) error {
	_, err := onStream(t, this, func(f posix.File) (int64, error) { return unix.Seek(f.Host, to, unix.SEEK_SET) })
	return err
}

// setLength also pulls back a position that would lie beyond the end.
func setLength(t *native.Thread, this native.Handle, size int64) error {
	_, err := onStream(t, this, func(f posix.File) (int64, error) {
		at, err := f.Position()
		if err == nil {
			err = unix.Ftruncate(f.Host, size)
		}
		if err != nil || at <= size {
			return at, err
		}
		return unix.Seek(f.Host, 0, unix.SEEK_END)
	})
	return err
}
