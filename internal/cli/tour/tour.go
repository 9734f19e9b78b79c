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
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/cli/child"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/page"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/platform/files"
	"github.com/tenure/tenure/internal/platform/process"
)

//go:embed programs
var programs embed.FS

// Index is the name of the tour's first page.
const Index = "index.html"

// A Topic is one run of one example.
type Topic struct {
	Chapter, Name, Title string
	Command              string   // java's options, the source file, and its arguments
	Words                []string // those of the explanation that it is there to show
	Text                 string   // paragraphs, one to a line; the first is also its summary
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
func (t Topic) Page() string { return t.Name + ".html" }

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
		_, err := os.Stat(filepath.Join(folder, t.Page()))
		if err == nil || slices.ContainsFunc(topics, func(u Topic) bool { return u.Name == t.Name }) {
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

// Run runs one of the topics, without the options that the environment would add.
func (g *Guide) Run(ctx context.Context, t Topic) (*page.Lesson, *report.Report, error) {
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
		return nil, nil, err
	}
	if result.Status != 0 || result.Recording == nil {
		return nil, nil, fmt.Errorf("the example ended with status %d\n%s", result.Status, &output)
	}
	lesson := &page.Lesson{Title: t.Title, Text: strings.Split(t.Text, "\n"), Command: "tenure explain " + t.Command, Output: output.String(), Words: t.Words}
	at := slices.IndexFunc(g.linked, func(u Topic) bool { return u.Name == t.Name })
	if at > 0 {
		lesson.Links = append(lesson.Links, page.Link{Text: "← Previous", Href: g.linked[at-1].Page()})
	}
	lesson.Links = append(lesson.Links, page.Link{Text: "All topics", Href: Index})
	if at+1 < len(g.linked) {
		lesson.Links = append(lesson.Links, page.Link{Text: "Next →", Href: g.linked[at+1].Page()})
	}
	return lesson, analysis.Analyze(result.Recording, analysis.Options{SourcePath: []string{g.scratch.Path}}), nil
}

// Chapters returns the contents of the index.
func (g *Guide) Chapters() (chapters []page.Chapter) {
	for _, t := range g.linked {
		if len(chapters) == 0 || chapters[len(chapters)-1].Title != t.Chapter {
			chapters = append(chapters, page.Chapter{Title: t.Chapter})
		}
		summary, _, _ := strings.Cut(t.Text, "\n")
		c := &chapters[len(chapters)-1]
		c.Entries = append(c.Entries, page.Entry{Link: page.Link{Text: t.Title, Href: t.Page()}, Summary: strings.ReplaceAll(summary, "`", ""), Words: t.Words})
	}
	return chapters
}
