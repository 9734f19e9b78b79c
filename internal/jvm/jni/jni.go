//go:build linux || (windows && amd64)

// Package jni runs C for a VM: the Java Native Interface, and the calls of
// java.lang.foreign. A program that imports it needs the system's C library.
//
// C knows an object by a [vm.NativeRef], a method or a field by its number, and an array
// by a copy, but for a large critical one, which holds up collections. So a thread in C
// is blocked, and no collector knows of any of this.
//
// Invariants:
//
//  1. From its first call of C to its end, a Java thread stays on one thread of the
//     system, so C's thread-locals and locks work. Its [env] ties the two.
//  2. Go never unwinds a frame of C's. What Java throws is pending until C returns,
//     and what C cannot recover from ends the process.
//  3. Memory that C may still point to, a JNIEnv, a JavaVM or an upcall, is never freed.
//     None of it keeps a closed VM alive.
package jni

import (
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
	"github.com/tenure/tenure/internal/platform/mem"
)

type support struct {
	natives     *native.Registry
	ownsProcess bool
	used        atomic.Bool
}

// New returns the means to run C, for a VM that is the whole program or a guest in one.
func New(ownsProcess bool) vm.NativeCode {
	return &support{natives: native.NewRegistry(libraryNatives(), foreignNatives()), ownsProcess: ownsProcess}
}

// FitProcess keeps the C library within a limit on the process's memory, if it has one. A
// program that owns the process calls it first of all.
func FitProcess() {
	if mem.Limit() != "" {
		cabi.SaveAddresses()
	}
}

// SharesProcess implements [vm.NativeCode].
func (s *support) SharesProcess() bool { return s.ownsProcess && s.used.Load() }

// Lookup implements [vm.Natives].
func (s *support) Lookup(m *class.Method) *vm.Native {
	if !native.IsSetUp(m.Method) {
		return s.natives.Lookup(m)
	}
	if m.Class.Module().Name == "java.base" {
		return nil
	}
	// Outside java.base it may be for a library of the JDK that is really loaded.
	return &vm.Native{Func: func(t *vm.Thread, args []vm.Value) (vm.Value, error) {
		code, err := s.Link(t, m)
		if code == nil {
			return 0, err
		}
		return code.Func(t, args)
	}}
}

// A bridge is one VM's part in this, which is made when it first needs C.
type bridge struct {
	once   sync.Once
	failed error

	vm          *vm.VM
	ownsProcess bool
	number      uint64 // among all that the process has had
	javaVM      uint64

	envs     atomic.Pointer[[]*env] // by number
	byThread sync.Map               // the system's thread → its innermost *env
	mu       sync.Mutex
	spare    []*env
	copies   *sync.Pool // of *[]byte, for critical access

	encoded   atomic.Bool // the JDK's own libraries know its encoding
	downcalls sync.Map    // a descriptor → its *class.Method
	stubs     sync.Map    // a number → its *downcall
	lastStub  atomic.Int64
	upcalls   sync.Map // an address → its *upcall
}

func bridgeOf(machine *vm.VM) (*bridge, error) {
	b := vm.State[bridge](machine)
	b.once.Do(func() {
		s := machine.NativeCode().(*support)
		s.used.Store(true)
		b.vm, b.ownsProcess = machine, s.ownsProcess
		if err := b.open(); err != nil {
			b.failed = class.Errorf("UnsatisfiedLinkError", "Tenure cannot set up calls of native code: %v", err)
		}
	})
	return b, b.failed
}

func (b *bridge) open() error {
	b.envs.Store(new([]*env))
	b.copies = new(sync.Pool)
	if err := process.join(b); err != nil {
		return err
	}
	if !b.ownsProcess {
		go b.dismissAttached()
	}
	return nil
}

// newTable returns a table of C functions, after some that are reserved.
func newTable[F any](reserved int, list []F, handler func(F) func(*cabi.Frame)) (uint64, error) {
	addresses := make([]uint64, reserved)
	for _, f := range list {
		address, err := cabi.NewCallback(handler(f))
		if err != nil {
			return 0, err
		}
		addresses = append(addresses, address)
	}
	return newWords(addresses...)
}

// newWords returns a copy in C's memory.
func newWords(words ...uint64) (uint64, error) {
	address, err := allocate(8 * len(words))
	if err == nil {
		copy(cabi.Slice[uint64](address, len(words)), words)
	}
	return address, err
}

func allocate(n int) (uint64, error) {
	if address := cabi.Allocate(n); address != 0 {
		return address, nil
	}
	return 0, class.Errorf("OutOfMemoryError", "Unable to allocate %d bytes for native code", n)
}

// Close implements [io.Closer], for when the VM has halted. Go ends a process without C's exit.
func (b *bridge) Close() error {
	if b.ownsProcess {
		cabi.RunExitHandlers()
	}
	cabi.Flush()
	if b.ownsProcess { // C's threads stop at their next call
		return nil
	}
	for address := range b.upcalls.Range {
		cabi.MuteCallback(address.(uint64))
	}
	b.upcalls.Clear()
	process.leave(b)
	return nil
}
