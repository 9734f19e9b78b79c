package object

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A TypeID indexes the table of types. Ids are dense and start at 1.
type TypeID uint32

const (
	// Filler is the type of dead space.
	Filler TypeID = 0
	// MaxTypes bounds the ids in use at one time.
	MaxTypes = 1 << 22
)

// Strength says how firmly a reference object holds its referent.
type Strength uint8

// The strengths, in the order in which a collection gives them up.
const (
	Strong Strength = iota
	Soft
	Weak
	Final
	Phantom
	Strengths = iota
)

// ReferenceLayout gives the byte offsets of a reference object's fields.
// Referent and Discovered are not among the type's RefOffsets; Next is.
// Timestamp, an int64, matters only to soft references.
type ReferenceLayout struct{ Referent, Discovered, Next, Timestamp uint32 }

// TailLayout describes instances that differ in size. The uint32 at SizeOffset
// holds an instance's whole size in bytes, and the one at RefCountOffset says
// how many more references lie from the type's Size on.
type TailLayout struct{ SizeOffset, RefCountOffset uint32 }

// A Type is all that the heap knows about a class of objects.
type Type struct {
	Name       string
	Size       uintptr  // of an instance, header included, a multiple of 8
	RefOffsets []uint32 // an instance's strong references
	ElemSize   uintptr  // non-zero for an array
	ElemRefs   bool     // the elements are references
	Strength   Strength
	Reference  ReferenceLayout // when Strength is not Strong
	Tail       TailLayout
	// SharedArray, unless 0, is the offset of a reference to an array of primitives that
	// never changes, and that a collector may replace with an equal one.
	SharedArray uint32
	// Unloadable says that a full collection keeps the type's owner only while
	// an instance or another reference does.
	Unloadable bool
}

// HasTail reports whether instances carry their own size.
func (t *Type) HasTail() bool { return t.Tail != TailLayout{} }

// validate refuses a layout that would let a collector stray outside an object.
func (t *Type) validate() error {
	if t.ElemSize != 0 {
		return t.validateArray()
	}
	switch {
	case t.Size < MinSize || t.Size%WordSize != 0 || t.Size > math.MaxInt32:
		return fmt.Errorf("size %d is not a multiple of %d from %d to 2G", t.Size, WordSize, MinSize)
	case t.Strength > Phantom:
		return fmt.Errorf("unknown strength %d", t.Strength)
	case t.Strength != Strong && t.HasTail():
		return errors.New("a reference object cannot have a tail")
	case t.SharedArray != 0 && !slices.Contains(t.RefOffsets, t.SharedArray):
		return errors.New("a shared array must be among the references")
	case t.Strength == Final && !slices.Contains(t.RefOffsets, t.Reference.Next):
		return errors.New("a final reference's next field must be among its references")
	}
	fields := slices.Clone(t.RefOffsets)
	if t.Strength != Strong {
		fields = append(fields, t.Reference.Referent, t.Reference.Discovered)
	}
	if t.Strength == Soft {
		fields = append(fields, t.Reference.Timestamp, t.Reference.Timestamp+4)
	}
	if t.HasTail() {
		fields = append(fields, t.Tail.SizeOffset, t.Tail.RefCountOffset)
	}
	slices.Sort(fields)
	for i, off := range fields {
		if off < FieldsOffset || off%RefSize != 0 || uintptr(off) >= t.Size {
			return fmt.Errorf("offset %d is not an aligned field of %d bytes", off, t.Size)
		}
		if i > 0 && off == fields[i-1] {
			return fmt.Errorf("offset %d is used twice", off)
		}
	}
	return nil
}

func (t *Type) validateArray() error {
	switch {
	case t.ElemSize > WordSize:
		return fmt.Errorf("elements of %d bytes are wider than %d", t.ElemSize, WordSize)
	case t.ElemRefs && t.ElemSize != RefSize:
		return fmt.Errorf("references take %d bytes, not %d", RefSize, t.ElemSize)
	case len(t.RefOffsets) > 0 || t.Strength != Strong || t.HasTail():
		return errors.New("an array has no fields")
	}
	return nil
}

// Traits say what a tracer must do beyond following a shape's RefMap.
type Traits uint8

// The traits. A plain instance and an array of primitives have none.
const (
	RefArray   Traits = 1 << iota // the elements are references
	Wide                          // references lie beyond RefMap's reach; see Type.RefOffsets
	Tailed                        // see Type.Tail
	Referring                     // see Type.Reference
	Unloadable                    // instances keep the owner alive
)

// RefMapReach is the number of bytes that a shape's RefMap covers.
const RefMapReach = 64 * RefSize

// A Shape is a Type boiled down for the per-object loops: 16 bytes, found by
// one indexed load.
type Shape struct {
	RefMap   uint64 // bit i is set if a strong reference lies at offset 4i; 0 if Wide
	Fixed    uint32 // the size without elements or tail
	ElemSize uint8
	Traits   Traits
	Slots    uint8 // the bits of RefMap
}

// SizeWith returns the size of an instance or array. The length of an instance
// is ignored, so a caller may pass whatever lies at LengthOffset.
func (s *Shape) SizeWith(length uint32) uintptr {
	return (uintptr(s.Fixed) + uintptr(length)*uintptr(s.ElemSize) + WordSize - 1) &^ (WordSize - 1)
}

// HasRefs reports whether an object can hold references.
func (s *Shape) HasRefs() bool { return s.RefMap != 0 || s.Traits&^Unloadable != 0 }

func (t *Type) shape() Shape {
	s := Shape{Fixed: uint32(t.Size), ElemSize: uint8(t.ElemSize)}
	if t.ElemSize != 0 {
		s.Fixed = ElementsOffset
	}
	set := func(trait Traits, on bool) {
		if on {
			s.Traits |= trait
		}
	}
	set(RefArray, t.ElemSize != 0 && t.ElemRefs)
	set(Wide, len(t.RefOffsets) > 0 && slices.Max(t.RefOffsets) >= RefMapReach)
	set(Tailed, t.HasTail())
	set(Referring, t.Strength != Strong)
	set(Unloadable, t.Unloadable)
	if s.Traits&Wide == 0 {
		for _, off := range t.RefOffsets {
			s.RefMap |= 1 << (off / RefSize)
			s.Slots++
		}
	}
	return s
}
