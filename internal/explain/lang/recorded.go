package lang

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A recording has one form, in English, so that it can be reported in either language.
// What it says in words is recognised here by the formats that made it.

// A pattern matches what one format writes.
type pattern struct {
	*regexp.Regexp
	translation string
	verbs       []byte // the letter of each
	weight      int    // the length of its own words
}

func (c *catalogue) addPattern(format, translation string) {
	p := pattern{translation: c.verbs.ReplaceAllStringFunc(translation, func(verb string) string { return verb[:len(verb)-1] + "s" })}
	source, done := "^", 0
	for _, at := range c.verbs.FindAllStringIndex(format, -1) {
		letter := format[at[1]-1]
		source += regexp.QuoteMeta(format[done:at[0]]) + cmp.Or(map[byte]string{'d': `([\d,]+)`, 'q': `("(?:[^"\\]|\\.)*")`, 's': "(.+)"}[letter], "(.+?)")
		p.verbs, p.weight, done = append(p.verbs, letter), p.weight+at[0]-done, at[1]
	}
	p.Regexp, p.weight = regexp.MustCompile(source+regexp.QuoteMeta(format[done:])+"$"), p.weight+len(format)-done
	i, _ := slices.BinarySearchFunc(c.recorded, p, func(q, p pattern) int { return p.weight - q.weight })
	c.recorded = slices.Insert(c.recorded, i, p) // the most particular is tried first
}

// longestRecorded bounds the work on a name, which may come from anyone's file.
const longestRecorded = 1000

// Translate is for a holder's name, a root, or a sentence about a file. In its format, %s is a part that
// is translated in turn, and %v a name of the program's. What matches no format stays as it is.
func (p Printer) Translate(text string) string {
	if !p.IsChinese() || len(text) > longestRecorded {
		return text
	}
	for _, pattern := range p.chinese.recorded {
		if prefix, _ := pattern.LiteralPrefix(); !strings.HasPrefix(text, prefix) {
			continue
		}
		if match := pattern.FindStringSubmatch(text); match != nil {
			args := make([]any, len(pattern.verbs))
			for i, part := range match[1:] {
				if args[i] = part; pattern.verbs[i] == 's' {
					args[i] = p.Translate(part)
				}
			}
			return p.chinese.fill(pattern.translation, args)
		}
	}
	return text
}
