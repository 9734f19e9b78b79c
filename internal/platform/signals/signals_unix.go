//go:build unix

package signals

import (
	"os"
	"os/signal"
	"slices"

	"golang.org/x/sys/unix"
)

// A Signal is the system's number for one, and an [os.Signal].
type Signal = unix.Signal

const (
	// Dump asks for the threads' stacks, or to let a tool attach.
	Dump = unix.SIGQUIT
	// Collect asks for a collection, unless the program handles it.
	Collect = unix.SIGUSR1
)

// Terminations returns the signals that ask a process to end.
func Terminations() []Signal { return []Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP} }

// Reserved reports whether the system or the VM keeps a signal from programs.
func Reserved(s Signal) bool {
	return slices.Contains([]Signal{unix.SIGKILL, unix.SIGSTOP, Dump, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL}, s)
}

// Named returns the signal with a name such as SIGINT, or 0.
func Named(name string) Signal { return unix.SignalNum(name) }

// Name is the inverse of [Named].
func Name(s Signal) string { return unix.SignalName(s) }

// Raise sends a signal to this process.
func Raise(s Signal) error { return unix.Kill(os.Getpid(), s) }

// SurviveClosedPipes makes a write to a closed pipe fail, where it would end the
// process. Unlike signal.Ignore, this is not passed on to children.
func SurviveClosedPipes() { signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE) }
