package class

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

type libraryField struct {
	declared *library.Field
	field    *Field
}

func addedFields(class string) (fields []classfile.Field) {
	for _, f := range library.FieldsOf(class) {
		if f.Added() {
			fields = append(fields, classfile.Field{Name: f.Name, Descriptor: f.Descriptor, Flags: classfile.Private})
		}
	}
	return fields
}

// bindLibraryFields finds the fields that Tenure uses in a class of the JDK.
func (c *Class) bindLibraryFields() error {
	if !c.Loader.Privileged {
		return nil
	}
	for _, declared := range library.FieldsOf(c.Name) {
		if i := slices.IndexFunc(c.Fields, func(f Field) bool { return f.Name == declared.Name }); i >= 0 {
			c.library = append(c.library, libraryField{declared, &c.Fields[i]})
		} else if !declared.Optional && !declared.ForTools {
			return Errorf("NoSuchFieldError", "this JDK's %s has no field %s, which Tenure needs", c.JavaName(), declared.Name)
		}
	}
	return nil
}

// LibraryField returns a field of the JDK that c has or inherits, or nil. No
// subclass's field of the same name hides it.
func (c *Class) LibraryField(declared *library.Field) *Field {
	for ; c != nil; c = c.Super {
		for _, f := range c.library {
			if f.declared == declared {
				return f.field
			}
		}
	}
	return nil
}
