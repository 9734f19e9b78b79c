package process

import (
	"os/exec"
	"runtime"
	"syscall"
)

// RunTied runs a command that is killed if this process ends first, however that comes.
func RunTied(cmd *exec.Cmd) error {
	// The system ties a child to the thread that started it, and Go may end a thread that is not locked.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd.Run()
}
