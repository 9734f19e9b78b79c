// Package world holds what every collector shares: the settings, the mutators
// and their safepoints, the roots, and the event stream.
//
// A collector runs on the goroutine of the mutator that needed it, after that
// mutator has stopped all the others; a timer joins as one. It brackets each collection
// with Begin and End, which do the accounting, verification and publishing.
//
// Invariants:
//
//  1. Only a running mutator touches the heap, and no pause begins while one
//     runs. A collector holds off its own background. References held outside roots are valid only until it next stops.
//  2. Outside a pause, a collector's spaces change only under the world's lock.
//     No one waits for a pause, or publishes an event, while holding it.
package world

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A Collector is a policy over spaces. Positions are byte offsets from the
// heap's base, 0 means failure, and memory is handed out unzeroed.
type Collector interface {
	Barrier() barrier.Barrier

	// Buffer hands a mutator between least and most bytes, without collecting.
	Buffer(least, most uintptr) (start, end uintptr)
	// Allocate finds room for one object, without collecting.
	Allocate(r Request) uintptr
	// BufferSpace measures the space that buffers come from. The caller holds
	// the world's lock or has stopped it, as for the next three.
	BufferSpace() (used, capacity uintptr)
	// Totals returns the figures of the whole heap. A program may ask on every trip of a loop.
	Totals() MemoryUsage
	// Measure returns the pools and the collectors, without history.
	Measure() ([]PoolUsage, []CollectorUsage)
	Generations() []Generation

	// CollectFor collects until the request fits or cannot. It and the
	// following methods run with the world stopped.
	CollectFor(r Request) uintptr
	// Collect collects the whole heap.
	Collect(cause Cause)
	// Stress runs a collection that the policy did not ask for.
	Stress()
	// Verify checks the heap and the collector's own invariants.
	Verify() error

	Close() error
}

// A Pacer is a Collector that works while the program allocates.
type Pacer interface {
	// Pace is called by a running mutator before it takes memory for a request.
	// It returns nil, or work that needs the world stopped.
	Pace(r Request) (pause func())
}

// A Cycler is a Collector that can answer a request with a cycle beside the program.
type Cycler interface {
	// Awaits reports whether a thread that asks for a collection with this cause waits for a whole cycle.
	Awaits(Cause) bool
	// Hurry is called by a blocked mutator. It does the work of the cycle in progress up
	// to its next pause, and returns that. It returns nil if there is no cycle.
	Hurry() (pause func())
	// Exclusively runs work, in a pause, with the background held off.
	Exclusively(work func())
}

// A World is one heap's shared state.
type World struct {
	sync.Mutex // see invariant 2
	Safepoints

	Config      Config
	Memory      object.Memory
	Types       *object.Types
	Runtime     Runtime
	Collector   Collector
	Description Description // of the Collector

	SizeGiven bool // the heap's maximum size was set, not computed
	// SmallBuffers is set by a collector whose free memory comes in small pieces.
	// A buffer may then be as small as the request, and is used to its last byte.
	SmallBuffers bool
	// MaxBuffer bounds a buffer. If BufferGrowth is not 0, a mutator's buffers start small, and grow by that factor.
	MaxBuffer    uintptr
	BufferGrowth float64
	// DeadUnreadable says that some dead objects must not be read: their types may be gone.
	DeadUnreadable bool
	// Facts are the collector's own lines at the start of the log.
	Facts []string
	// Interrupt stops the world from a goroutine of the collector's own, for a pause that no allocation
	// asks for. Once the heap is closing it does nothing.
	Interrupt func(operation string, pause func())
	// Overhead says that the last request failed for the time that collections take.
	Overhead bool
	// Filled, if the collector sets it, is told of each range of bytes that a
	// mutator has filled with objects, by the next pause. Any mutator may call it.
	Filled func(lo, hi uintptr)
	// Marking says that the snapshot barrier is on. It changes only in a pause.
	Marking bool
	// LastResort says that the latest collection was one.
	LastResort bool

	Globals    Globals
	pending    atomic.Uint32 // see Pending
	weakTables []*WeakTable

	publishing sync.Mutex
	collecting sync.Mutex // held while frozen
	uncounted  time.Time  // the start of the stopped time that no collection has logged yet
	born       time.Time
	softClock  int64
	usedAfter  uint64 // by the last collection
	nextID     int
	usage      Usage // the last measurement, with history
	frozen     bool  // a collector is at work, so usage cannot be measured
}

