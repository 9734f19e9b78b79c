package generational_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
)

// play runs a script of words. "+N" allocates and keeps an object of N K, "N"
// allocates and drops one, "-I" drops the Ith kept object, "minor" fills eden
// with garbage and "full" collects. "*N" after a word repeats it.
func play(t *testing.T, h *gctest.Heap, script string) {
	t.Helper()
	for word := range strings.FieldsSeq(script) {
		word, count, _ := strings.Cut(word, "*")
		times, _ := strconv.Atoi(count)
		n, _ := strconv.Atoi(strings.TrimLeft(word, "+-"))
		for range max(1, times) {
			switch {
			case word == "minor":
				h.Minor()
			case word == "full":
				h.Full()
			case word[0] == '-':
				h.Slots[n] = object.Null
			default:
				if r, err := h.Alloc(h.Bytes, int32(n*K-object.ElementsOffset)); err == nil && word[0] == '+' {
					h.Keep(r)
				}
			}
		}
	}
}

// history lists the collections: Y for a minor one, and the reason of a full one.
func history(h *gctest.Heap) string {
	var words []string
	for _, e := range h.Events {
		switch e := e.(type) {
		case world.CollectionStarted:
			if e.Full {
				words = append(words, string(e.Reason))
			} else {
				words = append(words, "Y")
			}
		case world.AllocatedInOld:
			words = append(words, "("+string(e.Reason)+")")
		case world.OutOfMemory:
			words = append(words, "OOM")
		}
	}
	return strings.Join(words, " ")
}

// Unless a case says otherwise, eden has 8192K, each survivor space 1024K and
// old 10240K, and there are no buffers, so that the figures are exact.
func TestPolicy(t *testing.T) {
	type used struct{ survivor, old uint64 } // in K
	type adjust = func(*world.Config)
	threshold := func(n uint64) adjust { return func(c *world.Config) { c.MaxTenuringThreshold = n } }
	pretenure := func(c *world.Config) { c.PretenureSizeThreshold = 100 * K }
	ys := func(n int) string { return strings.TrimSpace(strings.Repeat("Y ", n)) }
	for _, tt := range []struct {
		name, script string
		adjust       adjust
		history      string
		used         used
	}{
		{"eden takes objects until it is full", "+4096 +4096", nil, "", used{}},
		{"a survivor is copied 15 times", "+100 minor*15", nil, ys(15), used{100, 0}},
		{"and promoted by the 16th collection", "+100 minor*16", nil, ys(16), used{0, 100}},
		{"threshold 0 bypasses the survivor spaces", "+100 minor", threshold(0), "Y", used{0, 100}},
		{"threshold 1 copies once", "+100 minor +50 minor", threshold(1), "Y Y", used{50, 100}},
		{"threshold 16 never promotes by age", "+100 minor*20", threshold(16), ys(20), used{100, 0}},
		{"exactly the target does not lower the threshold", "+512 minor*3", nil, ys(3), used{512, 0}},
		{"more does, from the next collection on", "+513 minor*2", nil, "Y Y", used{0, 513}},
		{"the total counts from age 1", "+300 minor +300 minor*2", nil, ys(3), used{300, 300}},
		{"the threshold is computed afresh", "+600 minor +100 minor*3", nil, ys(4), used{100, 600}},
		{"TargetSurvivorRatio moves the target", "+600 minor*3", func(c *world.Config) { c.TargetSurvivorRatio = 90 }, ys(3), used{600, 0}},
		{"only what does not fit overflows", "+600 +600 +424 minor", nil, "Y", used{1024, 600}},

		{"the pretenuring threshold is inclusive", "+99 +100", pretenure, "(pretenured)", used{0, 100}},
		{"a buffer hides an object from the threshold", "+500", func(c *world.Config) { pretenure(c); c.UseTLAB = true }, "", used{}},
		{"a pretenured object gets a full collection", "6000 +6000", pretenure, "(pretenured) old-full (pretenured)", used{0, 6000}},
		{"an object larger than eden goes to old", "+8193", nil, "(larger-than-eden)", used{0, 8193}},
		{"an impossible request costs two full collections", "30000", nil, "Y old-full last-resort OOM", used{}},

		{"the guarantee holds on the estimate", "+2000 minor*2 +7000 -1 minor", nil, ys(3), used{0, 2000}},
		{"the guarantee fails on both figures", "+6000 minor -0 minor", nil, "Y Y guarantee-refused", used{}},
		{"a failed promotion is followed by a full collection", "+9000 -0 +2000 minor", nil,
			"(larger-than-eden) Y promotion-failed", used{0, 2000}},
		{"old nearly full calls for a full collection", "+10232 minor", nil, "(larger-than-eden) Y old-full", used{0, 10232}},
		{"old's growth calls for a full collection", "+4000 minor", func(c *world.Config) { c.InitialHeapSize = 12 * M },
			"Y old-full", used{0, 4000}},
		{"a tight heap uses the from-space, then old, then collects fully", "+8000 minor +5000 +3000 +1000 +2000 +500", nil,
			"Y Y guarantee-refused (no-room-in-eden) old-full last-resort OOM", used{1000, 10000}},

		{"a full collection empties young", "+100 minor +200 full", nil, "Y requested", used{0, 300}},
		{"dead space may stay at the bottom of old", "+512 +100 full -0 full*2", nil, "requested requested requested", used{0, 612}},
		{"but not more than its share", "+513 +100 full -0 full", nil, "requested requested", used{0, 100}},
		{"and not in every fourth", "+512 +100 full -0 full*3", nil, "requested requested requested requested", used{0, 100}},
		{"nor in the last resort", "+512 +100 full -0 30000", nil, "requested Y old-full last-resort OOM", used{0, 100}},
		{"an object left in young starts ageing again", "+10000 +300 minor full minor", threshold(1), "(larger-than-eden) Y requested Y", used{300, 10000}},
		{"after the first misfit nothing more goes to old", "+9000 +1000 +1000 +10 full", nil, "(larger-than-eden) requested", used{0, 10000}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			cfg := gctest.Config(20*M, 10*M)
			cfg.UseTLAB = false
			if tt.adjust != nil {
				tt.adjust(&cfg)
			}
			h := gctest.New(t, cfg)
			play(t, h, tt.script)
			if got := history(h); got != tt.history {
				t.Errorf("history = %q, want %q", got, tt.history)
			}
			u := h.Usage()
			if got := (used{u.Pool(world.SurvivorPool).Used / K, u.Pool(world.OldPool).Used / K}); got != tt.used {
				t.Errorf("used = %+v, want %+v", got, tt.used)
			}
		})
	}
}

