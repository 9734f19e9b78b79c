package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tenure/tenure/internal/bytesize"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/explain/text"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/record/recording"
)

// A gate is --fail-on and --max-live. It passes only what it could check.
type gate struct {
	lang.Printer
	failOn    []string
	maxLive   string
	liveLimit uint64

	failed bool
	// seen has each package that was named as the program's, and whether some
	// recording has a line of it. The modules of one build may each have their own.
	seen map[string]bool
}

func (g *gate) define(flags *pflag.FlagSet) {
	flags.StringSliceVar(&g.failOn, "fail-on", nil, "exit with 1 if one of these `WORDS` applies to the program's own objects")
	flags.StringVar(&g.maxLive, "max-live", "", "exit with 1 if the program holds more than `SIZE` at the end")
	g.seen = map[string]bool{}
}

// check also refuses an empty value, which is what a shell makes of a variable that is not set.
func (g *gate) check(flags *pflag.FlagSet) error {
	if flags.Changed("fail-on") && len(g.failOn) == 0 {
		return errors.New("--fail-on needs a word; they are " + strings.Join(report.Words(), ", "))
	}
	for _, word := range g.failOn {
		if !slices.Contains(report.Words(), word) {
			return fmt.Errorf("--fail-on: %q is not a word; they are %s", word, strings.Join(report.Words(), ", "))
		}
	}
	var ok bool
	if g.liveLimit, ok = bytesize.Parse(g.maxLive); !ok && flags.Changed("max-live") {
		return fmt.Errorf("--max-live: %q is not a size such as 512k, 50m or 2g", g.maxLive)
	}
	return nil
}

func (g *gate) fail(format string, args ...any) {
	g.failed = true
	fmt.Fprintf(os.Stderr, "\ntenure: %s\n", text.Escape(g.Sprintf(format, args...)))
}

// cannotCheck fails those of the two options that were given.
func (g *gate) cannotCheck(reason string) {
	var options []string
	if g.failOn != nil {
		options = append(options, "--fail-on")
	}
	if g.maxLive != "" {
		options = append(options, "--max-live")
	}
	if options != nil {
		g.fail("%s cannot be checked: %s", g.List(options), reason)
	}
}

// judge checks one run. Own is the packages of --own.
func (g *gate) judge(rec *recording.Recording, r *report.Report, own []string) {
	for _, n := range r.Notes {
		if n.Own && slices.Contains(g.failOn, n.Word) {
			g.fail("--fail-on %s: %s", n.Word, n.Headline)
		} else if n.Grows && slices.Contains(g.failOn, report.Growing) {
			g.fail("--fail-on %s: %s keeps taking more; see %s", report.Growing, g.List(n.Holders), n.Word)
		}
	}
	switch {
	case rec.Start.Evidence != nil:
		g.judgeEvidence(r.Run.Evidence, r)
		return
	case !r.Summary.Complete:
		g.cannotCheck(g.Text("the recording stops before the program's end"))
		return
	case !slices.ContainsFunc(r.Sites, func(s report.Site) bool { return s.Own }):
		reason := g.Text("no line of the program was recorded. It did not start, allocated nothing, or is in a jar that --own must name")
		if named := slices.Concat(own, launch.OwnPackages(rec.Start)); len(named) > 0 {
			reason = g.Sprintf("no line of %s was recorded. The program did not start, or --own or -XX:RecordOwn is misspelt", g.List(slices.Compact(named)))
		}
		g.cannotCheck(reason)
		return
	}
	if r.Summary.Status != 0 && r.Summary.Signal() == "" { // a service is stopped by a signal
		g.cannotCheck(g.Sprintf("the program failed with status %d, and may not have done all its work", r.Summary.Status))
	}
	for _, name := range slices.Concat(own, launch.OwnPackages(rec.Start)) {
		g.seen[name] = g.seen[name] || slices.ContainsFunc(rec.Sites[1:], func(s recording.Site) bool { return recording.Within(s.Package, s.Method, name) })
	}
	untraced := g.Text("traces are missing from the recording: -XX:-RecordTraces was given, or there was no memory for one")
	if r.End() == nil || slices.ContainsFunc(rec.Events, func(e recording.Record) bool { return e.Trace != nil && e.Trace.Untraced }) {
		g.cannotFind(report.NeedsTraces, untraced)
		if g.maxLive != "" {
			g.fail("--max-live cannot be checked: %s", untraced)
		}
		return
	}
	if rec.Derived {
		g.cannotFind(report.NeedsExcesses, g.Text("the release that made the recording did not look for that; record the run again"))
	}
	g.judgeUndecided(r)
	if g.maxLive != "" {
		g.judgeLive(r)
	}
}

