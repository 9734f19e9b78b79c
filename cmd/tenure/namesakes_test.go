package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/jvm/classtest"
)

// A namesake is one of HotSpot's collectors with a clock, and the flags that keep the clock out of its decisions.
type namesake struct {
	flag     string
	timeless []string
	choices  [][]string
	// overflowsByOrder says that the log would show which objects a full survivor space has sent to old.
	overflowsByOrder bool
	// slack is how far a figure of the log may differ, by its unit. Promotion buffers have other
	// sizes, and what the JVM keeps from its start cannot be levelled to the byte within a region.
	slack func(line, unit string) int
}

var namesakes = []namesake{
	{
		flag: "-XX:+UseParallelGC", timeless: []string{"-XX:-UseAdaptiveSizePolicy"}, overflowsByOrder: true,
		choices: [][]string{{"-XX:-ScavengeBeforeFullGC"}, {"-XX:InitialSurvivorRatio=5"}, {"-Xms20m"}},
		slack:   func(_, unit string) int { return map[string]int{"K": 160, "M": 1}[unit] },
	},
	{
		flag: "-XX:+UseG1GC", timeless: []string{"-XX:InitiatingHeapOccupancyPercent=100", "-XX:-G1UseAdaptiveIHOP", "-Xms128m", "-Xmx128m"},
		choices: [][]string{{"-XX:G1HeapRegionSize=2m", "-XX:G1HeapRegionSize=4m"}, {"-XX:-G1EagerReclaimHumongousObjects"}},
		slack: func(line, unit string) int {
			if unit == "M" {
				return 4
			}
			return strings.Count(line, "Old regions")
		},
	},
}

// TestNamesakesAgainstHotSpot runs random allocation programs on Parallel and G1, here and on HotSpot. The
// collections, their causes and the numbers of young and humongous regions must be the same.
func TestNamesakesAgainstHotSpot(t *testing.T) {
	t.Parallel()
	j := findJDK(t)
	if j.Feature != 17 {
		t.Skip("these follow the policies of JDK 17")
	}
	classes := classtest.Compile(t, "testdata/memory/Script.java")
	for _, n := range namesakes {
		for seed := range *allocationPrograms / 2 {
			t.Run(fmt.Sprint(n.flag, "/", seed), func(t *testing.T) {
				t.Parallel()
				flags, script := n.randomRun(rand.New(rand.NewPCG(seed, 0)))
				args := slices.Concat(flags, []string{"-cp", classes, "Script"}, script)
				_, want := runLogged(t, j, []string{j.Tool("java"), "-Xint", "-Xshare:off"}, args)
				_, got := runLogged(t, j, []string{binary(), "run"}, args)
				wantLines := afterLevelling(want)
				if i := slices.IndexFunc(wantLines, oldIsFull.MatchString); i >= 0 {
					wantLines = wantLines[:i]
				}
				if len(wantLines) < 9 {
					t.Fatalf("the run is too light:\n%s", want)
				}
				if difference := firstDifference(n.within(afterLevelling(got), wantLines), wantLines); difference != "" {
					t.Errorf("%s\n%s", strings.Join(flags, " "), difference)
				}
			})
		}
	}
}

// randomRun keeps small arrays of one size, and promotes by the second collection, so that the order of copying does not matter.
func (n namesake) randomRun(r *rand.Rand) (flags, script []string) {
	threshold, kept := r.IntN(2), 200_000+r.IntN(200_000)
	if threshold > 0 && n.overflowsByOrder {
		kept /= 8
	}
	flags = slices.Concat([]string{
		n.flag, "-XX:+UnlockExperimentalVMOptions", "-XX:ParallelGCThreads=1", "-XX:-UseTLAB", "-XX:SoftRefLRUPolicyMSPerMB=0", "-Xms40m", "-Xmx40m",
		fmt.Sprintf("-Xmn%dm", 8+r.IntN(8)), fmt.Sprintf("-XX:MaxTenuringThreshold=%d", threshold), fmt.Sprintf("-XX:SurvivorRatio=%d", 3+r.IntN(6)),
	}, n.timeless)
	for _, choices := range n.choices {
		if r.IntN(3) == 0 {
			flags = append(flags, pick(r, choices...))
		}
	}
	const steps, slots, largeSlots = 200, 16, 2
	for range steps {
		step := [4]int{stepArray, largeSlots + r.IntN(slots-largeSlots), 1, kept}
		switch n := r.IntN(40); {
		case n == 0:
			step[0] = stepCollect
		case n < 4:
			step = [4]int{stepArray, r.IntN(largeSlots), 1, 4<<20 + r.IntN(3<<20)}
		case n < 8:
			step = [4]int{stepDrop, r.IntN(slots), 0, 0}
		case n < 20:
			step = [4]int{stepGarbage, 0, r.IntN(2000), 500 + r.IntN(2000)}
		}
		for _, word := range step {
			script = append(script, strconv.Itoa(word))
		}
	}
	return flags, script
}

// oldIsFull matches where young objects were left behind. Which ones depends on the order of copying, so the comparison ends there.
var oldIsFull = regexp.MustCompile(`Promotion failed|Eden: \S+->[1-9]`)

var explicitFull = regexp.MustCompile(`Pause Full \(System.gc\(\)\)`)

// afterLevelling returns the lines that follow Script's own collections, without their numbers and ages.
func afterLevelling(log string) (lines []string) {
	for line := range strings.Lines(log[explicitFull.FindAllStringIndex(log, -1)[levelled][1]:]) {
		if collection.MatchString(line) && !strings.Contains(line, "- age") {
			lines = append(lines, collection.ReplaceAllString(line, ""))
		}
	}
	return lines
}

var figure = regexp.MustCompile(`(\d+)([KM]?)`)

// within cuts the lines to the wanted number, and replaces each with the wanted one if their figures are near enough.
func (n namesake) within(got, want []string) []string {
	got = got[:min(len(got), len(want))]
	for i := range got {
		ours, theirs := figure.FindAllStringSubmatch(got[i], -1), figure.FindAllStringSubmatch(want[i], -1)
		if figure.ReplaceAllString(got[i], "$2") == figure.ReplaceAllString(want[i], "$2") && slices.EqualFunc(ours, theirs, func(a, b []string) bool {
			x, _ := strconv.Atoi(a[1])
			y, _ := strconv.Atoi(b[1])
			return max(x-y, y-x) <= n.slack(want[i], a[2])
		}) {
			got[i] = want[i]
		}
	}
	return got
}
