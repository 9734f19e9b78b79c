//go:build unix

package clock

import (
	"time"

	"golang.org/x/sys/unix"
)

func now() time.Time { return time.Now() }

func since(t time.Time) time.Duration { return time.Since(t) }

// Monotonic reads the system's clock that is never set. Go's own readings start
// from a point that other processes do not know.
func Monotonic() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // this clock always exists
	return time.Duration(now.Nano())
}
