//go:build linux

package posix

import (
	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/channel"
)

// Status turns the two failures that a channel does not throw into its results.
func Status(n int, err error) (int, error) {
	switch err {
	case unix.EAGAIN:
		return channel.Unavailable, nil
	case unix.EINTR:
		return channel.Interrupted, nil
	}
	return n, err
}

// ReadStatus is [Status] for a read, which gets nothing only at the end.
func ReadStatus(n int, err error) (int, error) {
	if n == 0 && err == nil {
		return channel.End, nil
	}
	return Status(n, err)
}

// A Transfer reads or writes a channel's file, and returns a count, a status
// or the exception to throw.
type Transfer func(f File, buffers ...[]byte) (int, error)

// Bind returns the natives name0, for one buffer, and namev0, for an array of iovec.
func (move Transfer) Bind(name string) []native.Method {
	return channel.Transfers(name, func(t *native.Thread, descriptor native.Handle, buffers ...[]byte) (int, error) {
		n, err := With(t, Number(t, descriptor), func(f File) (int, error) { return move(f, buffers...) })
		return n, IOException(err)
	})
}

// CString returns the bytes at an address, up to a zero.
func CString(address int64) string { return unix.BytePtrToString((*byte)(native.Pointer(address))) }

// Dup is the native that makes one FileDescriptor refer to the file of another.
func Dup(t *native.Thread, from, to native.Handle) error {
	return IOException(Redirect(t, Number(t, from), Number(t, to)))
}
