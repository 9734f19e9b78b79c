package vm

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A host's call is measured only on the slow path of allocation, which a thread takes
// every few kilobytes. So a call that allocates little pays nothing, and a budget is
// that coarse.

type budgetKey struct{}

// WithBudget returns a context whose calls may each allocate so many bytes, or with 0 any number.
func WithBudget(ctx context.Context, bytes uint64) context.Context {
	return context.WithValue(ctx, budgetKey{}, &bytes)
}

// How the messages of a call's OutOfMemoryErrors begin.
const (
	OverBudget = "the call has exceeded its budget"
	Thrashed   = "Java heap space: the call has filled the heap, and collections were taking most of the time"
)

// cleanUpBytes is what a call may allocate past the error, for its handlers.
const cleanUpBytes = 64 << 10

// An account counts what a call allocates. A call within it goes on with a copy, unless
// its context has another budget.
type account struct {
	budget    *uint64 // nil until it is opened
	start     uint64  // the thread's allocated bytes, then
	limit     uint64
	enrolled  *consumer // nil until it has allocated enough to matter to the governor
	inherited bool
	paused    bool
}

func (t *Thread) openAccount() {
	m := &t.watch.account
	if m.budget != nil && !m.inherited {
		return
	}
	budget, given := t.watch.ctx.Value(budgetKey{}).(*uint64)
	if !given {
		budget = &t.vm.config.Calls.Budget
	}
	if m.inherited = false; budget != m.budget {
		m.budget, m.start, m.limit = budget, t.AllocatedBytes(), *budget
	}
}

// charge comes before an allocation in a host's call, and may refuse it.
func (t *Thread) charge(c *class.Class, length int32) error {
	m, g := &t.watch.account, t.vm.config.Calls.Governor
	if m.paused || !t.adopted {
		return nil
	}
	t.openAccount()
	before := t.AllocatedBytes() - m.start
	after := before
	if c.IsArray() {
		after += uint64(length) * uint64(c.Component.Kind.Size())
	}
	if g != nil && m.enrolled == nil && after >= t.vm.config.Heap.MaxHeapSize/consumerShare {
		m.enrolled = g.enroll(t, m.start)
	}
	overdrawn, condemned := m.limit != 0 && after > m.limit, m.enrolled != nil && m.enrolled.condemned.Load()
	if !overdrawn && !condemned {
		return nil
	}
	if t.Linking.initializing > 0 || t.place().loading { // a class that failed would fail every other call too
		return nil
	}
	if overdrawn {
		m.limit = max(m.limit, min(before, *m.budget)+cleanUpBytes)
		return t.throwPlain("java/lang/OutOfMemoryError", fmt.Sprintf("%s of %d bytes", OverBudget, *m.budget))
	}
	m.enrolled.condemned.Store(false)
	return t.throwPlain("java/lang/OutOfMemoryError", Thrashed)
}

// A Governor keeps one call from starving the others, under any collector. It must be
// among the heap's listeners.
//
// The heap is thrashing when collections of all of it take two thirds of the time, and
// leave it three quarters full or make room for less than a sixteenth. A call is to blame
// only if the heap has grown while it ran; of those, it is the one that has allocated most meanwhile.
type Governor struct {
	mu        sync.Mutex
	consumers map[*Thread]*consumer
	used      uint64 // after the last collection
	allocated uint64 // by then, if there was a consumer

	// Of the present run of collections that have left the heap crowded.
	began  time.Time
	paused time.Duration
	full   int
}

// A consumer is a call that has allocated a share of the heap.
type consumer struct {
	start, lowest uint64 // its thread's allocated bytes when the heap last had not grown; the least that the heap has held
	condemned     atomic.Bool
	ended         chan struct{}
}

const (
	consumerShare   = 16
	futileShare     = 16
	growthShare     = 8
	thrashingPauses = 100 * time.Millisecond // less starves nobody
)

func (g *Governor) enroll(t *Thread, start uint64) *consumer {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.consumers == nil {
		g.consumers = map[*Thread]*consumer{}
	}
	g.consumers[t] = &consumer{start: start, lowest: g.used, ended: make(chan struct{})}
	return g.consumers[t]
}

func (g *Governor) discharge(t *Thread) {
	g.mu.Lock()
	defer g.mu.Unlock()
	close(g.consumers[t].ended)
	delete(g.consumers, t)
}

// Observe implements [world.Listener].
func (g *Governor) Observe(event world.Event) {
	e, ok := event.(world.CollectionEnded)
	if !ok {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.used = e.After.Used
	before := g.allocated
	for t, c := range g.consumers {
		c.lowest, g.allocated = min(c.lowest, g.used), t.vm.Heap.AllocatedBytes()
		if g.used-c.lowest < e.After.Max/growthShare {
			c.start = t.AllocatedBytes()
			c.condemned.Store(false)
		}
	}
	// Where objects do not move, the rest of the heap may be gaps that are of no use.
	whole, crowded := e.Full || e.Kind == world.KindCycle, e.After.Max/4*3
	futile := whole && e.After.Committed >= crowded && g.allocated-before < e.After.Max/futileShare
	if g.used < crowded && !futile || e.Cause.ByUser() {
		g.full, g.paused = 0, 0
		return
	}
	if g.paused == 0 {
		g.began = e.Start
	}
	if g.paused += e.Pause; !whole {
		return
	}
	if g.full++; g.full < 2 || g.paused < thrashingPauses {
		return
	}
	if c := g.culprit(e.After.Max); c != nil && g.paused >= (clock.Since(g.began)-e.Watching)/3*2 {
		c.condemned.Store(true)
	}
	g.full, g.paused = 0, 0
}

func (g *Governor) culprit(heapSize uint64) (worst *consumer) {
	var most uint64
	for t, c := range g.consumers {
		if grown, allocated := g.used-c.lowest, t.AllocatedBytes()-c.start; grown >= heapSize/growthShare && allocated > most {
			worst, most = c, allocated
		}
	}
	return worst
}

// outlastCulprit follows an allocation that failed. If another call has filled the heap,
// it waits for that one to fail instead, and reports whether to try again.
func (t *Thread) outlastCulprit() bool {
	g := t.vm.config.Calls.Governor
	if g == nil {
		return false
	}
	g.mu.Lock()
	c := g.culprit(t.vm.config.Heap.MaxHeapSize)
	own := c == g.consumers[t]
	g.mu.Unlock()
	if c == nil || own {
		return false
	}
	c.condemned.Store(true)
	t.Blocking(func() {
		select {
		case <-c.ended:
		case <-t.watch.alarm:
		case <-t.vm.done:
		case <-time.After(time.Second): // it may have caught the error, or be waiting for this thread
		}
	})
	return true
}
