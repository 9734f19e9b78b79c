package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/suite"
)

var allocationPrograms = flag.Uint64("allocation-programs", 12, "how many random programs TestPolicyAgainstHotSpot runs")

// The steps of testdata/memory/Script.java.
const (
	stepGarbage = iota
	stepArray
	stepList
	stepDrop
	stepCollect
)

// Script's first collections, up to the one numbered levelled, leave level bytes in use.
const (
	levelled = 9
	level    = 2 << 20
)

// TestPolicyAgainstHotSpot runs random allocation programs with random flags on both
// JVMs. There is no margin: the collections, their ages and the spaces' sizes
// must be the same, and so must the bytes in use after every step.
func TestPolicyAgainstHotSpot(t *testing.T) {
	t.Parallel()
	j := findJDK(t)
	if j.Feature > 21 {
		t.Skip("Tenure follows the policy of JDK 17 and 21")
	}
	classes := classtest.Compile(t, "testdata/memory/Script.java")
	for seed := range *allocationPrograms {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			flags, script := randomAllocations(rand.New(rand.NewPCG(seed, 0)))
			args := slices.Concat(flags, []string{"-cp", classes, "Script"}, script)
			// HotSpot's compilers keep more of each buffer back, and allocate when they start.
			want := observe(t, j, []string{j.Tool("java"), "-XX:+UseSerialGC", "-Xint"}, args)
			got := observe(t, j, []string{binary(), "run"}, args)
			if difference := firstDifference(got, want); difference != "" {
				t.Errorf("%s\n%s", strings.Join(flags, " "), difference)
			}
		})
	}
}

