package recorder_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm"
	"github.com/tenure/tenure/internal/jvm/classtest"
	"github.com/tenure/tenure/internal/jvm/jit"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recorder"
	"github.com/tenure/tenure/internal/record/recording"
)

const source = "testdata/Shelf.java"

// collections notes the heap's use after each collection.
type collections []uint64

func (c *collections) Observe(e world.Event) {
	if ended, ok := e.(world.CollectionEnded); ok {
		for _, pool := range ended.After.Pools {
			*c = append(*c, pool.Used)
		}
	}
}

// flushes keeps what was written, and where each write ended.
type flushes struct {
	bytes.Buffer
	ends []int
}

func (f *flushes) Write(data []byte) (int, error) {
	f.ends = append(f.ends, f.Len()+len(data))
	return f.Buffer.Write(data)
}

// run runs Shelf, and records it if there is a writer.
func run(t *testing.T, classes, collector string, to io.Writer) (used collections) {
	cfg := vm.Config{JavaHome: classtest.Home(t), Heap: world.DefaultConfig(), Streams: vm.Streams{Stdout: os.Stdout, Stderr: os.Stderr}}
	cfg.Heap.Collector, cfg.Heap.InitialHeapSize, cfg.Heap.MaxHeapSize = collector, 12<<20, 12<<20
	cfg.Heap.Listeners, cfg.Hooks.Code.KeepsLocals = []world.Listener{&used}, recorder.KeepsLocals
	cfg.Library.Properties = []vm.Property{{Key: "java.class.path", Value: classes}}
	var r *recorder.Recorder
	if to != nil {
		r = recorder.New(recorder.Options{To: to, Program: recorder.Program{ClassPath: classes}, Warn: func(err error) { t.Error(err) }}, &cfg)
	}
	machine, err := jvm.New(cfg, jit.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if r != nil {
		r.Attach(machine)
	}
	status, err := machine.Run(func(th *vm.Thread) error { return th.CallMain(vm.Main{Mode: vm.LaunchClass, What: "Shelf"}) })
	if err = errors.Join(err, machine.Close()); status != 0 || err != nil {
		t.Fatalf("status %d: %v", status, err)
	}
	return used
}

// recorded is a recording of Shelf, read by the comments on its lines.
type recorded struct {
	*recording.Recording
	lines []string
}

func (r recorded) isLine(site int, comment string) bool {
	line := r.Sites[site].Line
	return line > 0 && strings.HasSuffix(r.lines[line-1], "// "+comment)
}

func (r recorded) count(tallies recording.Tallies, comment, class string) (sum recording.Amount) {
	for _, tally := range tallies {
		if g := r.Groups[tally.Group]; r.isLine(g.Site, comment) && g.Class == "Shelf$"+class {
			sum.Add(tally.Amount)
		}
	}
	return sum
}

func (r recorded) births() (born recording.Tallies) {
	for _, e := range r.Events {
		if e.Collection != nil {
			born = append(born, e.Collection.Born...)
		} else if e.Trace != nil {
			born = append(born, e.Trace.Born...)
		}
	}
	return born
}

func TestRecording(t *testing.T) {
	classes := classtest.Compile(t, source, "-g")
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	for _, collector := range core.Collectors() {
		t.Run(collector, func(t *testing.T) {
			var file flushes
			run(t, classes, collector, &file)
			whole, err := recording.Read(bytes.NewReader(file.Bytes()))
			if err != nil || whole.End == nil {
				t.Fatalf("the recording is not whole: %v", err)
			}
			r := recorded{whole, strings.Split(string(text), "\n")}
			t.Run("births are counted exactly", r.checkBirths)
			t.Run("the last trace tells strong from soft, and names the roots", r.checkLastTrace)
			t.Run("collections and errors have their lines", r.checkEvents)
			t.Run("each write leaves a recording", func(t *testing.T) {
				for _, end := range file.ends[:min(len(file.ends), 12)] {
					if _, err := recording.Read(bytes.NewReader(file.Bytes()[:end])); err != nil || file.Bytes()[end-1] != '\n' {
						t.Errorf("after %d bytes: %v", end, err)
					}
				}
			})
		})
	}
	t.Run("recording changes no collection", func(t *testing.T) {
		if plain, watched := run(t, classes, "", nil), run(t, classes, "", io.Discard); len(plain) == 0 || !slices.Equal(plain, watched) {
			t.Errorf("the pools held %v, and when recorded %v", plain, watched)
		}
	})
}

func (r recorded) checkBirths(t *testing.T) {
	born := r.births()
	if got, want := r.count(born, "dropped", "Dropped"), (recording.Amount{Objects: 400_000, Bytes: 400_000 * 40}); got != want {
		t.Errorf("Dropped: %v, want %v", got, want)
	}
	if got, want := r.count(born, "kept", "Kept"), (recording.Amount{Objects: 4000, Bytes: 4000 * 16}); got != want {
		t.Errorf("Kept: %v, want %v", got, want)
	}
}

func (r recorded) checkLastTrace(t *testing.T) {
	last := r.Events[len(r.Events)-1].Trace
	if last == nil || last.Moment != recording.AtEnd {
		t.Fatalf("the last event is %+v", r.Events[len(r.Events)-1])
	}
	got := []uint64{
		r.count(last.Live, "kept", "Kept").Objects, r.count(last.Live, "dropped", "Dropped").Objects,
		r.count(last.Live, "again", "Spare").Objects, r.count(last.Soft, "again", "Spare").Objects,
	}
	if want := []uint64{4000, 0, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("live Kept, live Dropped, live Spare and soft Spare are %v, want %v", got, want)
	}
	roots := map[string]string{}
	for _, p := range last.Paths {
		roots[r.Groups[p.Target()].Class] = p.Root
	}
	for class, want := range map[string]string{"Shelf$Kept": "static Shelf.kept", "Shelf$Local": "local `local` in Shelf.main"} {
		if roots[class] != want {
			t.Errorf("%s is held by %q, want %q", class, roots[class], want)
		}
	}
}

func (r recorded) checkEvents(t *testing.T) {
	explicit, refused, next := 0, 0, 0
	for _, e := range r.Events {
		if gc := e.Collection; gc != nil {
			if gc.ID != next {
				t.Errorf("GC(%d) comes in place of GC(%d)", gc.ID, next)
			}
			if next++; gc.Word == recording.Explicit && gc.Kind == recording.Full && r.isLine(gc.Site, "explicit") {
				explicit++
			}
		} else if o := e.OutOfMemory; o != nil && r.isLine(o.Site, "refused") && o.Area == recording.AreaHeap && o.Request.Length == 1<<24 {
			refused++
		}
	}
	if explicit != 1 || refused != 1 {
		t.Errorf("%d explicit collections and %d refused requests are on their lines, want one of each", explicit, refused)
	}
}
