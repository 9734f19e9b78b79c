package g1_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	K = gctest.K
	M = gctest.M
)

// config has one worker, so that the pauses come by counts.
func config(heap, young uint64) world.Config {
	cfg := gctest.Config(heap, young)
	cfg.Collector, cfg.ParallelGCThreads, cfg.G1UseAdaptiveIHOP = "g1", 1, false
	return cfg
}

// pauses names those so far.
func pauses(h *gctest.Heap) (names []string) {
	for _, e := range gctest.EventsOf[world.CollectionStarted](h) {
		if names = append(names, e.Variant); e.Full {
			names[len(names)-1] = "Full"
		}
	}
	return names
}

func last(h *gctest.Heap) world.CollectionEnded {
	ended := gctest.EventsOf[world.CollectionEnded](h)
	return ended[len(ended)-1]
}

func regions(h *gctest.Heap, name string) (n uint64) {
	for _, e := range h.Extents() {
		if e.Name == name {
			n += (e.End - e.Bottom) / h.RegionSize()
		}
	}
	return n
}

func TestRegionSizeFollowsTheHeap(t *testing.T) {
	for _, tt := range []struct{ heap, flag, want uint64 }{
		{64 * M, 0, M}, {2048 * M, 0, M}, {2050 * M, 0, 2 * M}, {6144 * M, 0, 4 * M}, {64 * M, 3 * M, 4 * M}, {64 * M, 1, M},
	} {
		cfg := config(tt.heap, 0)
		cfg.InitialHeapSize, cfg.G1HeapRegionSize = 10*M, tt.flag
		h := gctest.New(t, cfg)
		if got := h.RegionSize(); got != tt.want || h.Usage().Committed%got != 0 {
			t.Errorf("%+v: regions of %d in %d", tt, got, h.Usage().Committed)
		}
	}
}

func TestEagerReclaim(t *testing.T) {
	for _, tt := range []struct {
		name string
		hold func(h *gctest.Heap, old int, big object.Ref)
		want uint64
	}{
		{"dead", func(*gctest.Heap, int, object.Ref) {}, 0},
		{"from a root", func(h *gctest.Heap, _ int, big object.Ref) { h.Keep(big) }, 2},
		{"from old, whose card has been cleaned", func(h *gctest.Heap, old int, big object.Ref) {
			h.Store(h.Slots[old], gctest.Right, big)
			h.Minor()
		}, 2},
		{"no longer from old", func(h *gctest.Heap, old int, big object.Ref) {
			h.Store(h.Slots[old], gctest.Right, big)
			h.Minor()
			h.Store(h.Slots[old], gctest.Right, object.Null)
		}, 0},
		{"beside a dead one with references", func(h *gctest.Heap, _ int, _ object.Ref) { h.New(h.Refs, M/2) }, 3},
	} {
		h := gctest.New(t, config(32*M, 2*M))
		old := h.NewList(1)
		h.Full()
		tt.hold(h, old, h.NewBlock(M+8))
		if h.Minor(); regions(h, world.HumongousRegion) != tt.want {
			t.Errorf("%s: %d humongous regions, want %d", tt.name, regions(h, world.HumongousRegion), tt.want)
		}
	}
}

// thinOld fills so many old regions, and lets three objects in four die.
func thinOld(h *gctest.Heap, megabytes int) {
	for range megabytes * M / K {
		h.Keep(h.NewBlock(K))
	}
	h.Full()
	for i := range h.Slots {
		if i%4 != 0 {
			h.Slots[i] = object.Null
		}
	}
	h.Events = nil
}

func TestACycleLeadsToMixedPauses(t *testing.T) {
	cfg := config(64*M, 8*M)
	cfg.G1MixedGCCountTarget, cfg.G1HeapWastePercent = 4, 0
	h := gctest.New(t, cfg)
	thinOld(h, 32)
	for len(pauses(h)) < 9 {
		h.Minor()
	}
	const want = "Concurrent Start, Remark, Cleanup, Prepare Mixed, Mixed, Mixed, Mixed, Mixed, Normal"
	if got := strings.Join(pauses(h), ", "); got != want {
		t.Errorf("the pauses are %s", got)
	}
	start := gctest.EventsOf[world.CycleStarted](h)[0]
	if f := start.Figures; start.Reason != world.ReasonOccupancy || f[world.FigureTrigger] != 64*M*45/100 || f[world.FigureUsed] < 32*M {
		t.Errorf("the cycle began with %+v", start)
	}
	if n := regions(h, "old"); n < 8 || n > 9 {
		t.Errorf("8M is left in %d regions", n)
	}
}

func TestAFullCollectionAbortsTheCycle(t *testing.T) {
	h := gctest.New(t, config(64*M, 8*M))
	thinOld(h, 32)
	h.Minor()
	h.Full()
	if ended := gctest.EventsOf[world.CycleEnded](h); len(ended) != 1 || !ended[0].Aborted || h.Usage().Used > 9*M {
		t.Errorf("the cycles ended with %+v, and %d bytes are in use", ended, h.Usage().Used)
	}
}

