package input

import (
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/input/gclog"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

func TestADumpThatTheLogCannotHaveLedTo(t *testing.T) {
	for megabytes, foreign := range map[uint64]bool{41: false, 45: true} {
		log, err := gclog.Read([]gclog.File{{Name: "gc.log", Content: strings.NewReader("[gc] GC(0) Pause Full (System.gc()) 41M->12M(48M) 9ms\n")}})
		if err != nil {
			t.Fatal(err)
		}
		trace := &recording.Trace{Live: make(recording.Tallies, 1)}
		trace.Live[0].Bytes = megabytes << 20
		dump := &recording.Recording{Start: recording.Start{Evidence: &recording.Evidence{Hints: map[string]string{}}}, Events: []recording.Record{{Trace: trace}}}
		e := join(log, dump).Start.Evidence
		if strings.Contains(strings.Join(e.Remarks, " "), "another run") != foreign || (e.Blind(report.Growing) != "") != foreign {
			t.Errorf("%dM alive: %v", megabytes, e.Remarks)
		}
	}
}
