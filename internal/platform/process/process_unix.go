//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"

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

// ExpandPatterns returns arguments of this process as they are: the shell has expanded them.
func ExpandPatterns(args []string) []string { return args }

// DecodeText returns a file of arguments as arguments are here: its bytes.
func DecodeText(text []byte) string { return string(text) }
