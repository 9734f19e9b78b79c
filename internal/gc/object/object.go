// Package object defines what lies in the heap: references, headers and types.
//
// The layout is HotSpot's with compressed references, so sizes match:
//
//	0   mark word: lock (bits 0-1), age (3-6), hash (8-38), site (39-63)
//	8   type id
//	12  an array's length, or an instance's first field
//	16  an array's elements
//
// Invariants:
//
//  1. An object starts on, and is a multiple of, 8 bytes; it has at least 16.
//  2. No object lies at offset 0, so that Ref 0 can be null.
//  3. Type id 0 is the filler, an array of words that covers dead space and
//     that nothing refers to.
package object

import "unsafe"

// A Ref names the object at the heap's base + Ref × 8.
type Ref uint32

// Null refers to no object.
const Null Ref = 0

// Sizes and offsets, in bytes.
const (
	WordSize       = 8
	RefSize        = 4
	MinSize        = 16
	TypeOffset     = 8
	LengthOffset   = 12
	FieldsOffset   = 12
	ElementsOffset = 16

	// AddressSpace is how far from the base a Ref can reach.
	AddressSpace = WordSize << 32
)

// The mark word. Zero means unlocked, age 0, no hash. The lock bits belong to
// the runtime, and collectors preserve them.
const (
	LockMask  = 3
	Unlocked  = 0
	Locked    = 1
	Inflated  = 2
	Forwarded = 3 // only during a pause; the upper half is then the new Ref

	AgeShift  = 3
	MaxAge    = 15
	HashShift = 8
	HashMask  = 1<<31 - 1
	SiteShift = HashShift + 31
)

// At returns the reference to the object at a byte offset from the base.
func At(offset uintptr) Ref { return Ref(offset / WordSize) }

// Offset returns the object's distance from the base in bytes.
func (r Ref) Offset() uintptr { return uintptr(r) * WordSize }

// Align rounds a size up to whole words.
func Align(size uintptr) uintptr { return (size + WordSize - 1) &^ (WordSize - 1) }

// Memory reads and addresses one heap. It checks nothing.
type Memory struct{ base unsafe.Pointer }

// NewMemory returns the view of a heap that starts at base.
func NewMemory(base unsafe.Pointer) Memory { return Memory{base} }

// Base returns the address that references count from.
func (m Memory) Base() unsafe.Pointer { return m.base }

// Addr returns the address of a byte of an object, valid until the next pause.
func (m Memory) Addr(r Ref, off uintptr) unsafe.Pointer {
	return unsafe.Add(m.base, uintptr(r)*WordSize+off)
}

// Mark returns the address of the mark word.
func (m Memory) Mark(r Ref) *uint64 { return (*uint64)(unsafe.Add(m.base, uintptr(r)*WordSize)) }

// TypeOf returns an object's type.
func (m Memory) TypeOf(r Ref) TypeID {
	return *(*TypeID)(unsafe.Add(m.base, uintptr(r)*WordSize+TypeOffset))
}

// Length returns an array's length.
func (m Memory) Length(r Ref) int32 {
	return *(*int32)(unsafe.Add(m.base, uintptr(r)*WordSize+LengthOffset))
}

// Load reads a strong reference field or element.
func (m Memory) Load(r Ref, off uintptr) Ref {
	return *(*Ref)(unsafe.Add(m.base, uintptr(r)*WordSize+off))
}

// Slot returns the reference slot at a byte offset from the base. Writing
// through it bypasses the barrier, which only a collector may do.
func (m Memory) Slot(offset uintptr) *Ref { return (*Ref)(unsafe.Add(m.base, offset)) }

// Uint32 returns the address of a 32-bit field.
func (m Memory) Uint32(r Ref, off uintptr) *uint32 { return (*uint32)(m.Addr(r, off)) }

// Bytes returns a part of an object, in place.
func (m Memory) Bytes(r Ref, off, n uintptr) []byte { return unsafe.Slice((*byte)(m.Addr(r, off)), n) }

// Words returns the words between two byte offsets from the base.
func (m Memory) Words(lo, hi uintptr) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Add(m.base, lo)), (hi-lo)/WordSize)
}

// Fill covers dead space of at least MinSize bytes with a filler, so that a
// walk can step over it.
func (m Memory) Fill(lo, hi uintptr) {
	r := At(lo)
	*m.Mark(r) = 0
	*m.Uint32(r, TypeOffset) = uint32(Filler)
	*m.Uint32(r, LengthOffset) = uint32((hi - lo - ElementsOffset) / WordSize)
}

// Poison is what freed memory holds under stress. It is no valid type id, and
// as a mark word it is not forwarded.
const Poison = 0xbaadbabc_baadbabc

// Poison overwrites freed memory, so that a stale reference fails at once.
func (m Memory) Poison(lo, hi uintptr) {
	words := m.Words(lo, hi)
	for i := range words {
		words[i] = Poison
	}
}
