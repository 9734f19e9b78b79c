package survey

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/record/graph"
	"github.com/tenure/tenure/internal/record/recording"
)

// A Class is what a survey knows of one. It belongs to one [Holders].
type Class struct {
	Name    string // java/util/Map$Entry or [B
	Source  string // java.util.Map$Entry or byte[], without the address that ends a hidden class's name
	Package string // with dots
	Super   *Class
	// Fields are those that it declares. It needs the references, with the statics in
	// the order of their offsets, and the primitives that package library has.
	Fields   []Field
	JDK, Own bool

	declared map[*library.Field]*Field
	statics  []graph.Field
}

// A Field is a place in an instance, or in the tail of a Class object.
type Field struct {
	Name   string
	Offset uintptr
	Size   uintptr // of a primitive; 0 for a reference
	Static bool
}

// ShortName is as in a holder's name.
func (c *Class) ShortName() string { return recording.ShortName(c.Source) }

// Extends reports whether c is a class of the JDK, or a subclass of it.
func (c *Class) Extends(name string) bool {
	for c != nil && (c.Name != name || !c.JDK) {
		c = c.Super
	}
	return c != nil
}

// find returns a field of the JDK that c has or inherits, or nil.
func (c *Class) find(declared *library.Field) *Field {
	f, known := c.declared[declared]
	if known {
		return f
	}
	for in := c; in != nil && f == nil; in = in.Super {
		if in.JDK && slices.Contains(declared.Classes, in.Name) {
			if i := slices.IndexFunc(in.Fields, func(f Field) bool { return f.Name == declared.Name && !f.Static }); i >= 0 {
				f = &in.Fields[i]
			}
		}
	}
	if c.declared == nil {
		c.declared = map[*library.Field]*Field{}
	}
	c.declared[declared] = f
	return f
}

// Reference returns a reference field of the JDK that c has or inherits, or nil.
func (c *Class) Reference(declared *library.Field) *Field {
	if f := c.find(declared); f != nil && f.Size == 0 {
		return f
	}
	return nil
}

// Primitive does the same for a primitive.
func (c *Class) Primitive(declared *library.Field) *Field {
	if f := c.find(declared); f != nil && f.Size != 0 {
		return f
	}
	return nil
}

// ClassOf returns an object's class.
func (s *Survey) ClassOf(r object.Ref) *Class { return s.Class(s.Heap.TypeOf(r)) }

func (s *Survey) typeOf(r object.Ref) *object.Type { return s.Heap.Types.Lookup(s.Heap.TypeOf(r)) }

// Field reads a reference that the JDK declares. It returns Null for Null, and for an object that lacks the field.
func (s *Survey) Field(r object.Ref, declared *library.Field) object.Ref {
	if r != object.Null {
		if f := s.ClassOf(r).Reference(declared); f != nil {
			return s.Heap.Load(r, f.Offset)
		}
	}
	return object.Null
}

// Number reads a primitive without its sign. A nil field is 0.
func (s *Survey) Number(r object.Ref, f *Field) uint64 {
	if f == nil {
		return 0
	}
	switch at := s.Heap.Addr(r, f.Offset); f.Size {
	case 1:
		return uint64(*(*uint8)(at))
	case 2:
		return uint64(*(*uint16)(at))
	case 4:
		return uint64(*(*uint32)(at))
	default:
		return *(*uint64)(at)
	}
}

// isPrimitiveArray is false for Null.
func (s *Survey) isPrimitiveArray(r object.Ref) bool {
	if r == object.Null {
		return false
	}
	shape := s.Heap.Shapes.Of(s.Heap.TypeOf(r))
	return shape.ElemSize != 0 && shape.Traits&object.RefArray == 0
}
