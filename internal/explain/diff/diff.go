// Package diff compares the reports of two runs, whatever files they were made from.
//
// Classes and holders are matched by name, without the numbers that a compiler or the
// VM gives out. Lines are matched by what they allocate, in order within their method,
// so that one which only moved is still the same.
//
// Invariant: a figure or a finding is compared only if both runs could have it.
// The remarks say what was left out.
package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Run is one side.
type Run struct {
	Name string
	*report.Report
	Recorded *recording.Recording
}

type comparison struct {
	report.Diff
	runs [2]Run // old and new
	// lines has, by site, a number that the same line has in both runs. It is 0 for one that is not the program's.
	lines [2][]int
}

// Compare says what changed, in the language of the reports.
func Compare(before, after Run) *report.Diff {
	c := &comparison{runs: [2]Run{before, after}, Diff: report.Diff{
		Printer: after.Printer, Version: report.DiffVersion, Old: before.Name, New: after.Name, Totals: []report.Change{},
		Holders: []report.Row{}, Lines: []report.Row{}, Classes: []report.Row{}, Came: []report.Verdict{}, Went: []report.Verdict{}, Stayed: []report.Verdict{},
	}}
	c.lines = matchLines(before.Report, after.Report)
	c.tellGaps()
	c.addTotals()
	c.addGrowth()
	c.addHolders()
	c.addLines()
	c.addClasses()
	c.addFindings()
	return &c.Diff
}

func (c *comparison) both(test func(Run) bool) bool { return test(c.runs[0]) && test(c.runs[1]) }

func (c *comparison) bothKnow(f recording.Fact) bool {
	return c.both(func(r Run) bool { return r.Knows(f) })
}

// traced reports whether a run knows what is alive at its end.
func (r Run) traced() bool { return r.End() != nil }

// mixed reports whether a dump, which counts the JDK's objects, is compared with what is none.
func (c *comparison) mixed() bool { return (c.runs[0].Dump() == nil) != (c.runs[1].Dump() == nil) }

// flaw says why a run's figures do not reach its end, or returns "".
func (r Run) flaw() string {
	switch e := r.Run.Evidence; {
	case e != nil && e.Damage != "":
		return r.Sprintf("only a part of %s could be read: %s", r.Name, r.Translate(e.Damage))
	case e == nil && !r.Summary.Complete:
		return r.Sprintf("%s stops before the program's end", r.Name)
	case e == nil && !r.traced():
		return r.Sprintf("%s has no trace at the program's end", r.Name)
	}
	return ""
}

func (r Run) noun() string { return r.Translate(r.Run.Evidence.Noun()) }

// runCount is the number of runs in the files, of which this is the last.
func (r Run) runCount() int {
	if r.Recorded.Log == nil {
		return 1
	}
	return len(r.Recorded.Log.Earlier) + 1
}

func (c *comparison) remark(format string, args ...any) {
	c.Remarks = append(c.Remarks, c.Sprintf(format, args...))
}

func (c *comparison) tellGaps() {
	for _, r := range c.runs {
		if flaw := r.flaw(); flaw != "" {
			c.remark("The comparison is partial: %s.", flaw)
		}
		if n := r.runCount(); n > 1 {
			c.remark("%s has %d runs, and only the last is compared.", r.Name, n)
		}
		if r.Log != nil && len(r.Collections) > 0 && r.Collections[0].ID > 0 {
			c.remark("%s begins at GC(%d), so its totals are of a part of the run.", r.Name, r.Collections[0].ID)
		}
	}
	if before, after := c.runs[0].noun(), c.runs[1].noun(); before != after {
		c.remark("One is %s and the other %s, so only what both know is compared.", before, after)
	}
	if c.mixed() && c.both(Run.traced) {
		c.remark("A dump charges the JDK's and the libraries' own objects to holders too, so only the program's holders are compared.")
	}
}

// A tally adds up rows by key.
type tally[K comparable] struct {
	columns []report.Change // with their names and units
	rows    map[K]*report.Row
}

