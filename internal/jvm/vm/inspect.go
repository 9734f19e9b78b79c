package vm

import (
	"cmp"
	"errors"

	"github.com/tenure/tenure/internal/jvm/library"
)

// Inspect waits for the VM to boot, and runs work on the calling goroutine as a
// daemon thread. That has no java.lang.Thread, so it takes no room in the heap
// and Java does not see it; nor can it call Java, except in [Thread.AsService].
// A Java exception comes back as its text.
func (vm *VM) Inspect(work func(*Thread) error) error {
	select {
	case <-vm.threads.ready:
	case <-vm.done:
		return ErrHalted
	}
	t, err := vm.addThread(defaultStackSize, true) // even in a program that has all the threads it may
	if err != nil {
		return err
	}
	result := ErrHalted // unless the work returns
	t.drive(func() error {
		if result = work(t); result != nil {
			thrown, err := t.Catch(result)
			if result = err; err == nil {
				result = errors.New(t.Describe(thrown))
			}
		}
		return nil
	})
	return result
}

// AsService makes a thread of [VM.Inspect] a Java thread of the system group
// while work runs, which must be the last thing that it does.
func (t *Thread) AsService(name string, work func() error) error {
	if err := t.adoptService(name); err != nil {
		return err
	}
	thrown, failure := Null, work()
	if failure != nil {
		thrown, failure = t.Catch(failure)
	}
	if err := cmp.Or(failure, t.exit(nil)); err != nil || thrown == Null {
		return err
	}
	return t.Throw(thrown)
}

func (t *Thread) adoptService(name string) error {
	if err := t.adopt(name, t.vm.threads.groups.system); err != nil {
		return err
	}
	const servicePriority = 9
	t.SetField(t.ThreadState(t.Object(t)), library.ThreadDaemon, Bool(true))
	_, err := t.CallMethod(t.Object(t), "setPriority(I)V", Int(servicePriority))
	return err
}
