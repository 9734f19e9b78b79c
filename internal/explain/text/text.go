// Package text writes a report for a terminal.
//
// The summary, the holders and the bytes by line are always there. Notes fill
// what room is left, most important first, and the rest are counted.
//
// Invariants:
//
//  1. Unless all is asked for, a paragraph has at most 16 lines and the text 100.
//  2. Every character that reaches the terminal is visible, colour codes aside.
package text

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	maxParagraph = 16
	maxLines     = 100
	// usualWidth is for a file or a pipe, and the most that prose is set in.
	usualWidth = 110

	tableRows   = 5
	holderRows  = 6
	holderPaths = 2
	barCells    = 20
	trifle      = 1000 // a row under this share of the whole is not listed
)

// Options say how to lay the text out.
type Options struct {
	lang.Printer // for notes and prose; anything else has its own
	Width        int
	Colour       bool
	All          bool   // leave nothing out
	Args         string // java's arguments, for a command to try; "" if unknown
}

// For returns the options that suit a file: colour only on a terminal.
func For(f *os.File) Options {
	o := Options{Width: usualWidth}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil {
		o.Colour = os.Getenv("NO_COLOR") == "" && files.ObeysEscapes(f)
		o.Width = min(cmp.Or(width, usualWidth), usualWidth)
	}
	return o
}

// Write writes the explanation of a run.
func Write(w io.Writer, r *report.Report, o Options) error {
	o.Printer = r.Printer
	notes := make([]*paragraph, len(r.Notes))
	for i, n := range r.Notes {
		notes[i] = o.note(r, n)
	}
	word := func(i int) string { return r.Notes[i].Word }
	switch {
	case r.Log != nil && r.Dump() != nil:
		return o.write(w, []*paragraph{o.logSummary(r), o.dumpSummary(r)}, notes, o.dumpTables(r), word)
	case r.Log != nil:
		return o.write(w, []*paragraph{o.logSummary(r)}, notes, nil, word)
	case r.Dump() != nil:
		return o.write(w, []*paragraph{o.dumpSummary(r)}, notes, o.dumpTables(r), word)
	}
	return o.write(w, []*paragraph{o.summary(r)}, notes, []*paragraph{o.holders(r), o.byLine(r)}, word)
}

// WriteNotes writes notes that stand alone, as those of tenure why do.
func WriteNotes(w io.Writer, notes []report.Note, o Options) error {
	list := make([]*paragraph, len(notes))
	for i, n := range notes {
		list[i] = o.note(nil, n)
	}
	return o.write(w, nil, list, nil, nil)
}

