package profile

import (
	"bytes"
	"slices"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

func written(t *testing.T, r *report.Report) *profile.Profile {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, r); err != nil {
		t.Fatal(err)
	}
	p, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPprofReadsTheFigures(t *testing.T) {
	of := func(n uint64) recording.Amount { return recording.Amount{Objects: n, Bytes: 16 * n} }
	r := &report.Report{
		Sites:  []report.Site{{Name: report.StartUp}, {Site: recording.Site{Package: "a.b", File: "C.java", Line: 7, Method: "C.main"}}},
		Groups: []report.Group{{Group: recording.Group{Site: 1, Class: "int[]"}, Figures: report.Figures{Born: of(3), Promoted: of(2), Live: of(1)}}},
	}
	if p := written(t, r); !slices.Equal(p.Sample[0].Value, []int64{3, 48, 2, 32}) || len(p.Comments) != 1 {
		t.Errorf("without a trace at the end, got %v", p)
	}
	r.Snapshots = []report.Snapshot{{Moment: recording.AtEnd}}
	p := written(t, r)
	s := p.Sample[0]
	line := s.Location[0].Line[0]
	if !slices.Equal(s.Value, []int64{3, 48, 2, 32, 1, 16}) || p.SampleType[3].Type != "promoted_space" ||
		s.Label["class"][0] != "int[]" || line.Line != 7 || line.Function.Filename != "a/b/C.java" {
		t.Errorf("got %v", p)
	}
}
