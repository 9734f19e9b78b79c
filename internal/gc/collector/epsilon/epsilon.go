// Package epsilon never collects, as HotSpot's collector of that name. It shows what a
// program allocates, and what it costs to run without a barrier or a pause.
//
// Objects lie end to end in the order in which their memory was handed out. The heap
// grows in large steps, and a request that does not fit in the largest fails at once.
package epsilon

import (
	"fmt"

	"github.com/tenure/tenure/internal/gc/collector/whole"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/space"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/platform/mem"
)

// Collector is a world.Collector.
type Collector struct {
	*whole.Heap
	objects *space.Contiguous
	logged  uintptr // what was in use at the last line of the log
}

// Describe returns the collector's description.
func Describe() world.Description {
	return world.Description{
		Name: "epsilon", Title: "Epsilon", Flag: "UseEpsilonGC", Motion: world.Never, Dialect: dialect{}, New: world.Constructor(New),
	}
}

// New reserves the heap.
func New(w *world.World) (*Collector, error) {
	h, err := whole.Reserve(w)
	if err != nil {
		return nil, err
	}
	cfg := &w.Config
	if cfg.InitialHeapSize != cfg.MaxHeapSize {
		w.Logf(world.TopicInitWarning, "Consider setting -Xms equal to -Xmx to avoid resizing hiccups")
	}
	if !cfg.AlwaysPreTouch && !cfg.IsGiven("AlwaysPreTouch") {
		w.Logf(world.TopicInitWarning, "Consider enabling -XX:+AlwaysPreTouch to avoid memory commit hiccups")
	}
	w.MaxBuffer = min(w.MaxBuffer, mem.AlignUp(uintptr(min(max(cfg.EpsilonMaxTLABSize, cfg.MinTLABSize), world.MaxHeap)), object.WordSize))
	if w.Facts = []string{"TLAB: Disabled"}; cfg.UseTLAB {
		w.Facts = []string{"TLAB Size Max: " + world.ExactSize(uint64(w.MaxBuffer))}
		if cfg.EpsilonElasticTLAB {
			w.BufferGrowth = cfg.EpsilonTLABElasticity
			w.Facts = append(w.Facts, fmt.Sprintf("TLAB Size Elasticity: %.2fx", w.BufferGrowth))
		}
	}
	c := &Collector{Heap: h, objects: space.NewContiguous(h.Warmer, world.HeapBottom, h.Size())}
	return c, h.Start(whole.Plan{Beans: []whole.Bean{{Name: "Epsilon Heap", Role: world.FullCollector}}, Space: c.objects})
}

// Buffer cuts a mutator's buffer from the space.
func (c *Collector) Buffer(least, most uintptr) (start, end uintptr) {
	if least > most {
		return 0, 0
	}
	c.World.Lock()
	c.grow(most)
	start, end = c.objects.Buffer(least, most)
	used, steps := c.objects.Used(), uintptr(c.World.Config.EpsilonPrintHeapSteps)
	due := steps != 0 && used-c.logged >= c.Size()/steps
	if due {
		c.logged = used
	}
	c.World.Unlock()
	if due {
		c.logUse()
	}
	return start, end
}

// Allocate finds room for one object.
func (c *Collector) Allocate(r world.Request) uintptr {
	at, _ := c.Buffer(uintptr(r.Size), uintptr(r.Size))
	return at
}

// grow makes room for some bytes, or as much as it can. If the system refuses memory, the request fails.
func (c *Collector) grow(size uintptr) {
	if s := c.objects; size > s.Free() && s.Capacity() < s.Max() {
		step := max(size, uintptr(min(c.World.Config.EpsilonMinHeapExpand, world.MaxHeap)))
		_ = s.Resize(min(s.Capacity()+mem.AlignUp(step, object.WordSize), s.Max()))
	}
}

func (c *Collector) logUse() {
	line := func(topic world.Topic, name string, reserved, committed, used uint64) {
		share := func(bytes uint64) float64 { return 100 * float64(bytes) / float64(max(reserved, 1)) }
		c.World.Logf(topic, "%s: %s reserved, %s (%.2f%%) committed, %s (%.2f%%) used",
			name, properSize(reserved), properSize(committed), share(committed), properSize(used), share(used))
	}
	heap, meta := c.World.Usage(), c.World.Runtime.Metaspace()
	line(world.TopicGC, "Heap", heap.Max, heap.Committed, heap.Used)
	line(world.TopicMetaspace, "Metaspace", meta.Reserved, meta.Committed, meta.Used)
}

// properSize takes the largest unit that leaves three digits.
func properSize(bytes uint64) string {
	unit := 0
	for ; unit < 3 && bytes >= 100<<10; unit++ {
		bytes >>= 10
	}
	return fmt.Sprintf("%d%c", bytes, "BKMG"[unit])
}

// CollectFor fails.
func (*Collector) CollectFor(world.Request) uintptr { return 0 }

// Collect only logs the request. Metaspace grows without one.
func (c *Collector) Collect(cause world.Cause) {
	fate := "ignored"
	if cause == world.CauseMetadataThreshold || cause == world.CauseMetadataClearSoft {
		fate = "handled"
	}
	c.World.Logf(world.TopicGC, `GC request for "%v" is %s`, cause, fate)
}

// Stress does nothing.
func (*Collector) Stress() {}

// Measure names the pool as HotSpot does.
func (c *Collector) Measure() ([]world.PoolUsage, []world.CollectorUsage) {
	pools, collectors := c.Heap.Measure()
	pools[0].Name = collectors[0].Name
	return pools, collectors
}

type dialect struct{}

func (dialect) Change(world.HeapChanged, world.Printf) {}

func (dialect) Layout(e world.Finished, printf world.Printf) {
	g := e.Generations[0]
	s := g.Spaces[0]
	printf("Epsilon Heap")
	printf("Allocation space:")
	printf(" space %dK, %3d%% used [0x%016x, 0x%016x, 0x%016x)", (s.End-s.Bottom)>>10, (s.Top-s.Bottom)*100/max(s.End-s.Bottom, 1), s.Bottom, s.Top, s.End)
}
