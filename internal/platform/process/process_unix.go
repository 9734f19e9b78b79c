//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// WideText says whether the system gives arguments and names as characters, which Go
// has made UTF-8, and not as bytes in the locale's encoding.
const WideText = false

// ShellName is how [Shell] is shown to a person.
const ShellName = "/bin/sh -c"

// Shell returns a command that runs a line in the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// UserName returns the name of the user whose rights the process has.
func UserName() (string, error) {
	u, err := user.LookupId(strconv.Itoa(os.Geteuid()))
	if err != nil {
		return "", err
	}
	return u.Username, nil
}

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
