// Package concurrent marks while the program runs, and never moves an object.
// It is two collectors: the incremental one marks in short slices on the threads
// that allocate, and the concurrent one on a goroutine of its own.
//
// A cycle starts when the heap's occupancy reaches a trigger. A short pause takes
// the roots, and the marker then finds everything that was reachable at that
// moment (Yuasa 1990). Once it runs out of work, a second pause collects the
// mutators' logs. If they lead to little more, it processes references and ends
// the cycle; otherwise marking goes on. Sweeping is lazy, as in marksweep.
//
// Allocation sets the pace: a thread that finds the marker behind does a slice
// itself. If memory runs out all the same, the cycle is finished in a pause,
// and a full collection follows if that was not enough.
//
// Invariants:
//
//  1. During a cycle, every overwritten reference, and every weak one that is
//     read, is logged. So nothing in the snapshot can hide behind the marker.
//  2. Memory handed out during a cycle is marked first. New objects are black.
//  3. There are two bitmaps. Allocation sweeps the last cycle's; the other is
//     cleared between cycles, and marked in the next.
//  4. The lock "work" is held to mark, to clear, and throughout a pause. It is
//     taken before the world's lock, and no one waits for a pause holding it.
package concurrent

import (
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/collector/whole"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Collector is a world.Collector and a world.Pacer.
type Collector struct {
	*whole.Heap
	gaps       *space.Gaps
	background *world.Background // nil in the incremental collector

	// These change only in a pause.
	marker, swept *trace.Marker
	cycle         *world.Collection // nil between cycles
	before        world.Baseline
	pacer         pacer

	black atomic.Uintptr // bytes handed out in this cycle

	work   sync.Mutex
	stale  [2]space.Range // of the marker's bitmap, still to be cleared
	marked atomic.Uintptr // bytes, as of the last slice
	idle   atomic.Bool    // nothing was left to mark or, between cycles, to tidy
}

// DescribeIncremental returns the description of the collector that works in slices.
func DescribeIncremental() world.Description {
	return whole.Describe(world.Description{
		Name: "incremental", Title: "Incremental Mark-Sweep", Motion: world.Stays, New: world.Constructor(NewIncremental),
		Succeeds: []string{"-Xincgc"},
	})
}

// Describe returns the description of the collector that works in the background.
func Describe() world.Description {
	return whole.Describe(world.Description{
		Name: "concurrent", Title: "Concurrent Mark-Sweep", Motion: world.Stays, New: world.Constructor(New),
		StandsInFor: []string{"UseZGC", "UseShenandoahGC"}, // they too are chosen for short pauses
		Succeeds:    []string{"-XX:+UseConcMarkSweepGC", "-Xconcgc"},
	})
}

// NewIncremental reserves the heap of a collector that works in slices.
func NewIncremental(w *world.World) (*Collector, error) { return reserve(w, "IncrementalMarkSweep") }

// New reserves the heap of a collector that works in the background.
func New(w *world.World) (*Collector, error) {
	c, err := reserve(w, "ConcurrentMarkSweep")
	if err == nil {
		c.background, c.pacer.lenient = &world.Background{Step: c.stepInBackground}, true
		c.pacer.plan(0, c.gaps.Capacity(), 0)
	}
	return c, err
}

func reserve(w *world.World, cycleBean string) (*Collector, error) {
	h, gaps, err := whole.ReserveGaps(w)
	if err != nil {
		return nil, err
	}
	gaps.Sparing = false // a cycle starts before the wilderness is gone
	h.Warmer.BeGentle()
	c := &Collector{Heap: h, gaps: gaps, marker: trace.NewMarker(w, &h.Tables, h.Limit()), swept: trace.NewMarker(w, &h.Tables, h.Limit())}
	beans := []whole.Bean{{Name: cycleBean, Role: world.CycleCollector}, {Name: "MarkSweep", Role: world.FullCollector}}
	err = h.Start(whole.Plan{Beans: beans, Space: gaps, Trace: c.markAll})
	c.pacer.plan(0, gaps.Capacity(), 0)
	return c, err
}

// Barrier describes the snapshot barrier.
func (c *Collector) Barrier() barrier.Barrier {
	return barrier.Barrier{Before: barrier.Snapshot, Sink: c}
}

// Close stops the marker and unmaps the heap.
func (c *Collector) Close() error {
	c.background.Stop()
	return c.Heap.Close()
}

// Buffer cuts a mutator's buffer from a gap.
func (c *Collector) Buffer(least, most uintptr) (start, end uintptr) {
	start, end = c.Heap.Buffer(least, most)
	c.handOut(start, end)
	return start, end
}

// Allocate finds room for one object. During a cycle, the heap grows rather
// than stop the program.
func (c *Collector) Allocate(r world.Request) uintptr {
	g, size := c.gaps, uintptr(r.Size)
	c.World.Lock()
	if needed := g.Used() + size; c.cycle != nil && needed > g.Capacity() && needed <= g.Max() {
		_ = g.Resize(min(mem.AlignUp(needed, mem.HugePage), g.Max())) // only a budget changes
	}
	at := g.Allocate(size)
	c.World.Unlock()
	if at != 0 {
		c.handOut(at, at+size)
	}
	return at
}

// handOut keeps invariant 2. Between cycles it faults in the bitmap instead, so
// that a slice does not meet a fresh page at every object.
func (c *Collector) handOut(lo, hi uintptr) {
	if c.cycle != nil && lo < hi {
		c.marker.Blacken(lo, hi)
		c.black.Add(hi - lo)
	} else if hi-lo >= space.LargeObject/2 {
		c.marker.Forget(lo, hi)
	}
}

// CollectFor finishes the cycle, if there is one, and then collects in full if need be.
func (c *Collector) CollectFor(r world.Request) uintptr {
	c.work.Lock()
	defer c.work.Unlock()
	if c.finish() {
		if at := c.gaps.Allocate(uintptr(r.Size)); at != 0 {
			return at
		}
	}
	defer c.planNext(0)
	return c.Heap.CollectFor(r)
}

// Collect runs a full collection. A cycle would not do: it keeps what died after its start.
func (c *Collector) Collect(cause world.Cause) {
	c.work.Lock()
	defer c.work.Unlock()
	c.finish()
	c.Heap.Collect(cause)
	c.planNext(0)
}

// Stress starts a cycle or tries to end one, so that the barrier is mostly on.
func (c *Collector) Stress() {
	if c.cycle == nil {
		c.initialMark(world.CollectionStarted{Cause: world.CauseStress, Reason: world.ReasonRequested}, nil)
	} else {
		c.remark()
	}
}
