package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/input"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/suite"
)

// reportOn returns what tenure report --json says of a file.
func reportOn(t *testing.T, file string) *report.Report {
	t.Helper()
	succeed(t, "report", "--json", file+".json", file)
	data, err := os.ReadFile(file + ".json")
	r := new(report.Report)
	if err != nil || json.Unmarshal(data, r) != nil {
		t.Fatalf("no report: %v", err)
	}
	return r
}

// unnamed matches what a dump cannot say of a holder: which local of a method it is, and which call made a JNI reference.
var unnamed = regexp.MustCompile("^(a local \\S+|(out-of-scope )?local `.*`|slot \\d+|an operand) in | at \\S+:\\d+$")

// blame returns the first holder of the out-of-memory finding, and the findings that a dump can show.
func blame(r *report.Report) (holder string, words []string) {
	for _, n := range r.Notes {
		if n.Word == report.OutOfMemory {
			holder = unnamed.ReplaceAllString(append(n.Holders, r.Holders[0].Name)[0], "") // under Epsilon it blames the garbage
			if strings.Contains(holder, "JNI global") {
				holder, _, _ = strings.Cut(holder, " made by")
			}
		}
		if slices.Contains([]string{report.OutOfMemory, report.LoaderLeak, report.WeakKeyPinned, report.FinalizerBacklog}, n.Word) {
			words = append(words, n.Word)
		}
	}
	return holder, words
}

// TestDumpsNameTheSameHolders runs each case that fills the heap on java, with a dump, and on Tenure, with a dump and a recording.
func TestDumpsNameTheSameHolders(t *testing.T) {
	t.Parallel()
	cases, err := suite.Load(testdata, "explain/*", "policies/*")
	if err != nil {
		t.Fatal(err)
	}
	runner := suite.Runner{JDK: findJDK(t), Classes: t.TempDir()}
	// These run out of another memory, or only on a collector that leaves gaps.
	others := []string{"explain/ClassPerCall", "explain/DirectHoard", "explain/DirectRequestCompiled", "explain/ScatteredPins"}
	cases = slices.DeleteFunc(cases, func(c *suite.Case) bool {
		says, _ := c.Claims()
		fails := slices.Contains(slices.Concat(says...), report.OutOfMemory) || c.Name == "policies/EpsilonNeverCollects"
		return !fails || slices.Contains(others, c.Name) || !c.RunsOn(runner.JDK)
	})
	if err := suite.Compile(runner.JDK, cases, runner.Classes); err != nil || len(cases) < 8 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			recorded, theirs, ours := filepath.Join(dir, "run.tenure"), filepath.Join(dir, "java.hprof"), filepath.Join(dir, "tenure.hprof")
			java := []string{runner.JDK.Tool("java")}
			if strings.HasPrefix(c.Name, "explain/") { // the others choose a collector
				java = append(java, "-XX:+UseSerialGC")
			}
			for file, vm := range map[string][]string{theirs: java, ours: {binary(), "run", "-XX:Record=" + recorded}} {
				if _, err := runner.Run(t.Context(), c, append(vm, "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath="+file), ""); err != nil {
					t.Fatal(err)
				}
			}
			dump, err := input.Read([]string{theirs}, input.Options{})
			if err != nil {
				t.Fatal(err)
			}
			checkInChinese(t, dump)
			want, wantWords := blame(reportOn(t, recorded))
			for _, file := range []string{theirs, ours} {
				if got, words := blame(reportOn(t, file)); want == "" || got != want || !slices.Equal(words, wantWords) {
					t.Errorf("%s has %q with %q, and the recording %q with %q", filepath.Base(file), got, words, want, wantWords)
				}
			}
		})
	}
}

var histogramRow = regexp.MustCompile(`(?m)^ *\d+: +(\d+) +(\d+) +(\[*)(\S+)`)

