package text

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/report"
)

func written(t *testing.T, notes []report.Note, o Options) string {
	var out strings.Builder
	if err := Write(&out, &report.Report{Sites: make([]report.Site, 1), Notes: notes}, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWrapping(t *testing.T) {
	for _, tt := range []struct {
		line  line
		width int
		want  string
	}{
		{line{text: "one two three"}, 9, "one two|  three"},
		{line{text: "  one two three"}, 9, "  one two|    three"},
		{line{text: "at LongName.java:12 now"}, 8, "at|  LongName.java:12|  now"},
		{line{text: "缓存 缓存"}, 8, "缓存|  缓存"},
		{line{text: "tenure compare A", whole: true}, 8, "tenure compare A"},
		{line{text: "a\x1b[2J\n\u202eb"}, 80, `a\u001b[2J\u000a\u202eb`},
	} {
		if got := strings.Join(Options{Width: tt.width}.wrap(tt.line), "|"); got != tt.want {
			t.Errorf("%q in %d columns: got %q, want %q", tt.line.text, tt.width, got, tt.want)
		}
	}
}

func TestLimitsHoldAtAnyWidth(t *testing.T) {
	note := report.Note{Kind: report.KindFinding, Word: "growing", Headline: "it grows.", Cure: "Stop it.", Details: slices.Repeat([]string{"Here is why it does."}, 30)}
	notes := slices.Repeat([]report.Note{note}, 20)
	for _, width := range []int{1, 20, 80, 300} {
		out := written(t, notes, Options{Width: width})
		if strings.Count(out, "\n") > maxLines || !strings.Contains(out, "Cure:") || !strings.Contains(out, "more lines with --all") {
			t.Errorf("width %d:\n%s", width, out)
		}
		for p := range strings.SplitSeq(strings.TrimSpace(out), "\n\n") {
			if strings.Count(p, "\n") >= maxParagraph {
				t.Errorf("width %d: a paragraph is too long:\n%s", width, p)
			}
		}
	}
	if out := written(t, notes, Options{Width: 80}); strings.Count(out, "growing:") != 4 || !strings.Contains(out, "16 more paragraphs left out") {
		t.Errorf("what is left out is miscounted:\n%s", out)
	}
	if out := written(t, notes, Options{Width: 80, All: true}); strings.Count(out, "Here is why") != 20*30 {
		t.Errorf("--all leaves something out:\n%s", out)
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	notes := []report.Note{{Kind: report.KindFinding, Word: "growing", Headline: "it grows.", Cure: "Stop it."}}
	plain, coloured := written(t, notes, Options{Width: 80}), written(t, notes, Options{Width: 80, Colour: true})
	if coloured == plain || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "") != plain {
		t.Errorf("plain %q, coloured %q", plain, coloured)
	}
}

func TestABarExplainsAFigureAboveItsCapacity(t *testing.T) {
	r := new(report.Report)
	r.Run.Spaces = []string{"eden", "old"}
	gc := report.Collection{Before: []uint64{6 << 20, 26 << 20}, After: []uint64{0, 30 << 20}, Capacity: []uint64{4 << 20, 29 << 20}}
	bars := Options{Width: 100}.bars(r, gc)
	if !strings.HasSuffix(bars[0].text, "of  4096K  (shrunk)") || !strings.HasSuffix(bars[1].text, "30720K  of 30720K") {
		t.Errorf("got %+v", bars)
	}
}