// write puts between head and tail as many of the optional paragraphs as fit.
func (o Options) write(w io.Writer, head, optional, tail []*paragraph, name func(int) string) error {
	const forOmitted = 5
	room := maxLines - forOmitted
	set := func(list []*paragraph) (blocks []string) {
		for _, p := range list {
			rows := o.rows(p)
			blocks, room = append(blocks, strings.Join(rows, "\n")+"\n"), room-len(rows)-1
		}
		return blocks
	}
	blocks, last := set(head), set(tail)
	shown := 0
	for ; shown < len(optional) && (o.All || len(o.rows(optional[shown])) < room); shown++ {
		blocks = append(blocks, set(optional[shown:shown+1])...)
	}
	blocks = append(blocks, last...)
	if left := len(optional) - shown; left > 0 {
		var words []string
		for i := shown; name != nil && i < min(len(optional), shown+4); i++ {
			words = append(words, name(i))
		}
		which := ""
		if words != nil {
			which = o.Sprintf(" (%s)", o.Series(append(slices.Compact(words), slices.Repeat([]string{"…"}, min(1, left-len(words)))...)))
		}
		rows := o.wrap(line{text: o.Sprintf("%s left out%s. Add --all to see everything.", o.Plural(left, "more paragraph"), which)})
		blocks = append(blocks, strings.Join(rows[:min(len(rows), forOmitted)], "\n")+"\n")
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func (o Options) collectionCounts(r *report.Report) (title string) {
	s := r.Summary
	switch young, full := s.Kinds[recording.Young], s.Kinds[recording.Full]; {
	case r.Generational() || young > 0: // a log may lack the generations' figures
		if title = o.Plural(young, "young collection"); r.Mixed() > 0 {
			title += o.Sprintf(" (%s mixed)", report.Count(r.Mixed()))
		}
		if title += o.Sprintf(", %s full", report.Count(full)); s.Kinds[recording.Cycle] > 0 {
			title += o.Sprintf(", %s", o.Plural(s.Kinds[recording.Cycle], "marking cycle"))
		}
	default:
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(s.Kinds)) {
			kinds = append(kinds, o.countOfKind(s.Kinds[kind], kind))
		}
		if title = o.List(kinds); r.Log == nil {
			title = o.Sprintf("%s (%s)", title, r.Run.Collector)
		}
	}
	return o.Sprintf("%s.", title)
}

func (o Options) countOfKind(n int, kind string) string {
	switch kind {
	case recording.Count:
		return o.Plural(n, "counting pause")
	case recording.Cycle:
		return o.Plural(n, "marking cycle")
	case recording.Full:
		return o.Plural(n, "full collection")
	}
	return o.Plural(n, "collection")
}

func (o Options) summary(r *report.Report) *paragraph {
	s := r.Summary
	title := o.Sprintf("No collection ran in %s.", report.Time(s.Elapsed))
	if len(r.Collections) > 0 {
		title = o.collectionCounts(r) + o.Sprintf(" Paused %s of %s.", report.Time(s.Paused), report.Time(s.Elapsed))
	}
	p := o.titled(title)
	if standIn := r.StandIn(); standIn != "" {
		p.body = append(o.titled(standIn).body, p.body...)
	}
	if r.End() != nil {
		p.add("The program allocated %s in %s, and %s of that is alive %s.",
			o.Size(s.Own.Born.Bytes), o.Plural(s.Own.Born.Objects, "object"), o.Size(s.Own.Live.Bytes), r.AtEnd())
		if s.Held >= s.Own.Live.Bytes+max(s.Own.Live.Bytes/100, 64<<10) {
			p.add("With what others allocated for it, and direct buffers, it holds %s.", o.Size(s.Held))
		}
	} else {
		p.add("The program allocated %s in %s.", o.Size(s.Own.Born.Bytes), o.Plural(s.Own.Born.Objects, "object"))
	}
	if s.Answered {
		p.add("The program was still running: the latest trace is at %.1f s.", r.End().At.Seconds())
	} else if !s.Complete {
		p.add("The recording stops before the program's end: it was killed, is still running, or filled the disk.")
		if s.Running {
			p.add("The latest trace is at %.1f s.", r.End().At.Seconds())
		}
	} else if s.Signal() != "" {
		p.add("It was stopped by %s.", s.Signal())
	} else if s.Status != 0 {
		p.add("It ended with status %d.", s.Status)
	}
	if !slices.ContainsFunc(r.Sites, func(s report.Site) bool { return s.Own }) {
		p.add("No line of the program allocated. If its classes are in a jar, name their package with --own as you record, or with RecordOwn in Go.")
	}
	if choice := r.JavasChoice(); choice != "" {
		p.add("%s", choice)
	}
	return p
}

func (o Options) note(r *report.Report, n report.Note) *paragraph {
	head := line{text: n.Word + ": " + n.Headline, strong: n.Word, colour: cyan}
	var bars []line
	switch n.Kind {
	case "":
		head = o.titled(n.Headline).body[0]
	case report.KindFinding:
		head.colour = red
	case report.KindCollection:
		gc := r.Collections[*n.Example]
		head.text, bars = fmt.Sprintf("GC(%d) %s", gc.ID, head.text), o.bars(r, gc)
	}
	p := &paragraph{Printer: o.Printer, body: append([]line{head}, bars...)}
	for _, detail := range n.Details {
		p.add("  %s", detail)
	}
	if n.Cure != "" {
		p.closing = append(p.closing, line{text: o.Sprintf("  Cure: %s", n.Cure), strong: o.Text("Cure:"), colour: green})
	}
	if n.Try != "" {
		p.closing = append(p.closing, line{
			text: o.Sprintf("  Try: tenure compare --with '' --with '%s' %s", n.Try, cmp.Or(o.Args, "…")), strong: o.Text("Try:"), colour: green, whole: true,
		})
	} else if n.Resize != "" {
		p.closing = append(p.closing, line{
			text: o.Sprintf("  Try some sizes: %s %s", r.Resizing(n.Resize), cmp.Or(o.Args, "…")), strong: o.Text("Try some sizes:"), colour: green, whole: true,
		})
	}
	return p
}

// bars draws each space: solid what a collection left, shaded what it took away.
func (o Options) bars(r *report.Report, gc report.Collection) []line {
	if gc.Unsplit || slices.Max(gc.Capacity) == 0 {
		return nil
	}
	figures := 45 // columns
	for i, before := range gc.Before {
		if before > max(gc.Capacity[i], gc.After[i]) {
			figures = 55
		}
	}
	if o.IsChinese() {
		figures += 5 // its names and "(shrunk)" are wider
	}
	cells := min(barCells, max(o.Width-figures, 0))
	// G1's old has whatever regions it needs, even those that a target promises to eden.
	room := func(space int) uint64 { return max(gc.Capacity[space], gc.After[space]) }
	widest := 0
	for i := range r.Run.Spaces {
		widest = max(widest, lang.Columns(o.Size(room(i))))
	}
	var rows [][]string
	for i, name := range r.Run.Spaces {
		capacity := max(gc.Capacity[i], gc.Before[i], gc.After[i], 1)
		filled := func(bytes uint64) int {
			return int(min(float64(bytes)/float64(capacity)*float64(cells)+0.9, float64(cells)))
		}
		after := filled(gc.After[i])
		before := max(filled(gc.Before[i]), after)
		bar := strings.Repeat("█", after) + strings.Repeat("▒", before-after) + strings.Repeat("·", cells-before)
		of := o.Text("capacity|of") + strings.Repeat(" ", 1+widest-lang.Columns(o.Size(room(i)))) + o.Size(room(i))
		row := []string{o.Term(name), bar, o.Size(gc.Before[i]) + " →", o.Size(gc.After[i]), of, ""}
		if gc.Before[i] > room(i) {
			row[len(row)-1] = o.Text("(shrunk)")
		}
		rows = append(rows, row)
	}
	return table(rows, 2)
}

// byLine lists the groups that promoted most, and then those that allocated most.
func (o Options) byLine(r *report.Report) *paragraph {
	var own []int
	for i, g := range r.Groups {
		if r.Owns(i) && g.Born.Objects > 0 {
			own = append(own, i)
		}
	}
	slices.SortStableFunc(own, func(i, j int) int {
		g, h := r.Groups[i], r.Groups[j]
		// A few promoted bytes do not outrank much allocation.
		return cmp.Compare(h.Promoted.Bytes+h.Born.Bytes/256, g.Promoted.Bytes+g.Born.Bytes/256)
	})
	rows := [][]string{{o.Text("line"), o.Text("class"), o.Text("allocated"), o.Text("to old"), o.Text("alive")}}
	add := func(line, class string, f report.Figures) {
		rows = append(rows, []string{line, class, o.Size(f.Born.Bytes), o.Size(f.Promoted.Bytes), o.Size(f.Live.Bytes)})
	}
	var rest report.Figures
	for n, i := range own {
		g, total := r.Groups[i], r.Summary.Own
		if o.All || n < tableRows && (g.Born.Bytes > total.Born.Bytes/trifle || g.Promoted.Bytes > total.Promoted.Bytes/trifle) {
			add(r.SiteOf(i), r.Groups[i].Name, r.Groups[i].Figures)
		} else {
			rest.Add(r.Groups[i].Figures)
		}
	}
	if rest.Born.Objects > 0 {
		add(o.Sprintf("%s more (--all)", report.Count(len(own)+1-len(rows))), "", rest)
	}
	add(r.Sites[0].Name, "", r.Sites[0].Figures)
	if r.End() == nil && r.Run.RegionSize != 0 { // only a full collection counts what old has lost
		rows[0][4] = o.Text("left at most")
	} else if r.End() == nil {
		rows[0][4] = o.Text("not freed")
	}
	for i := range rows {
		if !r.Generational() {
			rows[i] = slices.Delete(rows[i], 3, 4)
		}
	}
	p := o.titled(o.Text("Bytes by line and class:"))
	p.body = append(p.body, table(rows, 2)...)
	return p
}

func (o Options) holders(r *report.Report) *paragraph {
	if len(r.Holders) == 0 && r.End() == nil {
		return &paragraph{body: []line{{text: o.Text("There was no trace, so what holds the objects is not known.")}}}
	}
	p, now, list := o.titled(o.Text("Holders:")), r.AtEnd(), r.Notable(holderRows)
	if o.All {
		list = r.Holders
	}
	if len(list) == 0 {
		p.add("  None of the program's.")
		return p
	}
	if r.End() == nil {
		now = o.Text("last seen")
	}
	rows := [][]string{{o.Text("holder"), o.Text("trend"), o.Text("allocated at"), o.Text("added at"), now, o.Text("peak")}}
	for _, h := range list {
		rows = append(rows, []string{r.Translate(h.Name), r.Term(h.Trend), r.Lines(h.Allocates[:min(len(h.Allocates), 1)]), r.Lines(h.Inserts[:min(len(h.Inserts), 1)]), o.Size(h.Now), o.Size(h.Peak)})
	}
	p.addTable(rows, 4)
	for i, h := range list {
		if h.Path != nil && len(h.Contents) > 0 && h.Trend != report.Growing && (o.All || i < holderPaths && h.Peak >= list[0].Peak/10) {
			p.add("  %s: %s", r.Content(h.Path.Target(), h.ObjectsOf(h.Path.Target())), r.Route(*h.Path))
		}
	}
	return p
}
