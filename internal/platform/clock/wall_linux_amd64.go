package clock

import (
	"syscall"
	"time"
)

// Here Go calls gettimeofday in the vDSO, in half the time of time.Now, which reads two clocks.
func unixMilli() int64 {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // it fails only for a bad address
	return now.Nano() / int64(time.Millisecond)
}
