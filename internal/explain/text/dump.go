package text

import (
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	treeRows  = 10
	treeShare = 50 // a smaller part of the whole has no row
)

func (o Options) dumpSummary(r *report.Report) *paragraph {
	all, of := r.Summary.All, r.Run.Program
	if r.Run.JDK != "" {
		of += o.Sprintf(", on JDK %s", r.Run.JDK)
	}
	p := o.titled(o.Sprintf("A heap dump of %s: %s in %s.", of, o.Size(all.Total().Bytes), o.Plural(all.Total().Objects, "object")))
	parts := []string{o.Sprintf("%s is alive, the JDK's own objects included", o.Size(all.Live.Bytes))}
	if all.Lingering.Bytes > 0 {
		parts = append(parts, o.Sprintf("%s is kept softly or for finalization", o.Size(all.Lingering.Bytes)))
	}
	if all.Dead.Bytes > 0 {
		parts = append(parts, o.Sprintf("%s is reached from no root of the dump", o.Size(all.Dead.Bytes)))
	}
	p.add("%s. A dump does not know which lines made the objects, or what grows.", o.Clauses(parts))
	for _, sentence := range r.Caveats() {
		p.add("%s", sentence)
	}
	return p
}

// dumpTables are the holders, the tree and the classes.
func (o Options) dumpTables(r *report.Report) []*paragraph {
	tables := []*paragraph{o.dumpHolders(r)}
	if tree := o.tree(r); tree != nil {
		tables = append(tables, tree)
	}
	return append(tables, o.byClass(r))
}

func (o Options) dumpHolders(r *report.Report) *paragraph {
	p, list := o.titled(o.Text("Holders:")), r.Notable(holderRows)
	if o.All {
		list = r.Holders
	}
	if len(list) == 0 {
		p.add("  None has much.")
		return p
	}
	rows := [][]string{{o.Text("holder"), o.Text("most of it"), o.Text("holds")}}
	for _, h := range list {
		most := ""
		if len(h.Contents) > 0 && h.Direct > h.Contents[0].Bytes {
			most = o.Text("direct buffers")
		} else if len(h.Contents) > 0 {
			most = r.Content(h.Contents[0].Group, h.Contents[0].Objects)
		}
		rows = append(rows, []string{r.Translate(h.Name), most, o.Size(h.Now)})
	}
	p.addTable(rows, 2)
	for i, h := range list {
		if h.Path != nil && (o.All || i < holderPaths && h.Now >= list[0].Now/10) {
			p.add("  %s: %s", r.Content(h.Path.Target(), h.ObjectsOf(h.Path.Target())), r.Route(*h.Path))
		}
	}
	return p
}

// addTable adds rows that are never wrapped.
func (p *paragraph) addTable(rows [][]string, numeric int) {
	for _, row := range table(rows, numeric) {
		row.whole = true
		p.body = append(p.body, row)
	}
}

// tree is nil if it would only repeat the holders.
func (o Options) tree(r *report.Report) *paragraph {
	rows, adds := [][]string{{o.Text("root or field"), o.Text("instances"), o.Text("shared"), o.Text("holds")}}, false
	var list func(branches []report.Branch, indent string)
	list = func(branches []report.Branch, indent string) {
		for _, b := range branches {
			if !o.All && (len(rows) > treeRows || b.Bytes < (r.Summary.All.Live.Bytes+r.Summary.All.Lingering.Bytes)/treeShare) {
				return
			}
			instances, shared := "", ""
			if b.Kind == recording.ByField {
				instances = report.Count(b.Instances)
			}
			if b.Shared > 0 {
				shared = o.Size(b.Shared)
			}
			rows, adds = append(rows, []string{indent + r.Translate(b.Name), instances, shared, o.Size(b.Bytes)}), adds || indent != "" || b.Shared > b.Bytes/10
			list(b.Below, indent+"  ")
		}
	}
	if list(r.Tree, ""); !adds && !o.All {
		return nil
	}
	p := o.titled(o.Text("Dominator tree, by field:"))
	p.addTable(rows, 1)
	return p
}

func (o Options) byClass(r *report.Report) *paragraph {
	rows, groups := [][]string{{o.Text("class"), o.Text("objects"), o.Text("in the dump"), o.Text("alive")}}, r.LargestGroups()
	add := func(name string, f report.Figures) {
		rows = append(rows, []string{name, report.Count(f.Total().Objects), o.Size(f.Total().Bytes), o.Size(f.Live.Bytes)})
	}
	var rest report.Figures
	for i, g := range groups {
		if o.All || i < tableRows {
			add(g.Class, g.Figures)
		} else {
			rest.Add(g.Figures)
		}
	}
	if left := len(groups) + 1 - len(rows); left > 0 {
		add(o.Sprintf("%s more (--all)", report.Count(left)), rest)
	}
	p := o.titled(o.Text("Bytes by class:"))
	p.addTable(rows, 1)
	return p
}
