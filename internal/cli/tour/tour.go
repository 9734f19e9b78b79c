// Package tour holds the built-in examples, one for each mechanism, and runs them.
// docs/tour.md shows what they print.
//
// The examples are compiled together, by one javac, and each then runs in a
// process of its own. Their source is also left beside the pages, to be changed
// and run again.
//
// Invariants:
//
//  1. An example prints only what is the same in every run.
//  2. The tour runs its own copy of the source, and never replaces the reader's.
package tour

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/cli/child"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
	"github.com/tenure/tenure/internal/record/recording"
)

//go:embed programs
var programs embed.FS

// Index returns the name of the tour's first page.
func Index(p lang.Printer) string { return pageName("index", p) }

func pageName(name string, p lang.Printer) string {
	if p.IsChinese() {
		return name + ".zh.html"
	}
	return name + ".html"
}

// switchFrom returns the link to a page in the other language, which names itself.
func switchFrom(p lang.Printer, name string) page.Link {
	if p.IsChinese() {
		return page.Link{Text: "English", Href: name + ".html"}
	}
	return page.Link{Text: "中文", Href: name + ".zh.html"}
}

// A Topic is one run of one example. Its chapter, title and text are keys of the catalogue.
type Topic struct {
	Chapter, Name, Title string
	Command              string   // java's options, the source file, and its arguments
	Words                []string // those of the explanation that it is there to show
	Text                 []string // paragraphs; the first is also its summary
	JDK                  int      // the first release that can run it, or 0 for any
}

// Find returns the topic with a name.
func Find(name string) (Topic, error) {
	var names []string
	for _, t := range Topics() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Topic{}, fmt.Errorf("there is no topic %q; they are %s", name, strings.Join(names, ", "))
}

// Args returns java's arguments.
func (t Topic) Args() []string { return strings.Fields(t.Command) }

// Page returns the name of the topic's page.
func (t Topic) Page(p lang.Printer) string { return pageName(t.Name, p) }

// Paragraphs returns the topic's text.
func (t Topic) Paragraphs(p lang.Printer) (paragraphs []string) {
	for _, key := range t.Text {
		paragraphs = append(paragraphs, p.Text(key))
	}
	return paragraphs
}

// Source returns the name of the topic's source file.
func (t Topic) Source() string {
	_, source, _ := t.parts()
	return source
}

func (t Topic) parts() (options []string, source string, args []string) {
	words := t.Args()
	i := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, ".java") })
	return words[:i], words[i], words[i+1:]
}

// A Guide has compiled some topics. It must be closed.
type Guide struct {
	scratch *files.Scratch // their source and classes
	linked  []Topic        // those, and the ones whose pages are there already
}

