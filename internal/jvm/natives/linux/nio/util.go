//go:build linux

package nio

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var ioUtil = native.Class("sun/nio/ch/IOUtil",
	native.Constant("iovMax()I", 1024),
	native.Constant("writevMax()J", math.MaxInt32),
	native.Func0("fdLimit()I", descriptorLimit),
	native.Proc2("configureBlocking(Ljava/io/FileDescriptor;Z)V", func(t *native.Thread, descriptor native.Handle, blocking bool) error {
		return posix.IOException(posix.Use(t, posix.Number(t, descriptor), func(f posix.File) error { return unix.SetNonblock(f.Host, !blocking) }))
	}),
	native.Func1("makePipe(Z)J", makePipe),
	native.Func2("write1(IB)I", func(t *native.Thread, fd int32, b int8) (int32, error) {
		n, err := posix.With(t, fd, func(f posix.File) (int, error) { return posix.Status(f.Write([]byte{byte(b)})) })
		return int32(n), posix.IOException(err)
	}),
	native.Func1("drain(I)Z", func(t *native.Thread, fd int32) (bool, error) {
		const piece = 16 // more than an event counter yields
		for drained := false; ; drained = true {
			if n, err := discard(t, fd, piece); n < piece {
				return drained || n > 0, err
			}
		}
	}),
	native.Func1("drain1(I)I", func(t *native.Thread, fd int32) (int32, error) { return discard(t, fd, 1) }),
).With(channel.DescriptorNumbers)

var nativeThread = native.Class("sun/nio/ch/NativeThread",
	native.Nothing("init()V"),
	native.Constant("supportPendingSignals0()Z", vm.Bool(false)),
).With(
	native.Renamed(native.Func0("current()J", func(t *native.Thread) (int64, error) { return t.ID, nil })),
	native.Renamed(native.LeafProc1("signal(J)V", func(l native.Leaf, thread int64) { posix.Signal(l.VM(), thread) })),
)

func descriptorLimit(*native.Thread) (int32, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return int32(min(limit.Max, math.MaxInt32)), posix.IOException(err)
}

// makePipe returns the end for reading in the high half.
func makePipe(t *native.Thread, blocking bool) (int64, error) {
	flags := unix.O_NONBLOCK
	if blocking {
		flags = 0
	}
	ends, err := posix.Pipe(t, flags)
	return int64(ends[0])<<32 | int64(ends[1]), posix.IOException(err)
}

// discard reads up to n bytes from a descriptor that does not block.
func discard(t *native.Thread, fd int32, n int) (int32, error) {
	got, err := posix.With(t, fd, func(f posix.File) (int, error) { return unix.Read(f.Host, make([]byte, n)) })
	if err == unix.EAGAIN {
		return 0, nil
	}
	return int32(got), posix.IOException(err)
}
