package tenure_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/heap"
)

// timesOut calls a method of Guarded that does not return.
func timesOut(ctx context.Context, t *testing.T, vm *tenure.VM, method string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	if _, err := vm.Call(ctx, "Guarded", method); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%s: error = %v, want the context's", method, err)
	}
}

// cancelHolding cancels a method of Guarded once that has said that it holds something.
func cancelHolding(ctx context.Context, t *testing.T, vm *tenure.VM, method string) {
	t.Helper()
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for holding, err := any(false), error(nil); holding == false && err == nil; time.Sleep(time.Millisecond) {
			holding, err = vm.Get(t.Context(), "Guarded", "holding")
		}
	}()
	if _, err := vm.Call(ctx, "Guarded", method); !errors.Is(err, context.Canceled) {
		t.Errorf("%s: error = %v, want the context's", method, err)
	}
}

// warm returns a VM whose next call of Guarded starts at once.
func warm(t *testing.T) *tenure.VM {
	vm := boot(t, tenure.Config{})
	must(vm.Call(t.Context(), "Guarded", "whole"))
	return vm
}

func TestCancelRunsFinallyBlocks(t *testing.T) {
	vm := warm(t)
	for _, method := range []string{"spinLocked", "recurseLocked", "backtrack", "waitOn"} {
		timesOut(t.Context(), t, vm, method)
		if whole, err := vm.Call(t.Context(), "Guarded", "whole"); whole != true {
			t.Fatalf("after %s: %v, %v", method, whole, err)
		}
	}
}

func TestCancelLeavesALocksQueue(t *testing.T) {
	vm := warm(t)
	equal(t, vm.Do(t.Context(), func(ctx context.Context) error {
		lock := must(tenure.As[*tenure.Object](vm.Get(ctx, "Guarded", "lock")))
		must(lock.Call(ctx, "lock"))
		timesOut(t.Context(), t, vm, "queue")
		return second(lock.Call(ctx, "unlock"))
	}), nil)
	equal(t, must(vm.Call(t.Context(), "Guarded", "whole")), true)
}

func TestCancelEndsAVMThatItBreaks(t *testing.T) {
	for method, want := range map[string]string{
		"forgetLock":    "left a java.util.concurrent.locks.ReentrantLock locked",
		"sleepLocked":   "left a java.util.concurrent.locks.ReentrantLock locked",
		"spinInFinally": "after a grace of 100ms, and stood at Guarded.spinInFinally",
	} {
		vm := warm(t)
		cancelHolding(t.Context(), t, vm, method)
		_, err := vm.Call(t.Context(), "Guarded", "whole")
		if expectError(t, err, want); !errors.Is(err, tenure.ErrBroken) || !errors.Is(vm.Err(), tenure.ErrBroken) {
			t.Errorf("%v or %v is not ErrBroken", err, vm.Err())
		}
	}
}

func TestGrace(t *testing.T) {
	vm := boot(t, tenure.Config{Grace: 30 * time.Millisecond})
	must(vm.Call(t.Context(), "Guarded", "whole"))
	cancelHolding(t.Context(), t, vm, "spinInFinally")
	expectError(t, vm.Err(), "after a grace of 30ms")
}

func TestCancelLetsAnInitializerRunAgain(t *testing.T) {
	vm := warm(t)
	cancelHolding(t.Context(), t, vm, "wake")
	equal(t, vm.Set(t.Context(), "Guarded", "drowsy", false), nil)
	equal(t, must(vm.Call(t.Context(), "Guarded", "wake")), int32(1))
}

func TestCancelOutlastsAnInitializerThatSwallowsIt(t *testing.T) {
	vm := warm(t)
	cancelHolding(t.Context(), t, vm, "probeThenSpin")
	equal(t, vm.Err(), nil)
}

