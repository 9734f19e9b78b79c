package recorder

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/recording"
)

// A container is a class of the JDK's that keeps its content in an array with room
// for more. One of references clears the slots that it does not use; one of bytes has a count.
type container struct {
	array, count, coder *class.Field
}

func containerOf(c *class.Class) *container {
	for _, storage := range [...]*library.Field{
		library.ListElements, library.DequeElements, library.QueueElements, library.MapTable, library.BuilderValue, library.OutputBuffer,
	} {
		if array := c.LibraryField(storage); array != nil {
			return &container{array, c.LibraryField(library.WrittenCount), c.LibraryField(library.BuilderCoder)}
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
	reader := q.vm.Reader()
	for _, r := range q.walk.Objects(q.strongEnd) {
		c := containers.of(q.heap.TypeOf(r))
		if c == nil {
			continue
		}
		array := q.heap.Load(r, c.array.Offset)
		if array == object.Null || !sites[q.siteOf(array)] {
			continue
		}
		room, used := uint64(q.heap.Length(array)), uint64(0)
		if c.count == nil {
			room, used = room*object.RefSize, q.slotsInUse(array, room/recording.FullShare)*object.RefSize
		} else if used = uint64(reader.Get(r, c.count).Int()); c.coder != nil {
			used <<= reader.Get(r, c.coder).Int() & 1
		}
		if used*recording.FullShare < room {
			e := q.entryFor(recording.SpareRoom, q.siteOf(array), r)
			e.Add(recording.Amount{Objects: 1, Bytes: room - used})
			e.used += used
		}
	}
}

// slotsInUse stops counting once it is past a limit.
func (q *inquiry) slotsInUse(array object.Ref, limit uint64) (n uint64) {
	_, slots := q.heap.Run(array, q.heap.Types.Lookup(q.heap.TypeOf(array)))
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
	for _, table := range q.live {
		var ofBytes, ofReferences bool
		for e := range table.All() {
			id := e.Key.Type()
			if !asked[id] {
				if c := containerOf(q.vm.Classes.ByID(id)); c != nil {
					containers.set(id, c)
				}
				asked[id] = true
			}
			if c := containers.of(id); c != nil {
				ofBytes, ofReferences = ofBytes || c.count != nil, ofReferences || c.count == nil
			}
		}
		for e := range table.All() {
			c := q.vm.Classes.ByID(e.Key.Type())
			if ofBytes && c.Name == "[B" || ofReferences && c.IsArray() && c.Component.Kind == class.Reference {
				bytes[e.Key.Site()] += e.Bytes
			}
		}
	}
	return containers, reaching(bytes, q.leastWaste)
}
