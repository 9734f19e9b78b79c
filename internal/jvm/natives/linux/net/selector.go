//go:build linux

package net

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var epoll = native.Class("sun/nio/ch/EPoll",
	native.Constant("eventSize()I", vm.Value(unsafe.Sizeof(unix.EpollEvent{}))),
	native.Constant("eventsOffset()I", vm.Value(unsafe.Offsetof(unix.EpollEvent{}.Events))),
	native.Constant("dataOffset()I", vm.Value(unsafe.Offsetof(unix.EpollEvent{}.Fd))),
	native.Func0("create()I", func(t *native.Thread) (int32, error) {
		fd, err := posix.Create(t, func() (int, error) { return unix.EpollCreate1(unix.EPOLL_CLOEXEC) })
		return fd, posix.IOException(err)
	}),
	native.Func4("ctl(IIII)I", func(t *native.Thread, set, operation, fd, events int32) (int32, error) {
		return int32(posix.Errno(posix.Use(t, set, func(set posix.File) error {
			return set.Also(fd, func(f posix.File) error {
				return unix.EpollCtl(set.Host, int(operation), f.Host, &unix.EpollEvent{Events: uint32(events), Fd: fd})
			})
		}))), nil
	}),
	native.Func4("wait(IJII)I", awaitEvents),
)

var eventFD = native.Class("sun/nio/ch/EventFD",
	native.Func0("eventfd0()I", func(t *native.Thread) (int32, error) {
		fd, err := posix.Create(t, func() (int, error) { return unix.Eventfd(0, unix.EFD_CLOEXEC) })
		return fd, posix.IOException(err)
	}),
	native.Func1("set0(I)I", func(t *native.Thread, fd int32) (int32, error) {
		const written = 8
		return written, posix.IOException(posix.Use(t, fd, func(f posix.File) error { return posix.Increment(f.Host) }))
	}),
)

var pollSelector = native.Class("sun/nio/ch/PollSelectorImpl",
	native.Func3("poll(JII)I", func(t *native.Thread, address int64, count, millis int32) (int32, error) {
		n, err := posix.Status(posix.Poll(t, unsafe.Slice((*unix.PollFd)(native.Pointer(address)), count), native.Timeout(int64(millis))))
		return int32(n), posix.IOException(err)
	}),
)

// awaitEvents is epoll_wait. If the events that woke it are gone, it says that
// it was interrupted, and the library waits for the rest of the time.
func awaitEvents(t *native.Thread, set int32, address int64, count, millis int32) (int32, error) {
	events := unsafe.Slice((*unix.EpollEvent)(native.Pointer(address)), count)
	n, err := posix.Status(posix.With(t, set, func(f posix.File) (int, error) {
		if n, err := unix.EpollWait(f.Host, events, 0); n != 0 || millis == 0 {
			return n, err
		}
		if came, err := f.Await(unix.POLLIN, native.Timeout(int64(millis))); came == 0 {
			return 0, err
		}
		if n, err := unix.EpollWait(f.Host, events, 0); n != 0 {
			return n, err
		}
		return 0, unix.EINTR
	}))
	return int32(n), posix.IOException(err)
}
