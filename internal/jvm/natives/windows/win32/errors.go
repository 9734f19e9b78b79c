//go:build windows

package win32

import (
	"errors"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/files"
)

// Errno returns the system's error in err, or 0.
func Errno(err error) windows.Errno {
	errno, _ := errors.AsType[windows.Errno](err)
	return errno
}

// Text returns the system's words for an error, in the user's language and without the full stop.
func Text(errno windows.Errno) string { return files.Reason(errno) }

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
