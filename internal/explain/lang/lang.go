// Package lang writes messages in English or in Simplified Chinese.
//
// A message is its English format, which stands in the source and is its key in zh.po. A key may
// begin with a context, as in "side|old", where one English word has two translations. Two contexts
// are for English that comes as data: "term" for the words of a recording, and "recorded" for the names
// and sentences that the recorder and the readers of HotSpot's files make.
//
// Invariants:
//
//  1. The zero [Printer] writes English, exactly as fmt does.
//  2. The catalogue is read when a Chinese printer is made, and never at start-up.
//  3. An argument is never changed, so the program's names stay as they are.
package lang

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Printer writes in one language.
type Printer struct{ chinese *catalogue }

// English returns the zero printer.
func English() Printer { return Printer{} }

// Chinese returns a printer of Simplified Chinese.
func Chinese() Printer { return Printer{readCatalogue()} }

// IsChinese reports whether p is not English.
func (p Printer) IsChinese() bool { return p.chinese != nil }

// Tag names the language as HTML does.
func (p Printer) Tag() string {
	if p.IsChinese() {
		return "zh-Hans"
	}
	return "en"
}

// Message marks a constant that is translated where it is used, so that the catalogue's test finds it.
type Message = string

// english takes the context from a key.
func english(key string) string {
	if context, text, found := strings.Cut(key, "|"); found && strings.TrimFunc(context, unicode.IsLower) == "" {
		return text
	}
	return key
}

// Text translates a message without formatting it.
func (p Printer) Text(key string) string {
	if text, found := p.chinese.lookup(key); found {
		return text
	}
	return english(key)
}

// Sprintf translates a format, and fills it in.
func (p Printer) Sprintf(format string, args ...any) string {
	if text, found := p.chinese.lookup(format); found {
		return p.chinese.fill(text, args)
	}
	if text := english(format); text != format {
		return fmt.Sprintf(text, args...)
	}
	return fmt.Sprintf(format, args...) // so vet checks the callers
}

// Errorf is [Printer.Sprintf] for an answer that is an error.
func (p Printer) Errorf(format string, args ...any) error {
	return errors.New(p.Sprintf(format, args...))
}

// Term translates a word of a recording, such as the name of a space. One that is not known stays as it is.
func (p Printer) Term(word string) string {
	if text, found := p.chinese.lookup(termContext + word); found {
		return text
	}
	return word
}

// verbs matches those of a format, with the argument's number, the flags and the letter.
func verbs() *regexp.Regexp { return regexp.MustCompile(`%(?:\[(\d+)\])?([-+#0-9.]*)([a-z%])`) }

// fill formats as fmt does, and sets a space where an argument makes Chinese meet Latin.
func (c *catalogue) fill(format string, args []any) string {
	var pieces []string
	done, next := 0, 0
	for _, at := range c.verbs.FindAllStringSubmatchIndex(format, -1) {
		verb, value := "%"+format[at[4]:at[7]], "%"
		if at[2] >= 0 {
			number, _ := strconv.Atoi(format[at[2]:at[3]]) // it is digits
			next = number - 1
		}
		if verb != "%%" {
			value, next = fmt.Sprintf(verb, args[next]), next+1
			// fmt pads by characters, of which a wide one takes two columns.
			for extra := Columns(value) - utf8.RuneCountInString(value); at[4] < at[5] && extra > 0; extra-- {
				value = strings.TrimPrefix(value, " ")
			}
		}
		pieces, done = append(pieces, format[done:at[0]], value), at[1]
	}
	return abut(append(pieces, format[done:]))
}

func abut(pieces []string) string {
	han := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	latin := func(r rune) bool { return r > ' ' && r < utf8.RuneSelf }
	var out strings.Builder
	for _, piece := range pieces {
		left, _ := utf8.DecodeLastRuneInString(out.String())
		inName := strings.Count(out.String(), "`")%2 == 1
		if right, _ := utf8.DecodeRuneInString(piece); !inName && (han(left) && latin(right) || latin(left) && han(right)) {
			out.WriteByte(' ')
		}
		out.WriteString(piece)
	}
	return out.String()
}
