//go:build linux

package nio

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var attributes = native.Class(unixNatives,
	native.Proc2("stat0(JLsun/nio/fs/UnixFileAttributes;)V", func(t *native.Thread, path int64, into native.Handle) error {
		return statAt(t, unix.AT_FDCWD, path, 0, into)
	}),
	native.Func2("stat0(JLsun/nio/fs/UnixFileAttributes;)I", func(t *native.Thread, path int64, into native.Handle) (int32, error) {
		return int32(posix.Errno(stat(t, unix.AT_FDCWD, posix.CString(path), 0, into))), nil
	}),
	native.Func1("stat1(J)I", modeOf),
	native.Proc2("lstat0(JLsun/nio/fs/UnixFileAttributes;)V", func(t *native.Thread, path int64, into native.Handle) error {
		return statAt(t, unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, into)
	}),
	native.Proc4("fstatat0(IJILsun/nio/fs/UnixFileAttributes;)V", statAt),
	native.Proc2("statvfs0(JLsun/nio/fs/UnixFileStoreAttributes;)V", statStore),

	native.Proc2("chmod0(JI)V", func(t *native.Thread, path int64, mode int32) error { return chmodAt(t, unix.AT_FDCWD, path, mode, 0) }),
	native.Proc4("fchmodat0(IJII)V", chmodAt),
	native.Constant("fchmodatNoFollowSupported0()Z", vm.Bool(false)), // only recent kernels have it
	native.Proc3("chown0(JII)V", chown(unix.Chown)),
	native.Proc3("lchown0(JII)V", chown(unix.Lchown)),

	native.Proc3("utimes0(JJJ)V", setMicros(0)),
	native.Proc3("lutimes0(JJJ)V", setMicros(unix.AT_SYMLINK_NOFOLLOW)),
	native.Proc5("utimensat0(IJJJI)V", func(t *native.Thread, dir int32, path, accessed, modified int64, flags int32) error {
		return relative(t, dir, path, func(dir int, path string) error {
			return unix.UtimesNanoAt(dir, path, times(accessed, modified, time.Nanosecond)[:], int(flags))
		})
	}),

	native.Func4("fgetxattr0(IJJI)I", func(t *native.Thread, fd int32, name, value int64, n int32) (int32, error) {
		return count(t, fd, func(f posix.File) (int, error) {
			return unix.Fgetxattr(f.Host, posix.CString(name), native.Bytes(value, int(n)))
		})
	}),
	native.Proc4("fsetxattr0(IJJI)V", func(t *native.Thread, fd int32, name, value int64, n int32) error {
		return onFile(t, fd, func(host int) error { return unix.Fsetxattr(host, posix.CString(name), native.Bytes(value, int(n)), 0) })
	}),
	native.Proc2("fremovexattr0(IJ)V", func(t *native.Thread, fd int32, name int64) error {
		return onFile(t, fd, func(host int) error { return unix.Fremovexattr(host, posix.CString(name)) })
	}),
	native.Func3("flistxattr(IJI)I", func(t *native.Thread, fd int32, list int64, n int32) (int32, error) {
		return count(t, fd, func(f posix.File) (int, error) { return unix.Flistxattr(f.Host, native.Bytes(list, int(n))) })
	}),
).With(
	native.Renamed(native.Proc2("fstat(ILsun/nio/fs/UnixFileAttributes;)V", func(t *native.Thread, fd int32, into native.Handle) error {
		return unixException(t, stat(t, fd, "", unix.AT_EMPTY_PATH, into))
	})),
	native.Renamed(native.Proc2("fchmod(II)V", func(t *native.Thread, fd, mode int32) error {
		return onFile(t, fd, func(host int) error { return unix.Fchmod(host, uint32(mode)) })
	})),
	native.Renamed(native.Proc3("fchown(III)V", func(t *native.Thread, fd, uid, gid int32) error {
		return onFile(t, fd, func(host int) error { return unix.Fchown(host, int(uid), int(gid)) })
	})),
	native.Renamed(native.Proc3("futimes(IJJ)V", setOpenTimes(time.Microsecond))),
	native.Renamed(native.Proc3("futimens(IJJ)V", setOpenTimes(time.Nanosecond))),
)

