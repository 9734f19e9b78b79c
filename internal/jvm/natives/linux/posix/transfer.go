//go:build linux

package posix

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// pipeBuf is what a pipe that poll calls writable takes without waiting.
const pipeBuf = 4096

// Stored reports whether the file's bytes are on a disk, so that no call on it
// waits for a peer.
func (f File) Stored() bool {
	format := f.Format()
	return format == unix.S_IFREG || format == unix.S_IFDIR || format == unix.S_IFBLK
}

// Flags returns the file's status flags, such as O_APPEND.
func (f File) Flags() int {
	flags, _ := unix.FcntlInt(uintptr(f.Host), unix.F_GETFL, 0) // a file in use is open
	return flags
}

// Retry repeats a call that never waits, but fails with EAGAIN, as the file
// gets ready for it. If the file is in non-blocking mode, it calls only once.
func (f File) Retry(events int16, call func() (int, error)) (int, error) {
	for {
		n, err := Restart(call)
		if err != unix.EAGAIN {
			return n, err
		}
		flags := f.Flags()
		switch mode := flags & unix.O_ACCMODE; {
		case flags&unix.O_NONBLOCK != 0:
			return 0, err
		case mode == unix.O_WRONLY && events == unix.POLLIN, mode == unix.O_RDONLY && events == unix.POLLOUT:
			return 0, unix.EBADF // it would never get ready
		}
		if _, err := f.Await(events, vm.Forever); err != nil {
			return 0, err
		}
	}
}

// WhenReady is [File.Retry] for a call that would wait if the file were not ready.
func (f File) WhenReady(events int16, call func() (int, error)) (int, error) {
	return f.Retry(events, func() (int, error) {
		if ready, err := f.Await(events, 0); ready == 0 && err == nil {
			return 0, unix.EAGAIN
		}
		return call()
	})
}

// Read is readv, but waits as [File.Poll] does.
func (f File) Read(buffers ...[]byte) (int, error) {
	read := func() (int, error) {
		if len(buffers) == 1 {
			return unix.Read(f.Host, buffers[0])
		}
		return unix.Readv(f.Host, buffers)
	}
	switch {
	case f.Stored():
		return Restart(read)
	case f.Format() == unix.S_IFSOCK:
		return f.Retry(unix.POLLIN, func() (int, error) { return f.Message(unix.SYS_RECVMSG, nil, buffers...) })
	}
	return f.WhenReady(unix.POLLIN, read)
}

// Write is writev, but waits as [File.Poll] does. Like the system call, it goes
// on until all is written or something stops it, and fails only if nothing was.
// It consumes the list of buffers.
func (f File) Write(buffers ...[]byte) (total int, _ error) {
	for {
		n, err := f.writeSome(buffers)
		if err != nil {
			if total > 0 && err != vm.ErrHalted {
				return total, nil
			}
			return 0, err
		}
		total += n
		for len(buffers) > 0 && n >= len(buffers[0]) {
			n, buffers = n-len(buffers[0]), buffers[1:]
		}
		if len(buffers) == 0 {
			return total, nil
		}
		buffers[0] = buffers[0][n:]
	}
}

func (f File) writeSome(buffers [][]byte) (int, error) {
	switch {
	case f.Format() == unix.S_IFCHR && f.d.sink.Load(): // poll never calls /dev/random writable
		return Restart(func() (int, error) { return unix.Writev(f.Host, buffers) })
	case f.Format() == unix.S_IFSOCK:
		return f.Retry(unix.POLLOUT, func() (int, error) { return f.Message(unix.SYS_SENDMSG, nil, buffers...) })
	case f.Format() == unix.S_IFIFO && !f.d.mustPoll.Load():
		n, err := f.Retry(unix.POLLOUT, func() (int, error) { return unix.Pwritev2(f.Host, buffers, -1, unix.RWF_NOWAIT) })
		if err != unix.EOPNOTSUPP && err != unix.ENOSYS {
			return n, err
		}
		f.d.mustPoll.Store(true)
		fallthrough
	case !f.Stored():
		first := buffers[0]
		return f.WhenReady(unix.POLLOUT, func() (int, error) { return unix.Write(f.Host, first[:min(len(first), pipeBuf)]) })
	case len(buffers) == 1:
		return Restart(func() (int, error) { return unix.Write(f.Host, buffers[0]) })
	}
	return Restart(func() (int, error) { return unix.Writev(f.Host, buffers) })
}

// Message is recvmsg or sendmsg, with the peer's address as the system lays it
// out, or nil. It never waits.
func (f File) Message(trap uintptr, address []byte, buffers ...[]byte) (int, error) {
	vectors := make([]unix.Iovec, len(buffers))
	for i, b := range buffers {
		vectors[i].Base = unsafe.SliceData(b)
		vectors[i].SetLen(len(b))
	}
	header := unix.Msghdr{Name: unsafe.SliceData(address), Namelen: uint32(len(address)), Iov: unsafe.SliceData(vectors)}
	header.SetIovlen(len(vectors))
	return Result(unix.Syscall(trap, uintptr(f.Host), uintptr(unsafe.Pointer(&header)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL))
}

// Size returns the length of a file or a block device.
func (f File) Size() (int64, error) {
	if f.Format() == unix.S_IFBLK {
		size, err := unix.IoctlGetInt(f.Host, unix.BLKGETSIZE64)
		return int64(size), err
	}
	var st unix.Stat_t
	err := unix.Fstat(f.Host, &st)
	return st.Size, err
}

// Position returns where the next read or write takes place.
func (f File) Position() (int64, error) { return unix.Seek(f.Host, 0, unix.SEEK_CUR) }

// Queued returns the number of bytes that a pipe, socket or terminal holds.
func (f File) Queued() (int64, error) {
	n, err := unix.IoctlGetUint32(f.Host, unix.TIOCINQ)
	return int64(n), err
}

// Available returns how much can be read at once. It is negative past the end.
func (f File) Available() (int64, error) {
	if !f.Stored() {
		if n, err := f.Queued(); err == nil {
			return n, nil
		}
	}
	position, err := f.Position()
	if err != nil {
		return 0, err
	}
	size, err := f.Size()
	return size - position, err
}
