package process

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/signals"
)

// WideText says whether the system gives arguments and names as characters, which Go
// has made UTF-8, and not as bytes in the locale's encoding.
const WideText = true

// ShellName is how [Shell] is shown to a person.
const ShellName = "cmd /C"

// Shell returns a command that runs a line in the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	// The shell has rules of its own for quotes. After /S it drops the outer two, and takes the rest as typed.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /D /S /C "` + line + `"`}
	return cmd
}

// UserName returns the name of the user, without a domain.
func UserName() (string, error) {
	if name := os.Getenv("USERNAME"); name != "" { // which java also believes first
		return name, nil
	}
	var buffer [512]uint16
	if err := windows.GetUserNameEx(windows.NameSamCompatible, &buffer[0], new(uint32(len(buffer)))); err != nil {
		return "", err
	}
	name := windows.UTF16ToString(buffer[:])
	return name[strings.LastIndexByte(name, '\\')+1:], nil
}

// Terminate asks a process of Tenure's to end, so that its shutdown hooks run. Any other just ends.
func Terminate(p *os.Process) error { return signals.Terminate(p) }

// Status returns how a process ended.
func Status(ended *os.ProcessState) int { return ended.ExitCode() }

// PeakMemory is not known: Windows forgets a process's memory with its handle, which the wait has closed.
func PeakMemory(*os.ProcessState) (bytes int64, known bool) { return 0, false }

// ThreadID returns the system's number for the thread that runs the caller just now.
func ThreadID() int { return int(windows.GetCurrentThreadId()) }
