package generational_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/gctest"
	"github.com/tenure/tenure/internal/gc/world"
)

const (
	K = gctest.K
	M = gctest.M
)

// The expected sizes are HotSpot 17's.
func TestSpaceSizes(t *testing.T) {
	type flags struct{ xms, xmx, newSize, maxNewSize, newRatio, survivorRatio uint64 }
	type spaces struct{ eden, survivor, old uint64 } // in K
	for _, tt := range []struct {
		flags
		initial, max spaces // max is left out if it is the same
		maxMemory    uint64
		warnings     []string
	}{
		{flags{20 * M, 20 * M, 10 * M, 10 * M, 2, 8}, spaces{8192, 1024, 10240}, spaces{}, 19456, nil},
		{flags{64 * M, 64 * M, 0, 0, 2, 8}, spaces{17472, 2176, 43712}, spaces{}, 63360, nil},
		{flags{100 * M, 100 * M, 0, 0, 2, 8}, spaces{27328, 3392, 68288}, spaces{}, 99008, nil},
		{flags{100 * M, 100 * M, 0, 0, 3, 5}, spaces{18304, 3648, 76800}, spaces{}, 98752, nil},
		{flags{150 * M, 150 * M, 0, 0, 2, 8}, spaces{40960, 5120, 102400}, spaces{}, 148480, nil},
		{flags{1024 * M, 1024 * M, 0, 0, 2, 8}, spaces{279616, 34944, 699072}, spaces{}, 1013632, nil},
		{flags{24 * M, 200 * M, 0, 0, 2, 8}, spaces{6656, 768, 16384}, spaces{54656, 6784, 136576}, 198016, nil},
		{flags{33 * M, 99 * M, 0, 0, 2, 8}, spaces{9280, 1152, 23232}, spaces{27328, 3392, 68288}, 99008, nil},
		{flags{30 * M, 200 * M, 10 * M, 10 * M, 2, 8}, spaces{8192, 1024, 20480}, spaces{8192, 1024, 194560}, 203776, nil},
		{flags{16 * M, 128 * M, 32 * M, 32 * M, 2, 8}, spaces{13120, 1600, 64}, spaces{26240, 3264, 98304}, 127808, []string{"NewSize"}},
		{flags{20 * M, 20 * M, 20 * M, 20 * M, 2, 8}, spaces{12992, 1600, 4288}, spaces{}, 18880, []string{"NewSize", "MaxNewSize"}},
		{flags{0, 2 * M, 0, 0, 2, 8}, spaces{512, 64, 1408}, spaces{}, 1984, nil},
		{flags{0, 8 * M, 6 * M, 6 * M, 2, 8}, spaces{3584, 384, 3840}, spaces{}, 7808, nil},
		{flags{2 * M, 64 * M, 0, 0, 2, 8}, spaces{1024, 128, 768}, spaces{17472, 2176, 43712}, 63360, nil},
		{flags{20 * M, 20 * M, 0, 0, 100, 8}, spaces{1024, 128, 19200}, spaces{}, 20352, nil},
		{flags{100 * M, 100 * M, 10 * M, 20 * M, 2, 8}, spaces{8192, 1024, 92160}, spaces{}, 101376, nil},
		{flags{40 * M, 100 * M, 10176 * K, 10240 * K, 2, 8}, spaces{8192, 992, 30784}, spaces{8192, 1024, 92160}, 101376, nil},
		{flags{10 * M, 64 * M, 0, 100 * M, 2, 8}, spaces{8256, 960, 64}, spaces{52416, 6528, 64}, 59008, []string{"MaxNewSize", "Inconsistency"}},
	} {
		cfg := world.DefaultConfig()
		cfg.InitialHeapSize, cfg.MaxHeapSize, cfg.NewSize, cfg.MaxNewSize = tt.xms, tt.xmx, tt.newSize, tt.maxNewSize
		cfg.NewRatio, cfg.SurvivorRatio = tt.newRatio, tt.survivorRatio
		h := gctest.New(t, cfg)
		u := h.Usage()
		eden, survivor, old := u.Pool(world.EdenPool), u.Pool(world.SurvivorPool), u.Pool(world.OldPool)
		if got := (spaces{eden.Committed / K, survivor.Committed / K, old.Committed / K}); got != tt.initial {
			t.Errorf("%+v: initial sizes %+v, want %+v", tt.flags, got, tt.initial)
		}
		if tt.max == (spaces{}) {
			tt.max = tt.initial
		}
		if got := (spaces{eden.Max / K, survivor.Max / K, old.Max / K}); got != tt.max {
			t.Errorf("%+v: largest sizes %+v, want %+v", tt.flags, got, tt.max)
		}
		if total := tt.initial.eden + tt.initial.survivor + tt.initial.old; u.Max/K != tt.maxMemory || u.Committed/K != total {
			t.Errorf("%+v: max %dK and total %dK, want %dK and %dK", tt.flags, u.Max/K, u.Committed/K, tt.maxMemory, total)
		}
		var warnings []string
		for _, w := range gctest.EventsOf[world.Warning](h) {
			warnings = append(warnings, strings.Fields(w.Text)[0])
		}
		if !slices.Equal(warnings, tt.warnings) {
			t.Errorf("%+v: warnings about %q, want %q", tt.flags, warnings, tt.warnings)
		}
	}
}

// The expected sizes are HotSpot 17's.
func TestOldSize(t *testing.T) {
	for given, want := range map[[3]uint64][3]uint64{ // -Xms, -Xmx and OldSize; NewSize, MaxNewSize and OldSize
		{300 * M, 300 * M, 100 * M}: {200 * M, 200 * M, 100 * M},
		{100 * M, 300 * M, 20 * M}:  {80 * M, 100 * M, 20 * M},
	} {
		cfg := world.DefaultConfig()
		cfg.InitialHeapSize, cfg.MaxHeapSize, cfg.OldSize = given[0], given[1], given[2]
		c := gctest.New(t, cfg).Config()
		if got := [3]uint64{c.NewSize, c.MaxNewSize, c.OldSize}; got != want {
			t.Errorf("%v gives %v, want %v", given, got, want)
		}
	}
}
