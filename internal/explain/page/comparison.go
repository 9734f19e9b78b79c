package page

import (
	"io"

	"github.com/tenure/tenure/internal/explain/report"
)

// A Comparison is several runs of one program.
type Comparison struct {
	Program string
	Options []string // those that all the runs share
	Columns []string
	Runs    []ComparedRun
}

// A ComparedRun is a row of a comparison.
type ComparedRun struct {
	Name, Outcome string
	Cells         []Cell         // one for each column
	Notes         []report.Note  // those worth showing
	Report        *report.Report // nil if the program never started
}

// A Cell is a figure, and its share of the largest in its column.
type Cell struct {
	Text    string
	Percent int
}

// WriteComparison writes the page that puts runs side by side.
func WriteComparison(w io.Writer, c Comparison) error {
	d := document{Title: c.Program, Chips: c.Options, Body: c}
	d.Data.Histories = make([]*history, len(c.Runs))
	for i, run := range c.Runs {
		if run.Report != nil {
			d.Data.Histories[i] = historyOf(run.Report)
		}
	}
	return d.write(w, "comparison")
}
