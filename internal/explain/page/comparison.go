package page

import (
	"io"

	"github.com/tenure/tenure/internal/explain/report"
)

// WriteComparison writes the page that puts runs side by side.
func WriteComparison(w io.Writer, c report.Comparison) error {
	d := document{Title: c.Program, Chips: c.Options, Body: c}
	d.Data.Histories = make([]*history, len(c.Runs))
	for i, run := range c.Runs {
		if run.Report != nil {
			d.Data.Histories[i] = historyOf(run.Report)
		}
	}
	return d.write(w, "comparison")
}
