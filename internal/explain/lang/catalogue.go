package lang

import (
	_ "embed"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"
)

//go:embed zh.po
var chinesePO string

const (
	termContext     = "term|"
	recordedContext = "recorded|"
)

// A catalogue never changes once it is read. A nil one has no message.
type catalogue struct {
	messages *catalog.Builder
	recorded []pattern
	verbs    *regexp.Regexp
}

// entries yields each key and its translation. The file is gettext's, with every string on one line.
func entries() iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		key := ""
		for line := range strings.Lines(chinesePO) {
			keyword, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
			if keyword == "" || keyword == "#" {
				continue
			}
			switch text, err := strconv.Unquote(quoted); {
			case err == nil && keyword == "msgctxt":
				key = text + "|"
			case err == nil && keyword == "msgid":
				key += text
			case err == nil && keyword == "msgstr":
				if key != "" && !yield(key, text) { // the header has no key
					return
				}
				key = ""
			default:
				panic(fmt.Sprintf("zh.po is malformed at %q", line))
			}
		}
	}
}

func readCatalogue() *catalogue {
	c := &catalogue{messages: catalog.NewBuilder(), verbs: verbs()}
	for key, text := range entries() {
		if err := c.messages.SetString(language.SimplifiedChinese, key, text); err != nil {
			panic(fmt.Sprintf("zh.po: %q: %v", key, err))
		}
		if format, ok := strings.CutPrefix(key, recordedContext); ok {
			c.addPattern(format, text)
		}
	}
	return c
}

// A rendering takes a message from the catalogue as it is. Package message would format it too, but writes GC(1234) as GC(1,234).
type rendering struct{ strings.Builder }

func (r *rendering) Render(text string) { r.WriteString(text) }
func (r *rendering) Arg(int) any        { return nil }

func (c *catalogue) lookup(key string) (text string, found bool) {
	if c == nil {
		return "", false
	}
	var r rendering
	err := c.messages.Context(language.SimplifiedChinese, &r).Execute(key)
	return r.String(), err == nil
}

// For returns the terms, and the messages that a script has as string literals, by their keys. It is nil for English.
func (p Printer) For(script string) map[string]string {
	if !p.IsChinese() {
		return nil
	}
	messages := map[string]string{}
	for key, text := range entries() {
		noun := strings.TrimSuffix(strings.TrimPrefix(key, "%s "), "s")
		if strings.HasPrefix(key, termContext) || strings.Contains(script, `"`+key+`"`) || strings.Contains(script, `"`+noun+`"`) {
			messages[key] = text
		}
	}
	return messages
}
