package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/input/gclog"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/suite"
)

func TestGCLogs(t *testing.T) {
	t.Parallel()
	cases, err := suite.Load(testdata, "policies/*")
	if err != nil {
		t.Fatal(err)
	}
	r := suite.Runner{JDK: findJDK(t), Classes: t.TempDir()}
	if err := suite.Compile(r.JDK, cases, r.Classes); err != nil {
		t.Fatal(err)
	}
	logged := func(t *testing.T, c *suite.Case, vm ...string) *report.Report {
		t.Helper()
		file := filepath.Join(t.TempDir(), "gc.log")
		selection := "gc*,gc+age=trace"
		if vm[0] != binary() {
			selection += ",gc+humongous=debug"
		}
		_, err := r.Run(t.Context(), c, append(vm, "-Xlog:"+selection+":file="+file+"::filecount=0"), "")
		if err != nil {
			t.Fatal(err)
		}
		log, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if len(log) == 0 && !c.RunsOn(r.JDK) {
			t.Skip("this JDK refuses the case's flags")
		}
		return explainLog(t, string(log))
	}
	for _, c := range cases {
		t.Run("hotspot/"+c.Name, func(t *testing.T) {
			t.Parallel()
			if log := logged(t, c, r.JDK.Tool("java")); r.JDK.Feature == jdk.Oldest { // whose policies the cases describe
				checkLoggedWords(t, c, log)
			}
		})
		t.Run("tenure/"+c.Name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "recording")
			log := logged(t, c, binary(), "run", "-XX:Record="+file)
			recorded, err := recording.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			checkSameReasons(t, log, analysis.Analyze(recorded, analysis.Options{}))
		})
	}
}

// explainLog wants a log that is read whole.
func explainLog(t *testing.T, log string) *report.Report {
	t.Helper()
	r, err := gclog.Read([]gclog.File{{Name: "gc.log", Content: strings.NewReader(log)}})
	if err != nil {
		t.Fatal(err)
	}
	if e := r.Start.Evidence; e.Damage != "" || r.Log.Unread > 0 || len(r.Log.Earlier) > 0 {
		t.Errorf("the log was not read whole: %s %v", e.Damage, e.Remarks)
	}
	checkInChinese(t, r)
	return analysis.Analyze(r, analysis.Options{})
}

func wordsIn(r *report.Report) (words []string) {
	for _, n := range r.Notes {
		words = append(words, n.Word)
	}
	return words
}

// checkLoggedWords holds a log to what a case says of its recording.
func checkLoggedWords(t *testing.T, c *suite.Case, log *report.Report) {
	t.Helper()
	says, never := c.Claims()
	found := wordsIn(log)
	// Besides these, a log may disclaim only the error itself, which goes to another stream.
	unshown := map[string]string{"policies/G1Humongous": recording.Humongous, "policies/G1PinnedGaps": report.Fragmentation}
	for _, word := range slices.Concat(says...) {
		if slices.Contains(report.Words(), word) && !slices.Contains(found, word) {
			if why := log.Run.Evidence.Blind(word); why == "" || word != report.OutOfMemory && word != unshown[c.Name] {
				t.Errorf("the log gives %v, without %s (%s)", found, word, why)
			}
		}
	}
	for _, claim := range never {
		if len(claim) == 1 && slices.Contains(found, claim[0]) {
			t.Errorf("the log gives %s", claim[0])
		}
	}
}

// checkSameReasons compares a log with the recording of the same run, which knows why each collection ran.
func checkSameReasons(t *testing.T, log, recorded *report.Report) {
	t.Helper()
	if len(log.Collections) != len(recorded.Collections) {
		t.Fatalf("the log has %d collections, and the recording %d", len(log.Collections), len(recorded.Collections))
	}
	for i, want := range recorded.Collections {
		if got := log.Collections[i]; got.Word != want.Word || got.Kind != want.Kind {
			t.Errorf("GC(%d) is %s, %s in the log, and %s, %s in the recording", want.ID, got.Kind, got.Word, want.Kind, want.Word)
		}
	}
	// A recording tells of thrashing in its note on the error, which a log lacks.
	thrashed := slices.ContainsFunc(recorded.Notes, func(n report.Note) bool {
		return n.Word == report.OutOfMemory && strings.Contains(strings.Join(n.Details, " "), "ran back to back")
	})
	for _, word := range wordsIn(log) {
		if word != recording.Unknown && (word != report.Thrashing || !thrashed) && !slices.Contains(wordsIn(recorded), word) {
			t.Errorf("the log gives %s, and the recording only %v", word, wordsIn(recorded))
		}
	}
}

func TestLogPage(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "gc.log")
	const lines = `[900.100s][info][gc] GC(70) Pause Young (Concurrent Start) (G1 Evacuation Pause) 40M->30M(64M) 3.000ms
[900.200s][info][gc] GC(71) Pause Remark 32M->20M(64M) 1.000ms
[901.000s][info][gc] GC(72) Pause Full (<b>bold</b>) 50M->9M(64M) 30.000ms
`
	if err := os.WriteFile(log, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	inBrowsers(t, pageCase{"steps through a log", func(b browser) {
		b.open(pageOf(b.t, "report", log))
		b.shows("#moment", "GC(72)")
		b.shows("#note-2", "<b>bold</b>")
		b.click("#first")
		b.shows("#moment", "eden-full")
		b.fitsAPhone()
	}})
}
