package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sys/windows"
)

const wildcards = "*?"

// ExpandPatterns does for some of this process's arguments what Windows' shells leave to a
// program. One with a wildcard outside quotes becomes the files that match, if any do.
func ExpandPatterns(args []string) (expanded []string) {
	for _, arg := range args {
		if found := filesFor(arg); found != nil {
			expanded = append(expanded, found...)
		} else {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}

func isPattern(arg string) bool {
	return strings.ContainsAny(arg, wildcards) && slices.Contains(patternsIn(windows.UTF16PtrToString(windows.GetCommandLine())), arg)
}

// patternsIn returns the words of a command line that have a wildcard outside quotes.
func patternsIn(line string) (patterns []string) {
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
	for _, word := range words {
		if strings.Contains(word, mark) {
			patterns = append(patterns, strings.ReplaceAll(word, mark, ""))
		}
	}
	return patterns
}

// filesFor matches only the last name of a path, and in any case.
func filesFor(arg string) (found []string) {
	if !isPattern(arg) {
		return nil
	}
	folder, pattern := filepath.Split(filepath.FromSlash(arg))
	entries, _ := os.ReadDir(folder + ".") // then nothing matches
	for _, entry := range entries {
		if match, _ := filepath.Match(strings.ToUpper(pattern), strings.ToUpper(entry.Name())); match { // nor does a bad pattern
			found = append(found, folder+entry.Name())
		}
	}
	return found
}

// commandLine keeps the wildcards that were in quotes for this process in quotes for a child.
func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = syscall.EscapeArg(arg); strings.ContainsAny(arg, wildcards) && !isPattern(arg) && !strings.HasPrefix(words[i], `"`) {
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
