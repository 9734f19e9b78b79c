package concurrent_test

import (
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

const listLength = 100000

// onBoth runs a test on a heap that holds a long list.
func onBoth(t *testing.T, name string, test func(t *testing.T, h *gctest.Heap, last object.Ref)) {
	for _, collector := range []string{"incremental", "concurrent"} {
		t.Run(name+"/"+collector, func(t *testing.T) {
			t.Parallel()
			h := gctest.New(t, gctest.Under(collector, 16*gctest.M))
			last := h.Slots[h.NewList(listLength)]
			for next := last; next != object.Null; next = h.Memory().Load(next, gctest.Left) {
				last = next
			}
			test(t, h, last) // it never moves, and the marker reaches it last
		})
	}
}

func allocateUntil[E world.Event](h *gctest.Heap) (allocations int) {
	for ; len(gctest.EventsOf[E](h)) == 0; allocations++ {
		h.NewBlock(gctest.K)
	}
	return allocations
}

func TestProgramRunsInTheMiddleOfMarking(t *testing.T) {
	onBoth(t, "list", func(t *testing.T, h *gctest.Heap, _ object.Ref) {
		allocateUntil[world.CollectionStarted](h)
		if n := allocateUntil[world.CollectionEnded](h); n == 0 {
			t.Error("the cycle ended in the pause that started it")
		}
		pauses, ended := gctest.EventsOf[world.Paused](h), gctest.EventsOf[world.CollectionEnded](h)[0]
		total := ended.Pause
		for _, p := range pauses {
			total -= p.Pause
		}
		if pauses[0].Step != world.StepInitialMark || pauses[len(pauses)-1].Step != world.StepRemark || total != 0 {
			t.Errorf("a cycle that paused for %v has the steps %+v", ended.Pause, pauses)
		}
		if e := gctest.EventsOf[world.OccupancyReached](h)[0]; e.Used < e.Trigger || e.Trigger >= ended.Before.Committed {
			t.Errorf("the cycle started at %+v", e)
		}
	})
}

func TestHiddenObjectSurvives(t *testing.T) {
	// Each way puts the object where the snapshot reaches it late or never, and
	// returns a function that takes it from there.
	inField := func(overwrite func(h *gctest.Heap, holder object.Ref)) func(*gctest.Heap, object.Ref, object.Ref) func() object.Ref {
		return func(h *gctest.Heap, last, hidden object.Ref) func() object.Ref {
			h.Store(last, gctest.Right, hidden)
			return func() object.Ref { overwrite(h, last); return hidden }
		}
	}
	for name, hide := range map[string]func(h *gctest.Heap, last, hidden object.Ref) func() object.Ref{
		"store": inField(func(h *gctest.Heap, r object.Ref) { h.Store(r, gctest.Right, object.Null) }),
		"swap":  inField(func(h *gctest.Heap, r object.Ref) { h.Swap(r, gctest.Right, object.Null) }),
		"compare and swap": inField(func(h *gctest.Heap, r object.Ref) {
			h.CompareAndSwap(r, gctest.Right, h.Memory().Load(r, gctest.Right), object.Null)
		}),
		"copy": inField(func(h *gctest.Heap, r object.Ref) { h.CopyRange(r, gctest.Right, r, gctest.Left, 1) }),
		"weak reference": func(h *gctest.Heap, _, hidden object.Ref) func() object.Ref {
			weak := h.Slots[h.Keep(h.New(h.Reference[object.Weak], 0))]
			h.Store(weak, gctest.Referent, hidden)
			return func() object.Ref { return h.LoadWeak(weak, gctest.Referent) }
		},
		"weak table": func(h *gctest.Heap, _, hidden object.Ref) func() object.Ref {
			table, always := h.NewWeakTable(), func(object.Ref) bool { return true }
			table.Intern(1, hidden, always)
			return func() object.Ref { return table.Find(1, always) }
		},
	} {
		onBoth(t, name, func(t *testing.T, h *gctest.Heap, last object.Ref) {
			h.Build("root>hidden root>garbage")
			h.Cut("root>hidden root>garbage")
			take := hide(h, last, h.Named("hidden"))
			allocateUntil[world.CollectionStarted](h)
			h.Keep(take()) // the roots are not looked at again
			if allocateUntil[world.CollectionEnded](h); h.Remaining() != "hidden" || h.HasPending() {
				t.Errorf("%q remain, and HasPending = %v", h.Remaining(), h.HasPending())
			}
		})
	}
}

func TestReferenceClearedDuringMarkingIsNotEnqueued(t *testing.T) {
	onBoth(t, "weak", func(t *testing.T, h *gctest.Heap, _ object.Ref) {
		h.Build("root>weak>a")
		allocateUntil[world.CollectionStarted](h)
		for h.Config().Collector == "incremental" && len(gctest.EventsOf[world.Paused](h)) < 2 {
			h.NewBlock(gctest.K) // until a slice has discovered it
		}
		h.Cut("weak>a")
		if allocateUntil[world.CollectionEnded](h); h.HasPending() {
			t.Error("the reference is pending")
		}
	})
}

func TestFullCollectionFinishesTheCycleFirst(t *testing.T) {
	onBoth(t, "explicit", func(t *testing.T, h *gctest.Heap, _ object.Ref) {
		h.Build("root>a")
		allocateUntil[world.CollectionStarted](h)
		h.Cut("root>a")
		h.Full()
		pauses, ended := gctest.EventsOf[world.Paused](h), gctest.EventsOf[world.CollectionEnded](h)
		if h.Remaining() != "" || pauses[len(pauses)-1].Step != world.StepFinishMark || len(ended) != 2 || !ended[1].Full {
			t.Errorf("%q remain after %+v", h.Remaining(), ended)
		}
	})
}

func TestSlicesAreManyAndRepeatable(t *testing.T) {
	run := func() (used []uint64) {
		h := gctest.New(t, gctest.Under("incremental", 16*gctest.M))
		wide := h.Keep(h.New(h.Refs, listLength))
		for i := range uintptr(listLength) {
			node := h.New(h.Node, 0)
			h.Store(h.Slots[wide], object.ElementsOffset+i*object.RefSize, node)
		}
		allocateUntil[world.CollectionEnded](h)
		for _, p := range gctest.EventsOf[world.Paused](h) {
			used = append(used, p.Before)
		}
		return used
	}
	if first, second := run(), run(); len(first) < 20 || !slices.Equal(first, second) {
		t.Errorf("one array was marked in pauses at %v, and then at %v", first, second)
	}
}
