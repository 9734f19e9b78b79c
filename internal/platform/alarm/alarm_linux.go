package alarm

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// An Alarm is a timer of the kernel's that Go's poller watches and nobody reads. The
// zero value is ready, and takes a descriptor when it is first set. It is not safe for concurrent use.
type Alarm struct {
	file   *os.File
	fd     int // File.Fd might make it blocking
	closed bool
}

// Set makes the alarm ring after a time, and no longer when it was set to before.
// Without a descriptor to spare it does nothing.
func (a *Alarm) Set(after time.Duration) {
	if a.closed || after <= 0 {
		return
	}
	if a.file == nil {
		fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
		if err != nil {
			return
		}
		a.file, a.fd = os.NewFile(uintptr(fd), "alarm"), fd // the poller takes what does not block
	}
	_ = unix.TimerfdSettime(a.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(after))}, nil) // fails only on bad arguments
}

// Close ends the alarm for good.
func (a *Alarm) Close() error {
	file := a.file
	if a.file, a.closed = nil, true; file == nil {
		return nil
	}
	return file.Close()
}
