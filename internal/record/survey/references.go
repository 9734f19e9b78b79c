package survey

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// weakMaps holds back the values of weak maps whose keys have not been reached,
// as if the entries were ephemerons. What is left in the end is held by the map alone.
type weakMaps struct {
	deferring  bool
	entries    []weakEntry
	entryKinds byType[entryKind]
}

type weakEntry struct {
	index      graph.Index
	key, value object.Ref
}

// An entryKind describes a class of reference object; it is zero for any but a weak map's entry.
type entryKind struct {
	owner string
	value uint32 // the field's offset
}

// ephemeronRounds bounds the passes over the entries. A longer chain of values
// that lead to other entries' keys is followed in no special order.
const ephemeronRounds = 8

const threadLocal = "ThreadLocal"

// EntryOf implements graph.Namer. The value of a ThreadLocal may change holders.
func (s *Survey) EntryOf(id object.TypeID) graph.Entry {
	kind := s.kindOfType(id)
	return graph.Entry{Value: kind.value, Always: kind.owner == threadLocal}
}

func (s *Survey) kindOf(r object.Ref) *entryKind { return s.kindOfType(s.Heap.TypeOf(r)) }

func (s *Survey) kindOfType(id object.TypeID) *entryKind {
	kind := s.entryKinds.of(id)
	if kind == nil {
		kind = new(entryKind)
		c := s.Class(id)
		if c.Extends("java/util/WeakHashMap$Entry") {
			kind.owner = "WeakHashMap"
		} else if c.Extends("java/lang/ThreadLocal$ThreadLocalMap$Entry") {
			kind.owner = threadLocal
		}
		if value := c.Reference(library.WeakEntryValue); value != nil {
			kind.value = uint32(value.Offset)
		}
		s.entryKinds.set(id, kind)
	}
	return kind
}

// Referent returns that of a reference object that has been reached.
func (s *Survey) Referent(i graph.Index) object.Ref {
	r := s.Walk.Object(i)
	return s.Heap.Load(r, uintptr(s.typeOf(r).Reference.Referent))
}

func (s *Survey) onReference(i graph.Index, layout *object.Type) (skip uint32) {
	key := s.Referent(i)
	reached := s.Walk.Seen(key)
	if layout.Strength == object.Final || layout.Strength == object.Soft && !reached {
		s.references[layout.Strength] = append(s.references[layout.Strength], i)
	}
	if layout.Strength != object.Weak || !s.deferring {
		return 0
	}
	kind := s.kindOf(s.Walk.Object(i))
	switch entry := (weakEntry{i, key, s.Heap.Load(s.Walk.Object(i), uintptr(kind.value))}); {
	case entry.value == object.Null || kind.owner != threadLocal && reached:
		return 0 // the value cannot be what keeps the key, and is followed like any field
	case reached:
		s.followValue(entry)
	default:
		s.entries = append(s.entries, entry)
	}
	return kind.value
}

// followValue gives the value of a ThreadLocal to the holder of that, if it is the program's.
func (s *Survey) followValue(e weakEntry) {
	entry := s.Walk.Object(e.index)
	holder := s.Walk.HolderOf(entry)
	if s.kindOf(entry).owner == threadLocal && s.Walk.Seen(e.key) && s.isOwn(s.Walk.HolderOf(e.key)) {
		holder = s.Walk.HolderOf(e.key)
	}
	s.Walk.Follow(e.index, e.value, holder)
}

