package launch

import (
	"io"
	"os"
	"strings"

	"github.com/tenure/tenure/internal/platform/process"
)

// maxArgFile limits an argument file. The longest class paths are a few megabytes.
const maxArgFile = 64 << 20

// words yields a command line, with each @file replaced by the words in it.
type words struct {
	rest     []string
	fromFile []string // come first, and are not expanded again
	files    []string // those that were read
	literal  bool     // after --disable-@files
}

func (w *words) next() (word string, ok bool, err error) {
	for len(w.fromFile) == 0 {
		if len(w.rest) == 0 {
			return "", false, nil
		}
		word, w.rest = w.rest[0], w.rest[1:]
		name, isFile := strings.CutPrefix(word, "@")
		switch {
		case w.literal || !isFile || name == "":
			return word, true, nil
		case name[0] == '@':
			return name, true, nil
		}
		text, err := readArgFile(name)
		if err != nil {
			return "", false, err
		}
		w.fromFile, w.files = splitArgFile(text), append(w.files, name)
	}
	word, w.fromFile = w.fromFile[0], w.fromFile[1:]
	return word, true, nil
}

// remainder returns what is left, unexpanded: the program's arguments.
func (w *words) remainder() []string {
	return append(w.fromFile, process.ExpandPatterns(w.rest)...) // java expands none in a file
}

func readArgFile(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", refuse("could not open `%s'", name)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxArgFile+1))
	switch {
	case err != nil:
		return "", refuse("could not read an argument file: %v", err)
	case len(text) > maxArgFile:
		return "", refuse("the argument file %s is larger than %d MiB", name, maxArgFile>>20)
	case strings.Contains(string(text), "\x00"):
		return "", refuse("the argument file %s holds a zero byte; save it as UTF-8 text", name)
	}
	return strings.TrimPrefix(process.DecodeText(text), "\uFEFF"), nil
}

const blanks = " \t\f\r\n"

// splitArgFile divides an argument file by java's rules. Blanks separate words
// and # starts a comment, except within quotes. Only there is a backslash an
// escape, which can also join two lines. The end of a line closes a quote.
func splitArgFile(text string) []string {
	var (
		found  []string
		word   []byte
		inWord bool
		quoted int // the length of the word at its last quote
		quote  byte
	)
	for text != "" {
		c := text[0]
		text = text[1:]
		switch {
		case c == '\n' || c == '\r' || quote == 0 && strings.IndexByte(blanks, c) >= 0:
			if inWord {
				found = append(found, string(word))
				word, inWord, quoted, quote = word[:0], false, 0, 0
			}
		case quote == 0 && c == '#': // like java, drop the unquoted text that it interrupts
			word, inWord = word[:quoted], false
			text = strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && r != '\r' })
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 && c == quote:
			quote, quoted = 0, len(word)
		case quote != 0 && c == '\\' && text != "":
			if c, text = text[0], text[1:]; c == '\n' || c == '\r' {
				text = strings.TrimLeft(text, blanks)
			} else if i := strings.IndexByte("nrtf", c); i >= 0 {
				word = append(word, "\n\r\t\f"[i])
			} else {
				word = append(word, c)
			}
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord && len(word) > 0 {
		found = append(found, string(word))
	}
	return found
}

// splitVariable divides the value of JAVA_TOOL_OPTIONS or its like at blanks
// outside quotes. It fails if a quote is left open.
func splitVariable(text string) (found []string, ok bool) {
	for {
		if text = strings.TrimLeft(text, blanks); text == "" {
			return found, true
		}
		var word strings.Builder
		for text != "" && strings.IndexByte(blanks, text[0]) < 0 {
			part, rest := text[:1], text[1:]
			if part == `"` || part == "'" {
				if part, rest, ok = strings.Cut(rest, part); !ok {
					return nil, false
				}
			}
			word.WriteString(part)
			text = rest
		}
		found = append(found, word.String())
	}
}