// TestDumpSizes holds the size of each class's objects to the histogram of the VM that wrote the dump.
func TestDumpSizes(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "testdata/programs/tools/Menagerie.java")
	layouts := []string{"-XX:+UseCompressedOops", "-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers"}
	if strings.HasPrefix(w.jdk.Version, "25") {
		layouts = append(layouts, "-XX:+UseCompactObjectHeaders")
	}
	primitives := map[string]string{"F": "float", "D": "double", "Z": "boolean"}
	for _, layout := range layouts {
		file := filepath.Join(t.TempDir(), "heap.hprof")
		histogram := w.tool(t, "java", layout, "-cp", w.classes, "Menagerie", file)
		found, compared := map[string]recording.Amount{}, 0
		for _, g := range reportOn(t, file).Groups {
			found[g.Class] = g.Total()
		}
		for _, row := range histogramRow.FindAllStringSubmatch(histogram, -1) {
			objects, _ := strconv.ParseUint(row[1], 10, 64)
			bytes, _ := strconv.ParseUint(row[2], 10, 64)
			class, slack := row[4], uint64(0)
			if row[3] != "" { // other arrays come and go between the two
				if class = strings.Trim(class, "L;"); primitives[class] == "" && !strings.HasPrefix(class, "Menagerie") {
					continue
				}
				class = cmp.Or(primitives[class], class) + strings.Repeat("[]", len(row[3]))
			} else if class == "java.lang.Class" { // as classes do
				slack = bytes / 50
			}
			if got := found[class]; got.Objects > 0 {
				compared++
				if scaled := got.Bytes * objects / got.Objects; max(scaled, bytes)-min(scaled, bytes) > slack {
					t.Errorf("%s: %d × %s take %d bytes, and in the histogram %d take %d", layout, got.Objects, class, got.Bytes, objects, bytes)
				}
			} else if strings.HasPrefix(class, "Menagerie") && !strings.Contains(class, "$$") {
				t.Errorf("%s: the dump has no %s", layout, class)
			}
		}
		if compared < 300 {
			t.Errorf("%s: only %d classes were compared", layout, compared)
		}
	}
}

// TestDumpRetainsAsVisualVM holds the tree to an independent reader's dominators.
func TestDumpRetainsAsVisualVM(t *testing.T) {
	t.Parallel()
	w, library := newDumpWorkshop(t)
	// Only with compressed references: without them, VisualVM's sizes are not the histogram's.
	file := filepath.Join(t.TempDir(), "heap.hprof")
	w.tool(t, "java", "-Xmx1g", "-cp", w.classes, "Hoard", file)
	facts, tree := w.tool(t, "java", "-cp", w.classes+":"+library, "DumpFacts", file), reportOn(t, file).Tree
	for class, holder := range map[string]string{"Node": "Hoard.head", "Shelf": "Hoard.shelf", "Held": "a local Hoard$Held in Hoard.main"} {
		i := slices.IndexFunc(tree, func(b report.Branch) bool { return b.Name == holder })
		if i < 0 || !strings.Contains(facts, fmt.Sprintf("retained Hoard$%s %d\n", class, tree[i].Bytes)) {
			t.Errorf("%s is %+v, and VisualVM says\n%s", holder, tree[max(i, 0)].Amount, facts)
		}
	}
}

func TestDumpAndDiffPages(t *testing.T) {
	t.Parallel()
	w, dir := newWorkshop(t, "testdata/programs/tools/Hoard.java"), t.TempDir()
	dump, small, large := filepath.Join(dir, "heap.hprof"), filepath.Join(dir, "small.tenure"), filepath.Join(dir, "large.tenure")
	w.tool(t, "java", "-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath="+dump, "-cp", w.classes, "Hoard")
	succeed(t, "run", "-Xmx32m", "-XX:Record="+small, "-cp", w.classes, "Hoard", filepath.Join(dir, "own.hprof"))
	succeed(t, "run", "-Xmx16m", "-XX:Record="+large, "-cp", w.classes, "Hoard")
	inBrowsers(t, pageCase{"shows a dump", func(b browser) {
		b.open(pageOf(b.t, "report", dump))
		b.shows(".alert", "ran out of memory in Hoard.exhaust")
		b.shows("#holders-card", "a local Object[] in Hoard.exhaust")
		b.shows("#paths svg", "static Hoard.shelf")
		b.shows("#tree-card details[open]", "Shelf.large")
		b.shows("#classes-card", "Hoard$Node")
		b.shows("#threads-card details[open]", "Hoard.main")
		b.await(`document.getElementById("stage").hidden + " " + /allocated|peak|trend/.test(document.querySelector("main").innerText)`, "true false")
		b.fitsAPhone()
	}}, pageCase{"shows a diff", func(b browser) {
		b.open(pageOf(b.t, "diff", small, large))
		b.shows("#findings-card", "out-of-memory")
		b.shows("[aria-label=Lines]", "Hoard.java:")
		b.await(`document.querySelectorAll(".timeline > svg").length`, "2")
		b.fitsAPhone()
	}}, pageCase{"shows both in Chinese", func(b browser) {
		for _, file := range []string{pageOf(b.t, "report", "--lang=zh", dump), pageOf(b.t, "diff", "--lang=zh", small, large)} {
			b.open(file)
			wantChinese(b.t, "the page", b.eval(`document.querySelector("main").innerText`))
		}
	}})
}
