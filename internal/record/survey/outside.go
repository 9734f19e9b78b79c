package survey

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/recording"
)

// What zlib, which HotSpot uses, takes for a stream: its tables and window, and its state.
const (
	deflaterBytes = (256 + 6) << 10
	inflaterBytes = (32 + 7) << 10
)

var zipStreams = map[string]uint64{"java/util/zip/Deflater": deflaterBytes, "java/util/zip/Inflater": inflaterBytes}

// streamOf finds the class that has the address of a Deflater's or Inflater's memory.
func (t typeCount) streamOf(owner string) (object.TypeID, bool) {
	return t.named(owner + "$" + path.Base(owner) + "ZStreamRef")
}

// streamOwner returns the Deflater or Inflater, or Null if a collection has found it dead.
func (s *Survey) streamOwner(stream object.Ref) object.Ref {
	return s.Field(s.Field(stream, library.StreamCleanable), library.Referent)
}

// streamBytes returns, by holder, the memory of the Deflaters and Inflaters that have not been ended.
func (s *Survey) streamBytes(types typeCount) []uint64 {
	held := make([]uint64, len(s.Walk.Holdings()))
	for name, bytes := range zipStreams {
		id, found := types.streamOf(name)
		if !found || types.objects[id]*bytes < leastMeasured {
			continue
		}
		address := s.Class(id).Primitive(library.StreamAddress)
		for _, r := range s.Walk.Objects(s.Walk.Len()) {
			if s.Heap.TypeOf(r) != id || s.Number(r, address) == 0 {
				continue
			}
			if owner := s.streamOwner(r); owner != object.Null && s.Walk.Seen(owner) {
				held[s.Walk.HolderOf(owner)] += bytes
			}
		}
	}
	return held
}

func (q *inquiry) findOutside(types typeCount) {
	q.findCleanups(types)
	for _, t := range q.Threads {
		if t.Object != object.Null && t.StackSize > 0 {
			e := q.entryFor(recording.ThreadStacks, q.siteOf(t.Object), t.Object)
			e.Add(recording.Amount{Objects: 1, Bytes: t.StackSize})
			e.example = object.Null // a running thread is a root
		}
	}
	for _, site := range slices.Sorted(maps.Keys(q.Blocks)) {
		q.entry(excessKey{kind: recording.UnsafeBlocks, site: site}).Add(q.Blocks[site])
	}
}

// A cleanup reads an object that the JDK keeps in order to free memory after its
// owner's death. So it is reached even when the owner is not.
type cleanup func(r object.Ref)

func (q *inquiry) findCleanups(types typeCount) {
	var cleanups byType[cleanup]
	for name, bytes := range zipStreams {
		if id, found := types.streamOf(name); found && types.objects[id]*bytes >= recording.LeastOutside {
			cleanups.set(id, new(q.streamCleanup(q.Class(id), jdkClass(name), bytes)))
		} else if id, made := types.named(name); made && !found && types.objects[id]*bytes >= recording.LeastOutside {
			cleanups.set(id, new(q.finalizedStream(name, bytes)))
		}
	}
	// A buffer's cleaner is the reference to it, and its action has the size.
	if id, found := types.named("jdk/internal/ref/Cleaner"); found && types.objects[id] >= recording.LeastBlocks {
		if q.Direct.Bytes >= recording.LeastOutside || q.mappings(types.objects) >= recording.LeastBlocks {
			cleanups.set(id, new(q.bufferCleanup(jdkClass(directBuffer))))
		}
	}
	if cleanups == nil {
		return
	}
	for _, r := range q.Walk.Objects(q.Walk.Len()) {
		if read := cleanups.of(q.Heap.TypeOf(r)); read != nil {
			(*read)(r)
		}
	}
}

// jdkClass names the class of some owners, which may all be dead.
func jdkClass(name string) *Class { return &Class{Source: strings.ReplaceAll(name, "/", ".")} }

func (q *inquiry) streamCleanup(stream, owner *Class, bytes uint64) cleanup {
	address := stream.Primitive(library.StreamAddress)
	return func(r object.Ref) {
		if q.Number(r, address) != 0 {
			q.addOutside(recording.ZipStreams, q.siteOf(r), q.streamOwner(r), owner, bytes)
		}
	}
}

// OldStreamAddress is in JDK 8 what library.StreamAddress is later.
func OldStreamAddress() *library.Field {
	return &library.Field{Name: "address", Classes: []string{"java/util/zip/ZStreamRef"}}
}

// finalizedStream reads a Deflater or Inflater of JDK 8, which is kept until its finalize() has ended it.
func (q *inquiry) finalizedStream(owner string, bytes uint64) cleanup {
	link, address := &library.Field{Name: "zsRef", Classes: []string{owner}}, OldStreamAddress()
	return func(r object.Ref) {
		stream := q.Field(r, link)
		if stream == object.Null || q.Number(stream, q.ClassOf(stream).Primitive(address)) == 0 {
			return
		}
		site, c := q.siteOf(r), q.ClassOf(r)
		if q.Walk.Within(q.Walk.HolderOf(r), q.topHolder(recording.Finalization())) {
			r = object.Null
		}
		q.addOutside(recording.ZipStreams, site, r, c, bytes)
	}
}

const unmapper = "sun/nio/ch/FileChannelImpl$Unmapper"

// mappings counts the objects that will unmap a file.
func (q *inquiry) mappings(counts map[object.TypeID]uint64) (n uint64) {
	for id, count := range counts {
		if q.Class(id).Extends(unmapper) {
			n += count
		}
	}
	return n
}

func (q *inquiry) bufferCleanup(owner *Class) cleanup {
	return func(cleaner object.Ref) {
		action := q.Field(cleaner, library.CleanerAction)
		if action == object.Null || q.Field(cleaner, library.CleanerNext) == cleaner {
			return
		}
		c, kind := q.ClassOf(action), recording.DirectBuffers
		if c.Extends(unmapper) {
			kind = recording.MappedBuffers
		}
		if size := c.Primitive(library.ReleasedBytes); size != nil {
			q.addOutside(kind, q.siteOf(cleaner), q.Field(cleaner, library.Referent), owner, q.Number(action, size))
		}
	}
}

// addOutside is given Null for an owner that a collection has already found dead.
func (q *inquiry) addOutside(kind string, site uint32, owner object.Ref, c *Class, bytes uint64) {
	key := excessKey{kind: kind, site: site, class: c, unreachable: owner == object.Null || !q.Walk.Seen(owner)}
	if !key.unreachable {
		key.holding = q.place[q.Walk.HolderOf(owner)]
	}
	e := q.entry(key)
	if e.Add(recording.Amount{Objects: 1, Bytes: bytes}); e.Objects == 1 && !key.unreachable {
		e.example = owner
	}
}
