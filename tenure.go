// Package tenure runs Java inside a Go program, without cgo.
//
// [New] boots a [VM] on a JDK's class library, installed or embedded. The VM has its
// own heap, threads, descriptors and standard streams; a process can hold many.
// A call into Java runs on the goroutine that makes it, and any number of
// goroutines may call at once.
//
// Go values become Java's, and back, as follows:
//
//	Go to Java                                  Java to Go
//	bool            boolean                     boolean                 bool
//	integers        any number that they fit    byte, short, int, long  int8, int16, int32, int64
//	floats          float, double               char                    uint16
//	string          String                      float, double           float32, float64
//	slices          arrays, copied              String                  string
//	*Object         that object                 Integer and its kin     as the primitive
//	nil             null                        byte[], int[], ...      []byte, []int32, ...
//	                                            other arrays            []any
//	                                            null, void              nil
//	                                            anything else           *Object
//
// A number or bool is boxed where the parameter is an object. A slice is also copied to
// a List or Set, and a map to a Map; [Object.Decode] copies them back. A function, or a
// value with methods, implements an interface: see [VM.Implement].
//
// [VM.Do] keeps one Java thread over several calls, [Func2] and its kin make typed calls,
// and a [Pool] keeps callers from harming each other.
//
// This is no sandbox. Java code can do whatever the process can: read its files,
// open sockets, start programs, and through sun.misc.Unsafe write its memory.
package tenure

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tenure/tenure/heap"
	"github.com/tenure/tenure/internal/gc/summary"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A VM is a Java virtual machine. Its methods are safe for concurrent use.
type VM struct {
	machine   *vm.VM
	streams   streams
	methods   sync.Map        // methodKey → *Method
	closing   context.Context // ends at Close
	stop      func()
	recording *recordingState // may be nil

	close      func() error
	unmappedMu sync.RWMutex
	unmapped   bool
}

// New boots a VM. The context covers only that.
func New(ctx context.Context, cfg Config) (*VM, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v := new(VM)
	inner, err := cfg.translate(v)
	if err == nil {
		err = v.streams.open(&cfg, &inner)
	}
	if err == nil {
		v.machine, err = jvm.New(inner, jit.Config{})
	}
	if err != nil {
		return nil, fmt.Errorf("tenure: %w", errors.Join(err, v.streams.close()))
	}
	v.streams.uses = v.machine.OutputUses()
	all := vm.State[implementations](v.machine)
	all.vm, all.values = v, map[int64]implementer{}
	if v.recording != nil {
		v.recording.Attach(v.machine)
	}
	var stopNatives context.CancelFunc
	v.closing, stopNatives = context.WithCancel(context.Background())
	v.stop = func() {
		v.machine.Stop()
		stopNatives()
	}
	v.close = sync.OnceValue(func() error {
		v.stop()
		v.unmappedMu.Lock()
		v.unmapped = true
		v.unmappedMu.Unlock()
		return errors.Join(v.machine.Close(), v.streams.close(), v.recording.err())
	})
	stop := context.AfterFunc(ctx, v.machine.Stop)
	if err = v.machine.Boot(); !stop() {
		err = ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("tenure: booting Java: %w", errors.Join(v.outcome(err), v.Close()))
	}
	return v, nil
}

// RunMain runs a program as java does: its main method, then until its
// non-daemon threads and shutdown hooks have ended. That ends the VM, and so
// does the end of ctx. The error is nil for exit status 0, an [*Exception] if
// main threw one, and otherwise an [*ExitError].
//
// To run a main method and keep the VM, use [VM.Call].
func (v *VM) RunMain(ctx context.Context, class string, args ...string) error {
	var thrown error
	started := false
	err := v.enter(ctx, func(t *vm.Thread) error {
		if _, err := findClass(t, class); err != nil {
			return err
		}
		started = true
		defer context.AfterFunc(ctx, v.machine.Stop)()
		return t.RunMain(vm.Main{Mode: vm.LaunchClass, What: class, Args: args}, func(throwable vm.Handle) {
			thrown = v.exceptionOf(t, throwable)
		})
	})
	if started {
		v.machine.Stop()
	}
	exit, exited := errors.AsType[*ExitError](err)
	switch {
	case exited && thrown != nil:
		return thrown
	case exited && started && exit.Status == 0:
		return nil
	}
	return err
}

// Collect runs a full collection.
func (v *VM) Collect(ctx context.Context) error {
	return v.enter(ctx, func(t *vm.Thread) error {
		t.Collect(world.CauseExplicit)
		return nil
	})
}

// Stats returns the heap's figures, which after Close are all zero.
func (v *VM) Stats() heap.Stats {
	v.unmappedMu.RLock()
	defer v.unmappedMu.RUnlock()
	if v.unmapped {
		return heap.Stats{}
	}
	return summary.Of(v.machine.Heap)
}

// Close stops every Java thread, without running shutdown hooks, and gives back
// the VM's memory, descriptors and goroutines. Calls in progress fail with
// [ErrClosed]. It waits for natives to return, so a native must not call it.
// The error includes the first that Stdout, Stderr or Record gave.
func (v *VM) Close() error { return v.close() }
