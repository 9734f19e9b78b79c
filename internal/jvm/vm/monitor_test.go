package vm_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// together runs work on several threads, and returns when all have ended.
func together(th *vm.Thread, n int, work func(other *vm.Thread, number int)) {
	ended := make(chan struct{}, n)
	for number := range n {
		check(th.StartService("worker", func(other *vm.Thread) error {
			work(other, number)
			ended <- struct{}{}
			return nil
		}))
	}
	for range n {
		check(th.Await(ended))
	}
}

func TestMonitorsExcludeWhileObjectsMove(t *testing.T) {
	const threads, rounds = 4, 300
	var inside, overlaps, entries atomic.Int32
	onMainThread(t, func(th *vm.Thread) {
		shared := th.NewGlobal(must(th.New(th.VM().ObjectClass())), "test")
		together(th, threads, func(other *vm.Thread, number int) {
			lock, random := other.Local(shared), rand.New(rand.NewPCG(uint64(number), 0))
			for range rounds {
				depth := 1 + random.IntN(3)
				for range depth {
					check(other.Monitors.Lock(lock))
				}
				if entries.Add(1); inside.Add(1) != 1 {
					overlaps.Add(1)
				}
				if other.Blocking(runtime.Gosched); random.IntN(60) == 0 {
					other.Collect(world.CauseExplicit)
				}
				inside.Add(-1)
				for range depth {
					check(other.Monitors.Unlock(lock))
				}
			}
			if other.Monitors.HoldsLock(lock) || other.Monitors.Unlock(lock) == nil {
				t.Error("a thread can unlock more often than it locked")
			}
		})
	})
	if overlaps.Load() != 0 || entries.Load() != threads*rounds {
		t.Errorf("%d of %d entries overlapped with another", overlaps.Load(), entries.Load())
	}
}

func TestWaitGivesUpEveryEntryAndTakesThemBack(t *testing.T) {
	const threads, rounds = 3, 50
	var order []int // guarded by the monitor
	onMainThread(t, func(th *vm.Thread) {
		shared := th.NewGlobal(must(th.New(th.VM().ObjectClass())), "test")
		together(th, threads, func(other *vm.Thread, number int) {
			lock, monitors := other.Local(shared), &other.Monitors
			check(errors.Join(monitors.Lock(lock), monitors.Lock(lock)))
			for range rounds {
				for len(order)%threads != number {
					check(monitors.Wait(lock, vm.Forever))
				}
				order = append(order, number)
				check(monitors.Notify(lock, true))
			}
			check(errors.Join(monitors.Unlock(lock), monitors.Unlock(lock)))
		})
	})
	if want := slices.Repeat([]int{0, 1, 2}, rounds); !slices.Equal(order, want) {
		t.Errorf("the threads took turns as %v", order)
	}
}
