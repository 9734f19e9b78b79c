package process

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

// killed is the status of a process that is ended by force, as a Unix shell would give it.
const killed = 128 + 9

var resumeProcess = dll.Function("ntdll.dll", "NtResumeProcess") // os/exec keeps no handle of the first thread

// RunTied runs a command that is killed if this process ends first, however that comes.
func RunTied(cmd *exec.Cmd) error {
	job, err := newJob(windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK) // what the command starts is its own affair
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job) //nolint:errcheck // it is open
	// A process that the system has started for the command, such as Wine's desktop, may keep its pipes open.
	cmd.WaitDelay = cmp.Or(cmd.WaitDelay, time.Second)
	if err := runIn(job, cmd); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// RunShell runs a command line in the system's shell. All that it has started is killed
// when it ends, when ctx is done, or when this process ends, however that comes.
func RunShell(ctx context.Context, line string, output io.Writer) error {
	job, err := newJob(0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job) //nolint:errcheck // it is open
	cmd := Shell(ctx, line)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	cmd.Cancel = func() error { return errors.Join(windows.TerminateJobObject(job, killed), cmd.Process.Kill()) }
	return runIn(job, cmd)
}

// newJob returns a job whose processes end with its handle, which only this process has.
func newJob(limits uint32) (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | limits
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info))); err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

// runIn holds the command back until it is in the job, so that it starts nothing outside.
func runIn(job windows.Handle, cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: commandLine(cmd.Args)}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		return err
	}
	var refused error
	err := cmd.Process.WithHandle(func(process uintptr) {
		if refused = windows.AssignProcessToJobObject(job, windows.Handle(process)); refused == nil {
			if status, _, _ := resumeProcess.Call(process); status != 0 {
				refused = windows.NTStatus(status)
			}
		}
	})
	if err = errors.Join(err, refused); err != nil {
		return errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	return cmd.Wait()
}
