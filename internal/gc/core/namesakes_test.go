package core_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// kindsSeen names each kind of collection that ran, and each rare thing that one did.
func kindsSeen(h *gctest.Heap) map[string]bool {
	seen := map[string]bool{}
	for _, e := range gctest.EventsOf[world.CollectionStarted](h) {
		seen[e.Variant], seen[string(e.Reason)] = true, true
	}
	for _, e := range gctest.EventsOf[world.CollectionEnded](h) {
		for name := range e.Figures {
			seen[name] = true
		}
	}
	return seen
}

func TestParallelCollectorsMatchTheModel(t *testing.T) {
	large := gctest.Workload{Threads: 2, Steps: 30000, Slots: 12000, MaxArray: 200 * K}
	humongous := gctest.Workload{Threads: 2, Steps: 3000, Slots: 200, MaxArray: 6 * M}
	crowded := gctest.Workload{Threads: 2, Steps: 8000, Slots: 1500, MaxArray: 480 * K}
	for _, tt := range []struct {
		collector, name string
		heap, young     uint64
		workload        gctest.Workload
		adjust          func(*world.Config)
		reaches         []string // so that the case keeps testing what it was written for
	}{
		{"parallel", "large", 32 * M, 4 * M, large, func(*world.Config) {}, []string{"eden-full"}},
		{"parallel", "crowded", 10 * M, 6 * M, crowded, func(c *world.Config) { c.ScavengeBeforeFullGC = true }, []string{"ergonomics"}},
		{"parallel", "growing", 32 * M, 0, crowded, func(c *world.Config) { c.InitialHeapSize = 2 * M }, []string{world.FigureSurviving}},
		{"parallel", "stress", 16 * M, 0, crowded, func(c *world.Config) { c.StressGC = 151 }, nil},
		{"g1", "large", 32 * M, 3 * M, large, func(c *world.Config) { c.MaxGCPauseMillis, c.Given = 1, []string{"MaxGCPauseMillis"} }, []string{"Remark"}},
		{"g1", "marking", 24 * M, 2 * M, crowded, func(c *world.Config) { c.MaxTenuringThreshold = 1 }, []string{"Remark"}},
		{"g1", "humongous", 48 * M, 0, humongous, func(c *world.Config) { c.InitialHeapSize = 8 * M }, []string{"humongous", world.FigureReclaimed}},
		{"g1", "failing", 10 * M, 6 * M, crowded, func(c *world.Config) { c.G1UsePreventiveGC = false }, []string{world.FigureFailed}},
		{"g1", "stress", 16 * M, 0, crowded, func(c *world.Config) { c.StressGC, c.MaxTenuringThreshold = 151, 0 }, []string{"Mixed"}},
	} {
		for _, workers := range []uint64{1, 5} {
			t.Run(fmt.Sprint(tt.collector, "/", tt.name, "/", workers), func(t *testing.T) {
				t.Parallel()
				cfg := gctest.Config(tt.heap, tt.young)
				cfg.Collector, cfg.ParallelGCThreads, cfg.SoftRefLRUPolicyMSPerMB, cfg.VerifyBeforeGC = tt.collector, workers, 0, false
				cfg.InitiatingHeapOccupancyPercent, cfg.G1UseAdaptiveIHOP = 10, false
				tt.adjust(&cfg)
				workload := tt.workload
				workload.Seed, workload.NoExplicit = workers, true
				// How the threads interleave decides whether a rare thing happens, so a run that misses one is repeated.
				const mostRuns = 5
				missing := slices.Clone(tt.reaches)
				for range mostRuns {
					h := gctest.New(t, cfg)
					h.Mutate(workload)
					seen := kindsSeen(h)
					if missing = slices.DeleteFunc(missing, func(kind string) bool { return seen[kind] }); len(missing) == 0 {
						return
					}
				}
				t.Errorf("none of %d runs had %v", mostRuns, missing)
			})
		}
	}
}

// Workers race for nodes that several slots of a long array share, and for their children.
func TestWorkersCopyEachObjectOnce(t *testing.T) {
	const nodes, shares = 100_000, 4
	for _, collector := range []string{"parallel", "g1"} {
		for _, heap := range []uint64{64 * M, 12 * M} { // in the smaller, some find no room
			cfg := gctest.Config(heap, 8*M)
			cfg.Collector, cfg.ParallelGCThreads, cfg.G1UsePreventiveGC, cfg.MaxTenuringThreshold = collector, 5, false, 1
			h := gctest.New(t, cfg)
			table := h.Keep(h.New(h.Refs, nodes*shares))
			slot := func(share, i int) uintptr { return object.ElementsOffset + uintptr(share*nodes+i)*object.RefSize }
			for i := range nodes {
				pair := h.NewList(2)
				*h.Int(h.Memory().Load(h.Slots[pair], gctest.Left), gctest.Serial) = uint32(i)
				for share := range shares {
					h.Store(h.Slots[table], slot(share, i), h.Slots[pair])
				}
				h.Slots = h.Slots[:pair]
			}
			h.Minor()
			h.Minor()
			stranded := len(gctest.EventsOf[world.PromotionFailed](h)) > 0 ||
				slices.ContainsFunc(gctest.EventsOf[world.CollectionEnded](h), func(e world.CollectionEnded) bool { return e.Figures[world.FigureStranded] > 0 })
			if stranded != (heap < 64*M) {
				t.Errorf("%s in %dM: stranded is %v", collector, heap/M, stranded)
			}
			for i := range nodes {
				node := h.Memory().Load(h.Slots[table], slot(0, i))
				if *h.Int(h.Memory().Load(node, gctest.Left), gctest.Serial) != uint32(i) || node != h.Memory().Load(h.Slots[table], slot(shares-1, i)) {
					t.Fatalf("%s in %dM: node %d is damaged, or there are two", collector, heap/M, i)
				}
			}
		}
	}
}

func TestCopyingTakesMemoryByCardsAndNotBySlots(t *testing.T) {
	const slots = 4 << 20
	for _, collector := range []string{"parallel", "g1"} {
		cfg := gctest.Config(64*M, 8*M)
		cfg.Collector, cfg.VerifyBeforeGC, cfg.VerifyAfterGC = collector, false, false
		h := gctest.New(t, cfg)
		table, node := h.Keep(h.New(h.Refs, slots)), h.NewList(1)
		last := object.ElementsOffset + uintptr(slots-1)*object.RefSize
		for at := uintptr(object.ElementsOffset); at <= last; at += object.RefSize {
			h.Store(h.Slots[table], at, h.Slots[node])
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		h.Minor()
		h.Minor()
		runtime.ReadMemStats(&after)
		if took := after.TotalAlloc - before.TotalAlloc; took > 8*slots || h.Memory().Load(h.Slots[table], last) != h.Slots[node] {
			t.Errorf("%s took %dK of Go's memory, or lost a slot", collector, took/K)
		}
	}
}

func TestNoTimerCollectsAfterTheEnd(t *testing.T) {
	cfg := gctest.Under("g1", 16*M)
	cfg.G1PeriodicGCInterval = 1
	h := gctest.New(t, cfg)
	h.Finish()
	before := len(gctest.EventsOf[world.CollectionStarted](h))
	h.Block()
	time.Sleep(30 * time.Millisecond)
	if h.Unblock(); len(gctest.EventsOf[world.CollectionStarted](h)) != before {
		t.Error("a collection began after the heap's last lines")
	}
}
