// Package census counts objects by allocation site and type, straight from
// their headers, and paints where they lie.
//
// It knows nothing of Java or of any collector: it is given runs of objects that
// lie end to end, or single ones. Nothing in it is safe for concurrent use,
// except painting different parts of a [Canvas].
package census

import (
	"iter"
	"math/bits"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Key is a mark word cut down to its site, with the type in place of the hash.
// It may also keep the age, or say that the object is in old. It is never 0, and
// without those two it is the key of a world.BirthCounter.
type Key uint64

// The parts of a key.
const (
	siteBits  = ^uint64(1<<object.SiteShift - 1)
	ageBits   = object.MaxAge << object.AgeShift
	typeShift = object.HashShift
	present   = 1

	InOld Key = 2
)

// KeyFor returns the key of a site and a type.
func KeyFor(site uint32, id object.TypeID) Key { return keyOf(uint64(site)<<object.SiteShift, id) }

func keyOf(mark uint64, id object.TypeID) Key { return Key(mark | uint64(id)<<typeShift | present) }

// Site returns the allocation site.
func (k Key) Site() uint32 { return uint32(k >> object.SiteShift) }

// Type returns the type, which is good only until a class is next unloaded.
func (k Key) Type() object.TypeID { return object.TypeID(k >> typeShift % object.MaxTypes) }

// Age returns the age, in a table that keeps it.
func (k Key) Age() int { return int(k & ageBits >> object.AgeShift) }

// A Heap reads headers.
type Heap struct {
	object.Memory
	Types  *object.Types
	Shapes *object.Shapes
}

// NewHeap returns the view of a heap's objects.
func NewHeap(m object.Memory, types *object.Types) Heap { return Heap{m, types, types.Shapes()} }

type header struct {
	mark   uint64
	id     object.TypeID
	length uint32
}

// KeyOf returns an object's site and type.
func (h *Heap) KeyOf(r object.Ref) Key { return keyOf(*h.Mark(r)&siteBits, h.TypeOf(r)) }

// SizeOf returns an object's size.
func (h *Heap) SizeOf(r object.Ref) uintptr { return h.Types.SizeOf(h.Memory, r) }

// An Entry is the objects with one key.
type Entry struct {
	Key Key
	recording.Amount
	// Example is what came with a typical object: one from the later half.
	Example uint32
}

// A Table holds an entry for each key, by open addressing. The zero value is
// empty, and ignores ages.
type Table struct {
	Ages bool // keep objects of different ages apart

	entries []Entry
	shift   uint8
	used    int
}

func (t *Table) home(k Key) int { return int(uint64(k) * 0x9e3779b97f4a7c15 >> (t.shift & 63)) }

// entry finds or makes a key's entry. The pointer is good until the next call.
func (t *Table) entry(k Key) *Entry {
	if i := t.home(k); uint(i) < uint(len(t.entries)) && t.entries[i].Key == k {
		return &t.entries[i]
	}
	return t.probe(k)
}

func (t *Table) probe(k Key) *Entry {
	if 4*t.used >= len(t.entries) {
		old := t.entries
		t.entries, t.used = make([]Entry, max(8, 2*len(old))), 0
		t.shift = uint8(64 - bits.TrailingZeros(uint(len(t.entries))))
		for _, e := range old {
			if e.Key != 0 {
				*t.probe(e.Key) = e
			}
		}
	}
	for i := t.home(k); ; i = (i + 1) & (len(t.entries) - 1) {
		switch e := &t.entries[i]; e.Key {
		case 0:
			e.Key = k
			t.used++
			return e
		case k:
			return e
		}
	}
}

// Add counts one object.
func (t *Table) Add(k Key, size uintptr, example uint32) {
	e := t.entry(k)
	if e.Objects++; e.Objects&(e.Objects-1) == 0 {
		e.Example = example
	}
	e.Bytes += uint64(size)
}

// Merge counts many objects.
func (t *Table) Merge(more Entry) {
	e := t.entry(more.Key)
	if bits.Len64(e.Objects+more.Objects) > bits.Len64(e.Objects) {
		e.Example = more.Example
	}
	e.Add(more.Amount)
}

// All yields the entries, fillers aside, in an order that repeats from run to run.
func (t *Table) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, e := range t.entries {
			if e.Key != 0 && e.Key.Type() != object.Filler && !yield(e) {
				return
			}
		}
	}
}

// Total adds the entries up.
func (t *Table) Total() (sum recording.Amount) {
	for e := range t.All() {
		sum.Add(e.Amount)
	}
	return sum
}

// Reset empties the table.
func (t *Table) Reset() {
	if t.used > 0 {
		clear(t.entries)
		t.used = 0
	}
}

// count counts the objects that start in [at, limit), of which there is one at
// least. It returns the start and the end of the last.
func (t *Table) count(h *Heap, at, limit uintptr) (last, end uintptr) {
	base, shapes, kept := h.Base(), h.Shapes, siteBits
	if t.Ages {
		kept |= ageBits
	}
	var size uintptr
	for at < limit {
		head := (*header)(unsafe.Add(base, at))
		mark, id, length := head.mark, head.id, head.length
		shape, start, objects := shapes.Of(id), at, uint64(1)
		if shape.Traits&object.Tailed != 0 {
			size = h.SizeOf(object.At(at))
			at += size
		} else {
			// Like objects often follow each other, and then no address waits for a load.
			size = shape.SizeWith(length)
			for at += size; at < limit; at += size {
				next := (*header)(unsafe.Add(base, at))
				if next.mark != mark || next.id != id || shape.ElemSize != 0 && next.length != length {
					break
				}
				objects++
			}
		}
		e := t.entry(keyOf(mark&kept, id))
		e.Objects += objects
		e.Bytes += uint64(at - start)
	}
	return at - size, at
}
