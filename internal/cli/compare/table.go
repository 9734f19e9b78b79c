package compare

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// noFigure stands where a figure does not apply, or is not known.
const noFigure = "-"

// A column measures a run. The value sizes its bar, and the lowest is best.
type column struct {
	name    string
	measure func(*report.Report) (value uint64, text string)
}

func (o Options) columns() []column {
	size := func(bytes uint64) (uint64, string) { return bytes, o.Size(bytes) }
	span := func(d time.Duration) (uint64, string) { return uint64(d), report.Time(d) }
	return []column{
		{o.Text("time"), func(r *report.Report) (uint64, string) { return span(r.Summary.Elapsed) }},
		{o.Text("collections"), func(r *report.Report) (uint64, string) {
			text := report.Count(len(r.Collections))
			var among []string
			if full := r.Summary.Kinds[recording.Full]; full > 0 && full < len(r.Collections) {
				among = append(among, o.Sprintf("%s full", report.Count(full)))
			}
			if cycles := r.Summary.Kinds[recording.Cycle]; cycles > 0 && r.Generational() {
				among = append(among, o.Plural(cycles, "cycle"))
			}
			if among != nil {
				text = o.Sprintf("%s (%s)", text, o.Series(among))
			}
			return uint64(len(r.Collections)), text
		}},
		{o.Text("paused"), func(r *report.Report) (uint64, string) { return span(r.Summary.Paused) }},
		{o.Text("worst pause"), func(r *report.Report) (uint64, string) { return span(r.Summary.WorstPause) }},
		{o.Text("peak use"), func(r *report.Report) (uint64, string) { return size(r.Summary.PeakUsed) }},
		{o.Text("allocated"), func(r *report.Report) (uint64, string) { return size(r.Summary.Own.Born.Bytes) }},
		{o.Text("to old"), func(r *report.Report) (uint64, string) {
			if !r.Generational() {
				return 0, noFigure
			}
			return size(r.Summary.Own.Promoted.Bytes)
		}},
	}
}

func (o Options) tabulate(trials []*trial) (c report.Comparison) {
	c.Printer = o.Printer
	var model *trial // the first that ran to its end
	for _, t := range trials {
		if model == nil && t.report != nil && t.stopped == "" && t.status == 0 {
			model = t
		}
		run := report.ComparedRun{Name: t.name, Report: t.report, Outcome: o.outcome(t, model)}
		if r := t.report; r != nil {
			if c.Program == "" {
				c.Program, c.Options = filepath.Base(r.Run.Program), slices.Clone(r.Run.Options)
			}
			c.Options = slices.DeleteFunc(c.Options, func(option string) bool { return !slices.Contains(r.Run.Options, option) })
			run.Notes = notable(r.Notes)
		}
		c.Runs = append(c.Runs, run)
	}
	for _, col := range o.columns() {
		c.Columns = append(c.Columns, col.name)
		values := make([]uint64, len(trials))
		for i, t := range trials {
			cell := report.Cell{Text: noFigure}
			if t.report != nil {
				values[i], cell.Text = col.measure(t.report)
			}
			c.Runs[i].Cells = append(c.Runs[i].Cells, cell)
		}
		for i, value := range values {
			c.Runs[i].Cells[len(c.Columns)-1].Percent = int(100 * float64(value) / float64(max(slices.Max(values), 1)))
		}
		markBest(c.Runs, trials, values)
	}
	return c
}

// markBest marks the lowest figure of the last column. A run that ended early did less work, so it does not compete.
func markBest(runs []report.ComparedRun, trials []*trial, values []uint64) {
	var rivals []*report.Cell
	var best *report.Cell
	var lowest uint64
	for i, t := range trials {
		cell := &runs[i].Cells[len(runs[i].Cells)-1]
		if t.stopped != "" || t.status != 0 || cell.Text == noFigure {
			continue
		}
		rivals = append(rivals, cell)
		if best == nil || values[i] < lowest {
			best, lowest = cell, values[i]
		}
	}
	differ := slices.ContainsFunc(rivals, func(c *report.Cell) bool { return c.Text != best.Text })
	for _, cell := range rivals {
		cell.Best = differ && cell.Text == best.Text
	}
}

func (o Options) outcome(t, model *trial) string {
	switch {
	case t.stopped != "":
		return t.stopped
	case t.report == nil:
		return o.Sprintf("did not start: %s", strings.TrimSuffix(strings.Join(strings.Fields(t.messages), " "), "."))
	case t.status != 0:
		return o.Sprintf("failed with status %d", t.status)
	case !bytes.Equal(t.output, model.output):
		return o.Sprintf(`finished, but its output differs from that of the run "%s"`, model.name)
	}
	return o.Text("finished")
}

// notable returns the first note of each finding and of each verdict of the compiler.
func notable(notes []report.Note) (list []report.Note) {
	for _, n := range notes {
		seen := slices.ContainsFunc(list, func(m report.Note) bool { return m.Word == n.Word })
		if !seen && (n.Kind == report.KindFinding || n.Kind == report.KindCompiler) {
			list = append(list, n)
		}
	}
	return list
}
