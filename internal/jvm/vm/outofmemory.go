package vm

import (
	"fmt"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
)

// The messages of the OutOfMemoryErrors that the VM throws.
const (
	heapSpace     = "Java heap space"
	OverheadLimit = "GC overhead limit exceeded"
	arraySize     = "Requested array size exceeds VM limit"
)

// tracedErrors is how many OutOfMemoryErrors get a stack trace, as on HotSpot.
const tracedErrors = 2

// preallocated holds the OutOfMemoryErrors, made while there is still room.
type preallocated struct {
	shared   map[string]*world.Global // by message, without a stack trace
	traced   [tracedErrors]*world.Global
	taken    atomic.Int64
	reported atomic.Bool
}

func (t *Thread) preallocateErrors() error {
	c, err := t.Loading.InitializedClass("java/lang/OutOfMemoryError")
	if err != nil {
		return err
	}
	p, shared := &t.vm.errors, map[string]*world.Global{}
	messages := []string{heapSpace, arraySize, "Metaspace", "Compressed class space"}
	if t.vm.Heap.Description().LimitsOverhead {
		messages = append(messages, OverheadLimit)
	}
	for _, message := range messages {
		e, err := t.New(c)
		if err != nil {
			return err
		}
		text, err := t.NewString(message)
		if err != nil {
			return err
		}
		t.SetField(e, library.ThrowableMessage, text.Value())
		shared[message] = t.NewGlobal(e, "preallocated OutOfMemoryError")
	}
	for i := range p.traced {
		e, err := t.New(c)
		if err != nil {
			return err
		}
		backtrace, err := t.Walker.newBacktrace(preallocatedDepth, preallocatedDepth)
		if err != nil {
			return err
		}
		t.SetField(e, library.ThrowableBacktrace, backtrace.Value())
		p.traced[i] = t.NewGlobal(e, "preallocated OutOfMemoryError")
	}
	p.shared = shared
	return nil
}

func (t *Thread) outOfMemory(message string) error {
	p, cfg := &t.vm.errors, &t.vm.config
	if p.shared == nil {
		return fmt.Errorf("java.lang.OutOfMemoryError: %s", message)
	}
	t.showOutOfMemory(message)
	if t.firstOutOfMemory(message) && (cfg.OutOfMemory.Crash || cfg.OutOfMemory.Exit) {
		if cfg.OutOfMemory.Crash {
			_, _ = fmt.Fprintf(cfg.Streams.Stdout, "Aborting due to java.lang.OutOfMemoryError: %s\n", message)
			t.vm.halt(0, t.fault("OutOfMemory encountered: "+message))
			return ErrHalted
		}
		_, _ = fmt.Fprintf(cfg.Streams.Stdout, "Terminating due to java.lang.OutOfMemoryError: %s\n", message)
		return t.Halt(3)
	}
	e := t.Local(p.shared[message])
	if n := p.taken.Add(1); n <= tracedErrors && !cfg.Threads.NoTraces {
		traced := t.Local(p.traced[n-1])
		p.traced[n-1].Release()
		t.SetField(traced, library.ThrowableMessage, t.Field(e, library.ThrowableMessage))
		backtrace := t.Field(traced, library.ThrowableBacktrace).Handle()
		t.leaf().writeBacktrace(t.ref(traced), t.ref(backtrace), t.Walker.visibleFrames(nil, preallocatedDepth))
		e = traced
	}
	return t.Throw(e)
}

// firstOutOfMemory tells the dumper of the first error. That is decided with the
// world stopped, so that a thread with a later one cannot end the program first.
func (t *Thread) firstOutOfMemory(message string) (first bool) {
	if p := &t.vm.errors; !p.reported.Load() {
		t.StopOthers(func() {
			if first = !p.reported.Swap(true); !first {
				return
			}
			if dumper := t.vm.config.Hooks.Dumper; dumper != nil {
				dumper.OutOfMemory(t, message)
			}
			if report := t.vm.config.OutOfMemory.Report; report != nil {
				report(message)
			}
		})
	}
	return first
}
