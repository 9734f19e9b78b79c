// Package jvmtest gives tests a booted VM, to drive from Go or from a class of checks.
//
// Invariant: a VM is closed when its test ends.
package jvmtest

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/vm"
)

//go:embed Check.java
var checkSource []byte

// Boot starts a small VM that only interprets. Each of the changes may alter its configuration.
func Boot(t *testing.T, changes ...func(*vm.Config)) *vm.VM {
	t.Helper()
	cfg := vm.Config{JavaHome: classtest.Home(t), Heap: world.DefaultConfig(), Streams: vm.Streams{Stdout: os.Stdout, Stderr: os.Stderr}}
	cfg.Heap.InitialHeapSize, cfg.Heap.MaxHeapSize = 32<<20, 32<<20
	for _, change := range changes {
		change(&cfg)
	}
	machine, err := jvm.New(cfg, jit.Config{Interpret: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		machine.Stop()
		if err := machine.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := machine.Boot(); err != nil {
		t.Fatal(err)
	}
	return machine
}

// Do runs work as a Java thread, and fails the test if it returns an error or an exception.
func Do(t *testing.T, machine *vm.VM, work func(*vm.Thread) error) {
	t.Helper()
	err := machine.Enter(t.Context(), func(th *vm.Thread) error {
		err := work(th)
		if err == nil {
			return nil
		}
		thrown, err := th.Catch(err)
		if err != nil {
			return err
		}
		_, err = th.CallMethod(thrown, "printStackTrace()V")
		return errors.Join(errors.New(th.Describe(thrown)), err)
	})
	if err == vm.ErrHalted {
		_, fault := machine.Outcome()
		err = errors.Join(err, fault)
	}
	if err != nil {
		t.Error(err)
	}
}

// Must returns a result. It panics on an error, which the VM reports as a fault.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// Checks runs each public method of testdata/Checks.java as a subtest. The methods
// are static, and fail by throwing, as those of Check.java do. Collections are
// frequent, so that objects move under the natives.
func Checks(t *testing.T) {
	t.Helper()
	scratch := t.TempDir()
	helper := filepath.Join(scratch, "Check.java")
	if err := os.WriteFile(helper, checkSource, 0o600); err != nil {
		t.Fatal(err)
	}
	classes := classtest.Compile(t, "testdata/Checks.java", "-parameters", helper)
	file, err := classfile.Parse(classtest.Read(t, classes, "Checks"), classfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	machine := Boot(t, func(cfg *vm.Config) {
		cfg.Library.Properties = []vm.Property{{Key: "java.class.path", Value: classes}, {Key: "scratch", Value: scratch}}
		cfg.Heap.StressGC, cfg.Library.PreferUTF8 = 2003, true
	})
	found := false
	for i := range file.Methods {
		if m := &file.Methods[i]; m.Flags.Has(classfile.Public) {
			found = true
			t.Run(m.Name, func(t *testing.T) { Do(t, machine, func(th *vm.Thread) error { return callCheck(th, m.Name) }) })
		}
	}
	if !found {
		t.Error("there are no checks")
	}
}

func callCheck(th *vm.Thread, name string) error {
	loader, err := th.CallLibrary("java/lang/ClassLoader", "getSystemClassLoader")
	if err != nil {
		return err
	}
	c, err := th.Loading.LoadClass(th.Loading.LoaderOf(loader.Handle()), "Checks")
	if err == nil {
		err = th.Linking.Initialize(c)
	}
	if err != nil {
		return err
	}
	_, err = th.Call(c.MethodNamed(name))
	return err
}
