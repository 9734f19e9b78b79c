package misc

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/signals"
)

const signalClass = "jdk/internal/misc/Signal"

var signalNatives = native.Class(signalClass,
	native.Func1("findSignal0(Ljava/lang/String;)I", func(t *native.Thread, name native.Handle) (int32, error) {
		return int32(cmp.Or(signals.Named("SIG"+t.GoString(name)), -1)), nil
	}),
	native.Func2("handle0(IJ)J", handleSignal),
	native.TryLeafProc1("raise0(I)V", func(_ native.Leaf, number int32) error {
		if err := signals.Raise(signals.Signal(number)); err != nil {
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
	absorb        = 3 // to the library, a native handler, which a program may put back
)

// A dispatcher passes the process's signals to Java. [signals.Collect] starts a
// collection, unless the program handles it.
type dispatcher struct {
	mu       sync.Mutex
	actions  map[signals.Signal]int64
	received chan os.Signal
}

func (d *dispatcher) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	signals.Release(d.received)
	return nil
}

func handleSignal(t *native.Thread, number int32, action int64) (previous int64, err error) {
	sig := signals.Signal(number)
	if !t.VM().Library().HandleSignals || signals.Reserved(sig) {
		return refused, nil
	}
	d := vm.State[dispatcher](t.VM())
	previous, first := d.set(sig, action)
	if first {
		err = t.StartService("Signal Dispatcher", d.serve)
	}
	return previous, err
}

func (d *dispatcher) set(sig signals.Signal, action int64) (previous int64, first bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if first = d.actions == nil; first {
		d.actions, d.received = map[signals.Signal]int64{}, make(chan os.Signal, 16)
		if !signals.Ignored(signals.Collect) {
			signals.Catch(d.received, signals.Collect)
		}
	}
	previous, known := d.actions[sig]
	switch {
	case known:
	case signals.Ignored(sig):
		previous = ignore
	case signals.Absorbed(sig):
		previous = absorb
	}
	if previous == ignore && !known && slices.Contains(signals.Terminations(), sig) {
		return ignore, first // as under nohup, the parent's choice stands
	}
	switch d.actions[sig] = action; {
	case action == ignore:
		signals.Ignore(sig)
	case action == defaultAction && sig != signals.Collect:
		signals.Default(sig)
	default:
		signals.Catch(d.received, sig)
	}
	return previous, first
}

func (d *dispatcher) serve(t *native.Thread) error {
	for {
		received, err := vm.Receive(t, d.received)
		if err != nil {
			return err
		}
		sig := received.(signals.Signal)
		d.mu.Lock()
		action := d.actions[sig]
		d.mu.Unlock()
		if action == defaultAction && sig == signals.Collect {
			t.Collect(world.CauseExplicit)
		} else if action == dispatch {
			if err := dispatchSignal(t, sig); err != nil {
				return err
			}
		}
	}
}

func dispatchSignal(t *native.Thread, sig signals.Signal) error {
	defer t.Release(t.Mark())
	_, err := t.CallLibrary(signalClass, "dispatch(I)V", vm.Int(int(sig)))
	if err == nil {
		return nil
	}
	thrown, err := t.Catch(err)
	if err == nil {
		_, _ = fmt.Fprintf(t.VM().Streams().Stderr, "warning: %s occurred while dispatching %s\n", t.Describe(thrown), signals.Name(sig))
	}
	return err
}
