package world_test

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
)

func join(w *world.World) *world.Thread {
	t := new(world.Thread)
	w.Join(t)
	return t
}

func TestNoThreadRunsDuringAPause(t *testing.T) {
	w := world.New(world.DefaultConfig(), nil, nil)
	var inHeap, stoppers, pauses atomic.Int32
	var threads sync.WaitGroup
	for seed := range uint64(6) {
		threads.Go(func() {
			random, thread := rand.New(rand.NewPCG(seed, 0)), join(w)
			thread.Unblock()
			defer thread.Leave()
			for range 1000 {
				inHeap.Add(1)
				runtime.Gosched()
				if stoppers.Load() != 0 {
					t.Error("a thread runs during a pause")
				}
				inHeap.Add(-1)
				switch random.IntN(8) {
				case 0:
					thread.TryStop(func() {
						if stoppers.Add(1) != 1 || inHeap.Load() != 0 {
							t.Error("a pause began while another thread ran")
						}
						runtime.Gosched()
						pauses.Add(1)
						stoppers.Add(-1)
					})
				case 1:
					thread.Block()
					runtime.Gosched()
					thread.Unblock()
				default:
					thread.Poll()
				}
			}
		})
	}
	threads.Wait()
	if pauses.Load() == 0 {
		t.Error("there was no pause")
	}
}

func TestPausesNestAndOnlyTheOutermostResumes(t *testing.T) {
	w := world.New(world.DefaultConfig(), nil, nil)
	stopper, blocked := join(w), join(w)
	stopper.Unblock()
	resumed := make(chan struct{})
	stopper.TryStop(func() {
		go func() {
			blocked.Unblock()
			close(resumed)
		}()
		if !stopper.TryStop(stopper.Poll) || !stopper.HasStopped() || blocked.HasStopped() {
			t.Error("the stopper lost its pause")
		}
		select {
		case <-resumed:
			t.Error("a thread was unblocked during the pause")
		case <-time.After(20 * time.Millisecond):
		}
	})
	<-resumed
	if stopper.HasStopped() {
		t.Error("the pause is not over")
	}
}

func TestOfTwoStoppersOneWaitsTheOtherOut(t *testing.T) {
	w := world.New(world.DefaultConfig(), nil, nil)
	both := []*world.Thread{join(w), join(w)}
	for _, thread := range both {
		thread.Unblock()
	}
	var ran, won atomic.Int32
	var done sync.WaitGroup
	for _, thread := range both {
		done.Go(func() {
			defer thread.Leave()
			if thread.TryStop(func() { ran.Add(1) }) {
				won.Add(1)
			} else if ran.Load() == 0 {
				t.Error("the loser went on before the pause")
			}
		})
	}
	if done.Wait(); ran.Load() != 1 || won.Load() != 1 {
		t.Errorf("%d pauses ran and %d were reported, want 1", ran.Load(), won.Load())
	}
}
