package analysis

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

// AtEnd asks [Why] for the paths of the last trace.
const AtEnd = -1

// Why tells what a holder has, as in Shop.sessions, or the story of each group of a
// line, as in Demo.java:12, or of a class, the largest first. Paths are those of the
// trace nearest the collection at. A first note says what the recording lacks, if anything.
func Why(r *recording.Recording, target string, at int, o Options) ([]report.Note, error) {
	a := replay(r, o)
	if r.Log != nil {
		if notes, err := a.whyInLog(target); notes != nil || a.dump() == nil {
			return notes, err
		}
	}
	if !a.Knows(recording.Allocation) {
		return a.whyInDump(target, at)
	}
	if a.tellGaps(); a.whyHeld(target, at) {
		return a.Notes, nil
	}
	matches := map[int]uint64{}
	for group, g := range a.Groups {
		// A group is defined before its first tally, which a cut may have taken.
		if counted := g.Born.Objects > 0 || a.Summary.Complete; counted && (a.SiteOf(group) == target || NamesClass(target, g.Class)) {
			matches[group] = g.Born.Bytes
		}
	}
	if len(matches) == 0 && !a.Summary.Complete {
		return nil, a.Errorf("the recording stops before the program's end, and has counted no object of a line or class %q by then", target)
	} else if len(matches) == 0 {
		return nil, a.noSuchTarget(target)
	}
	var t *recording.Trace
	distance := func(t *recording.Trace) int { return max(t.Collection-at, at-t.Collection) }
	for _, candidate := range a.traces {
		if t == nil || at == AtEnd || distance(candidate) < distance(t) {
			t = candidate
		}
	}
	verdicts := a.verdicts()
	for _, group := range ranked(matches, itself) {
		d := a.draft("", "")
		a.tellBirth(d, group)
		if t != nil {
			a.tellHolder(d, group, t)
		}
		a.tellLife(d, group)
		if v := verdicts[group]; v != nil && *v == "" {
			d.say("%s: compiled code no longer allocates them.", report.ScalarReplaced)
		} else if v != nil {
			d.say("Compiled code must allocate them: %s.", a.Translate(*v))
		}
		a.tellDeath(d, group)
		if a.End() == nil {
			d.say("How many were alive at the end is not known.")
		}
		d.publish()
	}
	return a.Notes, nil
}

func (a *analysis) tellGaps() {
	d := a.draft("", "")
	switch {
	case !a.Summary.Complete:
		d.say("The recording stops before the program's end: it was killed, is still running, or filled the disk.")
		d.say("What follows goes only as far as its last collection or trace.")
	case a.End() == nil:
		d.say("The recording has no trace at the program's end: -XX:-RecordTraces was given, or there was no memory for one.")
	default:
		return
	}
	d.publish()
}

// NamesClass accepts a class with or without its package and outer classes.
func NamesClass(target, class string) bool {
	return strings.HasSuffix("."+strings.ReplaceAll(class, "$", "."), "."+strings.ReplaceAll(target, "$", "."))
}

func (a *analysis) noSuchTarget(target string) error {
	born := map[int]uint64{}
	for i, s := range a.Sites {
		if s.Own && s.Born.Bytes > 0 {
			born[i] = s.Born.Bytes
		}
	}
	var names []string
	for _, site := range first(ranked(born, itself), 5) {
		names = append(names, a.Sites[site].Name)
	}
	if names == nil {
		return a.Errorf("no object of a line or class %q was allocated, and none by the program at all", target)
	}
	var holders []string
	for _, h := range a.Notable(maxAlike) {
		holders = append(holders, a.Translate(h.Name))
	}
	if holders != nil {
		holders[0] = a.Sprintf(", and the largest holders %s", holders[0])
	}
	return a.Errorf("no object of a line or class %q was allocated, and no such holder had much; the lines that allocated most are %s%s",
		target, a.List(names), a.List(holders))
}

func (a *analysis) amount(x recording.Amount) string {
	return a.Sprintf("%s (%s)", a.Plural(x.Objects, "object"), a.Size(x.Bytes))
}

