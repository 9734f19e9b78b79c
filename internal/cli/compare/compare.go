// Package compare runs one program with several sets of options, one run after
// another so that they do not compete, and tabulates their reports.
//
// Invariants:
//
//  1. Every command line and output is checked before the first run.
//  2. All runs get the same input: standard input if it is a file, or else none.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/cli/child"
	"github.com/tenure/tenure/internal/explain/analysis"
	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/launch"
	"github.com/tenure/tenure/internal/outfile"
)

// usualHeap is for runs that set no limit. With java's own, a quarter of the
// machine's memory, some collectors would never run.
const usualHeap = 256 << 20

// Options say what to compare.
type Options struct {
	lang.Printer
	Args    []string // java's
	With    []string // one set of options for each run; if none, every collector
	Drive   string   // a command that makes the load
	Timeout time.Duration
	Own     []string
	Outputs []outfile.Output // that the caller will write
	Notify  func(string)     // gets notices and progress
}

// A trial is one run: first its plan, then what came of it.
type trial struct {
	name string
	launch.Variant

	status   int
	output   []byte // a digest of its standard output
	messages string
	stopped  string // why the run was cut short, if it was
	report   *report.Report
}

// started is false only if the run ended by itself before it reached the program.
func (t *trial) started() bool { return t.report != nil || t.stopped != "" }

// Run makes the runs. Once ctx is done, it compares those made so far.
func Run(ctx context.Context, o Options) (report.Comparison, error) {
	trials, err := o.plan()
	if err != nil {
		return report.Comparison{}, err
	}
	for i, t := range trials {
		o.Notify(fmt.Sprintf("[%d/%d] %s", i+1, len(trials), t.name))
		if err := o.try(ctx, t); err != nil {
			return report.Comparison{}, err
		}
		// What keeps the default collector from starting keeps them all from it.
		if ctx.Err() != nil || i == 0 && o.With == nil && !t.started() {
			trials = trials[:i+1]
			break
		}
	}
	if !slices.ContainsFunc(trials, (*trial).started) {
		return report.Comparison{}, o.Errorf("the program did not start:\n%s", trials[0].messages)
	}
	return o.tabulate(trials), nil
}

func (o Options) plan() (trials []*trial, err error) {
	sets := o.With
	if sets == nil {
		for _, name := range core.Collectors() {
			sets = append(sets, "-XX:Collector="+name)
		}
	}
	if _, err := launch.Vary(o.Args, ""); err != nil {
		return nil, err
	}
	var notices []string
	for _, set := range sets {
		t := &trial{name: cmp.Or(strings.TrimPrefix(strings.TrimSpace(set), "-XX:Collector="), o.Text("as given"))}
		if t.Variant, err = launch.Vary(o.Args, set); err != nil {
			return nil, fmt.Errorf("--with '%s': %w", set, err)
		}
		if err := outfile.Check(o.Outputs, t.Files); err != nil {
			return nil, err
		}
		if !t.Sized && t.MinHeap < usualHeap {
			t.Options = append(t.Options, fmt.Sprintf("-Xmx%dm", usualHeap>>20))
			t.Notices = append(t.Notices, o.Sprintf("Tenure: using a heap of %dM where no -Xmx is given", usualHeap>>20))
		}
		for _, notice := range t.Notices {
			if !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
		if o.Own != nil {
			t.Options = append(t.Options, "-XX:RecordOwn="+strings.Join(o.Own, ","))
		}
		trials = append(trials, t)
	}
	for _, notice := range notices {
		o.Notify(notice)
	}
	return trials, nil
}

func (o Options) try(ctx context.Context, t *trial) error {
	limited, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	result, err := child.Try(limited, child.Request{Options: t.Options, Program: t.Program}, o.Drive)
	switch {
	case ctx.Err() != nil:
		t.stopped = o.Text("interrupted")
	case limited.Err() != nil:
		t.stopped = o.Sprintf("stopped after %s (--timeout)", o.Timeout.String())
	case err != nil:
		return err
	case result.Recording != nil || result.Status == 0: // or else the program's own message is the cause
		t.stopped = o.Translate(result.Fault)
	}
	t.status, t.output, t.messages = result.Status, result.Output[:], result.Messages
	if result.Recording != nil {
		t.report = analysis.Analyze(result.Recording, analysis.Options{Own: o.Own, Language: o.Printer})
	}
	return nil
}
