// Package survey says what holds the objects of a heap: the account by holder, the
// paths, and the evidence for findings. The heap is a stopped VM's or the image of a
// dump, and a [Subject] names what is in it.
//
// Roots are traced in waves, each to the end before the next. The program's statics
// come first and its locals next, so paths start in the program where they can. The
// values of weak maps wait for their keys. Soft and final references come last, and
// so hold only what nothing else does.
//
// Invariants:
//
//  1. Nothing here changes the heap.
//  2. No value of a field and no content of an array leaves this package, but through [Survey.Quote].
//  3. No field is trusted to lead to the class that the JDK declares: a dump may be damaged.
package survey

import (
	"runtime"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// How much a trace lists.
const (
	maxPaths    = 400
	MaxExamples = 8 // of pinned keys, stale slots and the like
)

// A Subject knows what a heap's memory does not tell.
type Subject interface {
	Class(id object.TypeID) *Class
	// Mirrored returns the class whose statics are in an object's tail.
	Mirrored(mirror object.Ref) *Class
	// Site and Group return the recording's numbers, and define them at first use.
	Site(n uint32) int
	Group(k census.Key) int

	// Content returns bytes that are equal for equal arrays of primitives of one type.
	Content(array object.Ref) []byte
	// IsBlank is what [Blankness] says of such an array.
	IsBlank(array object.Ref) bool

	// Origin names a root that is a frame's, native code's or the VM's, or returns "".
	Origin(root int) string
	// OwnHolder returns the holder of a root that has one to itself, as the program's locals do, or 0.
	OwnHolder(root int) graph.Field
}

// Stacks knows the arrays that hold the references of parked virtual threads' frames.
type Stacks interface {
	IsStack(id object.TypeID) bool
	// LocalsOf returns the holder, or 0, for each element. It is good until the next call.
	LocalsOf(stack object.Ref) []graph.Field
	// LocalName names an element, and says whether its frame is the program's.
	LocalName(stack object.Ref, index int) (name string, own bool)
}

// A Survey is one trace of a heap. Its owner sets the first fields, and calls
// [Survey.Reach] before anything else.
type Survey struct {
	Subject
	Heap    census.Heap
	Holders *Holders
	Trace   *recording.Trace // what is found is added to it
	Roots   []Root
	Threads []*Thread
	Stacks  Stacks // may be nil
	// Direct is at least the direct buffers that there are. If it is little, no time is spent on them.
	Direct recording.Amount
	// Blocks is the memory from Unsafe, by site.
	Blocks map[uint32]recording.Amount
	// OnStale is told what only a root of the wave StaleSlots holds.
	OnStale func(root int, held *census.Table)
	// Wanted, if set, asks for the path to a group however small it is.
	Wanted func(group int) bool
	// Quote, if set, returns an object's value as an example of its copies.
	Quote func(r object.Ref) string

	Walk      *graph.Walk
	Live      []*census.Table // of the strong holders
	StrongEnd graph.Index     // the objects below are strongly reachable

	shares     []graph.Share
	references [object.Strengths][]graph.Index
	weakMaps

	scratch []graph.Index
	effort  int // spent on paths, in steps and slots
}

// Reach walks all that a collection could keep. The walk must be new, with the survey as its namer.
func (s *Survey) Reach(w *graph.Walk) {
	s.Walk, s.deferring = w, true
	w.OnReference, w.Helpers = s.onReference, runtime.GOMAXPROCS(0)-1
	s.traceStrong()
	s.traceReferences()
}

// Complete adds to the trace what is alive, the paths and the account.
func (s *Survey) Complete(whole bool) {
	s.Trace.Live = s.tallies(s.Live...)
	s.findPaths(s.byGroup(s.Live...))
	s.Trace.Account = s.Account(whole)
}

func (s *Survey) addRoots(w Wave) {
	for i := range s.Roots {
		if s.Roots[i].Wave == w {
			s.addRoot(i)
		}
	}
}

func (s *Survey) addRoot(i int) {
	if x := &s.Roots[i]; x.Landmark {
		s.Walk.Claim(x.Object, i, s.holderOfRoot(i))
	} else if !s.Walk.Seen(x.Object) {
		s.Walk.Root(x.Object, i, s.holderOfRoot(i))
	}
}

// traceThreadLocals takes the values of the ThreadLocals in the program's statics,
// before the frames of a thread that is using its own could claim it.
func (s *Survey) traceThreadLocals() {
	w := s.Walk
	for _, t := range s.Threads {
		table := s.Field(s.Field(t.Object, library.ThreadLocals), library.ThreadLocalTable)
		if table == object.Null {
			continue
		}
		w.Slots(table, func(_ uintptr, entry object.Ref) bool {
			key, value := s.Field(entry, library.Referent), s.Field(entry, library.WeakEntryValue)
			if key != object.Null && value != object.Null && w.Seen(key) && s.isOwn(w.HolderOf(key)) && w.Reserve(value) {
				w.Claim(value, len(s.Roots), w.HolderOf(key))
				s.Roots = append(s.Roots, threadLocalRoot(value, t))
			}
			return true
		})
	}
	w.Drain(nil)
}

// traceFrames takes the program's locals one by one, from each thread's outermost
// frame on. So an object has the same holder whatever calls are passing it along.
func (s *Survey) traceFrames() {
	for _, t := range s.Threads {
		for _, frame := range slices.Backward(t.Frames) {
			for _, i := range frame {
				if s.Roots[i].Wave == OwnFrames {
					s.addRoot(i)
					s.Walk.Drain(nil)
				}
			}
		}
	}
}

func (s *Survey) traceStrong() {
	w := s.Walk
	for i := range s.Roots {
		if x := &s.Roots[i]; x.Landmark {
			x.Landmark = w.Reserve(x.Object)
		}
	}
	s.addRoots(OwnStatics)
	w.Drain(nil)
	s.traceThreadLocals()
	s.traceFrames()
	s.addRoots(OtherRoots)
	w.Drain(nil)
	s.traceWeakMaps()
	for i, x := range s.Roots {
		if x.Wave == StaleSlots && !w.Seen(x.Object) {
			held := new(census.Table)
			s.addRoot(i)
			w.Drain(held)
			s.OnStale(i, held)
		}
	}
	s.traceWeakMaps()
	s.StrongEnd, s.deferring, s.shares = w.Len(), false, w.Shares()
	for _, h := range w.Holdings() {
		s.Live = append(s.Live, &h.Contents)
	}
}

// findPaths takes the program's largest groups and its loaders. Long lists and
// arrays make paths dear, so it stops once they have cost as much as the trace.
func (s *Survey) findPaths(live []census.Grouped) {
	budget, t := s.effort+4*int(s.Walk.Len()), s.Trace
	for _, g := range live {
		r := s.Walk.Object(g.Example)
		own, needed := s.siteOf(r) != 0, g.Objects > 1 && s.ClassOf(r).Extends("java/lang/ClassLoader") || s.Wanted != nil && s.Wanted(g.Group)
		if needed || own && len(t.Paths) < maxPaths && (s.effort < budget || len(t.Paths) < MaxExamples) {
			t.Paths = append(t.Paths, s.pathTo(g.Example))
		}
	}
}

func (s *Survey) siteOf(r object.Ref) uint32 { return s.Heap.KeyOf(r).Site() }
func (s *Survey) groupOf(r object.Ref) int   { return s.Group(s.Heap.KeyOf(r)) }

func (s *Survey) byGroup(tables ...*census.Table) []census.Grouped {
	return census.ByGroup(s.Group, nil, tables...)
}

func (s *Survey) tallies(tables ...*census.Table) recording.Tallies {
	return census.Tallies(s.byGroup(tables...))
}
