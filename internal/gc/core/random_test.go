package core_test

import (
	"fmt"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	K = gctest.K
	M = gctest.M
)

func TestRandomMutatorsMatchTheModel(t *testing.T) {
	roomy := gctest.Workload{Threads: 1, Steps: 40000, Slots: 200, MaxArray: 48 * K}
	crowded := gctest.Workload{Threads: 1, Steps: 12000, Slots: 1500, MaxArray: 500 * K}
	threaded := gctest.Workload{Threads: 4, Steps: 10000, Slots: 200, MaxArray: 200 * K}
	short := gctest.Workload{Threads: 2, Steps: 600, Slots: 30, MaxArray: 4 * K}
	for _, tt := range []struct {
		name        string
		heap, young uint64
		workload    gctest.Workload
		adjust      func(*world.Config)
		reaches     []world.Reason // so that the case keeps testing what it was written for
	}{
		{"defaults", 8 * M, 512 * K, roomy, func(*world.Config) {}, []world.Reason{world.ReasonEdenFull}},
		{"never tenure by age", 8 * M, 1 * M, roomy, func(c *world.Config) {
			c.MaxTenuringThreshold, c.SurvivorRatio, c.TargetSurvivorRatio = 16, 1, 100
		}, nil},
		{"always tenure, no buffers", 2 * M, 256 * K, roomy, func(c *world.Config) {
			c.MaxTenuringThreshold, c.UseTLAB, c.PretenureSizeThreshold, c.SoftRefLRUPolicyMSPerMB = 0, false, 4*K, 0
		}, nil},
		{"too small", 2 * M, 0, crowded, func(*world.Config) {},
			[]world.Reason{world.ReasonLastResort, world.ReasonGuaranteeRefused, world.ReasonOldFull}},
		{"growing, in parallel", 32 * M, 0, crowded, func(c *world.Config) {
			c.InitialHeapSize, c.ParallelGCThreads = 2*M, 4
		}, []world.Reason{world.ReasonOldFull}},
		{"threads", 4 * M, 0, threaded, func(*world.Config) {}, []world.Reason{world.ReasonEdenFull}},
		{"stress", 4 * M, 0, short, func(c *world.Config) { c.StressGC = 1 }, nil},
		{"stress when too small", 2 * M, 0, crowded, func(c *world.Config) { c.StressGC = 197 }, []world.Reason{world.ReasonLastResort}},
	} {
		for seed := range uint64(2) {
			t.Run(fmt.Sprintf("%s/seed %d", tt.name, seed), func(t *testing.T) {
				t.Parallel()
				cfg := gctest.Config(tt.heap, tt.young)
				tt.adjust(&cfg)
				h := gctest.New(t, cfg)
				workload := tt.workload
				workload.Seed = seed
				h.Mutate(workload)
				seen := map[world.Reason]int{}
				for _, e := range gctest.EventsOf[world.CollectionStarted](h) {
					seen[e.Reason]++
				}
				t.Log(seen)
				for _, reason := range tt.reaches {
					if seen[reason] == 0 {
						t.Errorf("no collection ran for the reason %s; saw %v", reason, seen)
					}
				}
			})
		}
	}
}

func TestEveryCollectorMatchesTheModel(t *testing.T) {
	for _, tt := range []struct {
		name          string
		initial, heap uint64
		workload      gctest.Workload
		stress        uint64
		reaches       world.Reason // so that the case keeps testing what it was written for
	}{
		{"one thread", 2 * M, 2 * M, gctest.Workload{Threads: 1, Steps: 15000, Slots: 100, MaxArray: 300 * K}, 0, ""},
		{"threads", 4 * M, 4 * M, gctest.Workload{Threads: 4, Steps: 6000, Slots: 100, MaxArray: 400 * K}, 0, ""},
		{"too small", 2 * M, 2 * M, gctest.Workload{Threads: 2, Steps: 1500, Slots: 200, MaxArray: 8 * M}, 0, world.ReasonLastResort},
		{"growing", 2 * M, 32 * M, gctest.Workload{Threads: 2, Steps: 6000, Slots: 1500, MaxArray: 500 * K}, 0, ""},
		{"stress", 4 * M, 4 * M, gctest.Workload{Threads: 3, Steps: 600, Slots: 30, MaxArray: 4 * K}, 3, ""},
	} {
		cfg := gctest.Config(tt.heap, 0)
		cfg.InitialHeapSize, cfg.StressGC, cfg.ParallelGCThreads, cfg.SoftRefLRUPolicyMSPerMB = tt.initial, tt.stress, 2, 1
		gctest.EachCollector(t, tt.name, cfg, func(t *testing.T, h *gctest.Heap) {
			h.Mutate(tt.workload)
			seen := map[world.Reason]int{}
			for _, e := range gctest.EventsOf[world.CollectionStarted](h) {
				seen[e.Reason]++
			}
			t.Log(seen)
			if tt.stress == 0 && len(seen) < 2 || tt.reaches != "" && seen[tt.reaches] == 0 {
				t.Errorf("the workload is too light: collections ran for the reasons %v", seen)
			}
		})
	}
}
