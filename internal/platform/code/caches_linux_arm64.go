package code

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Commands of membarrier(2).
const (
	syncCores         = 1 << 5
	registerSyncCores = 1 << 6
)

// synchronize carries new code from the data caches to every core's instruction fetch.
func synchronize(code []byte) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(code)))
	flush(start, start+uintptr(len(code)))
	// Another core may have fetched past the end of older code, or loaded ahead of the call that
	// leads here. The kernel has each core that runs this process discard both. One before Linux
	// 4.16 cannot, which leaves that to the time that passes before the code is published.
	if membarrier(syncCores) == unix.EPERM && membarrier(registerSyncCores) == 0 {
		_ = membarrier(syncCores)
	}
}

func membarrier(command uintptr) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0)
	return errno
}

// flush cleans the data caches and invalidates the instruction caches, of all cores.
func flush(start, end uintptr)
