package g1

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
)

// A step of the background holds up a pause, so each is short.
const (
	markStep = 4 << 10   // references
	jobStep  = 128 << 10 // bytes of old
	// longJournal is how many logged references may wait for the marker.
	longJournal = 16 << 10
	// scrubShare is the work of scrubbing old, as a part of that of searching it too.
	scrubShare = 4
)

// A job is a part of old that is still to be scrubbed, which covers its dead objects with fillers, or searched for referrers.
type job struct {
	space.Range
	scrub bool
}

func (c *Collector) stepInBackground() (more bool) {
	c.work.Lock()
	defer c.work.Unlock()
	if c.refine() || c.tidy() || c.cycle != nil && c.stepCycle() {
		return true
	}
	c.nudgeLater()
	return false
}

// stepCycle does a little of the work before the cycle's next pause, and reports whether any is left.
func (c *Collector) stepCycle() (more bool) {
	cy := c.cycle
	switch {
	case cy.rebuilding:
		more = c.stepJob()
	case c.stepRootRegions():
		more = true
	default:
		if more = !c.marker.Advance(markStep); cy.log.current() == stageMark && c.marker.Drained() {
			cy.log.next("Concurrent Preclean")
		}
	}
	cy.finished.Store(!more)
	return more
}

// stepRootRegions takes the references of one region of survivors, and reports whether there was one.
func (c *Collector) stepRootRegions() bool {
	cy := c.cycle
	if cy.rooted {
		return false
	}
	if len(cy.roots) > 0 {
		c.marker.ShadeFrom(cy.roots[0].Lo, cy.roots[0].Hi)
		cy.roots = cy.roots[1:]
	}
	if cy.rooted = len(cy.roots) == 0; cy.rooted {
		cy.log.next("Concurrent Mark")
		cy.log.open(world.TopicMarking, stageMark)
		cy.log.printf(world.TopicTask, "Using 1 workers of 1 for marking")
	}
	return true
}

// finishRootRegions must precede a young pause, which moves the survivors.
func (c *Collector) finishRootRegions() {
	for c.cycle != nil && c.stepRootRegions() {
	}
}

// Logged takes what a mutator has overwritten or read weakly. A thread that logs faster than the marker takes over must mark.
func (c *Collector) Logged(old []object.Ref, _ []uintptr) {
	if !c.w.Marking {
		return
	}
	switch waiting := c.marker.Log(old); {
	case waiting >= longJournal && c.work.TryLock(): // or else the marker is at work, or this is a pause
		c.stepCycle()
		c.work.Unlock()
		fallthrough
	case waiting >= markStep/4:
		c.background.Wake()
	}
}

func (c *Collector) planJobs(rebuild bool) {
	cy := c.cycle
	for r := range c.each(oldRegion, humongousRegion) {
		objects := space.Range{Lo: r.Bottom, Hi: r.Top}
		if r.garbage > 0 {
			cy.jobs, cy.jobBytes.all = append(cy.jobs, job{objects, true}), cy.jobBytes.all+r.Used()
		}
		if rebuild && !r.leaf {
			cy.jobs, cy.jobBytes.all = append(cy.jobs, job{objects, false}), cy.jobBytes.all+r.Used()
		}
	}
	if cy.slots = c.marker.MarkedSlots(); !rebuild {
		cy.slots /= scrubShare
	}
}

func (c *Collector) stepJob() (more bool) {
	cy := c.cycle
	if len(cy.jobs) == 0 {
		return false
	}
	j := &cy.jobs[0]
	end := min(j.Lo+jobStep, j.Hi)
	if j.scrub {
		end = c.marker.NextLive(end, j.Hi) // a filler covers whole objects
		c.marker.Scrub(c.starts, j.Lo, end)
	} else {
		found := c.refiner.Range(j.Lo, end, c.marker)
		c.w.Lock()
		for _, x := range found {
			c.remember(x)
		}
		c.w.Unlock()
	}
	if cy.jobBytes.done, j.Lo = cy.jobBytes.done+end-j.Lo, end; end == j.Hi {
		cy.jobs = cy.jobs[1:]
	}
	return len(cy.jobs) > 0
}

// tidy clears some marks of the last cycle, and reports whether there were any.
func (c *Collector) tidy() bool {
	cy := c.tidying
	if cy != nil && !c.clearMarks(cy) {
		cy.log.closeAll()
		c.tidying = nil
	}
	return cy != nil
}

// clearMarks clears those of one region, and reports whether there was one.
func (c *Collector) clearMarks(cy *cycle) bool {
	for i := len(cy.inked) - 1; i >= 0; i-- {
		inked := cy.inked[i]
		if cy.inked = cy.inked[:i]; inked {
			bottom := world.HeapBottom + c.bytes(i)
			c.marker.Forget(bottom, bottom+c.size)
			return true
		}
	}
	return false
}
