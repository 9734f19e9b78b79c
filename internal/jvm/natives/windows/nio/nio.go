//go:build windows

// Package nio has the natives of the default file system (sun.nio.fs), of channels
// over files, and of completion ports (sun.nio.ch).
//
// Nearly all are one system call on memory that Java has allocated outside the
// heap. The file system's throw WindowsException with the error's number, and
// Java words the message; a channel's throw IOException, or return a status.
package nio

import (
	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

// Sets are the package's natives.
var Sets = []native.Set{
	paths, openFiles, searches, volumes, descriptors, accounts, tokens, watching, fileTypes,
	fileDispatcher, fileChannel, fileKey, mappedMemory, completionPorts, asynchronousFile,
}

const (
	dispatcher = "sun/nio/fs/WindowsNativeDispatcher"
	nested     = "L" + dispatcher + "$"
	aString    = "Ljava/lang/String;"
	descriptor = "Ljava/io/FileDescriptor;"
)

// windowsException turns an error of the system into a WindowsException. Nil and
// other errors stay as they are.
func windowsException(t *native.Thread, err error) error {
	if errno := win32.Errno(err); errno != 0 {
		return t.ThrowNew("sun/nio/fs/WindowsException", "(I)V", vm.Int(int32(errno)))
	}
	return err
}

// system makes a system call for the file system.
func system(t *native.Thread, call func() error) error { return windowsException(t, win32.Do(t, call)) }

// ask is system for a call that has a result.
func ask[R any](t *native.Thread, call func() (R, error)) (R, error) {
	result, err := win32.Get(t, call)
	return result, windowsException(t, err)
}

// text is ask for a String.
func text(t *native.Thread, call func() (string, error)) (native.Handle, error) {
	s, err := ask(t, call)
	if err != nil {
		return native.Null, err
	}
	return t.NewString(s)
}

// create is ask for a new handle.
func create(t *native.Thread, call func() (windows.Handle, error)) (int64, error) {
	h, err := win32.Create(t, call)
	return h, windowsException(t, err)
}

// onHandle makes a system call on an open handle for the file system.
func onHandle(t *native.Thread, h int64, call func(windows.Handle) error) error {
	return windowsException(t, win32.Use(t, h, func(f win32.File) error { return call(f.Handle) }))
}

// pass calls a function whose result is a BOOL with Java's own numbers and addresses.
func pass(t *native.Thread, function *windows.LazyProc, arguments ...int64) error {
	words := make([]uintptr, len(arguments))
	for i, a := range arguments {
		words[i] = uintptr(a)
	}
	return system(t, func() error { return dll.Check(function.Call(words...)) })
}

// at returns the structure at an address.
func at[T any](address int64) *T { return (*T)(native.Pointer(address)) }

// closeQuietly is the native for handles whose closing has nothing to tell.
func closeQuietly(t *native.Thread, h int64) error {
	_ = win32.Close(t, h)
	return nil
}

func errorText(t *native.Thread, code int32) (native.Handle, error) {
	return t.NewString(win32.Text(windows.Errno(uint32(code))))
}
