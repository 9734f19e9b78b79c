//go:build linux

package posix

import (
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
)

// Open is openat, for the VM.
func Open(t *native.Thread, dir int32, path string, flags int, mode uint32) (fd int32, err error) {
	err = noFile(t).At(dir, func(dir int) (err error) {
		fd, err = openAt(t, dir, path, flags, mode)
		return err
	})
	return fd, err
}

// At runs call on the system's number for a directory, which may be AT_FDCWD.
func (f File) At(dir int32, call func(dir int) error) error {
	if dir == unix.AT_FDCWD {
		return call(unix.AT_FDCWD)
	}
	return f.Also(dir, func(f File) error { return call(f.Host) })
}

// At is [File.At] in the blocked state. The file that call gets is none, but leads to others.
func At(t *native.Thread, dir int32, call func(f File, dir int) error) error {
	f := noFile(t)
	return Do(t, func() error { return f.At(dir, func(dir int) error { return call(f, dir) }) })
}

func openAt(t *native.Thread, dir int, path string, flags int, mode uint32) (int32, error) {
	open := func() (int, error) { return OpenHost(t, dir, path, flags, mode) }
	var st unix.Stat_t
	if Do(t, func() error { return unix.Fstatat(dir, path, &st, 0) }) != nil || st.Mode&unix.S_IFMT != unix.S_IFIFO {
		return Create(t, open)
	}
	// Opening a named pipe waits for its other end.
	host, err := native.Detach(t, func() (int, error) { return Restart(open) }, func(host int) { unix.Close(host) })
	if err != nil {
		return -1, err
	}
	return Adopt(t, host), nil
}

// maxLinks is how many symbolic links the C library follows in one path.
const maxLinks = 40

// RealPath is C's realpath. Unlike filepath.EvalSymlinks, it gives up where the system would.
func RealPath(path string) (resolved string, err error) {
	if path == "" {
		return "", unix.ENOENT
	}
	if !filepath.IsAbs(path) {
		if resolved, err = unix.Getwd(); err != nil {
			return "", err
		}
	}
	for links := 0; path != ""; {
		name, rest, more := strings.Cut(path, "/")
		path = rest
		next := filepath.Join("/", resolved, name) // resolved has no links, so its ".." is a matter of text
		if name == "" || name == "." || name == ".." {
			resolved = next
			continue
		}
		target, err := os.Readlink(next)
		if err == nil {
			if links++; links > maxLinks {
				return "", unix.ELOOP
			}
			if path = target; more {
				path += "/" + rest
			}
			if filepath.IsAbs(target) {
				resolved = ""
			}
			continue
		}
		if Errno(err) != unix.EINVAL { // which says that it is no link
			return "", err
		}
		if following, _, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/"); more && strings.Trim(following, ".") == "" {
			// No later call would notice that it is no folder.
			if _, err := os.Stat(next + "/"); err != nil {
				return "", err
			}
		}
		resolved = next
	}
	return filepath.Join("/", resolved), nil
}

// ReadNames returns some more of the names in a directory, in the system's
// order and without "." and "..". At the end there are none.
func ReadNames(host int) (names []string, _ error) {
	var buffer [8192]byte
	for len(names) == 0 {
		n, err := Restart(func() (int, error) { return unix.Getdents(host, buffer[:]) })
		if err == unix.ENOTDIR {
			return readListing(host)
		} else if n <= 0 {
			if err == unix.ENOENT { // the directory has been removed
				err = nil
			}
			return nil, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, nil)
	}
	return names, nil
}

// Lock sets or clears the process's lock on a range of the file, without waiting.
// The greatest length stands for the rest of the file, however it grows.
func (f File) Lock(kind int16, position, n int64) error {
	if n == math.MaxInt64 {
		n = 0
	}
	return unix.FcntlFlock(uintptr(f.Host), unix.F_SETLK, &unix.Flock_t{Type: kind, Start: position, Len: n})
}
