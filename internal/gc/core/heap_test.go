package core_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

func TestNewRefusesBadSettings(t *testing.T) {
	for want, adjust := range map[string]func(*world.Config){
		"Initial heap size set to a larger value than the maximum heap size": func(c *world.Config) { c.InitialHeapSize, c.MaxHeapSize = 200*M, 100*M },
		"Too small maximum heap":            func(c *world.Config) { c.MaxHeapSize = 1 * M },
		"Too small initial heap":            func(c *world.Config) { c.InitialHeapSize = 1 * K },
		"Invalid young gen ratio specified": func(c *world.Config) { c.NewRatio = 0 },

		"Could not reserve enough space for 1073741824000KB object heap":                        func(c *world.Config) { c.MaxHeapSize = 1000 << 40 },
		"Could not reserve enough space for 41943040KB object heap: the largest heap is 32766M": func(c *world.Config) { c.MaxHeapSize = 40 << 30 },

		"MaxTenuringThreshold=17 is outside the allowed range [ 0 ... 16 ]": func(c *world.Config) { c.MaxTenuringThreshold = 17 },
		"MinHeapFreeRatio=80 is outside the allowed range [ 0 ... 70 ]":     func(c *world.Config) { c.MinHeapFreeRatio = 80 },
		"MarkSweepAlwaysCompactCount must be at least 1":                    func(c *world.Config) { c.MarkSweepAlwaysCompactCount = 0 },
	} {
		cfg := world.DefaultConfig()
		adjust(&cfg)
		if _, err := core.New(cfg, nil); err == nil || err.Error() != want {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

// Old lies at the very top of what references can address.
func TestLargestHeap(t *testing.T) {
	cfg := gctest.Config(32766*M, 2*M)
	cfg.InitialHeapSize, cfg.MaxNewSize = 8*M, 32760*M
	cfg.NewRatio = 1000
	gctest.New(t, cfg).Mutate(gctest.Workload{Threads: 1, Steps: 10000, Slots: 200, MaxArray: 100 * K})
}

func TestObjectSizes(t *testing.T) {
	h := newHeap(t)
	for _, tt := range []struct {
		id     object.TypeID
		length int
		want   uintptr
	}{
		{h.Node, 99, 24}, {h.Bytes, 0, 16}, {h.Bytes, 1, 24}, {h.Refs, 3, 32}, {h.Class, 0, 32}, {h.Class, 9, 48}, {h.Bytes, 3 * M, 3*M + 16},
	} {
		before := h.AllocatedBytes()
		if got := h.SizeOf(h.New(tt.id, tt.length)); got != tt.want || h.AllocatedBytes()-before != uint64(tt.want) {
			t.Errorf("%s of length %d: size %d, counted as %d, want %d", h.Type(tt.id).Name, tt.length, got, h.AllocatedBytes()-before, tt.want)
		}
	}
}

func TestBuffersCountAsUsed(t *testing.T) {
	h := gctest.New(t, gctest.Config(200*M, 100*M))
	const desired = 80 * M / 50 &^ 7
	for _, step := range []struct {
		name string
		size int
		used uint64
	}{
		{"the first object brings a buffer", 16, desired + 16},
		{"which takes the next", 1 * M, 0},
		{"a large remainder is kept", 1 * M, 1 * M},
		{"and used", desired - 1*M - 1*K, 0},
		{"a small one is given up", 2 * K, desired + 2*K},
	} {
		before := h.Usage().Used
		h.NewBlock(step.size)
		if got := h.Usage().Used - before; got != step.used {
			t.Errorf("%s: use grew by %d, want %d", step.name, got, step.used)
		}
	}
}

// As on HotSpot, a thread's share leaves out the buffer that it still holds.
func TestBuffersFollowTheShareOfAllocation(t *testing.T) {
	for resize, want := range map[bool]uint64{true: 40 * M / 50 &^ 7, false: 80 * M / 50 &^ 7} {
		cfg := gctest.Config(200*M, 100*M)
		cfg.ResizeTLAB = resize
		h := gctest.New(t, cfg)
		h.NewBlock(50 * M)
		h.Full()
		h.NewBlock(16)
		if got := h.Usage().Used - 16; got != want {
			t.Errorf("ResizeTLAB %v: the next buffer has %d bytes, want %d", resize, got, want)
		}
	}
}

func TestUsageKeepsHistory(t *testing.T) {
	cfg := gctest.Config(20*M, 10*M)
	cfg.UseTLAB = false
	h := gctest.New(t, cfg)
	h.Keep(h.NewBlock(2 * M))
	h.Minor()
	figures := func() string {
		u := h.Usage()
		eden, old := u.Pool(world.EdenPool), u.Pool(world.OldPool)
		return fmt.Sprint(eden.Peak.Used/K, eden.AfterCollection.Used/K, old.AfterCollection.Used/K,
			u.Collector(world.YoungCollector).Count, u.Collector(world.FullCollector).Count)
	}
	if got, want := figures(), "8192 0 0 1 0"; got != want {
		t.Errorf("after a minor collection: %s, want %s", got, want)
	}
	h.Full()
	h.ResetPeak(slices.IndexFunc(h.Usage().Pools, func(p world.PoolUsage) bool { return p.Role == world.EdenPool }))
	if got, want := figures(), "0 0 2048 1 1"; got != want {
		t.Errorf("after a full collection and a reset: %s, want %s", got, want)
	}
}

func TestCopyObjectKeepsTheHeaderAndMarksCards(t *testing.T) {
	cfg := gctest.Config(8*M, 2*M)
	cfg.UseTLAB, cfg.PretenureSizeThreshold = false, 100
	h := gctest.New(t, cfg)
	h.Build("root>a")
	original, clone := h.New(h.Wide, 0), h.Keep(h.New(h.Wide, 0))
	h.Store(original, gctest.Far, h.Named("a"))
	*h.Int(original, gctest.Serial) = 5
	hash := h.IdentityHash(original)
	h.CopyObject(h.Slots[clone], original)
	h.Minor()
	r := h.Slots[clone]
	if *h.Int(r, gctest.Serial) != 5 || h.Memory().Load(r, gctest.Far) != h.Named("a") || h.IdentityHash(r) == hash {
		t.Error("the copy has other fields, or the same hash")
	}
}

func TestVerifierFindsDamage(t *testing.T) {
	for want, damage := range map[string]func(h *gctest.Heap, old, young object.Ref){
		"a young reference that no barrier recorded":                         func(h *gctest.Heap, old, young object.Ref) { *h.Int(old, gctest.Left) = uint32(young) },
		"frame root slot 2 holds 0x8, which is in the used part of no space": func(h *gctest.Heap, _, _ object.Ref) { h.Keep(1) },

		"type id 0x63 is not in use": func(h *gctest.Heap, _, young object.Ref) { *h.Int(young, object.TypeOffset) = 99 },
		"still forwarded":            func(h *gctest.Heap, old, _ object.Ref) { *h.Memory().Mark(old) = 3 },
		"overlaps another":           func(h *gctest.Heap, _, young object.Ref) { h.Keep(young + 1) },
		"runs past the top":          func(h *gctest.Heap, old, _ object.Ref) { *h.Int(old, object.TypeOffset) = uint32(h.Wide) },
	} {
		t.Run(want, func(t *testing.T) {
			h := newHeap(t)
			h.Build("root>old")
			h.Full()
			h.Build("root>young")
			damage(h, h.Named("old"), h.Named("young"))
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("verification said: %s", got)
				}
			}()
			h.Full()
		})
	}
}

func TestWorkersLeaveTheSameHeap(t *testing.T) {
	const nodes = 300000
	run := func(workers uint64) []uint64 {
		cfg := gctest.Config(48*M, 8*M)
		cfg.ParallelGCThreads, cfg.VerifyBeforeGC = workers, false
		h := gctest.New(t, cfg)
		random := rand.New(rand.NewPCG(1, 2))
		table := h.Keep(h.New(h.Refs, nodes))
		element := func() uintptr { return object.ElementsOffset + uintptr(random.IntN(nodes))*object.RefSize }
		for range 2 {
			for range nodes {
				id, field := h.Node, uintptr(gctest.Left)
				if random.IntN(4) == 0 {
					id, field = h.Reference[object.Weak], gctest.Referent
				}
				node := h.New(id, 0)
				h.Store(node, field, h.Memory().Load(h.Slots[table], element()))
				h.Store(h.Slots[table], element(), node)
			}
			h.Full()
		}
		bottom := h.Slots[table].Offset()
		return slices.Clone(h.Memory().Words(bottom, bottom+uintptr(h.Usage().Pool(world.OldPool).Used)))
	}
	if !slices.Equal(run(1), run(4)) {
		t.Error("one worker and four leave different heaps")
	}
}

func TestStoppedExcludesRunningMutators(t *testing.T) {
	h := newHeap(t)
	var running atomic.Int32
	var all sync.WaitGroup
	for range 6 {
		thread := h.NewThread()
		all.Go(func() {
			thread.Unblock()
			defer thread.Detach()
			for i := range 3000 {
				running.Add(1)
				runtime.Gosched()
				running.Add(-1)
				switch i % 10 {
				case 0:
					thread.Stopped(func() {
						thread.Stopped(thread.Poll)
						if n := running.Load(); n != 0 {
							t.Errorf("%d mutators run in a pause", n)
						}
					})
				case 1, 2, 3:
					thread.Block()
					thread.Unblock()
				default:
					thread.Poll()
				}
			}
		})
	}
	h.Block() // a blocked mutator delays no pause
	all.Wait()
	h.Unblock()
}

func TestAPinHoldsUpCollections(t *testing.T) {
	gctest.EachCollector(t, "pinned", gctest.Config(8*M, 2*M), func(t *testing.T, h *gctest.Heap) {
		h.NewBlock(K)
		array := h.Keep(h.NewBlock(64 * K))
		was, unpin := h.Slots[array], h.Pin()
		h.Full()
		other, done := h.NewThread(), make(chan struct{})
		go func() {
			defer close(done)
			other.Unblock()
			defer other.Detach()
			for range 400 {
				other.NewBlock(64 * K)
			}
		}()
		h.Block()
		select {
		case <-done: // the collector moves nothing
		case <-time.After(50 * time.Millisecond):
		}
		if h.Unblock(); h.Slots[array] != was {
			t.Error("the pinned array has moved")
		}
		unpin()
		h.Block()
		<-done
	})
}

func TestACollectionForMetadataWaitsForPins(t *testing.T) {
	h := gctest.New(t, gctest.Config(8*M, 2*M))
	other := h.NewThread()
	other.Unblock()
	unpin := other.Pin()
	other.Block()
	time.AfterFunc(20*time.Millisecond, unpin)
	if h.Collect(world.CauseMetadataThreshold); h.Usage().Collector(world.FullCollector).Count != 1 {
		t.Error("the collection was left out")
	}
}
