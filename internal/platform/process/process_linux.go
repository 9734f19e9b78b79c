package process

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// PeakMemory returns the most bytes that a process had resident.
func PeakMemory(ended *os.ProcessState) (bytes int64, known bool) {
	return ended.SysUsage().(*syscall.Rusage).Maxrss << 10, true
}

// ThreadID returns the system's number for the thread that runs the caller just now.
func ThreadID() int { return unix.Gettid() }
