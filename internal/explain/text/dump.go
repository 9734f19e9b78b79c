package text

import (
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	treeRows  = 10
	treeShare = 50 // a smaller part of the whole has no row
)

func dumpSummary(r *report.Report) *paragraph {
	all, of := r.Summary.All, r.Run.Program
	if r.Run.JDK != "" {
		of += ", on JDK " + r.Run.JDK
	}
	p := titled(fmt.Sprintf("A heap dump of %s: %s in %s.", of, report.Size(all.Total().Bytes), report.Plural(all.Total().Objects, "object")))
	parts := []string{report.Size(all.Live.Bytes) + " is alive, the JDK's own objects included"}
	if all.Lingering.Bytes > 0 {
		parts = append(parts, report.Size(all.Lingering.Bytes)+" is kept softly or for finalization")
	}
	if all.Dead.Bytes > 0 {
		parts = append(parts, report.Size(all.Dead.Bytes)+" is reached from no root of the dump")
	}
	p.add("%s. A dump does not know which lines made the objects, or what grows.", strings.Join(parts, "; "))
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
	p, list := titled("Holders:"), r.Notable(holderRows)
	if o.All {
		list = r.Holders
	}
	if len(list) == 0 {
		p.add("  None has much.")
		return p
	}
	rows := [][]string{{"holder", "most of it", "holds"}}
	for _, h := range list {
		most := ""
		if len(h.Contents) > 0 && h.Direct > h.Contents[0].Bytes {
			most = "direct buffers"
		} else if len(h.Contents) > 0 {
			most = r.Content(h.Contents[0].Group, h.Contents[0].Objects)
		}
		rows = append(rows, []string{h.Name, most, report.Size(h.Now)})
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
	rows, adds := [][]string{{"root or field", "instances", "shared", "holds"}}, false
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
				shared = report.Size(b.Shared)
			}
			rows, adds = append(rows, []string{indent + b.Name, instances, shared, report.Size(b.Bytes)}), adds || indent != "" || b.Shared > b.Bytes/10
			list(b.Below, indent+"  ")
		}
	}
	if list(r.Tree, ""); !adds && !o.All {
		return nil
	}
	p := titled("Dominator tree, by field:")
	p.addTable(rows, 1)
	return p
}

func (o Options) byClass(r *report.Report) *paragraph {
	rows, groups := [][]string{{"class", "objects", "in the dump", "alive"}}, r.LargestGroups()
	add := func(name string, f report.Figures) {
		rows = append(rows, []string{name, report.Count(f.Total().Objects), report.Size(f.Total().Bytes), report.Size(f.Live.Bytes)})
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
		add(report.Count(left)+" more (--all)", rest)
	}
	p := titled("Bytes by class:")
	p.addTable(rows, 1)
	return p
}
