package trace

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
)

// work is what a worker has still to look at.
type work struct {
	stack []object.Ref
	runs  []run
	spans []run // of whole objects, for a copying worker
}

// A run is the slots in [lo, hi).
type run struct{ lo, hi uintptr }

func (w *work) empty() bool { return len(w.stack) == 0 && len(w.runs) == 0 && len(w.spans) == 0 }

// minShare is the shortest stack worth splitting.
const minShare = 32

// split removes about half of the work. It takes the oldest entries, which
// tend to lead to the most objects.
func (w *work) split() (half work) {
	if n := len(w.spans); n > 0 { // even the only one: a copying worker has its open buffers besides
		half.spans, w.spans = slices.Clone(w.spans[n/2:]), w.spans[:n/2]
	} else if n := len(w.runs); n > 1 {
		half.runs = slices.Clone(w.runs[:n/2])
		w.runs = slices.Delete(w.runs, 0, n/2)
	} else if n == 1 && w.runs[0].hi-w.runs[0].lo > 2*runStep {
		r := &w.runs[0]
		middle := r.lo + (r.hi-r.lo)/2&^(object.RefSize-1)
		half.runs, r.hi = []run{{middle, r.hi}}, middle
	} else if n := len(w.stack); n >= minShare {
		half.stack = slices.Clone(w.stack[:n/2])
		w.stack = slices.Delete(w.stack, 0, n/2)
	}
	return half
}

// A workPool passes work from busy workers to idle ones, and detects the end:
// no worker busy and nothing on offer. A worker that starts late is not waited
// for until then.
type workPool struct {
	hungry atomic.Bool // more workers wait than there are offers

	mu            sync.Mutex
	changed       sync.Cond
	offers        []work
	busy, waiting int
}

func (p *workPool) init() { p.changed.L = &p.mu }

// reset prepares for a drain in which one worker starts out busy.
func (p *workPool) reset() { p.busy = 1 }

// enlist makes a worker that has just started busy, unless the work is over.
func (p *workPool) enlist() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy == 0 && len(p.offers) == 0 {
		return false
	}
	p.busy++
	return true
}

// offer gives part of a busy worker's work to an idle one.
func (p *workPool) offer(w *work) {
	half := w.split()
	if half.empty() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offers = append(p.offers, half)
	p.hungry.Store(p.waiting > len(p.offers))
	p.changed.Signal()
}

// rest says that a busy worker has run out of work.
func (p *workPool) rest() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy--; p.busy == 0 && len(p.offers) == 0 {
		p.changed.Broadcast()
	}
}

// take waits for work and makes the worker busy. It returns false at the end.
func (p *workPool) take(w *work) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting++
	for len(p.offers) == 0 && p.busy > 0 {
		p.hungry.Store(true)
		p.changed.Wait()
	}
	p.waiting--
	last := len(p.offers) - 1
	if last >= 0 {
		w.stack = append(w.stack, p.offers[last].stack...)
		w.runs = append(w.runs, p.offers[last].runs...)
		w.spans = append(w.spans, p.offers[last].spans...)
		p.offers = slices.Delete(p.offers, last, last+1)
		p.busy++
	}
	p.hungry.Store(p.waiting > len(p.offers))
	return last >= 0
}
