package text

import (
	"cmp"
	"fmt"
	"io"

	"github.com/tenure/tenure/internal/explain/report"
)

const (
	diffRows = 8
	// A change is listed if it has leastChange bytes, and a changeShare of its table's largest.
	leastChange = 1 << 10
	changeShare = 100
)

// WriteDiff writes what changed between two runs.
func WriteDiff(w io.Writer, d *report.Diff, o Options) error {
	head := titled(fmt.Sprintf("From %s to %s:", d.Old, d.New))
	if len(d.Totals) > 0 {
		rows := [][]string{{"", "old", "new", "change", ""}}
		for _, c := range d.Totals {
			rows = append(rows, []string{c.Name, c.Format(c.Old), c.Format(c.New), c.Delta(), c.Percent()})
		}
		head.addTable(rows, 1)
	}
	for _, remark := range d.Remarks {
		head.add("%s", remark)
	}
	paragraphs := []*paragraph{head}
	for _, findings := range d.Findings() {
		p, tint := titled(findings.Title+":"), green
		if findings.Bad {
			tint = red
		}
		for _, v := range findings.List {
			p.body = append(p.body, line{text: "  " + v.Word + ": " + v.Headline, strong: v.Word, colour: tint})
		}
		paragraphs = append(paragraphs, p)
	}
	if d.Findings() == nil {
		paragraphs = append(paragraphs, titled("No finding came or went."))
	}
	for _, t := range d.Tables() {
		paragraphs = append(paragraphs, o.changes(t))
	}
	o.All = true // the tables are cut already
	return o.write(w, paragraphs, nil, nil, nil)
}

func (o Options) changes(t report.Table) *paragraph {
	rows := [][]string{{t.Subject}}
	for _, c := range t.Rows[0].Changes {
		rows[0] = append(rows[0], c.Name, "change")
	}
	for _, r := range t.Rows {
		if !o.All && (len(rows) > diffRows || r.Weight() < max(leastChange, t.Rows[0].Weight()/changeShare)) {
			break
		}
		row := []string{r.Label()}
		for _, c := range r.Changes {
			row = append(row, c.Format(c.Old)+" → "+c.Format(c.New), cmp.Or(c.Delta(), "="))
		}
		rows = append(rows, row)
	}
	p := titled(t.Title + ":")
	if len(rows) > 1 {
		p.addTable(rows, 1)
	}
	if left := t.Rows[len(rows)-1:]; len(left) > 0 {
		p.add("  %s of %s or less (--all)", report.Plural(len(left), "change"), report.Size(left[0].Weight()))
	}
	return p
}
