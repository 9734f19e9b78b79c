package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/suite"
)

// An explainer runs compiled puzzles.
type explainer struct {
	suite.Runner
	cases []*suite.Case
}

func TestExplanations(t *testing.T) {
	t.Parallel()
	cases, err := suite.Load(testdata, "explain/*")
	if err != nil {
		t.Fatal(err)
	}
	policies, err := suite.Load(testdata, "policies/*")
	if err != nil {
		t.Fatal(err)
	}
	e := explainer{suite.Runner{JDK: findJDK(t), Classes: t.TempDir()}, append(cases, policies...)}
	cases = slices.DeleteFunc(slices.Clone(e.cases), func(c *suite.Case) bool { return !c.RunsOn(e.JDK) })
	if err := suite.Compile(e.JDK, cases, e.Classes); err != nil {
		t.Fatal(err)
	}
	t.Run("words", e.testEveryWordIsTested)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			result, r := e.explain(t, c, c.TenureFlags()...)
			checkInChinese(t, r)
			if err := c.Check(result); err != nil {
				t.Error(err)
			}
			if err := c.Judge(result.Stderr); err != nil {
				t.Error(err)
			}
		})
	}
	for _, collector := range core.Collectors() {
		t.Run("tallies/"+collector, func(t *testing.T) { e.testTallies(t, collector) })
		t.Run("findings/"+collector, func(t *testing.T) { e.testFindings(t, collector) })
	}
}

func (e explainer) named(name string) *suite.Case {
	return e.cases[slices.IndexFunc(e.cases, func(c *suite.Case) bool { return c.Name == "explain/"+name })]
}

func (e explainer) run(t *testing.T, c *suite.Case, args ...string) suite.Result {
	t.Helper()
	result, err := e.Run(t.Context(), c, append([]string{binary()}, args...), "gc,gc+record")
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// explain runs a case, and checks the books of its recording.
func (e explainer) explain(t *testing.T, c *suite.Case, flags ...string) (suite.Result, *recording.Recording) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "recording")
	result := e.run(t, c, append([]string{"explain", "-XX:Record=" + file}, flags...)...)
	r, err := recording.ReadFile(file)
	if err != nil {
		t.Fatalf("%v\n%s", err, result.Stderr)
	}
	checkBooks(t, r)
	return result, r
}

// checkBooks holds three independent counts against each other: births, what each
// collection kept, and what each trace reached. No group may ever have more than
// was born, and what a moving collector kept is all that it says is in use.
func checkBooks(t *testing.T, r *recording.Recording) {
	t.Helper()
	born, resident := map[int]uint64{}, map[int]uint64{}
	add := func(to map[int]uint64, lists ...recording.Tallies) (sum uint64) {
		for _, tally := range slices.Concat(lists...) {
			to[tally.Group] += tally.Bytes
			sum += tally.Bytes
		}
		return sum
	}
	within := func(what string, found map[int]uint64) {
		for group, bytes := range found {
			if bytes > resident[group] {
				t.Errorf("%s found %d bytes of %+v, where at most %d can be", what, bytes, r.Groups[group], resident[group])
			}
		}
	}
	survivor, oldSpace := slices.Index(r.Start.Spaces, "survivor"), slices.Index(r.Start.Spaces, "old")
	collector, _ := core.Describe(r.Start.Collector)
	for _, e := range r.Events {
		found := map[int]uint64{}
		if step := e.CycleStep; step != nil {
			add(born, step.Born)
			add(resident, step.Born)
		}
		if trace := e.Trace; trace != nil {
			add(born, trace.Born)
			add(resident, trace.Born)
			add(found, trace.Live, trace.Soft, trace.Finalizing)
			within("a trace", found)
		}
		gc := e.Collection
		if gc == nil {
			continue
		}
		add(born, gc.Born)
		add(resident, gc.Born)
		var young, moved uint64
		for _, c := range gc.Young {
			young += add(found, c.Tallies)
		}
		for _, m := range gc.Moves {
			moved += add(found, m.Tallies)
		}
		old := add(found, gc.Old)
		within("a collection", found)
		switch {
		case !gc.Census:
		case gc.Kind != recording.Young:
			if resident = found; len(gc.After) == 1 && gc.Word != recording.Stress && old != gc.After[0].Used {
				t.Errorf("GC(%d) kept %d bytes, and has %d in use", gc.ID, old, gc.After[0].Used)
			}
		case collector.CopiesInParallel: // its spaces have the ends of promotion buffers too, and a young collection may free old regions
			if young > gc.After[survivor].Used || young+young/10+1<<20 < gc.After[survivor].Used || moved > gc.After[oldSpace].Used {
				t.Errorf("GC(%d) copied %d bytes and promoted %d, but went from %v to %v", gc.ID, young, moved, gc.Before, gc.After)
			}
		case young != gc.After[survivor].Used || moved != gc.After[oldSpace].Used-gc.Before[oldSpace].Used:
			t.Errorf("GC(%d) copied %d bytes and promoted %d, but went from %v to %v", gc.ID, young, moved, gc.Before, gc.After)
		}
	}
	for i, g := range analysis.Analyze(r, analysis.Options{}).Groups {
		if sum := g.Dead.Bytes + g.Live.Bytes + g.Lingering.Bytes; sum != born[i] || g.Born.Bytes != born[i] {
			t.Errorf("%d bytes were born of %+v", born[i], g)
		}
	}
}

