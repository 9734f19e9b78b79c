package lang

import (
	"fmt"
	"strings"

	"golang.org/x/text/width"
)

// Columns returns the width of text on a terminal.
func Columns(text string) (n int) {
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}

// Count writes a number of any integer type with commas.
func Count(n any) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes an integer and a noun that takes an s. The key for "pause" is "%s pauses".
func (p Printer) Plural(n any, noun string) string {
	if count := Count(n); count != "1" || p.IsChinese() {
		return p.Sprintf(pluralKey(noun), count)
	}
	return "1 " + noun
}

func pluralKey(noun string) string { return "%s " + noun + "s" }

// Size writes bytes as the GC log does, in whole K, while that stays readable.
func (p Printer) Size(bytes uint64) string {
	switch {
	case bytes == 0:
		return "0K"
	case bytes < 1<<10:
		return p.Sprintf("%d bytes", bytes)
	case bytes < 100<<20:
		return fmt.Sprintf("%dK", bytes>>10)
	}
	return fmt.Sprintf("%dM", bytes>>20)
}

// List joins words with commas and a last "and".
func (p Printer) List(words []string) string {
	if n := len(words); n > 1 {
		return p.Sprintf("%s and %s", p.Series(words[:n-1]), words[n-1])
	}
	return strings.Join(words, "")
}

// Series joins words with commas.
func (p Printer) Series(words []string) string { return strings.Join(words, p.Text(", ")) }

// Clauses joins with semicolons.
func (p Printer) Clauses(clauses []string) string { return strings.Join(clauses, p.Text("; ")) }

// Sentences makes a paragraph. Chinese has no space after a full stop.
func (p Printer) Sentences(sentences ...string) string {
	var out strings.Builder
	for _, s := range sentences {
		if s != "" && out.Len() > 0 && !(p.IsChinese() && strings.HasSuffix(out.String(), "。")) {
			out.WriteByte(' ')
		}
		out.WriteString(s)
	}
	return out.String()
}
