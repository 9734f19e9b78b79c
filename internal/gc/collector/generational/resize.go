package generational

import (
	"math/bits"

	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// oldStep divides every change in old's size. It is HotSpot's page size on
// x86-64, and fixed here so that every machine gives the same figures.
const oldStep = 4 << 10

// growOld enlarges old by an object's size, and at least MinHeapDeltaBytes, or
// else as far as it can. It reports whether the object now fits.
func (c *Collector) growOld(size uintptr) bool {
	if delta := uintptr(c.cfg.MinHeapDeltaBytes); delta > size && delta <= c.OldArea.Limit-c.Old.End {
		c.expandOld(delta)
	} else {
		c.expandOld(size)
	}
	return size <= c.Old.Free()
}

func (c *Collector) expandOld(by uintptr) {
	c.resizeOld(min(c.Old.Capacity()+mem.AlignUp(by, oldStep), c.OldArea.Max()))
}

// resizeOld fails only if the system refuses memory. The policy then carries on
// with what it has.
func (c *Collector) resizeOld(size uintptr) bool {
	err := c.OldArea.Resize(size)
	c.Old.End = c.OldArea.End
	return err == nil
}

// resizeYoung lays out the young spaces afresh. The survivor spaces are empty.
func (c *Collector) resizeYoung(size uintptr) bool {
	if c.YoungArea.Resize(size) != nil {
		return false
	}
	eden, survivor := c.sizes.split(size, c.Eden.Used())
	c.Eden.End = c.Eden.Bottom + eden
	c.From = space.NewBump(c.Eden.End, survivor)
	c.To = space.NewBump(c.From.End, survivor)
	return true
}

// fitOld keeps old's free share between the two ratios after a full collection.
func (c *Collector) fitOld(gc *world.Collection, p *pause) {
	capacity, delta := c.Old.Capacity(), uintptr(c.cfg.MinHeapDeltaBytes)
	least, most := c.oldCapacityAt(c.cfg.MinHeapFreeRatio), c.oldCapacityAt(c.cfg.MaxHeapFreeRatio)
	percent := c.shrinkPercent
	c.shrinkPercent = 0

	if capacity < least {
		if least-capacity >= delta {
			c.expandOld(least - capacity)
		}
	} else {
		var shrink uintptr
		if c.cfg.MaxHeapFreeRatio < 100 && capacity > most {
			shrink = capacity - most
			if c.cfg.ShrinkHeapInSteps { // 0%, 10%, 40%, then all of the excess
				shrink = shrink / 100 * percent
				c.shrinkPercent = min(max(10, 4*percent), 100)
			}
		}
		if capacity > p.oldCapacity { // take back what this pause's promotion added
			shrink = max(shrink, min(capacity-p.oldCapacity, capacity-least))
		}
		if shrink >= delta {
			c.resizeOld(capacity - mem.AlignDown(shrink, oldStep))
			c.slider.Release(c.Old.End, c.Old.Bottom+capacity)
		}
	}
	c.publishResize(world.Resized{ID: gc.ID}, capacity, c.Old.Capacity(), c.Old.Used(), least, most)
}

// oldCapacityAt returns the capacity of which a percentage would be free, and
// at least the initial one.
func (c *Collector) oldCapacityAt(percentFree uint64) uintptr {
	if c.Old.Empty() {
		return c.sizes.old
	}
	capacity := float64(c.Old.Used()) / (1 - float64(percentFree)/100)
	return max(c.sizes.old, uintptr(min(capacity, 1<<62)))
}

// fitYoung keeps young in proportion to old, when no survivor is in the way.
func (c *Collector) fitYoung(gc *world.Collection) {
	if !c.From.Empty() || !c.To.Empty() {
		return
	}
	size := c.YoungArea.Size()
	desired := size // if the threads' share overflows
	if over, share := bits.Mul64(uint64(c.w.Runtime.NonDaemonThreads()), c.cfg.NewSizeThreadIncrease); over == 0 && share < 1<<63 {
		desired = c.Old.Capacity()/uintptr(c.cfg.NewRatio) + uintptr(share)
	}
	desired = min(max(mem.AlignUp(desired, grain), c.sizes.young), c.sizes.maxYoung)
	if desired > size || desired < size && c.Eden.Empty() {
		c.resizeYoung(desired)
	}
	c.publishResize(world.Resized{ID: gc.ID, Young: true}, size, c.YoungArea.Size(), c.Eden.Used(), desired, desired)
}

func (c *Collector) publishResize(e world.Resized, from, to, used, least, most uintptr) {
	if from != to {
		e.From, e.To, e.Used = uint64(from), uint64(to), uint64(used)
		e.MinDesired, e.MaxDesired = uint64(least), uint64(most)
		c.w.Publish(e)
	}
}
