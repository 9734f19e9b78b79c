// Package page writes reports as HTML files that work offline: one run, several
// side by side, or the index of the tour.
//
// A template writes the prose. The script, which script/main.js puts together,
// draws the charts and the source from JSON in the page. Nothing is parsed or
// built before a page is asked for.
//
// Invariants:
//
//  1. What comes from the program stays text: html/template escapes it, and the
//     script only makes text nodes of it.
//  2. The page's security policy lets it run its own script and load nothing.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"github.com/tenure/tenure/internal/explain/lang"
)

//go:embed templates style script/*.js
var assets embed.FS

// A Link leads to another page, or to a place in this one.
type Link struct{ Text, Href string }

// A document is what every page has.
type document struct {
	lang.Printer
	Title       string
	Chips       []string
	Links       []Link
	Translation Link
	Body        any // for the template "main"
	Data        struct {
		Run       *runData          `json:"run,omitempty"`
		Collector *collectorData    `json:"collector,omitempty"`
		Histories []*history        `json:"histories,omitempty"`
		Messages  map[string]string `json:"messages,omitempty"` // nil in English
		Reports   []string          `json:"reports,omitempty"`  // whole pages, which share this one's script and so its policy
	}

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

func (d *document) write(w io.Writer, main string) error {
	t, err := newTemplate(d.Printer).ParseFS(assets, "templates/frame.html", "templates/dump.html", "templates/"+main+".html")
	if err != nil {
		return err
	}
	style, err := join("style/*.css")
	if err != nil {
		return err
	}
	modules, err := join("script/*.js")
	if err != nil {
		return err
	}
	if run, ok := d.Body.(*runView); ok {
		d.Data.Collector = collectorOf(run)
	}
	script := bundle(modules) + "start();\n"
	d.Data.Messages = d.For(script)
	hash := sha256.Sum256([]byte(script))
	d.Style, d.Script, d.ScriptHash = template.CSS(style), template.JS(script), base64.StdEncoding.EncodeToString(hash[:])
	return t.ExecuteTemplate(w, "frame", d)
}

// newTemplate returns one in which t translates a message.
func newTemplate(p lang.Printer) *template.Template {
	return template.New("").Funcs(template.FuncMap{"t": p.Sprintf, "language": func() lang.Printer { return p }})
}

func join(pattern string) (string, error) {
	names, err := fs.Glob(assets, pattern)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile(name)
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	return all.String(), nil
}

// bundle makes one module of several. That works because each import is one
// line, no two modules declare the same name, and none uses another as it loads.
func bundle(modules string) string {
	var out strings.Builder
	for line := range strings.Lines(modules) {
		if !strings.HasPrefix(line, "import ") {
			// A browser hashes the script after it has turned CRLF into LF.
			out.WriteString(strings.TrimRight(strings.TrimPrefix(line, "export "), "\r\n") + "\n")
		}
	}
	return out.String()
}

// A Chapter is a part of the tour's index.
type Chapter struct {
	Title   string
	Entries []Entry
}

// An Entry leads to one lesson.
type Entry struct {
	Link
	Summary string
	Words   []string
}

// WriteIndex writes the first page of the tour.
func WriteIndex(w io.Writer, p lang.Printer, chapters []Chapter, translation Link) error {
	d := document{Printer: p, Title: p.Text("A tour of garbage collection"), Translation: translation, Body: chapters}
	return d.write(w, "index")
}
