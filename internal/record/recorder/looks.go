package recorder

import (
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/record/recording"
)

// Between the traces at collections come looks, which keep only the account by
// holder. They follow the bytes allocated and what collections leave, never a
// clock, so they repeat from run to run.
//
// A look is due once the run has allocated a further share of all that it had,
// or the heap's use has changed by that share; but none is while collections
// leave the same. The share is a finestShare at first, and grows as the looks use
// up their visits. Past those, one is taken only if the heap's use has doubled,
// which costs at most twice the last; or if it has risen by a quarter in a run that makes
// churn objects for each that lives. A framework uses up the visits as it starts, and
// its service's leak comes after that.
const (
	leastStep   = 2 << 20
	leastChange = 256 << 10
	finestShare = 12
	blindShare  = 4 // if neither a collection nor the last look has shown a change
	lookVisits  = 2_000_000
	churn       = 16

	// Loading a class takes as long as some ten thousand visits, so a large program can afford more.
	visitsPerClass = 500
	bootClasses    = 1000
)

type looking struct {
	clock    atomic.Uint64 // bytes allocated, in the heap and outside
	nextLook atomic.Uint64 // the clock at which to think about it again
	outside  atomic.Uint64 // the part of clock
	agents   atomic.Uint64 // another, as last asked. An agent's start may allocate more than the whole program

	now, seen   standing
	mostSeen    uint64 // kept by a collection, or reached by a trace
	lastReached uint64
	isRising    bool // the last trace reached more than the one before
	lookVisits  uint64
	classes     uint64 // loaded so far, beyond bootClasses
}

// A standing is the heap's own figures at some moment.
type standing struct {
	clock, outside uint64
	kept           uint64 // by the last collection
	collections    int
}

// elapsed returns the clock without the agents' part.
func (l *looking) elapsed() uint64 {
	clock := l.clock.Load()
	return max(clock-min(l.agents.Load(), clock), l.seen.clock)
}

// collected is told what a collection has left.
func (l *looking) collected(kept uint64) {
	l.now.kept = kept
	l.now.collections++
	l.nextLook.Store(0)
	// The trace at its start has already seen the change.
	if l.elapsed() == l.seen.clock && max(kept, l.seen.kept)-min(kept, l.seen.kept) >= leastChange {
		l.saw()
	}
}

// reached is told how many bytes each trace has reached.
func (l *looking) reached(bytes uint64) {
	l.isRising, l.lastReached, l.mostSeen = bytes >= l.lastReached+leastChange, bytes, max(l.mostSeen, bytes)
}

// saw is told of each account that is taken.
func (l *looking) saw() {
	l.now.clock, l.now.outside = l.elapsed(), l.outside.Load()
	l.seen, l.mostSeen = l.now, max(l.mostSeen, l.now.kept)
	l.nextLook.Store(l.clock.Load() + leastStep)
}

// lookDue is given what a look will visit, and how many objects have been born.
func (l *looking) lookDue(visits, born uint64) bool {
	now, seen := l.now, l.seen
	step, collected := l.elapsed()-seen.clock, now.collections > seen.collections
	change := max(now.kept, seen.kept) - min(now.kept, seen.kept) + l.outside.Load() - seen.outside
	budget := lookVisits + born/birthsPerVisit + l.classes*visitsPerClass
	switch {
	case step < leastStep || collected && change < leastChange:
		return false
	case now.kept >= 2*max(l.mostSeen, leastStep):
		return true
	case l.lookVisits+visits > budget/2 && born >= churn*visits && now.kept >= max(l.mostSeen, leastStep)*5/4:
		return true
	case l.lookVisits+visits > budget:
		return false
	}
	share := max(1.0/finestShare, min(1, 2*float64(visits)/float64(budget-l.lookVisits)))
	if !collected && !l.isRising {
		share = max(share, 1.0/blindShare)
	}
	return float64(step) >= share*float64(seen.clock) || change >= leastStep/2 && float64(change) >= 2*share*float64(seen.kept+seen.outside)
}

// WantsLook implements world.Watcher.
func (r *Recorder) WantsLook() bool {
	clock := r.clock.Load()
	if clock < r.nextLook.Load() {
		return false
	}
	r.agents.Store(r.vm.AllocatedForAgents())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.classes = uint64(max(r.vm.Classes.Defined.Load()-bootClasses, 0))
	r.nextLook.Store(clock + max(leastStep/4, r.elapsed()/(8*finestShare)))
	return !r.options.TalliesOnly && !r.exiting && r.reachedProgram() && r.lookDue(r.lastVisited, r.born)
}

// Look implements world.Watcher.
func (r *Recorder) Look() {
	defer r.work()()
	defer r.saw() // in any case, so as not to try at once again
	if r.isOver() {
		return
	}
	defer r.flush()
	t := r.newTracer(new(recording.Trace))
	if !t.reach() {
		r.out.Add(recording.Record{Trace: new(r.untraced(recording.AtCollection))})
		return
	}
	defer t.close()
	r.lookVisits += r.lastVisited
	r.out.Add(recording.Record{Look: &recording.Look{Collection: r.next, At: r.since(clock.Now()), Account: t.completed(t.survey.Account(false))}})
}

// AllocatedOutside implements vm.Observer.
func (r *Recorder) AllocatedOutside(t *vm.Thread, address int64, bytes uint64) {
	if !r.options.TalliesOnly {
		r.blocks.add(t, address, bytes)
	}
	r.outside.Add(bytes)
	if r.clock.Add(bytes); r.WantsLook() {
		t.StopOthers(r.Look)
	}
}

// allocated returns the clock of trends. The world must be stopped.
func (r *Recorder) allocated() recording.Amount {
	r.vm.Heap.ReportBirths()
	objects := r.born
	for i := range r.nurseries {
		objects += r.nurseries[i].Total().Objects
	}
	return recording.Amount{Objects: objects, Bytes: r.clock.Load()}
}