// Prepare compiles topics whose pages will go to a folder, and puts their source there.
func Prepare(ctx context.Context, topics []Topic, folder string) (*Guide, error) {
	j, err := jdk.Find()
	if err != nil {
		return nil, err
	}
	g := new(Guide)
	for _, t := range Topics() {
		_, noEnglish := os.Stat(filepath.Join(folder, t.Name+".html"))
		_, noChinese := os.Stat(filepath.Join(folder, t.Name+".zh.html"))
		if noEnglish == nil && noChinese == nil || slices.ContainsFunc(topics, func(u Topic) bool { return u.Name == t.Name }) {
			g.linked = append(g.linked, t)
		}
	}
	if g.scratch, err = files.NewScratch(); err != nil {
		return nil, err
	}
	if err := g.compile(ctx, j, topics, folder); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *Guide) compile(ctx context.Context, j jdk.JDK, topics []Topic, folder string) error {
	javac := exec.CommandContext(ctx, j.Tool("javac"), "-g", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData")
	javac.Dir = g.scratch.Path
	sources, err := fs.Sub(programs, "programs")
	if err != nil {
		return err
	}
	for _, t := range topics {
		if err := place(sources, t.Source(), g.scratch.Path, folder); err != nil {
			return err
		}
		if name := t.Library(); name != "" {
			if err = place(sources, name, g.scratch.Path, folder); err == nil {
				err = g.buildLibrary(ctx, j, name, folder)
			}
			if err != nil {
				return err
			}
		}
		javac.Args = append(javac.Args, t.Source())
	}
	var output bytes.Buffer
	javac.Stdout, javac.Stderr = &output, &output
	g.scratch.Share(javac)
	if err := process.RunTied(javac); err != nil {
		return fmt.Errorf("the tour needs a JDK's compiler: %w\n%s", err, &output)
	}
	return nil
}

// place copies a file to each folder that has none of that name.
func place(from fs.FS, name string, folders ...string) error {
	data, err := fs.ReadFile(from, name)
	for _, dir := range folders {
		if err != nil {
			break
		}
		if _, err = os.Lstat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
	}
	return err
}

// Close removes the compiled examples.
func (g *Guide) Close() { g.scratch.Remove() }

// An Outing is a topic that has run.
type Outing struct {
	Topic
	output   string
	recorded *recording.Recording
}

// Run runs one of the topics, without the options that the environment would add.
func (g *Guide) Run(ctx context.Context, t Topic) (Outing, error) {
	options, source, args := t.parts()
	if t.Library() != "" {
		options = append(slices.Clip(options), "-Djava.library.path="+g.scratch.Path) // the later one wins
	}
	var output bytes.Buffer
	result, err := child.Run(ctx, child.Request{
		Options: options, Program: append([]string{"-cp", g.scratch.Path, strings.TrimSuffix(source, ".java")}, args...),
		Without: []string{"JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"}, Stdout: &output, Stderr: &output,
	})
	if err != nil {
		return Outing{}, err
	}
	if result.Status != 0 || result.Recording == nil {
		return Outing{}, fmt.Errorf("the example ended with status %d\n%s", result.Status, &output)
	}
	return Outing{t, output.String(), result.Recording}, nil
}

// Explain returns the lesson of an outing, and its report.
func (g *Guide) Explain(o Outing, p lang.Printer) (*page.Lesson, *report.Report) {
	lesson := &page.Lesson{
		Title: p.Text(o.Title), Text: o.Paragraphs(p), Command: "tenure explain " + o.Command, Output: o.output, Words: o.Words, Translation: switchFrom(p, o.Name),
	}
	at := slices.IndexFunc(g.linked, func(t Topic) bool { return t.Name == o.Name })
	if at > 0 {
		lesson.Links = append(lesson.Links, page.Link{Text: p.Text("← Previous"), Href: g.linked[at-1].Page(p)})
	}
	lesson.Links = append(lesson.Links, page.Link{Text: p.Text("All topics"), Href: Index(p)})
	if at+1 < len(g.linked) {
		lesson.Links = append(lesson.Links, page.Link{Text: p.Text("Next →"), Href: g.linked[at+1].Page(p)})
	}
	return lesson, analysis.Analyze(o.recorded, analysis.Options{SourcePath: []string{g.scratch.Path}, Language: p})
}

// WriteIndex writes the first page.
func (g *Guide) WriteIndex(w io.Writer, p lang.Printer) error {
	var chapters []page.Chapter
	for _, t := range g.linked {
		if title := p.Text(t.Chapter); len(chapters) == 0 || chapters[len(chapters)-1].Title != title {
			chapters = append(chapters, page.Chapter{Title: title})
		}
		c, summary := &chapters[len(chapters)-1], strings.ReplaceAll(p.Text(t.Text[0]), "`", "")
		c.Entries = append(c.Entries, page.Entry{Link: page.Link{Text: p.Text(t.Title), Href: t.Page(p)}, Summary: summary, Words: t.Words})
	}
	return page.WriteIndex(w, p, chapters, switchFrom(p, "index"))
}
