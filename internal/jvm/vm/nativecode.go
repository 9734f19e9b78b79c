package vm

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// NativeCode runs C for a VM. A thread in C is blocked, and a call back from there is
// [Thread.Running].
type NativeCode interface {
	// Natives are those of the JDK that lead to C. They come before the built-in ones.
	Natives
	// Link finds a native method in the libraries of its loader, or returns nil.
	Link(t *Thread, m *class.Method) (*Native, error)
	// Downcall returns what MethodHandle.linkToNative stands for, with a descriptor.
	Downcall(t *Thread, descriptor string) (*class.Method, error)
	// SharesProcess reports whether the VM is the whole program, and has run C.
	SharesProcess() bool
}

// NativeCode returns the VM's means to run C, or nil if it has none.
func (vm *VM) NativeCode() NativeCode { return vm.config.NativeCode }

// A Tie holds a thread to one of the system's, from its first call of C.
type Tie interface {
	// Untie is called on the running thread when its goroutine lets go of it: for good,
	// or because the host's call is over.
	Untie(ending bool)
}

func (t *Thread) untie(ending bool) {
	t.meter.untie()
	if tie := t.Tie; tie != nil {
		t.Tie = nil
		tie.Untie(ending)
	}
}

// libraryNative returns the Go code for a method of the JDK, or nil.
func (vm *VM) libraryNative(m *class.Method) *Native {
	if code := vm.config.NativeCode; code != nil && m.Flags.Has(classfile.Native) {
		if n := code.Lookup(m); n != nil {
			return n
		}
	}
	return vm.parts.Natives.Lookup(m)
}

// linkNative looks for a native method that has no code. A miss is not remembered,
// since a library may yet be loaded.
func (t *Thread) linkNative(m *class.Method) (*body, error) {
	if code := t.vm.config.NativeCode; code != nil {
		defer t.Release(t.Mark())
		defer t.restoreSite(t.suspendSite())
		n, err := code.Link(t, m)
		if plain := t.vm.Unprefixed(m); n == nil && err == nil && plain != nil {
			n, err = code.Link(t, plain)
		}
		if err != nil {
			return nil, err
		} else if n != nil {
			t.vm.Bind(m, n)
		}
	}
	return t.vm.bodyOf(m.Latest()), nil
}

// Unbind undoes [VM.Bind], so that the method is looked for again at its next call.
func (vm *VM) Unbind(m *class.Method) { vm.bodySlot(m.Latest()).Store(nil) }

// Running is the inverse of [Thread.Blocking], and may come within it. The handles
// that f makes end with it.
func (t *Thread) Running(f func()) {
	t.stack.Mutator.Unblock()
	t.obeySuspension()
	mark := t.Mark()
	f()
	t.Release(mark)
	t.rest()
	t.stack.Mutator.Block()
}

// Depth returns how many calls from Go into Java are in progress.
func (t *Thread) Depth() int { return len(t.stack.upcalls) }

// Fail halts the VM after a Go panic on the thread, and leaves that blocked.
func (t *Thread) Fail(cause any) {
	t.vm.halt(0, t.fault(cause))
	t.stack.Mutator.Block()
}

// Halted reports whether the VM has stopped.
func (vm *VM) Halted() bool { return vm.halted.Load() }

// Attach makes a Java thread for a thread of C's, and leaves it blocked. With no
// name it gets the library's next, and with no group the main one.
func (vm *VM) Attach(name string, group NativeRef, daemon bool) (t *Thread, err error) {
	vm.pool.mu.Lock() // so that Close cannot miss it
	if err = ErrHalted; !vm.halted.Load() {
		t, err = vm.newThread(0, daemon)
	}
	if vm.pool.mu.Unlock(); err != nil {
		return nil, err
	}
	t.Running(func() {
		within := vm.threads.groups.main
		if h, _ := t.Refs.Get(group); h != Null && t.ClassOf(h).Extends("java/lang/ThreadGroup") {
			within = t.NewGlobal(h, "the group of a thread that is attaching")
			defer within.Release()
		}
		if err = t.adopt(name, within); err == nil {
			t.SetField(t.ThreadState(t.Object(t)), library.ThreadDaemon, Bool(daemon))
		}
	})
	if err != nil {
		t.retire()
		return nil, err
	}
	return t, nil
}

// Detach ends a blocked thread that [VM.Attach] made. An exception that is pending is uncaught.
func (t *Thread) Detach() {
	if !t.vm.halted.Load() {
		t.Running(func() { _ = t.exit(t.Refs.ThrowPending()) }) // it fails only if the VM halts
	}
	t.retire()
}

// NewStringOfChars makes a String from UTF-16.
func (t *Thread) NewStringOfChars(chars []uint16) (Handle, error) {
	return t.newString(textOfChars(slices.Clone(chars), !t.vm.config.Classes.NoCompactStrings))
}
