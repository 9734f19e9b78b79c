package jit

import (
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// The thread that makes a method hot parses it, since that reads the heap. A goroutine does the
// rest, while the thread goes on interpreting.
//
// When the code takes over decides which objects are allocated, so that must not depend on
// the goroutine's speed. Each thread has a clock that counts its work: what it interprets, its calls
// and trips, and the classes that it loads. A job is due a number of ticks later that stands for its cost.
// If it is late the thread waits, or does it itself, and pauses go on meanwhile; unless other threads
// are making methods hot too, since then the run would not repeat anyway.

const (
	// Handing a smaller job over takes about as long as doing it.
	leastHandedOver     = 60
	ticksPerJob         = 200
	ticksPerInstruction = 3
	// A job whose thread has stopped interpreting is finished by another, once that has looked so often.
	orphanLooks = 1024
)

// A worker runs jobs in the order given, on a goroutine that ends when there are none.
type worker struct {
	mu      sync.Mutex
	queue   []func()
	running bool
	busy    sync.WaitGroup
}

func (w *worker) add(work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.queue = append(w.queue, work); !w.running {
		w.running = true
		w.busy.Go(func() {
			for work := w.next(); work != nil; work = w.next() {
				work()
			}
		})
	}
}

func (w *worker) next() (work func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running = len(w.queue) > 0; w.running {
		work = w.queue[0]
		w.queue = slices.Delete(w.queue, 0, 1)
	}
	return work
}

// stop drops what has not begun, and waits for the rest.
func (w *worker) stop() {
	w.mu.Lock()
	w.queue = nil
	w.mu.Unlock()
	w.busy.Wait()
}

// submit hands a parsed job to the worker. The lock must be held.
func (c *Compiler) submit(s *vm.Stack, j *job) {
	j.owner, j.due, j.done = s, s.Ticks, make(chan struct{})
	for _, earlier := range c.pending {
		if earlier.owner == s {
			j.due = max(j.due, earlier.due)
		} else if !earlier.isDone() {
			j.shared = true
		}
	}
	j.due += ticksPerJob + int64(j.unit.parsed*ticksPerInstruction)
	c.pending = append(c.pending, j)
	c.anyPending.Store(true)
	c.worker.add(func() { c.work(j) })
}

// work assembles a job, unless another goroutine has begun to.
func (c *Compiler) work(j *job) {
	if j.begun.CompareAndSwap(false, true) {
		c.assemble(j)
		close(j.done)
	}
}

func (j *job) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// isPending reports whether code is on its way. A thread that wants another's takes it as soon as it is ready.
func (c *Compiler) isPending(s *vm.Stack, m *method, start int) bool {
	j := m.jobs[start]
	if j != nil && j.owner != s {
		if j.shared = true; j.isDone() {
			c.finish(j)
		}
	}
	return j != nil
}

// Tick implements [vm.Compiler].
func (c *Compiler) Tick(s *vm.Stack, instructions int) {
	s.Ticks += int64(instructions)
	for c.anyPending.Load() && c.mu.TryLock() {
		late := c.finishDue(s)
		c.mu.Unlock()
		if late == nil {
			return
		}
		s.Thread.Blocking(func() {
			c.work(late) // the goroutine may have no processor
			<-late.done
		})
	}
}

// finishDue finishes the jobs whose time has come, and returns one that the thread must wait for, or nil.
func (c *Compiler) finishDue(s *vm.Stack) *job {
	for i := 0; i < len(c.pending); i++ {
		j := c.pending[i]
		if j.owner != s {
			j.looks++
		}
		switch due := j.owner == s && j.due <= s.Ticks; {
		case !due && j.looks < orphanLooks:
		case j.isDone():
			c.finish(j)
			i--
		case due && !j.shared:
			return j
		}
	}
	return nil
}