func TestDoWithinDo(t *testing.T) {
	vm := warm(t)
	equal(t, vm.Do(t.Context(), func(ctx context.Context) error {
		expectError(t, vm.Do(tenure.WithBudget(ctx, 1<<20), func(ctx context.Context) error {
			must(vm.Call(ctx, "Guarded", "allocate", 900))
			return second(vm.Call(ctx, "Guarded", "allocate", 900))
		}), "budget")
		must(vm.Call(ctx, "Guarded", "allocate", 2000))
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		equal(t, vm.Do(ctx, func(ctx context.Context) error {
			lock := must(tenure.As[*tenure.Object](vm.Get(ctx, "Guarded", "lock")))
			must(lock.Call(ctx, "lock"))
			cancel()
			return second(lock.Call(ctx, "unlock"))
		}), context.Canceled)
		return nil
	}), nil)
	expectError(t, vm.Err(), "ReentrantLock locked")
}

func TestDecodingEnds(t *testing.T) {
	var all any
	doubled := func(heap uint64) *tenure.Object {
		return must(tenure.As[*tenure.Object](boot(t, tenure.Config{MaxHeap: heap}).Call(t.Context(), "Guarded", "doubled", 28)))
	}
	expectError(t, doubled(4<<20).Decode(t.Context(), &all), "share so much")
	huge := doubled(1 << 30)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	equal(t, huge.Decode(ctx, &all), context.DeadlineExceeded)
	equal(t, must(huge.Call(t.Context(), "size")), int32(2))
}

func TestNativesReleaseWhatCollectionsHold(t *testing.T) {
	var seen []*tenure.Object
	vm := boot(t, tenure.Config{Natives: map[string]any{"Guarded.take": func(list []*tenure.Object, m map[any]any) {
		for key, value := range m {
			seen = append(list, key.(*tenure.Object), value.(*tenure.Object))
		}
	}}})
	must(vm.Call(t.Context(), "Guarded", "give"))
	equal(t, len(seen), 3)
	for _, o := range seen {
		expectError(t, second(o.Call(t.Context(), "hashCode")), "released")
	}
}

// In a new VM, the deadline falls within the initializers that a queue's first wait runs.
func TestCancelAtAnyMoment(t *testing.T) {
	for _, after := range []time.Duration{200 * time.Microsecond, time.Millisecond, 3 * time.Millisecond} {
		vm := boot(t, tenure.Config{})
		expect(t, vm, int32(3), "add", 1, 2)
		for _, method := range []string{"take", "await", "chatter"} {
			cancelled(t, vm, method, after)
			expect(t, vm, "yes", "stillWorks")
		}
	}
}

func TestPoolReplacesWhatHasEnded(t *testing.T) {
	var prepared atomic.Int32
	pool := must(tenure.NewPool(t.Context(), 1, tenure.Config{ClassPath: []string{classes}}, func(ctx context.Context, vm *tenure.VM) error {
		if prepared.Add(1) == 3 {
			return os.ErrExist
		}
		return second(vm.Call(ctx, "Guarded", "whole"))
	}))
	whole := func(ctx context.Context, vm *tenure.VM) error { return second(vm.Call(ctx, "Guarded", "whole")) }
	equal(t, pool.Do(t.Context(), func(ctx context.Context, vm *tenure.VM) error {
		cancelHolding(ctx, t, vm, "forgetLock")
		return nil
	}), nil)
	equal(t, pool.Do(t.Context(), whole), nil)
	expectError(t, pool.Do(t.Context(), func(ctx context.Context, vm *tenure.VM) error {
		return second(vm.Call(ctx, "java.lang.System", "exit", 3))
	}), "status 3")
	expectError(t, pool.Do(t.Context(), whole), os.ErrExist.Error())
	equal(t, pool.Do(t.Context(), whole), nil)
	equal(t, prepared.Load(), int32(4))

	closed := make(chan error)
	equal(t, pool.Do(t.Context(), func(ctx context.Context, vm *tenure.VM) error {
		go func() { closed <- pool.Close() }()
		if _, err := vm.Call(context.WithoutCancel(ctx), "Guest", "spin"); err != tenure.ErrClosed {
			return errors.Join(errors.New("the call outlived the pool"), err)
		}
		return nil
	}), nil)
	equal(t, <-closed, nil)
	equal(t, pool.Do(t.Context(), whole), tenure.ErrClosed)
}

