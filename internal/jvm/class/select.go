package class

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// Errorf returns an error that the VM throws as the named class of java.lang.
func Errorf(class, format string, args ...any) error {
	return &classfile.Error{Class: "java/lang/" + class, Message: fmt.Sprintf(format, args...)}
}

// Select returns the method that runs when resolved is called on an instance
// of c (JVMS 5.4.6).
func (c *Class) Select(resolved *Method) (*Method, error) { return resolved.Call().Target(c) }

// overrider returns the nearest method of c or a superclass that overrides resolved, or nil.
func (c *Class) overrider(resolved *Method) *Method {
	for k := c; k != nil; k = k.Super {
		m := k.DeclaredMethod(resolved.Name, resolved.Descriptor)
		if m == nil || !m.Overrides(resolved) {
			continue
		}
		// In an old class file, a method cannot reach past one that it does not override.
		if k.File.Major < classfile.Java7 && !resolved.Class.IsInterface() && m != resolved {
			if above := k.Super.overrider(resolved); above != nil && !m.Overrides(above) {
				return above
			}
		}
		return m
	}
	return nil
}

// SelectSpecial returns the method that invokespecial runs when it looks for
// resolved from c upwards.
func (c *Class) SelectSpecial(resolved *Method) (*Method, error) {
	for k := c; k != nil; k = k.Super {
		if m := k.DeclaredMethod(resolved.Name, resolved.Descriptor); m != nil && !m.IsStatic() {
			if m.Flags.Has(classfile.Abstract) {
				return nil, Errorf("AbstractMethodError", "'%s'", m)
			}
			return m, nil
		}
	}
	return c.selectDefault(resolved, func() error { return Errorf("AbstractMethodError", "'%s'", resolved) })
}

// HasDefaults reports whether an interface declares an instance method with a body.
func (c *Class) HasDefaults() bool {
	for i := range c.Methods {
		if !c.Methods[i].Flags.Has(classfile.Abstract | classfile.Static) {
			return true
		}
	}
	return false
}

// selectDefault returns the one default method that c inherits for resolved.
func (c *Class) selectDefault(resolved *Method, missing func() error) (*Method, error) {
	defaults := slices.DeleteFunc(c.mostSpecific(resolved.Name, resolved.Descriptor),
		func(m *Method) bool { return m.Flags.Has(classfile.Abstract) })
	switch len(defaults) {
	case 0:
		if !c.IsInterface() && slices.ContainsFunc(c.ancestors, (*Class).HasDefaults) {
			return nil, Errorf("AbstractMethodError", "Method %s.%s%s is abstract", c.Name, resolved.Name, resolved.Descriptor)
		}
		return nil, missing()
	case 1:
		return defaults[0], nil
	}
	names := make([]string, len(defaults))
	for i, m := range defaults {
		names[i] = m.Class.Name + "." + m.Name
	}
	return nil, Errorf("IncompatibleClassChangeError", "Conflicting default methods: %s", strings.Join(names, " "))
}

func (c *Class) abstractMethod(resolved, selected *Method) error {
	abstract, tail := "", ""
	if resolved.Flags.Has(classfile.Abstract) {
		abstract = "abstract "
	}
	if selected != resolved {
		tail = fmt.Sprintf(" Selected method is 'abstract %s'.", selected)
	}
	return Errorf("AbstractMethodError",
		"Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.%s",
		c.JavaName(), abstract, Describe(resolved.Name, resolved.Descriptor), resolved.Class.Noun(), resolved.Class.JavaName(), tail)
}

// Overrides reports whether m can override base, which has the same name and
// descriptor and belongs to a supertype (JVMS 5.4.5).
func (m *Method) Overrides(base *Method) bool {
	if m.Flags.Has(classfile.Private|classfile.Static) || base.Flags.Has(classfile.Private|classfile.Static) {
		return false
	}
	if base.Flags.Has(classfile.Public|classfile.Protected) || m.Class.SamePackage(base.Class) {
		return true
	}
	// A method between the two, in base's package, may have opened it up.
	for k := m.Class.Super; k != nil && k != base.Class; k = k.Super {
		between := k.DeclaredMethod(m.Name, m.Descriptor)
		if between != nil && !between.IsStatic() && k.SamePackage(base.Class) && between.Flags.Has(classfile.Public|classfile.Protected) {
			return true
		}
	}
	return false
}

// mostSpecific returns the superinterface methods that no other one overrides.
func (c *Class) mostSpecific(name, descriptor string) []*Method {
	var found []*Method
	for _, i := range c.ancestors {
		m := i.DeclaredMethod(name, descriptor)
		if m == nil || m.Flags.Has(classfile.Private|classfile.Static) ||
			slices.ContainsFunc(found, func(f *Method) bool { return f.Class.IsSubtypeOf(i) }) {
			continue
		}
		found = append(slices.DeleteFunc(found, func(f *Method) bool { return i.IsSubtypeOf(f.Class) }), m)
	}
	return found
}
