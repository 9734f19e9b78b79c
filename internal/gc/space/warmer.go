package space

import (
	"sync"

	"github.com/tenure/tenure/internal/platform/mem"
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
	gentle bool
	// PreTouch has memory faulted in as soon as it is committed.
	PreTouch bool

	mu      sync.Mutex
	asked   []bool    // for each huge page
	queue   []uintptr // of pages' offsets
	near    uintptr   // a gentle warmer leaves the pages below this alone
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

// BeGentle keeps threads from faulting in huge pages, which can take
// milliseconds each. Only the pages that the warmer reaches in good time are
// huge from now on. It must precede any use of the region.
func (w *Warmer) BeGentle() {
	w.gentle = true
	w.region.AvoidHugePages()
}

// Follow warms what lies ahead of a space from which some bytes were just taken.
func (w *Warmer) Follow(b Bump, taken uintptr) {
	if b.Used() <= Cold || (b.Top-taken)/mem.HugePage == b.Top/mem.HugePage {
		return
	}
	if w.gentle {
		b.Top += Lead
		w.mu.Lock()
		w.near = b.Top
		w.mu.Unlock()
	}
	w.Warm(b.Top, min(b.Top+Lead, b.End))
}

// expect announces that the caller is about to write all of a range.
func (w *Warmer) expect(lo, hi uintptr) {
	if w.gentle && hi-lo >= 2*mem.HugePage {
		w.region.PreferHugePages(lo, hi-lo)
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
		if page < w.near {
			continue
		}
		w.mu.Unlock()
		if w.gentle {
			w.region.PreferHugePages(page, mem.HugePage)
		}
		w.region.Populate(page, mem.HugePage)
		w.mu.Lock()
	}
	w.working = false
}

// Commit makes a range accessible.
func (w *Warmer) Commit(lo, hi uintptr) error {
	err := w.region.Commit(lo, hi-lo)
	if err == nil && w.PreTouch {
		w.region.Populate(lo, hi-lo)
	}
	return err
}

// Release gives the pages of a range back to the system.
func (w *Warmer) Release(lo, hi uintptr) {
	w.region.Release(lo, hi-lo)
	w.forget(lo, hi)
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
