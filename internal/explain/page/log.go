package page

import (
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// logFigures returns those totals that a GC log has.
func (v *runView) logFigures(collections, paused figure) []figure {
	figures := []figure{collections}
	if !v.Knows(recording.Clock) {
		paused.Aside = ""
	}
	if v.Knows(recording.Pauses) {
		figures = append(figures, paused)
	}
	if f := v.Log.Allocated; f != nil {
		figures = append(figures, figure{"Allocated", report.Size(f.Bytes), f.Rate()})
	}
	if f := v.Log.Promoted; f != nil {
		figures = append(figures, figure{"Promoted", report.Size(f.Bytes), f.Rate()})
	}
	if v.Dump() != nil {
		return append(figures, objectsFigure("Alive in the dump", v.Summary.All.Live))
	} else if live := v.Log.Live; live != nil {
		return append(figures, figure{"Live data", report.Size(live.Last), "trend: " + live.Trend})
	}
	return figures
}
