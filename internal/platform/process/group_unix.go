//go:build unix

package process

import (
	"context"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// RunShell runs a command line in the system's shell. All that it has started is killed
// when it ends, when ctx is done, or when this process ends, however that comes.
func RunShell(ctx context.Context, line string, output io.Writer) error {
	// The group's leader waits for the end of a pipe that only this process holds.
	leader := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return err
	}
	if err := leader.Start(); err != nil {
		return err
	}
	killAll := func() error { return syscall.Kill(-leader.Process.Pid, syscall.SIGKILL) }
	defer func() { _, _ = killAll(), leader.Wait() }() // it ends by that signal
	cmd := Shell(ctx, line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.Stdout, cmd.Stderr, cmd.Cancel, cmd.WaitDelay = output, output, killAll, time.Second
	return cmd.Run()
}
