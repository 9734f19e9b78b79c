package recorder

import (
	"maps"
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/record/recording"
)

// What zlib, which HotSpot uses, takes for a stream: its tables and window, and its state.
const (
	deflaterBytes = (256 + 6) << 10
	inflaterBytes = (32 + 7) << 10
)

// unsafeBlocks is what the program's lines have from Unsafe, and have not freed.
type unsafeBlocks struct {
	mu        sync.Mutex
	byAddress map[int64]unsafeBlock
	bySite    map[uint32]recording.Amount
}

type unsafeBlock struct {
	site  uint32
	bytes uint64
}

// add leaves out the memory of a direct buffer, which is counted with its owner.
func (u *unsafeBlocks) add(t *vm.Thread, address int64, bytes uint64) {
	site := t.Site()
	if site == 0 || makesDirectBuffer(t) {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byAddress == nil {
		u.byAddress, u.bySite = map[int64]unsafeBlock{}, map[uint32]recording.Amount{}
	}
	sum := u.bySite[site]
	sum.Add(recording.Amount{Objects: 1, Bytes: bytes})
	u.byAddress[address], u.bySite[site] = unsafeBlock{site, bytes}, sum
}

func makesDirectBuffer(t *vm.Thread) bool {
	for f := range t.Walker.Frames() {
		if name := f.Method.Class.Name; name != "jdk/internal/misc/Unsafe" {
			return name == directBuffer
		}
	}
	return false
}

// FreeingOutside implements vm.Observer.
func (r *Recorder) FreeingOutside(address int64) (bytes uint64) {
	u := &r.blocks
	u.mu.Lock()
	defer u.mu.Unlock()
	block, known := u.byAddress[address]
	if known {
		delete(u.byAddress, address)
		u.bySite[block.site] = u.bySite[block.site].Minus(recording.Amount{Objects: 1, Bytes: block.bytes})
	}
	return block.bytes
}

func (q *inquiry) findOutside() {
	q.findCleanups()
	for _, s := range q.stacks {
		if s.object != object.Null {
			e := q.entryFor(recording.ThreadStacks, q.siteOf(s.object), s.object)
			e.Add(recording.Amount{Objects: 1, Bytes: s.StackSize()})
			e.example = object.Null // a running thread is a root
		}
	}
	u := &q.blocks
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, site := range slices.Sorted(maps.Keys(u.bySite)) {
		q.entry(excessKey{kind: recording.UnsafeBlocks, site: site}).Add(u.bySite[site])
	}
}

// A cleanup reads an object that the JDK keeps in order to free memory after its
// owner's death. So it is reached even when the owner is not.
type cleanup func(r object.Ref)

func (q *inquiry) findCleanups() {
	boot, counts := q.vm.Classes.Boot, map[object.TypeID]uint64{}
	for _, h := range q.walk.Holdings() {
		for e := range h.Contents.All() {
			if e.Key.Site() != 0 {
				counts[e.Key.Type()] += e.Objects
			}
		}
	}
	var cleanups byType[cleanup]
	for owner, bytes := range map[string]uint64{"Deflater": deflaterBytes, "Inflater": inflaterBytes} {
		name := "java/util/zip/" + owner
		if c := boot.Find(name + "$" + owner + "ZStreamRef"); c != nil && counts[c.ID]*bytes >= recording.LeastOutside {
			cleanups.set(c.ID, new(q.streamCleanup(c, boot.Find(name), bytes)))
		}
	}
	// A buffer's cleaner is the reference to it, and its action has the size.
	if c := boot.Find("jdk/internal/ref/Cleaner"); c != nil && counts[c.ID] >= recording.LeastBlocks {
		if q.areas().Direct.Bytes >= recording.LeastOutside || q.mappings(counts) >= recording.LeastBlocks {
			cleanups.set(c.ID, new(cleanup(q.bufferCleanup)))
		}
	}
	if cleanups == nil {
		return
	}
	for _, r := range q.walk.Objects(q.walk.Len()) {
		if read := cleanups.of(q.heap.TypeOf(r)); read != nil {
			(*read)(r)
		}
	}
}

func (q *inquiry) streamCleanup(stream, owner *class.Class, bytes uint64) cleanup {
	address, reader := stream.LibraryField(library.StreamAddress), q.vm.Reader()
	return func(r object.Ref) {
		if address != nil && reader.Get(r, address) != 0 {
			q.addOutside(recording.ZipStreams, q.siteOf(r), q.field(q.field(r, library.StreamCleanable), library.Referent), owner, bytes)
		}
	}
}

const unmapper = "sun/nio/ch/FileChannelImpl$Unmapper"

// mappings counts the objects that will unmap a file.
func (q *inquiry) mappings(counts map[object.TypeID]uint64) (n uint64) {
	for id, count := range counts {
		if q.vm.Classes.ByID(id).Extends(unmapper) {
			n += count
		}
	}
	return n
}

func (q *inquiry) bufferCleanup(cleaner object.Ref) {
	action := q.field(cleaner, library.CleanerAction)
	if action == object.Null || q.field(cleaner, library.CleanerNext) == cleaner {
		return
	}
	c, kind := q.classOf(action), recording.DirectBuffers
	if c.Extends(unmapper) {
		kind = recording.MappedBuffers
	}
	if size := c.LibraryField(library.ReleasedBytes); size != nil {
		bytes := uint64(q.vm.Reader().Get(action, size).Long())
		q.addOutside(kind, q.siteOf(cleaner), q.field(cleaner, library.Referent), q.vm.Classes.Boot.Find(directBuffer), bytes)
	}
}

// addOutside is given Null for an owner that a collection has already found dead.
func (q *inquiry) addOutside(kind string, site uint32, owner object.Ref, c *class.Class, bytes uint64) {
	key := excessKey{kind: kind, site: site, class: c, unreachable: owner == object.Null || !q.walk.Seen(owner)}
	if !key.unreachable {
		key.holding = q.place[q.walk.HolderOf(owner)]
	}
	e := q.entry(key)
	if e.Add(recording.Amount{Objects: 1, Bytes: bytes}); e.Objects == 1 && !key.unreachable {
		e.example = owner
	}
}