func TestExplicitCycleFreesAndUnloads(t *testing.T) {
	cfg := config(64*M, 0)
	cfg.ExplicitGCInvokesConcurrent, cfg.MaxTenuringThreshold, cfg.MinHeapSize = true, 0, 8*M
	h := gctest.New(t, cfg)
	plugin := gctest.NodeType("Plugin")
	plugin.Unloadable = true
	id := h.Define(plugin)
	h.SetOwner(id, h.New(h.Node, 0))
	h.Keep(h.New(id, 0))
	h.Keep(h.New(h.Refs, 2*M))
	h.Full()
	h.Slots, h.Events = nil, nil
	h.Full()
	if got := strings.Join(pauses(h), ", "); got != "Concurrent Start, Remark, Cleanup" {
		t.Errorf("the pauses are %s", got)
	}
	if u := h.Usage(); !slices.Contains(h.Unloaded, id) || u.Used != 0 || u.Committed != 8*M {
		t.Errorf("unloaded %v, with %d bytes in use of %d", h.Unloaded, u.Used, u.Committed)
	}
}

func TestAnIdleProgramGivesMemoryBack(t *testing.T) {
	cfg := config(64*M, 0)
	cfg.G1PeriodicGCInterval, cfg.MinHeapSize, cfg.ParallelGCThreads = 1, 8*M, 2
	h := gctest.New(t, cfg)
	h.Block()
	for deadline := time.Now().Add(time.Minute); h.Usage().Committed > 8*M; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the heap has not shrunk")
		}
	}
	h.Unblock() // and it stays running, with the next pause waiting for it, while the heap is closed
}

func TestThePauseGoalBoundsEden(t *testing.T) {
	eden := func(goal uint64) (regions uint64, rule world.YoungRule) {
		cfg := config(256*M, 0)
		cfg.MaxGCPauseMillis, cfg.Given, cfg.G1NewSizePercent, cfg.MaxTenuringThreshold = goal, []string{"MaxGCPauseMillis"}, 1, 0
		cfg.InitiatingHeapOccupancyPercent, cfg.VerifyBeforeGC, cfg.VerifyAfterGC = 100, false, false
		h := gctest.New(t, cfg)
		for i := 0; len(h.Slots) < 800; i++ {
			if block := h.NewBlock(64 * K); i%8 == 0 {
				h.Keep(block)
			}
		}
		f := last(h).Figures
		return f[world.FigureYoungLimit], world.YoungRule(f[world.FigureYoungRule])
	}
	short, rule := eden(10)
	if long, _ := eden(1000); rule != world.YoungPauseGoal || 4*short > long {
		t.Errorf("%d regions for 10 ms, by rule %d, and %d for a second", short, rule, long)
	}
}

func TestScatteredRegionsCannotHoldAHumongousObject(t *testing.T) {
	h := gctest.New(t, config(16*M, 0))
	h.Fill(600 * K)
	for i := 0; i < len(h.Slots); i += 2 {
		h.Slots[i] = object.Null
	}
	_, err := h.Alloc(h.Bytes, 3*M)
	if got := gctest.EventsOf[world.Fragmented](h); err == nil || len(got) != 1 || got[0].Free != 8*M || got[0].LargestGap != M {
		t.Errorf("got %v, after %+v", err, got)
	}
}

func TestEqualStringsComeToShareAnArray(t *testing.T) {
	for name, collect := range map[string]func(*gctest.Heap){
		"by age": func(h *gctest.Heap) { h.Minor(); h.Minor(); h.Minor() }, "in a full collection": (*gctest.Heap).Full,
	} {
		cfg := config(16*M, 2*M)
		cfg.UseStringDeduplication = true
		h := gctest.New(t, cfg)
		text := gctest.NodeType("String")
		text.SharedArray = gctest.Left
		id := h.Define(text)
		for _, length := range []int{5, 5, 6} {
			s := h.Keep(h.New(id, 0))
			array := h.New(h.Bytes, length)
			h.Store(h.Slots[s], gctest.Left, array)
		}
		collect(h)
		array := func(i int) object.Ref { return h.Memory().Load(h.Slots[i], gctest.Left) }
		if array(0) != array(1) || array(0) == array(2) {
			t.Errorf("%s: the arrays are %d, %d and %d", name, array(0), array(1), array(2))
		}
	}
}

func TestRefinementKeepsCardsOutOfThePause(t *testing.T) {
	cfg := config(64*M, 4*M)
	cfg.MaxGCPauseMillis, cfg.Given, cfg.InitiatingHeapOccupancyPercent = 1, []string{"MaxGCPauseMillis"}, 100
	cfg.Pauses = new(stops)
	h := gctest.New(t, cfg)
	const length = M
	table := h.Keep(h.New(h.Refs, length))
	for i := 0; len(pauses(h)) < 6; i++ {
		node := h.New(h.Node, 0)
		h.Store(h.Slots[table], object.ElementsOffset+uintptr(i*4099%length)*object.RefSize, node) // the verifier checks that none is lost
		h.NewBlock(200)
	}
	if rounds := cfg.Pauses.(*stops).steps; rounds < 6 {
		t.Errorf("there were %d rounds", rounds)
	}
}

// stops counts the pauses that no collection is logged for.
type stops struct{ steps int }

func (*stops) Stopping(int) {}
func (s *stops) Resuming(p world.Pause) {
	if p.Operation == "G1Concurrent" {
		s.steps++
	}
}