func newTally[K comparable](columns ...report.Change) *tally[K] {
	return &tally[K]{columns, map[K]*report.Row{}}
}

// add takes a value for each column. The old side must come first.
func (t *tally[K]) add(side int, key K, name string, values ...uint64) {
	row := t.rows[key]
	if row == nil {
		row = &report.Row{Name: name, Changes: slices.Clone(t.columns)}
		t.rows[key] = row
	} else if side == 1 && row.Name != name && row.Was == "" && !slices.ContainsFunc(row.Changes, func(c report.Change) bool { return c.New > 0 }) {
		row.Name, row.Was = name, row.Name
	}
	for i := range row.Changes {
		if c := &row.Changes[i]; side == 0 {
			c.Old += values[i]
		} else {
			c.New += values[i]
		}
	}
}

func (t *tally[K]) changed() []report.Row {
	rows := []report.Row{}
	for _, row := range t.rows {
		if row.Weight() > 0 {
			rows = append(rows, *row)
		}
	}
	slices.SortFunc(rows, func(a, b report.Row) int {
		return cmp.Or(cmp.Compare(b.Weight(), a.Weight()), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Was, b.Was), cmp.Compare(a.Changes[0].Old, b.Changes[0].Old))
	})
	return rows
}

func inBytes(name string) report.Change { return report.Change{Name: name, Unit: report.Bytes} }

// given matches the numbers that follow from the order of things: those of lambdas,
// anonymous classes and proxies, and the line in the name of native code's holder.
var given = regexp.MustCompile(`(\$|\$Proxy|proxy|\.java:|\.kt:)\d+`)

func steady(name string) string { return given.ReplaceAllString(name, "$1") }

// holderKey knows a local only by its method if one run is a dump, which has no names for them.
func (c *comparison) holderKey(h recording.Holder) string {
	name := h.Name
	if at := strings.LastIndex(name, " in "); h.Kind == recording.ByLocal && c.mixed() && at >= 0 {
		name = name[at:]
	}
	return h.Kind + " " + h.Package + " " + steady(name)
}

func (c *comparison) addHolders() {
	if !c.both(Run.traced) {
		return
	}
	t := newTally[string](inBytes(c.Text("held")))
	if c.bothKnow(recording.History) {
		t.columns = append(t.columns, inBytes(c.Text("peak")))
	}
	for side, r := range c.runs {
		for _, h := range r.Holders {
			if h.Own || !c.mixed() {
				t.add(side, c.holderKey(h.Holder), c.Translate(h.Name), h.Now, h.Peak)
			}
		}
	}
	c.Holders = t.changed()
}

func (c *comparison) addLines() {
	if !c.bothKnow(recording.Allocation) {
		return
	}
	t := newTally[int](inBytes(c.Text("allocated")))
	if c.both(Run.traced) {
		t.columns = append(t.columns, inBytes(c.Text("alive")))
	}
	for side, r := range c.runs {
		for i, s := range r.Sites {
			if s.Own {
				t.add(side, c.lines[side][i], s.Name, s.Born.Bytes, s.Live.Bytes)
			}
		}
	}
	c.Lines = t.changed()
}

// addClasses counts all objects, the JDK's too, which a dump cannot tell apart.
func (c *comparison) addClasses() {
	alive, born := c.both(Run.traced), c.bothKnow(recording.Allocation)
	t := newTally[string]()
	if born {
		t.columns = append(t.columns, inBytes(c.Text("allocated")))
	}
	if alive {
		t.columns = append(t.columns, inBytes(c.Text("alive")))
	}
	if alive && !born {
		t.columns = append(t.columns, report.Change{Name: c.Text("objects"), Unit: report.Number})
	}
	for side, r := range c.runs {
		for _, g := range r.Groups {
			values := []uint64{g.Born.Bytes, g.Live.Bytes, g.Live.Objects}
			if !born {
				values = values[1:]
			}
			t.add(side, steady(g.Class), steady(g.Class), values...)
		}
	}
	c.Classes = t.changed()
}
