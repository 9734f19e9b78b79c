package page

import "github.com/tenure/tenure/internal/record/recording"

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
		figures = append(figures, figure{v.Text("Allocated"), v.Size(f.Bytes), f.Rate(v.Printer)})
	}
	if f := v.Log.Promoted; f != nil {
		figures = append(figures, figure{v.Text("Promoted"), v.Size(f.Bytes), f.Rate(v.Printer)})
	}
	if v.Dump() != nil {
		return append(figures, v.objectsFigure(v.Text("Alive in the dump"), v.Summary.All.Live))
	} else if live := v.Log.Live; live != nil {
		bytes := live.Last
		if live.JudgedTo > 0 {
			bytes = live.Peak
		}
		return append(figures, figure{v.Text("Live data"), v.Size(bytes), v.Sprintf("trend: %s", v.Term(live.Trend))})
	}
	return figures
}
