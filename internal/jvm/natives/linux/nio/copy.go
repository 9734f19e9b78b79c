//go:build linux

package nio

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var copyFile = native.Class("sun/nio/fs/UnixCopyFile",
	native.Proc3("transfer(IIJ)V", func(t *native.Thread, to, from int32, cancel int64) error {
		status, err := copyInKernel(t, to, from, cancel)
		if status == channel.UnsupportedCase {
			return copyThrough(t, to, from, make([]byte, 16<<10), cancel)
		}
		return err
	}),
)

var bufferedCopy = native.Class("sun/nio/fs/UnixFileSystem",
	native.Proc5("bufferedCopy0(IIJIJ)V", func(t *native.Thread, to, from int32, buffer int64, size int32, cancel int64) error {
		return copyThrough(t, to, from, native.Bytes(buffer, int(size)), cancel)
	}),
)

var directCopy = native.Class(linuxNatives,
	native.Func3("directCopy0(IIJ)I", copyInKernel),
	native.Func4("posix_fadvise(IJJI)I", func(t *native.Thread, fd int32, offset, n int64, advice int32) (int32, error) {
		err := posix.Use(t, fd, func(f posix.File) error { return unix.Fadvise(f.Host, offset, n, int(advice)) })
		return int32(posix.Errno(err)), nil
	}),
)

// onPair runs call on two files.
func onPair(t *native.Thread, to, from int32, call func(to, from posix.File) (int, error)) (int, error) {
	return posix.With(t, to, func(to posix.File) (n int, err error) {
		err = to.Also(from, func(from posix.File) (err error) {
			n, err = call(to, from)
			return err
		})
		return n, err
	})
}

// copyInSteps repeats a step until it moves nothing, or Java sets the int at
// the address cancel, if there is one.
func copyInSteps(t *native.Thread, to, from int32, cancel int64, step func(to, from posix.File) (int, error)) error {
	for {
		if n, err := onPair(t, to, from, step); err != nil || n == 0 {
			return err
		}
		if cancel != 0 && atomic.LoadInt32((*int32)(native.Pointer(cancel))) != 0 {
			return unix.ECANCELED
		}
		select {
		case <-t.VM().Done():
			return vm.ErrHalted
		case <-t.Context().Done():
			return unix.ECANCELED
		default:
		}
	}
}

func copyInKernel(t *native.Thread, to, from int32, cancel int64) (int32, error) {
	err := copyInSteps(t, to, from, cancel, func(to, from posix.File) (int, error) {
		if !from.Stored() {
			return 0, unix.EINVAL
		}
		return posix.Restart(func() (int, error) { return unix.Sendfile(to.Host, from.Host, nil, 1<<20) })
	})
	if err == unix.EINVAL || err == unix.ENOSYS {
		return channel.UnsupportedCase, nil
	}
	return 0, unixException(t, err)
}

func copyThrough(t *native.Thread, to, from int32, buffer []byte, cancel int64) error {
	return unixException(t, copyInSteps(t, to, from, cancel, func(to, from posix.File) (int, error) {
		n, err := from.Read(buffer)
		for at := 0; err == nil && at < n; {
			var written int
			written, err = to.Write(buffer[at:n])
			at += written
		}
		return n, err
	}))
}
