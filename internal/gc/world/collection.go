package world

import (
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/clock"
	"github.com/tenure/tenure/internal/platform/mem"
)

// A Collection is one numbered, logged collection in progress.
type Collection struct {
	CollectionStarted
	Soft SoftPolicy
	// The collector may set these before End.
	Survey    Survey // for the Watcher
	Figures   Figures
	LeavesOld bool // although its collector lists that pool
	Unloading bool // it has looked for dead types, although it is not Full

	w            *World
	collector    int // its index in Usage
	start        time.Time
	user, system time.Duration
	phases       int
	watching     time.Duration // the Watcher's, so far

	// Of a cycle:
	step   Step          // the present pause
	used   uint64        // at its start
	paused time.Duration // so far
}

// SoftPolicy decides which soft referents a collection keeps.
type SoftPolicy struct {
	Clock     int64 // the time of the previous collection, in ms
	IdleLimit int64 // negative to keep none
}

// Keeps reports whether a referent last used at the timestamp is held strongly.
func (p SoftPolicy) Keeps(timestamp int64) bool {
	return p.IdleLimit >= 0 && p.Clock-timestamp <= p.IdleLimit
}

// Begin opens a collection by the one of Usage's Collectors that has the role.
// It fills in the Before of what it publishes, and the ID unless it is a step.
func (w *World) Begin(by CollectorRole, started CollectionStarted) *Collection {
	c := &Collection{CollectionStarted: started, Figures: Figures{}, w: w, start: w.uncounted}
	c.user, c.system = mem.CPUTime()
	if c.Before = w.remeasure(); c.Kind != KindStep {
		c.ID = w.NextID()
	}
	c.collector = c.Before.indexOf(by)
	c.step, c.used = StepInitialMark, c.Before.Used
	w.LastResort = c.LastResort
	c.Soft = SoftPolicy{Clock: w.softClock, IdleLimit: -1}
	if !c.LastResort && c.Cause != CauseMetadataClearSoft {
		freeMB := (w.Config.MaxHeapSize - w.usedAfter) >> 20
		c.Soft.IdleLimit = int64(freeMB * min(w.Config.SoftRefLRUPolicyMSPerMB, math.MaxInt64>>20))
	}
	w.Publish(c.CollectionStarted)
	if w.Config.VerifyBeforeGC {
		c.verify(false)
	}
	if c.Full && w.Config.AroundFull != nil {
		w.Config.AroundFull(false)
	}
	return c
}

// NextID takes the next number, for a collection or a cycle.
func (w *World) NextID() int {
	w.nextID++
	return w.nextID - 1
}

// Phase runs and publishes the next phase.
func (c *Collection) Phase(name string, work func()) {
	c.phases++
	c.phase(c.phases, name, work)
}

// Stage is Phase where the log does not number them.
func (c *Collection) Stage(name string, work func()) { c.phase(0, name, work) }

func (c *Collection) phase(number int, name string, work func()) {
	c.w.Publish(PhaseStarted{ID: c.ID, Number: number, Name: name})
	start := clock.Now()
	work()
	c.w.Publish(PhaseEnded{ID: c.ID, Number: number, Name: name, Duration: clock.Since(start)})
}

// Slice runs a part of a cycle on a running mutator, holding the lock that
// serialises the marking. The wait for that lock counts as part of the pause.
func (c *Collection) Slice(lock sync.Locker, work func()) {
	start := clock.Now()
	lock.Lock()
	defer lock.Unlock()
	work()
	now := c.w.Usage()
	c.publishPause(StepMarkSlice, start, now.Used, now)
}

// Resume goes on with a cycle in a later pause, which End or Suspend closes.
func (c *Collection) Resume(step Step) { c.step, c.used = step, c.w.Usage().Used }

// Suspend closes a pause of a cycle that is not over.
func (c *Collection) Suspend() { c.publishPause(c.step, c.w.uncounted, c.used, c.w.Usage()) }

func (c *Collection) publishPause(step Step, start time.Time, before uint64, now Usage) {
	pause := c.netPause(start, clock.Now())
	c.paused += pause
	c.w.Publish(Paused{
		ID: c.ID, Step: step, Cause: c.Cause, Before: before, After: now.Used, Committed: now.Committed, Start: start, Pause: pause,
	})
}

