package g1

import (
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A cycle is one marking, from the young pause that takes its snapshot to Cleanup.
type cycle struct {
	id    int
	cause world.Cause
	log   cycleLog
	inked []bool // the regions that may have marks

	rebuilding bool          // Remark is over
	roots      []space.Range // survivors whose references are still to be taken
	rooted     bool          // all have been
	jobs       []job
	jobBytes   struct{ done, all uintptr }
	slots      uintptr // the work of the jobs

	// Of the present phase:
	began     time.Time
	allocated uintptr // when it began
	finished  atomic.Bool
	nudged    bool
}

// Awaits implements world.Cycler.
func (c *Collector) Awaits(cause world.Cause) bool {
	return cause.ByUser() && c.cfg.ExplicitGCInvokesConcurrent
}

// demandCycle runs a young pause that starts a cycle as soon as one can, unless one is in progress.
func (c *Collector) demandCycle(started world.CollectionStarted, figures world.Figures) {
	if c.cycle == nil {
		c.wanted = &world.CycleStarted{Cause: started.Cause, Reason: started.Reason, Request: started.Request, Figures: figures}
		c.youngAlone(started)
	}
}

// startingCycle returns the cycle that the coming young pause starts, or nil. Only a user's request cuts mixed pauses short.
func (c *Collector) startingCycle(cause world.Cause) *world.CycleStarted {
	start := c.wanted
	if start == nil || c.cycle != nil || c.stage != youngOnly && !cause.ByUser() {
		return nil
	}
	c.wanted = nil
	c.dropCandidates()
	return start
}

// planCycle ends a young pause: it takes the snapshot for a cycle, or sees whether the next should.
func (p *youngPause) planCycle(start *world.CycleStarted) *world.CycleStarted {
	switch {
	case start == nil:
		p.considerCycle()
	case p.gc.Cause == world.CauseHumongous && p.overTrigger(0) == nil:
		if start.Figures == nil {
			start.Figures = world.Figures{}
		}
		start.Figures[world.FigureUndone] = 1
	default:
		p.snapshot(p.gc)
	}
	return start
}

func (c *Collector) snapshot(gc *world.Collection) {
	for c.tidy() {
	}
	cy := &cycle{cause: gc.Cause, inked: make([]bool, len(c.all))}
	c.cycle, c.w.Marking = cy, true
	for r := range c.each(oldRegion, humongousRegion, continuedRegion) {
		cy.inked[r.index] = true
	}
	for _, r := range c.survivors {
		c.blacken(r.Bottom, r.End)
		cy.roots = append(cy.roots, space.Range{Lo: r.Bottom, Hi: r.Top})
	}
	if r := c.promoting; r != nil {
		c.blacken(r.Top, r.End)
	}
	if c.marker.Snapshot(gc); !c.cfg.ClassUnloadingWithConcurrentMark {
		c.marker.ShadeOwners()
	}
	c.occupancy.cycleStart, c.occupancy.timing = c.allocated.Load(), true
}

// blacken keeps invariant 3.
func (c *Collector) blacken(lo, hi uintptr) {
	if c.cycle != nil && lo < hi {
		c.marker.Blacken(lo, hi)
		for ; lo < hi; lo += c.size {
			c.cycle.inked[(lo-world.HeapBottom)>>c.shift] = true
		}
	}
}

// readable returns the marks that say which old objects may be read, or nil if all may. See invariant 4.
func (c *Collector) readable() *trace.Marker {
	if c.cycle != nil && c.cycle.rebuilding {
		return c.marker
	}
	return nil
}

// announceCycle follows the pause that started it, so that it has the next number.
func (c *Collector) announceCycle(start world.CycleStarted) {
	start.ID = c.w.NextID()
	c.w.Publish(start)
	log := cycleLog{w: c.w, id: start.ID}
	if c.cycle == nil {
		log.open(world.TopicGC, "Concurrent Undo Cycle")
		log.open(world.TopicMarking, stageClear)
		log.closeAll()
		c.w.Publish(world.CycleEnded{ID: start.ID})
		return
	}
	log.open(world.TopicGC, "Concurrent Mark Cycle")
	log.open(world.TopicMarking, "Concurrent Clear Claimed Marks")
	log.next("Concurrent Scan Root Regions")
	c.cycle.id, c.cycle.log = start.ID, log
	c.beginPhase()
}

func (c *Collector) beginPhase() {
	cy := c.cycle
	cy.began, cy.allocated, cy.nudged = clock.Now(), c.allocated.Load(), false
	cy.finished.Store(false)
	c.background.Wake()
}

// advanceCycle runs the cycle's next pause, with whatever the background has left of the work before it.
func (c *Collector) advanceCycle() {
	cy := c.cycle
	for c.stepCycle() {
	}
	started := world.CollectionStarted{ID: cy.id, Kind: world.KindStep, Cause: cy.cause, Variant: "Remark"}
	if cy.rebuilding {
		started.Variant = "Cleanup"
	}
	cy.log.close() // the stage that led up to this pause
	gc := c.w.Begin(world.StepCollector, started)
	if c.notePause(cost.Pause, true); cy.rebuilding {
		c.cleanup(gc)
	} else {
		c.remark(gc)
	}
}

// remark ends the marking, frees what is wholly dead, and chooses the regions whose referrers are to be found.
func (c *Collector) remark(gc *world.Collection) {
	cy, pending := c.cycle, c.w.Pending()
	c.marker.Resume(gc)
	c.marker.ShadeThreads()
	c.marker.Advance(0)
	c.marker.Finish()
	c.w.Marking, c.w.DeadUnreadable, cy.rebuilding = false, true, true
	c.rememberLinkTo(pending)
	c.marker.ClearWeakRoots()
	c.w.Unload(c.marker.DeadTypes())

	c.refinement.stop()
	c.planJobs(c.sweep(gc.Figures))
	c.recount()
	c.fit(gc)
	gc.Unloading, gc.Survey.Keeps = c.cfg.ClassUnloadingWithConcurrentMark, func(r object.Ref) bool { return c.marker.IsLive(r.Offset()) }
	gc.End(nil)
	cy.log.next(stageRebuild)
	c.beginPhase()
}

// rememberLinkTo keeps invariant 1 for the one write of the marker that can break it: that of the pending list's former head.
func (c *Collector) rememberLinkTo(head object.Ref) {
	for r := c.w.Pending(); r != head && c.zones.Of(head)&trace.Young != 0; {
		slot := r.Offset() + uintptr(c.w.Types.Lookup(c.w.Memory.TypeOf(r)).Reference.Discovered)
		if r = *c.w.Memory.Slot(slot); r == head {
			c.cards.Mark(slot)
		}
	}
}

// sweep measures the garbage of each old region. It reports whether any region's set is to be rebuilt.
func (c *Collector) sweep(figures world.Figures) (rebuild bool) {
	for r := range c.each(oldRegion, humongousRegion) {
		humongous := c.kind(r) == humongousRegion
		if !humongous {
			r.garbage = r.Used() - c.marker.Live(&r.Bump)
		}
		switch {
		case r.live() == 0 || humongous && !c.marker.IsLive(r.Bottom):
			if figures[world.FigureReclaimed] += uint64(c.regionsFor(r.Capacity())); r == c.promoting {
				c.promoting = nil
			}
			c.release(r)
		case r.tracking == untracked && (r.leaf || !humongous && c.worthCopying(r)):
			c.track(r, rebuilding)
			rebuild = true
		}
	}
	return rebuild
}

// cleanup ends the cycle, and plans the mixed pauses.
func (c *Collector) cleanup(gc *world.Collection) {
	cy := c.cycle
	c.cycle, c.tidying, c.w.DeadUnreadable = nil, cy, false
	if c.rankCandidates(gc.Figures); c.stage == youngOnly {
		c.occupancy.timing = false
	}
	gc.End(nil)
	c.w.Publish(world.CycleEnded{ID: cy.id})
	cy.log.open(world.TopicMarking, stageClear)
	c.background.Wake()
}

// abortCycle drops the cycle in progress and all marks, ahead of a full collection. It returns what is to follow that in the log.
func (c *Collector) abortCycle() (epitaph func()) {
	cy := c.cycle
	if cy == nil {
		for c.tidy() {
		}
		return func() {}
	}
	c.marker.Abandon()
	for c.clearMarks(cy) {
	}
	c.cycle, c.w.Marking, c.w.DeadUnreadable, c.occupancy.timing = nil, false, false, false
	return func() {
		cy.log.abort()
		c.w.Publish(world.CycleEnded{ID: cy.id, Aborted: true})
	}
}
