//go:build unix

package mem

import (
	"time"

	"golang.org/x/sys/unix"
)

// CPUTime returns the processor time that the process has used.
func CPUTime() (user, system time.Duration) {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // fails only on bad arguments
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
}
