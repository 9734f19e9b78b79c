// Package analysis turns a recording into a report.
//
// A ledger first replays the tallies, and so knows of each group what was born,
// moved and freed, and when. Each account of a trace or a look is charged to
// holders, which so have a history. Each word then has a function that reads the ledger
// and the traces, and writes a note if the word applies. Reasons come with the
// figures that the collector compared; findings are judged by the thresholds in
// thresholds.go, which docs/explain.md lists.
//
// Invariant: a note names no word but its own, except that a premature promotion
// names its rule. So searching the text for a word finds where it applies.
package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// Options are the choices that a report leaves open.
type Options struct {
	Own        []string // if not empty, only sites in these packages are the program's
	SourcePath []string // folders to look for source files in, before the usual ones
	All        bool     // fold no path; otherwise those of the recording are folded in place
	Language   lang.Printer
}

// include reports whether Own lets a class or a method be the program's.
func (o Options) include(pkg, name string) bool {
	return len(o.Own) == 0 || slices.ContainsFunc(o.Own, func(scope string) bool { return recording.Within(pkg, name, scope) })
}

// An analysis is a report in the making.
type analysis struct {
	*report.Report
	options       Options
	recorded      *recording.Recording
	collections   []*recording.Collection
	clocks        []uint64                   // the bytes born before each of them
	traces        []*recording.Trace         // without those that were not taken
	libraryFields map[*recording.Path]string // see markLibraryField
	measurements  []*measurement
	failures      []int // the indices of those at an OutOfMemoryError
	holders       map[int]*holderBook
	ledger

	collector world.Description                               // empty if this build lacks it
	aborted   map[*recording.Collection]*recording.Collection // cycles, by the full collection that ended them
}

