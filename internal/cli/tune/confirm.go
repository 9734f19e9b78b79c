package tune

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
)

const (
	leastRounds, mostRounds = 3, 5
	mostCandidates          = 3
)

// A duel is the runs on java with the given flags, and with a candidate's.
type duel struct {
	given, tuned []*run
	objection    string // "" if the candidate has won
	unchecked    bool   // the output, in some round
}

// confirm has java try the winners, until one holds.
func (s *search) confirm(ctx context.Context, winners []*run) (report.Tuning, error) {
	t := report.Tuning{Printer: s.Printer, Flags: s.given, Table: [][]string{
		{"", s.Text("paused"), s.Text("worst pause"), s.Term(recording.Young), s.Term(recording.Full), s.Text("time"), s.Text("heap")}, s.row(s.Text("Tenure, as given"), s.first),
	}}
	t.Verdict = s.Sprintf("Nothing is better than the given flags by more than the noise (%.0f%%), so they stay.", 100*max(s.noise, leastGain))
	switch {
	case wasInterrupted(ctx):
		t.Verdict = s.Text("The search was interrupted before it had found better flags, so the given ones stay.")
	case s.Goal == Memory:
		t.Verdict = s.Text("No smaller heap was found in which the program does not thrash, so the given flags stay.")
	case len(s.first.report.Collections) == 0:
		t.Verdict = s.Text("No collection ran, so nothing is better than the given flags.")
	}
	for i, winner := range winners[:min(len(winners), mostCandidates)] {
		d, err := s.duel(ctx, winner)
		if err != nil {
			return t, err
		}
		if i == 0 || d.objection == "" {
			t.Table = append(t.Table[:2], s.row(s.Text("Tenure, tuned"), winner))
			if len(d.tuned) > 0 {
				t.Table = append(t.Table, s.row(s.Text("java, as given"), s.median(d.given)), s.row(s.Text("java, tuned"), s.median(d.tuned)))
			}
		}
		if d.objection == "" {
			t.Flags, t.Verdict, t.Reasons = winner.flags, s.verdict(d), s.explain(winner)
			break
		}
		t.Verdict = s.Text("Java confirmed nothing as better than the given flags by more than the noise, so they stay.")
		if s.remarks = append(s.remarks, s.Sprintf("Better on Tenure, but not confirmed: %s. %s", s.changes(winner.flags), d.objection)); ctx.Err() != nil {
			t.Verdict = s.Text("There was no time to confirm better flags on java, so the given ones stay.")
			if wasInterrupted(ctx) {
				t.Verdict = s.Text("The search was interrupted before java had confirmed better flags, so the given ones stay.")
			}
			break
		}
	}
	t.Remarks = s.remarks
	return t, nil
}

// explain gives the reason for each change. One that replaced another comes after that one's.
func (s *search) explain(r *run) (lines []string) {
	earlier := map[string]string{} // by family
	for _, m := range r.reasons {
		kept := slices.DeleteFunc(slices.Clone(m.flags), func(flag string) bool { return !slices.Contains(r.flags, flag) })
		if m.flags[0] == freeYoung && !r.flags.set("young") {
			kept = []string{s.Text("No -Xmn")}
		}
		if name := family(m.flags[0]); len(kept) > 0 {
			lines = append(lines, s.Sprintf("%s: %s", strings.Join(kept, " "), s.Sentences(earlier[name], m.why)))
		} else {
			earlier[name] = s.Sentences(earlier[name], m.why, s.Sprintf("So %s was tried next.", strings.Join(m.flags, " ")))
		}
	}
	return lines
}

// duel takes turns, so that a change in the machine's load meets both.
func (s *search) duel(ctx context.Context, candidate *run) (d duel, err error) {
	for round := 1; round <= mostRounds; round++ {
		var pair [2]*run
		for i, f := range []flags{s.given, candidate.flags} {
			if pair[i], err = s.measure(ctx, f, true); err != nil {
				return d, err
			}
			if r := pair[i]; wasInterrupted(ctx) {
				d.objection = s.Text("Its runs on java were interrupted.")
				return d, nil
			} else if ctx.Err() != nil {
				d.objection = s.Text("The time ran out; see --budget.")
				return d, nil
			} else if r.fault != "" {
				d.objection = s.Sprintf("On java, the run %s %s. %s", s.changes(f), r.fault, strings.Join(strings.Fields(r.Messages), " "))
				return d, nil
			}
		}
		d.given, d.tuned = append(d.given, pair[0]), append(d.tuned, pair[1])
		d.unchecked = d.unchecked || !s.repeats || pair[0].Output != d.given[0].Output
		switch {
		case !d.unchecked && pair[1].Output != pair[0].Output:
			d.objection = s.Text("On java it gave other output.")
			return d, nil
		case round < leastRounds:
		case s.Goal == Memory:
			if !copes(s.median(d.tuned), s.median(d.given)) {
				d.objection = s.Text("On java it thrashed.")
			}
			return d, nil
		case s.wins(d):
			return d, nil
		}
	}
	d.objection = s.Sprintf("In %d runs of each on java, the difference was within the noise.", mostRounds)
	return d, nil
}

// wins is a rank test: chance alone passes one such test at most once in twenty times.
// It is made after each round and for each candidate, so a whole search is misled more often.
func (s *search) wins(d duel) bool {
	upsets := 0
	for _, tuned := range d.tuned {
		for _, given := range d.given {
			if s.score(tuned) >= s.score(given) {
				upsets++
			}
		}
	}
	return upsets <= len(d.given)-leastRounds && gains(s.score(s.median(d.given)), s.score(s.median(d.tuned)), 0)
}

func (s *search) median(runs []*run) *run {
	return slices.SortedFunc(slices.Values(runs), func(a, b *run) int { return cmp.Compare(s.score(a), s.score(b)) })[len(runs)/2]
}

func (s *search) verdict(d duel) string {
	given, tuned := s.median(d.given), s.median(d.tuned)
	method := s.Sprintf("medians of %d runs each", len(d.given))
	if d.unchecked {
		method += s.Text("; the output does not repeat, so it was not compared")
	} else {
		method += s.Text(", with the same output")
	}
	cut := 100 * (1 - s.score(tuned)/max(s.score(given), 1))
	switch s.Goal {
	case Memory:
		return s.Sprintf("On java, the program runs in %s, not %s, without thrashing (%s).", s.Size(tuned.report.Run.MaxHeap), s.Size(given.report.Run.MaxHeap), method)
	case Throughput:
		return s.Sprintf("On java, the tuned flags cut the time by %.0f%% (%s).", cut, method)
	}
	return s.Sprintf("On java, the tuned flags cut the total pause by %.0f%% (%s).", cut, method)
}

func (s *search) row(name string, r *run) []string {
	sum := r.report.Summary
	return []string{
		name, report.Time(sum.Paused), report.Time(sum.WorstPause), report.Count(sum.Kinds[recording.Young]), report.Count(sum.Kinds[recording.Full]),
		report.Time(r.Took), s.Size(r.report.Run.MaxHeap),
	}
}
