//go:build unix

package process

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Terminate asks a process to end, so that its shutdown hooks run.
func Terminate(p *os.Process) error { return p.Signal(unix.SIGTERM) }

// Status returns how a process ended, as a shell gives it: after a signal, 128 and its number.
func Status(ended *os.ProcessState) int {
	if status := ended.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return ended.ExitCode()
}

// Monotonic reads the system's clock that is never set. Go's own readings start
// from a point that other processes do not know.
func Monotonic() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // this clock always exists
	return time.Duration(now.Nano())
}
