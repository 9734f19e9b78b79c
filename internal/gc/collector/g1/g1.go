// Package g1 cuts the heap into equal regions, and collects those with most garbage first
// (Detlefs, Flood, Heller and Printezis 2004), with the policy of HotSpot's G1 in JDK 17.
//
// Every pause but a full one copies the live objects out of all young regions. Once old fills up to a
// trigger, such a pause also takes a snapshot, which is marked in the background. Remark ends the marking
// and frees the regions with nothing alive. The background then finds the references into the emptiest of
// the others; after Cleanup, mixed pauses copy those too, a few at a time. An object of over half a region
// is humongous: it is born old in regions of its own, and never moves. If copying finds no room, the objects
// stay and their regions become old; if allocation then finds none, a full collection compacts the heap.
//
// Invariants:
//
//  1. A reference from old to a young object lies on a card that is dirty, or that refinement holds.
//  2. So does one to another region that is completely tracked, unless that region lists the card.
//  3. During a cycle, every region is marked black as it is handed out, and so are the survivors' at the start.
//     So the marker never enters a young region, and young pauses can move what it has still to look at.
//  4. Old has no gaps. From Remark to Cleanup its unmarked objects must not be read, as their types may
//     be gone; at any other time the references of its dead objects are valid.
//  5. The lock "work" is held by the background and throughout a pause. It is taken before the
//     world's lock, and no one waits for a pause holding it.
package g1

import (
	"errors"
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/collector/cost"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/trace"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/mem"
)

// HotSpot's bounds on the size of a region, and the number that it aims at.
const (
	minRegion, maxRegion = 1 << 20, 32 << 20
	desiredRegions       = 2048
)

// Collector is a world.Collector, a world.Pacer and a world.Cycler.
type Collector struct {
	w   *world.World
	cfg *world.Config
	regions
	eden
	workers cost.Workers

	tables  mem.Group
	starts  space.Starts
	copier  *trace.Copier
	marker  *trace.Marker
	slider  *trace.Slider
	refiner *trace.Refiner
	strings *deduplicator // nil unless that is on

	// These change only in a pause.
	survivors []*region
	promoting *region // the old region that was filled last
	// The last young pause had these limits, and left this table.
	threshold, maxSurvivors int
	ages                    world.Ages
	stage                   stage
	candidates              []*region           // for mixed pauses, the best first
	minChosen               int                 // how many each must take
	wanted                  *world.CycleStarted // the next young pause is to start it
	cycle                   *cycle              // nil between cycles
	sizing
	occupancy occupancy
	growth    growth
	stresses  int

	allocated atomic.Uintptr // ever; the clock of the cost model
	due       atomic.Uintptr // the value of that at which Pace has something to look at
	closed    atomic.Bool
	closing   chan struct{}

	work       sync.Mutex
	background world.Background
	tidying    *cycle // one that is over, and whose marks are being cleared
	refinement refinement
	lastPause  time.Time
}

// A stage says what the next young pause does about old.
type stage uint8

const (
	youngOnly stage = iota
	beforeMixed
	mixed
)

// New reserves the heap, whose size w.Config must have resolved, and rounds that to whole regions.
func New(w *world.World) (*Collector, error) {
	c := &Collector{closing: make(chan struct{}), w: w, cfg: &w.Config, workers: cost.Workers(w.Config.ParallelGCThreads), lastPause: clock.Now()}
	c.threshold = int(c.cfg.MaxTenuringThreshold)
	if err := settle(w); err != nil {
		return nil, err
	}
	reserved, err := w.Reserve()
	if err != nil {
		return nil, err
	}
	limit := world.HeapBottom + uintptr(c.cfg.MaxHeapSize)
	c.regions.init(w, reserved, &c.tables)
	c.starts, c.marker = space.NewStarts(&c.tables, limit), trace.NewMarker(w, &c.tables, limit)
	c.copier, c.refiner = trace.NewCopier(w, c.zones, c.cards, c.starts), trace.NewRefiner(w, c.zones, c.starts)
	c.slider = trace.NewSlider(c.marker, c.starts, &c.tables, limit)
	if c.tables.Err() != nil || !c.expand(uintptr(c.cfg.InitialHeapSize)) {
		_ = c.Close()
		return nil, world.ReserveError(c.cfg.MaxHeapSize)
	}
	c.preferHugePages()
	if c.cfg.UseStringDeduplication {
		c.strings = newDeduplicator(w)
	}
	c.background.Step = c.stepInBackground
	c.initSizing()
	c.schedule()
	w.MaxBuffer, w.Facts = c.size/2, facts(c.cfg)
	c.watchIdleness()
	return c, nil
}

