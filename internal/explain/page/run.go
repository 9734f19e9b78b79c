package page

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Lesson introduces a run of the tour.
type Lesson struct {
	Title           string
	Text            []string // paragraphs
	Command, Output string
	Links           []Link
	Translation     Link     // to the same page in the other language
	Words           []string // of the notes that it is about
}

// Write writes the page of one run.
func Write(w io.Writer, r *report.Report) error { return WriteLesson(w, r, nil) }

// WriteLesson writes the page of one run beneath a lesson, which may be nil.
func WriteLesson(w io.Writer, r *report.Report, lesson *Lesson) error {
	v := &runView{
		Report: r, Lesson: lesson, sites: map[string]int{},
		mention: regexp.MustCompile("`[^`]+`|GC\\(\\d+\\)|\\B-[-X][-\\w:+=]*\\w|[\\pL\\pN_$.-]+:\\d+"),
	}
	for i, s := range slices.Backward(r.Sites) {
		if other, taken := v.sites[s.Name]; taken && r.Sites[other].Package != s.Package {
			i = 0 // the name alone does not say which file is meant
		}
		v.sites[s.Name] = i
	}
	d := document{Printer: r.Printer, Title: filepath.Base(r.Run.Program), Body: v}
	d.Chips = slices.Concat([]string{r.Run.Collector, "JDK " + r.Run.JDK}, r.Run.Options)
	d.Chips = slices.DeleteFunc(d.Chips, func(chip string) bool { return r.Run.Evidence != nil && (chip == "" || chip == "JDK ") })
	d.Data.Run = dataOf(r)
	if lesson != nil {
		d.Data.Run.Topics = lesson.Words
		d.Title, d.Links, d.Translation, d.Chips = lesson.Title, lesson.Links, lesson.Translation, d.Chips[:2]
	}
	return d.write(w, "run")
}

// A runView is what templates/run.html shows.
type runView struct {
	*report.Report
	Lesson  *Lesson
	sites   map[string]int // by name
	mention *regexp.Regexp
}

type figure struct{ Name, Value, Aside string }

// Figures returns the totals at the top of the page.
func (v *runView) Figures() []figure {
	s := v.Summary
	if !v.Knows(recording.Collections) {
		return v.dumpFigures()
	}
	var kinds []string
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(s.Kinds))) {
		kinds = append(kinds, v.Sprintf("kind|%s %s", report.Count(s.Kinds[kind]), v.Term(kind)))
		if last := &kinds[len(kinds)-1]; v.IsChinese() { // a line may break only between the kinds
			*last = strings.ReplaceAll(*last, " ", "\u00a0")
		}
		if len(s.Kinds) == 1 {
			kinds[0] = v.Sprintf("only|%s", v.Term(kind))
		}
	}
	figures := []figure{
		{v.Text("Collections"), report.Count(len(v.Collections)), v.Series(kinds)},
		{v.Text("Paused"), report.Time(s.Paused), v.Sprintf("time|of %s", report.Time(s.Elapsed))},
		v.objectsFigure(v.Text("The program allocated"), s.Own.Born),
	}
	if v.Log != nil {
		return v.logFigures(figures[0], figures[1])
	}
	if v.Generational() {
		figures = append(figures, v.objectsFigure(v.Text("Reached old"), s.Own.Promoted))
	}
	if v.End() == nil {
		return append(figures, v.objectsFigure(v.Text("Not freed"), s.Own.Live))
	}
	return append(figures, v.objectsFigure(v.Sprintf("Alive %s", v.AtEnd()), s.Own.Live))
}

type holderRow struct {
	Name, Trend, Now, Peak, Content, Inserts string
	Growing                                  bool
}

// HolderRows returns the table of holders.
func (v *runView) HolderRows() (rows []holderRow) {
	for _, h := range v.Notable(mostHolders) {
		row := holderRow{Name: v.Translate(h.Name), Trend: v.Term(h.Trend), Now: v.Size(h.Now), Peak: v.Size(h.Peak), Inserts: v.Lines(h.Inserts), Growing: h.Trend == report.Growing}
		if len(h.Contents) > 0 {
			row.Content = v.Content(h.Contents[0].Group, h.Contents[0].Objects)
		}
		rows = append(rows, row)
	}
	return rows
}

// Headline returns a note's first sentence, with the collection whose figures it has.
func (v *runView) Headline(n report.Note) string {
	if n.Kind != report.KindCollection {
		return n.Headline
	}
	return fmt.Sprintf("GC(%d): %s", v.Collections[*n.Example].ID, n.Headline)
}

// A phrase is a piece of a sentence: a link, code, or plain text.
type phrase struct {
	Link
	Code   bool
	Option bool // which a browser would break after its dash
}

// Prose cuts a sentence so that its collections and lines can be links.
func (v *runView) Prose(sentence string) (phrases []phrase) {
	done := 0
	for _, at := range v.mention.FindAllStringIndex(sentence, -1) {
		p := phrase{Link: Link{Text: sentence[at[0]:at[1]]}}
		switch site := v.sites[p.Text]; {
		case site > 0:
			p.Href = fmt.Sprintf("#site-%d", site)
		case strings.HasPrefix(p.Text, "GC("):
			p.Href = "#gc-" + strings.Trim(p.Text, "GC()")
		case strings.HasPrefix(p.Text, "-"):
			p.Option = true
		case strings.HasPrefix(p.Text, "`"):
			p.Text, p.Code = strings.Trim(p.Text, "`"), true
		}
		phrases = append(phrases, phrase{Link: Link{Text: sentence[done:at[0]]}}, p)
		done = at[1]
	}
	return append(phrases, phrase{Link: Link{Text: sentence[done:]}})
}

// Paragraph joins sentences.
func (v *runView) Paragraph(sentences []string) string { return v.Sentences(sentences...) }

// Tabular reports whether a detail is a row of figures, whose spaces matter.
func (*runView) Tabular(detail string) bool { return strings.HasPrefix(detail, " ") }

// LinksOf returns the ways from a note to its collection, its line and its paths.
func (v *runView) LinksOf(note int) (links []Link) {
	n := v.Notes[note]
	switch {
	case len(n.Collections) > 0:
		links = append(links, Link{v.Sprintf("See %s", v.Ranges(n.Collections)), fmt.Sprintf("#gc-%d", n.Collections[0][0])})
	case n.Kind == report.KindFinding && v.End() != nil && v.Dump() == nil:
		links = append(links, Link{v.Sprintf("See the heap %s", v.AtEnd()), "#end"})
	}
	if len(n.Sites) > 0 && n.Sites[0] > 0 {
		links = append(links, Link{v.Sprintf("Go to %s", v.Sites[n.Sites[0]].Name), fmt.Sprintf("#site-%d", n.Sites[0])})
	}
	if len(n.Paths) > 0 {
		links = append(links, Link{v.Text("Draw the path"), fmt.Sprintf("#paths-%d", note)})
	}
	return links
}
