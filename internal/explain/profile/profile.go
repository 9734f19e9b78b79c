// Package profile writes a report's figures for go tool pprof. Each sample is one
// class, which is its label "class", at one line.
package profile

import (
	"cmp"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// Write writes the compressed profile. Only a trace at the end tells what is in use
// from garbage, so without one those samples are left out.
func Write(w io.Writer, r *report.Report) error {
	p := &profile.Profile{DurationNanos: r.Summary.Elapsed.Nanoseconds(), DefaultSampleType: "alloc_space"}
	figures := []string{"alloc", "promoted", "inuse"}
	if r.End() == nil {
		figures, p.Comments = figures[:2], []string{"What is in use is not known: the recording has no trace at the program's end."}
	}
	skipped := 0
	if !r.Knows(recording.Allocation) {
		if r.End() == nil {
			return errors.New("a profile needs a recording or a heap dump")
		}
		figures, skipped, p.DefaultSampleType = figures[2:], 4, "inuse_space"
		p.Comments = []string{"A heap dump has no alloc_space or promoted_space, and no lines: see the label class."}
	}
	for _, figure := range figures {
		p.SampleType = append(p.SampleType,
			&profile.ValueType{Type: figure + "_objects", Unit: "count"}, &profile.ValueType{Type: figure + "_space", Unit: "bytes"})
	}
	functions := map[[2]string]*profile.Function{}
	locations := make([]*profile.Location, len(r.Sites))
	for i, s := range r.Sites {
		key := [2]string{cmp.Or(s.Method, s.Name), path.Join(strings.ReplaceAll(s.Package, ".", "/"), s.File)}
		if functions[key] == nil {
			functions[key] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: key[0], Filename: key[1]}
			p.Function = append(p.Function, functions[key])
		}
		locations[i] = &profile.Location{ID: uint64(i + 1), Line: []profile.Line{{Function: functions[key], Line: int64(s.Line)}}}
	}
	p.Location = locations
	for _, g := range r.Groups {
		p.Sample = append(p.Sample, &profile.Sample{
			Location: []*profile.Location{locations[g.Site]},
			Label:    map[string][]string{"class": {g.Class}},
			Value: []int64{
				int64(g.Born.Objects), int64(g.Born.Bytes), int64(g.Promoted.Objects), int64(g.Promoted.Bytes),
				int64(g.Live.Objects), int64(g.Live.Bytes),
			}[skipped:][:len(p.SampleType)],
		})
	}
	return p.Write(w)
}
