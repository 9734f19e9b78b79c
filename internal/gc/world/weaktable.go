package world

import (
	"math/bits"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
)

// A WeakTable is a hash set of objects that does not keep them alive. Any
// running mutator may use it.
//
// Entries are chained by index, and never move between full collections. A
// minor collection visits only the list of those that may be young, and leaves
// the dead in their chains as Null until the table is next rebuilt.
type WeakTable struct {
	world   *World
	mu      sync.RWMutex
	buckets []uint32    // a power of two of them, each an entry's index + 1, or 0
	entries []weakEntry // never more than buckets
	young   []uint32    // indexes of entries
}

type weakEntry struct {
	ref        object.Ref
	hash, next uint32
}

const minBuckets = 256

// NewWeakTable returns an empty table that collections keep up to date.
func (w *World) NewWeakTable() *WeakTable {
	t := &WeakTable{world: w, buckets: make([]uint32, minBuckets)}
	w.Lock()
	defer w.Unlock()
	w.weakTables = append(w.weakTables, t)
	return t
}

func (w *World) tables() []*WeakTable {
	w.Lock()
	defer w.Unlock()
	return w.weakTables
}

// Find returns the object with this hash that equal accepts, or Null. The
// function must not allocate, block or poll.
func (t *WeakTable) Find(hash uint32, equal func(object.Ref) bool) object.Ref {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.find(hash, equal)
}

// Intern is Find, except that it adds and returns the candidate if there is no
// such object.
func (t *WeakTable) Intern(hash uint32, candidate object.Ref, equal func(object.Ref) bool) object.Ref {
	t.mu.Lock()
	defer t.mu.Unlock()
	if found := t.find(hash, equal); found != object.Null {
		return found
	}
	if len(t.entries) == len(t.buckets) {
		t.rebuild()
	}
	t.add(candidate, hash)
	return candidate
}

func (t *WeakTable) find(hash uint32, equal func(object.Ref) bool) object.Ref {
	for i := *t.bucket(hash); i != 0; i = t.entries[i-1].next {
		if e := t.entries[i-1]; e.hash == hash && e.ref != object.Null && equal(e.ref) {
			t.world.Keep(e.ref)
			return e.ref
		}
	}
	return object.Null
}

// bucket spreads the hash first, since callers' low bits may be poor.
func (t *WeakTable) bucket(hash uint32) *uint32 {
	return &t.buckets[uint64(hash*0x9e3779b1)*uint64(len(t.buckets))>>32]
}

func (t *WeakTable) add(r object.Ref, hash uint32) {
	head := t.bucket(hash)
	t.young = append(t.young, uint32(len(t.entries)))
	t.entries = append(t.entries, weakEntry{r, hash, *head})
	*head = uint32(len(t.entries))
}

// rebuild drops the dead entries and leaves room for as many again as remain.
// Entries that were known to be old still are.
func (t *WeakTable) rebuild() {
	was, wasYoung := t.entries, t.young
	live := 0
	for _, e := range was {
		if e.ref != object.Null {
			live++
		}
	}
	size := max(minBuckets, 1<<bits.Len(uint(live+live/2)))
	t.buckets, t.entries, t.young = make([]uint32, size), make([]weakEntry, 0, size), nil
	for i, e := range was {
		young := len(wasYoung) > 0 && wasYoung[0] == uint32(i)
		if young {
			wasYoung = wasYoung[1:]
		}
		if e.ref != object.Null {
			t.add(e.ref, e.hash)
			if !young {
				t.young = t.young[:len(t.young)-1]
			}
		}
	}
}

// visitAll relies on a full collection never making an old object young.
func (t *WeakTable) visitAll(visit func(*object.Ref)) {
	for i := range t.entries {
		if e := &t.entries[i]; e.ref != object.Null {
			visit(&e.ref)
		}
	}
}

func (t *WeakTable) visitYoung(mortal func(object.Ref) bool, visit func(*object.Ref)) {
	still := t.young[:0]
	for _, i := range t.young {
		slot := &t.entries[i].ref
		visit(slot)
		if *slot != object.Null && mortal(*slot) {
			still = append(still, i)
		}
	}
	t.young = still
}
