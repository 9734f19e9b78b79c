package world

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A Background repeats a step on a goroutine that lasts only while there is
// work. The methods of a nil one start nothing.
type Background struct {
	Step func() (more bool)

	closed atomic.Bool
	// helpers holds the goroutine back between steps. A plain mutex would be
	// taken again before a waiting mutator woke up.
	helpers sync.RWMutex

	mu             sync.Mutex
	running, again bool
	worker         sync.WaitGroup
}

// Wake has the step run until it reports that there is no more to do.
func (b *Background) Wake() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.again = true; !b.running {
		b.running = true
		b.worker.Go(b.run)
	}
}

func (b *Background) run() {
	for b.woken() {
		for !b.closed.Load() && b.takeTurn() {
			runtime.Gosched() // there may be no processor to spare
		}
	}
}

func (b *Background) woken() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running, b.again = b.again, false
	return b.running
}

func (b *Background) takeTurn() bool {
	b.helpers.Lock()
	defer b.helpers.Unlock()
	return b.Step()
}

// GiveWay runs a mutator's work as soon as the present step is over.
func (b *Background) GiveWay(work func()) {
	if b != nil {
		b.helpers.RLock()
		defer b.helpers.RUnlock()
	}
	work()
}

// Stop ends the steps for good, and waits for the last.
func (b *Background) Stop() {
	if b != nil {
		b.closed.Store(true)
		b.worker.Wait()
	}
}
