package class

import (
	"errors"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/platform/mem"
)

// An Address is an offset into a [Space].
type Address uint32

// A Space is the mapped memory that engines read: a [Record] for each type id,
// then method entries, dispatch tables and code. Every block belongs to one
// class, and is reused once that class is unloaded.
type Space struct {
	region *mem.Region

	mu   sync.Mutex
	next Address
	free map[Address][]Address // by block size

	recordsEnd, blocksEnd uintptr // of what is accessible

	dispatches []dispatch
	released   bool // a class has been, since those were last weeded
}

// The most that a space reserves has a record for every type id in its first quarter.
const (
	recordShare               = 4
	minSpace, maxSpace uint64 = 128 << 20, recordShare * object.MaxTypes * uint64(RecordSize)
	// expansion is a generous bound on a class's bytes here for each that metaspace counts.
	expansion = 12
)

type block struct{ start, size Address }

// DisplayDepth is how many superclasses a [Record] lists.
const DisplayDepth = 10

// A Record is what an engine needs of a class, at RecordSize times its id.
//
// A class is a subtype of T if its Display has T at T's Depth. Where T has no
// place in displays (interfaces, arrays, deep classes), the answer is in the
// class's table, under T's Serial.
//
// The table also maps selectors to entries, and so stands in for both vtable
// and itable. It is an open-addressed hash of 64-bit words, value<<32 | key,
// probed linearly from key&mask. It is filled on a miss, so a class pays only
// for the methods that are called on it. Serial numbers are never reused, so a
// key left by an unloaded class is harmless.
type Record struct {
	Table       uint64 // Address<<32 | mask; zero is an empty table
	Display     [DisplayDepth]object.TypeID
	Depth       uint32 // DisplayDepth if the class has no place in displays
	Serial      uint32
	Component   object.TypeID
	Finalizable bool
	Booleans    bool  // boolean[], which shares its bytecodes with byte[]
	ElementSize uint8 // 0 unless it is an array
	References  bool  // its elements are

	// Slots does a vtable's job. It has, at key%RecordSlots, a word of the table that compiled code has
	// had to look up. That code copies it there, if the slot is still 0.
	Slots [RecordSlots]uint64
}

// RecordSlots is how many methods a [Record] can lead to by itself.
const RecordSlots = 8

// RecordSize is the distance between records.
const RecordSize = unsafe.Sizeof(Record{})

// Answers to a subtype question in a record's table.
const (
	NotSubtype Address = 1
	IsSubtype  Address = 2
)

// An Entry is what a call needs of a method.
type Entry struct {
	// Start is frame bytes<<32 | Address of the code, in one word so that both
	// change together. The address 0 sends the call to the engine's slow path, to
	// which the upper half then says whether there is machine code to go to.
	Start    uint64
	Selector uint32
	class    object.TypeID
	// Machine is what compiled code calls. Even the entry at address 0, which
	// stands for a miss in a table, has one.
	Machine uintptr
	Heat    uint32 // counts calls, and a share of loop iterations, outside machine code
	Leaf    uint32 // the VM's number for its leaf native, once that has run; or 0
}

// NewSpace maps an empty space for classes that take at most so much metaspace.
func NewSpace(metaspace uint64) (*Space, error) {
	// It is rounded so that the blocks start aligned: arm64 faults on an atomic access that is not.
	size := mem.AlignUp(uintptr(mem.Share(max(min(metaspace, maxSpace/expansion)*expansion, minSpace), 4)), mem.HugePage)
	region, err := mem.Sparse(size)
	if err != nil {
		return nil, err
	}
	s := &Space{region: region, next: Address(size / recordShare), free: map[Address][]Address{}}
	region.PreferHugePages(uintptr(s.next), size-uintptr(s.next))           // even a boot fills most of one
	if s.blocksEnd = uintptr(s.next); !s.reach(&s.recordsEnd, RecordSize) { // the empty table and entry lie at 0
		return nil, errors.Join(s.full(), region.Close())
	}
	return s, nil
}

// needStep is how much of the space is made accessible at a time.
const needStep = 1 << 20

// reach makes all accessible from the mark, which then rises, to an end.
func (s *Space) reach(mark *uintptr, end uintptr) bool {
	if end <= *mark {
		return true
	}
	end = min(mem.AlignUp(end, needStep), s.region.Size())
	if s.region.Need(*mark, end-*mark) != nil {
		return false
	}
	*mark = end
	return true
}

// Close unmaps the space.
func (s *Space) Close() error { return s.region.Close() }

// Base returns the start of the space.
func (s *Space) Base() unsafe.Pointer { return s.region.Base() }

// At returns the memory at an address.
func (s *Space) At(a Address) unsafe.Pointer { return unsafe.Add(s.Base(), a) }

// Entry returns the entry at an address.
func (s *Space) Entry(a Address) *Entry { return (*Entry)(s.At(a)) }

// Record returns the record of a type id.
func (s *Space) Record(id object.TypeID) *Record {
	return (*Record)(unsafe.Add(s.Base(), uintptr(id)*RecordSize))
}

// Allocate returns zeroed memory that lasts as long as owner; with no owner,
// as long as the space.
func (s *Space) Allocate(owner *Class, bytes uintptr) (Address, error) {
	// Eight sizes to each doubling keep the free lists few and the waste small.
	size := Address(alignUp(bytes, max(16, uintptr(1)<<bits.Len(uint(bytes))>>4)))
	s.mu.Lock()
	defer s.mu.Unlock()
	b := block{s.next, size}
	if list := s.free[size]; len(list) > 0 {
		b.start, s.free[size] = list[len(list)-1], list[:len(list)-1]
		clear(unsafe.Slice((*byte)(s.At(b.start)), size))
	} else if end := uintptr(s.next) + uintptr(size); end > s.region.Size() || !s.reach(&s.blocksEnd, end) {
		return 0, s.full()
	} else {
		s.next += size
	}
	if owner != nil {
		owner.blocks = append(owner.blocks, b)
	}
	return b.start, nil
}

