// Package recorder watches a VM and writes its recording.
//
// Births are counted by the allocations themselves, for each mutator, and survivors
// from the runs that the collector says it kept, so the tallies are exact and no
// tracer has a hook in its loops. What holds an object comes from a read-only
// trace, at some collections, at an OutOfMemoryError, at the end, and whenever the
// heap's own figures say that something has changed.
//
// Invariants:
//
//  1. Nothing here allocates in the Java heap or changes it, and nothing but the
//     times that it writes depends on the clock.
//  2. A table's type ids become names before a class can next be unloaded.
//  3. The file is written after each collection and trace, so a killed program
//     leaves all that came before.
package recorder

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
)

// Options describe a recording.
type Options struct {
	To      io.Writer
	Start   recording.Start // the recorder adds what it knows of the heap
	Program Program
	// TalliesOnly leaves out the traces, and so every path and most findings.
	TalliesOnly bool
	// Warn is told of the first failure to write, after which nothing more is
	// written, and of each trace that there is no memory for.
	Warn func(error)
	// Brake may be nil.
	Brake Brake
}

// A Recorder records one VM.
type Recorder struct {
	siteTable
	program  Program
	folders  []string // of the class path
	mainJar  atomic.Pointer[string]
	realJars sync.Map // by origin

	vm        *vm.VM
	heap      census.Heap
	limit     uintptr // the heap's end
	canvas    *census.Canvas
	nurseries [nurseries]nursery
	blocks    unsafeBlocks

	mu           sync.Mutex // guards the rest
	options      Options
	out          *recording.Writer
	failed       bool
	siteNumbers  map[uint32]int
	groupNumbers map[groupKey]int
	// lastingGroups is a quicker way to those whose type is never unloaded.
	lastingGroups map[census.Key]int
	holders       *survey.Holders
	scopes        map[graph.Field]scope // of the holders that are locals
	permanent     classTable
	tallying
	schedule
	looking
	onRequest  bool // the trace in progress was asked for
	spareWalk  *graph.Walk
	current    *recording.Collection // nil between collections
	next       int                   // the number of the next one
	figures    map[string]uint64     // that the collector has given for it
	refused    world.Request         // the last one that the heap could not meet
	fragmented world.Fragmented      // why, if that was so
	spans      [][2]time.Time        // of recording, since the last pause ended
}

// New returns a recorder that has added itself to a configuration. It must be
// attached to the VM that is made from that.
func New(o Options, cfg *vm.Config) *Recorder {
	r := &Recorder{
		options: o, program: o.Program, out: recording.NewWriter(o.To),
		siteNumbers: map[uint32]int{}, groupNumbers: map[groupKey]int{}, figures: map[string]uint64{},
	}
	r.sites, r.numbers = make([]recording.Site, 1), map[recording.Site]uint32{}
	r.holders, r.permanent = survey.NewHolders(func(h *recording.Holder) { r.out.Add(recording.Record{Holder: h}) }), classTable{}
	r.scopes, r.lastingGroups = map[graph.Field]scope{}, map[census.Key]int{}
	r.young.Ages, r.promoted.Ages = true, true
	r.findProgram()
	cfg.Hooks.Code.Sites, cfg.Hooks.Observer, cfg.Hooks.Escapes, cfg.Heap.Watcher = r, r, r, r
	cfg.Heap.Listeners = append(cfg.Heap.Listeners, r)
	return r
}

// Attach starts the recording of a VM that has not run yet.
func (r *Recorder) Attach(machine *vm.VM) {
	r.vm, r.heap = machine, census.NewHeap(machine.Heap.Memory(), machine.Heap.Types())
	r.limit = machine.Heap.Limit()
	r.canvas = census.NewCanvas(r.limit)
	start := r.options.Start
	start.Collector, start.MaxHeap = machine.Heap.Config().Collector, machine.Heap.Config().MaxHeapSize
	start.RegionSize = machine.Heap.RegionSize()
	for _, pool := range machine.Heap.Usage().Pools {
		start.Spaces = append(start.Spaces, pool.Role.String())
	}
	r.out.Add(recording.Record{Start: &start})
	r.site(0)
	r.flush()
}

func (r *Recorder) flush() {
	if err := r.out.Flush(); err != nil {
		r.fail(err)
	}
}

func (r *Recorder) fail(err error) {
	if !r.failed {
		r.failed = true
		r.options.Warn(err)
	}
}

func (r *Recorder) since(t time.Time) time.Duration { return t.Sub(r.vm.Started) }

// work locks the recorder, and returns the function that unlocks it and notes
// the time, which is no part of a pause.
func (r *Recorder) work() func() {
	r.mu.Lock()
	start := clock.Now()
	return func() {
		r.spans = append(r.spans, [2]time.Time{start, clock.Now()})
		r.mu.Unlock()
	}
}

// Spent implements world.Watcher.
func (r *Recorder) Spent(from, to time.Time) (spent time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	later := r.spans[:0]
	for _, span := range r.spans {
		if !span[0].Before(to) {
			later = append(later, span)
		} else if !span[0].Before(from) {
			spent += span[1].Sub(span[0])
		}
	}
	r.spans = later
	return spent
}

// KeepsLocals is the policy for [ir.Hooks]: the last trace shows what the locals of
// main hold. A run that is not recorded needs it too, to have the same collections.
func KeepsLocals(m *class.Method) bool { return m.Name == "main" && !m.Class.Privileged }

// LastFrameEnding implements vm.Observer. If other threads carry the program on
// after main, its end comes later.
func (r *Recorder) LastFrameEnding() {
	defer r.work()()
	if r.busyThreads() == 1 {
		r.traceEnd()
	}
}

func (r *Recorder) busyThreads() (n int) {
	for _, t := range r.vm.Threads() {
		if !t.Daemon {
			n++
		}
	}
	return n
}

// isOver reports whether the program's end has been traced. What daemons and the
// library do after that must not call for another trace, which would lack main's
// locals. Only a new thread that is no daemon carries the program on.
func (r *Recorder) isOver() bool {
	if r.ended && !r.exiting && r.busyThreads() > 1 {
		r.ended = false
	}
	return r.ended
}

func (r *Recorder) traceEnd() {
	r.ended = true
	r.trace(recording.AtEnd)
	r.flush()
}

// ShuttingDown implements vm.Observer. The program's end is before its shutdown
// hooks, which may let go of all that it held.
func (r *Recorder) ShuttingDown() {
	defer r.work()()
	if !r.isOver() {
		r.traceEnd()
	}
	r.exiting = true
}

// Halting implements vm.Observer.
func (r *Recorder) Halting(status int) {
	defer r.work()()
	if !r.isOver() {
		r.traceEnd()
	}
	r.out.Add(recording.Record{End: &recording.End{At: r.since(clock.Now()), Status: status}})
	r.flush()
	if r.spareWalk != nil {
		r.spareWalk.Close()
		r.spareWalk = nil
	}
	r.out = recording.NewWriter(io.Discard) // a daemon thread may collect before it notices
}
