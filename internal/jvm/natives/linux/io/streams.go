//go:build linux

package io

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/natives/streams"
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
)

var randomAccessFile = native.Class("java/io/RandomAccessFile",
	native.Proc3("open0(Ljava/lang/String;I)V", openRandomAccess),
	native.Func1("getFilePointer()J", position),
	native.Proc2("seek0(J)V", seek),
).With(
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
		return none, streams.Closed()
	}
	result, err := posix.With(t, fd, call)
	return result, posix.IOException(err)
}

var transfers = streams.System{Read: read, Write: write, Stored: func(t *native.Thread, stream native.Handle) bool {
	stored, _ := onStream(t, stream, func(f posix.File) (bool, error) { return f.Stored(), nil }) // the write reports a closed file
	return stored
}}

func read(t *native.Thread, stream native.Handle, b []byte) (n int, more bool, err error) {
	n, err = onStream(t, stream, func(f posix.File) (int, error) {
		n, err := f.Read(b)
		if err == unix.EINTR {
			return 0, nil
		}
		if n == streams.Piece {
			ready, _ := f.Await(unix.POLLIN, 0) // if in doubt, the read is short
			more = ready != 0
		}
		return n, err
	})
	return n, more, err
}

func write(t *native.Thread, stream native.Handle, b []byte) (int, error) {
	return onStream(t, stream, func(f posix.File) (int, error) {
		n, err := f.Write(b)
		if err == unix.EINTR {
			return 0, streams.Closed()
		}
		return n, err
	})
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