var logTimes = regexp.MustCompile(`\[[\d.]+s\]|[\d.]+ms|User=.*|0x[0-9a-f]+|\[gc *\]`)

var recordingLine = regexp.MustCompile(`.*GC\(\d+\) Recording [\d.]+ms\n`)

// testTallies runs a program whose every object is known.
func (e explainer) testTallies(t *testing.T, collector string) {
	t.Parallel()
	c, flag := e.named("CountedByHand"), "-XX:Collector="+collector
	const alone = "-XX:ParallelGCThreads=1" // with more workers, no two runs have the same log
	result, r := e.explain(t, c, flag, alone)
	explained := analysis.Analyze(r, analysis.Options{})
	got := map[string]report.Figures{}
	for _, g := range explained.Groups {
		if site := explained.Sites[g.Site]; site.Method == "CountedByHand.step" {
			g.Promoted = recording.Amount{}
			got[g.Name] = g.Figures
		}
	}
	figures := func(size, born, live uint64) report.Figures {
		of := func(n uint64) recording.Amount { return recording.Amount{Objects: n, Bytes: n * size} }
		return report.Figures{Born: of(born), Dead: of(born - live), Live: of(live)}
	}
	for name, want := range map[string]report.Figures{
		"Link": figures(24, 200_000, 2000), "long[]": figures(96, 200_000, 2000), "byte[]": figures(16+400_000, 40, 2),
	} {
		if got[name] != want {
			t.Errorf("%s: got %+v, want %+v", name, got[name], want)
		}
	}
	// The allocations count themselves, and the clock measures the buffers that they filled.
	for _, e := range r.Events {
		if end := e.Trace; end != nil && end.Moment == recording.AtEnd && end.Allocated != explained.Summary.All.Born {
			t.Errorf("%+v were counted, and %+v allocated", explained.Summary.All.Born, end.Allocated)
		}
	}
	if len(explained.Collections) < 2 {
		t.Errorf("only %d collections ran", len(explained.Collections))
	}
	if collector == "concurrent" { // its cycles end when its marker happens to
		return
	}
	// The log and the report have the same pause, and the recorder's time has a line of its own.
	first := explained.Collections[0]
	if pause := fmt.Sprintf(" %.3fms\n", first.Pause.Seconds()*1000); first.Kind != recording.Cycle && !strings.Contains(result.Log, pause) {
		t.Errorf("the log lacks the pause%s%s", pause, result.Log)
	}
	if n := len(recordingLine.FindAllString(result.Log, -1)); n != len(explained.Collections) {
		t.Errorf("the log has the recorder's time for %d of %d collections", n, len(explained.Collections))
	}
	rest := recordingLine.ReplaceAllString(result.Log, "")
	if plain := e.run(t, c, "run", flag, alone); logTimes.ReplaceAllString(plain.Log, "") != logTimes.ReplaceAllString(rest, "") {
		t.Errorf("recording changed the log from\n%s\nto\n%s", plain.Log, result.Log)
	}
}

// testFindings wants the same findings from every collector.
func (e explainer) testFindings(t *testing.T, collector string) {
	t.Parallel()
	for name, want := range map[string]string{"ValueHoldsKey": "out-of-memory weak-key-pinned", "EmptyBlock": "stale-local", "HealthyCaches": ""} {
		_, r := e.explain(t, e.named(name), "-XX:Collector="+collector)
		var got []string
		for _, n := range analysis.Analyze(r, analysis.Options{}).Notes {
			if n.Kind == report.KindFinding {
				got = append(got, n.Word)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: found %q, want %q", name, got, want)
		}
	}
}

// testEveryWordIsTested wants a case where each word applies, and one where it does not.
func (e explainer) testEveryWordIsTested(t *testing.T) {
	var said, denied []string
	for _, c := range e.cases {
		says, never := c.Claims()
		said, denied = append(said, slices.Concat(says...)...), append(denied, slices.Concat(never...)...)
	}
	for _, word := range report.Words() {
		if !slices.Contains(said, word) || !slices.Contains(denied, word) {
			t.Errorf("%s lacks a case with @says or one with @never", word)
		}
	}
}
