package process

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

var getThreadTimes = dll.Kernel32("GetThreadTimes")

// A ThreadClock counts the processor time of one thread of the system's, in the scheduler's ticks.
type ThreadClock int32

// CurrentThreadClock returns the clock of the thread that is running the caller.
func CurrentThreadClock() ThreadClock { return ThreadClock(windows.GetCurrentThreadId()) }

// Total returns all the time that the thread has used, or 0 if it has ended.
func (c ThreadClock) Total() time.Duration {
	user, kernel := c.read()
	return user + kernel
}

// User returns the part outside the kernel.
func (c ThreadClock) User() time.Duration {
	user, _ := c.read()
	return user
}

func (c ThreadClock) read() (user, kernel time.Duration) {
	thread, err := windows.OpenThread(windows.THREAD_QUERY_LIMITED_INFORMATION, false, uint32(c))
	if err != nil {
		return 0, 0
	}
	defer windows.CloseHandle(thread) //nolint:errcheck // it is open
	var times struct{ created, exited, kernel, user windows.Filetime }
	_, _, _ = getThreadTimes.Call(uintptr(thread), uintptr(unsafe.Pointer(&times.created)), uintptr(unsafe.Pointer(&times.exited)),
		uintptr(unsafe.Pointer(&times.kernel)), uintptr(unsafe.Pointer(&times.user))) // the handle has the right
	return dll.Duration(times.user), dll.Duration(times.kernel)
}
