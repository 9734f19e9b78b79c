//go:build linux

// Package settings has the natives that read or keep the machine's and the user's
// settings: the locale, the time zone, the user's identity, and the files of java.util.prefs.
package settings

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the package's natives.
var Sets = []native.Set{login, timeZone, preferences}

var preferences = native.Class("java/util/prefs/FileSystemPreferences",
	native.Func2("chmod(Ljava/lang/String;I)I", chmod),
	native.Func3("lockFile0(Ljava/lang/String;IZ)[I", lockFile),
	native.Func1("unlockFile0(I)I", func(t *native.Thread, fd int32) (int32, error) {
		return int32(posix.Errno(posix.Close(t, fd))), nil // closing releases the lock
	}),
)

func chmod(t *native.Thread, name native.Handle, mode int32) (int32, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return 0, err
	}
	return int32(posix.Errno(posix.Do(t, func() error { return unix.Chmod(path, uint32(mode)) }))), nil
}

// lockFile returns a descriptor that holds the lock, or 0 and the error's number.
func lockFile(t *native.Thread, name native.Handle, mode int32, shared bool) (native.Handle, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return native.Null, err
	}
	flags, kind := unix.O_RDONLY, int16(unix.F_RDLCK)
	if !shared {
		flags, kind = unix.O_WRONLY, unix.F_WRLCK
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, flags, 0)
	created := err == unix.ENOENT && !shared
	if created {
		fd, err = posix.Open(t, unix.AT_FDCWD, path, flags|unix.O_CREAT, uint32(mode))
	}
	if err == nil {
		err = posix.Use(t, fd, func(f posix.File) error {
			if created {
				_ = unix.Fchmod(f.Host, uint32(mode)) // despite the umask; it fails if another user was first
			}
			return f.Lock(kind, 0, math.MaxInt64)
		})
	}
	if err != nil {
		_ = posix.Close(t, fd) // nothing was written
		fd = 0
	}
	return vm.NewPrimitives(t, class.Int, []int32{fd, int32(posix.Errno(err))})
}
