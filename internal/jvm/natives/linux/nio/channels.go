//go:build linux

package nio

import (
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Later versions of the JDK spread the natives of one class over three.
var (
	fileDispatcher = native.Class("sun/nio/ch/FileDispatcherImpl",
		native.Nothing("init0()V"),
		native.Constant("canTransferToFromOverlappedMap0()Z", vm.Bool(true)),
		native.Proc2("dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V", posix.Dup),
		native.Func5("transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J",
			func(t *native.Thread, from native.Handle, position, n int64, to native.Handle, _ bool) (int64, error) {
				return transferTo(t, from, position, n, to)
			}),
		native.Func5("transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J", transferFrom),
	).With(fileMethods, closeMethods)

	unixFileDispatcher = native.Class("sun/nio/ch/UnixFileDispatcherImpl",
		native.Leaf0("allocationGranularity0()J", pageSize),
		native.Func5("map0(Ljava/io/FileDescriptor;IJJZ)J", mapFile),
		native.Func2("unmap0(JJ)I", channel.Unmap),
		native.Func1("available0(Ljava/io/FileDescriptor;)I", available),
		native.Func1("isOther0(Ljava/io/FileDescriptor;)Z", func(t *native.Thread, descriptor native.Handle) (bool, error) {
			format, err := onChannel(t, descriptor, func(f posix.File) (uint32, error) { return f.Format(), nil })
			return format != unix.S_IFREG && format != unix.S_IFDIR && format != unix.S_IFLNK, err
		}),
	).With(fileMethods)

	unixDispatcher = native.Class("sun/nio/ch/UnixDispatcher", closeMethods...)
)

var fileMethods = slices.Concat([]native.Method{
	native.Func4("pread0(Ljava/io/FileDescriptor;JIJ)I", positioned(unix.Pread, posix.ReadStatus)),
	native.Func4("pwrite0(Ljava/io/FileDescriptor;JIJ)I", positioned(unix.Pwrite, posix.Status)),
	native.Func2("seek0(Ljava/io/FileDescriptor;J)J", seek),
	native.Func1("size0(Ljava/io/FileDescriptor;)J", func(t *native.Thread, descriptor native.Handle) (int64, error) {
		return onChannel(t, descriptor, posix.File.Size)
	}),
	native.Func2("force0(Ljava/io/FileDescriptor;Z)I", force),
	native.Func2("truncate0(Ljava/io/FileDescriptor;J)I", func(t *native.Thread, descriptor native.Handle, size int64) (int32, error) {
		return status(t, descriptor, func(f posix.File) (int, error) { return posix.Status(0, unix.Ftruncate(f.Host, size)) })
	}),
	native.Func5("lock0(Ljava/io/FileDescriptor;ZJJZ)I", lock),
	native.Proc3("release0(Ljava/io/FileDescriptor;JJ)V", unlock),
	native.Func1("setDirect0(Ljava/io/FileDescriptor;)I", setDirect),
	native.Proc1("closeIntFD(I)V", func(t *native.Thread, fd int32) error { return posix.IOException(posix.Close(t, fd)) }),
},
	posix.Transfer(func(f posix.File, b ...[]byte) (int, error) { return posix.ReadStatus(f.Read(b...)) }).Bind("read"),
	posix.Transfer(func(f posix.File, b ...[]byte) (int, error) { return posix.Status(f.Write(b...)) }).Bind("write"),
)

var closeMethods = []native.Method{
	native.Nothing("init()V"),
	native.Proc1("close0(Ljava/io/FileDescriptor;)V", func(t *native.Thread, descriptor native.Handle) error {
		return posix.IOException(posix.Close(t, posix.Number(t, descriptor)))
	}),
	native.Proc1("preClose0(Ljava/io/FileDescriptor;)V", func(t *native.Thread, descriptor native.Handle) error {
		return posix.IOException(posix.PreClose(t, posix.Number(t, descriptor)))
	}),
}

// maxTransfer is the most that Linux moves in one call.
const maxTransfer = 0x7ffff000

var fileChannel = native.Class("sun/nio/ch/FileChannelImpl",
	native.Leaf0("initIDs()J", pageSize),
	native.Constant("maxDirectTransferSize0()I", maxTransfer),
	native.Func5("map0(IJJZ)J", channel.OfChannel(mapFile)),
	native.Func2("unmap0(JJ)I", channel.Unmap),
	native.Func5("transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J",
		func(t *native.Thread, _, from native.Handle, position, n int64, to native.Handle) (int64, error) {
			return transferTo(t, from, position, n, to)
		}),
)

var fileKey = native.Class("sun/nio/ch/FileKey",
	native.Proc2("init(Ljava/io/FileDescriptor;)V", func(t *native.Thread, this, descriptor native.Handle) error {
		st, err := onChannel(t, descriptor, fstat)
		t.SetField(this, library.FileKeyDevice, vm.Value(st.Dev))
		t.SetField(this, library.FileKeyInode, vm.Value(st.Ino))
		return err
	}),
	native.Proc2("init(Ljava/io/FileDescriptor;[J)V", func(t *native.Thread, descriptor, into native.Handle) error {
		st, err := onChannel(t, descriptor, fstat)
		t.SetElement(into, 0, vm.Value(st.Dev))
		t.SetElement(into, 1, vm.Value(st.Ino))
		return err
	}),
)

func fstat(f posix.File) (st unix.Stat_t, err error) {
	err = unix.Fstat(f.Host, &st)
	return st, err
}

// onChannel runs call on a channel's file, and throws what goes wrong.
func onChannel[R any](t *native.Thread, descriptor native.Handle, call func(posix.File) (R, error)) (R, error) {
	result, err := posix.With(t, posix.Number(t, descriptor), call)
	return result, posix.IOException(err)
}

func status(t *native.Thread, descriptor native.Handle, call func(posix.File) (int, error)) (int32, error) {
	n, err := onChannel(t, descriptor, call)
	return int32(n), err
}

func positioned(move func(int, []byte, int64) (int, error), convert func(int, error) (int, error)) func(*native.Thread, native.Handle, int64, int32, int64) (int32, error) {
	return func(t *native.Thread, descriptor native.Handle, address int64, n int32, position int64) (int32, error) {
		return status(t, descriptor, func(f posix.File) (int, error) { return convert(move(f.Host, native.Bytes(address, int(n)), position)) })
	}
}

// seek only asks for the position if it is given a negative one.
func seek(t *native.Thread, descriptor native.Handle, position int64) (int64, error) {
	if position < 0 {
		return onChannel(t, descriptor, posix.File.Position)
	}
	return onChannel(t, descriptor, func(f posix.File) (int64, error) { return unix.Seek(f.Host, position, unix.SEEK_SET) })
}

func available(t *native.Thread, descriptor native.Handle) (int32, error) {
	n, err := onChannel(t, descriptor, posix.File.Available)
	return int32(min(max(n, 0), math.MaxInt32)), err
}

func force(t *native.Thread, descriptor native.Handle, metadata bool) (int32, error) {
	return status(t, descriptor, func(f posix.File) (int, error) {
		if metadata {
			return posix.Status(0, unix.Fsync(f.Host))
		}
		return posix.Status(0, unix.Fdatasync(f.Host))
	})
}

// setDirect turns off the system's cache for a file, and returns its block size.
func setDirect(t *native.Thread, descriptor native.Handle) (int32, error) {
	return status(t, descriptor, func(f posix.File) (int, error) {
		if _, err := unix.FcntlInt(uintptr(f.Host), unix.F_SETFL, f.Flags()|unix.O_DIRECT); err != nil {
			return 0, err
		}
		var fs unix.Statfs_t
		err := unix.Fstatfs(f.Host, &fs)
		return int(fs.Frsize), err
	})
}

// lock asks again and again, because a thread that waits for the lock in the
// system cannot be woken.
func lock(t *native.Thread, descriptor native.Handle, blocking bool, position, n int64, shared bool) (int32, error) {
	kind := int16(unix.F_WRLCK)
	if shared {
		kind = unix.F_RDLCK
	}
	return status(t, descriptor, func(f posix.File) (int, error) {
		for pause := time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
			if err := f.Lock(kind, position, n); err != unix.EAGAIN && err != unix.EACCES {
				return channel.Locked, err
			}
			if !blocking {
				return channel.LockBusy, nil
			}
			if _, err := f.Poll(nil, pause); err == unix.EINTR {
				return channel.LockInterrupted, nil
			} else if err != nil {
				return channel.LockBusy, err
			}
		}
	})
}

