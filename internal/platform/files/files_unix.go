//go:build unix

package files

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// MountPoint is where Java finds the files of a [Mount]. Nothing can be made there.
const MountPoint = "/proc/tenure"

// longPrefix lifts the limit on a path's length, where there is such a thing.
const longPrefix = ""

// LibraryFolder is where a JDK has its native libraries.
const LibraryFolder = "lib"

// Program returns the name of a program's file.
func Program(name string) string { return name }

// Library returns the name of a native library's file.
func Library(name string) string { return "lib" + name + librarySuffix }

// OwnedBy reports whether a file belongs to the user with an id.
func OwnedBy(info fs.FileInfo, user int) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == user }

// MoveFolder renames a folder in one step. Unlike os.Rename it replaces an empty
// folder. If anything else is in the way, the error is [fs.ErrExist].
func MoveFolder(from, to string) error {
	err := unix.Rename(from, to)
	if err == unix.ENOTDIR {
		return fs.ErrExist
	}
	return err
}

// Reason returns C's words for the system's error in err, which are those that
// java prints. Any other error gives its own text.
func Reason(err error) string {
	errno, ok := errors.AsType[unix.Errno](err)
	switch {
	case !ok:
		return err.Error()
	case unix.ErrnoName(errno) == "":
		return "Unknown error " + strconv.Itoa(int(errno))
	}
	text := errno.Error() // which Go begins in lower case
	return strings.ToUpper(text[:1]) + text[1:]
}
