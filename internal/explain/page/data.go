package page

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// letters name the colours that style/base.css has for sites.
const letters = "ABCDEFG"

const mostHolders = 12

// runData is the part of a report that the script draws. script/types.d.ts mirrors it.
type runData struct {
	Motion    world.Motion      `json:"motion"`
	History   *history          `json:"history"`
	Sites     []siteData        `json:"sites"`
	Groups    []groupData       `json:"groups"`
	Maps      []report.Map      `json:"maps"`
	Snapshots []report.Snapshot `json:"snapshots"`
	Files     []fileData        `json:"files"`
	Notes     []noteData        `json:"notes"`
	Holders   []report.Holder   `json:"holders,omitempty"`
	Topics    []string          `json:"topics,omitempty"`
	Running   bool              `json:"running,omitempty"`
	Names     map[string]string `json:"names,omitempty"`
}

type history struct {
	Spaces      []string            `json:"spaces"`
	Elapsed     time.Duration       `json:"elapsed"`
	Collections []report.Collection `json:"collections"`
	Final       []recording.Space   `json:"final,omitempty"`
}

type siteData struct {
	Name     string `json:"name"`
	Own      bool   `json:"own,omitempty"`
	Method   string `json:"method,omitempty"`
	File     int    `json:"file"`
	Line     int    `json:"line,omitempty"`
	Letter   string `json:"letter,omitempty"`
	Born     uint64 `json:"born,omitempty"`
	Promoted uint64 `json:"promoted,omitempty"`
	Live     uint64 `json:"live,omitempty"`
}

type groupData struct {
	Name string `json:"name"`
	Site int    `json:"site"`
}

type fileData struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines,omitempty"`
}

type noteData struct {
	Word        string           `json:"word"`
	Finding     bool             `json:"finding,omitempty"`
	Collections []report.Range   `json:"collections,omitempty"`
	Paths       []recording.Path `json:"paths,omitempty"`
	Example     *int             `json:"example,omitempty"`
}

func historyOf(r *report.Report) *history {
	h := &history{Spaces: r.Run.Spaces, Elapsed: r.Summary.Elapsed, Collections: r.Collections}
	if end := r.End(); end != nil && r.Dump() == nil {
		h.Final, h.Elapsed = end.Spaces, end.At
	}
	if r.Log != nil && r.Log.From > 0 { // the chart begins where the log does
		h.Collections = slices.Clone(r.Collections)
		for i := range h.Collections {
			gc := &h.Collections[i]
			gc.At, gc.Steps = gc.At-r.Log.From, slices.Clone(gc.Steps)
			for j := range gc.Steps {
				gc.Steps[j].At -= r.Log.From
			}
		}
	}
	return h
}

// motionOf has the page show no object moving under a collector that it does not know.
func motionOf(collector string) world.Motion {
	if d, ok := core.Describe(collector); ok {
		return d.Motion
	}
	return world.Stays
}

func dataOf(r *report.Report) *runData {
	d := &runData{
		Motion: motionOf(r.Run.Collector), Running: r.Summary.Running, Names: namesOf(r), History: historyOf(r), Maps: r.Maps, Snapshots: r.Snapshots,
		Groups: []groupData{}, Files: []fileData{}, Notes: []noteData{},
	}
	for _, s := range r.Sites {
		d.Sites = append(d.Sites, siteData{
			Name: s.Name, Own: s.Own, Method: s.Method, File: -1, Line: s.Line,
			Born: s.Born.Bytes, Promoted: s.Promoted.Bytes, Live: s.Live.Bytes,
		})
	}
	if !r.Knows(recording.Allocation) {
		d.Sites[0].Name = ""
	}
	for _, g := range r.Groups {
		d.Groups = append(d.Groups, groupData{g.Name, g.Site})
	}
	for _, n := range r.Notes {
		d.Notes = append(d.Notes, noteData{n.Word, n.Kind == report.KindFinding, n.Collections, n.Paths, n.Example})
	}
	if r.Dump() == nil { // a dump has its tree instead
		d.Holders = r.Notable(mostHolders)
	}
	sources, files := map[string][]string{}, map[string]int{}
	for _, s := range r.Sources {
		sources[fileName(s.Package, s.File)] = s.Lines
	}
	cells := cellsBySite(r)
	for rank, i := range sitesByWeight(r, cells) {
		s := r.Sites[i]
		name := fileName(s.Package, cmp.Or(s.File, s.Method))
		if _, known := files[name]; !known {
			files[name] = len(d.Files)
			d.Files = append(d.Files, fileData{name, sources[name]})
		}
		d.Sites[i].File = files[name]
		if rank < len(letters) && (cells[i] > 0 || s.Live.Bytes >= 1<<10) {
			d.Sites[i].Letter = letters[rank : rank+1]
		}
	}
	return d
}

// namesOf translates the holders, roots and steps that the script draws.
func namesOf(r *report.Report) map[string]string {
	names := map[string]string{}
	add := func(name string) {
		if translated := r.Translate(name); translated != name {
			names[name] = translated
		}
	}
	addPath := func(p recording.Path) {
		add(p.Root)
		for _, step := range p.Steps {
			add(step.Via)
		}
	}
	for _, h := range r.Notable(mostHolders) {
		if add(h.Name); h.Path != nil {
			addPath(*h.Path)
		}
	}
	for _, s := range r.Snapshots {
		for _, held := range slices.Concat(s.Largest, s.Held) {
			addPath(held.Path)
		}
	}
	for _, n := range r.Notes {
		for _, p := range n.Paths {
			addPath(p)
		}
	}
	return names
}

func fileName(pkg, file string) string { return path.Join(strings.ReplaceAll(pkg, ".", "/"), file) }

// cellsBySite counts the cells that each site has in all the heap maps. A region counts by its percentage in use.
func cellsBySite(r *report.Report) []int {
	cells := make([]int, len(r.Sites))
	count := func(f recording.Frame) {
		if f.Grid != nil {
			for _, region := range f.Grid.Cells {
				if used, site := region[0], region[2]; site > 0 {
					cells[site] += used
				}
			}
		}
		for _, space := range f.Spaces {
			for _, run := range space.Runs {
				cells[run[1]] += run[0]
			}
		}
	}
	for _, m := range r.Maps {
		for _, f := range m.Frames {
			count(f)
		}
	}
	for _, s := range r.Snapshots {
		if s.Frame != nil {
			count(*s.Frame)
		}
	}
	return cells
}

// sitesByWeight lists all sites but the JDK's, those that most deserve a colour first.
func sitesByWeight(r *report.Report, cells []int) (sites []int) {
	for i := 1; i < len(r.Sites); i++ {
		sites = append(sites, i)
	}
	slices.SortStableFunc(sites, func(i, j int) int {
		return cmp.Or(cells[j]-cells[i], cmp.Compare(r.Sites[j].Live.Bytes, r.Sites[i].Live.Bytes))
	})
	return sites
}
