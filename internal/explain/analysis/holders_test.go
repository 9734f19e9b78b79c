package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// shaped measures a holder whose megabytes are a function of the part of the run that has passed.
func shaped(points int, megabytes func(part float64) float64) *run {
	r := newRun()
	for i := 1; i <= points; i++ {
		r.measure(uint64(megabytes(float64(i)/float64(points))*mb) &^ 63)
	}
	return r
}

func TestTrends(t *testing.T) {
	for _, tt := range []struct {
		name, want string
		shape      func(part float64) float64
	}{
		{"a steady leak", report.Growing, func(x float64) float64 { return 40 * x }},
		{"a leak on top of a table", report.Growing, func(x float64) float64 { return 100 + 10*x }},
		{"a leak that starts late", report.Growing, func(x float64) float64 { return 5 + 100*max(0, x-0.75) }},
		{"a leak that gathers pace", report.Growing, func(x float64) float64 { return 40 * x * x }},
		{"a cache that has filled", report.Flat, func(x float64) float64 { return 40 * min(x, 0.8) }},
		{"a warm-up that flattens", report.Rising, func(x float64) float64 { return 40 * (1 - math.Exp(-2*x)) }},
		{"a cache that filled and drifts", report.Flat, func(x float64) float64 { return 6*min(1, 12*x) + x/5 }},
		{"a table that is loaded at once", report.Flat, func(float64) float64 { return 40 }},
		{"a buffer that is flushed again and again", report.Varying, func(x float64) float64 { return 40 * math.Mod(x*2.95, 1) }},
		{"a result that is made at the very end", report.Rising, func(x float64) float64 { return 400 * max(0, x-0.95) }},
		{"a peak that has passed", report.Released, func(x float64) float64 { return 40 * max(0, 1-4*math.Abs(x-0.4)) }},
	} {
		for _, points := range []int{20, 33, 100} {
			r := analysis.Analyze(&shaped(points, tt.shape).Recording, analysis.Options{})
			if got := r.Holders[0].Trend; got != tt.want || (len(r.Notes) > 0) != (tt.want == report.Growing) {
				t.Errorf("%s, measured %d times, is %s with %d notes; want %s", tt.name, points, got, len(r.Notes), tt.want)
			}
		}
	}
}

func TestACaughtErrorHidesNoLeak(t *testing.T) {
	fail := func(r *run) *run {
		look := r.Events[len(r.Events)-1].Look
		r.Events = r.Events[:len(r.Events)-1]
		return r.trace(recording.Trace{Moment: recording.AtOutOfMemory, Account: look.Account})
	}
	rise := []uint64{mb, 2 * mb, 3 * mb, 4 * mb, 5 * mb, 6 * mb, 7 * mb, 8 * mb}
	for _, tt := range []struct {
		name, want string
		run        *run
	}{
		{"a leak after it", report.Growing, fail(newRun().measure(mb)).measure(rise...)},
		{"a leak before it", report.Growing, fail(newRun().measure(rise...)).measure(0, 0, 0, 0, 0, 0)},
		{"a table that is made after it", report.Flat, fail(newRun().measure(0, 0)).measure(mb, mb, mb)},
	} {
		if got := analysis.Analyze(&tt.run.Recording, analysis.Options{}).Holders[0].Trend; got != tt.want {
			t.Errorf("%s is %s; want %s", tt.name, got, tt.want)
		}
	}
}

func TestASawtoothNeverGrows(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		teeth, phase := 2.5+50*random.Float64(), random.Float64()
		points := 12 + random.IntN(60)
		// One tooth between any two measurements looks like any other curve.
		if step := math.Mod(teeth/float64(points), 1); min(step, 1-step)*float64(points) < 2.5 {
			continue
		}
		r := shaped(points, func(x float64) float64 { return 20 * math.Mod(x*teeth+phase, 1) })
		if notes := analysis.Analyze(&r.Recording, analysis.Options{}).Notes; len(notes) > 0 {
			t.Errorf("%.1f flushes, measured %d times: %s", teeth, points, notes[0].Headline)
		}
	}
}

