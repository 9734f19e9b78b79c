package survey

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// A valueType is a class whose instances can be equal: String, a box, or an array of primitives.
type valueType struct {
	text, coder *Field // of String; there is no coder before JDK 9
	boxed       *Field
	array       bool
}

func (s *Survey) valueTypeOf(id object.TypeID) *valueType {
	c, layout := s.Class(id), s.Heap.Types.Lookup(id)
	v := valueType{c.Reference(library.StringValue), c.Primitive(library.StringCoder), c.Primitive(library.BoxValue), layout.ElemSize != 0 && !layout.ElemRefs}
	if v.text == nil && v.boxed == nil && !v.array {
		return nil
	}
	return &v
}

// content returns an object's value where it lies. Two strings with the same bytes may differ in their coders.
func (s *Survey) content(v *valueType, r object.Ref) (content []byte, coder uint64) {
	switch {
	case v.boxed != nil:
		return s.Heap.Bytes(r, v.boxed.Offset, v.boxed.Size), 0
	case v.array:
		return s.Content(r), 0
	}
	if array := s.Heap.Load(r, v.text.Offset); s.isPrimitiveArray(array) { // or else it is under construction
		content = s.Content(array)
	}
	return content, s.Number(r, v.coder)
}

// originalSlots bounds the memory of the search, at 8 bytes each. A large heap may have a byte for each object instead.
const originalSlots = 1 << 19

const copyBatch = 64

// originals has the first object of each value, by open addressing. When half
// full it starts again, and so misses a few copies but never invents one.
type originals struct {
	slots []original
	used  int
	lossy bool
}

type original struct {
	hash   uint32
	object object.Ref
}

// has reports whether an object like r has been seen, and else remembers r.
func (o *originals) has(hash uint32, r object.Ref, like func(object.Ref) bool) bool {
	if 2*o.used >= len(o.slots) {
		clear(o.slots)
		o.used, o.lossy = 0, true
	}
	for i := int(hash); ; i++ {
		switch slot := &o.slots[i&(len(o.slots)-1)]; {
		case slot.object == object.Null:
			*slot = original{hash, r}
			o.used++
			return false
		case slot.hash == hash && like(slot.object):
			return true
		}
	}
}

// A copySearch takes its candidates in batches, so that the cache misses of their slots overlap.
type copySearch struct {
	*inquiry
	types byType[valueType]
	// hopes has, by site, the bytes of its values that are not known to be unique, until they are too few.
	hopes   map[uint32]*uint64
	seen    originals
	seed    maphash.Seed
	batch   []candidate
	touched object.Ref

	strings, copied indexSet
}

type candidate struct {
	index graph.Index
	original
	hope *uint64
}

type indexSet []uint64

func (s indexSet) add(i graph.Index)      { s[i/64] |= 1 << (i % 64) }
func (s indexSet) has(i graph.Index) bool { return s[i/64]>>(i%64)&1 != 0 }

// findCopies counts the objects that equal an earlier one of their class and line.
// It gives a line up once too many are unique for a finding. Only counts leave this
// function, and no hash decides them.
func (q *inquiry) findCopies() {
	types, hopes, values := q.largeValues()
	if len(hopes) == 0 {
		return
	}
	s := copySearch{
		inquiry: q, types: types, hopes: hopes, seed: maphash.MakeSeed(),
		seen:    originals{slots: make([]original, min(max(originalSlots, 1<<bits.Len32(q.StrongEnd/16)), 2<<bits.Len64(values)))},
		strings: make(indexSet, q.StrongEnd/64+1), copied: make(indexSet, q.StrongEnd/64+1),
	}
	for i, r := range q.Walk.Objects(q.StrongEnd) {
		if v := types.of(q.Heap.TypeOf(r)); v != nil && q.concerns(r) {
			if s.consider(i, r, v); len(hopes) == 0 {
				break
			}
		}
	}
	s.compare()
	q.found = slices.DeleteFunc(q.found, func(e *excess) bool { return e.kind == recording.Copies && hopes[e.site] == nil })
	for _, e := range q.found {
		e.atLeast = e.kind == recording.Copies && s.seen.lossy
	}
}

func (s *copySearch) consider(i graph.Index, r object.Ref, v *valueType) {
	// A string's array goes with the string that reached it.
	if parent, root := s.Walk.Parent(i); v.array && !root && s.strings.has(parent) {
		if len(s.batch) > 0 && parent >= s.batch[0].index {
			s.compare()
		}
		if owner := s.Walk.Object(parent); s.copied.has(parent) {
			s.entryFor(recording.Copies, s.siteOf(owner), owner).Bytes += uint64(s.Heap.SizeOf(r))
		} else {
			s.unique(r, s.hopes[s.siteOf(r)])
		}
		return
	}
	if v.text != nil {
		s.strings.add(i)
	}
	key := s.Heap.KeyOf(r)
	hope := s.hopes[key.Site()]
	if hope == nil {
		return
	}
	if v.array && s.IsBlank(r) {
		s.unique(r, hope)
		return
	}
	content, _ := s.content(v, r)
	hash := uint32((maphash.Bytes(s.seed, content) ^ uint64(key)) * 0x9e3779b97f4a7c15 >> 32)
	if s.batch = append(s.batch, candidate{i, original{hash, r}, hope}); len(s.batch) == copyBatch {
		s.compare()
	}
}

func (s *copySearch) unique(r object.Ref, hope *uint64) {
	if hope != nil {
		if *hope -= uint64(s.Heap.SizeOf(r)); *hope < s.leastWaste {
			delete(s.hopes, s.siteOf(r))
		}
	}
}

// compare empties the batch.
func (s *copySearch) compare() {
	var sum object.Ref
	for _, c := range s.batch {
		sum += s.seen.slots[int(c.hash)&(len(s.seen.slots)-1)].object
	}
	s.touched = sum
	for _, c := range s.batch {
		r := c.object
		if !s.seen.has(c.hash, r, func(other object.Ref) bool { return s.areEqual(r, other) }) {
			s.unique(r, c.hope)
			continue
		}
		s.copied.add(c.index)
		s.entryFor(recording.Copies, s.siteOf(r), r).Add(recording.Amount{Objects: 1, Bytes: uint64(s.Heap.SizeOf(r))})
	}
	s.batch = s.batch[:0]
}

func (s *copySearch) areEqual(a, b object.Ref) bool {
	if s.Heap.KeyOf(a) != s.Heap.KeyOf(b) {
		return false
	}
	v := s.types.of(s.Heap.TypeOf(a))
	content, coder := s.content(v, a)
	its, itsCoder := s.content(v, b)
	return itsCoder == coder && bytes.Equal(its, content)
}

// largeValues returns the value types that are alive, the bytes of the sites that have
// enough of them, and how many values those have.
func (q *inquiry) largeValues() (types byType[valueType], sites map[uint32]*uint64, values uint64) {
	sums, counts := map[uint32]uint64{}, map[uint32]uint64{}
	for _, table := range q.Live {
		for e := range table.All() {
			if v := q.valueTypeOf(e.Key.Type()); v != nil && (e.Key.Site() != 0 || q.own[table]) {
				types.set(e.Key.Type(), v)
				sums[e.Key.Site()] += e.Bytes
				counts[e.Key.Site()] += e.Objects
			}
		}
	}
	sites = map[uint32]*uint64{}
	for site := range reaching(sums, q.leastWaste) {
		if counts[site] > recording.LeastCopies {
			sites[site], values = new(sums[site]), values+counts[site]
		}
	}
	return types, sites, values
}
