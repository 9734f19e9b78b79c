// Package tune searches for better flags by running a program again and again.
//
// Trials run on Tenure. The recording of the best so far suggests a few changes, each
// with its reason, and the first that gains more than the noise becomes the best. For the goal of
// memory the search halves an interval of heap sizes. Then java runs the given flags and the
// winner in turns, and has the last word.
//
// Invariants:
//
//  1. Runs are one after another, and none outlasts the budget.
//  2. The result's flags are the given ones, unless java has confirmed others.
//  3. A trial counts only if it ends as the first run did, with the same output.
package tune

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/cli/child"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/launch/jdk"
)

// The goals.
const (
	Pause      = "pause"
	Throughput = "throughput"
	Memory     = "memory"
)

const (
	maxTrials = 20
	// A gain is at least this share, and this long.
	leastGain = 0.05
	leastTime = 2 * time.Millisecond
	// A trial is given up after this many times the first run's time, and some seconds.
	patience = 3
)

const outOfMemory lang.Message = "ran out of memory"

// Options say what to tune, and how far.
type Options struct {
	lang.Printer
	Args         []string // java's
	Goal         string
	Budget       time.Duration
	Drive        string // a command that makes the load
	MaxHeap      uint64 // if not 0, -Xmx may grow to this
	AnyCollector bool
	Notify       func(string) // gets notices and progress
}

// A run is one of the program.
type run struct {
	child.Trial
	flags   flags
	reasons []reason // for each way in which the flags differ from the given ones
	report  *report.Report
	fault   string // why it does not count
}

// A search is the state of one.
type search struct {
	Options
	try      func(ctx context.Context, f flags, onJava bool) (child.Trial, error)
	given    flags
	sized    bool // the heap's limit was given
	first    *run
	runs     int
	noise    float64 // a share of the first run's score
	repeats  bool    // the output does
	deadline time.Time
	remarks  []string
}

// Run makes the search. Once ctx is done, it tells what it has.
func Run(ctx context.Context, o Options) (report.Tuning, error) {
	v, err := launch.Vary(o.Args, "")
	if err != nil {
		return report.Tuning{}, err
	}
	j, err := jdk.Find()
	if err != nil {
		return report.Tuning{}, err
	}
	for _, notice := range v.Notices {
		o.Notify(notice)
	}
	s := &search{Options: o, given: v.Options, sized: v.Sized}
	s.try = func(ctx context.Context, f flags, onJava bool) (child.Trial, error) {
		// Logs would change the output, or overwrite the user's.
		r := child.Request{Options: f.without("-Xlog", "-verbose", "-XX:+PrintGC", "-XX:Record", "-XX:+HeapDump"), Program: v.Program, Java: j.Tool("java")}
		if !onJava {
			r.Java, r.Options = "", append(r.Options, "-XX:-RecordTraces")
		}
		return child.Try(ctx, r, o.Drive)
	}
	o.Notify(s.Sprintf("The program will run many times, for up to %v (--budget), and do each time whatever it does to files and services.", o.Budget))
	return s.run(ctx)
}

func (s *search) run(interrupted context.Context) (report.Tuning, error) {
	s.deadline = time.Now().Add(s.Budget)
	ctx, cancel := context.WithDeadline(interrupted, s.deadline)
	defer cancel()
	if err := s.baseline(ctx); err != nil {
		return report.Tuning{}, err
	}
	// Java gets what its rounds would take on Tenure, but at most half.
	trials, cancel := context.WithDeadline(ctx, s.deadline.Add(-min(2*mostRounds*s.first.Took, time.Until(s.deadline)/2)))
	defer cancel()
	find := s.climb
	if s.Goal == Memory {
		find = s.shrink
	}
	winners, err := find(trials)
	if err != nil {
		return report.Tuning{}, err
	}
	if interrupted.Err() != nil {
		s.remarks = append(s.remarks, s.Text("The search was interrupted."))
	} else if trials.Err() != nil {
		s.remarks = append(s.remarks, s.Text("The budget ended the search; a larger --budget may find more."))
	}
	return s.confirm(ctx, winners)
}

// wasInterrupted tells the user's Ctrl-C from the end of the budget.
func wasInterrupted(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }

