package posix

import (
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
)

// Open opens a file for the VM, by a path from the system's descriptor of a directory.
func Open(t *native.Thread, dir int, path string, flags int, mode uint32) (int32, error) {
	open := func() (int, error) { return unix.Openat(dir, path, flags|unix.O_CLOEXEC, mode) }
	var st unix.Stat_t
	if Do(t, func() error { return unix.Fstatat(dir, path, &st, 0) }) != nil || st.Mode&unix.S_IFMT != unix.S_IFIFO {
		return Create(t, open)
	}
	// Opening a named pipe waits for its other end.
	host, err := Detach(t, func() (int, error) { return Restart(open) }, func(host int) { unix.Close(host) })
	if err != nil {
		return -1, err
	}
	return Adopt(t, host), nil
}

// RealPath is C's realpath.
func RealPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = dir + "/" + path // not Join: ".." after a link is not a matter of text
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil && Errno(err) == 0 {
		err = unix.ELOOP // the one failure that does not come from the system
	}
	return resolved, err
}

// ReadNames returns some more of the names in a directory, in the system's
// order and without "." and "..". At the end there are none.
func ReadNames(host int) (names []string, _ error) {
	var buffer [8192]byte
	for len(names) == 0 {
		n, err := Restart(func() (int, error) { return unix.Getdents(host, buffer[:]) })
		if n <= 0 {
			if err == unix.ENOENT { // the directory has been removed
				err = nil
			}
			return nil, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, nil)
	}
	return names, nil
}
