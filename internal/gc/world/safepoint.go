package world

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/platform/clock"
)

// Safepoints lets one thread stop all the others.
//
// A thread announces that it runs and then looks for a request; a stopper
// announces its request and then looks for running threads. Both use
// sequentially consistent atomics, so at least one sees the other, and the
// common case takes no lock.
//
// A stopper itself puts the threads that waited for it back into the running
// state. Each so makes progress before the next pause, however soon that is.
type Safepoints struct {
	requested atomic.Bool

	mu      sync.Mutex
	stopped sync.Cond // a thread has left the running state
	resumed sync.Cond
	threads []*Thread
	stopper *Thread
	depth   int // of nested stops by the stopper
	closed  bool

	log       PauseLog // may be nil; only the stopper uses it, and the following
	operation string
	lastEnd   time.Time
}

// A PauseLog is told of each stop of the world, by the thread that made it.
type PauseLog interface {
	Stopping(threads int)
	Resuming(Pause)
}

// A Pause is one stop of the world.
type Pause struct {
	Operation                    string // see [Thread.NamePause]
	SinceLast, Reaching, Stopped time.Duration
}

// A Thread is a mutator's part in the protocol. One goroutine drives it at a time.
type Thread struct {
	points  *Safepoints
	running atomic.Bool
	waiting bool // for the end of a pause; guarded by points.mu
	index   int  // in points.threads
}

func (s *Safepoints) init() { s.stopped.L, s.resumed.L = &s.mu, &s.mu }

// Join adds a thread, in the blocked state.
func (s *Safepoints) Join(t *Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.points, t.index = s, len(s.threads)
	s.threads = append(s.threads, t)
}

// Leave removes a running thread.
func (t *Thread) Leave() {
	s := t.points
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.threads) - 1
	s.threads[last].index = t.index
	s.threads[t.index], s.threads[last] = s.threads[last], nil
	s.threads = s.threads[:last]
	t.running.Store(false)
	s.stopped.Signal()
}

// Block leaves the running state: pauses no longer wait for the thread, and it
// must not touch the heap until Unblock.
func (t *Thread) Block() {
	t.running.Store(false)
	if t.points.requested.Load() {
		t.tellStopper()
	}
}

func (t *Thread) tellStopper() {
	t.points.mu.Lock()
	defer t.points.mu.Unlock()
	t.points.stopped.Signal()
}

// Unblock enters the running state, after any pause in progress.
func (t *Thread) Unblock() {
	t.running.Store(true)
	t.Poll()
}

// Poll stops here if a pause is requested.
func (t *Thread) Poll() {
	if t.points.requested.Load() {
		t.park()
	}
}

// PauseWanted reports whether [Thread.Poll] would wait.
func (t *Thread) PauseWanted() bool { return t.points.requested.Load() }

func (t *Thread) park() {
	t.points.mu.Lock()
	defer t.points.mu.Unlock()
	t.waitOutPause()
}

// waitOutPause reports whether there was another thread's pause to wait for.
func (t *Thread) waitOutPause() bool {
	s := t.points
	if s.stopper == nil || s.stopper == t {
		return false
	}
	t.waiting = true
	t.running.Store(false)
	s.stopped.Signal()
	for t.waiting {
		s.resumed.Wait()
	}
	return true
}

// TryStop runs work with every other thread stopped. If another thread asked
// first, it waits that pause out instead and returns false: the caller's reason
// for a pause may have gone. The work may itself call TryStop.
func (t *Thread) TryStop(work func()) bool {
	s := t.points
	s.mu.Lock()
	if t.waitOutPause() {
		s.mu.Unlock()
		return false
	}
	s.stopper = t
	s.depth++
	if s.depth == 1 && s.log != nil {
		s.stopAndLog(t, work)
		return true
	}
	defer s.resume()
	if s.awaitOthers(t) {
		work()
	}
	return true
}

// Close makes every stop that has not begun its work return without it. A heap
// may be closed while a mutator that will never poll again counts as running.
func (s *Safepoints) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.stopped.Broadcast()
}

// awaitOthers stops the other threads, and unlocks mu. It fails only after Close.
func (s *Safepoints) awaitOthers(t *Thread) bool {
	defer s.mu.Unlock()
	s.requested.Store(true)
	for !s.closed && s.othersRun(t) {
		s.stopped.Wait()
	}
	return !s.closed
}

func (s *Safepoints) stopAndLog(t *Thread, work func()) {
	s.log.Stopping(len(s.threads))
	start := clock.Now()
	defer s.resume()
	if !s.awaitOthers(t) {
		return
	}
	reached := clock.Now()
	s.operation = ""
	work()
	end := clock.Now()
	s.log.Resuming(Pause{cmp.Or(s.operation, "StopThreads"), start.Sub(s.lastEnd), reached.Sub(start), end.Sub(reached)})
	s.lastEnd = end
}

// NamePause says what the stop that this thread has made is for. The first name stands.
func (t *Thread) NamePause(operation string) {
	t.points.operation = cmp.Or(t.points.operation, operation)
}

// HasStopped reports whether it is this thread that has stopped the others.
func (t *Thread) HasStopped() bool {
	t.points.mu.Lock()
	defer t.points.mu.Unlock()
	return t.points.stopper == t
}

func (s *Safepoints) othersRun(t *Thread) bool {
	for _, other := range s.threads {
		if other != t && other.running.Load() {
			return true
		}
	}
	return false
}

func (s *Safepoints) resume() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.depth--; s.depth > 0 {
		return
	}
	s.stopper = nil
	s.requested.Store(false)
	for _, t := range s.threads {
		if t.waiting {
			t.waiting = false
			t.running.Store(true)
		}
	}
	s.resumed.Broadcast()
}
