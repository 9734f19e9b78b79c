package process

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func patternsIn(line string) (patterns []string) {
	words, _ := windows.DecomposeCommandLine(line)
	for i, is := range patternsAmong(words, line) {
		if is {
			patterns = append(patterns, words[i])
		}
	}
	return patterns
}

func TestEqualWordsAreToldApartByPosition(t *testing.T) {
	if got := patternsAmong([]string{"*", "*", "*"}, `t -cp * Calculator "*" * "*"`); !slices.Equal(got, []bool{false, true, false}) {
		t.Errorf("got %v, want only the second", got)
	}
}

// The expected files are those that java.exe 21 finds.
func TestPatternsAreJavasGlobs(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("sub", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Makefile", "a.txt", "b.md", "[a].txt", "^.txt", `sub\c.txt`} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]string{
		"*.*": "[a].txt ^.txt a.txt b.md", "*.{txt,MD}": "[a].txt ^.txt a.txt b.md",
		"[a]*": "a.txt", "[!a]*.txt": "[a].txt ^.txt", "[^a]*": "^.txt a.txt", "[[]*": "[a].txt", "[*": "",
		`.\*.md`: "b.md", "sub/../sub/*": `sub\c.txt`, `sub\*\`: `sub\c.txt`,
	} {
		if got := strings.Join(slices.Sorted(slices.Values(filesFor(pattern))), " "); got != want {
			t.Errorf("%s finds %q, want %q", pattern, got, want)
		}
	}
}

func TestOnlyWildcardsOutsideQuotesMakePatterns(t *testing.T) {
	for line, want := range map[string][]string{
		`t *.txt "*.md" a?`:       {"*.txt", "a?"},
		`t "my files"\* "a b\*"`:  {`my files\*`},
		`t \"* "\"*" "a\\" *.log`: {`"*`, "*.log"},
		`t 数据\*`:                  {`数据\*`},
	} {
		if got := patternsIn(line); !slices.Equal(got, want) {
			t.Errorf("the patterns of %s are %q, want %q", line, got, want)
		}
	}
}

func TestQuotedWildcardsReachAChildAsText(t *testing.T) {
	args := []string{"t", "*.txt", `a b\*`, `*\`, `"*`, "", "plain"}
	line := commandLine(args)
	if got, err := windows.DecomposeCommandLine(line); err != nil || !slices.Equal(got, args) || patternsIn(line) != nil {
		t.Errorf("%s has the words %q and the patterns %q (%v)", line, got, patternsIn(line), err)
	}
}
