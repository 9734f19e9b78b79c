package space

import (
	"sync"

	"github.com/tenure/tenure/internal/gc/mem"
)

// Lead is how far warming runs ahead of a space that is being filled.
const Lead = 4 * mem.HugePage

// Cold is how much of a space Follow leaves alone, so that a short run pays only
// for what it touches.
const Cold = 2 * mem.HugePage

// A Warmer faults memory in on a goroutine of its own, a little before it is
// needed. The first touch of a page can cost more than copying objects into it,
// and would otherwise fall inside a pause. It never changes memory's contents,
// so nothing waits for it, and it is safe for concurrent use.
type Warmer struct {
	region *mem.Region

	mu      sync.Mutex
	asked   []bool    // for each huge page
	queue   []uintptr // of pages' offsets
	working bool
	worker  sync.WaitGroup
}

// NewWarmer returns a warmer for a region.
func NewWarmer(region *mem.Region) *Warmer {
	return &Warmer{region: region, asked: make([]bool, region.Size()/mem.HugePage)}
}

// Warm queues the huge pages of a committed range, unless it has done so before.
func (w *Warmer) Warm(lo, hi uintptr) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for page := lo / mem.HugePage; lo < hi && page*mem.HugePage < hi; page++ {
		if !w.asked[page] {
			w.asked[page] = true
			w.queue = append(w.queue, page*mem.HugePage)
		}
	}
	if len(w.queue) > 0 && !w.working {
		w.working = true
		w.worker.Go(w.work)
	}
}

// Follow warms what lies ahead of a space from which some bytes were just taken.
func (w *Warmer) Follow(b Bump, taken uintptr) {
	if b.Used() > Cold && (b.Top-taken)/mem.HugePage != b.Top/mem.HugePage {
		w.Warm(b.Top, min(b.Top+Lead, b.End))
	}
}

// work takes the newest request first: if it lags, the older pages have been
// touched already.
func (w *Warmer) work() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) > 0 {
		page := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		w.mu.Unlock()
		w.region.Populate(page, mem.HugePage)
		w.mu.Lock()
	}
	w.working = false
}

// forget notes that the pages of a range have gone back to the system.
func (w *Warmer) forget(lo, hi uintptr) {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.asked[lo/mem.HugePage : hi/mem.HugePage])
}

// Stop drops the queue and waits for the goroutine. It must precede the closing
// of the region.
func (w *Warmer) Stop() {
	w.mu.Lock()
	w.queue = nil
	w.mu.Unlock()
	w.worker.Wait()
}
