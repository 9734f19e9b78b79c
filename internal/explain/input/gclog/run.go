package gclog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tenure/tenure/internal/record/recording"
)

// HotSpot's collectors, by their titles.
const (
	serial     = "Serial"
	parallel   = "Parallel"
	g1         = "G1"
	cms        = "CMS"
	zgc        = "ZGC"
	shenandoah = "Shenandoah"
)

// An event is one numbered collection, as the log tells it.
type event struct {
	id             int
	kind           string // "" until its last line has come
	cause, variant string
	at, took, span time.Duration
	heap           change
	failed         bool // some survivor found no place
	clearsSoft     bool
	aborted        bool
	rough          bool // its spaces are known only at one end
	word           string
	swept          uint64 // what a cycle's pauses have freed since the event before
	steps          []step
	*detail        // nil in a log of totals
}

// A step is a pause of a cycle.
type step struct {
	name     string
	at, took time.Duration
	heap     change
}

func (e *event) hasStep(name string) bool {
	return slices.ContainsFunc(e.steps, func(s step) bool { return s.name == name })
}

type detail struct {
	young, eden, survivor, old, humongous, metaspace change
	inRegions                                        bool
	promoted                                         uint64 // by the count of old regions
	ages                                             *recording.Ages
	figures                                          map[string]uint64
}

func (e *event) details() *detail {
	if e.detail == nil {
		e.detail = new(detail)
	}
	return e.detail
}

// split reports whether the log says what each generation held.
func (e *event) split() bool { return e.detail != nil && e.young.known && e.old.known }

func (e *event) has(figure string) bool {
	if e.detail == nil {
		return false
	}
	_, ok := e.figures[figure]
	return ok
}

func (e *event) note(figure string, value uint64) {
	if e.details().figures == nil {
		e.figures = map[string]uint64{}
	}
	e.figures[figure] = value
}

func (e *event) step(name string, at, took time.Duration, heap change) {
	own := heap
	if e.begin(at); heap.known && e.heap.known {
		heap.before = e.heap.before
	}
	if heap.known {
		e.heap = heap
	}
	if e.span = max(e.span, at+took-e.at); name != "" {
		e.steps, e.took = append(e.steps, step{name, at, took, own}), e.took+took
	}
}

// begin makes an event a cycle, unless it is one.
func (e *event) begin(at time.Duration) {
	if e.kind == "" {
		e.kind, e.at = recording.Cycle, at
	}
}

// A tally counts lines of some sort.
type tally struct {
	count int
	first place
}

func (t *tally) merge(other tally) {
	if t.count == 0 {
		t.first = other.first
	}
	t.count += other.count
}

// A run is what the log says of one VM.
type run struct {
	from        place
	files       []string
	first, last stamp
	lines       int  // that were understood
	started     bool // the log has its beginning
	classic     bool // the log is in JDK 8's form
	clocked     bool

	collector, version  string
	flags               []string
	maxHeap, regionSize uint64
	events              []*event
	latest              *event // the last pause that has ended
	pending             event  // what lines without a number have said of the next
	swept               uint64
	exit                exitHeap
	errors              []recording.OutOfMemory
	stalls              int
	stalled             time.Duration

	strange, lost tally // lines not understood, and those of them that told of a pause
	damage        string
	unended       tally // the pause that has begun
}

// An exitHeap is the heap that the VM prints as it ends.
type exitHeap struct {
	printed, ofCollection bool
	old                   uint64
}

// A stream is the lines of one container, or of none.
type stream struct {
	*run
	source             string
	place              *place
	runs               []*run // that have ended
	names              map[string]string
	brackets           brackets
	unused             slab[event]
	decorated, verbose bool // it has had such lines; the last was one
	rotated            bool // JDK 8 has said that this file continues another
}

