package survey

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/recording"
)

// A container is a class of the JDK's that keeps its content in an array with room
// for more. One of references clears the slots that it does not use; one of bytes has a count.
type container struct {
	array, count, coder *Field
}

func containerOf(c *Class) *container {
	for _, storage := range [...]*library.Field{
		library.ListElements, library.DequeElements, library.QueueElements, library.MapTable, library.BuilderValue, library.OutputBuffer,
	} {
		if array := c.Reference(storage); array != nil {
			return &container{array, c.Primitive(library.WrittenCount), c.Primitive(library.BuilderCoder)}
		}
	}
	return nil
}

// findSpareRoom counts what the containers that are mostly empty leave unused.
func (q *inquiry) findSpareRoom() {
	containers, sites := q.largeContainers()
	if len(sites) == 0 {
		return
	}
	for _, r := range q.Walk.Objects(q.StrongEnd) {
		c := containers.of(q.Heap.TypeOf(r))
		if c == nil {
			continue
		}
		array := q.Heap.Load(r, c.array.Offset)
		if array == object.Null || !sites[q.siteOf(array)] || !q.concerns(array) {
			continue
		}
		room, used := uint64(q.Heap.Length(array)), uint64(0)
		if c.count == nil {
			used = q.slotsInUse(array, room/recording.FullShare)
		} else {
			used = q.written(r, c)
		}
		element := uint64(q.Heap.Shapes.Of(q.Heap.TypeOf(array)).ElemSize)
		room, used = room*element, used*element
		if used*recording.FullShare < room {
			e := q.entryFor(recording.SpareRoom, q.siteOf(array), r)
			e.Add(recording.Amount{Objects: 1, Bytes: room - used})
			e.used += used
		}
	}
}

// written returns how many elements a container with a count has in use.
func (s *Survey) written(r object.Ref, c *container) uint64 {
	return s.Number(r, c.count) << (s.Number(r, c.coder) & 1)
}

// unwrittenBytes returns, by holder, the spare room of builders and byte streams. One that
// doubles keeps its size for long, so only what it has written shows that it still grows.
func (s *Survey) unwrittenBytes() []uint64 {
	holdings := s.Walk.Holdings()
	spare := make([]uint64, len(holdings))
	var containers byType[container]
	for _, h := range holdings {
		var arrays, bytes uint64
		for e := range h.Contents.All() {
			if e.Bytes >= leastMeasured && e.Key.Site() != 0 && s.Class(e.Key.Type()).Name == "[B" {
				arrays, bytes = arrays+e.Objects, bytes+e.Bytes
			}
		}
		if bytes == 0 || bytes/arrays < leastListed {
			continue
		}
		for e := range h.Contents.All() {
			if c := containerOf(s.Class(e.Key.Type())); c != nil && c.count != nil {
				containers.set(e.Key.Type(), c)
			}
		}
	}
	if containers == nil {
		return spare
	}
	for _, r := range s.Walk.Objects(s.StrongEnd) {
		if c := containers.of(s.Heap.TypeOf(r)); c != nil {
			if array := s.Heap.Load(r, c.array.Offset); array != object.Null && s.ClassOf(array).Name == "[B" {
				room := uint64(s.Heap.Length(array))
				spare[s.Walk.HolderOf(array)] += room - min(room, s.written(r, c))
			}
		}
	}
	return spare
}

// slotsInUse stops counting once it is past a limit.
func (q *inquiry) slotsInUse(array object.Ref, limit uint64) (n uint64) {
	_, slots := q.Heap.Run(array, q.typeOf(array))
	for _, r := range slots {
		if r != object.Null {
			if n++; n > limit {
				break
			}
		}
	}
	return n
}

// largeContainers returns the containers that are alive, and the sites with enough
// arrays that may be theirs: an array is in the same holding as its container.
func (q *inquiry) largeContainers() (containers byType[container], sites map[uint32]bool) {
	bytes, asked := map[uint32]uint64{}, map[object.TypeID]bool{}
	for _, table := range q.Live {
		var ofBytes, ofReferences bool
		for e := range table.All() {
			id := e.Key.Type()
			if !asked[id] {
				if c := containerOf(q.Class(id)); c != nil {
					containers.set(id, c)
				}
				asked[id] = true
			}
			if c := containers.of(id); c != nil {
				ofBytes, ofReferences = ofBytes || c.count != nil, ofReferences || c.count == nil
			}
		}
		for e := range table.All() {
			if e.Key.Site() == 0 && !q.own[table] {
				continue
			}
			name := q.Class(e.Key.Type()).Name // a builder has chars before JDK 9
			if ofBytes && (name == "[B" || name == "[C") || ofReferences && q.Heap.Types.Lookup(e.Key.Type()).ElemRefs {
				bytes[e.Key.Site()] += e.Bytes
			}
		}
	}
	return containers, reaching(bytes, q.leastWaste)
}
