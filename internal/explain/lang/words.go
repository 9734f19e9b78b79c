package lang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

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

// Binds reports whether a line of Chinese should not break between two texts: within a term of
// the field, between a number and its unit, or before a sentence's last character.
func Binds(before, after string) bool {
	const terms = "新生代|老年代|元空间|收集器|持有者|引用链|软引用|弱引用|虚引用|加载器|缓冲区|堆转储|回收|晋升|阈值|停顿|对象|标记|追踪|存活|年龄|分配|字节|" +
		"周期|静态字段|局部变量|巨型对象|可达性|Eden 区|Survivor 区|Full GC"
	last, _ := utf8.DecodeLastRuneInString(before)
	next, size := utf8.DecodeRuneInString(after)
	if unicode.Is(unicode.Han, next) && strings.HasPrefix(after[size:], "。") {
		return true
	}
	if unicode.IsDigit(last) && (strings.HasPrefix(after, " 个") || strings.HasPrefix(after, " 次") || strings.HasPrefix(after, " 字节")) {
		return true
	}
	for term := range strings.SplitSeq(terms, "|") {
		for i := range term {
			if i > 0 && strings.HasSuffix(before, term[:i]) && strings.HasPrefix(after, term[i:]) {
				return true
			}
		}
	}
	return false
}

// Count writes a number of any integer type with commas.
func Count(n any) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > strings.Count(digits, "-"); i -= 3 {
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
