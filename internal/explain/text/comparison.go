package text

import (
	"io"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
)

// WriteComparison writes runs side by side, and then how each ended and what it found.
// Where the table is too wide, each run is a paragraph instead.
func WriteComparison(w io.Writer, c report.Comparison, o Options) error {
	o.Printer, o.All = c.Printer, true
	rows := [][]string{append([]string{o.Text("run")}, c.Columns...)}
	for _, run := range c.Runs {
		row := []string{run.Name}
		for _, cell := range run.Cells {
			row = append(row, cell.Text)
		}
		rows = append(rows, row)
	}
	figures := o.titled(strings.Join(append(slices.Clip(c.Options), c.Program), " "))
	if lines := table(rows, 1); lang.Columns(lines[0].text) <= o.Width {
		figures.body = append(figures.body, lines...)
	} else {
		for _, row := range rows[1:] {
			var pairs []string
			for i, name := range c.Columns {
				pairs = append(pairs, name+" "+row[i+1])
			}
			figures.body = append(figures.body, line{"  " + row[0] + ": " + o.Clauses(pairs), row[0], bold, false})
		}
	}
	return o.write(w, append([]*paragraph{figures}, o.outcomes(c.Runs)...), nil, nil, nil)
}

// outcomes has one paragraph for all the runs that ended alike and found the same words.
func (o Options) outcomes(runs []report.ComparedRun) (list []*paragraph) {
	alike := func(a, b report.ComparedRun) bool {
		return a.Outcome == b.Outcome && slices.EqualFunc(a.Notes, b.Notes, func(m, n report.Note) bool { return m.Word == n.Word })
	}
	for len(runs) > 0 {
		first := runs[0]
		var names []string
		var rest []report.ComparedRun
		for _, run := range runs {
			if alike(first, run) {
				names = append(names, run.Name)
			} else {
				rest = append(rest, run)
			}
		}
		who := o.List(names)
		if len(list) == 0 && rest == nil && len(names) > 1 {
			who = o.Text("Every run")
		}
		p := &paragraph{body: []line{{o.Sprintf("%s: %s.", who, first.Outcome), who, bold, false}}}
		for _, n := range first.Notes {
			l := line{"  " + n.Word + ": " + n.Headline, n.Word, cyan, false}
			if n.Kind == report.KindFinding {
				l.colour = red
			}
			if len(names) > 1 {
				l.text = o.Sprintf("  %s (figures from %s): %s", n.Word, first.Name, n.Headline)
			}
			p.body = append(p.body, l)
		}
		list, runs = append(list, p), rest
	}
	return list
}
