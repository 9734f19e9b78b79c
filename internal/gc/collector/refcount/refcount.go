// Package refcount frees an object when the last reference to it goes
// (Collins 1960), and never moves one. The counting is put off to a pause, which
// costs time for what has changed since the last, not for what is alive.
//
// Roots are counted only at a pause, until the next (Deutsch and Bobrow 1976).
// The barrier logs a slot's first value in between, so all the writes to it make
// one decrement and one increment (Levanoni and Petrank 2001). New objects start
// at zero with no slot counted, and those that nothing refers to by the next
// pause are freed without being looked at.
//
// A cycle keeps its counts up, and a count sticks at 255. A backup trace, which
// counts afresh from the roots, frees both and unloads classes. It runs once
// counting has lost half the room that the last trace left. Without that trace
// the collector is there to show pure counting, so it counts the references in
// every new object, and even a cycle that dies young is kept.
//
// Invariants:
//
//  1. After a pause, an object's count is stuck, or is the number of roots and
//     counted slots that hold it. Its memory is in use exactly if that is not 0.
//  2. Between pauses no count changes. A counted slot still holds the value that
//     was counted, or is in the log with it.
//  3. A referent is not counted, unless it is soft and recently used or awaits
//     its finalizer. A reference whose referent has no count is cleared.
package refcount

import (
	"errors"
	"sync"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/collector/whole"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
)

// stressPeriod is how often a stress collection is a full one.
const stressPeriod = 16

// Collector is a world.Collector.
type Collector struct {
	*whole.Heap
	gaps    *space.Gaps
	counter *trace.Counter

	traced      uintptr // bytes that the last trace left
	stressCount uint64

	mu    sync.Mutex // guards the log outside a pause
	slots []uintptr
	old   []object.Ref
	young []space.Range
}

// Describe returns the collector's description.
func Describe() world.Description {
	return whole.Describe(world.Description{
		Name: "refcount", Title: "Reference Counting", Motion: world.Stays, New: world.Constructor(New),
	})
}

// New reserves the heap.
func New(w *world.World) (*Collector, error) {
	h, gaps, err := whole.ReserveGaps(w)
	if err != nil {
		return nil, err
	}
	c := &Collector{Heap: h, gaps: gaps, counter: trace.NewCounter(w, &h.Tables, h.Limit())}
	beans := []whole.Bean{{Name: "ReferenceCounting", Role: world.CountCollector}, {Name: "BackupTrace", Role: world.FullCollector}}
	plan := whole.Plan{Beans: beans, Space: gaps, Trace: c.recount}
	if !w.Config.CollectCycles {
		plan.Beans, plan.Trace, w.Filled = plan.Beans[:1], c.update, c.filled
	}
	return c, h.Start(plan)
}

// Barrier describes the coalescing barrier.
func (c *Collector) Barrier() barrier.Barrier {
	return barrier.Barrier{Before: barrier.Coalescing, Unlogged: c.counter.Unlogged(), Sink: c}
}

// Logged takes a mutator's log.
func (c *Collector) Logged(old []object.Ref, slots []uintptr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.old, c.slots = append(c.old, old...), append(c.slots, slots...)
}

func (c *Collector) filled(lo, hi uintptr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.young = append(c.young, space.Range{Lo: lo, Hi: hi})
}

// CollectFor counts, and goes on to a full collection if that frees too little.
func (c *Collector) CollectFor(r world.Request) uintptr {
	c.count(c.Refused(r))
	used, limit := c.gaps.Used(), (c.traced+c.gaps.Capacity())/2
	if cycles := c.World.Config.CollectCycles; used <= limit || !cycles {
		if at := c.gaps.Allocate(uintptr(r.Size)); at != 0 {
			return at
		}
	}
	if c.World.Config.CollectCycles {
		c.World.Publish(world.BackupChosen{Request: r, Used: uint64(used), Limit: uint64(limit)})
	}
	return c.Heap.CollectFor(r)
}

// Stress counts, or every so often runs a full collection.
func (c *Collector) Stress() {
	if c.stressCount++; c.stressCount%stressPeriod == 0 {
		c.Collect(world.CauseStress)
	} else {
		c.count(world.CollectionStarted{Cause: world.CauseStress, Reason: world.ReasonRequested})
	}
}

// count grows the heap only if no trace could show that what fills it is garbage.
func (c *Collector) count(started world.CollectionStarted) {
	started.Kind = world.KindCount
	before := c.World.Baseline()
	gc := c.World.Begin(world.CountCollector, started)
	c.update(gc)
	if !c.World.Config.CollectCycles {
		c.Fit(gc)
	}
	gc.End(&before)
}

func (c *Collector) update(gc *world.Collection) []object.TypeID {
	gc.Phase("Update counts", func() { c.counter.Update(gc, c.slots, c.old, c.young) })
	return c.free(gc)
}

func (c *Collector) recount(gc *world.Collection) []object.TypeID {
	gc.Phase("Count from the roots", func() { c.counter.Recount(gc, c.gaps.Ranges()) })
	c.traced = c.counter.Marked()
	return c.free(gc)
}

func (c *Collector) free(gc *world.Collection) []object.TypeID {
	gc.Survey = c.Survey(c.counter)
	gc.Survey.Count = c.counter.Count
	c.slots, c.old, c.young = c.slots[:0], c.old[:0], c.young[:0]
	return c.counter.FreeUnmarked(c.gaps, 0)
}

// Verify checks the heap, and that no count is below its reachable referrers.
func (c *Collector) Verify() error {
	const page = 1 << 12 // references
	referrers := map[object.Ref]*[page]uint8{}
	return c.VerifySlots(func(slot uintptr, target object.Ref) error {
		count := c.counter.Count(target)
		if count == trace.Stuck || !c.counter.IsCounted(slot, target) {
			return nil
		}
		if referrers[target/page] == nil {
			referrers[target/page] = new([page]uint8)
		}
		seen := &referrers[target/page][target%page]
		if *seen++; *seen > count {
			return errors.New("an object whose count is too low")
		}
		return nil
	})
}
