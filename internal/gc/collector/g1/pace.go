package g1

import (
	"math"
	"time"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
)

// A cycle's pauses come when the cost model says that the background is done, and on the thread that allocates then.
// With one worker, that thread makes up for whatever the real background has left, so that a run repeats. With more, the
// background may fall behind by a factor. A program that allocates too slowly to get there has them started by a timer.
const (
	patience = 3
	// checkStep is how much is allocated between two looks at a cycle.
	checkStep = 256 << 10
	// idleTime is how long a run that is to repeat must allocate nothing before the timer steps in.
	idleTime = 100 * time.Millisecond
)

// schedule sets when Pace next has something to look at.
func (c *Collector) schedule() {
	due := uintptr(math.MaxUint64)
	if c.cycle != nil {
		due = c.allocated.Load() + checkStep
	}
	if next := c.refinement.next; next != 0 {
		due = min(due, next)
	}
	c.due.Store(due)
}

// Pace starts a cycle ahead of a humongous request, and keeps cycles and refinement going.
func (c *Collector) Pace(r world.Request) (pause func()) {
	if c.isHumongous(uintptr(r.Size)) {
		c.w.Lock()
		figures := c.overTrigger(r.Size)
		c.w.Unlock()
		if figures != nil {
			return func() {
				c.Exclusively(func() {
					c.demandCycle(world.CollectionStarted{Cause: world.CauseHumongous, Reason: world.ReasonHumongous, Request: r}, figures)
				})
			}
		}
	}
	if c.allocated.Load() < c.due.Load() {
		return nil
	}
	c.Exclusively(func() {
		if c.cycle != nil && c.cycleIsDue() {
			pause = c.nextPause()
		} else if next := c.refinement.next; next != 0 && c.allocated.Load() >= next {
			c.takeCards()
			pause = c.releaseCards
		}
	})
	return pause
}

// modelled returns what the work that has been done in this phase takes in the model.
func (c *Collector) modelled() time.Duration {
	if cy := c.cycle; cy.rebuilding {
		return cost.Marking(uintptr(float64(cy.slots) * float64(cy.jobBytes.done+1) / float64(cy.jobBytes.all+1)))
	}
	return cost.Marking(c.marker.MarkedSlots())
}

func (c *Collector) repeats() bool { return c.workers == 1 }

// cycleIsDue helps the background as far as it is behind, and reports whether the phase is over.
func (c *Collector) cycleIsDue() bool {
	elapsed, lag := cost.Running(c.allocated.Load()-c.cycle.allocated), patience
	if c.repeats() {
		lag = 1
	}
	for more := true; more && c.modelled()*time.Duration(lag) <= elapsed; {
		more = c.stepCycle()
	}
	return c.modelled() <= elapsed && c.cycle.finished.Load()
}

// nextPause returns the cycle's next pause, which does nothing if another has run it first.
func (c *Collector) nextPause() func() {
	cy := c.cycle
	rebuilding := cy.rebuilding
	return func() {
		c.Exclusively(func() {
			if c.cycle == cy && cy.rebuilding == rebuilding {
				c.advanceCycle()
			}
		})
	}
}

// Hurry implements world.Cycler.
func (c *Collector) Hurry() (pause func()) {
	for more := true; more; {
		c.Exclusively(func() {
			if more = c.cycle != nil && !c.closed.Load(); more && !c.stepCycle() {
				more, pause = false, c.nextPause()
			}
		})
	}
	return pause
}

// nudgeLater sets the timer once the background has finished a phase.
func (c *Collector) nudgeLater() {
	cy := c.cycle
	if cy == nil || cy.nudged {
		return
	}
	cy.nudged = true
	pause, wait := c.nextPause(), patience*c.modelled()-clock.Since(cy.began)
	if c.repeats() {
		wait = idleTime
	}
	began, seen := cy.began, c.allocated.Load()
	var nudge func()
	nudge = func() {
		c.work.Lock()
		waiting := c.cycle == cy && cy.began.Equal(began) && !c.closed.Load()
		c.work.Unlock()
		if now := c.allocated.Load(); waiting && c.repeats() && now != seen {
			seen = now
			c.after(idleTime, nudge)
		} else if waiting {
			c.w.Interrupt(c.w.Description.Operations.Step, pause)
		}
	}
	c.after(wait, nudge)
}
