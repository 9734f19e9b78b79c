// Package vm is the Java virtual machine around its engine: threads, frames,
// monitors, exceptions, class loading and initialisation, roots and boot.
//
// A [Thread] is driven by one goroutine. It is either running, when it may
// touch the heap and a pause waits for it, or blocked, when it may not.
//
// Invariants:
//
//  1. A raw [object.Ref] is good until the next safepoint: an allocation, a call
//     into Java, or blocking. So the methods of Thread take and return a
//     [Handle], and raw references belong to a [Leaf], which has no safepoints.
//  2. No Go mutex is held across a safepoint.
//  3. A Java exception travels as an error: [ErrPending] once it is an object,
//     an [Exception] before that. [ErrHalted] unwinds a thread past all handlers.
//  4. Strong roots are visited in a fixed order, so that runs repeat.
package vm

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classpath"
	"github.com/tenure/tenure/internal/platform/clock"
)

// Name is the value of the property java.vm.name.
const Name = "Tenure 64-Bit VM"

// Parts are the packages above this one that a VM calls.
type Parts struct {
	NewEngine   func(*VM) Engine
	NewCompiler func(*VM) (Compiler, error) // may be nil, or return nil
	Natives     Natives
	Shortcut    Shortcut // may be nil
}

// A VM is one Java virtual machine.
type VM struct {
	Heap      *core.Heap
	Classes   *class.Registry
	Metaspace *class.Metaspace
	Image     *classpath.Image
	Appended  *classpath.Path
	Started   time.Time

	config   Config
	patches  *patches
	archive  archive
	parts    Parts
	engine   Engine
	compiler Compiler
	memory   object.Memory
	stubs    stubs
	known    known
	strings  *world.WeakTable
	threads  threadList
	pool     threadPool
	waits    waitTable
	loaders  loaderTable
	loads    loadTable
	linkage  class.Table[classState]
	errors   preallocated
	agents   agents
	leaves   leafTable

	continuations continuations

	globalRefs, weakRefs refTable // C's

	classVersion uint16 // of the JDK's own classes, and so the highest
	initMu       sync.Mutex
	constantsMu  sync.Mutex
	pending      chan struct{} // signalled when a collection leaves references to enqueue
	states       sync.Map      // see State

	haltOnce sync.Once
	halted   atomic.Bool
	done     chan struct{}
	status   int
	failure  error

	// PlainNullMessages says that a NullPointerException does not tell what was null.
	PlainNullMessages atomic.Bool

	// MappedFile is 1 once the program has mapped a file. Machine code reads it, so it lies in the space.
	MappedFile *atomic.Int32
}

// New reserves a VM's memory and opens its JDK. It runs no Java yet.
func New(cfg Config, parts Parts) (*VM, error) {
	vm := &VM{
		config: cfg, parts: parts, Started: clock.Now(), pending: make(chan struct{}, 1), done: make(chan struct{}),
		Metaspace: class.NewMetaspace(cfg.Classes.Metaspace),
	}
	vm.threads.init()
	vm.waits.oneProcessor = runtime.GOMAXPROCS(0) == 1
	vm.waits.monitors, vm.waits.unmounted.wake = map[object.Ref]*monitor{}, make(chan struct{}, 1)
	vm.loaders.loaders, vm.loaders.modules = map[int32]*class.Loader{}, map[int32]*class.Module{}
	var err error
	if vm.Image, err = classpath.OpenImageIn(cfg.Mount, filepath.Join(cfg.JavaHome, "lib", "modules")); err != nil {
		return nil, fmt.Errorf("cannot read the JDK's class library: %w", err)
	}
	appended, _ := cfg.Library.Property(AppendedProperty)
	vm.Appended = State[classpath.Path](vm) // closed with the VM
	vm.Appended.Add(appended)
	vm.patches, vm.archive = State[patches](vm), readArchive(&cfg)
	vm.patches.open(cfg.Library)
	if vm.Heap, err = core.New(cfg.Heap, heapRuntime{vm}); err != nil {
		return nil, errors.Join(err, vm.Close())
	}
	vm.memory, vm.strings = vm.Heap.Memory(), vm.Heap.NewWeakTable()
	if vm.Classes, err = class.NewRegistry(vm.Heap, min(vm.Metaspace.Limit, 4*vm.Metaspace.ClassLimit)); err != nil {
		return nil, errors.Join(err, vm.Close())
	}
	vm.Classes.NoFinalization = cfg.Classes.NoFinalization
	if cfg.Classes.Contention != nil {
		vm.Classes.Contention = *cfg.Classes.Contention
	}
	flag, err := vm.Classes.Space.Allocate(nil, 4)
	if err != nil {
		return nil, errors.Join(err, vm.Close())
	}
	vm.MappedFile = (*atomic.Int32)(vm.Classes.Space.At(flag))
	if err := vm.makeStubs(); err != nil {
		return nil, errors.Join(err, vm.Close())
	}
	return vm, nil
}

// NanoTime is System.nanoTime. It is never near zero, which programs often take for "not set".
func (vm *VM) NanoTime() int64 { return int64(time.Hour + clock.Since(vm.Started)) }

// JavaVersion returns the JDK's feature release, such as 17.
func (vm *VM) JavaVersion() int { return int(vm.classVersion) - 44 }

// ErrHalted unwinds every thread once the VM has stopped. Java cannot catch it.
var ErrHalted = errors.New("the virtual machine has halted")

// Done is closed when the VM halts. Whatever blocks should watch it.
func (vm *VM) Done() <-chan struct{} { return vm.done }

// Halt stops the VM with an exit status, and returns the error to unwind with.
func (t *Thread) Halt(status int) error {
	t.stack.Mutator.Stopped(func() {
		if o := t.vm.config.Hooks.Observer; o != nil && !t.vm.halted.Load() {
			o.Halting(status)
		}
		t.vm.halt(status, nil)
	})
	return ErrHalted
}

func (vm *VM) halt(status int, failure error) {
	vm.haltOnce.Do(func() {
		vm.status, vm.failure = status, failure
		vm.halted.Store(true)
		if failure == nil {
			vm.Heap.Finish()
		}
		close(vm.done)
	})
}

// State returns the VM's one value of type T, zero at first. Natives keep
// their state here. If *T is an [io.Closer], it is closed when the VM halts.
func State[T any](vm *VM) *T {
	key := reflect.TypeFor[T]()
	state, ok := vm.states.Load(key)
	if !ok {
		state, _ = vm.states.LoadOrStore(key, new(T))
	}
	return state.(*T)
}

func (vm *VM) closeStates() {
	for _, state := range vm.states.Range {
		if closer, ok := state.(io.Closer); ok {
			_ = closer.Close() // the program has ended, and nobody is left to tell
		}
	}
}

// A Fault is a bug in Tenure itself, or a crash that a flag asked for.
type Fault struct {
	Cause              any
	JavaStack, GoStack string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%v\n\nJava stack:\n%s\nGo stack:\n%s", f.Cause, f.JavaStack, f.GoStack)
}
