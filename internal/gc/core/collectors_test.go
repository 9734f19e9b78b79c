package core_test

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

func TestHeapGrowsWithLiveDataAndShrinksAfter(t *testing.T) {
	cfg := gctest.Config(64*M, 0)
	cfg.InitialHeapSize, cfg.ShrinkHeapInSteps = 4*M, false
	cfg.UseAdaptiveSizePolicyWithSystemGC, cfg.Given = true, []string{"MinHeapFreeRatio", "MaxHeapFreeRatio"}
	gctest.EachCollector(t, "20M", cfg, func(t *testing.T, h *gctest.Heap) {
		for range 20 {
			h.Keep(h.NewBlock(M))
		}
		if u := h.Usage(); u.Used < 20*M || u.Committed < u.Used || u.Committed > u.Max {
			t.Errorf("holding 20M, the usage is %+v", u)
		}
		h.Slots = nil
		h.Full()
		h.Full()
		if u := h.Usage(); u.Committed > 4*M {
			t.Errorf("holding nothing, the usage is %+v", u)
		}
	})
}

func TestOutOfMemoryFollowsALastResortAndPasses(t *testing.T) {
	for name, size := range map[string]int{"small": 200, "medium": 20 * K, "large": 300 * K} {
		gctest.EachCollector(t, name, gctest.Config(4*M, 0), func(t *testing.T, h *gctest.Heap) {
			for round := range 2 {
				if held, most := h.Fill(size)*size, int(h.Usage().Max); held < most*8/10 {
					t.Errorf("round %d held %d bytes of %d", round, held, most)
				}
				started := gctest.EventsOf[world.CollectionStarted](h)
				if last := started[len(started)-1]; !last.Full || !last.LastResort {
					t.Errorf("round %d failed after %+v", round, last)
				}
				h.Slots = nil
			}
		})
	}
}

func TestUnknownCollectorIsRefused(t *testing.T) {
	_, err := core.New(gctest.Under("shenandoah", 4*M), nil)
	if err == nil || !strings.Contains(err.Error(), strings.Join(core.Collectors(), ", ")) {
		t.Errorf("got %v, want the list of collectors", err)
	}
}
