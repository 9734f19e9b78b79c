package files

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/windows"
)

// MountPoint is where Java finds the files of a [Mount]. The drive is a second floppy disk's.
const MountPoint = `B:\tenure`

// longPrefix lifts the limit on a path's length.
const longPrefix = `\\?\`

// LibraryFolder is where a JDK has its native libraries.
const LibraryFolder = "bin"

// Program returns the name of a program's file.
func Program(name string) string { return name + ".exe" }

// Library returns the name of a native library's file.
func Library(name string) string { return name + ".dll" }

// SharedTemp is Java's temporary folder, where the JDK's tools look for VMs. It is the user's own.
func SharedTemp() string { return os.TempDir() }

// ListsDescriptors reports whether a folder is that of a process's open files. Windows has none.
func ListsDescriptors(string) bool { return false }

// MoveFolder renames a folder. Unlike os.Rename it replaces an empty
// folder. If anything else is in the way, the error is [fs.ErrExist].
func MoveFolder(from, to string) error {
	if info, err := os.Lstat(to); err == nil && (!info.IsDir() || os.Remove(to) != nil) {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// Reason returns the system's words for its error in err as java prints them: in the
// user's language, and without the full stop. Any other error gives its own text.
func Reason(err error) string {
	const flags = windows.FORMAT_MESSAGE_FROM_SYSTEM | windows.FORMAT_MESSAGE_IGNORE_INSERTS
	errno, ok := errors.AsType[windows.Errno](err)
	if !ok {
		return err.Error()
	} else if errno >= 1<<29 { // Go's own, which stand for those of Unix
		return errno.Error()
	}
	var text [512]uint16
	n, err := windows.FormatMessage(flags, 0, uint32(errno), 0, text[:], nil)
	if err != nil {
		return "Unknown error " + strconv.Itoa(int(errno))
	}
	return strings.TrimSuffix(strings.TrimRight(windows.UTF16ToString(text[:n]), "\r\n"), ".")
}