func TestBudget(t *testing.T) {
	for _, collector := range append(heap.Collectors(), "epsilon") {
		t.Run(collector, func(t *testing.T) {
			vm, ctx := boot(t, tenure.Config{Collector: collector, Budget: 1 << 20}), t.Context()
			allocate := func(ctx context.Context, kilobytes int) error {
				return second(vm.Call(ctx, "Guarded", "allocate", kilobytes))
			}
			const exceeded = "OutOfMemoryError: the call has exceeded its budget of 1048576 bytes"
			equal(t, allocate(ctx, 0), nil)
			equal(t, errors.Join(allocate(ctx, 900), allocate(ctx, 900), allocate(tenure.WithBudget(ctx, 0), 3000)), nil)
			expectError(t, allocate(ctx, 1100), exceeded)
			expectError(t, second(vm.Call(ctx, "Guest", "allocate")), exceeded)
			expectError(t, allocate(tenure.WithBudget(ctx, 100_000), 200), "budget of 100000 bytes")
			expectError(t, vm.Do(ctx, func(ctx context.Context) error {
				equal(t, allocate(ctx, 900), nil)
				return allocate(ctx, 900)
			}), exceeded)
			_, _ = vm.Call(ctx, "Guarded", "overdrawThenInitialize")
			equal(t, must(vm.Get(ctx, "Guarded$Named", "length")), int32(55))
			_, _ = vm.Call(ctx, "Guarded", "initialize") // whether or not it is refused, the class must not fail
			equal(t, must(vm.Call(ctx, "Guarded", "initialize")), int32(2000))
		})
	}
}

// Left alone, the collectors that do not move objects take from 15 s to minutes to refuse this call.
func TestThrashingEndsTheCallThatCausesIt(t *testing.T) {
	for _, collector := range heap.Collectors() {
		t.Run(collector, func(t *testing.T) {
			vm := boot(t, tenure.Config{Collector: collector, MaxHeap: 16 << 20})
			hoarded := make(chan error)
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			go func() { hoarded <- second(vm.Call(ctx, "Guarded", "hoard")) }()
			for {
				select {
				case err := <-hoarded:
					expectError(t, err, "OutOfMemoryError")
					t.Logf("%v, after %+v", err, vm.Stats())
					return
				case <-time.After(time.Millisecond):
					if _, err := vm.Call(t.Context(), "Guarded", "allocate", 20); err != nil {
						t.Errorf("a healthy call: %v", err)
					}
				}
			}
		})
	}
}

// The worker has allocated far more than the hoarder, but before the heap began to grow.
func TestThrashingSparesALongDo(t *testing.T) {
	vm := boot(t, tenure.Config{Collector: "marksweep", MaxHeap: 16 << 20})
	equal(t, vm.Do(t.Context(), func(ctx context.Context) error {
		must(vm.Call(ctx, "Guarded", "allocate", 1<<20))
		expectError(t, second(vm.Call(t.Context(), "Guarded", "hoard")), "the call has filled the heap")
		return second(vm.Call(ctx, "Guarded", "allocate", 100))
	}), nil)
}

func TestAllowThrashing(t *testing.T) {
	vm := boot(t, tenure.Config{Collector: "marksweep", MaxHeap: 4 << 20, AllowThrashing: true})
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := vm.Call(ctx, "Guarded", "hoard"); err == nil || strings.Contains(err.Error(), "the call has filled the heap") {
		t.Errorf("error = %v, want the heap's own or the context's", err)
	}
}
