package recorder

import (
	"maps"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/recording"
	"github.com/tenure/tenure/internal/record/survey"
)

// nurseries is how many tables share the births, so that mutators seldom wait.
const nurseries = 16

// clockTick is how many bytes a nursery gathers before it writes the clock that all threads read.
const clockTick = 64 << 10

type nursery struct {
	sync.Mutex
	census.Table
	unclocked uint64
	_         cpu.CacheLinePad
}

// tallying is the tables of the collection in progress.
type tallying struct {
	young, stayed, promoted census.Table
	cleared                 [object.Strengths]census.Table
	bornOld                 map[world.Reason]*bornOld
}

// bornOld is the objects that one rule has kept out of eden.
type bornOld struct {
	census.Table
	unused census.Table // of their last regions
	limit  uint64
}

// Born implements world.Watcher.
func (r *Recorder) Born(mutator int, lo, hi uintptr, b *world.Births) {
	r.canvas.PaintRun(&r.heap, lo, hi)
	n := &r.nurseries[mutator%nurseries]
	n.Lock()
	n.CountLog(&r.heap, b)
	if n.unclocked += uint64(hi - lo); n.unclocked >= clockTick {
		r.clock.Add(n.unclocked)
		n.unclocked = 0
	}
	n.Unlock()
}

// Settle implements world.Watcher.
func (r *Recorder) Settle(mutator int, b *world.Births) {
	n := &r.nurseries[mutator%nurseries]
	n.Lock()
	n.Settle(&r.heap, b)
	r.clock.Add(n.unclocked)
	n.unclocked = 0
	n.Unlock()
}

// BornAlone implements world.Watcher.
func (r *Recorder) BornAlone(mutator int, at uintptr, q world.Request) {
	n := &r.nurseries[mutator%nurseries]
	n.Lock()
	n.Add(census.KeyFor(q.Site, q.Type), uintptr(q.Size), 0)
	r.canvas.Paint(at, at+uintptr(q.Size), q.Site)
	n.Unlock()
	r.clock.Add(q.Size)
}

func (r *Recorder) allocatedInOld(e world.AllocatedInOld) {
	if r.bornOld == nil {
		r.bornOld = map[world.Reason]*bornOld{}
	}
	if r.bornOld[e.Reason] == nil {
		r.bornOld[e.Reason] = new(bornOld)
	}
	rule := r.bornOld[e.Reason]
	rule.limit = e.Limit
	key := census.KeyFor(e.Request.Site, e.Request.Type)
	rule.Add(key, uintptr(e.Request.Size), 0)
	if region := r.vm.Heap.RegionSize(); region != 0 && e.Request.Size%region != 0 {
		rule.unused.Add(key, uintptr(region-e.Request.Size%region), 0)
	}
}

// births returns what was born since the last call. The world must be stopped.
func (r *Recorder) births() (b recording.Births) {
	r.vm.Heap.ReportBirths()
	tables := make([]*census.Table, nurseries)
	for i := range tables {
		tables[i] = &r.nurseries[i].Table
	}
	b.Born = r.tallies(nil, tables...)
	for _, t := range tables {
		t.Reset()
	}
	for _, reason := range slices.Sorted(maps.Keys(r.bornOld)) {
		rule := r.bornOld[reason]
		b.BornOld = append(b.BornOld, recording.Move{Word: string(reason), Limit: rule.limit, Tallies: r.tallies(nil, &rule.Table), Unused: r.tallies(nil, &rule.unused)})
	}
	clear(r.bornOld)
	r.earn(b.Born.Total().Objects)
	return b
}

// Cleared implements world.Watcher.
func (r *Recorder) Cleared(strength object.Strength, referent object.Ref) {
	r.cleared[strength].Add(r.heap.KeyOf(referent), r.heap.SizeOf(referent), 0)
}

// nameCleared must come before the collection unloads classes.
func (r *Recorder) nameCleared() {
	for strength := range r.cleared {
		if ts := r.tallies(nil, &r.cleared[strength]); ts != nil && r.current != nil {
			r.current.Cleared = append(r.current.Cleared, recording.Cleared{Strength: survey.StrengthName(object.Strength(strength)), Tallies: ts})
		}
		r.cleared[strength].Reset()
	}
}

// Surveyed implements world.Watcher.
func (r *Recorder) Surveyed(s world.Survey) {
	defer r.work()()
	if s.Each == nil {
		r.canvas.EraseUnless(s.Keeps)
		return
	}
	if s.Whole {
		r.canvas.Erase(0, r.limit)
	} else if s.Emptied != nil {
		s.Emptied(r.canvas.Erase)
	} else if s.AllYoung {
		r.eraseYoung()
	}
	var moved, stranded census.Table
	tables := [...]*census.Table{world.Stayed: &r.stayed, world.Young: &r.young, world.Promoted: &r.promoted, world.Moved: &moved, world.Stranded: &stranded}
	s.Each(func(lo, hi uintptr, p world.Place) { r.canvas.Count(&r.heap, tables[p], lo, hi) })

	gc := r.current
	if gc.Census = s.Whole || s.AllYoung; gc.Census {
		gc.Old = r.tallies(nil, &r.stayed)
		r.eachAge(&r.young, func(age int, ts recording.Tallies) {
			gc.Young = append(gc.Young, recording.Cohort{Age: age, Tallies: ts})
		})
	}
	r.eachAge(&r.promoted, func(age int, ts recording.Tallies) {
		move := recording.Move{Word: recording.DynamicAge, Age: age, Limit: uint64(s.Threshold), Tallies: ts}
		switch {
		case s.Whole:
			move.Word, move.Limit = recording.FullCollection, 0
		case age < s.Threshold:
			move.Word, move.Limit = recording.SurvivorOverflow, r.survivorRoom()
		case uint64(age) >= r.vm.Heap.Config().MaxTenuringThreshold:
			move.Word = recording.MaxAge
		case s.Adaptive:
			move.Word = recording.AdaptiveAge
		}
		gc.Moves = append(gc.Moves, move)
	})
	if ts := r.tallies(nil, &stranded); ts != nil {
		gc.Moves = append(gc.Moves, recording.Move{Word: recording.EvacuationFailed, Tallies: ts})
	}
	for _, t := range tables {
		t.Reset()
	}
	if r.traced && s.Count != nil && !r.vm.Heap.Config().CollectCycles {
		r.findCycle(s)
	}
}

// eraseYoung blanks all but old, which is one space.
func (r *Recorder) eraseYoung() {
	old := r.oldSpaces()[0]
	r.canvas.Erase(0, uintptr(old.Bottom))
	r.canvas.Erase(uintptr(old.End), r.limit)
}

func (r *Recorder) eachAge(t *census.Table, visit func(age int, ts recording.Tallies)) {
	var present [object.MaxAge + 1]bool
	for e := range t.All() {
		present[e.Key.Age()] = true
	}
	for age, found := range present {
		if found {
			visit(age, r.tallies(func(k census.Key) bool { return k.Age() == age }, t))
		}
	}
}
