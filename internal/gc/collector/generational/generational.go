// Package generational collects young objects often and old ones rarely
// (Ungar 1984), with the policy of HotSpot's Serial collector in JDK 17 and 21.
//
// Objects are born in eden. A minor collection copies live young objects to the
// empty survivor space, or to old once they reach the tenuring age or that space
// fills. A full collection compacts the whole heap, towards old. In address
// order the spaces are eden, the two survivor spaces, and old.
//
// Invariants:
//
//  1. Between collections the survivor space "to" is empty, unless a full
//     collection could not empty it; then no minor collection goes ahead.
//  2. Every slot in old that refers to a young object is remembered. The write
//     barrier keeps this for mutators, the evacuator for what it updates.
//  3. Old has no gaps, and the references of its dead objects are valid, so any
//     card of it can be scanned. Buffers leave gaps in eden.
//  4. An object that fits nowhere is forwarded to itself and still scanned, so
//     a failed promotion leaves a whole graph for the full collection.
//  5. No old object ever becomes young.
package generational

import (
	"errors"

	"github.com/tenure/tenure/internal/gc/collector/generations"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Collector is a world.Collector.
type Collector struct {
	w   *world.World
	cfg *world.Config
	generations.Spaces

	region     *mem.Region
	warmer     *space.Warmer
	tables     mem.Group
	sizes      sizes
	remembered *barrier.Remembered
	starts     space.Starts
	evacuator  *trace.Evacuator
	slider     *trace.Slider

	tenuringAge int
	promoted    world.PaddedAverage // the bytes that a minor collection promotes
	// tight says that the last full collection left eden in use and the
	// guarantee failing, so that a minor collection would be in vain.
	tight         bool
	fullCount     uint64
	shrinkPercent uintptr // of old's excess, for the next full collection
	stressCount   uint64
}

// New reserves the heap, whose size w.Config must have resolved, and resolves
// the sizes of the generations there.
func New(w *world.World) (*Collector, error) {
	c := &Collector{w: w, cfg: &w.Config, tenuringAge: int(w.Config.MaxTenuringThreshold)}
	c.sizes, c.promoted = sizeGenerations(w), world.PaddedAverage{Average: world.Average{Weight: 10}, Padding: 3, SkipsZero: true}
	var err error
	if c.region, err = w.Reserve(); err != nil {
		return nil, err
	}
	small := min(c.coldEden(), uintptr(c.cfg.MaxHeapSize))
	c.region.PreferHugePages(world.HeapBottom+small, uintptr(c.cfg.MaxHeapSize)-small)
	c.warmer = space.NewWarmer(c.region)
	c.warmer.PreTouch = c.cfg.AlwaysPreTouch
	c.YoungArea = space.NewArea(c.warmer, world.HeapBottom, c.sizes.maxYoung)
	c.OldArea = space.NewArea(c.warmer, c.YoungArea.Limit, c.sizes.maxOld)
	c.Eden, c.Old = space.NewBump(c.YoungArea.Bottom, 0), space.NewBump(c.OldArea.Bottom, 0)

	limit := c.OldArea.Limit
	// A survivor seldom has more than one referrer in old.
	c.remembered = barrier.NewRemembered(&c.tables, limit, c.sizes.survivor(c.sizes.maxYoung)/16)
	c.starts = space.NewStarts(&c.tables, limit)
	c.evacuator = trace.NewEvacuator(w, c.remembered, c.starts)
	c.slider = trace.NewSlider(trace.NewMarker(w, &c.tables, limit), c.starts, &c.tables, limit)

	if c.tables.Err() != nil || !c.resizeYoung(c.sizes.young) || !c.resizeOld(c.sizes.old) {
		_ = c.Close()
		return nil, world.ReserveError(c.cfg.MaxHeapSize)
	}
	return c, nil
}

// Barrier describes the card mark.
func (c *Collector) Barrier() barrier.Barrier { return c.remembered.Barrier() }

// Close unmaps the heap.
func (c *Collector) Close() error {
	c.warmer.Stop()
	return errors.Join(c.region.Close(), c.tables.Close())
}
