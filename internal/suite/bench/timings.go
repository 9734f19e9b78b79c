package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/tenure/tenure/internal/suite"
)

var timingLine = regexp.MustCompile(`(?m)^(?:wait|call) (\S+) (\d+\.\d+)([un]s)$`)

// timings holds each run's mean for each kind of wait or call that a case times itself.
type timings struct {
	unit  string
	kinds []string // in the order of their first report
	means map[string][]float64
}

func (w *timings) add(stderr string) {
	if w.means == nil {
		w.means = map[string][]float64{}
	}
	for _, match := range timingLine.FindAllStringSubmatch(stderr, -1) {
		kind := match[1]
		if w.unit = match[3]; w.means[kind] == nil {
			w.kinds = append(w.kinds, kind)
		}
		mean, _ := strconv.ParseFloat(match[2], 64) // the pattern admits only numbers
		w.means[kind] = append(w.means[kind], mean)
	}
}

// compareTimings prints how long a case's waits or calls take on Tenure and on HotSpot.
func compareTimings(w io.Writer, runner suite.Runner, c *suite.Case, ours, theirs contender, runs int) error {
	var seen [2]timings
	for range runs {
		for i, who := range []contender{ours, theirs} {
			result, err := runner.Run(context.Background(), c, who.vm, "")
			if err == nil {
				err = c.Check(result)
			}
			if err != nil {
				return fmt.Errorf("%s on %s: %w", c.Name, who.name, err)
			}
			seen[i].add(result.Stderr)
		}
	}
	printTimings(w, seen[0], seen[1])
	return nil
}

func printTimings(w io.Writer, ours, theirs timings) {
	fmt.Fprintf(w, "%-26s %10s %10s\n", "", "Tenure "+ours.unit, "HotSpot "+theirs.unit)
	for _, kind := range ours.kinds {
		a, b := middle(ours.means[kind]), middle(theirs.means[kind])
		fmt.Fprintf(w, "%-26s %10.1f %10.1f  %.2fx\n", kind, a, b, a/b)
	}
}
