package process

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sys/windows"
)

const wildcards = "*?"

// ExpandPatterns does for the last of this process's arguments what Windows' shells leave to a
// program. One with a wildcard outside quotes becomes the files that match, if any do.
func ExpandPatterns(args []string) (expanded []string) {
	for i, isPattern := range patternsAmong(args, ownLine()) {
		var found []string
		if isPattern {
			found = filesFor(args[i])
		}
		if found == nil {
			found = args[i : i+1]
		}
		expanded = append(expanded, found...)
	}
	return expanded
}

func ownLine() string { return windows.UTF16PtrToString(windows.GetCommandLine()) }

// patternsAmong says of each argument whether a command line has it with a wildcard outside
// quotes. A word may be there both in quotes and not, so equal ones are paired from the end.
func patternsAmong(args []string, line string) []bool {
	const mark = "\uFFFF" // which is no character
	var marked strings.Builder
	quoted, escaped := false, false
	for _, c := range []byte(line) {
		if c == '"' && !escaped {
			quoted = !quoted
		} else if !quoted && strings.IndexByte(wildcards, c) >= 0 {
			marked.WriteString(mark)
		}
		escaped = c == '\\' && !escaped
		marked.WriteByte(c)
	}
	words, _ := windows.DecomposeCommandLine(marked.String()) // it has no zero
	typed := map[string][]bool{}
	for _, word := range slices.Backward(words) {
		plain := strings.ReplaceAll(word, mark, "")
		typed[plain] = append(typed[plain], plain != word)
	}
	patterns := make([]bool, len(args))
	for i, arg := range slices.Backward(args) {
		if left := typed[arg]; len(left) > 0 {
			patterns[i], typed[arg] = left[0], left[1:]
		}
	}
	return patterns
}

// filesFor matches only the last name of a path. Like java.exe it takes that as
// a glob of Java's, and not by the shell's rules: *.* wants a dot.
func filesFor(arg string) (found []string) {
	folder, glob := filepath.Split(strings.TrimRight(arg, `\/`))
	pattern, err := compileGlob(glob)
	if err != nil {
		return nil
	}
	listing, err := os.Open(folder + ".")
	if err != nil {
		return nil
	}
	defer listing.Close()
	names, _ := listing.Readdirnames(0) // those that can be read, in the folder's own order
	for _, name := range names {
		if pattern.MatchString(name) {
			found = append(found, filepath.Join(folder, name))
		}
	}
	return found
}

// compileGlob knows *, ?, [a-z], [!a-z] and {this,that}, in any case.
func compileGlob(glob string) (*regexp.Regexp, error) {
	var pattern strings.Builder
	var inClass, inGroup bool
	var previous rune
	for _, c := range glob {
		part := regexp.QuoteMeta(string(c))
		switch {
		case inClass && c == '!' && previous == '[':
			part = "^"
		case inClass && c == ']', !inClass && c == '[':
			part, inClass = string(c), !inClass
		case inClass:
		case c == '*':
			part = ".*"
		case c == '?':
			part = "."
		case c == '{':
			part, inGroup = "(", true
		case inGroup && c == ',':
			part = "|"
		case inGroup && c == '}':
			part, inGroup = ")", false
		}
		pattern.WriteString(part)
		previous = c
	}
	return regexp.Compile("(?i)^" + pattern.String() + "$")
}

// commandLine keeps the wildcards that were in quotes for this process in quotes for a child.
func commandLine(args []string) string {
	words, patterns := make([]string, len(args)), patternsAmong(args, ownLine())
	for i, arg := range args {
		if words[i] = syscall.EscapeArg(arg); strings.ContainsAny(arg, wildcards) && !patterns[i] && !strings.HasPrefix(words[i], `"`) {
			backslashes := arg[len(strings.TrimRight(arg, `\`)):] // which would escape the last quote
			words[i] = `"` + words[i] + backslashes + `"`
		}
	}
	return strings.Join(words, " ")
}

// DecodeText returns a file of arguments in UTF-8. If it is not that, it is in the system's code page.
func DecodeText(text []byte) string {
	const systemPage = 0
	if utf8.Valid(text) {
		return string(text)
	}
	wide := make([]uint16, len(text))
	n, err := windows.MultiByteToWideChar(systemPage, 0, &text[0], int32(len(text)), &wide[0], int32(len(wide)))
	if err != nil {
		return string(text)
	}
	return windows.UTF16ToString(wide[:n])
}
