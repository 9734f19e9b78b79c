package misc

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const signalClass = "jdk/internal/misc/Signal"

var signals = native.Class(signalClass,
	native.Func1("findSignal0(Ljava/lang/String;)I", func(t *native.Thread, name native.Handle) (int32, error) {
		return int32(cmp.Or(unix.SignalNum("SIG"+t.GoString(name)), -1)), nil
	}),
	native.Func2("handle0(IJ)J", handleSignal),
	native.TryLeafProc1("raise0(I)V", func(_ native.Leaf, number int32) error {
		if err := unix.Kill(os.Getpid(), unix.Signal(number)); err != nil {
			return class.Errorf("IllegalArgumentException", "%v", err)
		}
		return nil
	}),
)

// What Signal.handle0 is asked to do with a signal, and its refusal.
const (
	refused       = -1
	defaultAction = 0
	ignore        = 1
	dispatch      = 2
)

// A dispatcher passes the process's signals to Java. SIGUSR1 starts a
// collection, unless the program handles it.
type dispatcher struct {
	mu       sync.Mutex
	actions  map[unix.Signal]int64
	received chan os.Signal
}

func (d *dispatcher) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	signal.Stop(d.received)
	return nil
}

func handleSignal(t *native.Thread, number int32, action int64) (previous int64, err error) {
	sig := unix.Signal(number)
	reserved := []unix.Signal{unix.SIGKILL, unix.SIGSTOP, unix.SIGQUIT, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL}
	if !t.VM().Library().HandleSignals || slices.Contains(reserved, sig) {
		return refused, nil
	}
	d := vm.State[dispatcher](t.VM())
	previous, first := d.set(sig, action)
	if first {
		err = t.StartService("Signal Dispatcher", d.serve)
	}
	return previous, err
}

func (d *dispatcher) set(sig unix.Signal, action int64) (previous int64, first bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if first = d.actions == nil; first {
		d.actions, d.received = map[unix.Signal]int64{}, make(chan os.Signal, 16)
		signal.Notify(d.received, unix.SIGUSR1)
	}
	previous, known := d.actions[sig]
	if !known && signal.Ignored(sig) && (sig == unix.SIGHUP || sig == unix.SIGINT || sig == unix.SIGTERM) {
		return ignore, first // as under nohup, the parent's choice stands
	}
	if d.actions[sig] = action; action == defaultAction && sig != unix.SIGUSR1 {
		signal.Reset(sig)
	} else {
		signal.Notify(d.received, sig)
	}
	return previous, first
}

func (d *dispatcher) serve(t *native.Thread) error {
	for {
		received, err := vm.Receive(t, d.received)
		if err != nil {
			return err
		}
		sig := received.(unix.Signal)
		d.mu.Lock()
		action := d.actions[sig]
		d.mu.Unlock()
		if action == defaultAction && sig == unix.SIGUSR1 {
			t.Collect(world.CauseExplicit)
		} else if action == dispatch {
			if err := dispatchSignal(t, sig); err != nil {
				return err
			}
		}
	}
}

func dispatchSignal(t *native.Thread, sig unix.Signal) error {
	defer t.Release(t.Mark())
	_, err := t.CallLibrary(signalClass, "dispatch(I)V", vm.Int(int(sig)))
	if err == nil {
		return nil
	}
	thrown, err := t.Catch(err)
	if err == nil {
		_, _ = fmt.Fprintf(t.VM().Streams().Stderr, "warning: %s occurred while dispatching %s\n", t.Describe(thrown), unix.SignalName(sig))
	}
	return err
}