// traceWeakMaps follows the values that were held back, and notes those that
// lead to their own keys.
func (s *Survey) traceWeakMaps() {
	for round, progress := 0, true; progress && round < ephemeronRounds; round++ {
		waiting := len(s.entries)
		s.entries = slices.DeleteFunc(s.entries, func(e weakEntry) bool {
			settled := s.Walk.Seen(e.key) || round == 0 && s.isHarmless(e)
			if settled {
				s.followValue(e)
			}
			return settled
		})
		progress = len(s.entries) < waiting
		s.Walk.Drain(nil)
	}

	pins := map[int]int{}                 // by the group of the value
	for n := 0; n < len(s.entries); n++ { //nolint:intrange // a value may lead to more entries
		entry, first := s.entries[n], s.Walk.Len()
		free := !s.Walk.Seen(entry.key)
		s.followValue(entry)
		if s.Walk.Drain(nil); !free || !s.Walk.Seen(entry.key) {
			continue
		}
		group := s.groupOf(entry.value)
		if _, known := pins[group]; !known {
			pins[group] = len(s.Trace.PinnedKeys)
			s.Trace.PinnedKeys = append(s.Trace.PinnedKeys, s.pinnedKey(entry, first))
		}
		pin := &s.Trace.PinnedKeys[pins[group]]
		pin.Entries++
		for i := first; i < s.Walk.Len(); i++ {
			pin.Retained.Add(recording.Amount{Objects: 1, Bytes: uint64(s.Heap.SizeOf(s.Walk.Object(i)))})
		}
	}
	s.entries = nil
	slices.SortStableFunc(s.Trace.PinnedKeys, func(a, b recording.PinnedKey) int { return cmp.Compare(b.Retained.Bytes, a.Retained.Bytes) })
	s.Trace.PinnedKeys = s.Trace.PinnedKeys[:min(len(s.Trace.PinnedKeys), MaxExamples)]
}

// isHarmless reports whether an entry's value holds nothing, and is not the key itself.
func (s *Survey) isHarmless(e weakEntry) bool {
	shape := s.Heap.Shapes.Of(s.Heap.TypeOf(e.value))
	return shape.RefMap == 0 && shape.Traits == 0 && e.value != e.key
}

func (s *Survey) pinnedKey(entry weakEntry, value graph.Index) recording.PinnedKey {
	key := value
	for s.Walk.Object(key) != entry.key {
		key++
	}
	return recording.PinnedKey{Map: s.kindOf(s.Walk.Object(entry.index)).owner, ToValue: s.pathTo(value), ToKey: s.steps(s.chain(value, key))}
}

// queued reports whether a collection has already given a final reference up.
func (s *Survey) queued(final graph.Index) bool {
	r := s.Walk.Object(final)
	return s.Heap.Load(r, uintptr(s.typeOf(r).Reference.Next)) != object.Null
}

// follow adds the referents of the references of a strength that pass a test,
// including those that this brings to light, and counts what is new.
func (s *Survey) follow(strength object.Strength, holder graph.Holder, into *census.Table, wanted func(graph.Index) bool) {
	for done := 0; ; {
		s.Walk.Drain(into)
		found := s.references[strength][done:]
		if done += len(found); len(found) == 0 {
			return
		}
		for _, i := range found {
			if r := s.Referent(i); !s.Walk.Seen(r) && wanted(i) {
				s.Walk.Follow(i, r, holder)
			}
		}
	}
}

// traceReferences follows what a collection may keep though nothing strong holds it.
func (s *Survey) traceReferences() {
	var soft, waiting, backlog, due census.Table
	all := func(graph.Index) bool { return true }
	softly, finally := s.topHolder(recording.SoftReferences()), s.topHolder(recording.Finalization())
	s.follow(object.Soft, softly, &soft, all)
	s.follow(object.Final, finally, &backlog, func(i graph.Index) bool {
		if r := s.Referent(i); s.queued(i) {
			waiting.Add(s.Heap.KeyOf(r), s.Heap.SizeOf(r), 0)
		}
		return s.queued(i)
	})
	s.addRoots(Finalizing)
	s.follow(object.Final, finally, &due, all)
	s.follow(object.Soft, finally, &due, all)
	s.Trace.Soft, s.Trace.Finalizing = s.tallies(&soft), s.tallies(&backlog, &due)
	if ts := s.tallies(&waiting); ts != nil {
		s.Trace.Backlog = &recording.Backlog{Waiting: ts, Retained: backlog.Total()}
	}
}

// Finals returns the final references that have a referent.
func (s *Survey) Finals() []graph.Index { return s.references[object.Final] }
