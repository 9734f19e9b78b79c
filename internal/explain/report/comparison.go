package report

import "github.com/tenure/tenure/internal/explain/lang"

// A Comparison is several runs of one program. The text and the page only show it.
type Comparison struct {
	lang.Printer
	Program string
	Options []string // those that all the runs share
	Columns []string
	Runs    []ComparedRun
}

// A ComparedRun is a row of a comparison.
type ComparedRun struct {
	Name    string
	Cells   []Cell // one for each column
	Outcome string
	Notes   []Note  // those worth showing
	Report  *Report // nil if the program never started
}

// A Cell is a figure, and its share of the largest in its column.
type Cell struct {
	Text    string
	Percent int
	Best    bool // the lowest among the runs that finished, where they differ
}
