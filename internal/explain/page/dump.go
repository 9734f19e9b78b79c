package page

import (
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	classRows = 30
	openShare = 10 // a branch with a tenth of all that is alive starts open
)

// dumpFigures returns the totals of a heap dump.
func (v *runView) dumpFigures() []figure {
	all := v.Summary.All
	return []figure{
		v.objectsFigure(v.Text("In the dump"), all.Total()), v.objectsFigure(v.Text("Alive"), all.Live),
		v.objectsFigure(v.Text("Soft, or due for finalization"), all.Lingering), v.objectsFigure(v.Text("Reached from no root"), all.Dead),
	}
}

func (v *runView) objectsFigure(name string, a recording.Amount) figure {
	return figure{name, v.Size(a.Bytes), v.Plural(a.Objects, "object")}
}

type branchRow struct {
	Name, Size, Aside string
	Percent           uint64
	Open              bool
	Below             []branchRow
}

// Branches returns the tree of a dump.
func (v *runView) Branches() []branchRow {
	const least = 64 << 10
	top := v.Tree
	for len(top) > 1 && top[len(top)-1].Bytes < least && !top[len(top)-1].Own {
		top = top[:len(top)-1]
	}
	return v.branchRows(top)
}

func (v *runView) branchRows(branches []report.Branch) (rows []branchRow) {
	whole := max(v.Summary.All.Live.Bytes+v.Summary.All.Lingering.Bytes, 1)
	for _, b := range branches {
		aside := v.Plural(b.Objects, "object")
		if b.Instances > 1 {
			aside += v.Sprintf(" under %s instances", report.Count(b.Instances))
		}
		if b.Most != nil && b.Most.Bytes >= b.Bytes/4 {
			aside += v.Sprintf("; %s is %s", v.Size(b.Most.Bytes), v.Content(b.Most.Group, b.Most.Objects))
		}
		if b.Shared > 0 {
			aside += v.Sprintf("; at least %s is shared", v.Size(b.Shared))
		}
		rows = append(rows, branchRow{v.Translate(b.Name), v.Size(b.Bytes), aside, 100 * b.Bytes / whole, b.Bytes >= whole/openShare, v.branchRows(b.Below)})
	}
	return rows
}

type classRow struct{ Name, Objects, Bytes, Alive string }

// ClassRows returns the largest classes of a dump.
func (v *runView) ClassRows() (rows []classRow) {
	groups := v.LargestGroups()
	for _, g := range groups[:min(len(groups), classRows)] {
		rows = append(rows, classRow{g.Class, report.Count(g.Total().Objects), v.Size(g.Total().Bytes), v.Size(g.Live.Bytes)})
	}
	return rows
}
