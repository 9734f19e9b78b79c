package recorder

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/record/census"
	"github.com/tenure/tenure/internal/record/survey"
)

// A classTable has what surveys have been told of classes. That of the
// unloadable ones lasts for one trace.
type classTable map[*class.Class]*survey.Class

func (t *tracer) surveyed(c *class.Class) *survey.Class {
	table := t.permanent
	if c.Unloadable {
		table = t.unloadable
	}
	if s := table[c]; s != nil {
		return s
	}
	s := &survey.Class{
		Name: c.Name, Source: className(c), Package: class.Dotted(c.Package()), JDK: c.Loader.Privileged, Own: !c.IsArray() && t.Owns(c),
	}
	if c.Super != nil {
		s.Super = t.surveyed(c.Super)
	}
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case f.Kind == class.Reference:
			s.Fields = append(s.Fields, survey.Field{Name: f.Name, Offset: f.Offset, Static: f.IsStatic()})
		case s.JDK && !f.IsStatic():
			s.Fields = append(s.Fields, survey.Field{Name: f.Name, Offset: f.Offset, Size: f.Kind.Size()})
		}
	}
	table[c] = s
	return s
}

func (t *tracer) owns(c *class.Class) bool { return t.surveyed(c).Own }

// Class implements survey.Subject.
func (t *tracer) Class(id object.TypeID) *survey.Class { return t.surveyed(t.vm.Classes.ByID(id)) }

// Mirrored implements survey.Subject.
func (t *tracer) Mirrored(mirror object.Ref) *survey.Class {
	return t.surveyed(t.vm.Reader().FromMirror(mirror))
}

// Site implements survey.Subject.
func (t *tracer) Site(n uint32) int { return t.site(n) }

// Group implements survey.Subject.
func (t *tracer) Group(k census.Key) int { return t.group(k) }

// Content implements survey.Subject.
func (t *tracer) Content(array object.Ref) []byte {
	return t.heap.Bytes(array, object.ElementsOffset, uintptr(t.heap.Length(array))*uintptr(t.elementSize(array)))
}

// IsBlank implements survey.Subject.
func (t *tracer) IsBlank(array object.Ref) bool {
	var b survey.Blankness
	b.Add(t.Content(array), t.elementSize(array))
	return b.IsBlank()
}

func (t *tracer) elementSize(array object.Ref) int {
	return int(t.heap.Shapes.Of(t.heap.TypeOf(array)).ElemSize)
}
