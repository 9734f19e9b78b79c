package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/suite"
)

// The search for the smallest heap.
const (
	searched  = "bench/Trees"
	heapStep  = 8                // megabytes
	maxHeap   = 256              // megabytes
	thrashing = 10 * time.Second // a run that takes longer has failed
)

// compareCollectors prints the tables of docs/collectors.md: every collector over
// all the heap cases, and the stalls of each beside HotSpot's.
func compareCollectors(w io.Writer, runner suite.Runner, binary string, cases []*suite.Case, runs int) error {
	var ours []contender
	for _, name := range core.Collectors() {
		d, _ := core.Describe(name)
		ours = append(ours, contender{name: d.Name, vm: []string{binary, "run", "-XX:Collector=" + d.Name}, doubled: d.HalfIdle})
	}
	all := slices.Clone(ours)
	for _, name := range []string{"Serial", "G1", "Z", "Shenandoah"} {
		all = append(all, contender{name: "HotSpot " + name, vm: []string{runner.JDK.Tool("java"), "-XX:+Use" + name + "GC"}})
	}

	totals, smallest := make([]figures, len(ours)), make([]string, len(ours))
	for _, c := range tagged(cases, "heap") {
		medians, err := measure(runner, c, ours, runs)
		if err != nil {
			return err
		}
		for i, who := range ours {
			totals[i][wall] += medians[i][wall]
			totals[i][totalPause] += medians[i][totalPause]
			totals[i][worstPause] = max(totals[i][worstPause], medians[i][worstPause])
			if c.Name == searched {
				smallest[i] = smallestHeap(func(megabytes int) bool { return runsIn(runner, c, who, megabytes) })
			}
		}
	}
	fmt.Fprint(w, "\n| collector | time ms | pauses ms | worst pause ms | smallest heap M |\n|---|--:|--:|--:|--:|\n")
	for i, who := range ours {
		printRow(w, who.name, totals[i], []int{wall, totalPause, worstPause}, smallest[i])
	}
	fmt.Fprint(w, "\n| collector | time ms | longest stall ms |\n|---|--:|--:|\n")
	for _, c := range tagged(cases, "latency") {
		medians, err := measure(runner, c, all, runs)
		if err != nil {
			return err
		}
		for i, who := range all {
			printRow(w, who.name, medians[i], []int{wall, stall})
		}
	}
	return nil
}

func tagged(cases []*suite.Case, tag string) []*suite.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *suite.Case) bool { return !c.Tagged(tag) })
}

func printRow(w io.Writer, collector string, f figures, columns []int, more ...string) {
	cells := []string{collector}
	for _, i := range columns {
		cells = append(cells, number(i, f[i]))
	}
	fmt.Fprintf(w, "| %s |\n", strings.Join(append(cells, more...), " | "))
}

// smallestHeap bisects, on the assumption that what runs in one heap runs in a larger one.
func smallestHeap(runsIn func(megabytes int) bool) string {
	steps := sort.Search(maxHeap/heapStep, func(i int) bool { return runsIn((i + 1) * heapStep) })
	if steps == maxHeap/heapStep {
		return fmt.Sprintf("over %d", maxHeap)
	}
	return fmt.Sprint((steps + 1) * heapStep)
}

func runsIn(runner suite.Runner, c *suite.Case, who contender, megabytes int) bool {
	ctx, cancel := context.WithTimeout(context.Background(), thrashing)
	defer cancel()
	result, err := runner.Run(ctx, c.InHeap(megabytes), who.vm, "")
	return err == nil && c.Check(result) == nil
}
