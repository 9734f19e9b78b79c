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
	doubled bool // it gets twice the case's heap
}

// A group is one table's cases, and how they are run.
type group struct {
	name, title string
	has         func(*suite.Case) bool
	flags       []string // for every JVM
	collectors  []string // HotSpot's; with none, the yardstick is Tenure without the flags
	runs        int
	onRequest   bool // it runs only if it is named
}

func main() {
	binary := flag.String("tenure", "./tenure", "the `binary` to time")
	runs := flag.Int("runs", 3, "runs of each case; start-up gets five times as many")
	against := flag.String("against", "Serial", "HotSpot's `collectors`, such as Serial,Parallel,G1")
	only := flag.String("only", "", "one `group`: heap, latency, engine, interpreter, start, waits or native; or, only on request, apps, interpreted-apps, recording, tallies or collectors")
	flag.Parse()

	with := func(tag string) func(*suite.Case) bool { return func(c *suite.Case) bool { return c.Tagged(tag) } }
	collectors, serial := strings.Split(*against, ","), []string{"Serial"}
	isApp := func(c *suite.Case) bool { return strings.HasPrefix(c.Name, "apps/") }
	groups := slices.DeleteFunc([]group{
		{"heap", "The collector", with("heap"), nil, collectors, *runs, false},
		{"latency", "Stalls as the program sees them", with("latency"), nil, collectors, *runs, false},
		{"engine", "The compiler", with("engine"), nil, serial, *runs, false},
		{"interpreter", "The interpreter (-Xint on both)", with("engine"), []string{"-Xint"}, serial, *runs, false},
		{"start", "Start-up", func(c *suite.Case) bool { return c.Name == "lang/Hello" }, nil, serial, 5 * *runs, false},
		{"waits", "Short waits", with("waits"), nil, serial, *runs, false},
		{"native", "Calls of native code", with("native"), nil, serial, *runs, false},
		{"apps", "Real programs", isApp, nil, serial, *runs, true},
		{"interpreted-apps", "Real programs (-Xint on both)", isApp, []string{"-Xint"}, serial, *runs, true},
		{"recording", "Recording", with("heap"), []string{"-XX:Record=recording"}, nil, *runs, true},
		{"tallies", "Recording without traces", with("heap"), []string{"-XX:Record=recording", "-XX:-RecordTraces"}, nil, *runs, true},
		{name: "collectors", has: func(c *suite.Case) bool { return c.Tagged("heap") || c.Tagged("latency") }, runs: *runs, onRequest: true},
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
	classes, err := os.MkdirTemp("", "tenure-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(classes) }()
	if err := suite.Compile(j, cases, classes); err != nil {
		return err
	}
	fmt.Printf("Tenure against HotSpot %s on %d CPUs. Medians; a ratio below 1 favours Tenure.\n", j.Version, runtime.NumCPU())
	for _, g := range groups {
		if g.name == "collectors" {
			return compareCollectors(os.Stdout, suite.Runner{JDK: j, Classes: classes}, binary, cases, g.runs)
		}
		contenders := []contender{{name: "Tenure", vm: append([]string{binary, "run"}, g.flags...)}}
		for _, name := range g.collectors {
			contenders = append(contenders, contender{name: name, vm: append([]string{j.Tool("java"), "-XX:+Use" + name + "GC"}, g.flags...)})
		}
		yardsticks := g.collectors
		if yardsticks == nil {
			yardsticks, contenders = []string{"plain"}, append(contenders, contender{name: "plain", vm: []string{binary, "run"}})
		}
		fmt.Printf("\n%s (runs: %d)\n", g.title, g.runs)
		if g.name == "waits" || g.name == "native" {
			if err := compareTimings(os.Stdout, suite.Runner{JDK: j, Classes: classes}, tagged(cases, g.name)[0], contenders[0], contenders[1], g.runs); err != nil {
				return err
			}
			continue
		}
		t := newTable(os.Stdout, yardsticks)
		for _, c := range cases {
			if !g.has(c) {
				continue
			}
			medians, err := measure(suite.Runner{JDK: j, Classes: classes}, c, contenders, g.runs)
			if err != nil {
				return err
			}
			t.add(c.Name, medians[0], medians[1:])
		}
		t.finish()
	}
	return nil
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