func TestALeakIsChargedWhereItGathers(t *testing.T) {
	const items, parts, cache = 0, 1, 2
	for _, tt := range []struct {
		name, want string
		holdings   func(n uint64) []recording.Holding
	}{
		{"more items, each with its parts", "Demo.items", func(n uint64) []recording.Holding {
			return []recording.Holding{holding(items, 0, 1, n*6400), holding(parts, 1, n*100, n*mb)}
		}},
		{"the same items, each with more parts", "Item.parts", func(n uint64) []recording.Holding {
			return []recording.Holding{holding(items, 0, 1, 6400), holding(parts, 1, 100, n*mb)}
		}},
		{"one item", "Item.parts", func(n uint64) []recording.Holding {
			return []recording.Holding{holding(items, 0, 1, 64), holding(parts, 1, 1, n*mb)}
		}},
		{"a class that a healthy cache uses too", "Demo.items", func(n uint64) []recording.Holding {
			return []recording.Holding{holding(items, 0, 1, 64), holding(parts, 1, 1, n*mb), holding(cache, 0, 1, 64), holding(parts, 3, 1, 20*mb)}
		}},
		{"two leaks", "Demo.cache Demo.items", func(n uint64) []recording.Holding {
			return []recording.Holding{holding(items, 0, 1, n*mb), holding(cache, 0, 1, 2*n*mb)}
		}},
	} {
		r := newRun()
		for n := range uint64(8) {
			r.look(tt.holdings(n + 1)...)
		}
		var got []string
		for _, n := range analysis.Analyze(&r.Recording, analysis.Options{}).Notes {
			got = append(got, n.Holders...)
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%s: blames %q, want %s", tt.name, got, tt.want)
		}
	}
}

func TestTwoHoldersOfTheSameObjectsAreOneFinding(t *testing.T) {
	r := newRun()
	for n := range uint64(8) {
		r.look(holding(0, 0, 1, 4*n*mb), holding(2, 0, 1, n*mb))
		r.Events[n].Look.Shares = []recording.Share{{Holding: 1, Other: 2, Bytes: 3 * n * mb}}
	}
	notes := analysis.Analyze(&r.Recording, analysis.Options{}).Notes
	if len(notes) != 1 || !slices.Equal(notes[0].Holders, []string{"Demo.items", "Demo.cache"}) {
		t.Errorf("got %+v", notes)
	}
}

func TestALeakDeepInALibraryNamesItsField(t *testing.T) {
	r := newRun()
	const server, manager = 1, 2
	r.Groups = append(r.Groups, recording.Group{Class: "lib.Server"}, recording.Group{Class: "lib.Manager"})
	for n := range uint64(8) {
		h := holding(0, 0, 1, (n+1)*mb)
		h.Path = &recording.Path{Root: "root", Steps: slices.Concat(
			slices.Repeat([]recording.Step{{Group: server, Via: "part", Minor: true}}, 8),
			[]recording.Step{{Group: manager, Via: "sessions", Minor: true}},
			slices.Repeat([]recording.Step{{Via: "next", Minor: true}}, 8), make([]recording.Step, 1))}
		r.look(h)
	}
	note := analysis.Analyze(&r.Recording, analysis.Options{}).Notes[0]
	if said := strings.Join(note.Details, " "); !strings.Contains(said, "→ Manager.sessions →") || !strings.Contains(note.Cure, "Manager.sessions") {
		t.Errorf("%s %s", said, note.Cure)
	}
}