func (s *Space) full() error {
	if limit := mem.Limit(); limit != "" {
		return Errorf("OutOfMemoryError", "Metaspace: the %dK reserved for classes are full, and %s", s.region.Size()>>10, limit)
	}
	return Errorf("OutOfMemoryError", "Metaspace")
}

func (s *Space) release(c *Class) {
	s.mu.Lock()
	s.Record(c.ID).Table, s.released = 0, true
	s.mu.Unlock()
	s.releaseSome(c, func(Address) bool { return true })
}

func (s *Space) releaseSome(c *Class, unused func(start Address) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.blocks = slices.DeleteFunc(c.blocks, func(b block) bool {
		if !unused(b.start) {
			return false
		}
		s.free[b.size] = append(s.free[b.size], b.start)
		return true
	})
}

// describe writes the record and the entries of a new class.
func (s *Space) describe(c *Class) error {
	s.mu.Lock()
	fits := uintptr(c.ID) < s.region.Size()/recordShare/RecordSize && s.reach(&s.recordsEnd, (uintptr(c.ID)+1)*RecordSize)
	s.mu.Unlock()
	if !fits {
		return s.full()
	}
	r := Record{Depth: DisplayDepth, Serial: c.serial, Finalizable: c.Finalizable}
	if c.Super != nil {
		r.Display = s.Record(c.Super.ID).Display
	}
	if c.IsArray() {
		r.Component, r.Booleans = c.Component.ID, c.Component.Kind == Boolean
		r.ElementSize, r.References = uint8(c.Component.Kind.Size()), !c.Component.IsPrimitive()
	} else if !c.IsInterface() && c.depth < DisplayDepth {
		r.Depth, r.Display[c.depth] = uint32(c.depth), c.ID
	}
	*s.Record(c.ID) = r
	if len(c.Methods) == 0 {
		return nil
	}
	const entrySize = unsafe.Sizeof(Entry{})
	first, err := s.Allocate(c, uintptr(len(c.Methods))*entrySize)
	if err != nil {
		return err
	}
	for i := range c.Methods {
		m := &c.Methods[i]
		m.Entry = first + Address(i)*Address(entrySize)
		*s.Entry(m.Entry) = Entry{Selector: m.Selector(), class: c.ID, Machine: s.Entry(0).Machine}
	}
	return nil
}

// Dispatch returns the method that a call runs on an instance of c, and notes it in c's table.
func (s *Space) Dispatch(c *Class, call Call) (*Method, error) {
	selected, err := call.Target(c)
	if err != nil {
		return nil, err
	}
	if selector := s.Entry(call.Entry).Selector; !s.has(c.ID, selector) {
		if err = s.remember(c, selector, selected.Entry); err == nil {
			s.noteDispatch(dispatch{selector, c.ID})
		}
	}
	return selected, err
}

// RememberSubtype notes in c's table whether it is a subtype of d.
func (s *Space) RememberSubtype(c, d *Class) error {
	if c.IsSubtypeOf(d) {
		return s.remember(c, d.serial, IsSubtype)
	}
	return s.remember(c, d.serial, NotSubtype)
}

// CheckSubtype reports whether c is a subtype of d, and notes that for machine code if no display says it.
func (s *Space) CheckSubtype(c, d *Class) bool {
	if s.Record(d.ID).Depth == DisplayDepth && !s.has(c.ID, d.serial) {
		_ = s.RememberSubtype(c, d) // without room, it is only asked again
	}
	return c.IsSubtypeOf(d)
}

// AskSubtype is [Space.CheckSubtype], but notes nothing once c's table is large: a framework may ask of every pair of its classes.
func (s *Space) AskSubtype(c, d *Class) bool {
	const mostSlots = 64
	if len(s.table(atomic.LoadUint64(&s.Record(c.ID).Table))) < mostSlots {
		return s.CheckSubtype(c, d)
	}
	return c.IsSubtypeOf(d)
}

func (s *Space) table(word uint64) []uint64 {
	return unsafe.Slice((*uint64)(s.At(Address(word>>32))), uint32(word)+1)
}

// has reports whether a class's table has a key.
func (s *Space) has(id object.TypeID, key uint32) bool {
	table := s.table(atomic.LoadUint64(&s.Record(id).Table))
	for i := key; ; i++ {
		if pair := atomic.LoadUint64(&table[int(i)&(len(table)-1)]); pair == 0 || uint32(pair) == key {
			return pair != 0
		}
	}
}

// remember keeps tables at most half full. An outgrown table stays as it is,
// since other threads may be reading it.
func (s *Space) remember(c *Class, key uint32, value Address) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := s.Record(c.ID)
	table := s.table(r.Table)
	if 2*(c.tableUsed+1) > len(table) {
		slots := max(8, 2*len(table))
		address, err := s.Allocate(c, uintptr(slots)*8)
		if err != nil {
			return err
		}
		word := uint64(address)<<32 | uint64(slots-1)
		for _, pair := range table {
			if pair != 0 {
				insert(s.table(word), pair)
			}
		}
		atomic.StoreUint64(&r.Table, word)
	}
	if insert(s.table(r.Table), uint64(value)<<32|uint64(key)) {
		c.tableUsed++
	}
	return nil
}

func insert(table []uint64, pair uint64) (added bool) {
	for i := uint32(pair); ; i++ {
		if slot := &table[int(i)&(len(table)-1)]; *slot == 0 || *slot == pair {
			return atomic.SwapUint64(slot, pair) == 0
		}
	}
}
