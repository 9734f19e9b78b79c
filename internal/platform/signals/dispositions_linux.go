package signals

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	lastSignal = 64
	// The C library's threads use the signals from 32, and Go's use one of them too.
	firstInternal, lastInternal = 32, 33
)

// An action is the kernel's struct sigaction.
type action struct{ handler, flags, restorer, mask uint64 }

// The handlers that are no function.
const (
	byDefault = 0
	ignoring  = 1
)

// swap sets a signal's action, unless that is nil, and returns the one before.
func swap(s Signal, to *action) (before action) {
	// This fails only for what is no signal or cannot be caught, and then changes nothing.
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(s), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(&before)), lastSignal/8, 0, 0)
	return before
}

// Ignored reports whether the process ignores a signal.
func Ignored(s Signal) bool { return swap(s, nil).handler == ignoring }

// Ignore makes the process ignore a signal, and so the children that it starts.
func Ignore(s Signal) {
	signal.Ignore(s) // or Go would reset it in a child
	swap(s, &action{handler: ignoring})
}

// Default gives a signal the system's own outcome, which for most is to end the process.
func Default(s Signal) {
	signal.Reset(s)
	swap(s, &action{handler: byDefault})
}

// Catch sends a signal to a channel, whatever was done with it before.
func Catch(c chan<- os.Signal, s Signal) {
	signal.Notify(c, s)
	restoreHandler(s) // Go takes it to be still in place
}

// restoreHandler gives a signal Go's handler, which is the same for all.
func restoreHandler(s Signal) { swap(s, new(swap(unix.SIGURG, nil))) }

// Interpose puts a handler in machine code ahead of a signal's own, whose address it first
// stores, unless the signal is ignored. If there is none, it serves only once.
func Interpose(s Signal, handler uintptr, previous *uintptr) {
	const resetAtEntry = 0x80000000
	before, ours := swap(s, nil), swap(unix.SIGURG, nil) // on the stack for signals, as Go's must be
	if before.handler == ignoring {
		return
	}
	if *previous, ours.handler = uintptr(before.handler), uint64(handler); before.handler == byDefault {
		ours.flags |= resetAtEntry
	}
	swap(s, &ours)
}

// passOn gives a signal the outcome that it had when the process started. Go does not
// say which that was; but that is what its handler does with a signal that it has given up.
func passOn(s Signal) {
	signal.Ignore(s)
	if Ignored(s) {
		restoreHandler(s)
	} else { // Go does not give this one up
		swap(s, &action{handler: byDefault})
	}
}

// Adopt makes every signal do to this process what it does to java before the program
// runs. That includes the signal of Go's CPU profiler, which ends the process; but if
// GOTRACEBACK is set, it and SIGABRT stay Go's.
func Adopt() {
	faults, debugging := make(chan os.Signal, 1), os.Getenv("GOTRACEBACK") != ""
	for s := Signal(1); s <= lastSignal; s++ {
		switch {
		case s == unix.SIGCHLD, s == unix.SIGURG, s >= firstInternal && s <= lastInternal: // waiting for children needs the first
		case debugging && (s == unix.SIGABRT || s == unix.SIGPROF):
		case isFault(s):
			signal.Notify(faults, s) // only one that another process sends comes this way
		case s == unix.SIGPIPE:
			signal.Notify(make(chan os.Signal, 1), s) // Go would let it end a write to a standard stream
		case Absorbed(s): // Go drops it
		case slices.Contains(Terminations(), s): // Go lets it end the process
		case swap(s, nil).handler > ignoring:
			passOn(s)
		}
	}
	go func() {
		fmt.Fprintf(os.Stderr, "Tenure has been sent %s, and aborts.\n", Name((<-faults).(Signal)))
		Default(unix.SIGABRT)
		_ = Raise(unix.SIGABRT) // a process may always signal itself
	}()
}
