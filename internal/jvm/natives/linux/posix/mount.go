//go:build linux

package posix

import (
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/platform/files"
)

// The calls that read a path look in the VM's mount first; those that write get the
// system's refusal. Opening a mounted file copies it to a file in memory, so that all
// that takes a descriptor works on it. A folder is such a file of names, with listingMode.
const listingMode = unix.S_IFREG | unix.S_ISVTX

func mountError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return unix.ENOENT
	case errors.Is(err, fs.ErrPermission):
		return unix.EACCES
	}
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return unix.EIO
}

// Statx is the system call, for the VM.
func Statx(t *native.Thread, dir int, path string, flags int) (st unix.Statx_t, err error) {
	mount := t.VM().Mount()
	name, mounted := mount.Name(path)
	if !mounted {
		err = unix.Statx(dir, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &st)
		return st, err
	}
	info, err := fs.Stat(mount.FS, name)
	if err != nil {
		return st, mountError(err)
	}
	inode := fnv.New64a()
	inode.Write([]byte(name))
	st = unix.Statx_t{Mode: unix.S_IFREG | 0o444, Nlink: 1, Ino: inode.Sum64(), Size: uint64(info.Size())}
	if st.Mtime.Sec = max(info.ModTime().Unix(), 0); info.IsDir() {
		st.Mode = unix.S_IFDIR | 0o555
	}
	return st, nil
}

// Stat is the system call, for the VM.
func Stat(t *native.Thread, path string, st *unix.Stat_t) error {
	if _, mounted := t.VM().Mount().Name(path); !mounted {
		return unix.Stat(path, st)
	}
	x, err := Statx(t, unix.AT_FDCWD, path, 0)
	*st = unix.Stat_t{Mode: uint32(x.Mode), Size: int64(x.Size), Mtim: unix.Timespec{Sec: x.Mtime.Sec}}
	return err
}

// Access is the system call, for the VM.
func Access(t *native.Thread, path string, mode uint32) error {
	if _, mounted := t.VM().Mount().Name(path); !mounted {
		return unix.Access(path, mode)
	}
	st, err := Statx(t, unix.AT_FDCWD, path, 0)
	if err == nil && mode&^uint32(st.Mode) != 0 {
		return unix.EACCES
	}
	return err
}

// Resolve is [RealPath], for the VM.
func Resolve(t *native.Thread, path string) (string, error) {
	if name, mounted := t.VM().Mount().Name(path); mounted {
		return files.Mounted(name), Access(t, path, unix.F_OK)
	}
	return RealPath(path)
}

// OpenHost is the system call openat, for the VM. The descriptor is the caller's to close.
func OpenHost(t *native.Thread, dir int, path string, flags int, mode uint32) (int, error) {
	mount := t.VM().Mount()
	name, mounted := mount.Name(path)
	if !mounted {
		return unix.Openat(dir, path, flags|unix.O_CLOEXEC, mode)
	}
	if flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) != unix.O_RDONLY {
		return -1, unix.EROFS
	}
	host, err := openMounted(mount.FS, name, flags&unix.O_DIRECTORY != 0)
	return host, mountError(err)
}

func openMounted(tree fs.FS, name string, wantFolder bool) (int, error) {
	source, err := tree.Open(name)
	if err != nil {
		return -1, err
	}
	defer source.Close()
	info, err := source.Stat()
	switch {
	case err != nil:
		return -1, err
	case !info.IsDir() && wantFolder:
		return -1, unix.ENOTDIR
	case !info.IsDir():
		return inMemory(source, 0o444)
	}
	entries, err := fs.ReadDir(tree, name)
	if err != nil {
		return -1, err
	}
	var listing strings.Builder
	for _, entry := range entries {
		listing.WriteString(entry.Name() + "/")
	}
	return inMemory(strings.NewReader(listing.String()), listingMode)
}

func inMemory(content io.Reader, mode uint32) (int, error) {
	host, err := unix.MemfdCreate("tenure", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return -1, err
	}
	file := os.NewFile(uintptr(host), "")
	defer file.Close()
	if _, err := io.Copy(file, content); err != nil {
		return -1, err
	}
	_, seekErr := file.Seek(0, io.SeekStart)
	// A seal against writing would also refuse a shared mapping for reading, before Linux 6.7.
	_, sealErr := unix.FcntlInt(uintptr(host), unix.F_ADD_SEALS, unix.F_SEAL_GROW|unix.F_SEAL_SHRINK)
	if err := errors.Join(seekErr, sealErr, unix.Fchmod(host, mode&^unix.S_IFMT)); err != nil {
		return -1, err
	}
	return unix.FcntlInt(uintptr(host), unix.F_DUPFD_CLOEXEC, Standard)
}

func isListing(st *unix.Stat_t) bool { return st.Mode == listingMode && st.Nlink == 0 }

// readListing is [ReadNames] for a mounted folder.
func readListing(host int) ([]string, error) {
	var st unix.Stat_t
	if unix.Fstat(host, &st) != nil || !isListing(&st) {
		return nil, unix.ENOTDIR
	}
	listing := make([]byte, st.Size)
	n, err := unix.Read(host, listing)
	return strings.FieldsFunc(string(listing[:max(n, 0)]), func(r rune) bool { return r == '/' }), err
}
