package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/core"
)

// hoardFacts is what DumpFacts says of Hoard. All but the first path is the same for HotSpot's dump.
const hoardFacts = `nodes 1000 of 24 from 999
values -2199023255552 true -3 -300 1.5 -2.25 27721 77 Hoard$Box
retained Hoard$Node 144000
retained Hoard$Shelf 3200152
retained Hoard$Held 20032
path static Hoard.shelf Hoard$Shelf.box Hoard$Box.gem Hoard$Gem
path local in Hoard.main Hoard$Held`

// TestHeapDumps has VisualVM's heap library read a dump of each origin.
func TestHeapDumps(t *testing.T) {
	t.Parallel()
	w, library := newDumpWorkshop(t)
	dir := t.TempDir()
	tenure := func(status int, args ...string) string {
		cmd := w.command(t, binary(), args...)
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "CLASSPATH="+w.classes)
		text, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status {
			t.Fatalf("%q: %v\n%s", args, err, text)
		}
		return string(text)
	}
	const once = `\Ajava.lang.OutOfMemoryError: Java heap space\nDumping heap to %s \.\.\.\nHeap dump file created \[\d+ bytes in [\d.]+ secs\]\n%s\n\z`
	for _, collector := range core.Collectors() {
		text := tenure(0, "run", "-Xmx16m", "-XX:Collector="+collector, "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath="+collector+".hprof", "Hoard")
		wantText(t, text, fmt.Sprintf(once, collector+".hprof", "caught\ncaught\n5000"))

		// The dumps around the last collection, when the heap is full.
		around := t.TempDir()
		tenure(3, "run", "-Xms16m", "-Xmx16m", "-XX:Collector="+collector, "-XX:+HeapDumpBeforeFullGC", "-XX:+HeapDumpAfterFullGC", "-XX:HeapDumpPath="+around,
			"-XX:+ExitOnOutOfMemoryError", "Hoard")
		made, _ := filepath.Glob(filepath.Join(around, "*.hprof.*"))
		for i, name := range []string{"after", "before"} {
			last, _ := filepath.Glob(filepath.Join(around, fmt.Sprintf("*.hprof.%d", len(made)-i)))
			if len(last) != 1 || os.Rename(last[0], filepath.Join(dir, collector+"-"+name+".hprof")) != nil {
				t.Fatalf("%s: no dump %s the last full collection among %q", collector, name, made)
			}
		}
	}
	wantText(t, tenure(3, "run", "-Xmx16m", "-Xcomp", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath="+dir, "-XX:+ExitOnOutOfMemoryError", "Hoard"),
		fmt.Sprintf(once, `/.*/java_pid\d+\.hprof`, "Terminating due to .*"))
	wantText(t, tenure(0, "run", "-XX:Record=run.tenure", "Hoard", "bean.hprof"), `\Ajava.io.IOException: File exists\n5000\n\z`)

	dumps, _ := filepath.Glob(filepath.Join(dir, "*.hprof"))
	facts := strings.Split(strings.TrimSpace(w.tool(t, "java", append([]string{"-cp", w.classes + ":" + library, "DumpFacts"}, dumps...)...)), "\n\n")
	if want := 3*len(core.Collectors()) + 2; len(facts) != want {
		t.Fatalf("got the facts of %d dumps, want %d: %q", len(facts), want, facts)
	}
	for i, dump := range dumps {
		if wantPrivate(t, dump); facts[i] != hoardFacts {
			t.Errorf("%s:\n%s\nwant:\n%s", filepath.Base(dump), facts[i], hoardFacts)
		}
	}

	// Tenure's own account must be the same.
	for _, target := range []string{"Gem", "Held"} {
		held := wantText(t, tenure(0, "why", "run.tenure", target), `held by:\s+(.*)`)[1]
		held = strings.NewReplacer(" →", "", " `held`", "").Replace(held)
		if !strings.Contains(strings.ReplaceAll(hoardFacts, "Hoard$", ""), "path "+held+" "+target) {
			t.Errorf("tenure why has another path to %s: %s", target, held)
		}
	}
	tenure(0, "report", "--json", "run.json", "run.tenure")
	var r report.Report
	if data, err := os.ReadFile(filepath.Join(dir, "run.json")); err != nil || json.Unmarshal(data, &r) != nil {
		t.Fatalf("no report: %v", err)
	}
	retained := map[string]uint64{}
	for _, h := range r.Holders {
		class := map[string]string{"Hoard.head": "Node", "Hoard.shelf": "Shelf", "Shelf": "Shelf", "Box": "Shelf", "Held": "Held", "local `held` in Hoard.main": "Held"}
		owner, _, _ := strings.Cut(h.Name, ".")
		retained[cmp.Or(class[h.Name], class[owner])] += h.Now
	}
	for _, class := range []string{"Node", "Shelf", "Held"} {
		if fact := fmt.Sprintf("retained Hoard$%s %d\n", class, retained[class]); !strings.Contains(hoardFacts, fact) {
			t.Errorf("the report has another size: %s", fact)
		}
	}
}

// newDumpWorkshop compiles the program to dump, and the one that reads it with VisualVM's heap library.
func newDumpWorkshop(t *testing.T) (workshop, string) {
	t.Helper()
	library := os.Getenv("HEAP_LIBRARY")
	if library == "" {
		t.Skip("set HEAP_LIBRARY to what scripts/need heap-library prints, as make test does")
	}
	return newWorkshop(t, "-cp", library, "testdata/programs/tools/Hoard.java", "testdata/programs/tools/DumpFacts.java"), library
}
