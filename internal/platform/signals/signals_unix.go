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

// Absorbed reports whether a signal is caught and dropped, so that the write which causes it fails.
func Absorbed(s Signal) bool { return s == unix.SIGPIPE || s == unix.SIGXFSZ }

// isFault reports whether the processor raises a signal for a bad instruction, which Go makes a panic.
func isFault(s Signal) bool {
	return s == unix.SIGSEGV || s == unix.SIGBUS || s == unix.SIGFPE || s == unix.SIGILL
}

// Reserved reports whether the system, the VM or Go's runtime keeps a signal from programs.
func Reserved(s Signal) bool {
	return isFault(s) || slices.Contains([]Signal{unix.SIGKILL, unix.SIGSTOP, Dump, unix.SIGURG, unix.SIGPROF}, s)
}

// Named returns the signal with a name such as SIGINT, or 0.
func Named(name string) Signal {
	switch name {
	case "SIGCLD":
		return unix.SIGCHLD
	case "SIGPOLL":
		return unix.SIGIO
	}
	return unix.SignalNum(name)
}

// Name is the inverse of [Named].
func Name(s Signal) string { return unix.SignalName(s) }

// Release ends [Catch] for a channel. Nothing is sent to it afterwards.
func Release(c chan<- os.Signal) { signal.Stop(c) }

// Raise sends a signal to this process.
func Raise(s Signal) error { return unix.Kill(os.Getpid(), s) }
