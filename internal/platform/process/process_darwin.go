package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// PeakMemory returns the most bytes that a process had resident.
func PeakMemory(ended *os.ProcessState) (bytes int64, known bool) {
	return ended.SysUsage().(*syscall.Rusage).Maxrss, true
}

// RunTied runs a command. Only a Java program or one of its tools is run so, and Tenure starts neither here.
func RunTied(*exec.Cmd) error { return errors.ErrUnsupported }

// What follows serves only a running VM, and takes Mach's calls.

// A ThreadClock counts the processor time of one thread of the system's.
type ThreadClock int32

// CurrentThreadClock is not written for macOS.
func CurrentThreadClock() ThreadClock { panic(errors.ErrUnsupported) }

// Total is not written for macOS.
func (ThreadClock) Total() time.Duration { panic(errors.ErrUnsupported) }

// User is not written for macOS.
func (ThreadClock) User() time.Duration { panic(errors.ErrUnsupported) }

// ThreadID is not written for macOS.
func ThreadID() int { panic(errors.ErrUnsupported) }
