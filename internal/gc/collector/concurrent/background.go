package concurrent

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A background repeats a step on a goroutine that lasts only while there is
// work. The methods of a nil one start nothing.
type background struct {
	step func() (more bool)

	closed atomic.Bool
	// helpers holds the goroutine back between steps. A plain mutex would be
	// taken again before a waiting mutator woke up.
	helpers sync.RWMutex

	mu             sync.Mutex
	running, again bool
	worker         sync.WaitGroup
}

func (b *background) wake() {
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

func (b *background) run() {
	for b.woken() {
		for !b.closed.Load() && b.takeTurn() {
			runtime.Gosched() // there may be no processor to spare
		}
	}
}

func (b *background) woken() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running, b.again = b.again, false
	return b.running
}

func (b *background) takeTurn() bool {
	b.helpers.Lock()
	defer b.helpers.Unlock()
	return b.step()
}

// giveWay runs a mutator's work as soon as the present step is over.
func (b *background) giveWay(work func()) {
	if b != nil {
		b.helpers.RLock()
		defer b.helpers.RUnlock()
	}
	work()
}

func (b *background) stop() {
	if b != nil {
		b.closed.Store(true)
		b.worker.Wait()
	}
}
