//go:build windows

package nio

import (
	"cmp"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/platform/dll"
)

var copyFileEx = dll.Kernel32("CopyFileExW")

var paths = native.Class(dispatcher,
	native.Func6("CreateFile0(JIIJII)J", func(t *native.Thread, path int64, access, share int32, security int64, disposition, flags int32) (int64, error) {
		return create(t, func() (windows.Handle, error) {
			return win32.CreateFile(t, win32.NameAt(path), uint32(access), uint32(share), secured(security), uint32(disposition), uint32(flags))
		})
	}),
	native.Proc1("DeleteFile0(J)V", func(t *native.Thread, path int64) error { return change(t, path, windows.DeleteFile) }),
	native.Proc1("RemoveDirectory0(J)V", func(t *native.Thread, path int64) error { return change(t, path, windows.RemoveDirectory) }),
	native.Proc2("CreateDirectory0(JJ)V", func(t *native.Thread, path, security int64) error {
		return change(t, path, func(path *uint16) error { return windows.CreateDirectory(path, secured(security)) })
	}),
	native.Proc4("CopyFileEx0(JJIJ)V", copyFile),
	native.Proc3("MoveFileEx0(JJI)V", func(t *native.Thread, from, to int64, flags int32) error {
		return change(t, from, func(from *uint16) error { return windows.MoveFileEx(from, win32.Pointer(to), uint32(flags)) })
	}),
	native.Proc3("CreateSymbolicLink0(JJI)V", func(t *native.Thread, link, target int64, flags int32) error {
		return change(t, link, func(link *uint16) error {
			return windows.CreateSymbolicLink(link, win32.Pointer(target), uint32(flags))
		})
	}),
	native.Proc2("CreateHardLink0(JJ)V", func(t *native.Thread, link, target int64) error {
		return change(t, link, func(link *uint16) error { return windows.CreateHardLink(link, win32.Pointer(target), 0) })
	}),
	native.Func1("GetFileAttributes0(J)I", func(t *native.Thread, path int64) (int32, error) {
		data, err := attributes(t, path)
		return int32(data.FileAttributes), err
	}),
	native.Proc2("GetFileAttributesEx0(JJ)V", func(t *native.Thread, path, into int64) (err error) {
		*at[windows.Win32FileAttributeData](into), err = attributes(t, path)
		return err
	}),
	native.Proc2("SetFileAttributes0(JI)V", func(t *native.Thread, path int64, bits int32) error {
		return change(t, path, func(path *uint16) error { return windows.SetFileAttributes(path, uint32(bits)) })
	}),
	native.Func1("GetFullPathName0(J)"+aString, func(t *native.Thread, path int64) (native.Handle, error) {
		return text(t, func() (string, error) { return win32.FullPath(win32.NameAt(path)) })
	}),
	native.Func1("FormatMessage(I)"+aString, errorText),
)

// secured wraps the address of a security descriptor, which may be 0.
func secured(security int64) *windows.SecurityAttributes {
	if security == 0 {
		return nil
	}
	return &windows.SecurityAttributes{Length: uint32(unsafe.Sizeof(windows.SecurityAttributes{})), SecurityDescriptor: at[windows.SECURITY_DESCRIPTOR](security)}
}

// change makes a system call that changes what is at a path, which the VM's mount refuses.
func change(t *native.Thread, path int64, call func(*uint16) error) error {
	if win32.Mounted(t, win32.NameAt(path)) {
		return windowsException(t, windows.ERROR_WRITE_PROTECT)
	}
	return system(t, func() error { return call(win32.Pointer(path)) })
}

func attributes(t *native.Thread, path int64) (windows.Win32FileAttributeData, error) {
	return ask(t, func() (windows.Win32FileAttributeData, error) { return win32.Attributes(t, win32.NameAt(path)) })
}

