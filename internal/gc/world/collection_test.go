package world_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

// figures is a collector that has nothing but figures. It lists them in an odd
// order, since only their roles may matter.
type figures struct {
	world.Collector
	eden, old uint64
	fault     error
}

func (f *figures) Verify() error { return f.fault }

func (f *figures) Totals() world.MemoryUsage { return world.MemoryUsage{Used: f.eden + f.old} }

func (f *figures) Measure() ([]world.PoolUsage, []world.CollectorUsage) {
	pools := []world.PoolUsage{
		{Role: world.OldPool, MemoryUsage: world.MemoryUsage{Used: f.old}},
		{Role: world.EdenPool, MemoryUsage: world.MemoryUsage{Used: f.eden}},
	}
	return pools, []world.CollectorUsage{
		{Role: world.CycleCollector, Pools: []int{0}}, {Role: world.FullCollector, Pools: []int{0, 1}}, {Role: world.YoungCollector, Pools: []int{1}},
	}
}

func newFigures(t *testing.T) (*gctest.Bare, *figures) {
	h, f := gctest.NewBare(t, 0), &figures{eden: 100, old: 50}
	h.Collector = f
	return h, f
}

func collect(h *gctest.Bare, by world.CollectorRole, started world.CollectionStarted, work func(*world.Collection)) {
	h.Freeze(func() {
		before := h.Baseline()
		gc := h.Begin(by, started)
		work(gc)
		gc.End(&before)
	})
}

// story names the events so far, each with its collection's number.
func story(h *gctest.Bare) string {
	var names []string
	for _, e := range h.Events {
		v := reflect.ValueOf(e)
		names = append(names, fmt.Sprint(v.Type().Name(), v.FieldByName("ID")))
	}
	return strings.Join(names, " ")
}

func TestEventsComeInOrderAndTotalsGoByRole(t *testing.T) {
	h, f := newFigures(t)
	collect(h, world.FullCollector, world.CollectionStarted{Full: true}, func(gc *world.Collection) {
		gc.Phase("only", func() { f.eden, f.old = 0, 70 })
		if got := h.Usage().Used; got != 150 {
			t.Errorf("during a collection %d bytes are in use, want the 150 from its start", got)
		}
	})
	collect(h, world.YoungCollector, world.CollectionStarted{}, func(*world.Collection) { f.eden, f.old = 5, 80 })
	const want = "CollectionStarted0 PhaseStarted0 PhaseEnded0 HeapChanged0 CollectionEnded0 CollectionStarted1 HeapChanged1 CollectionEnded1"
	if got := story(h); got != want {
		t.Fatalf("got %s\nwant %s", got, want)
	}
	if got := h.Events[3].(world.HeapChanged).Of(world.EdenPool, world.SurvivorPool, world.OldPool); got != (world.Change{UsedBefore: 150, Used: 70}) {
		t.Errorf("the first change is %#v", got)
	}
	u := h.Usage()
	eden, old := u.Pool(world.EdenPool), u.Pool(world.OldPool)
	got := []uint64{eden.Peak.Used, eden.AfterCollection.Used, old.Peak.Used, old.AfterCollection.Used}
	if want := []uint64{100, 5, 80, 70}; !slices.Equal(got, want) {
		t.Errorf("eden's and old's peak and use after collection are %v, want %v", got, want)
	}
	for role, want := range map[world.CollectorRole]uint64{world.YoungCollector: 1, world.FullCollector: 1, world.CycleCollector: 0} {
		if got := u.Collector(role).Count; got != want {
			t.Errorf("role %d has %d collections, want %d", role, got, want)
		}
	}
}

func TestACyclesPauseIsTheSumOfItsSteps(t *testing.T) {
	h, _ := newFigures(t)
	var cycle *world.Collection
	h.Freeze(func() {
		cycle = h.Begin(world.CycleCollector, world.CollectionStarted{Kind: world.KindCycle})
		cycle.Suspend()
	})
	cycle.Slice(new(sync.Mutex), func() {})
	collect(h, world.YoungCollector, world.CollectionStarted{}, func(*world.Collection) {})
	h.Freeze(func() {
		cycle.Resume(world.StepRemark)
		cycle.End(nil)
	})
	const want = "CollectionStarted0 Paused0 Paused0 CollectionStarted1 HeapChanged1 CollectionEnded1 Paused0 CollectionEnded0"
	if got := story(h); got != want {
		t.Fatalf("got %s\nwant %s", got, want)
	}
	var steps []world.Step
	var sum time.Duration
	for _, e := range h.Events {
		if p, ok := e.(world.Paused); ok {
			steps, sum = append(steps, p.Step), sum+p.Pause
		}
	}
	if !slices.Equal(steps, []world.Step{world.StepInitialMark, world.StepMarkSlice, world.StepRemark}) {
		t.Errorf("the steps are %v", steps)
	}
	if ended := h.Events[len(h.Events)-1].(world.CollectionEnded); ended.Pause != sum || ended.After.Collector(world.CycleCollector).Time != sum {
		t.Errorf("the steps took %v, but the cycle ended with %+v", sum, ended)
	}
}

func TestSoftReferentsLastByFreeMemoryUntilTheLastResort(t *testing.T) {
	h, f := newFigures(t)
	h.Config.MaxHeapSize, f.eden, f.old = 10*gctest.M, 0, 6*gctest.M
	clock := int64(-1)
	for i, tt := range []struct {
		started   world.CollectionStarted
		idleLimit int64
	}{
		{world.CollectionStarted{}, 10000},
		{world.CollectionStarted{}, 4000}, // by what the last one left
		{world.CollectionStarted{LastResort: true}, -1},
		{world.CollectionStarted{Cause: world.CauseMetadataClearSoft}, -1},
	} {
		collect(h, world.FullCollector, tt.started, func(gc *world.Collection) {
			if gc.Soft.IdleLimit != tt.idleLimit || gc.Soft.Clock <= clock {
				t.Errorf("GC(%d) has %+v, want the limit %d and a clock past %d", i, gc.Soft, tt.idleLimit, clock)
			}
			clock = gc.Soft.Clock
		})
	}
}

func TestADamagedHeapStopsTheCollection(t *testing.T) {
	for _, when := range []string{"before", "after"} {
		t.Run(when, func(t *testing.T) {
			h, f := newFigures(t)
			f.fault, h.Config.VerifyBeforeGC, h.Config.VerifyAfterGC = errors.New("damage"), when == "before", when == "after"
			defer func() {
				if got, want := fmt.Sprint(recover()), "heap verification failed "+when+" GC(0): damage"; got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			collect(h, world.FullCollector, world.CollectionStarted{}, func(*world.Collection) {})
		})
	}
}