// maxBuffer is the longest that a filler can cover, with room to spare.
const maxBuffer = 8 << 30

// New returns a world that still needs its Memory, Collector and Description.
func New(cfg Config, types *object.Types, rt Runtime) *World {
	w := &World{Config: cfg, Types: types, Runtime: rt, MaxBuffer: maxBuffer, born: clock.Now()}
	w.Safepoints.init()
	w.Safepoints.log, w.Safepoints.lastEnd = cfg.Pauses, w.born
	return w
}

// Publish tells every listener of an event.
func (w *World) Publish(e Event) {
	w.publishing.Lock()
	defer w.publishing.Unlock()
	for _, l := range w.Config.Listeners {
		l.Observe(e)
	}
}

// Usage returns the heap's figures. It may be called from any goroutine; in
// the middle of a collection it returns those from its start.
func (w *World) Usage() Usage {
	w.Lock()
	defer w.Unlock()
	if !w.frozen {
		w.measure()
	}
	return w.snapshot()
}

// Totals is [World.Usage] without the pools and the collectors, and much quicker.
func (w *World) Totals() MemoryUsage {
	w.Lock()
	defer w.Unlock()
	if u := &w.usage; w.frozen {
		return MemoryUsage{u.Initial, u.Used, u.Committed, u.Max}
	}
	return w.Collector.Totals()
}

// Layout returns the figures with the generations' addresses, after waiting for
// any collection in progress.
func (w *World) Layout() (Usage, []Generation) {
	w.collecting.Lock()
	defer w.collecting.Unlock()
	w.Lock()
	defer w.Unlock()
	w.measure()
	return w.snapshot(), w.Collector.Generations()
}

// Freeze runs a collector's work, during which the spaces change without the
// lock. The world must be stopped.
func (w *World) Freeze(work func()) {
	w.collecting.Lock()
	defer w.collecting.Unlock()
	w.Lock()
	w.measure()
	w.frozen, w.uncounted = true, clock.Now()
	w.Unlock()
	defer func() {
		w.Lock()
		w.frozen = false
		w.Unlock()
	}()
	work()
}

// measure renews usage, carrying its history over.
func (w *World) measure() {
	t := w.Collector.Totals()
	now := Usage{Initial: t.Initial, Used: t.Used, Committed: t.Committed, Max: t.Max}
	now.Pools, now.Collectors = w.Collector.Measure()
	for i := range now.Pools {
		pool := &now.Pools[i]
		pool.Peak = pool.MemoryUsage
		pool.AfterCollection = MemoryUsage{Initial: pool.Initial, Max: pool.Max}
		if w.usage.Pools != nil {
			was := &w.usage.Pools[i]
			pool.Peak.Used = max(pool.Used, was.Peak.Used)
			pool.Peak.Committed = max(pool.Committed, was.Peak.Committed)
			pool.AfterCollection = was.AfterCollection
		}
	}
	if w.usage.Collectors != nil {
		now.Collectors = w.usage.Collectors
	}
	w.usage = now
}

func (w *World) snapshot() Usage {
	u := w.usage
	u.Pools, u.Collectors = slices.Clone(u.Pools), slices.Clone(u.Collectors)
	return u
}

// ResetPeak makes a pool's peak its present use.
func (w *World) ResetPeak(pool int) {
	w.Lock()
	defer w.Unlock()
	if w.usage.Pools != nil {
		w.usage.Pools[pool].Peak = MemoryUsage{}
	}
}
