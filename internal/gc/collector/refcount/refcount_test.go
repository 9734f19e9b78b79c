package refcount_test

import (
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

func newHeap(t *testing.T, collectCycles bool) *gctest.Heap {
	cfg := gctest.Under("refcount", 8*gctest.M)
	cfg.CollectCycles, cfg.SoftRefLRUPolicyMSPerMB = collectCycles, 0
	return gctest.New(t, cfg)
}

func lastCount(h *gctest.Heap) world.Counted {
	all := gctest.EventsOf[world.Counted](h)
	return all[len(all)-1]
}

func TestListIsFreedWithoutATrace(t *testing.T) {
	const length = 30000
	h := newHeap(t, true)
	dropped := h.NewList(length)
	h.NewList(length)
	h.Minor()
	h.Slots[dropped] = object.Null
	h.Minor()
	if c := lastCount(h); c.Died != length*gctest.NodeSize || c.Born != 0 || c.Increments != 1 {
		t.Errorf("got %+v, want one list dead and only the other's root counted", c)
	}
	for _, e := range gctest.EventsOf[world.CollectionStarted](h) {
		if e.Kind != world.KindCount {
			t.Errorf("GC(%d) is a trace", e.ID)
		}
	}
}

func TestWritesToASlotCoalesce(t *testing.T) {
	h := newHeap(t, true)
	h.Build("root>a>b")
	h.Minor()
	for range 1000 {
		h.Store(h.Named("a"), gctest.Left, h.New(h.Node, 0))
	}
	h.Minor()
	if c := lastCount(h); c.Increments != 2 || c.Decrements != 2 || h.Remaining() != "a" {
		t.Errorf("got %+v with %q left, want the root and the slot counted once each", c, h.Remaining())
	}
}

func TestCountsAloneDecide(t *testing.T) {
	for _, tt := range []struct{ name, graph, cut, remaining, pending string }{
		{"a chain dies", "root>a>b>c", "a>b", "a", ""},
		{"a cycle leaks", "root>a>b>a", "root>a", "a b", ""},
		{"a broken cycle dies", "root>a>b>a", "root>a b>a", "", ""},
		{"zero clears a weak reference", "root>a>b root>weak>b", "root>a", "weak", "weak"},
		{"zero queues a finalizer", "root>a>b root>final>a root>weak>b root>phantom>a", "root>a", "a b final phantom weak", "final weak"},
		{"an idle soft referent goes", "root>a root>soft>a", "root>a", "soft", "soft"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			h := newHeap(t, false)
			h.Build(tt.graph)
			h.Full()
			h.Cut(tt.cut)
			h.Full()
			if remaining, pending := h.Remaining(), h.Names(h.Pending()); remaining != tt.remaining || pending != tt.pending {
				t.Errorf("%q remain and %q are pending, want %q and %q", remaining, pending, tt.remaining, tt.pending)
			}
		})
	}
}

func TestCycleThatDiesYoung(t *testing.T) {
	for collectCycles, want := range map[bool]string{true: "", false: "a b"} {
		h := newHeap(t, collectCycles)
		h.Build("root>a>b>a root>c>d")
		h.Cut("root>a root>c")
		if h.Minor(); h.Remaining() != want {
			t.Errorf("with CollectCycles %v, %q remain, want %q", collectCycles, h.Remaining(), want)
		}
	}
}

func TestFinalizerIsNoCycle(t *testing.T) {
	h := newHeap(t, false)
	h.Build("root>final>a")
	h.Full()
	h.Pending()
	h.Cut("root>final")
	if h.Full(); h.Remaining() != "" {
		t.Errorf("%q remain", h.Remaining())
	}
}

func TestBackupTraceFreesWhatCountsCannot(t *testing.T) {
	h := newHeap(t, true)
	h.Build("root>a>b>a root>popular")
	fans := h.Keep(h.New(h.Refs, 300))
	for i := range uintptr(300) {
		h.Store(h.Slots[fans], object.ElementsOffset+i*object.RefSize, h.Named("popular"))
	}
	h.Minor()
	h.Slots = nil
	if h.Minor(); h.Remaining() != "a b popular" {
		t.Errorf("counting left %q, want the cycle and the stuck count", h.Remaining())
	}
	if h.Full(); h.Remaining() != "" {
		t.Errorf("the trace left %q", h.Remaining())
	}
}

func TestCyclesExhaustTheHeapOnlyIfNeverCollected(t *testing.T) {
	for _, collectCycles := range []bool{true, false} {
		h := newHeap(t, collectCycles)
		var err error
		for i := 0; i < 20 && err == nil; i++ {
			var r object.Ref
			if r, err = h.Alloc(h.Refs, 256*gctest.K); err == nil {
				h.Store(r, object.ElementsOffset, r)
				h.Slots = []object.Ref{r}
				for n := len(h.Events); err == nil && len(h.Events) == n; { // it is counted while it is held
					_, err = h.Alloc(h.Bytes, 100*gctest.K)
				}
			}
		}
		if chosen := gctest.EventsOf[world.BackupChosen](h); (err == nil) != collectCycles || (len(chosen) > 0) != collectCycles {
			t.Errorf("with CollectCycles %v: got %v after %d backup traces", collectCycles, err, len(chosen))
		}
	}
}