// copyFile stops if the int at the address cancel, which may be 0, gets set.
func copyFile(t *native.Thread, from, to int64, flags int32, cancel int64) error {
	source, target := win32.NameAt(from), win32.NameAt(to)
	return change(t, to, func(*uint16) error {
		if win32.Mounted(t, source) {
			return copyMounted(t, source, target)
		}
		return dll.Check(copyFileEx.Call(uintptr(from), uintptr(to), 0, 0, uintptr(cancel), uintptr(flags)))
	})
}

func copyMounted(t *native.Thread, source, target string) error {
	h, err := win32.CreateFile(t, source, windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, 0)
	if err != nil {
		return err
	}
	from := os.NewFile(uintptr(h), source)
	defer from.Close()
	to, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	if err = cmp.Or(err, to.Close()); err != nil {
		os.Remove(target)
	}
	return err
}

var openFiles = native.Class(dispatcher,
	native.Proc1("CloseHandle(J)V", closeQuietly),
	native.Proc1("SetEndOfFile(J)V", func(t *native.Thread, h int64) error { return onHandle(t, h, windows.SetEndOfFile) }),
	native.Func1("GetFileSizeEx(J)J", func(t *native.Thread, h int64) (int64, error) {
		n, err := win32.With(t, h, size)
		return n, windowsException(t, err)
	}),
	native.Proc1("DeviceIoControlSetSparse(J)V", func(t *native.Thread, h int64) error {
		return control(t, h, windows.FSCTL_SET_SPARSE, 0, 0)
	}),
	native.Proc3("DeviceIoControlGetReparsePoint(JJI)V", func(t *native.Thread, h, into int64, n int32) error {
		return control(t, h, windows.FSCTL_GET_REPARSE_POINT, into, n)
	}),
	native.Func1("GetFinalPathNameByHandle(J)"+aString, func(t *native.Thread, h int64) (native.Handle, error) {
		path, err := win32.With(t, h, func(f win32.File) (string, error) { return win32.FinalPath(f.Handle) })
		if err != nil {
			return native.Null, windowsException(t, err)
		}
		return t.NewString(path)
	}),
).With(
	native.Renamed(native.Proc2("GetFileInformationByHandle(JJ)V", func(t *native.Thread, h, into int64) error {
		return onHandle(t, h, func(h windows.Handle) error {
			return windows.GetFileInformationByHandle(h, at[windows.ByHandleFileInformation](into))
		})
	})),
	native.Renamed(native.Proc4("SetFileTime(JJJJ)V", func(t *native.Thread, h, created, accessed, written int64) error {
		return onHandle(t, h, func(h windows.Handle) error {
			return windows.SetFileTime(h, fileTime(created), fileTime(accessed), fileTime(written))
		})
	})),
)

func control(t *native.Thread, h int64, code uint32, into int64, n int32) error {
	return onHandle(t, h, func(h windows.Handle) error {
		return windows.DeviceIoControl(h, code, nil, 0, at[byte](into), uint32(n), new(uint32), nil)
	})
}

// fileTime returns nil for -1, which leaves a time as it is.
func fileTime(ticks int64) *windows.Filetime {
	if ticks == -1 {
		return nil
	}
	return &windows.Filetime{LowDateTime: uint32(ticks), HighDateTime: uint32(ticks >> 32)}
}

var fileTypes = native.Class("sun/nio/fs/RegistryFileTypeDetector",
	native.Func2("queryStringValue(JJ)"+aString, func(t *native.Thread, extension, name int64) (native.Handle, error) {
		value, err := win32.Get(t, func() (string, error) {
			key, err := registry.OpenKey(registry.CLASSES_ROOT, win32.NameAt(extension), registry.QUERY_VALUE)
			if err != nil {
				return "", err
			}
			defer key.Close()
			value, _, err := key.GetStringValue(win32.NameAt(name))
			return value, err
		})
		if err != nil {
			return native.Null, nil // the type is unknown
		}
		return t.NewString(value)
	}),
)
