package core_test

import (
	"slices"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

func newHeap(t *testing.T) *gctest.Heap { return gctest.New(t, gctest.Config(8*M, 2*M)) }

func TestCollectKeepsOnlyReachable(t *testing.T) {
	for _, tt := range []struct{ name, graph, cut, remaining, pending string }{
		{"shared child outlives one parent", "root>a>c root>b>c", "root>a", "b c", ""},
		{"detached cycle is freed", "root>a>b>a", "root>a", "", ""},
		{"weak referent is cleared", "root>weak>a>b", "", "weak", "weak"},
		{"weak referent held strongly stays", "root>weak>a root>b>a", "", "a b weak", ""},
		{"unreachable reference is never pending", "root>weak>a", "root>weak", "", ""},
		{"fresh soft referent stays", "root>soft>a root>weak>a", "", "a soft weak", ""},
		{"final referent stays, with all it reaches", "root>final>a>b", "", "a b final", "final"},
		{"weak is cleared before finalization", "root>final>a>b root>weak>b", "", "a b final weak", "final weak"},
		{"phantom waits for finalization", "root>final>a root>phantom>a", "", "a final phantom", "final"},
		{"phantom referent is cleared", "root>phantom>a", "", "phantom", "phantom"},
		{"finalizable objects do not hold each other back", "root>final1>a>b root>final2>b", "", "a b final1 final2", "final1 final2"},
		{"a reference behind a finalizable object acts as strong", "root>final>a>weak>b", "", "a b final weak", "final"},
	} {
		for kind, collect := range map[string]func(*gctest.Heap){"minor": (*gctest.Heap).Minor, "full": (*gctest.Heap).Full} {
			gctest.EachCollector(t, tt.name+"/"+kind, gctest.Config(4*M, 1*M), func(t *testing.T, h *gctest.Heap) {
				h.Build(tt.graph)
				h.Cut(tt.cut)
				collect(h)
				if got := h.Remaining(); got != tt.remaining {
					t.Errorf("remaining = %q, want %q", got, tt.remaining)
				}
				if got, want := h.HasPending(), tt.pending != ""; got != want {
					t.Errorf("HasPending = %v, want %v", got, want)
				}
				if got := h.Names(h.Pending()); got != tt.pending {
					t.Errorf("pending = %q, want %q", got, tt.pending)
				}
			})
		}
	}
}

func TestPendingListIsARoot(t *testing.T) {
	h := newHeap(t)
	h.Build("root>weak1>a root>weak2>b root>b root>final>c")
	h.Minor()
	h.Cut("root>weak1 root>final root>b")
	h.Full()
	h.Minor()
	if got, want := h.Names(h.Pending()), "final weak1 weak2"; got != want || h.Named("c") == object.Null {
		t.Errorf("pending = %q with %q remaining, want %q and c", got, h.Remaining(), want)
	}
}

func TestMinorCollectionTreatsOldAsLive(t *testing.T) {
	h := newHeap(t)
	h.Build("root>dead root>weak1 root>old")
	h.Full()
	h.Build("dead>a weak1>b root>weak2>old")
	h.Cut("root>dead root>old")
	h.Minor()
	if got, want := h.Remaining(), "a b dead old weak1 weak2"; got != want {
		t.Errorf("after a minor collection %q remain, want %q", got, want)
	}
	h.Full()
	if got, want := h.Remaining(), "weak1 weak2"; got != want {
		t.Errorf("after a full collection %q remain, want %q", got, want)
	}
}

func TestSoftReferences(t *testing.T) {
	use := func(h *gctest.Heap) { *(*int64)(h.Memory().Addr(h.Named("soft"), gctest.Timestamp)) = h.SoftClock }
	for _, tt := range []struct {
		name    string
		msPerMB uint64
		act     func(*gctest.Heap)
		kept    bool
	}{
		{"kept while memory is free", 1000, func(h *gctest.Heap) { h.Full(); h.Full() }, true},
		{"at 0 ms, kept by the first collection", 0, func(h *gctest.Heap) { h.Full() }, true},
		{"and cleared by the second", 0, func(h *gctest.Heap) { h.Full(); h.Full() }, false},
		{"unless used in between", 0, func(h *gctest.Heap) { h.Full(); use(h); h.Full() }, true},
		{"cleared for metadata", 1000, func(h *gctest.Heap) { h.Collect(world.CauseMetadataClearSoft) }, false},
		{"cleared before running out", 1000, func(h *gctest.Heap) { _, _ = h.Alloc(h.Bytes, 9*M) }, false},
	} {
		cfg := gctest.Config(8*M, 2*M)
		cfg.SoftRefLRUPolicyMSPerMB = tt.msPerMB
		gctest.EachCollector(t, tt.name, cfg, func(t *testing.T, h *gctest.Heap) {
			h.Build("root>soft>a")
			tt.act(h)
			if kept := h.Named("a") != object.Null; kept != tt.kept {
				t.Errorf("kept = %v, want %v", kept, tt.kept)
			}
		})
	}
}

func TestTypesAreUnloaded(t *testing.T) {
	for _, tt := range []struct {
		name       string
		unloadable bool
		act        func(*gctest.Heap, object.TypeID)
		unloaded   bool
	}{
		{"with a dead owner", true, func(h *gctest.Heap, id object.TypeID) { h.New(id, 0); h.Full() }, true},
		{"not if ordinary", false, func(h *gctest.Heap, _ object.TypeID) { h.Full() }, false},
		{"not with an instance", true, func(h *gctest.Heap, id object.TypeID) { h.Keep(h.New(id, 0)); h.Full() }, false},
		{"not with the owner held", true, func(h *gctest.Heap, id object.TypeID) { h.Keep(h.Owner(id)); h.Full() }, false},
		{"not without an owner", true, func(h *gctest.Heap, id object.TypeID) { h.SetOwner(id, object.Null); h.Full() }, false},
		{"not while being allocated", true, func(h *gctest.Heap, id object.TypeID) { _, _ = h.Alloc(id, 9*M) }, false},
	} {
		gctest.EachCollector(t, tt.name, gctest.Config(8*M, 2*M), func(t *testing.T, h *gctest.Heap) {
			id := h.Define(object.Type{Name: "Loaded[]", ElemSize: 1, Unloadable: tt.unloadable})
			h.SetOwner(id, h.New(h.Class, 16))
			tt.act(h, id)
			if got := slices.Contains(h.Unloaded, id); got != tt.unloaded {
				t.Errorf("unloaded = %v, want %v", got, tt.unloaded)
			}
			if reused := h.Define(gctest.NodeType("Next")) == id; reused != tt.unloaded {
				t.Errorf("id reused = %v, want %v", reused, tt.unloaded)
			}
			h.Full()
		})
	}
}

func TestTypesOutliveMinorCollections(t *testing.T) {
	h := newHeap(t)
	id := h.Define(object.Type{Name: "Loaded[]", ElemSize: 1, Unloadable: true})
	h.SetOwner(id, h.New(h.Class, 0))
	if h.Minor(); h.Owner(id) == object.Null {
		t.Error("the owner was collected")
	}
}

func TestClassUnloadingCanBeOff(t *testing.T) {
	cfg := gctest.Config(8*M, 2*M)
	cfg.ClassUnloading = false
	gctest.EachCollector(t, "off", cfg, func(t *testing.T, h *gctest.Heap) {
		id := h.Define(object.Type{Name: "Loaded[]", ElemSize: 1, Unloadable: true})
		h.SetOwner(id, h.New(h.Class, 0))
		if h.Full(); h.Owner(id) == object.Null {
			t.Error("the owner was collected")
		}
	})
}

func TestGlobalIsARootUntilReleased(t *testing.T) {
	h := newHeap(t)
	h.Build("root>a root>b root>c")
	a, b := h.NewGlobal(h.Named("a"), "a"), h.NewGlobal(h.Named("c"), "b")
	b.Set(h.Named("b"))
	h.Cut("root>a root>b root>c")
	a.Release()
	a.Release()
	h.Full()
	if got := h.Remaining(); got != "b" || b.Get() != h.Named("b") || a.Get() != object.Null {
		t.Errorf("%q remain, and the globals hold %d and %d", got, a.Get(), b.Get())
	}
}

func TestWeakTableDropsOnlyTheDead(t *testing.T) {
	h := newHeap(t)
	table := h.NewWeakTable()
	is := func(serial uint32) func(object.Ref) bool {
		return func(r object.Ref) bool { return *h.Int(r, gctest.Serial) == serial }
	}
	const n = 3000
	for serial := range uint32(n) {
		r := h.New(h.Node, 0)
		*h.Int(r, gctest.Serial) = serial
		if got := table.Intern(serial/4, r, is(serial)); got != r {
			t.Fatalf("Intern(%d) found %d", serial, got)
		}
		if serial%3 == 0 {
			h.Keep(r)
		}
		if serial == n/2 {
			h.Full()
		} else if serial%250 == 249 {
			h.Minor()
		}
	}
	for serial := range uint32(n) {
		want := object.Null
		if serial%3 == 0 {
			want = h.Slots[serial/3]
		}
		if got := table.Find(serial/4, is(serial)); got != want {
			t.Fatalf("Find(%d) = %d, want %d", serial, got, want)
		}
	}
	if got := table.Intern(0, h.Slots[1], is(0)); got != h.Slots[0] {
		t.Errorf("Intern of an equal object = %d, want %d", got, h.Slots[0])
	}
}

func TestLongListNeedsNoRecursion(t *testing.T) {
	const length = 500000
	h := gctest.New(t, gctest.Config(64*M, 16*M))
	head := h.NewList(length)
	h.Minor()
	h.Full()
	n := 0
	for r := h.Slots[head]; r != object.Null; r = h.Memory().Load(r, gctest.Left) {
		n++
	}
	if n != length {
		t.Errorf("the list has %d nodes, want %d", n, length)
	}
}
