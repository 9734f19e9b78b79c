package source

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// An outline is what the launcher must know of a source file. Text that is not
// Java gives some outline too, and javac then reports the mistakes.
type outline struct {
	text  []byte // valid UTF-8
	pkg   string
	types []topLevel
}

// A topLevel is a class, interface, enum or record outside any other.
type topLevel struct {
	name       string
	public     bool
	start, end int // from the end of the previous declaration to the closing brace
}

func (o *outline) mainClass() string {
	switch {
	case len(o.types) == 0:
		return ""
	case o.pkg == "":
		return o.types[0].name
	}
	return o.pkg + "." + o.types[0].name
}

// scan outlines a source text, and cleans it in place: unusual spaces between
// tokens become plain ones, and in a comment, bytes that are not UTF-8 become
// question marks. If there is such a byte elsewhere, scan returns only its line.
func scan(text []byte) (o *outline, badLine int) {
	o = &outline{text: text}
	l := lexer{text: text, invalid: -1}
	var (
		depth     int // of braces and parentheses
		inPackage bool
		previous  string
		t         topLevel
	)
	for token := l.token(); token != ""; previous, token = token, l.token() {
		switch {
		case token == "{" || token == "(":
			depth++
		case token == "}" || token == ")":
			if depth--; depth == 0 && token == "}" && t.name != "" {
				t.end = l.pos
				o.types = append(o.types, t)
				t = topLevel{start: l.pos}
			}
		case depth != 0 || t.name != "":
		case token == ";":
			inPackage, t = false, topLevel{start: l.pos}
		case inPackage:
			o.pkg += token
		case token == "package":
			inPackage = true
		case token == "public":
			t.public = true
		case (previous == "class" || previous == "interface" || previous == "enum" || previous == "record") && isName(token):
			t.name = token
		}
	}
	if l.invalid >= 0 {
		return nil, 1 + countLineBreaks(text[:l.invalid])
	}
	if t.name != "" { // a brace is missing, which should be the only error that javac sees
		t.end = len(text)
		o.types = append(o.types, t)
	}
	return o, 0
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return inName(first)
}

func inName(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Sc, unicode.Pc)
}

func invisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

const end = -1

// A lexer yields names and punctuation, and a lone quote for each literal.
type lexer struct {
	text    []byte
	pos     int
	invalid int // the first byte outside a comment that is not UTF-8, or -1
}

// token returns the next token, or "" at the end.
func (l *lexer) token() string {
	for {
		start := l.pos
		switch r := l.next(); {
		case r == end:
			return ""
		case r == '/' && l.accept("/"):
			l.comment("\n", "\r")
		case r == '/' && l.accept("*"):
			l.comment("*/")
		case r == '"' && l.accept(`""`):
			return l.literal(`"""`)
		case r == '"' || r == '\'':
			return l.literal(string(r), "\n", "\r")
		case inName(r):
			var name strings.Builder
			for {
				if !invisible(r) { // javac leaves these out of a name
					name.WriteRune(r)
				}
				after, size := l.peek()
				if r = after; !inName(r) && !invisible(r) {
					return name.String()
				}
				l.pos += size
			}
		case r >= utf8.RuneSelf && unicode.IsSpace(r) || invisible(r):
			// Web pages indent code with such spaces, which javac refuses.
			copy(l.text[start:l.pos], bytes.Repeat([]byte(" "), l.pos-start))
		case !unicode.IsSpace(r):
			return string(r)
		}
	}
}

func (l *lexer) comment(closers ...string) {
	for l.pos < len(l.text) && !l.accept(closers...) {
		r, size := l.peek()
		if r == utf8.RuneError && size == 1 {
			l.text[l.pos] = '?'
		}
		if l.pos += size; r == '\\' && size == 1 {
			l.acceptPlainBackslash()
		}
	}
}

func (l *lexer) literal(closers ...string) string {
	for l.pos < len(l.text) && !l.accept(closers...) {
		if l.next() == '\\' && !l.acceptPlainBackslash() {
			l.next()
		}
	}
	return `"`
}

// acceptPlainBackslash consumes the second of two backslashes, which cannot begin a Unicode escape.
func (l *lexer) acceptPlainBackslash() bool {
	found := bytes.HasPrefix(l.text[l.pos:], []byte(`\`)) && l.text[l.pos-1] == '\\'
	if found {
		l.pos++
	}
	return found
}

// accept consumes the first of the choices that comes next.
func (l *lexer) accept(choices ...string) bool {
	start := l.pos
choices:
	for _, choice := range choices {
		for _, want := range choice {
			r, size := l.peek()
			if r != want {
				l.pos = start
				continue choices
			}
			l.pos += size
		}
		return true
	}
	return false
}

func (l *lexer) next() rune {
	r, size := l.peek()
	if r == utf8.RuneError && size == 1 && l.invalid < 0 {
		l.invalid = l.pos
	}
	l.pos += size
	return r
}

// peek decodes the next character, which may be written as Unicode escapes (JLS 3.3).
func (l *lexer) peek() (r rune, size int) {
	rest := l.text[l.pos:]
	if len(rest) == 0 {
		return end, 0
	}
	if r, size = unicodeEscape(rest); size == 0 {
		return utf8.DecodeRune(rest)
	}
	if low, more := unicodeEscape(rest[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), size + more
	}
	return r, size
}

func unicodeEscape(text []byte) (r rune, size int) {
	if !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0, 0
	}
	digits := bytes.TrimLeft(text[1:], "u")
	if len(digits) < 4 {
		return 0, 0
	}
	code, err := strconv.ParseUint(string(digits[:4]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(code), len(text) - len(digits) + 4
}
