//go:build windows

package win32

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

var (
	setFilePointer = dll.Kernel32("SetFilePointerEx")
	getFileSize    = dll.Kernel32("GetFileSizeEx")
)

// Seek moves a file's position from FILE_BEGIN, FILE_CURRENT or FILE_END, and returns the new one.
// Unlike [windows.Seek] it leaves a pipe to the system, as java does.
func Seek(h windows.Handle, offset int64, from uint32) (position int64, err error) {
	err = dll.Check(setFilePointer.Call(uintptr(h), uintptr(offset), uintptr(unsafe.Pointer(&position)), uintptr(from)))
	return position, err
}

// Size returns a file's length.
func Size(h windows.Handle) (size int64, err error) {
	err = dll.Check(getFileSize.Call(uintptr(h), uintptr(unsafe.Pointer(&size))))
	return size, err
}

// SetSize cuts or extends a file, and leaves its position alone.
func SetSize(h windows.Handle, size int64) error {
	return windows.SetFileInformationByHandle(h, windows.FileEndOfFileInfo, (*byte)(unsafe.Pointer(&size)), uint32(unsafe.Sizeof(size)))
}