func TestPathsFoldOnlyLibraries(t *testing.T) {
	for all, want := range map[bool]string{
		false: "root → Item.own → [0] → [1] → … 3 steps … → [5] → [6] → Item.next → [7]",
		true:  "root → Item.own → [0] → [1] → [2] → [3] → [4] → [5] → [6] → Item.next → [7]",
	} {
		path := &recording.Path{Root: "root"}
		for via := range strings.FieldsSeq("own [0] [1] [2] [3] [4] [5] [6] next [7]") {
			path.Steps = append(path.Steps, recording.Step{Via: via, Minor: via[0] == '['})
		}
		h := holding(0, 0, 1, mb)
		path.Steps, h.Path = append(path.Steps, recording.Step{}), path
		r := analysis.Analyze(&newRun().look(h).Recording, analysis.Options{All: all})
		if got := r.Route(*r.Holders[0].Path); got != want {
			t.Errorf("with All %v:\n got %s\nwant %s", all, got, want)
		}
	}
}

func TestWorkingDataIsNoLeak(t *testing.T) {
	const local = 3
	for _, tt := range []struct {
		name, method string
		outOfScope   []int
		leaks        bool
	}{
		{"its method filled it and finished", "Demo.main", []int{local}, false},
		{"it was only set to null", "Demo.main", nil, true},
		{"another method filled it", "Demo.serve", []int{local}, true},
	} {
		r := newRun()
		r.Holders = append(r.Holders, own(recording.ByLocal, "local `rows` in "+tt.method))
		for n := range uint64(12) {
			r.look(holding(local, 0, 1, (n+1)*mb))
		}
		end := recording.Account{Allocated: items(13 * 16 * mb).Total(), Holdings: make([]recording.Holding, 1)}
		r.trace(recording.Trace{Moment: recording.AtEnd, Account: end, OutOfScope: tt.outOfScope})
		if got := analysis.Analyze(&r.Recording, analysis.Options{}); (len(got.Notes) > 0) != tt.leaks || got.Holders[0].Undecided {
			t.Errorf("%s: got %+v and %+v", tt.name, got.Notes, got.Holders[0])
		}
	}
}

func TestARiseWithTooFewMeasurementsIsUndecided(t *testing.T) {
	const half = mb / 2
	for _, tt := range []struct {
		name      string
		sizes     []uint64
		undecided bool
	}{
		{"measured once", []uint64{3 * half}, true},
		{"measured four times", []uint64{mb, 2 * mb, 3 * mb, 4 * mb}, true},
		{"let go at the end", []uint64{mb, 2 * mb, 3 * mb, 0}, true},
		{"late, and over three steps", []uint64{0, 0, 0, 0, 0, 0, mb, 2 * mb, 3 * mb}, true},
		{"measured five times, and so growing", []uint64{mb, 2 * mb, 3 * mb, 4 * mb, 5 * mb}, false},
		{"too small for a leak", []uint64{half / 2, half}, false},
		{"seen to stop", []uint64{mb, 4 * mb, 4 * mb}, false},
		{"one result at the end", []uint64{0, 0, 0, 0, 0, 0, 8 * mb}, false},
	} {
		if got := analysis.Analyze(&newRun().measure(tt.sizes...).Recording, analysis.Options{}).Holders[0]; got.Undecided != tt.undecided {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestHoldersThatComeAndGoCostWhatTheyFill(t *testing.T) {
	const looks, each = 2000, 10
	r := newRun()
	for n := range looks {
		holdings := []recording.Holding{holding(0, 0, 1, uint64(n)*mb)}
		for range each {
			holdings = append(holdings, holding(len(r.Holders), 0, 1, 64<<10))
			r.Holders = append(r.Holders, own(recording.ByStatic, fmt.Sprint("Demo.field", len(r.Holders))))
		}
		r.look(holdings...)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := analysis.Analyze(&r.Recording, analysis.Options{})
	runtime.ReadMemStats(&after)
	if len(got.Holders) != looks*each+1 || len(got.Notes) != 1 || len(got.Holders[5].History) > 3 {
		t.Errorf("%d holders and %d notes", len(got.Holders), len(got.Notes))
	}
	// A point for each holder at each measurement would come to 80,000 bytes a holding.
	if perHolding := (after.TotalAlloc - before.TotalAlloc) / (looks * each); perHolding > 8000 {
		t.Errorf("%d bytes were allocated for each holding", perHolding)
	}
}
