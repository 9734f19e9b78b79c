package diff

import (
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/explain/report"
)

// blindTo reports whether a run could have a word's fault, and not show it.
func (r Run) blindTo(word string) bool {
	if r.Run.Evidence != nil {
		return r.Run.Evidence.Blind(word) != "" || r.flaw() != ""
	}
	undecided := word == report.Growing && slices.ContainsFunc(r.Holders, func(h report.Holder) bool { return h.Undecided })
	return !r.Summary.Complete || undecided || !r.traced() && report.NeedsTraces(word) || r.Recorded.Derived && report.NeedsExcesses(word)
}

type finding struct {
	report.Verdict
	subjects []string // its holders and lines
	matched  bool
}

func (c *comparison) findings(side int) (list []*finding) {
	r := c.runs[side]
	for _, n := range r.Notes {
		if n.Kind != report.KindFinding {
			continue
		}
		f := &finding{Verdict: report.Verdict{Word: n.Word, Headline: n.Headline}}
		for _, h := range r.Holders {
			if slices.Contains(n.Holders, c.Translate(h.Name)) {
				f.subjects = append(f.subjects, c.holderKey(h.Holder))
			}
		}
		if len(n.Sites) > 0 && c.lines[side][n.Sites[0]] != 0 {
			f.subjects = append(f.subjects, fmt.Sprint(c.lines[side][n.Sites[0]]))
		}
		list = append(list, f)
	}
	return list
}

// isLike takes two findings of one word for the same if they share a holder or their line, or one
// names neither. Running out of memory is the same whoever is blamed.
func (f *finding) isLike(g *finding) bool {
	shared := slices.ContainsFunc(f.subjects, func(s string) bool { return slices.Contains(g.subjects, s) })
	return f.Word == g.Word && (shared || f.subjects == nil || g.subjects == nil || f.Word == report.OutOfMemory)
}

func (c *comparison) addFindings() {
	before := c.findings(0)
	for _, f := range c.findings(1) {
		for _, old := range before {
			if old.isLike(f) {
				old.matched, f.matched = true, true
			}
		}
		switch {
		case f.matched:
			c.Stayed = append(c.Stayed, f.Verdict)
		case c.runs[0].blindTo(f.Word):
			c.remark("%s cannot tell whether this is new. %s: %s", c.Old, f.Word, f.Headline)
		default:
			c.Came = append(c.Came, f.Verdict)
		}
	}
	for _, f := range before {
		switch {
		case f.matched:
		case c.runs[1].blindTo(f.Word):
			c.remark("%s cannot tell whether this has gone. %s: %s", c.New, f.Word, f.Headline)
		default:
			c.Went = append(c.Went, f.Verdict)
		}
	}
}