// stat fills a UnixFileAttributes, or returns the system's error.
func stat(t *native.Thread, dir int32, path string, flags int, into native.Handle) error {
	var st unix.Statx_t
	err := posix.At(t, dir, func(_ posix.File, dir int) (err error) {
		st, err = posix.Statx(t, dir, path, flags)
		return err
	})
	if err != nil {
		return err
	}
	born := st.Mask&unix.STATX_BTIME != 0
	if !born {
		st.Btime = st.Mtime
	}
	for _, field := range [...]struct {
		name  *library.Field
		value int64
	}{
		{library.StatMode, int64(st.Mode)}, {library.StatLinks, int64(st.Nlink)}, {library.StatUser, int64(st.Uid)}, {library.StatGroup, int64(st.Gid)},
		{library.StatInode, int64(st.Ino)}, {library.StatSize, int64(st.Size)},
		{library.StatDevice, int64(unix.Mkdev(st.Dev_major, st.Dev_minor))}, {library.StatSpecialDevice, int64(unix.Mkdev(st.Rdev_major, st.Rdev_minor))},
		{library.StatAccessed, st.Atime.Sec}, {library.StatAccessedNanos, int64(st.Atime.Nsec)},
		{library.StatModified, st.Mtime.Sec}, {library.StatModifiedNanos, int64(st.Mtime.Nsec)},
		{library.StatChanged, st.Ctime.Sec}, {library.StatChangedNanos, int64(st.Ctime.Nsec)},
		{library.StatBorn, st.Btime.Sec},
	} {
		t.SetField(into, field.name, vm.Long(field.value))
	}
	t.SetFieldIfDeclared(into, library.StatBornNanos, vm.Long(int64(st.Btime.Nsec)))
	t.SetFieldIfDeclared(into, library.StatHasBirth, vm.Bool(born))
	return nil
}

func statAt(t *native.Thread, dir int32, path int64, flags int32, into native.Handle) error {
	return unixException(t, stat(t, dir, posix.CString(path), int(flags), into))
}

// modeOf returns 0 for a file that cannot be found.
func modeOf(t *native.Thread, path int64) (int32, error) {
	var st unix.Stat_t
	if posix.Do(t, func() error { return posix.Stat(t, posix.CString(path), &st) }) != nil {
		return 0, nil
	}
	return int32(st.Mode), nil
}

func statStore(t *native.Thread, path int64, into native.Handle) error {
	var fs unix.Statfs_t
	if err := system(t, func() error { return unix.Statfs(posix.CString(path), &fs) }); err != nil {
		return err
	}
	t.SetField(into, library.StoreBlockSize, vm.Long(fs.Frsize))
	t.SetField(into, library.StoreBlocks, vm.Value(fs.Blocks))
	t.SetField(into, library.StoreFree, vm.Value(fs.Bfree))
	t.SetField(into, library.StoreAvailable, vm.Value(fs.Bavail))
	return nil
}

func chmodAt(t *native.Thread, dir int32, path int64, mode, flags int32) error {
	return relative(t, dir, path, func(dir int, path string) error { return unix.Fchmodat(dir, path, uint32(mode), int(flags)) })
}

func chown(call func(path string, uid, gid int) error) func(*native.Thread, int64, int32, int32) error {
	return func(t *native.Thread, path int64, uid, gid int32) error {
		return system(t, func() error { return call(posix.CString(path), int(uid), int(gid)) })
	}
}

// times splits two times as C's division does. So the system refuses a time
// before 1970 that has a fraction, and the library then does what it does under java.
func times(accessed, modified int64, unit time.Duration) *[2]unix.Timespec {
	perSecond := int64(time.Second / unit)
	return &[2]unix.Timespec{
		{Sec: accessed / perSecond, Nsec: accessed % perSecond * int64(unit)},
		{Sec: modified / perSecond, Nsec: modified % perSecond * int64(unit)},
	}
}

func setMicros(flags int) func(*native.Thread, int64, int64, int64) error {
	return func(t *native.Thread, path, accessed, modified int64) error {
		return system(t, func() error {
			return unix.UtimesNanoAt(unix.AT_FDCWD, posix.CString(path), times(accessed, modified, time.Microsecond)[:], flags)
		})
	}
}

func setOpenTimes(unit time.Duration) func(*native.Thread, int32, int64, int64) error {
	return func(t *native.Thread, fd int32, accessed, modified int64) error {
		return onFile(t, fd, func(host int) error {
			_, err := posix.Result(unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(host), 0, uintptr(unsafe.Pointer(times(accessed, modified, unit))), 0, 0, 0))
			return err
		})
	}
}
