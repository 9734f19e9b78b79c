//go:build linux

// Package nio has the natives of the default file system (sun.nio.fs) and of
// channels over files and pipes (sun.nio.ch).
//
// Nearly all are one system call on memory that Java has allocated outside the
// heap. The file system's throw UnixException with the error's number, and
// Java words the message; a channel's throw IOException, or return a status.
package nio

import (
	"sync"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = []native.Set{
	paths, attributes, directories, users, mounts, mountLines, copyFile, bufferedCopy, directCopy, watchService,
	fileDispatcher, unixFileDispatcher, unixDispatcher, fileChannel, fileKey, mappedMemory, ioUtil, nativeThread,
}

const (
	unixNatives  = "sun/nio/fs/UnixNativeDispatcher"
	linuxNatives = "sun/nio/fs/LinuxNativeDispatcher"
)

// unixException turns an error of the system into a UnixException. Nil and
// other errors stay as they are.
func unixException(t *native.Thread, err error) error {
	if errno := posix.Errno(err); errno != 0 {
		return t.ThrowNew("sun/nio/fs/UnixException", "(I)V", vm.Int(int(errno)))
	}
	return err
}

// system makes a system call for the file system.
func system(t *native.Thread, call func() error) error { return unixException(t, posix.Do(t, call)) }

// onFile makes a system call on an open file for the file system.
func onFile(t *native.Thread, fd int32, call func(host int) error) error {
	return unixException(t, posix.Use(t, fd, func(f posix.File) error { return call(f.Host) }))
}

// count is onFile for a call that returns a number.
func count(t *native.Thread, fd int32, call func(posix.File) (int, error)) (int32, error) {
	n, err := posix.With(t, fd, call)
	return int32(n), unixException(t, err)
}

// relative makes a system call on a path that starts from a directory.
func relative(t *native.Thread, dir int32, path int64, call func(dir int, path string) error) error {
	return unixException(t, posix.At(t, dir, func(_ posix.File, dir int) error { return call(dir, posix.CString(path)) }))
}

// bytesOf returns what a system call yields as a byte[].
func bytesOf(t *native.Thread, call func() (string, error)) (native.Handle, error) {
	s, err := posix.Get(t, call)
	if err != nil {
		return native.Null, unixException(t, err)
	}
	return native.NewBytes(t, s)
}

// streams are what Java takes for C's pointers to open streams of some kind.
// Java uses a stream on one thread at a time.
type streams[T any] struct {
	mu   sync.Mutex
	last int64
	open map[int64]*T
}

func openStream[T any](t *native.Thread, stream *T) int64 {
	s := vm.State[streams[T]](t.VM())
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[int64]*T{}
	}
	s.last++
	s.open[s.last] = stream
	return s.last
}

func findStream[T any](t *native.Thread, id int64) (*T, error) {
	s := vm.State[streams[T]](t.VM())
	s.mu.Lock()
	stream := s.open[id]
	s.mu.Unlock()
	if stream == nil {
		return nil, unixException(t, unix.EBADF)
	}
	return stream, nil
}

func closeStream[T any](t *native.Thread, id int64) {
	s := vm.State[streams[T]](t.VM())
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
}
