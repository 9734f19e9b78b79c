package graph

import (
	"math/bits"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/recording"
)

// A planKey is a site, a type, whether the object is in old, and a Holder, from the
// highest bits down. It is never 0, since nothing refers to a filler.
type planKey uint64

const (
	oldShift  = 16
	typeShift = oldShift + 1
	siteBits  = ^uint64(1<<object.SiteShift - 1)

	_ = uint(1<<(object.SiteShift-typeShift) - object.MaxTypes)
)

func keyFor(mark uint64, id object.TypeID, old bool, h Holder) planKey {
	key := planKey(mark&siteBits | uint64(id)<<typeShift | uint64(h))
	if old {
		key |= 1 << oldShift
	}
	return key
}

// A plan says how to scan the objects with one key.
type plan struct {
	shape object.Shape
	// self is the link for elements and the like. Those of the fields follow it, up to last.
	self, last      uint32
	referent, value uint32 // offsets in an entry
	way             way
}

type way uint8

const (
	unknown  way = iota
	byTaker      // a scanner leaves the object alone
	byFields     // it follows the links
	byElements
	asEntry // it follows the links, unless the value could keep the key
)

// A link is a kind of reference, from the objects of a plan.
type link struct {
	offset uint32
	field  Field
	// Until a reference in a Field is met, holder is that of the plan, and mark is 0.
	holder Holder
	above  Holder // the last one that holder was found to lie within
	mark   uint8
	slots  *uint64 // counts the references that led to a new object
}

// A tally is how many objects of a plan this drain has met.
type tally struct {
	key     planKey
	bytes   uint64
	objects uint32
	example Index
	next    uint32 // the plan that was first counted before this one
}

// The first plan and the first link stand for something else.
const (
	noPlan      = 0
	wholeObject = 0 // all the references of an object that a scanner left alone
)

// A planIndex finds plans by open addressing. It is at most a quarter full.
type planIndex struct {
	places []place
	shift  uint8
}

type place struct {
	key  planKey
	plan uint32
}

func newPlanIndex(size int) planIndex {
	return planIndex{make([]place, size), uint8(64 - bits.TrailingZeros(uint(size)))}
}

// find returns the place of a key, or the empty one where it belongs.
func (x *planIndex) find(key planKey) *place {
	for i := uint32(uint64(key) * 0x9e3779b97f4a7c15 >> (x.shift & 63)); ; i = (i + 1) & uint32(len(x.places)-1) {
		if p := at(x.places, i); p.key == key || p.key == 0 {
			return p
		}
	}
}

// planning is what a walk has worked out. Only the goroutine that drains adds to it.
type planning struct {
	growing sync.RWMutex // against the other scanners
	index   planIndex
	plans   []plan
	links   []link
	tallies []tally // by plan
	counted uint32  // the last plan to be counted for the first time
	nowhere *uint64 // the slots of a link that is no Holder's own Field
	types   map[object.TypeID]typeFacts
}

type typeFacts struct {
	fields []Field
	entry  Entry
	stack  bool
}

func (p *planning) reset() {
	if clear(p.index.places); p.index.places == nil {
		p.index, p.nowhere = newPlanIndex(16), new(uint64)
	}
	p.plans, p.links, p.tallies = append(p.plans[:0], plan{}), append(p.links[:0], link{}), append(p.tallies[:0], tally{})
	p.types = map[object.TypeID]typeFacts{}
}

// plan makes the plans that a piece lacks. The first object of each also leads to
// its class, if that can be unloaded; the others would add nothing.
func (w *Walk) plan(p *piece) {
	for k, r := range p.objects {
		id, h := w.TypeOf(r), w.HolderOf(r)
		if key := keyFor(*w.Mark(r), id, w.InOld(r), h); w.index.find(key).key != key {
			if w.addPlan(key, id, h); w.Types.Lookup(id).Unloadable {
				w.Follow(p.first+Index(k), w.Types.OwnerTable()[id], h)
			}
		}
	}
}

func (w *Walk) addPlan(key planKey, id object.TypeID, h Holder) {
	t, facts := w.Types.Lookup(id), w.factsOf(id)
	w.growing.Lock()
	defer w.growing.Unlock()
	if old := w.index; 4*len(w.plans) > len(old.places) {
		w.index = newPlanIndex(4 * len(old.places))
		for _, p := range old.places {
			if p.key != 0 {
				*w.index.find(p.key) = p
			}
		}
	}
	*w.index.find(key) = place{key, uint32(len(w.plans))}

	p := plan{shape: *w.Shapes.Of(id), self: uint32(len(w.links)), referent: t.Reference.Referent, value: facts.entry.Value, way: wayFor(t, facts)}
	self := link{holder: h, above: h, mark: markFor(h), slots: w.nowhere}
	w.links = append(w.links, self)
	for n, offset := range t.RefOffsets {
		l := self
		if l.offset = offset; facts.fields != nil && facts.fields[n] != 0 {
			l.field, l.mark = facts.fields[n], 0
		}
		w.links = append(w.links, l)
	}
	if t.Strength != object.Strong {
		self.offset = t.Reference.Discovered
		w.links = append(w.links, self)
	}
	p.last = uint32(len(w.links) - 1)
	w.plans, w.tallies = append(w.plans, p), append(w.tallies, tally{key: key})
}

func wayFor(t *object.Type, facts typeFacts) way {
	switch e := facts.entry; {
	case t.HasTail() || len(t.RefOffsets) >= mostPlain || t.Strength == object.Soft || t.Strength == object.Final || e.Always || facts.stack:
		return byTaker
	case t.ElemRefs:
		return byElements
	case e.Value != 0:
		return asEntry
	}
	return byFields
}

func (w *Walk) factsOf(id object.TypeID) typeFacts {
	facts, known := w.types[id]
	if !known && w.namer != nil {
		if facts.fields = w.namer.FieldsOf(id); w.Types.Lookup(id).Strength == object.Weak {
			facts.entry = w.namer.EntryOf(id)
		}
		facts.stack = w.namer.IsStack(id)
		w.types[id] = facts
	}
	return facts
}

// open finds the Holder below a link's Field.
func (w *Walk) open(l *link) {
	l.holder = w.Under(l.holder, l.field)
	if l.mark, l.above = markFor(l.holder), l.holder; w.holdings[l.holder].Field == l.field {
		l.slots = &w.holdings[l.holder].Slots
	}
}

// count counts the objects of a piece.
func (p *planning) count(x *piece) {
	for k := range x.objects {
		s := x.sized[k%pieceSize]
		t := at(p.tallies, s.plan)
		t.bytes += uint64(s.words) * object.WordSize
		if t.objects++; t.objects&(t.objects-1) == 0 {
			if t.example = x.first + Index(k); t.objects == 1 {
				t.next, p.counted = p.counted, s.plan
			}
		}
	}
}

// settle moves the tallies to the Holdings and, unless that is nil, to also.
func (w *Walk) settle(also *census.Table) {
	for w.counted != noPlan {
		t := &w.tallies[w.counted]
		key := census.KeyFor(uint32(t.key>>object.SiteShift), object.TypeID(t.key>>typeShift%object.MaxTypes))
		if t.key>>oldShift&1 != 0 {
			key |= census.InOld
		}
		e := census.Entry{Key: key, Amount: recording.Amount{Objects: uint64(t.objects), Bytes: t.bytes}, Example: t.example}
		if w.holdings[Holder(t.key)].Contents.Merge(e); also != nil {
			also.Merge(e)
		}
		w.counted, t.objects, t.bytes = t.next, 0, 0
	}
}
