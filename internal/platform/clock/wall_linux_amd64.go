package clock

import "syscall"

// UnixMilli is the time of day. [time.Now] would read a second clock too, which takes as long again.
func UnixMilli() int64 {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // it fails only for a bad address
	return now.Sec*1000 + now.Usec/1000
}
