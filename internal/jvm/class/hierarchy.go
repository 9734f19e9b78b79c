package class

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// Modifiers returns the result of Class.getModifiers.
func (c *Class) Modifiers() classfile.Flags {
	const access = classfile.Public | classfile.Protected | classfile.Private
	if c.IsArray() {
		return c.Element().Modifiers()&access | arrayClassFlags
	}
	flags := c.Flags
	if inner := c.InnerClassEntry(); inner != nil {
		flags = inner.Flags
	}
	return flags &^ classfile.Super
}

// InnerClassEntry returns what c's InnerClasses attribute says of c itself, or nil.
func (c *Class) InnerClassEntry() *classfile.InnerClass {
	if c.File == nil {
		return nil
	}
	self := c.File.Pool.ClassName(c.File.ThisIndex)
	for i := range c.File.InnerClasses {
		if entry := &c.File.InnerClasses[i]; entry.Inner != 0 && c.File.Pool.ClassName(entry.Inner) == self {
			return entry
		}
	}
	return nil
}

// Lists reports whether some classes of c's pool include d's name.
func (c *Class) Lists(indexes []uint16, d *Class) bool {
	return slices.ContainsFunc(indexes, func(i uint16) bool { return c.File.Pool.ClassName(i) == d.Name })
}

// CheckSupertypes returns the error for a class that may not extend or
// implement what it does (JVMS 5.3.5). identify describes a module.
func (c *Class) CheckSupertypes(identify func(*Module) string) error {
	const incompatible = "IncompatibleClassChangeError"
	if s := c.Super; s != nil {
		switch {
		case s.IsInterface():
			return Errorf(incompatible, "class %s has interface %s as super class", c.JavaName(), s.JavaName())
		case s.Flags.Has(classfile.Final):
			return Errorf(incompatible, "class %s cannot inherit from final class %s", c.JavaName(), s.JavaName())
		case !s.permits(c):
			return Errorf(incompatible, "class %s cannot inherit from sealed class %s", c.JavaName(), s.JavaName())
		}
		role := "superclass"
		if s.Flags.Has(classfile.Abstract) {
			role = "abstract superclass"
		}
		if err := c.checkSupertypeAccess(s, role, identify); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		switch {
		case !i.IsInterface():
			return Errorf(incompatible, "class %s can not implement %s, because it is not an interface (%s is in %s of loader %s)",
				c.JavaName(), i.JavaName(), i.JavaName(), i.module, i.Loader.Description)
		case !i.permits(c) && c.IsInterface():
			return Errorf(incompatible, "class %s cannot extend sealed interface %s", c.JavaName(), i.JavaName())
		case !i.permits(c):
			return Errorf(incompatible, "class %s cannot implement sealed interface %s", c.JavaName(), i.JavaName())
		}
		if err := c.checkSupertypeAccess(i, "superinterface", identify); err != nil {
			return err
		}
	}
	return c.checkFinalMethods()
}

func (c *Class) checkFinalMethods() error {
	for k := c.Super; k != nil; k = k.Super {
		for i := range k.Methods {
			if base := &k.Methods[i]; base.Flags.Has(classfile.Final) {
				if m := c.DeclaredMethod(base.Name, base.Descriptor); m != nil && m.Overrides(base) {
					return Errorf("IncompatibleClassChangeError", "class %s overrides final method %s.%s%s",
						c.JavaName(), k.JavaName(), m.Name, m.Descriptor)
				}
			}
		}
	}
	return nil
}

func (c *Class) permits(sub *Class) bool {
	permitted := c.File.PermittedSubclasses
	return permitted == nil ||
		c.module == sub.module && (sub.Flags.Has(classfile.Public) || c.SamePackage(sub)) && c.Lists(permitted, sub)
}

func (c *Class) checkSupertypeAccess(super *Class, role string, identify func(*Module) string) error {
	if !super.Flags.Has(classfile.Public) && !c.SamePackage(super) {
		return Errorf("IllegalAccessError", "class %s cannot access its %s %s (%s)", c.JavaName(), role, super.JavaName(), Whereabouts(c, super))
	}
	err := c.CheckAccess(super, identify)
	if e, ok := err.(*classfile.Error); ok {
		if e.Message = "superclass access check failed: " + e.Message; super.IsInterface() {
			e.Message = "superinterface" + e.Message[len("superclass access"):]
		}
	}
	return err
}
