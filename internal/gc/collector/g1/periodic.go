package g1

import (
	"cmp"
	"math"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/mem"
)

// idleCheck is how often the interval of periodic collections is read while it is 0: it can be set at any time.
const idleCheck = time.Second

// watchIdleness starts a collection whenever none has run for G1PeriodicGCInterval, so that an idle program gives memory back.
func (c *Collector) watchIdleness() {
	interval, _ := c.periodicFlags()
	c.after(cmp.Or(interval, idleCheck), func() {
		if c.closed.Load() {
			return
		}
		if c.isIdle() {
			c.w.Interrupt("G1TryInitiateConcMark", c.collectPeriodically)
		}
		c.watchIdleness()
	})
}

// after is [time.AfterFunc], but for keeping a closed heap, and its owner, until the time has come.
func (c *Collector) after(wait time.Duration, work func()) {
	go func() {
		select {
		case <-time.After(wait):
			work()
		case <-c.closing:
		}
	}()
}

func (c *Collector) periodicFlags() (interval time.Duration, maxLoad float64) {
	c.w.Lock()
	defer c.w.Unlock()
	return time.Duration(min(c.cfg.G1PeriodicGCInterval, math.MaxInt32)) * time.Millisecond, c.cfg.G1PeriodicGCSystemLoadThreshold
}

func (c *Collector) isIdle() bool {
	interval, maxLoad := c.periodicFlags()
	if interval == 0 {
		return false
	}
	if load, known := mem.Load(); maxLoad > 0 && (!known || load > maxLoad) {
		return false
	}
	c.work.Lock()
	defer c.work.Unlock()
	return c.cycle == nil && clock.Since(c.lastPause) >= interval
}

func (c *Collector) collectPeriodically() {
	started := world.CollectionStarted{Cause: world.CausePeriodic, Reason: world.ReasonPeriodic}
	c.Exclusively(func() {
		if c.growth.idle = clock.Since(c.lastPause); c.cfg.G1PeriodicGCInvokesConcurrent { // or the pauses of an idle program would grow its heap
			c.demandCycle(started, nil)
		} else {
			c.full(started, false)
		}
	})
}
