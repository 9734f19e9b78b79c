//go:build linux

package nio

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var watchService = native.Class("sun/nio/fs/LinuxWatchService",
	native.Constant("eventSize()I", unix.SizeofInotifyEvent),
	native.Func0("eventOffsets()[I", func(t *native.Thread) (native.Handle, error) {
		var e unix.InotifyEvent
		return vm.NewPrimitives(t, class.Int, []int32{
			int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)), int32(unsafe.Offsetof(e.Cookie)),
			int32(unsafe.Offsetof(e.Len)), unix.SizeofInotifyEvent, // the name follows
		})
	}),
	native.Func0("inotifyInit()I", func(t *native.Thread) (int32, error) {
		fd, err := posix.Create(t, func() (int, error) { return unix.InotifyInit1(unix.IN_CLOEXEC) })
		return fd, unixException(t, err)
	}),
	native.Func3("inotifyAddWatch(IJI)I", func(t *native.Thread, fd int32, path int64, mask int32) (int32, error) {
		return count(t, fd, func(f posix.File) (int, error) {
			return unix.InotifyAddWatch(f.Host, posix.CString(path), uint32(mask))
		})
	}),
	native.Proc2("inotifyRmWatch(II)V", func(t *native.Thread, fd, watch int32) error {
		_, err := count(t, fd, func(f posix.File) (int, error) { return unix.InotifyRmWatch(f.Host, uint32(watch)) })
		return err
	}),
	native.Proc2("configureBlocking(IZ)V", func(t *native.Thread, fd int32, blocking bool) error {
		return onFile(t, fd, func(host int) error { return unix.SetNonblock(host, !blocking) })
	}),
	native.Proc1("socketpair([I)V", func(t *native.Thread, into native.Handle) error {
		fds, err := posix.Pair(t, func() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0) })
		t.SetElement(into, 0, vm.Int(fds[0]))
		t.SetElement(into, 1, vm.Int(fds[1]))
		return unixException(t, err)
	}),
	native.Func2("poll(II)I", func(t *native.Thread, a, b int32) (int32, error) {
		n, err := posix.Poll(t, []unix.PollFd{{Fd: a, Events: unix.POLLIN}, {Fd: b, Events: unix.POLLIN}}, vm.Forever)
		if err == unix.EINTR {
			return 0, nil
		}
		return int32(n), unixException(t, err)
	}),
)
