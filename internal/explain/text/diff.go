package text

import (
	"cmp"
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
	o.Printer = d.Printer
	head := o.titled(o.Sprintf("From %s to %s:", d.Old, d.New))
	if len(d.Totals) > 0 {
		rows := [][]string{{"", o.Text("side|old"), o.Text("side|new"), o.Text("change"), ""}}
		for _, c := range d.Totals {
			rows = append(rows, []string{c.Name, c.Format(o.Printer, c.Old), c.Format(o.Printer, c.New), c.Delta(o.Printer), c.Percent()})
		}
		head.addTable(rows, 1)
	}
	for _, remark := range d.Remarks {
		head.add("%s", remark)
	}
	paragraphs := []*paragraph{head}
	for _, findings := range d.Findings() {
		p, tint := o.titled(o.Sprintf("%s:", findings.Title)), green
		if findings.Bad {
			tint = red
		}
		for _, v := range findings.List {
			p.body = append(p.body, line{text: "  " + v.Word + ": " + v.Headline, strong: v.Word, colour: tint})
		}
		paragraphs = append(paragraphs, p)
	}
	if d.Findings() == nil {
		paragraphs = append(paragraphs, o.titled(o.Text("No finding came or went.")))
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
		rows[0] = append(rows[0], c.Name, o.Text("change"))
	}
	for _, r := range t.Rows {
		if !o.All && (len(rows) > diffRows || r.Weight() < max(leastChange, t.Rows[0].Weight()/changeShare)) {
			break
		}
		row := []string{r.Label(o.Printer)}
		for _, c := range r.Changes {
			row = append(row, c.Format(o.Printer, c.Old)+" → "+c.Format(o.Printer, c.New), cmp.Or(c.Delta(o.Printer), "="))
		}
		rows = append(rows, row)
	}
	p := o.titled(o.Sprintf("%s:", t.Title))
	if len(rows) > 1 {
		p.addTable(rows, 1)
	}
	if left := t.Rows[len(rows)-1:]; len(left) > 0 {
		p.add("  %s of %s or less (--all)", o.Plural(len(left), "change"), o.Size(left[0].Weight()))
	}
	return p
}
