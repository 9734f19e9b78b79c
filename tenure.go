// Package tenure runs Java inside a Go program, without cgo.
//
// [New] boots a [VM] on the class library of an installed JDK. The VM has its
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
// A number or bool is boxed where the parameter is an object.
//
// This is no sandbox. Java code can do whatever the process can: read its files,
// open sockets, start programs, and through sun.misc.Unsafe write its memory.
package tenure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tenure/tenure/heap"
	"github.com/tenure/tenure/internal/gc/summary"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/monitor/hprof"
	"github.com/tenure/tenure/internal/record/recorder"
)

// Config describes a VM. The zero value is a VM with only the JDK's classes.
// Sizes are in bytes.
type Config struct {
	// JavaHome is a JDK, 17 or later. The default is JAVA_HOME, or else the
	// home of the java on PATH.
	JavaHome string
	// ClassPath lists folders and jars.
	ClassPath []string
	// Properties are added to the system properties. They cannot change the VM's name, version or vendor.
	Properties map[string]string

	// Collector is one of [heap.Collectors]. The default is "generational".
	Collector string
	// MaxHeap defaults to 256 MiB, and MaxDirectMemory to the heap's limit.
	MaxHeap, MaxDirectMemory uint64
	// MaxMetaspace limits the classes that are loaded. The default is no limit.
	MaxMetaspace uint64
	// StackSize is each thread's. The default is 1 MiB.
	StackSize uint64
	// MaxThreads limits the live threads that Java code has started. The default is no limit.
	MaxThreads int

	// Stdin, Stdout and Stderr default to the null device. An [*os.File] is used
	// directly, and never closed. What a call prints has been written when it returns.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Natives implements the native methods of classes on the class path. A key
	// is "com.example.Host.log", or for one overload "com.example.Host.log(I)V".
	//
	// A value is a function. Its parameters are a context.Context if it wants
	// one, the receiver unless the method is static, and then Java's. Its
	// results are Java's, if there is one, and an error if it wants one.
	// An error or a panic is thrown in Java; see [Exception].
	//
	// It may block, and call Java. Calls that pass on its context run on the
	// same Java thread. The context ends with the call's, and at [VM.Close].
	Natives map[string]any

	// NativeCode lets Java load JNI libraries and call foreign functions. Package
	// [github.com/tenure/tenure/jni] has its value. By default it can do neither.
	NativeCode NativeCode

	// OnEvent is told of each collection, while Java is stopped. It must not use the VM.
	OnEvent func(heap.Event)
}

// NativeCode is a VM's means to run C. Its methods are not for use.
type NativeCode interface{ vm.NativeCode }

const (
	defaultMaxHeap = 256 << 20
	initialHeap    = 32 << 20
)

// A VM is a Java virtual machine. Its methods are safe for concurrent use.
type VM struct {
	machine *vm.VM
	streams streams
	methods sync.Map        // methodKey → *Method
	closing context.Context // ends at Close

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
	var stopNatives context.CancelFunc
	v.closing, stopNatives = context.WithCancel(context.Background())
	v.close = sync.OnceValue(func() error {
		v.machine.Stop()
		stopNatives()
		v.unmappedMu.Lock()
		v.unmapped = true
		v.unmappedMu.Unlock()
		return errors.Join(v.machine.Close(), v.streams.close())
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

func (cfg *Config) translate(v *VM) (inner vm.Config, err error) {
	var library jdk.JDK
	if cfg.JavaHome == "" {
		library, err = jdk.Find()
	} else if library, err = jdk.Open(cfg.JavaHome); err != nil {
		err = fmt.Errorf("JavaHome, %s, %w", cfg.JavaHome, err)
	}
	if err != nil {
		return inner, err
	}
	if cfg.MaxThreads < 0 {
		return inner, fmt.Errorf("MaxThreads is %d", cfg.MaxThreads)
	}
	if i := slices.IndexFunc(cfg.ClassPath, func(entry string) bool { return entry == "" || strings.ContainsRune(entry, os.PathListSeparator) }); i >= 0 {
		return inner, fmt.Errorf("the ClassPath entry %q is empty or has a colon: give each folder or jar by itself", cfg.ClassPath[i])
	}
	inner = vm.Config{
		JavaHome: library.Home, Heap: world.DefaultConfig(), NativeCode: cfg.NativeCode,
		Classes: vm.ClassConfig{Metaspace: class.DefaultMetaspace()},
		Threads: vm.ThreadConfig{StackSize: cfg.StackSize, Max: cfg.MaxThreads},
		Library: vm.LibraryConfig{PreferUTF8: true},
		Hooks:   vm.Hooks{Dumper: new(hprof.Dumper), Code: ir.Hooks{KeepsLocals: recorder.KeepsLocals}},
	}
	if inner.Hooks.Natives, err = bindNatives(v, cfg.Natives); err != nil {
		return inner, err
	}
	inner.Classes.Metaspace.MaxMetaspaceSize = cmp.Or(cfg.MaxMetaspace, inner.Classes.Metaspace.MaxMetaspaceSize)
	inner.Heap.Collector, inner.Heap.MaxHeapSize = cfg.Collector, cmp.Or(cfg.MaxHeap, defaultMaxHeap)
	inner.Heap.InitialHeapSize = min(inner.Heap.MaxHeapSize, initialHeap)
	if cfg.OnEvent != nil {
		inner.Heap.Listeners = []world.Listener{summary.Listener(cfg.OnEvent)}
	}
	properties := map[string]string{
		"java.class.path":    cmp.Or(strings.Join(cfg.ClassPath, string(os.PathListSeparator)), os.DevNull), // an empty one is the working directory
		"jdk.io.useMonitors": "true",                                                                        // JDK 21's streams otherwise take locks that cancelling cannot release
	}
	if cfg.MaxDirectMemory != 0 {
		properties["sun.nio.MaxDirectMemorySize"] = strconv.FormatUint(cfg.MaxDirectMemory, 10)
	}
	maps.Copy(properties, cfg.Properties)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		inner.Library.Properties = append(inner.Library.Properties, vm.Property{Key: key, Value: properties[key]})
	}
	return inner, nil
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
// The error includes the first that Stdout or Stderr gave.
func (v *VM) Close() error { return v.close() }
