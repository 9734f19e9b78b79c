//go:build linux

package nio

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
)

// capabilities are openat, futimes, futimens, lutimes, extended attributes and
// times of birth. Versions of the JDK deal the low bits differently, but all are set.
const capabilities = 0b111110 | 1<<16

var paths = native.Class(unixNatives,
	native.Constant("init()I", capabilities),
	native.Func0("getcwd()[B", func(t *native.Thread) (native.Handle, error) { return bytesOf(t, unix.Getwd) }),
	native.Func1("strerror(I)[B", func(t *native.Thread, errno int32) (native.Handle, error) {
		return native.NewBytes(t, posix.Text(unix.Errno(errno)))
	}),
	native.Func3("open0(JII)I", func(t *native.Thread, path int64, flags, mode int32) (int32, error) {
		return openAt(t, unix.AT_FDCWD, path, flags, mode)
	}),
	native.Func4("openat0(IJII)I", openAt),
	native.Proc1("close0(I)V", func(t *native.Thread, fd int32) error { return unixException(t, posix.Close(t, fd)) }),
	native.Func1("dup(I)I", duplicate),
	native.Proc2("link0(JJ)V", twoPaths(unix.Link)),
	native.Proc2("symlink0(JJ)V", twoPaths(unix.Symlink)),
	native.Proc2("rename0(JJ)V", twoPaths(unix.Rename)),
	native.Proc4("renameat0(IJIJ)V", renameAt),
	native.Proc1("unlink0(J)V", func(t *native.Thread, path int64) error { return unlinkAt(t, unix.AT_FDCWD, path, 0) }),
	native.Proc1("rmdir0(J)V", func(t *native.Thread, path int64) error { return unlinkAt(t, unix.AT_FDCWD, path, unix.AT_REMOVEDIR) }),
	native.Proc3("unlinkat0(IJI)V", unlinkAt),
	native.Proc2("mkdir0(JI)V", func(t *native.Thread, path int64, mode int32) error {
		return system(t, func() error { return unix.Mkdir(posix.CString(path), uint32(mode)) })
	}),
	native.Proc3("mknod0(JIJ)V", func(t *native.Thread, path int64, mode int32, device int64) error {
		return system(t, func() error { return unix.Mknod(posix.CString(path), uint32(mode), int(device)) })
	}),
	native.Func1("readlink0(J)[B", func(t *native.Thread, path int64) (native.Handle, error) {
		return bytesOf(t, func() (string, error) { return os.Readlink(posix.CString(path)) })
	}),
	native.Func1("realpath0(J)[B", func(t *native.Thread, path int64) (native.Handle, error) {
		return bytesOf(t, func() (string, error) { return posix.Resolve(t, posix.CString(path)) })
	}),
	native.Proc2("access0(JI)V", func(t *native.Thread, path int64, mode int32) error {
		return unixException(t, access(t, path, mode))
	}),
	native.Func2("access0(JI)I", func(t *native.Thread, path int64, mode int32) (int32, error) {
		return int32(posix.Errno(access(t, path, mode))), nil
	}),
	native.Func1("exists0(J)Z", func(t *native.Thread, path int64) (bool, error) { return access(t, path, unix.F_OK) == nil, nil }),
).With(
	native.Renamed(native.Func3("read(IJI)I", func(t *native.Thread, fd int32, address int64, n int32) (int32, error) {
		return count(t, fd, func(f posix.File) (int, error) { return f.Read(native.Bytes(address, int(n))) })
	})),
	native.Renamed(native.Func3("write(IJI)I", func(t *native.Thread, fd int32, address int64, n int32) (int32, error) {
		return count(t, fd, func(f posix.File) (int, error) { return f.Write(native.Bytes(address, int(n))) })
	})),
)

func openAt(t *native.Thread, dir int32, path int64, flags, mode int32) (int32, error) {
	fd, err := posix.Open(t, dir, posix.CString(path), int(flags), uint32(mode))
	return fd, unixException(t, err)
}

func duplicate(t *native.Thread, fd int32) (int32, error) {
	dup, err := posix.Duplicate(t, fd)
	return dup, unixException(t, err)
}

func twoPaths(call func(from, to string) error) func(*native.Thread, int64, int64) error {
	return func(t *native.Thread, from, to int64) error {
		return system(t, func() error { return call(posix.CString(from), posix.CString(to)) })
	}
}

func renameAt(t *native.Thread, fromDir int32, from int64, toDir int32, to int64) error {
	return unixException(t, posix.At(t, fromDir, func(f posix.File, fromDir int) error {
		return f.At(toDir, func(toDir int) error { return unix.Renameat(fromDir, posix.CString(from), toDir, posix.CString(to)) })
	}))
}

func unlinkAt(t *native.Thread, dir int32, path int64, flags int32) error {
	return relative(t, dir, path, func(dir int, path string) error { return unix.Unlinkat(dir, path, int(flags)) })
}

func access(t *native.Thread, path int64, mode int32) error {
	return posix.Do(t, func() error { return posix.Access(t, posix.CString(path), uint32(mode)) })
}

var directories = native.Class(unixNatives,
	native.Func1("opendir0(J)J", func(t *native.Thread, path int64) (int64, error) {
		fd, err := openAt(t, unix.AT_FDCWD, path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return 0, err
		}
		return openStream(t, &directory{fd: fd}), nil
	}),
	native.Func1("fdopendir(I)J", adoptDirectory),
	native.Proc1("closedir(J)V", closeDirectory),
).With(native.Renamed(native.Func1("readdir(J)[B", readDirectory)))

// A directory is C's DIR.
type directory struct {
	fd    int32
	names []string // read, and not yet returned
}

func adoptDirectory(t *native.Thread, fd int32) (int64, error) {
	err := posix.Use(t, fd, func(f posix.File) error {
		if f.Format() != unix.S_IFDIR {
			return unix.ENOTDIR
		}
		return nil
	})
	if err != nil {
		return 0, unixException(t, err)
	}
	return openStream(t, &directory{fd: fd}), nil
}

func readDirectory(t *native.Thread, id int64) (native.Handle, error) {
	d, err := findStream[directory](t, id)
	if err == nil && len(d.names) == 0 {
		err = onFile(t, d.fd, func(host int) (err error) {
			d.names, err = posix.ReadNames(host)
			return err
		})
	}
	if err != nil || len(d.names) == 0 {
		return native.Null, err
	}
	name := d.names[0]
	d.names = d.names[1:]
	return native.NewBytes(t, name)
}

func closeDirectory(t *native.Thread, id int64) error {
	d, err := findStream[directory](t, id)
	if err != nil {
		return err
	}
	closeStream[directory](t, id)
	return unixException(t, posix.Close(t, d.fd))
}
