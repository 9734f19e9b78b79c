package recorder

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"maps"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/recording"
)

// A valueType is a class whose instances can be equal: String, a box, or an array of primitives.
type valueType struct {
	text, coder *class.Field // of String
	boxed       *class.Field
	element     uintptr // the size of one
}

func valueTypeOf(c *class.Class) *valueType {
	if c.IsArray() {
		if c.Component.Kind == class.Reference {
			return nil
		}
		return &valueType{element: c.Component.Kind.Size()}
	}
	v := valueType{text: c.LibraryField(library.StringValue), coder: c.LibraryField(library.StringCoder), boxed: c.LibraryField(library.BoxValue)}
	if v == (valueType{}) {
		return nil
	}
	return &v
}

// content returns an object's value where it lies. Two strings with the same bytes may differ in their coders.
func (q *inquiry) content(v *valueType, r object.Ref) (content []byte, coder byte) {
	switch {
	case v.boxed != nil:
		return q.heap.Bytes(r, v.boxed.Offset, v.boxed.Kind.Size()), 0
	case v.text == nil:
		return q.heap.Bytes(r, object.ElementsOffset, uintptr(q.heap.Length(r))*v.element), 0
	}
	if array := q.heap.Load(r, v.text.Offset); array != object.Null { // or else it is under construction
		content = q.heap.Bytes(array, object.ElementsOffset, uintptr(q.heap.Length(array)))
	}
	return content, q.heap.Bytes(r, v.coder.Offset, 1)[0]
}

// isBlank reports whether an array is a buffer that waits for its content, which
// nobody could share: all its elements are the same, or most of it is zero.
func isBlank(content []byte, element int) bool {
	if len(content) == 0 {
		return false
	}
	if bytes.Equal(content[element:], content[:len(content)-element]) {
		return true
	}
	zeros := 0
	for rest := content; len(rest) >= 8; rest = rest[8:] {
		if binary.NativeEndian.Uint64(rest) == 0 {
			zeros += 8
		}
	}
	return 2*zeros > len(content)
}

// originalSlots bounds the memory of the search, at 8 bytes each.
const originalSlots = 1 << 19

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

// findCopies counts the objects that equal an earlier one of their class and line.
// Only counts leave this function, and no hash decides them.
func (q *inquiry) findCopies() {
	types, sites := q.largeValues()
	if len(sites) == 0 {
		return
	}
	seen, seed := originals{slots: make([]original, originalSlots)}, maphash.MakeSeed()
	copied := make([]uint64, q.strongEnd/64+1) // a bit for each index
	for i := range q.strongEnd {
		r := q.walk.Object(i)
		v := types.of(q.heap.TypeOf(r))
		if v == nil {
			continue
		}
		// A string's array goes with the string that reached it.
		if parent, root := q.walk.Parent(i); v.element == 1 && !root {
			owner := q.walk.Object(parent)
			if o := types.of(q.heap.TypeOf(owner)); o != nil && o.text != nil {
				if copied[parent/64]>>(parent%64)&1 != 0 {
					q.entryFor(recording.Copies, q.siteOf(owner), owner).Bytes += uint64(q.heap.SizeOf(r))
				}
				continue
			}
		}
		key := q.heap.KeyOf(r)
		if !sites[key.Site()] {
			continue
		}
		content, coder := q.content(v, r)
		if v.element != 0 && isBlank(content, int(v.element)) {
			continue
		}
		like := func(other object.Ref) bool {
			if q.heap.KeyOf(other) != key {
				return false
			}
			its, itsCoder := q.content(v, other)
			return itsCoder == coder && bytes.Equal(its, content)
		}
		if seen.has(uint32(maphash.Bytes(seed, content)^maphash.Comparable(seed, key)), r, like) {
			copied[i/64] |= 1 << (i % 64)
			q.entryFor(recording.Copies, key.Site(), r).Add(recording.Amount{Objects: 1, Bytes: uint64(q.heap.SizeOf(r))})
		}
	}
	for _, e := range q.found {
		e.atLeast = e.kind == recording.Copies && seen.lossy
	}
}

// largeValues returns the value types that are alive, and the sites that have enough of them.
func (q *inquiry) largeValues() (types byType[valueType], sites map[uint32]bool) {
	sums, counts := map[uint32]uint64{}, map[uint32]uint64{}
	for _, table := range q.live {
		for e := range table.All() {
			if v := valueTypeOf(q.vm.Classes.ByID(e.Key.Type())); v != nil {
				types.set(e.Key.Type(), v)
				sums[e.Key.Site()] += e.Bytes
				counts[e.Key.Site()] += e.Objects
			}
		}
	}
	sites = reaching(sums, q.leastWaste)
	maps.DeleteFunc(sites, func(site uint32, _ bool) bool { return counts[site] <= recording.LeastCopies })
	return types, sites
}
