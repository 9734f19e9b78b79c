package g1

import (
	"time"

	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/world"
)

// HotSpot's rule for growing the heap when pauses take too much of the time.
const (
	window      = 10 // pauses that it looks back on
	overToGrow  = 4  // of those, that were over the allowed share
	leastShare  = 0.01
	minScale    = 0.2
	maxScale    = 2
	scaleUpFrom = 1.5 // allowed shares by which pauses were over it
	scaleUpOver = 2   // more of those double the step
)

// growth watches the share of the time that pauses take, in package cost's times.
type growth struct {
	allocated     uintptr               // at the last pause
	idle          time.Duration         // since then, as far as a timer has seen
	pauses, spans [window]time.Duration // the last pauses, and those with the running before each
	next          int
	over, since   int // pauses over the allowed share; all since the first of those
	sum           float64
}

// notePause adds a pause, unless it failed: then it says little of the next.
func (c *Collector) notePause(took time.Duration, succeeded bool) {
	if g, now := &c.growth, c.allocated.Load(); succeeded {
		g.next = (g.next + 1) % window
		g.pauses[g.next], g.spans[g.next] = took, took+max(g.idle, cost.Running(now-g.allocated))
		g.allocated, g.idle = now, 0
	}
}

// shares returns that of the last pause, and of the window.
func (g *growth) shares() (last, lately float64) {
	var paused, all time.Duration
	for i := range window {
		paused, all = paused+g.pauses[i], all+g.spans[i]
	}
	return float64(g.pauses[g.next]) / float64(max(g.spans[g.next], 1)), float64(paused) / float64(max(all, 1))
}

// growAfterYoung goes by the pauses before this one. A heap that is far below its limit grows more readily.
func (c *Collector) growAfterYoung(gc *world.Collection) {
	g, capacity, limit := &c.growth, float64(c.capacity()), float64(c.cfg.MaxHeapSize)
	goal := 1 / (1 + float64(c.cfg.GCTimeRatio))
	allowed := goal
	if capacity <= limit/2 {
		allowed = max(goal*capacity/(limit/2), leastShare)
	}
	last, lately := g.shares()
	if last > allowed {
		g.over, g.sum = g.over+1, g.sum+last
	}
	switch windowFull := g.since == window; {
	case capacity == limit:
	case windowFull && lately > allowed:
		c.growBy(gc, lately-allowed, goal)
	case g.over == overToGrow:
		c.growBy(gc, g.sum/overToGrow-allowed, goal)
	case g.over > 0 && !windowFull:
		g.since++
		return
	}
	g.over, g.since, g.sum = 0, 0, 0
}

// growBy takes a step that is larger the more the pauses were over their share.
func (c *Collector) growBy(gc *world.Collection, excess, goal float64) {
	was := c.capacity()
	step := float64(min(c.bytes(c.count[uncommitted])*uintptr(c.cfg.G1ExpandByPercentOfAvailable)/100, was))
	switch initial := uintptr(c.cfg.InitialHeapSize); {
	case was < initial/4:
		step = float64(initial-was) / 2
	case excess < goal:
		step *= max(excess/goal, minScale)
	case excess > scaleUpFrom*goal:
		step *= min(1+(excess-scaleUpFrom*goal)/(scaleUpOver*goal), maxScale)
	}
	c.expand(max(uintptr(step), c.size))
	c.publishResize(gc, was, c.capacity(), c.capacity())
}

// fit keeps the share of free regions between the two ratios, once a trace has shown what is alive.
func (c *Collector) fit(gc *world.Collection) {
	was := c.capacity()
	used := float64(was - c.bytes(c.count[freeRegion]))
	at := func(percentFree uint64) uintptr {
		return uintptr(min((used+1)/(1-float64(percentFree)/100), float64(c.cfg.MaxHeapSize)))
	}
	least, most := at(c.cfg.MinHeapFreeRatio), max(at(c.cfg.MaxHeapFreeRatio), uintptr(c.cfg.MinHeapSize))
	if was < least {
		c.expand(least - was)
	} else if was > most {
		c.shrink(int((was - most) >> c.shift))
	}
	c.publishResize(gc, was, least, most)
}

func (c *Collector) publishResize(gc *world.Collection, was, least, most uintptr) {
	if now := c.capacity(); now != was {
		c.w.Publish(world.Resized{
			ID: gc.ID, From: uint64(was), To: uint64(now), Used: uint64(now - c.bytes(c.count[freeRegion])), MinDesired: uint64(least), MaxDesired: uint64(most),
		})
	}
}
