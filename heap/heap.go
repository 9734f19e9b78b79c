// Package heap is a garbage-collected heap for interpreters written in Go, with
// a choice of collectors. Its objects lie in mapped memory that Go's own
// collector never sees.
//
// A program defines its types on a [Heap], and works on objects through one
// [Mutator] for each goroutine.
//
// Objects may move or die at a safepoint: in an allocation, [Mutator.Collect],
// [Mutator.Poll] and [Mutator.Blocking]. A [Ref] from before a safepoint is then
// stale. What must outlive one goes on the mutator's stack, in a [Handle], or in
// an object that those reach.
//
// Every access is checked. Misuse panics with a [*Misuse] and leaves the heap
// whole. A Ref carries a stamp, which starts at a random value in each heap and
// advances whenever the collector looks at the roots; so one comparison catches
// null, stale and foreign references alike.
package heap

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/summary"
	"github.com/tenure/tenure/internal/gc/world"
)

// Config describes a heap. Sizes are in bytes.
type Config struct {
	// Collector is one of [Collectors]. The default is "generational".
	Collector string
	// MaxSize is from 2 MiB to nearly 32 GiB. The default is 256 MiB.
	MaxSize uint64
	// InitialSize is what the heap never shrinks below. The default is 32 MiB, or MaxSize if that is less.
	InitialSize uint64
	// Stress collects at every allocation. Tests should set it: it turns each
	// Ref that could be stale into one that is.
	Stress bool
	// OnEvent is told of each collection, while the mutators are stopped. It must not use the heap.
	OnEvent func(Event)
}

// An Event describes a collection that has ended:
//
//	ID            int           // numbers the collections from 0
//	Full          bool          // it traced the whole heap in one pause
//	Cause         string        // such as "Allocation Failure"
//	Before, After uint64        // bytes in use
//	Committed     uint64        // bytes
//	Start         time.Time
//	Pause         time.Duration // for how long it held the program up, in all
type Event = summary.Event

// Stats are a heap's figures:
//
//	Used, Committed, Max uint64        // bytes
//	Allocated            uint64        // bytes, ever
//	Collections          uint64
//	Pause                time.Duration // of all collections
type Stats = summary.Stats

// ErrOutOfMemory says that an object does not fit, even after a full collection.
// The heap can go on.
var ErrOutOfMemory = core.ErrOutOfMemory

// Collectors returns the collectors' names, the default first. Config.Collector also takes that of
// HotSpot's Epsilon in lower case, which never collects.
func Collectors() []string { return core.Collectors() }

// A Heap holds objects. Its methods are safe for concurrent use.
type Heap struct {
	raw  *core.Heap
	weak *Type

	// Stamps are odd. They change only while the mutators are stopped.
	firstStamp, stamp uint32

	// The collector reads the lists without mu, which Stats holds while it waits for a pause.
	types    atomic.Pointer[[]*Type] // by id
	mutators atomic.Pointer[[]*Mutator]

	mu     sync.Mutex // guards closed, and changes to the lists
	closed bool
}

// New reserves a heap.
func New(cfg Config) (*Heap, error) {
	raw := world.DefaultConfig()
	raw.Collector, raw.MaxHeapSize = cfg.Collector, cmp.Or(cfg.MaxSize, max(256<<20, cfg.InitialSize))
	raw.InitialHeapSize = cmp.Or(cfg.InitialSize, min(32<<20, raw.MaxHeapSize))
	if cfg.Stress {
		raw.StressGC = 1
	}
	if cfg.OnEvent != nil {
		raw.Listeners = []world.Listener{summary.Listener(cfg.OnEvent)}
	}
	h := &Heap{stamp: rand.Uint32() | 1}
	h.firstStamp = h.stamp
	h.types.Store(new([]*Type))
	h.mutators.Store(new([]*Mutator))
	var err error
	if h.raw, err = core.New(raw, roots{h}); err != nil {
		return nil, fmt.Errorf("heap: %w", err)
	}
	h.weak = h.define(&Type{name: "weak reference", kind: weakKind}, object.Type{
		Size: weakSize, Strength: object.Weak, Reference: object.ReferenceLayout{Referent: weakReferent, Discovered: weakDiscovered},
	})
	return h, nil
}

// Stats returns the heap's figures, which after Close are all zero.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return Stats{}
	}
	return summary.Of(h.raw)
}

// Close unmaps the heap and closes its mutators, none of which may be in use.
func (h *Heap) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil
	}
	h.closed = true
	for _, m := range *h.mutators.Load() {
		m.disable(closed)
	}
	return h.raw.Close()
}

// whileOpen runs work under the heap's lock.
func (h *Heap) whileOpen(work func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		panic(misuse(WrongState, "the heap is closed"))
	}
	work()
}

// roots is the heap as its collector sees it, with the mutators stopped.
type roots struct{ h *Heap }

func (r roots) Roots(visit world.RootVisitor) {
	r.h.stamp += 2 // even a marker that moves nothing misses a Ref that is not among these
	for _, m := range *r.h.mutators.Load() {
		for i := range m.stack {
			visit(&m.stack[i], world.Root{Kind: world.RootFrame, Index: i})
		}
	}
}

func (r roots) Collected(world.Collected)     { r.h.stamp += 2 }
func (roots) WeakRoots(func(*object.Ref))     {}
func (roots) Unload([]object.TypeID)          {}
func (roots) Metaspace() world.MetaspaceUsage { return world.MetaspaceUsage{} }
func (roots) NonDaemonThreads() int           { return 1 }