// settle sizes the regions, and gives the flags that were left out this collector's defaults.
func settle(w *world.World) error {
	cfg := &w.Config
	size := cfg.G1HeapRegionSize
	if size == 0 {
		size = max(cfg.MaxHeapSize/desiredRegions, minRegion)
	}
	size = min(max(uint64(1)<<bits.Len64(min(size, maxRegion)-1), minRegion), maxRegion)
	cfg.G1HeapRegionSize = size
	if !w.SizeGiven {
		cfg.MaxHeapSize = min(cfg.MaxHeapSize, mem.AlignDown(uint64(world.MaxHeap), size))
	}
	for _, bound := range []*uint64{&cfg.MaxHeapSize, &cfg.InitialHeapSize, &cfg.MinHeapSize} {
		*bound = mem.AlignUp(min(*bound, cfg.MaxHeapSize), size)
	}
	cfg.Default("MinHeapDeltaBytes", &cfg.MinHeapDeltaBytes, size)
	cfg.Default("MaxGCPauseMillis", &cfg.MaxGCPauseMillis, 200)
	if cfg.Default("GCTimeRatio", &cfg.GCTimeRatio, 0); cfg.GCTimeRatio == 0 {
		cfg.GCTimeRatio = 12
	}
	cfg.Default("GCPauseIntervalMillis", &cfg.GCPauseIntervalMillis, cfg.MaxGCPauseMillis+1)
	switch {
	case cfg.MaxHeapSize < 2*size:
		return world.FlagError(fmt.Sprintf("The heap must have two regions, and G1HeapRegionSize is %s", world.ExactSize(size)))
	case cfg.GCPauseIntervalMillis <= cfg.MaxGCPauseMillis:
		return world.FlagError(fmt.Sprintf("MaxGCPauseMillis (%d) must be less than GCPauseIntervalMillis (%d)", cfg.MaxGCPauseMillis, cfg.GCPauseIntervalMillis))
	case cfg.G1NewSizePercent > cfg.G1MaxNewSizePercent:
		return world.FlagError(fmt.Sprintf("G1NewSizePercent (%d) must be less than or equal to G1MaxNewSizePercent (%d)", cfg.G1NewSizePercent, cfg.G1MaxNewSizePercent))
	}
	return nil
}

func facts(cfg *world.Config) []string {
	list := []string{fmt.Sprintf("Parallel Workers: %d", cfg.ParallelGCThreads), "Concurrent Workers: 1", "Concurrent Refinement Workers: 1"}
	if cfg.G1PeriodicGCInterval == 0 {
		return append(list, "Periodic GC: Disabled")
	}
	return append(list, "Periodic GC: Enabled", fmt.Sprintf("Periodic GC Interval: %dms", cfg.G1PeriodicGCInterval))
}

// Barrier describes the snapshot barrier and the card mark.
func (c *Collector) Barrier() barrier.Barrier {
	b := c.cards.Barrier()
	b.Before, b.Sink = barrier.Snapshot, c
	return b
}

// Close stops the background and unmaps the heap.
func (c *Collector) Close() error {
	if !c.closed.Swap(true) {
		close(c.closing)
	}
	c.background.Stop()
	c.work.Lock() // a thread may be in Hurry
	defer c.work.Unlock()
	c.warmer.Stop()
	return errors.Join(c.reserved.Close(), c.tables.Close())
}

// Exclusively implements [world.Cycler].
func (c *Collector) Exclusively(work func()) {
	c.background.GiveWay(func() {
		c.work.Lock()
		defer c.work.Unlock()
		work()
		c.schedule()
	})
}
