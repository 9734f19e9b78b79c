package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tenure/tenure/internal/explain/lang"
)

// A line is text that is wrapped as one. Its leading spaces are its indent.
type line struct {
	text   string
	strong string // its first appearance is highlighted
	colour colour
	whole  bool // a command or a row of a table, which the terminal may fold but we do not
}

type colour string

const (
	bold  colour = "1"
	red   colour = "1;31"
	green colour = "32"
	cyan  colour = "1;36"
)

// Escape spells out what a terminal would act on or not show, so that a name
// from the program stays text.
func Escape(s string) string {
	var out strings.Builder
	for _, r := range s { // a stray byte comes as U+FFFD
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// A piece is text that no line break divides.
type piece struct {
	text   string
	spaced bool // a space comes before it
}

// pieces cuts at spaces. Chinese is also cut between characters, except before a mark that closes, after one that
// opens, and in a name. A name is known by having Chinese and Latin with no space between, which prose never has.
func (o Options) pieces(body string) (list []piece) {
	const opening, closing = "（“", "，。：；、）”"
	for i, word := range strings.Split(body, " ") {
		spaced := i > 0
		cut := func(n int) { list, word, spaced = append(list, piece{word[:n], spaced}), word[n:], false }
		for o.IsChinese() && word != "" {
			start := len(word) - len(strings.TrimLeft(word, opening))
			run := word[start:]
			if end := strings.IndexAny(run, opening+closing); end >= 0 {
				run = run[:end]
			}
			for strings.TrimFunc(run, isHan) == "" && utf8.RuneCountInString(run) > 1 {
				_, size := utf8.DecodeRuneInString(run)
				cut(start + size)
				run, start = run[size:], 0
			}
			rest := strings.TrimLeft(word[start+len(run):], closing)
			if rest == "" {
				break
			}
			cut(len(word) - len(rest))
		}
		cut(len(word))
	}
	if o.IsChinese() {
		return joined(body, list)
	}
	return list
}

// joined makes one piece of those of a Chinese text that read badly apart.
func joined(body string, pieces []piece) (list []piece) {
	start, end := 0, 0
	for _, p := range pieces {
		at := end
		if p.spaced {
			end++
		}
		if end += len(p.text); at > 0 && lang.Binds(body[:at], body[at:]) {
			list[len(list)-1].text = body[start:end]
		} else {
			list, start = append(list, p), end-len(p.text)
		}
	}
	return list
}

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

// wrap breaks a line between its pieces, so a name stays whole.
func (o Options) wrap(l line) (rows []string) {
	text := Escape(l.text)
	body := strings.TrimLeft(text, " ")
	row, used := text[:len(text)-len(body)], len(text)-len(body)
	hanging := strings.Repeat(" ", max(used+2, 2))
	for i, p := range o.pieces(body) {
		next := p.text
		if p.spaced {
			next = " " + next
		}
		if i > 0 && p.text != "" && !l.whole && used+lang.Columns(next) > o.Width {
			rows, row, used, next = append(rows, strings.TrimRight(row, " ")), hanging, len(hanging), p.text
		}
		row, used = row+next, used+lang.Columns(next)
	}
	rows = append(rows, row)
	for i, row := range rows {
		if strong := Escape(l.strong); o.Colour && strong != "" && strings.Contains(row, strong) {
			rows[i] = strings.Replace(row, strong, "\x1b["+string(l.colour)+"m"+strong+"\x1b[0m", 1)
			break
		}
	}
	return rows
}

// A paragraph is lines, of which the last of body give way if it is too long.
type paragraph struct {
	lang.Printer
	body, closing []line
}

func (p *paragraph) add(format string, args ...any) {
	p.body = append(p.body, line{text: p.Sprintf(format, args...)})
}

func (o Options) titled(title string) *paragraph {
	return &paragraph{Printer: o.Printer, body: []line{{text: title, strong: title, colour: bold}}}
}

func (o Options) rows(p *paragraph) []string {
	var body, closing []string
	for _, l := range p.body {
		body = append(body, o.wrap(l)...)
	}
	for _, l := range p.closing {
		closing = append(closing, o.wrap(l)...)
	}
	if o.All || len(body)+len(closing) <= maxParagraph {
		return append(body, closing...)
	}
	closing = closing[:min(len(closing), maxParagraph/2)]
	kept := min(len(body), maxParagraph-len(closing)-1)
	return append(append(body[:kept:kept], o.Sprintf("  (%d more lines with --all)", len(body)-kept)), closing...)
}

// table lays rows out in columns. Those from numeric on are aligned right.
func table(rows [][]string, numeric int) (lines []line) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lang.Columns(Escape(cell)))
		}
	}
	for _, row := range rows {
		text := ""
		for i, cell := range row {
			if pad := strings.Repeat(" ", widths[i]-lang.Columns(Escape(cell))); i < numeric {
				text += "  " + cell + pad
			} else {
				text += "  " + pad + cell
			}
		}
		lines = append(lines, line{text: strings.TrimRight(text, " ")})
	}
	return lines
}

// Prose wraps paragraphs of plain text.
func (o Options) Prose(paragraphs []string) string {
	var blocks []string
	for _, p := range paragraphs {
		blocks = append(blocks, strings.Join(o.wrap(line{text: p}), "\n")+"\n")
	}
	return strings.Join(blocks, "\n")
}
