package command

import (
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// complaints returns what is written to standard error during a call.
func complaints(t *testing.T, call func()) string {
	t.Helper()
	f, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	defer func(was *os.File) { os.Stderr = was }(os.Stderr)
	os.Stderr = f
	call()
	written, err := os.ReadFile(f.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(written)
}

func TestAGateFailsOnWhatTheRecorderDidNotLookFor(t *testing.T) {
	f, err := os.Open("../../record/recording/testdata/leak-without-accounts.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	plain, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	rec, err := recording.Read(plain)
	if err != nil {
		t.Fatal(err)
	}
	r := analysis.Analyze(rec, analysis.Options{})
	for word, blind := range map[string]bool{report.NativeMemory: true, report.Duplicates: true, report.Oversized: true, report.LoaderLeak: false} {
		g := gate{failOn: []string{word}}
		if said := complaints(t, func() { g.judge(rec, r, nil) }); g.failed != blind || strings.Contains(said, "cannot be checked") != blind {
			t.Errorf("--fail-on %s: failed is %v, with %q", word, g.failed, said)
		}
	}
}

func TestAGateFailsOnARiseThatItCannotJudge(t *testing.T) {
	r := &report.Report{Holders: []report.Holder{{Holder: recording.Holder{Name: "Demo.items"}, Peak: 2 << 20, Undecided: true}}}
	for word, fails := range map[string]bool{report.Growing: true, report.LoaderLeak: false} {
		g := gate{failOn: []string{word}}
		if said := complaints(t, func() { g.judgeUndecided(r) }); g.failed != fails || strings.Contains(said, "cannot be checked: Demo.items rose to 2048K") != fails {
			t.Errorf("--fail-on %s: failed is %v, with %q", word, g.failed, said)
		}
	}
}

func TestMaxLiveGivesNoFigureOfThePeak(t *testing.T) {
	r := &report.Report{Summary: report.Summary{Held: 2 << 20}, Holders: []report.Holder{{
		Holder: recording.Holder{Name: "Demo.items"}, Now: 2 << 20, Peak: 50 << 20, Direct: 50 << 20,
		Contents: make([]report.Content, 1), Path: new(recording.Path),
	}}}
	g := gate{maxLive: "1m", liveLimit: 1 << 20}
	if said := complaints(t, func() { g.judgeLive(r) }); !strings.HasSuffix(said, "at the end. 2048K is held by Demo.items\n") {
		t.Errorf("it said %q", said)
	}
}
