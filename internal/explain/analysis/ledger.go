package analysis

import (
	"slices"

	"github.com/tenure/tenure/internal/explain/lang"
	"github.com/tenure/tenure/internal/explain/report"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/record/recording"
)

// A ledger follows every group through the recording.
type ledger struct {
	books      []book
	young, old map[int]recording.Amount // what no collection has freed yet
	clock      uint64                   // bytes born so far
	minors     int                      // young collections that went ahead
	last       *recording.Collection
	lastAges   *recording.Collection // the last that set the tenuring threshold

	// oldThinned says that parts of old have been freed, uncounted, since it was last counted whole.
	oldThinned bool

	flat bool // the heap has no generations, so all counts as old
}

// A book is one group's history.
type book struct {
	born     recording.Amount
	lastBorn uint64 // the clock when births were last reported
	rules    map[string]*rule
	deaths   map[lang.Message]*episode // by the way in which a collection found them
	cleared  map[string]*episode       // by strength
	stayed   episode                   // survived in the young generation
	oldest   int                       // the highest age there

	promotions []promotion // by young collections
	diedSoon   uint64
	lasted     int // young collections, at most
}

// An episode is something that happened to some objects in some collections.
type episode struct {
	recording.Amount
	collections []report.Range
}

func (e *episode) add(amount recording.Amount, gc *recording.Collection) {
	e.Add(amount)
	e.collections = report.Extend(e.collections, gc.ID)
}

func episodeIn[K comparable](m *map[K]*episode, name K) *episode {
	if *m == nil {
		*m = map[K]*episode{}
	}
	if (*m)[name] == nil {
		(*m)[name] = new(episode)
	}
	return (*m)[name]
}

// A rule is the objects of a group that reached old in one way, with the
// occasion on which most did.
type rule struct {
	episode
	unused   uint64 // of their last regions
	most     recording.Amount
	move     *recording.Move
	gc, ages *recording.Collection // nil for objects born old
}

type promotion struct {
	minor int // counts the young collections
	bytes uint64
}

// The ways in which a collection finds objects dead.
const (
	diedYoung   lang.Message = "unreachable in a young collection"
	unreachable lang.Message = "unreachable in a trace of the whole heap"
	inRegions   lang.Message = "in old, where a cycle or a young collection may have freed them earlier"
	countAtZero lang.Message = "count at zero"
	inCycle     lang.Message = "in a cycle, or behind a stuck count, which only the backup trace finds"
)

func newLedger(groups int, flat bool) ledger {
	return ledger{
		flat:  flat,
		books: make([]book, groups), young: map[int]recording.Amount{}, old: map[int]recording.Amount{},
	}
}

func (l *ledger) resident(group int) recording.Amount {
	sum := l.young[group]
	sum.Add(l.old[group])
	return sum
}

func credit(m map[int]recording.Amount, ts recording.Tallies) {
	for _, t := range ts {
		sum := m[t.Group]
		sum.Add(t.Amount)
		m[t.Group] = sum
	}
}

func (l *ledger) births(b *recording.Births) {
	if l.flat {
		credit(l.old, b.Born)
	} else {
		credit(l.young, b.Born)
	}
	l.clock += b.Born.Total().Bytes
	for _, t := range b.Born {
		l.books[t.Group].born.Add(t.Amount)
		l.books[t.Group].lastBorn = l.clock
	}
	for i := range b.BornOld {
		l.move(&b.BornOld[i], nil)
	}
}

func (l *ledger) move(m *recording.Move, gc *recording.Collection) {
	credit(l.old, m.Tallies)
	for _, t := range m.Tallies {
		l.young[t.Group] = l.young[t.Group].Minus(t.Amount)
		b := &l.books[t.Group]
		if b.rules == nil {
			b.rules = map[string]*rule{}
		}
		if b.rules[m.Word] == nil {
			b.rules[m.Word] = new(rule)
		}
		r := b.rules[m.Word]
		if r.move == nil || t.Bytes > r.most.Bytes {
			r.most, r.move, r.gc, r.ages = t.Amount, m, gc, l.lastAges
		}
		if gc == nil {
			r.Add(t.Amount)
			continue
		}
		if r.add(t.Amount, gc); gc.Kind == recording.Young {
			b.promotions = append(b.promotions, promotion{l.minors, t.Bytes})
		}
	}
	for _, t := range m.Unused {
		if r := l.books[t.Group].rules[m.Word]; r != nil {
			r.unused += t.Bytes
		}
	}
}

func (l *ledger) collect(gc *recording.Collection) {
	l.births(&gc.Births)
	whole := gc.Census && gc.Kind != recording.Young
	var kept map[int]recording.Amount
	if gc.Logged == nil { // a log has no groups, and may have millions of collections
		kept = map[int]recording.Amount{}
	}
	if whole {
		credit(kept, gc.Old)
		l.judgeOld(kept)
		l.bury(gc, l.old, kept)
		l.old, kept, l.oldThinned = kept, map[int]recording.Amount{}, false
	}
	l.oldThinned = l.oldThinned || gc.Variant == recording.VariantMixed || gc.Figures[world.FigureReclaimed] > 0
	l.minors += count(gc.Kind == recording.Young && (gc.Census || gc.Moves != nil))
	for i := range gc.Moves {
		l.move(&gc.Moves[i], gc)
	}
	cleared := slices.Clip(gc.Cleared)
	for _, step := range gc.Steps {
		cleared = append(cleared, step.Cleared...)
	}
	for _, c := range cleared {
		for _, t := range c.Tallies {
			episodeIn(&l.books[t.Group].cleared, c.Strength).add(t.Amount, gc)
		}
	}
	for _, cohort := range gc.Young {
		credit(kept, cohort.Tallies)
		for _, t := range cohort.Tallies {
			b := &l.books[t.Group]
			b.stayed.add(t.Amount, gc)
			b.oldest = max(b.oldest, cohort.Age)
		}
	}
	if gc.Census {
		l.bury(gc, l.young, kept)
		l.young = kept
	}
	if l.last = gc; gc.Ages != nil {
		l.lastAges = gc
	}
}

// bury books as dead what was resident and is not kept.
func (l *ledger) bury(gc *recording.Collection, resident, kept map[int]recording.Amount) {
	how := unreachable
	switch {
	case gc.Kind == recording.Young:
		how = diedYoung
	case l.oldThinned:
		how = inRegions
	case gc.Kind == recording.Count:
		how = countAtZero
	case gc.Word == recording.HeapFull && l.last != nil && l.last.Kind == recording.Count:
		how = inCycle
	}
	for group, was := range resident {
		if dead := was.Minus(kept[group]); dead.Objects > 0 {
			episodeIn(&l.books[group].deaths, how).add(dead, gc)
		}
	}
}

// judgeOld is given what a full collection keeps in old. If less of a group is
// left than the last few young collections promoted, its objects do not last
// longer than that, and all that has died there died soon.
func (l *ledger) judgeOld(kept map[int]recording.Amount) {
	for group, was := range l.old {
		b, left, recent := &l.books[group], kept[group].Bytes, uint64(0)
		for i := len(b.promotions) - 1; i >= 0 && l.minors-b.promotions[i].minor < soon; i-- {
			if recent += b.promotions[i].bytes; recent > left {
				b.diedSoon += was.Minus(kept[group]).Bytes
				b.lasted = max(b.lasted, l.minors-b.promotions[i].minor+1)
				break
			}
		}
	}
}
