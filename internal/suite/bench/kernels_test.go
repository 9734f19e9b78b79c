package main

import (
	"strings"
	"testing"
)

func TestPeakTable(t *testing.T) {
	var text strings.Builder
	table := &peakTable{w: &text}
	if table.finish() == nil {
		t.Error("an empty table has a mean")
	}
	for name, lines := range map[string][2]string{"A.slow": {"7 8000\n", "7 1000\n"}, "A.quick": {"-3 500\n", "-3 1000\n"}} {
		ours, _ := parsePeak(lines[0])
		theirs, _ := parsePeak(lines[1])
		if err := table.add(name, ours, theirs); err != nil {
			t.Fatal(err)
		}
	}
	if table.add("A.wrong", peak{"1", 1}, peak{"2", 1}) == nil {
		t.Error("two checksums were taken for one")
	}
	if err := table.finish(); err != nil || !strings.HasSuffix(text.String(), "geometric mean 2.00x of 2; the worst is A.slow, 8.00x\n") {
		t.Errorf("%v:\n%s", err, &text)
	}
	if _, err := parsePeak("Exception in thread"); err == nil {
		t.Error("any text is a time")
	}
}