func TestEstimateIsAPaddedAverage(t *testing.T) {
	cfg := gctest.Config(64*M, 10*M)
	cfg.MaxTenuringThreshold = 0
	h := gctest.New(t, cfg)
	play(t, h, "+1000 minor +3000 minor*3")
	var got []uint64
	for _, g := range gctest.EventsOf[world.GuaranteeChecked](h) {
		got = append(got, g.Estimate/K)
	}
	// 2000 + 3 × 500 after the second sample; the third, 0, weighs 33% and leaves the deviation.
	if want := []uint64{0, 1000, 3500, 1340 + 1500}; !slices.Equal(got, want) {
		t.Errorf("estimates = %vK, want %vK", got, want)
	}
}

func TestResizing(t *testing.T) {
	for _, tt := range []struct {
		name    string
		inSteps bool
		want    string // old's and eden's capacity in K, after each full collection
	}{
		{"in steps", true, "50000/20032 50000/20032 46640/18752 34540/13824 16388/6720"},
		{"at once", false, "50000/20032 16384/6720 16384/6720 16384/6720 16384/6720"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			cfg := gctest.Config(200*M, 0)
			cfg.InitialHeapSize, cfg.ShrinkHeapInSteps, cfg.MarkSweepDeadRatio = 24*M, tt.inSteps, 0
			h := gctest.New(t, cfg)
			var got []string
			for _, script := range []string{"+30000 full", "-0 full", "full", "full", "full"} {
				play(t, h, script)
				u := h.Usage()
				got = append(got, fmt.Sprintf("%d/%d", u.Pool(world.OldPool).Committed/K, u.Pool(world.EdenPool).Committed/K))
			}
			if got := strings.Join(got, " "); got != tt.want {
				t.Errorf("capacities = %s, want %s", got, tt.want)
			}
		})
	}
}

