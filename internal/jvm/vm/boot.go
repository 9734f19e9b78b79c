package vm

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tenure/tenure/internal/jvm/library"
)

// boot brings the class library up on the main thread, in the order that it expects.
func (t *Thread) boot() error {
	initialize := func(names ...string) func() error {
		return func() error {
			for _, name := range names {
				if _, err := t.Loading.InitializedClass(name); err != nil {
					return err
				}
			}
			return nil
		}
	}
	phase := func(name string) func() error {
		return func() error {
			_, err := t.CallLibrary("java/lang/System", name)
			return err
		}
	}
	for _, step := range []func() error{
		t.loadKnown,
		t.chooseCoding,
		initialize("java/lang/System", "java/lang/Class"),
		t.adoptMainThread,
		initialize("java/lang/Module"),
		t.describeMachine,
		initialize("java/lang/reflect/Method", "java/lang/ref/Finalizer"),
		phase("initPhase1"),
		// The VM throws these where it could not load or initialise them.
		initialize("java/lang/NullPointerException", "java/lang/ClassCastException", "java/lang/ArrayStoreException",
			"java/lang/ArithmeticException", "java/lang/StackOverflowError", "java/lang/IllegalMonitorStateException",
			"java/lang/IllegalArgumentException"),
		t.preallocateErrors,
		initialize("java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName", "java/lang/invoke/MemberName", handleNatives),
		t.bootModules,
		phase("initPhase3"),
	} {
		if err := step(); err != nil {
			return t.bootFailure(err)
		}
		t.Release(1)
	}
	t.finishBoot()
	close(t.vm.threads.ready)
	return nil
}

// Booted reports whether the class library is up.
func (vm *VM) Booted() bool { return vm.threads.booted.Load() }

func (t *Thread) adoptMainThread() error {
	const group = "java/lang/ThreadGroup"
	system, err := t.Construct(group, "()V")
	if err != nil {
		return err
	}
	name, err := t.NewString("main")
	if err != nil {
		return err
	}
	// Where there is a security manager to ask, a private constructor skips it.
	const parentAndName = "Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
	descriptor, args := "(Ljava/lang/Void;"+parentAndName, []Value{Null.Value(), system.Value(), name.Value()}
	if t.ClassOf(system).DeclaredMethod("<init>", descriptor) == nil {
		descriptor, args = "("+parentAndName, args[1:]
	}
	main, err := t.Construct(group, descriptor, args...)
	if err != nil {
		return err
	}
	groups := &t.vm.threads.groups
	groups.system, groups.main = t.NewGlobal(system, "the system thread group"), t.NewGlobal(main, "the main thread group")
	return t.adopt("main", groups.main)
}

// describeMachine overwrites the zeros that UnsafeConstants starts with.
func (t *Thread) describeMachine() error {
	c, err := t.Loading.InitializedClass("jdk/internal/misc/UnsafeConstants")
	if err != nil {
		return err
	}
	t.Set(Null, c.LibraryField(library.AddressSize), Int(8))
	t.Set(Null, c.LibraryField(library.PageSize), Int(os.Getpagesize()))
	t.Set(Null, c.LibraryField(library.UnalignedAccess), Bool(true))
	return nil
}

func (t *Thread) bootModules() error {
	status, err := t.CallLibrary("java/lang/System", "initPhase2", Bool(false), Bool(false))
	if err == nil && status.Int() != 0 {
		return t.Halt(1) // the library has said why
	}
	return err
}

// bootFailure turns a Java exception into text, since Java may be unable to print it.
func (t *Thread) bootFailure(err error) error {
	throwable, err := t.Catch(err)
	if err != nil {
		return err
	}
	var text strings.Builder
	const mostCauses = 8
	for range mostCauses {
		text.WriteString(t.Describe(throwable))
		frames, _ := t.Walker.Backtrace(t.Get(throwable, t.vm.known.throwableBacktrace).Handle())
		for _, f := range frames {
			fmt.Fprintf(&text, "\n\tat %s", f)
		}
		cause := t.Get(throwable, t.vm.known.throwableCause).Handle()
		if cause == Null || t.Same(cause, throwable) {
			break
		}
		text.WriteString("\nCaused by: ")
		throwable = cause
	}
	return errors.New(text.String())
}
