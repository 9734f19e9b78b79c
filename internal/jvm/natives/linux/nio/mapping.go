//go:build linux

package nio

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

var mappedMemory = native.Class("java/nio/MappedMemoryUtils",
	native.Func3("isLoaded0(JJJ)Z", isLoaded),
	native.Proc2("load0(JJ)V", advise(unix.MADV_WILLNEED, "madvise with advise MADV_WILLNEED failed")),
	native.Proc2("unload0(JJ)V", advise(unix.MADV_DONTNEED, "madvise with advise MADV_DONTNEED failed")),
	native.Proc3("force0(Ljava/io/FileDescriptor;JJ)V", func(t *native.Thread, _ native.Handle, address, n int64) error {
		err := posix.Do(t, func() error { return unix.Msync(native.Bytes(address, int(n)), unix.MS_SYNC) })
		return posix.ThrowAbout("java/io/IOException", err, "msync with parameter MS_SYNC failed")
	}),
)

func pageSize(native.Leaf) int64 { return int64(unix.Getpagesize()) }

func mapFile(t *native.Thread, descriptor native.Handle, mode int32, position, n int64, synchronous bool) (int64, error) {
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch mode {
	case channel.MapReadOnly:
		protection = unix.PROT_READ
	case channel.MapPrivate:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	address, err := posix.With(t, posix.Number(t, descriptor), func(f posix.File) (int64, error) {
		p, err := unix.MmapPtr(f.Host, position, nil, uintptr(n), protection, flags)
		return native.Address(p), err
	})
	switch err {
	case nil:
		channel.Mapped(t.VM(), address, func() error { return posix.IOException(unix.MunmapPtr(native.Pointer(address), uintptr(n))) })
	case unix.ENOMEM:
		return 0, channel.MapFailed()
	}
	return address, posix.IOException(err)
}

func isLoaded(t *native.Thread, address, n, pages int64) (bool, error) {
	resident := make([]byte, pages)
	_, err := posix.Get(t, func() (int, error) {
		return posix.Result(unix.Syscall(unix.SYS_MINCORE, uintptr(address), uintptr(n), uintptr(unsafe.Pointer(unsafe.SliceData(resident)))))
	})
	return !slices.ContainsFunc(resident, func(b byte) bool { return b&1 == 0 }), posix.IOException(err)
}

func advise(advice int, failure string) func(*native.Thread, int64, int64) error {
	return func(t *native.Thread, address, n int64) error {
		err := posix.Do(t, func() error { return unix.Madvise(native.Bytes(address, int(n)), advice) })
		return posix.ThrowAbout("java/io/IOException", err, failure)
	}
}
