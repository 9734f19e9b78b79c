package class

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// StrictFinals is the class-file version from which only initializers may write final fields.
const StrictFinals = classfile.Java9

// Initializer returns the name of the methods that are meant to write f, if it is final.
func (f *Field) Initializer() string {
	if f.IsStatic() {
		return "<clinit>"
	}
	return "<init>"
}

// IsTrustedFinal reports whether not even reflection may write f.
func (f *Field) IsTrustedFinal() bool {
	return f.Flags.Has(classfile.Final) && (f.IsStatic() || f.Class.Hidden || f.Class.IsRecord())
}

// IsReassigned reports whether f is final, and yet its class may write it outside an initializer.
func (f *Field) IsReassigned() bool {
	c := f.Class
	if c.File.Major >= StrictFinals {
		return false
	}
	if c.reassigned.Load() == nil {
		c.reassigned.Store(new(c.findReassigned()))
	}
	return slices.Contains(*c.reassigned.Load(), f)
}

// findReassigned ignores the class that a write names, which may be a subclass.
func (c *Class) findReassigned() (fields []*Field) {
	for i := range c.Methods {
		m := &c.Methods[i]
		for in, err := bytecode.Decode(m.Code.Bytes, 0); err == nil; in, err = bytecode.Decode(m.Code.Bytes, in.Next) {
			if in.Op != bytecode.Putstatic && in.Op != bytecode.Putfield {
				continue
			}
			_, name, descriptor := c.File.Pool.Member(uint16(in.Index))
			f := c.declaredField(name, descriptor)
			if f != nil && f.Flags.Has(classfile.Final) && m.Name != f.Initializer() && !slices.Contains(fields, f) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}
