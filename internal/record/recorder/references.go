package recorder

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
func (t *tracer) EntryOf(id object.TypeID) graph.Entry {
	kind := t.kindOfType(id)
	return graph.Entry{Value: kind.value, Always: kind.owner == threadLocal}
}

func (t *tracer) kindOf(r object.Ref) *entryKind { return t.kindOfType(t.heap.TypeOf(r)) }

func (t *tracer) kindOfType(id object.TypeID) *entryKind {
	kind := t.entryKinds.of(id)
	if kind == nil {
		kind = new(entryKind)
		c := t.vm.Classes.ByID(id)
		if c.Extends("java/util/WeakHashMap$Entry") {
			kind.owner = "WeakHashMap"
		} else if c.Extends("java/lang/ThreadLocal$ThreadLocalMap$Entry") {
			kind.owner = threadLocal
		}
		if kind.owner != "" {
			kind.value = uint32(c.LibraryField(library.WeakEntryValue).Offset)
		}
		t.entryKinds.set(c.ID, kind)
	}
	return kind
}

func (t *tracer) referent(i graph.Index) object.Ref {
	r := t.walk.Object(i)
	return t.heap.Load(r, uintptr(t.heap.Types.Lookup(t.heap.TypeOf(r)).Reference.Referent))
}

func (t *tracer) onReference(i graph.Index, layout *object.Type) (skip uint32) {
	key := t.referent(i)
	reached := t.walk.Seen(key)
	if layout.Strength == object.Final || layout.Strength == object.Soft && !reached {
		t.references[layout.Strength] = append(t.references[layout.Strength], i)
	}
	if layout.Strength != object.Weak || !t.deferring {
		return 0
	}
	kind := t.kindOf(t.walk.Object(i))
	switch entry := (weakEntry{i, key, t.heap.Load(t.walk.Object(i), uintptr(kind.value))}); {
	case entry.value == object.Null || kind.owner != threadLocal && reached:
		return 0 // the value cannot be what keeps the key, and is followed like any field
	case reached:
		t.followValue(entry)
	default:
		t.entries = append(t.entries, entry)
	}
	return kind.value
}

// followValue gives the value of a ThreadLocal to the holder of that, if it is the program's.
func (t *tracer) followValue(e weakEntry) {
	entry := t.walk.Object(e.index)
	holder := t.walk.HolderOf(entry)
	if t.kindOf(entry).owner == threadLocal && t.walk.Seen(e.key) && t.isOwn(t.walk.HolderOf(e.key)) {
		holder = t.walk.HolderOf(e.key)
	}
	t.walk.Follow(e.index, e.value, holder)
}

// traceWeakMaps follows the values that were held back, and notes those that
// lead to their own keys.
func (t *tracer) traceWeakMaps() {
	for round, progress := 0, true; progress && round < ephemeronRounds; round++ {
		waiting := len(t.entries)
		t.entries = slices.DeleteFunc(t.entries, func(e weakEntry) bool {
			settled := t.walk.Seen(e.key) || round == 0 && t.isHarmless(e)
			if settled {
				t.followValue(e)
			}
			return settled
		})
		progress = len(t.entries) < waiting
		t.walk.Drain(nil)
	}

	pins := map[int]int{}                 // by the group of the value
	for n := 0; n < len(t.entries); n++ { //nolint:intrange // a value may lead to more entries
		entry, first := t.entries[n], t.walk.Len()
		free := !t.walk.Seen(entry.key)
		t.followValue(entry)
		if t.walk.Drain(nil); !free || !t.walk.Seen(entry.key) {
			continue
		}
		group := t.groupOf(entry.value)
		if _, known := pins[group]; !known {
			pins[group] = len(t.PinnedKeys)
			t.PinnedKeys = append(t.PinnedKeys, t.pinnedKey(entry, first))
		}
		pin := &t.PinnedKeys[pins[group]]
		pin.Entries++
		for i := first; i < t.walk.Len(); i++ {
			pin.Retained.Add(recording.Amount{Objects: 1, Bytes: uint64(t.heap.SizeOf(t.walk.Object(i)))})
		}
	}
	t.entries = nil
	slices.SortStableFunc(t.PinnedKeys, func(a, b recording.PinnedKey) int { return cmp.Compare(b.Retained.Bytes, a.Retained.Bytes) })
	t.PinnedKeys = t.PinnedKeys[:min(len(t.PinnedKeys), maxExamples)]
}

