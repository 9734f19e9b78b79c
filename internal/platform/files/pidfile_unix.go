//go:build unix

package files

import (
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// A PIDFile is named by a process's id. It is locked for as long as it is open,
// which tells a process in another container, to which the id means nothing, that it is in use.
type PIDFile struct {
	*os.File
	folder *os.File
}

// CreatePIDFile makes the file in a folder of the user's own, once that is rid of stale ones.
func CreatePIDFile(folderPath string, pid int) (*PIDFile, error) {
	folder, err := openFolder(folderPath)
	if err != nil {
		return nil, err
	}
	removeStale(folder, pid)
	f, err := openLocked(folder, strconv.Itoa(pid), unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		folder.Close()
		return nil, err
	}
	return &PIDFile{f, folder}, nil
}

// openFolder refuses a link, and a folder in which anyone else can write.
func openFolder(path string) (*os.File, error) {
	_ = os.Mkdir(path, 0o755) // if it is not there after all, opening it says so
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	var stat unix.Stat_t
	if unix.Fstat(int(folder.Fd()), &stat) != nil || int(stat.Uid) != os.Geteuid() || stat.Mode&0o022 != 0 {
		folder.Close()
		return nil, fmt.Errorf("others can write in %s", path)
	}
	return folder, nil
}

// openLocked fails if another process holds the lock, but not where the file system has no locks.
func openLocked(folder *os.File, name string, flags int) (*os.File, error) {
	fd, err := unix.Openat(int(folder.Fd()), name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == unix.EWOULDBLOCK {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

// removeStale removes the unlocked files whose id is now free, another user's or our own.
func removeStale(folder *os.File, self int) {
	names, _ := folder.Readdirnames(0) // those that could be read
	for _, name := range names {
		const exists = 0 // sends no signal
		pid, err := strconv.ParseInt(name, 10, 32)
		if err != nil || pid <= 0 || int(pid) != self && unix.Kill(int(pid), exists) == nil {
			continue
		}
		if f, err := openLocked(folder, name, unix.O_RDONLY|unix.O_NONBLOCK); err == nil {
			_ = unix.Unlinkat(int(folder.Fd()), name, 0) // the next process tries again
			f.Close()
		}
	}
}

// Announce has nothing to do: the tools open the file.
func (*PIDFile) Announce() error { return nil }

// Remove removes the file and closes it.
func (f *PIDFile) Remove() {
	_ = unix.Unlinkat(int(f.folder.Fd()), f.Name(), 0) // if it stays, it is stale
	f.Close()
	f.folder.Close()
}
