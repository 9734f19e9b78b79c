package clock

import (
	"syscall"
	"time"
	"unsafe"

	"github.com/tenure/tenure/internal/platform/dll"
)

var (
	counter        = dll.Kernel32("QueryPerformanceCounter").Addr()
	perSecond      = read(dll.Kernel32("QueryPerformanceFrequency").Addr())
	coarse0, fine0 = time.Now(), Monotonic()
)

func read(function uintptr) (n int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&n))) // neither can fail
	return n
}

// Monotonic reads the system's clock that is never set. Go's own readings start
// from a point that other processes do not know.
func Monotonic() time.Duration {
	const second = int64(time.Second)
	count := read(counter)
	return time.Duration(count/perSecond*second + count%perSecond*second/perSecond)
}

// now corrects Go's reading, which moves only at the scheduler's ticks, up to 16 ms apart.
func now() time.Time {
	t := time.Now()
	return t.Add(Monotonic() - fine0 - t.Sub(coarse0))
}

func since(t time.Time) time.Duration { return now().Sub(t) }