// line reports whether the text was a log's.
func (s *stream) line(text string) bool {
	d, isUnified := undecorate(text)
	known := isUnified && s.unified(d)
	switch {
	case known || d.sure:
		s.decorated, s.verbose = s.decorated || known && d.sure, d.verbose
	case s.decorated: // then a line without is the program's, or the rest of a long message
		known = s.verbose && text[0] == ' ' || strings.HasPrefix(text, "[  ") || s.classicHeader(text)
		s.decorated = s.decorated && !s.classic
	default:
		known = s.classicLine(text)
	}
	if !known {
		if !s.outOfMemory(text) {
			s.strange.merge(tally{1, *s.place})
		}
		return false
	}
	if s.lines++; s.lines == 1 {
		s.from = *s.place
	}
	if n := len(s.files); n == 0 || s.files[n-1] != s.place.file {
		s.files = append(s.files, s.place.file)
	}
	return true
}

// lose counts a pause that cannot be read.
func (s *stream) lose() { s.lost.merge(tally{1, *s.place}) }

// tick returns the time of a line.
func (s *stream) tick(now stamp) time.Duration {
	if now == (stamp{}) {
		return 0
	}
	if s.last = now; s.first == (stamp{}) {
		s.first = now
	}
	at, ok := now.since(s.first)
	s.clocked = s.clocked || ok
	return at
}

// name returns a copy of a word, shared so that it does not keep its line alive.
func (s *stream) name(word string) string {
	shared, ok := s.names[word]
	if !ok {
		shared = strings.Clone(word)
		s.names[shared] = shared
	}
	return shared
}

// endRun closes the run, if the log has said anything that only a GC log says.
func (s *stream) endRun() {
	s.abandon()
	s.lost.merge(s.unended)
	s.unended = tally{}
	if len(s.events) == 0 && s.collector == "" && !s.started {
		return
	}
	slices.SortStableFunc(s.events, func(a, b *event) int { return cmp.Compare(a.id, b.id) })
	s.runs, s.run = append(s.runs, s.run), new(run)
}

// header is called for a line that only a starting VM writes.
func (s *stream) header() {
	if len(s.events) > 0 || s.exit.printed {
		s.endRun()
	}
}

// recognise takes a sign of the collector, where no line names it.
func (s *stream) recognise(collector string) {
	if s.collector == "" || s.collector == serial && collector == cms { // which may have Serial's young generation
		s.collector = collector
	}
}

// pauseEnded follows the last line of a young or full collection.
func (s *stream) pauseEnded(e *event) {
	e.swept, s.swept = s.swept, 0
	e.failed, e.clearsSoft = e.failed || s.pending.failed, s.pending.clearsSoft
	if s.pending.detail != nil {
		for figure, value := range s.pending.figures {
			e.note(figure, value)
		}
		e.ages = cmp.Or(e.details().ages, s.pending.ages)
	}
	s.latest, s.pending = e, event{}
}

// outOfMemory takes the error from the program's own output.
func (s *stream) outOfMemory(text string) bool {
	_, message, found := strings.Cut(text, "java.lang.OutOfMemoryError: ")
	if !found {
		return false
	}
	o := recording.OutOfMemory{Area: recording.AreaLibrary, Overhead: strings.HasPrefix(message, "GC overhead")}
	switch {
	case o.Overhead || strings.HasPrefix(message, "Java heap space"):
		o.Area = recording.AreaHeap
	case hasAnyPrefix(message, "Metaspace", "Compressed class space"):
		o.Area = recording.AreaMetaspace
	case strings.Contains(message, "irect buffer memory"):
		o.Area = recording.AreaDirect
	case strings.HasPrefix(message, "Requested array size"):
		o.Area = recording.AreaArraySize
	case strings.HasPrefix(message, "unable to create"):
		o.Area = recording.AreaThreads
	}
	o.At, _ = s.last.since(s.first)
	if len(s.errors) == 0 {
		s.errors = append(s.errors, o)
	}
	return true
}
