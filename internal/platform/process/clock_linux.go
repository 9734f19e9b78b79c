package process

import (
	"time"

	"golang.org/x/sys/unix"
)

// A ThreadClock counts the processor time of one thread of the system's.
type ThreadClock int32

// The low bits of such a clock's id, as the kernel's posix-timers define them.
const (
	userClock  = 1
	exactClock = 2
	perThread  = 4
)

// CurrentThreadClock returns the clock of the thread that is running the caller.
func CurrentThreadClock() ThreadClock { return ThreadClock(^unix.Gettid()<<3 | perThread) }

// Total returns all the time that the thread has used, or 0 if it has ended.
func (c ThreadClock) Total() time.Duration { return c.read(exactClock) }

// User returns the part outside the kernel, which is counted in ticks.
func (c ThreadClock) User() time.Duration { return c.read(userClock) }

func (c ThreadClock) read(which int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(int32(c)|which, &now) // fails only if the thread has ended
	return time.Duration(now.Nano())
}
