package command

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
)

func TestDiffOfLogs(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	t.Chdir(t.TempDir())
	const head = "[0.001s][info][gc] Using Serial\n"
	full := func(id int) string {
		return fmt.Sprintf("[%d.500s][info][gc] GC(%[1]d) Pause Full (System.gc()) 20M->9M(64M) 9.000ms\n", id)
	}
	for name, content := range map[string]string{
		"one.log": head + full(0), "twice.log": head + full(0) + head + full(0),
		"set.log.0": head + full(0), "set.log.1": full(1), "set.log": full(2),
		"fresh.log.0": head + full(0) + full(1), "fresh.log": "",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, tt := range []struct {
		names       string
		collections uint64
		several     bool
	}{{"set.log", 3, false}, {"set.log.1 set.log.0", 2, false}, {"fresh.log", 2, false}, {"fresh.log fresh.log.0", 2, false}, {"twice.log", 1, true}} {
		d, err := new(diffOptions).run([2][]string{{"one.log"}, strings.Fields(tt.names)})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(d.Totals, report.Change{Name: "collections", Unit: report.Number, Old: 1, New: tt.collections}) ||
			(d.Growth == nil) != tt.several || strings.Contains(strings.Join(d.Remarks, " "), "has 2 runs") != tt.several {
			t.Errorf("%s: %v, %v, %q", tt.names, d.Totals, d.Remarks, d.Unchecked)
		}
	}
}

func TestAFilesNameStaysTextInAnError(t *testing.T) {
	if _, err := read(lang.English(), []string{"no\x1b[2J\nsuch"}, input.Options{}); err == nil || !strings.Contains(err.Error(), `no\u001b[2J\u000asuch`) {
		t.Errorf("got %q", err)
	}
}