// judgeEvidence fails what HotSpot's files cannot tell.
func (g *gate) judgeEvidence(e *recording.Evidence, r *report.Report) {
	if e.Damage != "" {
		g.cannotCheck(g.Translate(e.Damage))
		return
	}
	if e.Unmatched != nil {
		g.cannotCheck(g.Sprintf("no class in the dump lies in %s; --own may be misspelt", g.List(e.Unmatched)))
	}
	for _, word := range g.failOn {
		if reason := e.Blind(word); reason != "" {
			g.fail("--fail-on %s cannot be checked: %s", word, g.Translate(reason))
		}
	}
	if g.maxLive != "" && !e.Knows(recording.Objects) {
		g.fail("--max-live cannot be checked: %s does not say whose the objects are", g.Translate(e.Noun()))
	} else if g.maxLive != "" {
		g.judgeLive(r)
	}
}

// cannotFind fails those words of --fail-on for which a recording lacks the evidence.
func (g *gate) cannotFind(lacks func(word string) bool, reason string) {
	if blind := slices.DeleteFunc(slices.Clone(g.failOn), func(word string) bool { return !lacks(word) }); len(blind) > 0 {
		g.fail("--fail-on %s cannot be checked: %s", strings.Join(blind, ","), reason)
	}
}

func (g *gate) judgeUndecided(r *report.Report) {
	if i := slices.IndexFunc(r.Holders, func(h report.Holder) bool { return h.Undecided }); i >= 0 {
		g.cannotFind(func(word string) bool { return word == report.Growing }, g.Sprintf("%s rose to %s, and the run ended before enough measurements could tell whether it would stop. Run it for longer, or use --max-live",
			g.Translate(r.Holders[i].Name), g.Size(r.Holders[i].Peak)))
	}
}

func (g *gate) judgeLive(r *report.Report) {
	live := r.Summary.Held
	if live <= g.liveLimit {
		return
	}
	largest := ""
	strong := slices.DeleteFunc(slices.Clone(r.Holders), func(h report.Holder) bool { return h.Lingering() || h.Path == nil || len(h.Contents) == 0 })
	if len(strong) > 0 {
		h := slices.MaxFunc(strong, func(a, b report.Holder) int { return cmp.Compare(a.Now, b.Now) })
		switch most := h.Contents[0]; {
		case h.Now == 0:
		case h.Now < h.Peak/2: // its contents and path are those of the peak
			largest = g.Sprintf(" %s is held by %s", g.Size(h.Now), g.Translate(h.Name))
		case h.Direct > most.Bytes:
			largest = g.Sprintf(" %s is in direct buffers, held by %s", g.Size(h.Direct), r.Route(*h.Path))
		default:
			largest = g.Sprintf(" %s is %s, held by %s", g.Size(most.Bytes), r.Content(most.Group, most.Objects), r.Route(*h.Path))
		}
	}
	what := g.Sprintf("the program's objects hold %s at the end.", g.Size(live))
	if r.Dump() != nil {
		what = g.Sprintf("%s is alive in the dump.", g.Size(live))
	}
	g.fail("--max-live %s: %s%s", g.maxLive, what, largest)
}

// close gives the verdict on all the runs.
func (g *gate) close() (passed bool) {
	var unseen []string
	for name, seen := range g.seen {
		if !seen {
			unseen = append(unseen, fmt.Sprintf("%q", name))
		}
	}
	if slices.Sort(unseen); unseen != nil {
		g.cannotCheck(g.Sprintf("no line of %s was recorded; see --own and -XX:RecordOwn", g.List(unseen)))
	}
	return !g.failed
}
