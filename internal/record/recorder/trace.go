package recorder

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// How much a trace lists.
const (
	maxPaths    = 400
	maxExamples = 8 // of stale slots, pinned keys and the like
)

// largeHeap is the live size from which huge pages save a trace more than it costs to clear them.
const largeHeap = 64 << 20

// smallWalk is the most objects whose tables stay mapped between traces.
const smallWalk = 2 << 20

// A tracer is one read-only trace in progress.
type tracer struct {
	*Recorder
	*recording.Trace
	walk *graph.Walk

	roots      []root
	stacks     []*stack
	unloadable classFacts
	stale      map[slotAt]staleness

	live       []*census.Table // of the strong holders
	shares     []graph.Share
	strongEnd  graph.Index // the objects below are strongly reachable
	references [object.Strengths][]graph.Index
	weakMaps

	scratch []graph.Index
	effort  int // spent on paths, in steps and slots
}

// untraced returns what is known without a trace.
func (r *Recorder) untraced(moment string) recording.Trace {
	return recording.Trace{
		Moment: moment, Collection: r.next, At: r.since(time.Now()), Spaces: spaces(r.vm.Heap.Usage()), Areas: r.areas(), Untraced: true,
	}
}

// trace records what holds what. The world must be stopped.
func (r *Recorder) trace(moment string) {
	head := r.untraced(moment)
	head.Births = r.births()
	if gc := r.current; gc != nil { // the trace comes first in the file, so it takes the collection's births too
		head.Born, head.BornOld, gc.Births = append(gc.Born, head.Born...), append(gc.BornOld, head.BornOld...), recording.Births{}
	}
	record := head
	if !r.options.TalliesOnly {
		record.Untraced = false
		if !r.newTracer(&record).run() {
			record = head
		}
		r.visited += r.lastVisited
		r.saw()
	}
	r.out.Add(recording.Record{Trace: &record})
}

func (r *Recorder) newTracer(record *recording.Trace) *tracer {
	return &tracer{
		Recorder: r, Trace: record, unloadable: newClassFacts(), stale: map[slotAt]staleness{},
		weakMaps: weakMaps{deferring: true},
	}
}

// reach walks all that a collection could keep. Unless it fails, the tracer must then be closed.
func (t *tracer) reach() bool {
	if t.walk, t.spareWalk = t.spareWalk, nil; t.walk != nil {
		t.walk.Restart(t)
	} else if walk, err := graph.New(t.heap, t.limit, t); err == nil {
		t.walk = walk
	} else {
		t.options.Warn(fmt.Errorf("no memory for a trace: %w", err))
		return false
	}
	if t.isLarge() {
		t.walk.PreferHugePages()
	}
	for _, e := range t.oldSpaces() {
		t.walk.AddOld(uintptr(e.Bottom), uintptr(e.Top))
	}
	t.walk.OnReference = t.onReference
	t.walk.Helpers = runtime.GOMAXPROCS(0) - 1
	t.gatherRoots()
	t.traceStrong()
	t.traceReferences()
	var reached recording.Amount
	for _, h := range t.walk.Holdings() {
		reached.Add(h.Contents.Total())
	}
	t.lastVisited = reached.Objects
	t.reached(reached.Bytes)
	return true
}

// isLarge guesses that a quarter of the heap's use is alive, if the last collection kept less.
func (t *tracer) isLarge() bool { return max(t.now.kept, t.vm.Heap.Usage().Used/4) >= largeHeap }

// close keeps a small walk's memory for the next.
func (t *tracer) close() {
	if t.walk.Len() > smallWalk || t.isLarge() || t.ended {
		t.walk.Close()
	} else {
		t.spareWalk = t.walk
	}
}

func (t *tracer) run() bool {
	if !t.reach() {
		return false
	}
	defer t.close()
	live := t.byGroup(nil, t.live...)
	t.Live, t.LiveOld = t.tallies(nil, t.live...), t.tallies(func(k census.Key) bool { return k&census.InOld != 0 }, t.live...)
	t.findPaths(live)
	t.Account = t.account(t.Moment != recording.AtCollection)
	if t.findResurrected(); t.Moment == recording.AtEnd {
		t.OutOfScope = t.endedScopes()
	}
	t.Roots, t.Threads = t.countRoots(), t.threads()
	dead := func(r object.Ref) bool { return !t.walk.Seen(r) }
	if t.Moment == recording.AtCollection {
		t.current.Frames = append(t.current.Frames, t.frame("marked", dead))
		if t.current.Kind == recording.Young && t.vm.Heap.DeadAreReadable() {
			t.findNepotism()
		}
	} else {
		t.Frame = new(t.frame(t.Moment, dead))
	}
	return true
}

