package parallel_test

import (
	"errors"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	K = gctest.K
	M = gctest.M
)

func config(heap, young uint64) world.Config {
	cfg := gctest.Config(heap, young)
	cfg.Collector, cfg.ParallelGCThreads = "parallel", 1
	return cfg
}

func committed(h *gctest.Heap, role world.PoolRole) uint64 { return h.Usage().Pool(role).Committed }

// churn runs so many collections while a window of blocks is alive.
func churn(h *gctest.Heap, window, collections int) {
	for len(h.Slots) < window {
		h.Keep(0)
	}
	for i := 0; h.Usage().Collector(world.YoungCollector).Count < uint64(collections); i++ {
		block := h.NewBlock(16 * K)
		h.Slots[i%window] = block
	}
}

func TestSurvivorSpacesFollowWhatSurvives(t *testing.T) {
	for _, tt := range []struct {
		window      int
		least, most uint64
	}{{1, 512 * K, 512 * K}, {3 * M / (16 * K), 3 * M, 3*M + 512*K}, {16 * M / (16 * K), 8 * M, 8 * M}} {
		h := gctest.New(t, config(256*M, 24*M))
		if churn(h, tt.window, 12); committed(h, world.SurvivorPool) < tt.least || committed(h, world.SurvivorPool) > tt.most {
			t.Errorf("%+v: a survivor space has %dK", tt, committed(h, world.SurvivorPool)/K)
		}
	}
}

func TestEdenFollowsTheFirstGoalThatIsNotMet(t *testing.T) {
	for _, tt := range []struct {
		pause, ratio uint64
		goal         world.Goal
		grows        bool
	}{{1, 99, world.GoalPause, false}, {1000, 99, world.GoalThroughput, true}, {1000, 1, world.GoalFootprint, false}} {
		cfg := config(192*M, 0)
		cfg.InitialHeapSize, cfg.MinHeapSize, cfg.MaxGCPauseMillis, cfg.GCTimeRatio = 96*M, 8*M, tt.pause, tt.ratio
		h := gctest.New(t, cfg)
		first := committed(h, world.EdenPool)
		churn(h, 64, 12)
		goal := world.Goal(gctest.EventsOf[world.CollectionEnded](h)[11].Figures[world.FigureEdenGoal])
		if now := committed(h, world.EdenPool); goal != tt.goal || now == first || now > first != tt.grows {
			t.Errorf("%+v: eden went from %dK to %dK, for goal %d", tt, first/K, now/K, goal)
		}
	}
}

func TestTheOverheadLimitEndsThrashing(t *testing.T) {
	for _, limited := range []bool{true, false} {
		cfg := config(4*M, 2*M)
		cfg.UseGCOverheadLimit, cfg.VerifyBeforeGC, cfg.VerifyAfterGC = limited, false, false
		cfg.GCHeapFreeLimit = 25 // a full collection may leave 512K of this small old unused
		h := gctest.New(t, cfg)
		for h.Usage().Pool(world.EdenPool).AfterCollection.Used < committed(h, world.EdenPool)-16*K {
			h.NewList(100)
			h.NewBlock(2 * K)
		}
		var err error
		for err == nil && h.Usage().Collector(world.FullCollector).Count < 80 {
			_, err = h.Alloc(h.Bytes, 100)
		}
		if errors.Is(err, core.ErrOverheadLimit) != limited || !limited && err != nil {
			t.Errorf("with the limit %v: %v", limited, err)
		}
	}
}