// baseline runs the given flags twice, to learn the noise and whether the output repeats.
func (s *search) baseline(ctx context.Context) error {
	if s.Goal == Memory && s.MaxHeap != 0 {
		s.given = s.given.with(sized("-Xmx", s.MaxHeap))
		s.remarks = append(s.remarks, s.Sprintf("The given flags were taken with %s (--max-heap).", sized("-Xmx", s.MaxHeap)))
	}
	first, err := s.measure(ctx, s.given, false)
	if err != nil {
		return err
	}
	if first.report != nil && first.report.Run.JavaChooses != "" {
		flag := "-XX:+" + first.report.Run.JavaChooses
		s.Notify(s.Sprintf("No collector was given, so the one that java chooses here is tuned: %s", flag))
		s.given = s.given.with(flag)
		if first, err = s.measure(ctx, s.given, false); err != nil {
			return err
		}
	}
	switch {
	case wasInterrupted(ctx):
		return s.Errorf("interrupted before the first run had ended")
	case ctx.Err() != nil:
		return s.Errorf("the first run did not end within the budget. Raise --budget, or give a server its load with --drive")
	case first.fault == s.Text(outOfMemory):
		return s.Errorf("the program runs out of memory with the given flags. If that is for lack of heap, --goal memory --max-heap SIZE finds how much it needs, up to SIZE")
	case first.fault != "":
		return s.Errorf("there is nothing to compare with, since the run with the given flags %s\n%s", first.fault, first.Messages)
	case first.report.Run.StandsInFor != "" || collectorFlag(first.report.Run.Collector) == "":
		return s.Errorf("only Serial, Parallel and G1 can be tuned, since Tenure and java must both have the collector")
	}
	if slices.ContainsFunc(s.given, func(flag string) bool { return strings.HasPrefix(flag, "-XX:Collector=") }) {
		s.given = s.given.with(collectorFlag(first.report.Run.Collector))
	}
	first.flags, s.first = s.given, first
	second, err := s.measure(ctx, s.given, false)
	switch {
	case err != nil || ctx.Err() != nil:
		return err
	case second.fault != "":
		return s.Errorf("the program cannot be run again: with the same flags, its second run %s\n%s", second.fault, second.Messages)
	}
	if s.repeats = first.Output == second.Output; !s.repeats {
		s.remarks = append(s.remarks, s.Text("The program's output differs from run to run with the same flags, so only the way that it ends was checked."))
	}
	a, b := s.score(first), s.score(second)
	if s.noise = math.Abs(a-b) / max(a, b, 1); b < a {
		s.first = second
	}
	return nil
}

// measure makes one run.
func (s *search) measure(ctx context.Context, f flags, onJava bool) (*run, error) {
	limited := ctx
	if s.first != nil && !onJava { // which may be far slower with poor flags
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, patience*s.first.Took+10*time.Second)
		defer cancel()
	}
	trial, err := s.try(limited, f, onJava)
	r := &run{Trial: trial, flags: f}
	if trial.Recording != nil {
		r.report = analysis.Analyze(trial.Recording, analysis.Options{})
	}
	switch {
	case limited.Err() != nil:
		r.fault = s.Text("was stopped")
	case err != nil:
		return nil, err
	case r.report != nil && r.found(report.OutOfMemory) && (r.Status != 0 || s.first != nil && !s.first.found(report.OutOfMemory)):
		r.fault = s.Text(outOfMemory)
	case r.Status != 0 || r.report == nil && r.Fault == "":
		r.fault = s.Sprintf("failed with status %d", r.Status)
	case r.Fault != "":
		r.fault = s.Sprintf("failed: %s", s.Translate(r.Fault))
	case !onJava && s.repeats && r.Output != s.first.Output:
		r.fault = s.Text("gave other output")
	}
	s.runs++
	outcome := r.fault
	if outcome == "" {
		outcome = s.Sprintf("paused %s of %s", report.Time(r.report.Summary.Paused), report.Time(r.Took))
	}
	s.Notify(s.Sprintf("[%d, %v left] %s %s: %s", s.runs, max(time.Until(s.deadline), 0).Round(time.Second), vmName(onJava), s.changes(f), outcome))
	return r, nil
}

func vmName(onJava bool) string {
	if onJava {
		return "java"
	}
	return "Tenure"
}

func (r *run) found(word string) bool {
	return slices.ContainsFunc(r.report.Notes, func(n report.Note) bool { return n.Word == word })
}

// score is the time that the goal makes least.
func (s *search) score(r *run) float64 {
	if s.Goal == Throughput {
		return float64(r.Took)
	}
	return float64(r.report.Summary.Paused)
}

func gains(before, after, noise float64) bool {
	return after < before*(1-max(noise, leastGain)) && before-after >= float64(leastTime)
}

// climb returns the runs that were each better than the one before, the best first.
func (s *search) climb(ctx context.Context) (winners []*run, err error) {
	best, tried := s.first, map[string]bool{s.given.key(): true}
	for improved := true; improved; {
		improved = false
		for _, m := range s.moves(best) {
			f := best.flags.with(m.flags...)
			if tried[f.key()] || len(tried) > maxTrials || ctx.Err() != nil {
				continue
			}
			tried[f.key()] = true
			r, err := s.measure(ctx, f, false)
			if err != nil {
				return nil, err
			}
			// Java judges the winner again, so the search need not be as wary.
			if improved = r.fault == "" && gains(s.score(best), s.score(r), s.noise/2); improved {
				r.reasons = append(slices.Clip(best.reasons), m)
				best, winners = r, slices.Insert(winners, 0, r)
				break
			}
		}
	}
	return winners, nil
}