// Analyze explains a run.
func Analyze(r *recording.Recording, o Options) *report.Report {
	a := replay(r, o)
	for _, notes := range []func(){
		a.outOfMemory, a.dumpError, a.weakKeyPinned, a.loaderLeak, a.finalizerBacklog, a.staleLocal, a.cycleLeak, a.fragmentation, a.humongousWaste,
		a.nativeMemory, a.logFindings, a.growing, a.thrashing, a.duplicates, a.oversized, a.nepotism, a.resurrected, a.softChurn, a.prematurePromotion, a.loggedChurn,
		a.whyCollected, a.whyPromoted, a.adaptiveSize, a.scalarReplaced,
	} {
		notes()
	}
	a.deferCure()
	a.captionMaps()
	// Start-up objects in old matter least.
	minor := func(n report.Note) int { return count(!n.Own && n.Kind == report.KindPromotion) }
	slices.SortStableFunc(a.Notes, func(m, n report.Note) int { return minor(m) - minor(n) })
	a.findSources(o.SourcePath)
	return a.Report
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func replay(r *recording.Recording, o Options) *analysis {
	a := &analysis{options: o, libraryFields: map[*recording.Path]string{}, recorded: r, Report: &report.Report{
		Printer: o.Language, Version: report.Version, Run: r.Start, Summary: report.Summary{Kinds: map[string]int{}},
		Notes: []report.Note{}, Holders: []report.Holder{}, Groups: []report.Group{}, Collections: make([]report.Collection, 0, len(r.Events)),
		Maps: []report.Map{}, Snapshots: []report.Snapshot{},
	}}
	a.collector, _ = core.Describe(r.Start.Collector)
	a.aborted = map[*recording.Collection]*recording.Collection{}
	a.ledger = newLedger(len(r.Groups), !a.Generational())
	for i, s := range r.Sites {
		a.Sites = append(a.Sites, report.Site{Name: a.siteName(i, s), Site: s, Own: i > 0 && o.include(s.Package, s.Method)})
	}
	for _, g := range r.Groups {
		a.Groups = append(a.Groups, report.Group{Group: g, Name: nameAt(r.Sites[g.Site], g.Class)})
	}
	a.adoptDump()
	for _, e := range r.Events {
		if e.Collection != nil {
			a.addCollection(e.Collection)
		} else if e.CycleStep != nil {
			a.addStep(e.CycleStep)
		} else if e.Trace != nil {
			a.addTrace(e.Trace)
		} else if l := e.Look; l != nil {
			if a.Summary.Running {
				a.goOn()
			}
			a.measure(&l.Account, nil, l.Collection, l.At)
		}
	}
	if r.End != nil {
		a.Summary.Complete, a.Summary.Status, a.Summary.Elapsed = true, r.End.Status, r.End.At
	}
	a.Summary.Answered = r.Answered && a.Summary.Running
	a.closeBooks()
	if a.Sites[0].Born.Bytes > mostStartUp {
		a.Sites[0].Name = a.Text(report.Libraries)
	}
	a.closeLog()
	a.chargeHolders()
	a.closeDump()
	return a
}

// nameAt names a class as its site's file would: a member without the class around it.
func nameAt(s recording.Site, class string) string {
	name := recording.ShortName(class)
	if inner, ok := strings.CutPrefix(name, strings.TrimSuffix(s.File, ".java")+"$"); ok && strings.IndexFunc(inner, unicode.IsLetter) == 0 {
		return inner
	}
	return name
}

func (a *analysis) siteName(i int, s recording.Site) string {
	switch {
	case i == 0:
		return a.Text(report.StartUp)
	case s.Line == 0:
		return s.Method
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

func (a *analysis) addCollection(gc *recording.Collection) {
	if a.Summary.Running {
		a.goOn()
	}
	a.collections = append(a.collections, gc)
	a.collect(gc)
	a.clocks = append(a.clocks, a.clock)
	row := report.Collection{
		ID: gc.ID, Kind: gc.Kind, Word: gc.Word, Site: gc.Site, At: gc.At, Pause: gc.Pause, Span: gc.Span, LongestStep: gc.LongestStep,
		Variant: gc.Variant, Ages: gc.Ages, Metaspace: gc.Areas.MetaspaceUsed, Direct: gc.Areas.Direct.Bytes,
	}
	n := len(gc.After)
	figures := make([]uint64, 3*n) // together, since a log may have millions
	row.Before, row.After, row.Capacity = figures[:n:n], figures[n:2*n:2*n], figures[2*n:]
	for i, after := range gc.After {
		row.Before[i], row.After[i], row.Capacity[i] = gc.Before[i].Used, after.Used, after.Capacity
	}
	for _, m := range gc.Moves {
		row.Promoted += m.Tallies.Total().Bytes
	}
	frames := gc.Frames
	if gc.Steps != nil {
		row.Steps, frames = stepsOf(gc)
	}
	a.Collections = append(a.Collections, row)
	if frames != nil {
		a.Maps = append(a.Maps, report.Map{Collection: gc.ID, Frames: frames})
	}
	s := &a.Summary
	s.Kinds[gc.Kind]++
	s.Paused, s.WorstPause = s.Paused+gc.Pause, max(s.WorstPause, cmp.Or(gc.LongestStep, gc.Pause))
	s.Elapsed, s.PeakUsed = max(s.Elapsed, gc.At+gc.Pause), max(s.PeakUsed, total(gc.Before).Used)
}

// goOn forgets a trace of the end, since the program went on after it.
func (a *analysis) goOn() {
	if a.Summary.Running = false; a.End() != nil {
		a.traces, a.Snapshots = a.traces[:len(a.traces)-1], a.Snapshots[:len(a.Snapshots)-1]
	}
}

// largestGroups is how many a snapshot lists.
const largestGroups = 8

func (a *analysis) addTrace(t *recording.Trace) {
	a.births(&t.Births)
	a.Summary.Elapsed, a.Summary.PeakUsed = max(a.Summary.Elapsed, t.At), max(a.Summary.PeakUsed, total(t.Spaces).Used)
	if t.Untraced {
		return
	}
	a.goOn()
	a.Summary.Running = t.Running
	a.traces = append(a.traces, t)
	a.foldPaths(t)
	a.measure(&t.Account, t, t.Collection, t.At)
	s := report.Snapshot{
		Moment: t.Moment, Collection: t.Collection, At: t.At, Spaces: t.Spaces, Areas: t.Areas, Live: t.Live.Total(),
		Roots: t.Roots, Threads: t.Threads, Frame: t.Frame,
	}
	for _, p := range t.Paths[:min(len(t.Paths), largestGroups)] {
		s.Largest = append(s.Largest, recording.Held{Amount: amountOf(t.Live, p.Target()), Path: p})
	}
	m := a.measurementOf(t)
	for i, h := range m.Holdings {
		if h.Path != nil && m.bytes[i] >= max(1, m.total[0]/noiseShare) {
			s.Held = append(s.Held, recording.Held{Amount: amountOf(h.Contents, h.Path.Target()), Path: *h.Path})
		}
	}
	a.Snapshots = append(a.Snapshots, s)
}

// closeBooks fills in the figures. Without a trace at the end, all that no
// collection has freed counts as live.
func (a *analysis) closeBooks() {
	if a.End() != nil {
		end := a.traces[len(a.traces)-1]
		for _, t := range end.Live {
			a.Groups[t.Group].Live.Add(t.Amount)
		}
		for _, t := range slices.Concat(end.Soft, end.Finalizing) {
			a.Groups[t.Group].Lingering.Add(t.Amount)
		}
	}
	for i := range a.Groups {
		g, book := &a.Groups[i], &a.books[i]
		if a.End() == nil {
			g.Live = a.resident(i)
		}
		g.Born = book.born
		g.Dead = g.Born.Minus(g.Live).Minus(g.Lingering)
		for word, rule := range book.rules {
			if g.Rules == nil {
				g.Rules = map[string]recording.Amount{}
			}
			g.Rules[word] = rule.Amount
			g.Promoted.Add(rule.Amount)
		}
		a.Sites[g.Site].Add(g.Figures)
		if a.Summary.All.Add(g.Figures); a.Owns(i) {
			a.Summary.Own.Add(g.Figures)
		}
	}
}

func total(spaces []recording.Space) (sum recording.Space) {
	for _, s := range spaces {
		sum.Used, sum.Capacity = sum.Used+s.Used, sum.Capacity+s.Capacity
	}
	return sum
}

// space returns one of some spaces by its role, or one of no size.
func (a *analysis) space(spaces []recording.Space, role world.PoolRole) recording.Space {
	if i := slices.Index(a.Run.Spaces, role.String()); i >= 0 {
		return spaces[i]
	}
	return recording.Space{}
}

// freed is the fall in the heap's use, as the log and the page have it. Besides dead
// objects, that counts the unused ends of the threads' buffers.
func freed(gc *recording.Collection) uint64 {
	before := total(gc.Before).Used
	return before - min(before, total(gc.After).Used)
}

func free(s recording.Space) uint64 { return s.Capacity - min(s.Used, s.Capacity) }

func amountOf(ts recording.Tallies, group int) (sum recording.Amount) {
	for _, t := range ts {
		if t.Group == group {
			sum.Add(t.Amount)
		}
	}
	return sum
}

func pathTo(t *recording.Trace, group int) (recording.Path, bool) {
	for _, p := range t.Paths {
		if p.Target() == group {
			return p, true
		}
	}
	return recording.Path{}, false
}

// when names the moment of a trace.
func (a *analysis) whenTraced(t *recording.Trace) string {
	switch t.Moment {
	case recording.AtEnd:
		return a.AtEnd()
	case recording.InDump:
		return a.Text("in the dump")
	case recording.AtOutOfMemory:
		return a.Text("at the OutOfMemoryError")
	}
	return a.Sprintf("at GC(%d)", t.Collection)
}

// asked names one object: "byte[4194304] (4096K)".
func (a *analysis) asked(r *recording.Request) string {
	if r == nil {
		return a.Text("memory")
	}
	name := a.Groups[r.Group].Name
	if r.Length > 0 {
		name = strings.Replace(name, "[]", fmt.Sprintf("[%d]", r.Length), 1)
	}
	return a.Sprintf("%s (%s)", name, a.objectSize(r.Bytes))
}

// objectSize is exact for an object, or the room for one, so small that whole K would be far out.
func (a *analysis) objectSize(bytes uint64) string {
	if bytes < 10<<10 && bytes%(1<<10) != 0 {
		return a.Sprintf("%d bytes", bytes)
	}
	return a.Size(bytes)
}

// who names a site as the subject of a sentence.
func (a *analysis) who(site int) string {
	if !a.Run.Evidence.Knows(recording.Allocation) {
		return a.Text("the program")
	} else if site == 0 {
		return a.Text("the JDK")
	}
	return a.Sites[site].Name
}

// A draft is a note being written.
type draft struct {
	report.Note
	a *analysis
}

func (a *analysis) draft(kind, word string) *draft {
	return &draft{report.Note{Kind: kind, Word: word, Figures: map[string]uint64{}}, a}
}

// finding starts a note about a group.
func (a *analysis) finding(word string, group int) *draft {
	d := a.draft(report.KindFinding, word)
	d.about(a.Groups[group].Site)
	return d
}

// say adds a sentence. The first is the headline.
func (d *draft) say(format string, args ...any) {
	if text := d.a.Sprintf(format, args...); d.Headline == "" {
		d.Headline = text
	} else {
		d.Details = append(d.Details, text)
	}
}

func (d *draft) about(site int) {
	if !slices.Contains(d.Sites, site) {
		d.Sites, d.Own = append(d.Sites, site), d.Own || d.a.Sites[site].Own
	}
}

func (d *draft) route(intro string, p recording.Path) {
	d.say("%s: %s", intro, d.a.Route(p))
	d.Paths = append(d.Paths, p)
}

// at links the note to the collection at a trace, or to the one before any other.
func (d *draft) at(t *recording.Trace) {
	if id := t.Collection - count(t.Moment != recording.AtCollection); t.Moment != recording.InDump && d.a.hasCollection(id) {
		d.Collections = report.Extend(d.Collections, id)
	}
}

// hasCollection allows for a recording whose earlier collections are left out.
func (a *analysis) hasCollection(id int) bool {
	i := a.indexOf(id)
	return i < len(a.collections) && a.collections[i].ID == id
}

func (d *draft) publish() { d.a.Notes = append(d.a.Notes, d.Note) }

// ranked returns the keys of a map, those with the largest weight first.
func ranked[K cmp.Ordered, V any](m map[K]V, weight func(V) uint64) []K {
	keys, weights := make([]K, 0, len(m)), make(map[K]uint64, len(m))
	for k, v := range m {
		keys, weights[k] = append(keys, k), weight(v)
	}
	slices.SortFunc(keys, func(p, q K) int { return cmp.Or(cmp.Compare(weights[q], weights[p]), cmp.Compare(p, q)) })
	return keys
}

func itself(n uint64) uint64 { return n }

func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
