package page

import (
	"io"
	"path/filepath"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const diffRows = 40

type diffView struct {
	*report.Diff
	Charts bool
}

// WriteDiff writes the page of what changed between two runs.
func WriteDiff(w io.Writer, changes *report.Diff, before, after *report.Report) error {
	v := diffView{changes, before.Knows(recording.Collections) && after.Knows(recording.Collections)}
	d := document{Printer: changes.Printer, Title: filepath.Base(changes.Old) + " → " + filepath.Base(changes.New), Body: v}
	if v.Charts {
		d.Data.Histories = []*history{historyOf(before), historyOf(after)}
	}
	return d.write(w, "diff")
}

// Largest returns the rows that the page lists.
func (diffView) Largest(rows []report.Row) []report.Row { return rows[:min(len(rows), diffRows)] }

// Smaller counts the others.
func (diffView) Smaller(rows []report.Row) int { return max(len(rows)-diffRows, 0) }
