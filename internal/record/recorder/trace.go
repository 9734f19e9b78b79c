package recorder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
)

// maxExamples bounds the lists of stale slots and the like.
const maxExamples = survey.MaxExamples

// largeHeap is the live size from which huge pages save a trace more than it costs to clear them.
const largeHeap = 64 << 20

// smallWalk is the most objects whose tables stay mapped between traces.
const smallWalk = 2 << 20

// A tracer is one read-only trace in progress.
type tracer struct {
	*Recorder
	*recording.Trace
	walk   *graph.Walk
	survey survey.Survey

	roots      []root // as in the survey, which adds some of its own
	stacks     []*stack
	frozen     frozenStacks
	unloadable classTable
	stale      map[slotAt]staleness
}

// untraced returns what is known without a trace.
func (r *Recorder) untraced(moment string) recording.Trace {
	return recording.Trace{
		Moment: moment, Collection: r.next, At: r.since(clock.Now()), Spaces: spaces(r.vm.Heap.Usage()), Areas: r.areas(), Untraced: true,
	}
}

// trace records what holds what. The world must be stopped.
func (r *Recorder) trace(moment string) {
	head := r.untraced(moment)
	head.Births, head.Running = r.births(), r.onRequest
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
	t := &tracer{Recorder: r, Trace: record, unloadable: classTable{}, stale: map[slotAt]staleness{}}
	t.frozen = frozenStacks{t: t, holders: map[*vm.ResumePoint][]graph.Field{}}
	t.survey = survey.Survey{
		Stacks:  &t.frozen,
		Subject: t, Heap: r.heap, Holders: r.holders, Trace: record, Direct: r.areas().Direct, Blocks: r.blocks.snapshot(), OnStale: t.noteStale,
	}
	return t
}

// reach walks all that a collection could keep. Unless it fails, the tracer must then be closed.
func (t *tracer) reach() bool {
	if t.walk, t.spareWalk = t.spareWalk, nil; t.walk != nil {
		t.walk.Restart(&t.survey)
	} else if walk, err := graph.New(t.heap, t.limit, &t.survey); err == nil {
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
	t.gatherRoots()
	t.survey.Reach(t.walk)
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
	t.survey.Complete(t.Moment != recording.AtCollection)
	t.Account, t.LiveOld = t.completed(t.Account), t.tallies(func(k census.Key) bool { return k&census.InOld != 0 }, t.survey.Live...)
	if t.findResurrected(); t.Moment == recording.AtEnd && !t.Running {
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

// completed adds to an account what only the VM knows.
func (r *Recorder) completed(a recording.Account) recording.Account {
	r.agents.Store(r.vm.AllocatedForAgents())
	if a.Allocated, a.ByAgents = r.allocated(), r.agents.Load(); a.Excesses != nil {
		a.Capacity = r.vm.Heap.Usage().Committed
	}
	return a
}

// noteStale keeps the slots that hold most.
func (t *tracer) noteStale(root int, held *census.Table) {
	x, retained := &t.roots[root], held.Total()
	if n := len(t.StaleSlots); n == maxExamples {
		if retained.Bytes <= t.StaleSlots[n-1].Retained.Bytes {
			return
		}
		t.StaleSlots = t.StaleSlots[:n-1]
	}
	m, s := x.frame.Method, t.staleness(x)
	t.StaleSlots = append(t.StaleSlots, recording.StaleSlot{
		Method: methodName(m), Index: x.slot, Name: s.name, Group: t.groupOf(x.Object), Retained: retained,
		Stored: t.site(t.SiteOf(m, s.stored)), Standing: t.site(t.SiteOf(m, x.frame.BCI)), Largest: t.survey.Largest(held, 1)[0],
	})
	slices.SortStableFunc(t.StaleSlots, func(a, b recording.StaleSlot) int { return cmp.Compare(b.Retained.Bytes, a.Retained.Bytes) })
}
