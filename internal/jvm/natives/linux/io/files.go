//go:build linux

package io

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var fileSystem = native.Class("java/io/UnixFileSystem",
	native.Func2("canonicalize0(Ljava/lang/String;)Ljava/lang/String;", canonicalize),
	native.Func2("getBooleanAttributes0(Ljava/io/File;)I", attributes),
	native.Func2("delete0(Ljava/io/File;)Z", remove),
	native.Func3("rename0(Ljava/io/File;Ljava/io/File;)Z", rename),
	native.Func2("getNameMax0(Ljava/lang/String;)J", nameMax),
).With(
	native.Renamed(native.Func3("checkAccess(Ljava/io/File;I)Z", checkAccess)),
	native.Renamed(native.Func2("createDirectory(Ljava/io/File;)Z", createDirectory)),
	native.Renamed(native.Func2("createFileExclusively(Ljava/lang/String;)Z", createFile)),
	native.Renamed(native.Func2("getLastModifiedTime(Ljava/io/File;)J", lastModified)),
	native.Renamed(native.Func2("getLength(Ljava/io/File;)J", fileLength)),
	native.Renamed(native.Func3("getSpace(Ljava/io/File;I)J", space)),
	native.Renamed(native.Func2("list(Ljava/io/File;)[Ljava/lang/String;", list)),
	native.Renamed(native.Func3("setLastModifiedTime(Ljava/io/File;J)Z", setLastModified)),
	native.Renamed(native.Func5("setPermission(Ljava/io/File;IZZ)Z", setPermission)),
	native.Renamed(native.Func2("setReadOnly(Ljava/io/File;)Z", setReadOnly)),
)

func pathOf(t *native.Thread, file native.Handle) (string, error) {
	if file == native.Null {
		return "", vm.NullPointer()
	}
	return posix.Encode(t, t.Field(file, library.FilePath).Handle())
}

// succeeds reports whether a call on a File's path does: java.io.File never says why not.
func succeeds(t *native.Thread, file native.Handle, call func(path string) error) (bool, error) {
	path, err := pathOf(t, file)
	if err != nil {
		return false, err
	}
	return posix.Do(t, func() error { return call(path) }) == nil, nil
}

// stat returns zeros for a file that cannot be found.
func stat(t *native.Thread, file native.Handle) (st unix.Stat_t, err error) {
	_, err = succeeds(t, file, func(path string) error { return posix.Stat(t, path, &st) })
	return st, err
}

// canonical resolves the longest part of a path that exists, and tidies the rest.
func canonical(path string) (string, error) {
	if len(path) > unix.PathMax {
		return "", unix.ENAMETOOLONG
	}
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		resolved, err := posix.RealPath(path[:end])
		if err == nil {
			return filepath.Join(resolved, path[end:]), nil
		}
		if e := posix.Errno(err); end < len(path) && e != unix.ENOENT && e != unix.ENOTDIR && e != unix.EACCES {
			return "", err
		}
	}
	return filepath.Clean(path), nil
}

func canonicalize(t *native.Thread, _, name native.Handle) (native.Handle, error) {
	path, err := posix.Encode(t, name)
	if err == nil {
		path, err = posix.Get(t, func() (string, error) { return canonical(path) })
	}
	if err != nil {
		return native.Null, posix.IOException(err)
	}
	return posix.Decode(t, path)
}

func attributes(t *native.Thread, _, file native.Handle) (int32, error) {
	const exists, regular, directory = 1, 2, 4
	st, err := stat(t, file)
	switch st.Mode & unix.S_IFMT {
	case 0:
		return 0, err
	case unix.S_IFREG:
		return exists | regular, nil
	case unix.S_IFDIR:
		return exists | directory, nil
	}
	return exists, nil
}

func lastModified(t *native.Thread, _, file native.Handle) (int64, error) {
	st, err := stat(t, file)
	return st.Mtim.Sec*1000 + st.Mtim.Nsec/1e6, err
}

func fileLength(t *native.Thread, _, file native.Handle) (int64, error) {
	st, err := stat(t, file)
	return st.Size, err
}

// checkAccess relies on the library's bits for reading, writing and executing being the system's.
func checkAccess(t *native.Thread, _, file native.Handle, access int32) (bool, error) {
	return succeeds(t, file, func(path string) error { return posix.Access(t, path, uint32(access)) })
}

func remove(t *native.Thread, _, file native.Handle) (bool, error) {
	return succeeds(t, file, os.Remove)
}

func rename(t *native.Thread, _, from, to native.Handle) (bool, error) {
	target, err := pathOf(t, to)
	if err != nil {
		return false, err
	}
	return succeeds(t, from, func(path string) error { return unix.Rename(path, target) })
}

func createDirectory(t *native.Thread, _, file native.Handle) (bool, error) {
	return succeeds(t, file, func(path string) error { return unix.Mkdir(path, 0o777) })
}

func createFile(t *native.Thread, _, name native.Handle) (bool, error) {
	path, err := posix.Encode(t, name)
	if err != nil || path == "/" {
		return false, err
	}
	err = posix.Do(t, func() error {
		host, err := unix.Open(path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o666)
		if err != nil {
			return err
		}
		return unix.Close(host)
	})
	if err == unix.EEXIST {
		return false, nil
	}
	return err == nil, posix.IOException(err)
}

func list(t *native.Thread, _, file native.Handle) (native.Handle, error) {
	var names []string
	ok, err := succeeds(t, file, func(path string) error {
		host, err := posix.OpenHost(t, unix.AT_FDCWD, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return err
		}
		defer unix.Close(host)
		for {
			more, err := posix.ReadNames(host)
			if len(more) == 0 {
				return err
			}
			names = append(names, more...)
		}
	})
	if !ok {
		return native.Null, err
	}
	return posix.DecodeAll(t, names)
}

func setLastModified(t *native.Thread, _, file native.Handle, millis int64) (bool, error) {
	times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1000, Nsec: millis % 1000 * 1e6}}
	return succeeds(t, file, func(path string) error { return unix.UtimesNano(path, times) })
}

func setPermission(t *native.Thread, _, file native.Handle, access int32, enable, ownerOnly bool) (bool, error) {
	bits := uint32(access) * 0o111
	if ownerOnly {
		bits &= 0o700
	}
	return succeeds(t, file, func(path string) error {
		var st unix.Stat_t
		if err := unix.Stat(path, &st); err != nil {
			return err
		}
		if enable {
			return unix.Chmod(path, st.Mode|bits)
		}
		return unix.Chmod(path, st.Mode&^bits)
	})
}

func setReadOnly(t *native.Thread, this, file native.Handle) (bool, error) {
	return setPermission(t, this, file, unix.W_OK, false, false)
}

func space(t *native.Thread, _, file native.Handle, which int32) (int64, error) {
	const total, free = 0, 1
	var fs unix.Statfs_t
	_, err := succeeds(t, file, func(path string) error { return unix.Statfs(path, &fs) })
	blocks := fs.Bavail
	switch which {
	case total:
		blocks = fs.Blocks
	case free:
		blocks = fs.Bfree
	}
	return int64(blocks) * fs.Frsize, err
}

func nameMax(t *native.Thread, _, name native.Handle) (int64, error) {
	if name == native.Null {
		return unix.NAME_MAX, nil
	}
	path, err := posix.Encode(t, name)
	var fs unix.Statfs_t
	if err != nil || posix.Do(t, func() error { return unix.Statfs(path, &fs) }) != nil {
		return unix.NAME_MAX, err
	}
	return fs.Namelen, nil
}
