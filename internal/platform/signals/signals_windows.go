package signals

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/platform/dll"
)

// A Signal is the number that Microsoft's C library gives one, and an [os.Signal].
type Signal = syscall.Signal

const (
	interrupt Signal = 2
	terminate Signal = 15
	// Dump asks for the threads' stacks. It is Ctrl-Break.
	Dump Signal = 21
	// Collect is no signal here, and never comes.
	Collect Signal = -2
)

var names = map[Signal]string{interrupt: "SIGINT", 4: "SIGILL", 8: "SIGFPE", 11: "SIGSEGV", terminate: "SIGTERM", Dump: "SIGBREAK", 22: "SIGABRT"}

// Terminations returns the signals that ask a process to end.
func Terminations() []Signal { return []Signal{interrupt, terminate} }

// Absorbed reports whether a signal is caught and dropped. None is.
func Absorbed(Signal) bool { return false }

// Reserved reports whether the VM keeps a signal from programs.
func Reserved(s Signal) bool { return s == Dump || names[s] == "SIGFPE" }

// Named returns the signal with a name such as SIGINT, or 0.
func Named(name string) Signal {
	for s, candidate := range names {
		if candidate == name {
			return s
		}
	}
	return 0
}

// Name is the inverse of [Named].
func Name(s Signal) string { return names[s] }

// dispositions are the process's. A signal that is neither ignored nor caught ends it.
var dispositions = struct {
	sync.Mutex
	ignored map[Signal]bool
	caught  map[Signal][]chan<- os.Signal
	watch   sync.Once
}{ignored: map[Signal]bool{}, caught: map[Signal][]chan<- os.Signal{}}

func change(f func()) {
	dispositions.watch.Do(func() { // this handler comes before Go's, which takes Ctrl-Break for Ctrl-C
		_, _, _ = dll.Kernel32("SetConsoleCtrlHandler").Call(windows.NewCallback(onConsoleEvent), 1) // without it, each ends the process
	})
	dispositions.Lock()
	defer dispositions.Unlock()
	f()
}

// Ignored reports whether the process ignores a signal.
func Ignored(s Signal) bool {
	dispositions.Lock()
	defer dispositions.Unlock()
	return dispositions.ignored[s]
}

// Ignore makes the process ignore a signal.
func Ignore(s Signal) { change(func() { dispositions.ignored[s], dispositions.caught[s] = true, nil }) }

// Default lets a signal end the process.
func Default(s Signal) {
	change(func() { dispositions.ignored[s], dispositions.caught[s] = false, nil })
}

// Catch sends a signal to a channel, whatever was done with it before.
func Catch(c chan<- os.Signal, s Signal) {
	change(func() {
		if dispositions.ignored[s] = false; !slices.Contains(dispositions.caught[s], c) {
			dispositions.caught[s] = append(dispositions.caught[s], c)
		}
	})
}

// Release ends [Catch] for a channel. Nothing is sent to it afterwards.
func Release(c chan<- os.Signal) {
	dispositions.Lock()
	defer dispositions.Unlock()
	for s, channels := range dispositions.caught {
		dispositions.caught[s] = slices.DeleteFunc(channels, func(other chan<- os.Signal) bool { return other == c })
	}
}

func deliver(s Signal) (handled bool) {
	dispositions.Lock()
	defer dispositions.Unlock()
	for _, c := range dispositions.caught[s] {
		select {
		case c <- s:
		default:
		}
	}
	return dispositions.ignored[s] || len(dispositions.caught[s]) > 0
}

// onConsoleEvent runs on a thread that Windows makes for it, and returns whether it has dealt with the event.
func onConsoleEvent(event uint32) uintptr {
	s, closing := terminate, false
	switch event {
	case windows.CTRL_C_EVENT:
		s = interrupt
	case windows.CTRL_BREAK_EVENT:
		s = Dump
	case windows.CTRL_LOGOFF_EVENT: // only services get it, whoever logs off
		return 0
	default:
		closing = true
	}
	if !deliver(s) {
		return 0
	}
	if closing { // Windows ends the process when this returns, or else after its own few seconds
		time.Sleep(time.Hour)
	}
	return 1
}

// Raise sends a signal to this process.
func Raise(s Signal) error {
	if !deliver(s) {
		os.Exit(128 + int(s))
	}
	return nil
}

// requestEvent names the event by which another process of the user's asks one to end.
func requestEvent(pid int) *uint16 {
	return windows.StringToUTF16Ptr(`Local\tenure-terminate-` + strconv.Itoa(pid))
}

// Adopt lets [Terminate] reach this process.
func Adopt() {
	event, err := windows.CreateEvent(nil, 0, 0, requestEvent(os.Getpid()))
	if err != nil {
		return // then it is ended without being asked
	}
	go func() {
		for {
			if _, err := windows.WaitForSingleObject(event, windows.INFINITE); err != nil {
				return
			}
			_ = Raise(terminate) // it cannot fail
		}
	}()
}

// Terminate sends SIGTERM to a process that has called [Adopt]. Any other is ended as if it did not catch that.
func Terminate(p *os.Process) error {
	var err error
	gone := p.WithHandle(func(process uintptr) {
		event, missing := windows.OpenEvent(windows.EVENT_MODIFY_STATE, false, requestEvent(p.Pid))
		if missing == nil {
			err = errors.Join(windows.SetEvent(event), windows.CloseHandle(event))
		} else if windows.TerminateProcess(windows.Handle(process), uint32(128+terminate)) != nil {
			err = os.ErrProcessDone
		}
	})
	if gone != nil {
		return os.ErrProcessDone
	}
	return err
}