// netPause returns an interval without the time that the Watcher took in it.
func (c *Collection) netPause(from, to time.Time) time.Duration {
	var spent time.Duration
	if watcher := c.w.Config.Watcher; watcher != nil {
		spent = watcher.Spent(from, to)
	}
	c.watching += spent
	return max(to.Sub(from)-spent, 0)
}

// A Baseline is what HeapChanged compares with.
type Baseline struct {
	usage     Usage
	metaspace MetaspaceUsage
}

// Baseline measures the heap ahead of one or two collections.
func (w *World) Baseline() Baseline { return Baseline{w.remeasure(), w.Runtime.Metaspace()} }

// End closes a collection. The heap must be consistent. If since is not nil,
// the change from it is published.
func (c *Collection) End(since *Baseline) {
	w := c.w
	if w.Config.VerifyAfterGC {
		c.verify(true)
	}
	w.Lock()
	w.measure()
	totals := &w.usage.Collectors[c.collector]
	totals.Count++
	for _, i := range totals.Pools {
		if pool := &w.usage.Pools[i]; pool.Role != OldPool || !c.LeavesOld {
			pool.AfterCollection = pool.MemoryUsage
		}
	}
	w.usedAfter = w.usage.Used
	w.Unlock()

	// The clock always advances, so that what a policy of 0 ms clears does not
	// depend on how quickly collections follow each other.
	w.softClock = max(w.softClock+1, clock.Since(w.born).Milliseconds())
	w.Runtime.Collected(Collected{Full: c.Full, Unloading: c.Full || c.Unloading, SoftClock: w.softClock, Pending: w.Pending() != object.Null})
	if c.Full && w.Config.AroundFull != nil {
		w.Config.AroundFull(true)
	}
	if since != nil {
		w.Publish(HeapChanged{
			ID: c.ID, Before: since.usage, After: w.Usage(),
			MetaspaceBefore: since.metaspace, MetaspaceAfter: w.Runtime.Metaspace(), Dialect: w.Description.Dialect,
		})
	}

	user, system := mem.CPUTime()
	if c.Kind == KindCycle {
		c.Suspend()
	}
	w.uncounted = clock.Now()
	pause := c.paused
	if c.Kind != KindCycle {
		pause = c.netPause(c.start, w.uncounted)
	}
	w.Lock()
	w.usage.Collectors[c.collector].Time += pause
	w.Unlock()
	if w.Config.Watcher != nil && (c.Survey.Each != nil || c.Survey.Keeps != nil) {
		w.Config.Watcher.Surveyed(c.Survey)
		surveyed := clock.Now()
		c.watching, w.uncounted = c.watching+surveyed.Sub(w.uncounted), surveyed
	}
	w.Publish(CollectionEnded{
		ID: c.ID, Kind: c.Kind, Full: c.Full, Cause: c.Cause, Variant: c.Variant, Figures: c.Figures, Before: c.Before, After: w.Usage(),
		Start: c.start, Pause: pause, User: user - c.user, System: system - c.system, Watching: c.watching,
	})
}

// remeasure is for the collector, which knows when its spaces are consistent.
func (w *World) remeasure() Usage {
	w.Lock()
	defer w.Unlock()
	w.measure()
	return w.snapshot()
}

func (c *Collection) verify(after bool) {
	if uint64(c.ID)+1 >= c.w.Config.VerifyGCStartAt {
		c.w.Verify(VerifyStarted{c.ID, after})
	}
}

// Verify panics on a damaged heap: only a fault in the runtime or the collector
// can cause one, and nothing can safely go on.
func (w *World) Verify(check VerifyStarted) {
	w.Publish(check)
	start := clock.Now()
	if err := w.Collector.Verify(); err != nil {
		when := fmt.Sprintf("before GC(%d)", check.ID)
		if check.After {
			when = fmt.Sprintf("after GC(%d)", check.ID)
		} else if check.ID == NoCollection {
			when = "outside a collection"
		}
		panic(fmt.Errorf("heap verification failed %s: %w", when, err))
	}
	w.Publish(Verified{check, clock.Since(start)})
}

// Unload tells the runtime of dead types, and then frees their ids. No object
// that bears one may be walked again.
func (w *World) Unload(dead []object.TypeID) {
	if len(dead) == 0 {
		return
	}
	w.Runtime.Unload(dead)
	for _, id := range dead {
		w.Types.Drop(id)
	}
}