// isHarmless reports whether an entry's value holds nothing, and is not the key itself.
func (t *tracer) isHarmless(e weakEntry) bool {
	shape := t.heap.Shapes.Of(t.heap.TypeOf(e.value))
	return shape.RefMap == 0 && shape.Traits == 0 && e.value != e.key
}

func (t *tracer) pinnedKey(entry weakEntry, value graph.Index) recording.PinnedKey {
	key := value
	for t.walk.Object(key) != entry.key {
		key++
	}
	return recording.PinnedKey{Map: t.kindOf(t.walk.Object(entry.index)).owner, ToValue: t.pathTo(value), ToKey: t.steps(t.chain(value, key))}
}

// queued reports whether a collection has already given a final reference up.
func (t *tracer) queued(final graph.Index) bool {
	r := t.walk.Object(final)
	return t.heap.Load(r, uintptr(t.heap.Types.Lookup(t.heap.TypeOf(r)).Reference.Next)) != object.Null
}

// follow adds the referents of the references of a strength that pass a test,
// including those that this brings to light, and counts what is new.
func (t *tracer) follow(strength object.Strength, holder graph.Holder, into *census.Table, wanted func(graph.Index) bool) {
	for done := 0; ; {
		t.walk.Drain(into)
		found := t.references[strength][done:]
		if done += len(found); len(found) == 0 {
			return
		}
		for _, i := range found {
			if r := t.referent(i); !t.walk.Seen(r) && wanted(i) {
				t.walk.Follow(i, r, holder)
			}
		}
	}
}

// traceReferences follows what a collection may keep though nothing strong holds it.
func (t *tracer) traceReferences() {
	var soft, waiting, backlog, due census.Table
	all := func(graph.Index) bool { return true }
	softly, finally := t.topHolder(recording.SoftReferences()), t.topHolder(recording.Finalization())
	t.follow(object.Soft, softly, &soft, all)
	t.follow(object.Final, finally, &backlog, func(i graph.Index) bool {
		if r := t.referent(i); t.queued(i) {
			waiting.Add(t.heap.KeyOf(r), t.heap.SizeOf(r), 0)
		}
		return t.queued(i)
	})
	t.addRoots(finalizing)
	t.follow(object.Final, finally, &due, all)
	t.follow(object.Soft, finally, &due, all)
	t.Soft, t.Finalizing = t.tallies(nil, &soft), t.tallies(nil, &backlog, &due)
	if ts := t.tallies(nil, &waiting); ts != nil {
		t.Backlog = &recording.Backlog{Waiting: ts, Retained: backlog.Total()}
	}
}

// findResurrected looks for strongly reachable objects that have a finalize
// method and are no longer registered for it.
func (t *tracer) findResurrected() {
	finalizable := false
	for _, table := range t.live {
		for e := range table.All() {
			finalizable = finalizable || t.vm.Classes.ByID(e.Key.Type()).Finalizable
		}
	}
	if !finalizable {
		return
	}
	registered := map[object.Ref]bool{}
	for _, i := range t.references[object.Final] {
		registered[t.referent(i)] = true
	}
	var risen census.Table
	for i, r := range t.walk.Objects(t.strongEnd) {
		if t.classOf(r).Finalizable && !registered[r] && !t.underConstruction(i) {
			risen.Add(t.heap.KeyOf(r), t.heap.SizeOf(r), i)
		}
	}
	groups := t.byGroup(nil, &risen)
	for _, g := range groups[:min(len(groups), maxExamples)] {
		t.Resurrected = append(t.Resurrected, t.held(g))
	}
}

// underConstruction allows for Object's constructor not having registered an
// object yet, when only operands and `this` can hold it.
func (t *tracer) underConstruction(i graph.Index) bool {
	tag, direct := t.walk.Parent(i)
	if !direct {
		return false
	}
	x := &t.roots[tag]
	return x.frame == nil || x.variable() == "" || x.variable() == "this" || !t.owns(x.frame.Method.Class)
}
