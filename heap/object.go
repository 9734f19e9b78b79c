package heap

import (
	"math"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
)

// A Ref refers to an object until the next safepoint. The zero Ref is null.
// Two that are not stale are equal if they refer to one object.
type Ref struct {
	raw   object.Ref
	stamp uint32
}

// IsNull reports whether r refers to no object.
func (r Ref) IsNull() bool { return r.raw == object.Null }

func (m *Mutator) ref(raw object.Ref) Ref {
	if raw == object.Null {
		return Ref{}
	}
	return Ref{raw, m.stamp}
}

// value checks a reference that may be null.
func (m *Mutator) value(r Ref) object.Ref {
	if r.stamp != m.stamp && uint32(r.raw)|uint32(m.state) != 0 {
		m.badRef(r)
	}
	return r.raw
}

// TypeOf returns an object's type.
func (m *Mutator) TypeOf(r Ref) *Type {
	if r.stamp != m.stamp {
		m.badRef(r)
	}
	return (*m.heap.types.Load())[m.memory.TypeOf(r.raw)]
}

// New allocates a struct whose first references are refs, and whose other
// fields are zero. It keeps refs alive if it collects.
func (m *Mutator) New(t *Type, refs ...Ref) (Ref, error) {
	if t == nil || t.heap != m.usable || t.kind != structKind || t.heap == nil {
		m.badType(t, "a struct")
	}
	if len(refs) > t.refs {
		badIndex(t, "reference", len(refs)-1, t.refs)
	}
	for _, r := range refs {
		m.value(r)
	}
	raw := m.raw.TryAlloc(t.size)
	if raw == object.Null {
		return m.allocate(t, 0, object.FieldsOffset, refs)
	}
	// The first writes to an object in the mutator's own buffer need no barrier.
	*m.memory.Uint32(raw, object.TypeOffset) = uint32(t.id)
	for i, r := range refs {
		*m.memory.Uint32(raw, object.FieldsOffset+uintptr(i)*object.RefSize) = uint32(r.raw)
	}
	return Ref{raw, m.stamp}, nil
}

// allocate may collect. The refs, which have been checked, are stored from an offset on.
func (m *Mutator) allocate(t *Type, length int32, offset uintptr, refs []Ref) (Ref, error) {
	depth := len(m.stack)
	for _, r := range refs {
		m.stack = append(m.stack, r.raw)
	}
	raw, err := m.raw.Alloc(t.id, length)
	kept := m.stack[depth:]
	m.stack = m.stack[:depth]
	m.resume()
	if err != nil {
		return Ref{}, err
	}
	for i, r := range kept {
		m.raw.Store(raw, offset+uintptr(i)*object.RefSize, r)
	}
	return Ref{raw, m.stamp}, nil
}

// NewArray allocates an array of nulls or zeros.
func (m *Mutator) NewArray(t *Type, length int) (Ref, error) {
	if t == nil || t.heap != m.usable || t.kind == structKind || t.kind == weakKind {
		m.badType(t, "an array")
	}
	if length < 0 {
		panic(misuse(WrongIndex, "a %s cannot have length %d", t.name, length))
	} else if length > math.MaxInt32 {
		return Ref{}, ErrOutOfMemory
	}
	return m.allocate(t, int32(length), 0, nil)
}

// Len returns an array's length.
func (m *Mutator) Len(r Ref) int {
	if t := m.TypeOf(r); t.kind == structKind || t.kind == weakKind {
		m.badType(t, "an array")
	}
	return int(m.memory.Length(r.raw))
}

// element returns the offset of what is not a struct's field.
func (m *Mutator) element(r Ref, t *Type, i int, want kind) uintptr {
	what, size, n := "reference", uintptr(object.RefSize), t.refs
	if want == wordsKind {
		what, size, n = "word", object.WordSize, t.words
	}
	if t.kind == want {
		n = int(m.memory.Length(r.raw))
	} else if t.kind != structKind {
		panic(misuse(WrongType, "a %s has no %ss", t.name, what))
	}
	if uint(i) >= uint(n) {
		badIndex(t, what, i, n)
	}
	return object.ElementsOffset + uintptr(i)*size
}

// Load returns a reference of a struct or an array.
func (m *Mutator) Load(r Ref, i int) Ref {
	offset := object.FieldsOffset + uintptr(i)*object.RefSize
	if r.stamp != m.stamp {
		m.badRef(r)
	}
	if t := (*m.heap.types.Load())[m.memory.TypeOf(r.raw)]; uint(i) >= uint(t.refs) {
		offset = m.element(r, t, i, refsKind)
	}
	return m.ref(m.memory.Load(r.raw, offset))
}

// Store sets a reference of a struct or an array, through the collector's barrier.
func (m *Mutator) Store(r Ref, i int, v Ref) {
	offset := object.FieldsOffset + uintptr(i)*object.RefSize
	if t := m.TypeOf(r); uint(i) >= uint(t.refs) {
		offset = m.element(r, t, i, refsKind)
	}
	m.raw.Store(r.raw, offset, m.value(v))
}

func (m *Mutator) word(r Ref, i int) *uint64 {
	t := m.TypeOf(r)
	offset := t.wordsAt + uintptr(i)*object.WordSize
	if uint(i) >= uint(t.words) {
		offset = m.element(r, t, i, wordsKind)
	}
	return (*uint64)(m.memory.Addr(r.raw, offset))
}

// Word returns a word of a struct or an array.
func (m *Mutator) Word(r Ref, i int) uint64 { return *m.word(r, i) }

// SetWord sets a word of a struct or an array.
func (m *Mutator) SetWord(r Ref, i int, v uint64) { *m.word(r, i) = v }

func (m *Mutator) bytes(r Ref, offset, n int) []byte {
	t := m.TypeOf(r)
	if t.kind != bytesKind {
		m.badType(t, "an array of bytes")
	}
	length := int(m.memory.Length(r.raw))
	if offset < 0 || n > length-offset {
		panic(misuse(WrongIndex, "%d bytes at %d of a %s, which has %d", n, offset, t.name, length))
	}
	return unsafe.Slice((*byte)(m.memory.Addr(r.raw, object.ElementsOffset+uintptr(offset))), n)
}

// ReadBytes fills p from an array of bytes, starting at an offset.
func (m *Mutator) ReadBytes(r Ref, offset int, p []byte) { copy(p, m.bytes(r, offset, len(p))) }

// WriteBytes copies p into an array of bytes, starting at an offset.
func (m *Mutator) WriteBytes(r Ref, offset int, p []byte) { copy(m.bytes(r, offset, len(p)), p) }

// Hash returns an object's identity hash, which stays when it moves.
func (m *Mutator) Hash(r Ref) uint32 {
	m.TypeOf(r)
	return uint32(m.raw.IdentityHash(r.raw))
}

// NewWeak allocates a weak reference: an object that refers to r without keeping it alive.
func (m *Mutator) NewWeak(r Ref) (Ref, error) {
	m.value(r)
	return m.allocate(m.heap.weak, 0, weakReferent, []Ref{r})
}

// Deref returns what a weak reference refers to, or null once that has been collected.
func (m *Mutator) Deref(weak Ref) Ref {
	if t := m.TypeOf(weak); t.kind != weakKind {
		m.badType(t, "a weak reference")
	}
	return m.ref(m.raw.LoadWeak(weak.raw, weakReferent))
}