func (a *analysis) tellBirth(d *draft, group int) {
	g := a.Groups[group]
	d.about(g.Site)
	place := a.SiteOf(group)
	if method := a.Sites[g.Site].Method; method != "" && method != place {
		place += a.Sprintf(", in %s", method)
	}
	born := a.amount(g.Born)
	if !a.Summary.Complete {
		born = a.Sprintf("at least %s", born)
	}
	d.say("%s: %s born at %s.", g.Class, born, place)
}

func (a *analysis) tellLife(d *draft, group int) {
	b := &a.books[group]
	if b.stayed.Objects > 0 {
		d.say("Some survived in the young generation in %s, and reached age %d there.", a.Ranges(b.stayed.collections), b.oldest)
	}
	for _, word := range ranked(b.rules, ruleBytes) {
		r := b.rules[word]
		d.say("%s: %s %s.", word, a.amount(r.Amount), a.arrival(r))
		from := len(d.Details)
		a.giveRule(d, r)
		for i := from; i < len(d.Details); i++ {
			d.Details[i] = "  " + d.Details[i]
		}
	}
	switch {
	case b.rules != nil || a.flat:
	case !a.Summary.Complete:
		d.say("None had reached old where the recording stops.")
	case b.stayed.Objects > 0 && a.lastAges != nil:
		d.say("None reached old: they fitted in the survivor space and stayed under the threshold, which was %d %s.", a.lastAges.Ages.Threshold, a.AtEnd())
	case b.deaths != nil:
		d.say("None left eden: no collection found one alive.")
	default:
		d.say("None left eden: no collection ran after they were born.")
	}
}

func (a *analysis) tellDeath(d *draft, group int) {
	b := &a.books[group]
	for _, strength := range slices.Sorted(maps.Keys(b.cleared)) {
		e, what := b.cleared[strength], a.Text("cleared")
		switch strength {
		case "final":
			d.say("%s went to the queue for finalize() in %s.", a.amount(e.Amount), a.Ranges(e.collections))
			continue
		case "phantom":
			what = a.Text("enqueued")
		}
		references := a.Sprintf("%s %s references", report.Count(e.Objects), a.Term(strength))
		if e.Objects == 1 {
			references = a.Sprintf("1 %s reference", a.Term(strength))
		}
		d.say("%s to them: %s in %s.", references, what, a.Ranges(e.collections))
	}
	var freed recording.Amount
	for _, how := range ranked(b.deaths, func(e *episode) uint64 { return e.Bytes }) {
		e := b.deaths[how]
		if how == inRegions {
			d.say("%s were gone after %s: %s.", a.amount(e.Amount), a.Ranges(e.collections), a.Text(how))
		} else {
			d.say("%s died in %s: %s.", a.amount(e.Amount), a.Ranges(e.collections), a.Text(how))
		}
		freed.Add(e.Amount)
	}
	if rest := a.Groups[group].Dead.Minus(freed); rest.Objects > 0 && a.oldThinned && a.old[group].Objects > 0 {
		d.say("%s were freed in old, where only a full collection counts its dead by line, or were unreachable %s.", a.amount(rest), a.AtEnd())
	} else if rest.Objects > 0 && a.Summary.Kinds[recording.Cycle] > 0 && !a.regional() {
		d.say("%s died in a marking cycle, or were unreachable %s.", a.amount(rest), a.AtEnd())
	} else if rest.Objects > 0 {
		d.say("Unreachable %s, and not collected yet: %s.", a.AtEnd(), a.amount(rest))
	}
}

func (a *analysis) tellHolder(d *draft, group int, t *recording.Trace) {
	if soft := amountOf(t.Soft, group); soft.Objects > 0 {
		d.say("Held only by soft references %s: %s.", a.whenTraced(t), a.amount(soft))
	}
	if due := amountOf(t.Finalizing, group); due.Objects > 0 {
		d.say("Held only for finalization %s: %s.", a.whenTraced(t), a.amount(due))
	}
	live := amountOf(t.Live, group)
	if p, ok := pathTo(t, group); ok {
		d.route(a.Sprintf("Alive %s: %s, held by", a.whenTraced(t), a.amount(live)), p)
	} else if live.Objects > 0 {
		d.say("Alive %s: %s. Paths are recorded only for the program's larger groups.", a.whenTraced(t), a.amount(live))
	} else {
		d.say("None is strongly reachable %s.", a.whenTraced(t))
	}
}