func (t *tracer) addRoots(w wave) {
	for i := range t.roots {
		if t.roots[i].wave == w {
			t.addRoot(i)
		}
	}
}

func (t *tracer) addRoot(i int) {
	if x := &t.roots[i]; x.landmark {
		t.walk.Claim(x.object, i, t.holderOfRoot(x))
	} else if !t.walk.Seen(x.object) {
		t.walk.Root(x.object, i, t.holderOfRoot(x))
	}
}

// traceThreadLocals takes the values of the ThreadLocals in the program's statics,
// before the frames of a thread that is using its own could claim it.
func (t *tracer) traceThreadLocals() {
	for _, s := range t.stacks {
		table := t.field(t.field(s.object, library.ThreadLocals), library.ThreadLocalTable)
		if table == object.Null {
			continue
		}
		t.walk.Slots(table, func(_ uintptr, entry object.Ref) bool {
			key, value := t.field(entry, library.Referent), t.field(entry, library.WeakEntryValue)
			if key != object.Null && value != object.Null && t.walk.Seen(key) && t.isOwn(t.walk.HolderOf(key)) && t.walk.Reserve(value) {
				t.walk.Claim(value, len(t.roots), t.walk.HolderOf(key))
				t.roots = append(t.roots, root{object: value, kind: world.RootVM, wave: threadLocals, thread: s})
			}
			return true
		})
	}
	t.walk.Drain(nil)
}

// traceFrames takes the program's locals one by one, from each thread's outermost
// frame on. So an object has the same holder whatever calls are passing it along.
func (t *tracer) traceFrames() {
	for _, s := range t.stacks {
		for _, frame := range slices.Backward(s.frames) {
			for _, i := range frame {
				if t.roots[i].wave == ownFrames {
					t.addRoot(i)
					t.walk.Drain(nil)
				}
			}
		}
	}
}

func (t *tracer) traceStrong() {
	for i := range t.roots {
		if x := &t.roots[i]; x.landmark {
			x.landmark = t.walk.Reserve(x.object)
		}
	}
	t.addRoots(ownStatics)
	t.walk.Drain(nil)
	t.traceThreadLocals()
	t.traceFrames()
	t.addRoots(otherRoots)
	t.walk.Drain(nil)
	t.traceWeakMaps()
	for i := range t.roots {
		if x := &t.roots[i]; x.wave == staleSlots && !t.walk.Seen(x.object) {
			held := new(census.Table)
			t.addRoot(i)
			t.walk.Drain(held)
			t.noteStale(x, held)
		}
	}
	t.traceWeakMaps()
	t.strongEnd, t.deferring, t.shares = t.walk.Len(), false, t.walk.Shares()
	for _, h := range t.walk.Holdings() {
		t.live = append(t.live, &h.Contents)
	}
}

// noteStale keeps the slots that hold most.
func (t *tracer) noteStale(x *root, held *census.Table) {
	retained := held.Total()
	if n := len(t.StaleSlots); n == maxExamples {
		if retained.Bytes <= t.StaleSlots[n-1].Retained.Bytes {
			return
		}
		t.StaleSlots = t.StaleSlots[:n-1]
	}
	m, s := x.frame.Method, t.staleness(x)
	t.StaleSlots = append(t.StaleSlots, recording.StaleSlot{
		Method: methodName(m), Index: x.slot, Name: s.name, Group: t.groupOf(x.object), Retained: retained,
		Stored: t.site(t.SiteOf(m, s.stored)), Standing: t.site(t.SiteOf(m, x.frame.BCI)), Largest: t.held(t.byGroup(nil, held)[0]),
	})
	slices.SortStableFunc(t.StaleSlots, func(a, b recording.StaleSlot) int { return cmp.Compare(b.Retained.Bytes, a.Retained.Bytes) })
}

// findPaths takes the program's largest groups and its loaders. Long lists and
// arrays make paths dear, so it stops once they have cost as much as the trace.
func (t *tracer) findPaths(live []grouped) {
	budget := t.effort + 4*int(t.walk.Len())
	for _, g := range live {
		r := t.walk.Object(g.example)
		own, loader := t.heap.KeyOf(r).Site() != 0, g.Objects > 1 && t.classOf(r).Extends("java/lang/ClassLoader")
		if loader || own && len(t.Paths) < maxPaths && (t.effort < budget || len(t.Paths) < maxExamples) {
			t.Paths = append(t.Paths, t.pathTo(g.example))
		}
	}
}
