package vm_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// onMainThread boots a VM and runs Go code in place of main.
func onMainThread(t *testing.T, main func(*vm.Thread)) {
	t.Helper()
	cfg := vm.Config{JavaHome: classtest.Home(t), Heap: world.DefaultConfig(), Streams: vm.Streams{Stdout: os.Stdout, Stderr: os.Stderr}}
	cfg.Threads.StackSize = 256 << 10
	cfg.Heap.InitialHeapSize, cfg.Heap.MaxHeapSize = 32<<20, 32<<20
	machine, err := jvm.New(cfg, jit.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := machine.Run(func(th *vm.Thread) error { main(th); return th.Halt(0) }); err != nil {
		t.Fatal(err)
	}
}

// check and must panic, which the VM reports as a fault.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// blocked starts a thread that runs prepare, and then wait. It returns when prepare has run.
func blocked(th *vm.Thread, prepare, wait func(*vm.Thread) error) *vm.Thread {
	started := make(chan *vm.Thread, 1)
	check(th.StartService("other", func(other *vm.Thread) error {
		check(prepare(other))
		started <- other
		return wait(other)
	}))
	return must(vm.Receive(th, started))
}

func idle(th *vm.Thread) *vm.Thread {
	return blocked(th, func(*vm.Thread) error { return nil }, func(other *vm.Thread) error { return other.Await(nil) })
}

func newWeak(th *vm.Thread) vm.Handle {
	return must(th.Construct("java/lang/ref/WeakReference", "(Ljava/lang/Object;)V", vm.Null.Value()))
}

// A root takes an object, or chooses its own, and returns a way to read it back.
type root func(th *vm.Thread, object *vm.Handle) (read func() vm.Handle)

func monitorRoot(waiting bool) root {
	return func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
		passed := th.NewGlobal(*object, "test")
		defer passed.Release()
		var lock vm.Handle
		other := blocked(th, func(other *vm.Thread) error {
			lock = other.Local(passed)
			if !waiting {
				defer other.Release(other.Mark() - 1)
			}
			return other.Monitors.Lock(lock)
		}, func(other *vm.Thread) error {
			if waiting {
				return other.Monitors.Wait(lock, vm.Forever)
			}
			return other.Await(nil)
		})
		if waiting { // the lock is free only once the other thread waits
			check(th.Monitors.Lock(*object))
			check(th.Monitors.Unlock(*object))
		}
		return func() (found vm.Handle) {
			th.StopOthers(func() {
				var held []vm.Handle
				if held, found = th.Monitors.Held(other); !waiting {
					found = held[0]
				}
			})
			return found
		}
	}
}

// TestRoots leaves an object to one root, and has a collection move it. The
// root must keep it alive and follow it. Frames, loaders and old objects are
// tested from Java, by the cases gc/RootsIn* and gc/OldToYoung*.
func TestRoots(t *testing.T) {
	for name, hold := range map[string]root{
		"handle of another thread": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			passed, ask, answered := th.NewGlobal(*object, "test"), make(chan struct{}), make(chan *world.Global, 1)
			defer passed.Release()
			var h vm.Handle
			blocked(th, func(other *vm.Thread) error { h = other.Local(passed); return nil }, func(other *vm.Thread) error {
				check(other.Await(ask))
				answered <- other.NewGlobal(h, "test")
				return nil
			})
			return func() vm.Handle { close(ask); return th.Local(must(vm.Receive(th, answered))) }
		},
		"global": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			global := th.NewGlobal(*object, "test")
			return func() vm.Handle { return th.Local(global) }
		},
		"static field": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			field := must(th.Loading.InitializedClass("java/util/HashSet")).FindField("PRESENT", "Ljava/lang/Object;")
			th.Set(vm.Null, field, object.Value())
			return func() vm.Handle { return th.Get(vm.Null, field).Handle() }
		},
		"resolved constant": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			index := must(th.AddConstant(th.VM().ObjectClass(), *object))
			return func() vm.Handle { return th.Linking.ConstantAt(th.VM().ObjectClass(), index) }
		},
		"pending exception": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			thrown := th.Throw(*object)
			return func() vm.Handle { return must(th.Catch(thrown)) }
		},
		"scoped values": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			th.WithLeaf(func(l vm.Leaf) { *l.ScopedValues() = l.Ref(*object) })
			return func() (h vm.Handle) {
				th.WithLeaf(func(l vm.Leaf) { h = l.Handle(*l.ScopedValues()) })
				return h
			}
		},
		"Thread object": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			other := idle(th)
			*object = th.Object(other)
			return func() vm.Handle { return th.Object(other) }
		},
		"exception that stops a thread": func(th *vm.Thread, object *vm.Handle) func() vm.Handle {
			other := idle(th)
			check(th.Stop(th.Object(other), *object))
			return func() vm.Handle { return th.StopOf(other) }
		},
		"held monitor":    monitorRoot(false),
		"awaited monitor": monitorRoot(true),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onMainThread(t, func(th *vm.Thread) {
				watch, control := newWeak(th), newWeak(th)
				mark := th.Mark()
				th.SetField(control, library.Referent, must(th.Construct("java/lang/Error", "()V")).Value())
				object := must(th.Construct("java/lang/Error", "()V"))
				read := hold(th, &object)
				th.SetField(watch, library.Referent, object.Value())
				th.Release(mark)

				th.Collect(world.CauseExplicit)
				switch kept := th.Field(watch, library.Referent).Handle(); {
				case th.Field(control, library.Referent).Handle() != vm.Null:
					t.Error("an object without a root survived, so this test shows nothing")
				case kept == vm.Null:
					t.Error("the object was freed")
				case !th.Same(read(), kept):
					t.Error("the root did not follow the object")
				}
			})
		})
	}
}

func TestRunningMethodKeepsItsClass(t *testing.T) {
	code := classtest.Code(0, 0, classtest.Parts{bytecode.Invokestatic, classtest.Ref("java/lang/System gc ()V"), bytecode.Return}, nil)
	source := classtest.Class{Major: 61, Name: "Guest", Super: "java/lang/Object", Methods: []classtest.Member{
		{Flags: classfile.Static, Name: "collect", Descriptor: "()V", Attributes: []classtest.Attribute{code}},
	}}
	onMainThread(t, func(th *vm.Thread) {
		watch, mark := newWeak(th), th.Mark()
		c := must(th.Loading.DefineClass(vm.Definition{Loader: th.VM().Classes.Boot, Bytes: source.Bytes(), Hidden: true, Weak: true}))
		th.SetField(watch, library.Referent, th.Mirror(c).Value())
		check(th.Linking.Initialize(c))
		th.Release(mark)

		must(th.Call(c.MethodNamed("collect")))
		if th.Field(watch, library.Referent).Handle() == vm.Null {
			t.Error("the class was unloaded while its method ran")
		}
		th.Release(mark)
		if th.Collect(world.CauseExplicit); th.Field(watch, library.Referent).Handle() != vm.Null {
			t.Error("the class outlived its method")
		}
	})
}

func TestThreadsAreLimitedByMemory(t *testing.T) {
	onMainThread(t, func(th *vm.Thread) {
		th.VM().LimitThreads(len(th.VM().Threads()) + 2)
		idle(th)
		idle(th)
		err := th.StartService("one too many", func(*vm.Thread) error { return nil })
		if err == nil || !strings.Contains(err.Error(), "unable to create native thread") {
			t.Errorf("got %v, want an OutOfMemoryError", err)
		}
	})
}
