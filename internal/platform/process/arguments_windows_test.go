package process

import (
	"slices"
	"testing"

	"golang.org/x/sys/windows"
)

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
