package concurrent

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	// sliceLength is how many references a slice or a remark follows.
	sliceLength = 4 << 10
	// longJournal is how many logged references may wait for the marker.
	longJournal = 16 << 10
	// clearStep is how much of the heap has its stale marks cleared at a time.
	clearStep = 2 << 20
)

// initialMark is the pause that starts a cycle.
func (c *Collector) initialMark(started world.CollectionStarted, reached *world.OccupancyReached) {
	c.work.Lock()
	defer c.work.Unlock()
	started.Kind = world.KindCycle
	c.before = c.World.Baseline()
	gc := c.World.Begin(world.CycleCollector, started)
	if reached != nil {
		reached.ID = gc.ID
		c.World.Publish(*reached)
	}
	for c.clearStale() {
	}
	c.marker.Snapshot(gc)
	c.cycle, c.World.Marking = gc, true
	c.pacer.start(c.gaps.Used(), c.gaps.Room())
	c.marked.Store(0)
	c.moreToDo()
	gc.Suspend()
}

func (c *Collector) moreToDo() {
	c.idle.Store(false)
	c.background.Wake()
}

// Logged takes what a mutator has overwritten or read weakly. A thread that logs
// faster than the marker takes over must mark.
func (c *Collector) Logged(old []object.Ref, _ []uintptr) {
	if c.cycle != nil && c.marker.Log(old) >= longJournal {
		c.slice(2 * longJournal)
	}
}

// slice marks on a running mutator.
func (c *Collector) slice(references int) {
	c.background.GiveWay(func() { c.cycle.Slice(&c.work, func() { c.advance(references) }) })
}

// advance follows some references, and reports whether the work ran out.
func (c *Collector) advance(references int) bool {
	done := c.marker.Advance(references)
	c.marked.Store(c.marker.Marked())
	c.idle.Store(done)
	return done
}

// remark is the pause that ends a cycle, unless the logs lead to too much work.
// The snapshot is finite, so one soon succeeds.
func (c *Collector) remark() {
	c.work.Lock()
	defer c.work.Unlock()
	c.cycle.Resume(world.StepRemark)
	c.marker.ShadeThreads()
	if c.advance(sliceLength) {
		c.endCycle()
		return
	}
	c.moreToDo()
	c.cycle.Suspend()
}

// finish ends the cycle whatever that takes, and reports whether there was one.
func (c *Collector) finish() bool {
	if c.cycle == nil {
		return false
	}
	c.cycle.Resume(world.StepFinishMark)
	c.marker.ShadeThreads()
	c.advance(0)
	c.endCycle()
	return true
}

func (c *Collector) endCycle() {
	gc, black := c.cycle, c.black.Swap(0)
	c.cycle, c.World.Marking = nil, false
	c.marker.Finish()
	c.World.Unload(c.startSweeping(black))
	c.Fit(gc)
	c.planNext(black)
	gc.Survey.Keeps = func(r object.Ref) bool { return c.swept.IsLive(r.Offset()) }
	gc.End(&c.before)
}

// markAll is a full collection's trace.
func (c *Collector) markAll(gc *world.Collection) (dead []object.TypeID) {
	gc.Phase("Mark live objects", func() {
		for c.clearStale() {
		}
		c.marker.Mark(gc)
		dead = c.startSweeping(0)
	})
	gc.Survey = c.Survey(c.swept)
	return dead
}

// startSweeping frees what the marker did not reach, and swaps the bitmaps.
func (c *Collector) startSweeping(black uintptr) []object.TypeID {
	c.stale = c.gaps.Ranges()
	c.marker, c.swept = c.swept, c.marker
	return c.swept.FreeUnmarked(c.gaps, black)
}

func (c *Collector) planNext(black uintptr) {
	c.pacer.plan(c.swept.Marked(), c.gaps.Capacity(), black)
	c.moreToDo()
}

// tidy does a little of the work between cycles, and reports whether there was any.
func (c *Collector) tidy() bool {
	c.World.Lock()
	swept := c.gaps.Sweep()
	c.World.Unlock()
	busy := c.clearStale() || swept
	c.idle.Store(!busy)
	return busy
}

func (c *Collector) clearStale() bool {
	for i := range c.stale {
		if r := &c.stale[i]; r.Lo < r.Hi {
			c.marker.Forget(r.Lo, min(r.Lo+clearStep, r.Hi))
			r.Lo += clearStep
			return true
		}
	}
	return false
}

func (c *Collector) stepInBackground() (more bool) {
	c.work.Lock()
	defer c.work.Unlock()
	if c.cycle == nil {
		return c.tidy()
	}
	return !c.advance(sliceLength)
}
