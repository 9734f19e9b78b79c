//go:build linux

package posix

import (
	"errors"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

// Result converts what a raw system call returns.
func Result(n, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// Restart repeats a system call that a signal has interrupted.
func Restart[R any](call func() (R, error)) (R, error) {
	for {
		if result, err := call(); err != unix.EINTR {
			return result, err
		}
	}
}

// Get makes a system call in the blocked state, restarting it as needed.
func Get[R any](t *native.Thread, call func() (R, error)) (result R, err error) {
	t.Blocking(func() { result, err = Restart(call) })
	return result, err
}

// Do is [Get] for a call without a result.
func Do(t *native.Thread, call func() error) error {
	_, err := Get(t, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Errno returns the system's error in err, or 0.
func Errno(err error) unix.Errno {
	errno, _ := errors.AsType[unix.Errno](err)
	return errno
}

// Text is C's strerror.
func Text(errno unix.Errno) string { return files.Reason(errno) }

// Throw turns an error of the system into an exception of a class, with the
// error's text as its message. Nil and other errors stay as they are.
func Throw(className string, err error) error {
	if errno := Errno(err); errno != 0 {
		return vm.Throwf(className, "%s", Text(errno))
	}
	return err
}

// IOException is [Throw] for java.io.IOException.
func IOException(err error) error { return Throw("java/io/IOException", err) }

// ThrowAbout is [Throw] with what failed after the error's text.
func ThrowAbout(className string, err error, what string) error {
	if errno := Errno(err); errno != 0 {
		return vm.Throwf(className, "%s (%s)", Text(errno), what)
	}
	return err
}
