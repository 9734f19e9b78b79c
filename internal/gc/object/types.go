package object

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/platform/mem"
)

const typesPerPage = 1 << 10

// Types is a heap's table of types and of their owners. No entry ever moves,
// so readers take no lock.
type Types struct {
	tables mem.Group
	shapes *Shapes
	owners *[MaxTypes]Ref
	pages  [MaxTypes / typesPerPage]*[typesPerPage]*Type
	limit  atomic.Uint32 // one more than the highest id ever given

	capacity TypeID // how many entries are mapped: MaxTypes, unless the process has a limit

	mu   sync.Mutex
	free []TypeID
}

// Shapes holds the shape of every type.
type Shapes [MaxTypes]Shape

// Of returns a type's shape, without a bounds check.
func (s *Shapes) Of(id TypeID) *Shape {
	return (*Shape)(unsafe.Add(unsafe.Pointer(s), uintptr(id)*unsafe.Sizeof(Shape{})))
}

// NewTypes returns a table that holds only the filler.
func NewTypes() (*Types, error) {
	t := new(Types)
	const entryBytes = uint64(unsafe.Sizeof(Shape{}) + RefSize)
	t.capacity = TypeID(mem.Share(MaxTypes*entryBytes, 128) / entryBytes)
	shapes, owners := mem.Table[Shape](&t.tables, uintptr(t.capacity)), mem.Table[Ref](&t.tables, uintptr(t.capacity))
	if err := t.tables.Err(); err != nil {
		_ = t.Close()
		return nil, err
	}
	t.shapes, t.owners = (*Shapes)(unsafe.Pointer(&shapes[0])), (*[MaxTypes]Ref)(unsafe.Pointer(&owners[0]))
	t.shapes[Filler] = Shape{Fixed: ElementsOffset, ElemSize: WordSize}
	t.limit.Store(1)
	return t, nil
}

// Close unmaps the table.
func (t *Types) Close() error { return t.tables.Close() }

// Define adds a type, whose owner is Null.
func (t *Types) Define(def Type) (TypeID, error) {
	if err := def.validate(); err != nil {
		return 0, fmt.Errorf("type %s: %w", def.Name, err)
	}
	def.RefOffsets = slices.Clone(def.RefOffsets)
	t.mu.Lock()
	defer t.mu.Unlock()
	id := TypeID(t.limit.Load())
	if n := len(t.free); n > 0 {
		id, t.free = t.free[n-1], t.free[:n-1]
	} else if id == t.capacity {
		return 0, fmt.Errorf("type %s: more than %d types", def.Name, t.capacity-1)
	}
	if t.pages[id/typesPerPage] == nil {
		t.pages[id/typesPerPage] = new([typesPerPage]*Type)
	}
	t.pages[id/typesPerPage][id%typesPerPage] = &def
	t.shapes[id] = def.shape()
	t.limit.Store(max(t.limit.Load(), uint32(id)+1))
	return id, nil
}

// Weigh makes a type's objects count at other sizes than they take. That suits only the
// image of another VM's heap, which is traced but never stepped through by size.
func (t *Types) Weigh(id TypeID, fixed uint32, element uint8) {
	t.shapes[id].Fixed, t.shapes[id].ElemSize = fixed, element
}

// Drop frees an id for reuse. No object that bears it may be walked again.
func (t *Types) Drop(id TypeID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Lookup(id) == nil {
		return
	}
	t.pages[id/typesPerPage][id%typesPerPage] = nil
	t.shapes[id], t.owners[id] = Shape{}, Null
	t.free = append(t.free, id)
}

// Lookup returns a type, or nil if the id is not in use. The caller must not
// change it.
func (t *Types) Lookup(id TypeID) *Type {
	if id == Filler || uint32(id) >= t.limit.Load() {
		return nil
	}
	return t.pages[id/typesPerPage][id%typesPerPage]
}

// Shapes returns the table that the per-object loops read.
func (t *Types) Shapes() *Shapes { return t.shapes }

// OwnerTable returns every type's owner, indexed by id.
func (t *Types) OwnerTable() *[MaxTypes]Ref { return t.owners }

// Owners returns the part of OwnerTable that has ever been in use.
func (t *Types) Owners() []Ref { return t.owners[:t.limit.Load()] }

// RootName names the owner of a type as a root.
func (t *Types) RootName(id int) string { return "class " + t.Lookup(TypeID(id)).Name }

// SizeOf returns an object's size in bytes.
func (t *Types) SizeOf(m Memory, r Ref) uintptr {
	id := m.TypeOf(r)
	s := t.shapes.Of(id)
	if s.Traits&Tailed != 0 {
		return uintptr(*m.Uint32(r, uintptr(t.Lookup(id).Tail.SizeOffset)))
	}
	return s.SizeWith(uint32(m.Length(r)))
}
