// Bench times the cases of testdata on Tenure and on HotSpot, and prints the
// figures side by side. The JVMs take turns, each run's output is checked, and a
// figure is the median of the runs. `make bench` runs it from the project's root.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/launch/jdk"
	"github.com/tenure/tenure/internal/suite"
)

// A contender is a JVM's command line.
type contender struct {
	name    string
	vm      []string
	ours    bool // of a yardstick, whose vm is only options: they are for Tenure, and replace the group's
	doubled bool // it gets twice the case's heap
}

// A group is one table's cases, and how they are run.
type group struct {
	name, title string
	has         func(*suite.Case) bool
	flags       []string // for every JVM
	yardsticks  []contender
	runs        int
	onRequest   bool // it runs only if it is named
	print       func(bench, group) error
}

// A bench is what every group is run with.
type bench struct {
	suite.Runner
	binary string
	cases  []*suite.Case
}

func main() {
	binary := flag.String("tenure", "./tenure", "the `binary` to time")
	runs := flag.Int("runs", 3, "runs of each case; start-up gets five times as many")
	against := flag.String("against", "Serial", "HotSpot's `collectors`, such as Serial,Parallel,G1")
	only := flag.String("only", "", "one `group`: heap, latency, engine, interpreter, start, waits or native; or, only on request, virtual, G1, Parallel, workers, kernels, apps, recording, tallies, collectors or dumps")
	kernels := flag.String("kernels", "*", "the `pattern` of the kernels to time, such as Everyday.*Loops")
	flag.Parse()

	with := func(tag string) func(*suite.Case) bool { return func(c *suite.Case) bool { return c.Tagged(tag) } }
	isApp := func(c *suite.Case) bool { return strings.HasPrefix(c.Name, "apps/") }
	none := func(*suite.Case) bool { return false }
	hotSpot := func(names ...string) (list []contender) {
		for _, name := range names {
			list = append(list, contender{name: name, vm: []string{"-XX:+Use" + name + "GC"}})
		}
		return list
	}
	collectors, serial := hotSpot(strings.Split(*against, ",")...), hotSpot("Serial")
	oneWorker := []contender{{name: "one worker", vm: []string{"-XX:+UseParallelGC", "-XX:ParallelGCThreads=1"}, ours: true}}
	plain := []contender{{name: "plain", ours: true}}
	groups := slices.DeleteFunc([]group{
		{"heap", "The collector", with("heap"), nil, collectors, *runs, false, bench.table},
		{"latency", "Stalls as the program sees them", with("latency"), nil, collectors, *runs, false, bench.table},
		{"engine", "The compiler", with("engine"), nil, serial, *runs, false, bench.table},
		{"interpreter", "The interpreter (-Xint on both)", with("engine"), []string{"-Xint"}, serial, *runs, false, bench.table},
		{"start", "Start-up", func(c *suite.Case) bool { return c.Name == "lang/Hello" }, nil, serial, 5 * *runs, false, bench.table},
		{"waits", "Short waits", with("waits"), nil, serial, *runs, false, bench.timings},
		{"native", "Calls of native code", with("native"), nil, serial, *runs, false, bench.timings},
		{"virtual", "Virtual threads, on JDK 21 or later", with("virtual"), nil, serial, *runs, true, bench.table},
		{"G1", "G1 on both", with("heap"), []string{"-XX:+UseG1GC"}, hotSpot("G1"), *runs, true, bench.table},
		{"Parallel", "Parallel on both", with("heap"), []string{"-XX:+UseParallelGC"}, hotSpot("Parallel"), *runs, true, bench.table},
		{"workers", "Parallel with every processor", with("heap"), []string{"-XX:+UseParallelGC"}, oneWorker, *runs, true, bench.table},
		{"kernels", "Kernels at their peak", none, nil, serial, 1, true, func(b bench, g group) error { return b.kernels(g, *kernels) }},
		{"apps", "Real programs", isApp, nil, serial, *runs, true, bench.table},
		{"recording", "Recording", with("heap"), []string{"-XX:Record=recording"}, plain, *runs, true, bench.table},
		{"tallies", "Recording without traces", with("heap"), []string{"-XX:Record=recording", "-XX:-RecordTraces"}, plain, *runs, true, bench.table},
		{"collectors", "Tenure's collectors", func(c *suite.Case) bool { return c.Tagged("heap") || c.Tagged("latency") }, nil, nil, *runs, true, bench.collectors},
		{"dumps", "Reading HotSpot's heap dumps", with("dump"), nil, nil, *runs, true, bench.dumps},
	}, func(g group) bool { return g.name != *only && (*only != "" || g.onRequest) })
	if len(groups) == 0 || *runs < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*binary, groups); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(binary string, groups []group) error {
	j, err := jdk.Find()
	if err != nil {
		return err
	}
	if binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	cases, err := suite.Load("testdata", "bench/*", "lang/Hello", "apps/*")
	if err != nil {
		return err
	}
	// The apps' jars need not be installed, and the class bench/Cache would hide a library's from them.
	cases = slices.DeleteFunc(cases, func(c *suite.Case) bool {
		return !slices.ContainsFunc(groups, func(g group) bool { return g.has(c) })
	})
	if i := slices.IndexFunc(cases, func(c *suite.Case) bool { return !c.RunsOn(j) }); i >= 0 {
		return fmt.Errorf("%s does not run on JDK %d", cases[i].Name, j.Feature)
	}
	classes, err := os.MkdirTemp("", "tenure-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(classes) }()
	if len(cases) > 0 {
		if err := suite.Compile(j, cases, classes); err != nil {
			return err
		}
	}
	fmt.Printf("Tenure against HotSpot %s on %d CPUs. Medians; a ratio below 1 favours Tenure.\n", j.Version, runtime.NumCPU())
	for _, g := range groups {
		fmt.Printf("\n%s (runs: %d)\n", g.title, g.runs)
		own := slices.DeleteFunc(slices.Clone(cases), func(c *suite.Case) bool { return !g.has(c) })
		if err := g.print(bench{suite.Runner{JDK: j, Classes: classes}, binary, own}, g); err != nil {
			return err
		}
	}
	return nil
}

// contenders returns Tenure, and then the yardsticks.
func (b bench) contenders(g group) []contender {
	all := []contender{{name: "Tenure", vm: append([]string{b.binary, "run"}, g.flags...)}}
	for _, y := range g.yardsticks {
		if y.ours {
			y.vm = append([]string{b.binary, "run"}, y.vm...)
		} else {
			y.vm = slices.Concat([]string{b.JDK.Tool("java")}, y.vm, g.flags)
		}
		all = append(all, y)
	}
	return all
}

func (b bench) table(g group) error {
	var names []string
	for _, y := range g.yardsticks {
		names = append(names, y.name)
	}
	t := newTable(os.Stdout, names)
	for _, c := range b.cases {
		medians, err := measure(b.Runner, c, b.contenders(g), g.runs)
		if err != nil {
			return err
		}
		t.add(c.Name, medians[0], medians[1:])
	}
	t.finish()
	return nil
}

func (b bench) timings(g group) error {
	both := b.contenders(g)
	return compareTimings(os.Stdout, b.Runner, b.cases[0], both[0], both[1], g.runs)
}

func (b bench) collectors(g group) error {
	return compareCollectors(os.Stdout, b.Runner, b.binary, b.cases, g.runs)
}

// measure returns each contender's median figures for a case.
func measure(runner suite.Runner, c *suite.Case, contenders []contender, runs int) ([]figures, error) {
	samples := make([][]figures, len(contenders))
	for range runs {
		for i, who := range contenders {
			sized := c
			if who.doubled {
				sized = c.InHeap(2 * c.HeapMegabytes())
			}
			result, err := runner.Run(context.Background(), sized, who.vm, "gc")
			if err == nil {
				err = c.Check(result)
			}
			if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", c.Name, who.name, err)
			}
			samples[i] = append(samples[i], figuresOf(result))
		}
	}
	var medians []figures
	for _, s := range samples {
		medians = append(medians, median(s))
	}
	return medians, nil
}