// TestRunsRepeat holds a program with one thread to the same output and log, times aside.
func TestRunsRepeat(t *testing.T) {
	t.Parallel()
	classes := classtest.Compile(t, "testdata/memory/Repeat.java")
	for flags, kinds := range map[string][]string{
		"-Xms4m -Xmx16m": {"Pause Young", "Pause Full"},
		"-Xms4m -Xmx24m -XX:+UseParallelGC -XX:ParallelGCThreads=1":                                 {"Pause Young", "Pause Full"},
		"-Xms8m -Xmx32m -XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:InitiatingHeapOccupancyPercent=10": {"Pause Remark", "(Mixed)"},
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			var runs [2][]string
			for i := range runs {
				output, log := runLogged(t, findJDK(t), []string{binary(), "run"}, append(strings.Fields(flags), "-cp", classes, "Repeat"))
				if !strings.Contains(log, kinds[0]) || !strings.Contains(log, kinds[1]) {
					t.Fatalf("the log lacks one of %q:\n%s", kinds, log)
				}
				// The background writes a cycle's last line when it gets there.
				runs[i] = slices.DeleteFunc(slices.Collect(strings.Lines(log+output)), func(line string) bool { return strings.Contains(line, "Concurrent Mark Cycle") })
			}
			if difference := firstDifference(runs[1], runs[0]); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// randomAllocations keeps eden and old over 3M, so that a JVM's start neither
// collects nor counts towards the size of its buffers.
func randomAllocations(r *rand.Rand) (flags, script []string) {
	initial := 20 + r.IntN(16)
	largest := pick(r, initial, initial+r.IntN(40))
	flags = []string{fmt.Sprintf("-Xms%dm", initial), fmt.Sprintf("-Xmx%dm", largest), "-XX:SoftRefLRUPolicyMSPerMB=0"}
	for _, choices := range [][]string{
		{fmt.Sprintf("-Xmn%dk", 7000+r.IntN(7000)), "-XX:NewRatio=1"},
		{fmt.Sprintf("-XX:SurvivorRatio=%d", 3+r.IntN(12))},
		{fmt.Sprintf("-XX:MaxTenuringThreshold=%d", pick(r, 0, 1, 2, 5, 16))},
		{fmt.Sprintf("-XX:TargetSurvivorRatio=%d", r.IntN(101))},
		{fmt.Sprintf("-XX:PretenureSizeThreshold=%d", 200_000+r.IntN(2<<20))},
		{fmt.Sprintf("-XX:MinHeapFreeRatio=%d", r.IntN(50))},
		{fmt.Sprintf("-XX:MaxHeapFreeRatio=%d", 50+r.IntN(51))},
		{fmt.Sprintf("-XX:MarkSweepDeadRatio=%d", r.IntN(30))},
		{fmt.Sprintf("-XX:MarkSweepAlwaysCompactCount=%d", pick(r, 1, 2, 8))},
		{"-XX:-ShrinkHeapInSteps", "-XX:MinHeapDeltaBytes=1m"},
		{"-XX:-UseTLAB", "-XX:-ResizeTLAB", "-XX:TLABSize=64k", "-XX:MinTLABSize=16k"},
	} {
		if r.IntN(3) == 0 {
			flags = append(flags, pick(r, choices...))
		}
	}
	const steps, slots = 120, 16
	kept := pick(r, 100<<10, 1<<20, 3<<20, 8<<20) // the most that a step adds to the live data
	var live [slots]int
	for range steps {
		kind := pick(r, stepGarbage, stepGarbage, stepGarbage, stepArray, stepArray, stepList, stepList, stepDrop, stepDrop)
		slot, total, bytes := r.IntN(slots), r.IntN(kept), 200<<r.IntN(10)+r.IntN(200)
		switch {
		case r.IntN(25) == 0:
			kind = stepCollect
		case r.IntN(40) == 0:
			kind, total, bytes = stepGarbage, 0, r.IntN(largest<<20)
		case kind == stepArray:
			bytes = total
		case kind == stepGarbage:
			total = r.IntN(6 << 20)
		}
		count, after := 1+total/(bytes+1), live
		switch kind {
		case stepArray:
			after[slot] = bytes
		case stepList:
			after[slot] += count * (bytes + 24)
		}
		// In a heap that is full to the brim, every small object would cost a full collection.
		if kind == stepDrop || sum(after[:]) > (largest<<20)*4/5-level {
			kind, after[slot] = stepDrop, 0
		}
		live = after
		for _, word := range []int{kind, slot, count, bytes} {
			script = append(script, strconv.Itoa(word))
		}
	}
	return flags, script
}

var (
	duration   = regexp.MustCompile(`(?m) [0-9.]+ms$`)
	collection = regexp.MustCompile(`^GC\((\d+)\)`)
)

// runLogged returns a program's output, and its log without the times.
func runLogged(t *testing.T, j jdk.JDK, vm, args []string) (output, log string) {
	t.Helper()
	const selection = "-Xlog:gc,gc+heap,gc+promotion,gc+age=trace:file=gc.log:none:filecount=0"
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, vm[0], slices.Concat(vm[1:], []string{selection}, args)...)
	cmd.Dir, cmd.Env = t.TempDir(), suite.Environment(j)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", vm[0], err, printed)
	}
	logged, err := os.ReadFile(filepath.Join(cmd.Dir, "gc.log"))
	if err != nil {
		t.Fatal(err)
	}
	return string(printed), duration.ReplaceAllString(string(logged), "")
}

// observe returns what Script logs once the heap is level, and then what it prints.
func observe(t *testing.T, j jdk.JDK, vm, args []string) (lines []string) {
	t.Helper()
	output, log := runLogged(t, j, vm, args)
	for line := range strings.Lines(log) {
		if match := collection.FindStringSubmatch(line); match != nil {
			if number, _ := strconv.Atoi(match[1]); number > levelled {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		t.Fatalf("%s logged no collection:\n%s", vm[0], log)
	}
	return slices.AppendSeq(lines, strings.Lines(output))
}

func firstDifference(got, want []string) string {
	if slices.Equal(got, want) {
		return ""
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	next := func(lines []string) string { return strings.Join(lines[i:min(i+3, len(lines))], "") }
	return fmt.Sprintf("after\n%sgot\n%swant\n%s", strings.Join(got[max(0, i-5):i], ""), next(got), next(want))
}
