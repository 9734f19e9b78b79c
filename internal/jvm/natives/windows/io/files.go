//go:build windows

package io

import (
	"cmp"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var fileSystem = native.Class("java/io/WinNTFileSystem",
	native.Func2("canonicalize0(Ljava/lang/String;)Ljava/lang/String;", canonicalize),
	native.Func3("canonicalizeWithPrefix0(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", func(t *native.Thread, this, _, name native.Handle) (native.Handle, error) {
		return canonicalize(t, this, name)
	}),
	native.Func2("getFinalPath0(Ljava/lang/String;)Ljava/lang/String;", finalPath),
	native.Func2("getDriveDirectory(I)Ljava/lang/String;", driveDirectory),
	native.Func2("delete0(Ljava/io/File;)Z", func(t *native.Thread, this, file native.Handle) (bool, error) { return remove(t, this, file, true) }),
	native.Func3("delete0(Ljava/io/File;Z)Z", remove),
	native.Func3("rename0(Ljava/io/File;Ljava/io/File;)Z", rename),
	native.Func2("getNameMax0(Ljava/lang/String;)I", nameMax),
	native.Func3("getSpace0(Ljava/io/File;I)J", space),
	native.Leaf0("listRoots0()I", func(native.Leaf) int32 {
		drives, _ := windows.GetLogicalDrives() // then there are none
		return int32(drives)
	}),
).With(
	native.Renamed(native.Func2("getBooleanAttributes(Ljava/io/File;)I", attributes)),
	native.Renamed(native.Func3("checkAccess(Ljava/io/File;I)Z", checkAccess)),
	native.Renamed(native.Func2("createDirectory(Ljava/io/File;)Z", createDirectory)),
	native.Renamed(native.Func2("createFileExclusively(Ljava/lang/String;)Z", createFile)),
	native.Renamed(native.Func2("getLastModifiedTime(Ljava/io/File;)J", lastModified)),
	native.Renamed(native.Func2("getLength(Ljava/io/File;)J", fileLength)),
	native.Renamed(native.Func2("list(Ljava/io/File;)[Ljava/lang/String;", list)),
	native.Renamed(native.Func3("setLastModifiedTime(Ljava/io/File;J)Z", setLastModified)),
	native.Renamed(native.Func5("setPermission(Ljava/io/File;IZZ)Z", setPermission)),
	native.Renamed(native.Func2("setReadOnly(Ljava/io/File;)Z", setReadOnly)),
)

const (
	anyUse      = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	writeAccess = 2 // of the library's bits for reading, writing and executing
)

func pathOf(t *native.Thread, file native.Handle) (string, error) {
	if file == native.Null {
		return "", vm.NullPointer()
	}
	return win32.Name(t, t.Field(file, library.FilePath).Handle())
}

// succeeds reports whether a call on a File's path does: java.io.File never says why not.
func succeeds(t *native.Thread, file native.Handle, call func(path string) error) (bool, error) {
	path, err := pathOf(t, file)
	if err != nil || path == "" {
		return false, err
	}
	return win32.Do(t, func() error { return call(win32.Long(path)) }) == nil, nil
}

// withHandle opens a file or a folder, at the end of any links.
func withHandle(path string, access uint32, call func(windows.Handle) error) error {
	h, err := windows.CreateFile(win32.Wide(path), access, anyUse, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return err
	}
	return cmp.Or(call(h), windows.CloseHandle(h))
}

type status struct {
	attributes uint32
	modified   windows.Filetime
	size       int64
}

func (s status) has(attribute uint32) bool { return s.attributes&attribute != 0 }

func sizeFrom(high, low uint32) int64 { return int64(high)<<32 | int64(low) }

// statPath follows links.
func statPath(t *native.Thread, path string) (status, error) {
	data, err := win32.Attributes(t, path)
	if err == windows.ERROR_SHARING_VIOLATION { // as for the paging file, of which only its folder tells
		found, err := find(path)
		return status{found.FileAttributes, found.LastWriteTime, sizeFrom(found.FileSizeHigh, found.FileSizeLow)}, err
	}
	if err != nil || data.FileAttributes&windows.FILE_ATTRIBUTE_REPARSE_POINT == 0 {
		return status{data.FileAttributes, data.LastWriteTime, sizeFrom(data.FileSizeHigh, data.FileSizeLow)}, err
	}
	var info windows.ByHandleFileInformation
	err = withHandle(path, windows.FILE_READ_ATTRIBUTES, func(h windows.Handle) error { return windows.GetFileInformationByHandle(h, &info) })
	if err == windows.ERROR_CANT_ACCESS_FILE { // it is no link, but a socket or the like
		return status{data.FileAttributes, data.LastWriteTime, 0}, nil
	}
	return status{info.FileAttributes, info.LastWriteTime, sizeFrom(info.FileSizeHigh, info.FileSizeLow)}, err
}

func stat(t *native.Thread, file native.Handle) (s status, found bool, err error) {
	found, err = succeeds(t, file, func(path string) (err error) {
		s, err = statPath(t, path)
		return err
	})
	return s, found, err
}

// isDevice reports whether a name such as CON or NUL stands for a device.
func isDevice(path string) bool {
	full, _ := win32.FullPath(path) // then it is nothing
	name, ok := strings.CutPrefix(strings.ToUpper(full), `\\.\`)
	if ok && len(name) == 4 && name[3] >= '1' && name[3] <= '9' {
		return name[:3] == "COM" || name[:3] == "LPT"
	}
	return ok && (name == "CON" || name == "PRN" || name == "AUX" || name == "NUL")
}

func attributes(t *native.Thread, _, file native.Handle) (bits int32, _ error) {
	const exists, regular, directory, hidden = 1, 2, 4, 8
	s, found, err := stat(t, file)
	if path, _ := pathOf(t, file); !found || isDevice(path) { // stat has reported a null
		return 0, err
	}
	if bits = exists | regular; s.has(windows.FILE_ATTRIBUTE_DIRECTORY) {
		bits = exists | directory
	}
	if s.has(windows.FILE_ATTRIBUTE_HIDDEN) {
		bits |= hidden
	}
	return bits, nil
}

func checkAccess(t *native.Thread, _, file native.Handle, access int32) (bool, error) {
	s, found, err := stat(t, file)
	return found && (access != writeAccess || s.has(windows.FILE_ATTRIBUTE_DIRECTORY) || !s.has(windows.FILE_ATTRIBUTE_READONLY)), err
}

// Windows counts time in ticks of 100 ns, from 1601.
const ticksPerMilli, millisBefore1970 = 10_000, 11_644_473_600_000

func lastModified(t *native.Thread, _, file native.Handle) (int64, error) {
	s, found, err := stat(t, file)
	if !found {
		return 0, err
	}
	return sizeFrom(s.modified.HighDateTime, s.modified.LowDateTime)/ticksPerMilli - millisBefore1970, nil
}

func setLastModified(t *native.Thread, _, file native.Handle, millis int64) (bool, error) {
	ticks := (millis + millisBefore1970) * ticksPerMilli
	modified := windows.Filetime{LowDateTime: uint32(ticks), HighDateTime: uint32(ticks >> 32)}
	return succeeds(t, file, func(path string) error {
		return withHandle(path, windows.FILE_WRITE_ATTRIBUTES, func(h windows.Handle) error { return windows.SetFileTime(h, nil, nil, &modified) })
	})
}

func fileLength(t *native.Thread, _, file native.Handle) (int64, error) {
	s, _, err := stat(t, file)
	return s.size, err
}

func remove(t *native.Thread, _, file native.Handle, evenReadOnly bool) (bool, error) {
	return succeeds(t, file, func(path string) error {
		name := win32.Wide(path)
		bits, err := windows.GetFileAttributes(name)
		if err != nil {
			return err
		}
		isFolder := bits&windows.FILE_ATTRIBUTE_DIRECTORY != 0
		if bits&windows.FILE_ATTRIBUTE_READONLY != 0 && (evenReadOnly || isFolder) {
			_ = windows.SetFileAttributes(name, windows.FILE_ATTRIBUTE_NORMAL) // or else it stays
		}
		if isFolder {
			return windows.RemoveDirectory(name)
		}
		return windows.DeleteFile(name)
	})
}

func rename(t *native.Thread, _, from, to native.Handle) (bool, error) {
	target, err := pathOf(t, to)
	if err != nil {
		return false, err
	}
	return succeeds(t, from, func(path string) error {
		return windows.MoveFileEx(win32.Wide(path), win32.Wide(win32.Long(target)), windows.MOVEFILE_COPY_ALLOWED)
	})
}

func createDirectory(t *native.Thread, _, file native.Handle) (bool, error) {
	return succeeds(t, file, func(path string) error { return windows.CreateDirectory(win32.Wide(path), nil) })
}

func createFile(t *native.Thread, _, name native.Handle) (bool, error) {
	path, err := win32.Name(t, name)
	if err != nil || isDevice(path) {
		return false, err
	}
	created, err := win32.Get(t, func() (bool, error) {
		path = win32.Long(path)
		h, err := win32.CreateFile(t, path, windows.GENERIC_READ|windows.GENERIC_WRITE, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil,
			windows.CREATE_NEW, windows.FILE_ATTRIBUTE_NORMAL|windows.FILE_FLAG_OPEN_REPARSE_POINT)
		if err == nil {
			return true, windows.CloseHandle(h)
		}
		if _, missing := win32.Attributes(t, path); missing == nil || err == windows.ERROR_FILE_EXISTS { // a folder gives another error
			return false, nil
		}
		return false, err
	})
	return created, win32.IOException(err)
}

func list(t *native.Thread, _, file native.Handle) (native.Handle, error) {
	var names []string
	ok, err := succeeds(t, file, func(path string) error {
		s, err := statPath(t, path)
		switch {
		case err != nil || !s.has(windows.FILE_ATTRIBUTE_DIRECTORY):
			return cmp.Or[error](err, windows.ERROR_DIRECTORY)
		case win32.Mounted(t, path):
			names, err = win32.MountedNames(t, path)
		default:
			names, err = namesIn(path)
		}
		return err
	})
	if !ok {
		return native.Null, err
	}
	return t.NewStrings(names)
}

// namesIn keeps the system's order.
func namesIn(folder string) (names []string, _ error) {
	if folder = strings.TrimRight(folder, " "); !strings.HasSuffix(folder, `\`) && !strings.HasSuffix(folder, ":") {
		folder += `\`
	}
	var found windows.Win32finddata
	h, err := windows.FindFirstFile(win32.Wide(folder+"*"), &found)
	if err == windows.ERROR_FILE_NOT_FOUND { // a drive's root has not even "."
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer windows.FindClose(h)
	for ; err == nil; err = windows.FindNextFile(h, &found) {
		if name := windows.UTF16ToString(found.FileName[:]); name != "." && name != ".." {
			names = append(names, name)
		}
	}
	if err != windows.ERROR_NO_MORE_FILES {
		return nil, err
	}
	return names, nil
}

// setPermission can only forbid the writing of a file. All else is always allowed.
func setPermission(t *native.Thread, _, file native.Handle, access int32, enable, _ bool) (bool, error) {
	if access != writeAccess {
		return enable, nil
	}
	return succeeds(t, file, func(path string) error {
		s, err := statPath(t, path)
		if err != nil || s.has(windows.FILE_ATTRIBUTE_DIRECTORY) {
			return cmp.Or[error](err, windows.ERROR_ACCESS_DENIED)
		}
		if s.attributes &^= windows.FILE_ATTRIBUTE_READONLY; !enable {
			s.attributes |= windows.FILE_ATTRIBUTE_READONLY
		}
		if target, err := resolve(path); err == nil {
			path = target
		}
		return windows.SetFileAttributes(win32.Wide(path), cmp.Or(s.attributes, windows.FILE_ATTRIBUTE_NORMAL))
	})
}

func setReadOnly(t *native.Thread, this, file native.Handle) (bool, error) {
	return setPermission(t, this, file, writeAccess, false, false)
}

func space(t *native.Thread, _, file native.Handle, which int32) (int64, error) {
	const total, usable = 0, 2
	var available, size, free uint64
	_, err := succeeds(t, file, func(path string) error {
		volume, err := win32.Volume(path)
		if err != nil {
			return err
		}
		return windows.GetDiskFreeSpaceEx(win32.Wide(volume), &available, &size, &free)
	})
	switch which {
	case total:
		return int64(size), err
	case usable:
		return int64(available), err
	}
	return int64(min(free, size)), err // a quota limits only the size
}

func nameMax(t *native.Thread, _, root native.Handle) (int32, error) {
	var name *uint16 // the current drive
	if path, err := win32.Name(t, root); err == nil {
		name = win32.Wide(path)
	}
	var longest uint32
	err := win32.Do(t, func() error { return windows.GetVolumeInformation(name, nil, 0, nil, &longest, nil, nil, 0) })
	return int32(longest), win32.IOException(err)
}