func unlock(t *native.Thread, descriptor native.Handle, position, n int64) error {
	return posix.IOException(posix.Use(t, posix.Number(t, descriptor), func(f posix.File) error { return f.Lock(unix.F_UNLCK, position, n) }))
}

// transfer moves bytes between files within the kernel, if it can.
func transfer(t *native.Thread, to, from native.Handle, move func(to, from posix.File) (int, error)) (int64, error) {
	n, err := posix.Status(onPair(t, posix.Number(t, to), posix.Number(t, from), move))
	switch err {
	case unix.EINVAL, unix.EXDEV, unix.ENOSYS, unix.EOPNOTSUPP:
		return channel.UnsupportedCase, nil
	}
	return int64(n), posix.IOException(err)
}

func transferTo(t *native.Thread, from native.Handle, position, n int64, to native.Handle) (int64, error) {
	return transfer(t, to, from, func(to, from posix.File) (int, error) {
		if !to.Stored() && to.Flags()&unix.O_NONBLOCK == 0 {
			return channel.UnsupportedCase, nil // it could wait for a peer, beyond waking
		}
		return unix.Sendfile(to.Host, from.Host, &position, int(min(n, maxTransfer)))
	})
}

func transferFrom(t *native.Thread, from, to native.Handle, position, n int64, appending bool) (int64, error) {
	if appending {
		return channel.UnsupportedCase, nil
	}
	return transfer(t, to, from, func(to, from posix.File) (int, error) {
		return unix.CopyFileRange(from.Host, nil, to.Host, &position, int(min(n, maxTransfer)), 0)
	})
}
