//go:build unix

package process

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell returns a command line for the system's shell. When ctx is done, all that it has started is killed.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