func TestEventsComeInOrder(t *testing.T) {
	const full = "CollectionStarted PhaseStarted ReferencesProcessed PhaseEnded PhaseStarted PhaseEnded " +
		"PhaseStarted PhaseEnded PhaseStarted PhaseEnded HeapChanged CollectionEnded"
	for script, want := range map[string]string{
		"minor": "CollectionStarted GuaranteeChecked ReferencesProcessed Line Line AgesComputed HeapChanged CollectionEnded",
		"full":  full,
		"9000 +2000 minor": "AllocatedInOld CollectionStarted GuaranteeChecked ReferencesProcessed PromotionFailed " +
			"FullChosen CollectionEnded " + full,
	} {
		h := gctest.New(t, gctest.Config(20*M, 10*M))
		play(t, h, script)
		h.Finish()
		var got []string
		for _, e := range h.Events {
			if name := strings.TrimPrefix(fmt.Sprintf("%T", e), "world."); !strings.HasPrefix(name, "Verif") { // gctest always verifies
				got = append(got, name)
			}
		}
		if got, want := strings.Join(got, " "), "Initialized "+want+" Finished"; got != want {
			t.Errorf("%s:\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestStressMovesEveryObject(t *testing.T) {
	cfg := gctest.Config(8*M, 0)
	cfg.StressGC = 1
	h := gctest.New(t, cfg)
	var before []object.Ref
	fulls := 0
	h.OnCollected = func(c world.Collected) {
		for i, was := range before {
			if c.Full && h.Slots[i] == was {
				t.Errorf("object %d stayed at %#x", i, was.Offset())
			}
		}
		if c.Full {
			fulls++
		}
	}
	for range 100 {
		before = slices.Clone(h.Slots)
		h.Keep(h.New(h.Node, 0))
	}
	if fulls != 100/16 {
		t.Errorf("%d full collections, want %d", fulls, 100/16)
	}
}

func TestStressPoisonsWhatItFrees(t *testing.T) {
	cfg := gctest.Config(8*M, 0)
	cfg.StressGC = 3
	h := gctest.New(t, cfg)
	h.New(h.Node, 0)
	stale := h.New(h.Node, 0)
	h.New(h.Node, 0)
	if id := h.Memory().TypeOf(stale); h.Type(id) != nil {
		t.Errorf("a freed object still has type %d", id)
	}
}

// Only one of two objects fits in the survivor space: the one that HotSpot reaches first.
func TestOverflowFollowsCardOrder(t *testing.T) {
	for _, tt := range []struct {
		name         string
		older, newer uintptr // the elements of an old array that hold 500K, copied once before, and 600K
		survives     uint64
	}{
		{"upwards within a card", 1, 0, 600 * K},
		{"upwards within a run of cards", 0, 128, 500 * K},
		{"downwards between runs", 0, 512, 600 * K},
	} {
		h := gctest.New(t, gctest.Config(20*M, 10*M))
		array := h.Keep(h.New(h.Refs, 1000))
		h.Full()
		h.Store(h.Slots[array], object.ElementsOffset+tt.older*object.RefSize, h.NewBlock(500*K))
		h.Minor()
		h.Store(h.Slots[array], object.ElementsOffset+tt.newer*object.RefSize, h.NewBlock(600*K))
		h.Minor()
		if got := h.Usage().Pool(world.SurvivorPool).Used; got != tt.survives {
			t.Errorf("%s: %dK survive, want %dK", tt.name, got/K, tt.survives/K)
		}
	}
}

// Old refers to more young objects than can be listed slot by slot.
func TestManyOldToYoungReferences(t *testing.T) {
	const slots = 50000
	h := gctest.New(t, gctest.Config(8*M, 1*M))
	array := h.Keep(h.New(h.Refs, slots))
	h.Full()
	node := h.New(h.Node, 0)
	*h.Int(node, gctest.Serial) = 7
	for i := range uintptr(slots) {
		h.Store(h.Slots[array], object.ElementsOffset+i*object.RefSize, node)
	}
	play(t, h, "minor*3")
	for i := range uintptr(slots) {
		if r := h.Memory().Load(h.Slots[array], object.ElementsOffset+i*object.RefSize); *h.Int(r, gctest.Serial) != 7 {
			t.Fatalf("element %d lost its node", i)
		}
	}
}
