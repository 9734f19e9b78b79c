//go:build windows

package win32

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
)

// The calls that read a path look in the VM's mount first. Opening a mounted file copies
// it to a temporary one that ends with its handle, so that all that takes a handle works on it.

// Mounted reports whether a path lies within the VM's mount.
func Mounted(t *native.Thread, path string) bool {
	_, mounted := t.VM().Mount().Name(path)
	return mounted
}

func mountError(err error) error {
	switch {
	case err == nil:
		return nil
	case Errno(err) != 0:
		return Errno(err)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return windows.ERROR_FILE_NOT_FOUND
	case errors.Is(err, fs.ErrPermission):
		return windows.ERROR_ACCESS_DENIED
	}
	return windows.ERROR_READ_FAULT
}

// Attributes is GetFileAttributesEx, for the VM.
func Attributes(t *native.Thread, path string) (data windows.Win32FileAttributeData, err error) {
	mount := t.VM().Mount()
	name, mounted := mount.Name(path)
	if !mounted {
		err = windows.GetFileAttributesEx(Wide(path), windows.GetFileExInfoStandard, (*byte)(unsafe.Pointer(&data)))
		return data, err
	}
	info, err := fs.Stat(mount.FS, name)
	if err != nil {
		return data, mountError(err)
	}
	modified := windows.NsecToFiletime(max(info.ModTime().Unix(), 0) * 1e9)
	data = windows.Win32FileAttributeData{
		FileAttributes: windows.FILE_ATTRIBUTE_READONLY, CreationTime: modified, LastAccessTime: modified, LastWriteTime: modified,
		FileSizeHigh: uint32(info.Size() >> 32), FileSizeLow: uint32(info.Size()),
	}
	if info.IsDir() {
		data.FileAttributes |= windows.FILE_ATTRIBUTE_DIRECTORY
	}
	return data, nil
}

// MountedNames lists a folder that is [Mounted].
func MountedNames(t *native.Thread, path string) (names []string, _ error) {
	mount := t.VM().Mount()
	name, _ := mount.Name(path)
	entries, err := fs.ReadDir(mount.FS, name)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, mountError(err)
}

// CreateFile is the system call, for the VM. The handle is the caller's to close.
func CreateFile(t *native.Thread, path string, access, share uint32, security *windows.SecurityAttributes, disposition, flags uint32) (windows.Handle, error) {
	const writes = windows.GENERIC_WRITE | windows.GENERIC_ALL | windows.FILE_WRITE_DATA | windows.FILE_APPEND_DATA | windows.FILE_WRITE_ATTRIBUTES | windows.DELETE
	mount := t.VM().Mount()
	name, mounted := mount.Name(path)
	switch {
	case !mounted:
		return windows.CreateFile(Wide(path), access, share, security, disposition, flags, 0)
	case access&writes != 0 || disposition != windows.OPEN_EXISTING:
		return windows.InvalidHandle, windows.ERROR_WRITE_PROTECT
	}
	h, err := openMounted(mount.FS, name, flags&windows.FILE_FLAG_OVERLAPPED)
	return h, mountError(err)
}

func openMounted(tree fs.FS, name string, flags uint32) (windows.Handle, error) {
	const anyUse = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	source, err := tree.Open(name)
	if err != nil {
		return windows.InvalidHandle, err
	}
	defer source.Close()
	if info, err := source.Stat(); err != nil || info.IsDir() {
		return windows.InvalidHandle, errors.Join(err, fs.ErrPermission)
	}
	path := filepath.Join(os.TempDir(), "tenure-"+rand.Text())
	h, err := windows.CreateFile(Wide(path), windows.GENERIC_WRITE, anyUse, nil, windows.CREATE_NEW, windows.FILE_ATTRIBUTE_TEMPORARY|windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return h, err
	}
	copied := os.NewFile(uintptr(h), path)
	defer copied.Close()
	if _, err := io.Copy(copied, source); err != nil {
		return windows.InvalidHandle, err
	}
	return windows.CreateFile(Wide(path), windows.GENERIC_READ, anyUse, nil, windows.OPEN_EXISTING, flags|windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
}
