package page

import (
	"io"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
)

// WriteComparison writes the page that puts runs side by side.
func WriteComparison(w io.Writer, c report.Comparison) error {
	d := document{Printer: c.Printer, Title: c.Program, Chips: c.Options, Body: c}
	d.Data.Histories = make([]*history, len(c.Runs))
	d.Data.Reports = make([]string, len(c.Runs))
	for i, run := range c.Runs {
		if run.Report != nil {
			d.Data.Histories[i] = historyOf(run.Report)
			var full strings.Builder
			if err := Write(&full, run.Report); err != nil {
				return err
			}
			d.Data.Reports[i] = full.String()
		}
	}
	return d.write(w, "comparison")
}
