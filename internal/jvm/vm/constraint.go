package vm

import (
	"fmt"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// Wherever a value can pass between the classes of two loaders, those must
// agree on what its type's name means. The registry keeps their agreements;
// this file makes them, and words their violations as HotSpot does.

// record notes that a loader gives a class, and returns the one that stands under its name.
func (ld *Loading) record(l *class.Loader, c *class.Class) (*class.Class, error) {
	standing, rival := ld.t.vm.Classes.Record(l, c)
	if rival != nil {
		return nil, class.Errorf("LinkageError", "loader constraint violation: loader %s wants to load %s %s. "+
			"A different %s with the same name was previously loaded by %s. (%s)",
			l.Description, c.Noun(), c.JavaName(), rival.Noun(), rival.Loader.Description, ld.whereIs(rival))
	}
	return standing, nil
}

func (ld *Loading) whereIs(c *class.Class) string {
	return fmt.Sprintf("%s is in %s of loader %s", c.JavaName(), c.Module(), ld.describeWithParent(c.Loader))
}

// disagreement is the error for two classes whose loaders differ on a type.
func (ln *Linking) disagreement(start, typeName string, a, b *class.Class) error {
	return class.Errorf("LinkageError", "loader constraint violation%s have different Class objects for %s (%s; %s)",
		start, typeName, ln.t.Loading.whereIs(a), ln.t.Loading.whereIs(b))
}

func inSignature(name string) string { return "the type " + name + " used in the signature" }

func (ln *Linking) constrainField(caller *class.Class, f *class.Field) error {
	if caller == nil {
		return nil
	}
	name := ln.t.vm.Classes.Constrain(caller.Loader, f.Class.Loader, f.Descriptor)
	if name == "" {
		return nil
	}
	return ln.disagreement(fmt.Sprintf(`: when resolving field "%s" of type %s, the class loader %s of the current class, %s, `+
		"and the class loader %s for the field's defining %s, %s,",
		f.Name, class.Dotted(name), caller.Loader.Description, caller.JavaName(),
		f.Class.Loader.Description, f.Class.Noun(), f.Class.JavaName()), "type "+class.Dotted(name), caller, f.Class)
}

func (ln *Linking) constrainMethod(caller, named *class.Class, m *class.Method) error {
	if caller == nil {
		return nil
	}
	name := ln.t.vm.Classes.Constrain(caller.Loader, m.Class.Loader, m.Descriptor)
	if name == "" {
		return nil
	}
	kind := "method"
	if named.Flags.Has(classfile.Interface) {
		kind = "interface method"
	}
	return ln.disagreement(fmt.Sprintf(": when resolving %s '%s' the class loader %s of the current class, %s, "+
		"and the class loader %s for the method's defining class, %s,",
		kind, class.Describe(named.JavaName()+"."+m.Name, m.Descriptor), caller.Loader.Description, caller.Name,
		m.Class.Loader.Description, m.Class.Name), inSignature(name), caller, m.Class)
}

func (ln *Linking) constrainOverrides(c *class.Class) error {
	if c.Loader.Privileged {
		return nil
	}
	for _, o := range c.ForeignOverrides() {
		sub, super := o.Selected.Class, o.Base.Class
		switch name := class.Dotted(ln.t.vm.Classes.Constrain(sub.Loader, super.Loader, o.Base.Descriptor)); {
		case name == "":
		case super.IsInterface() && (sub.IsInterface() || !sub.Super.IsSubtypeOf(super)):
			return ln.disagreement(fmt.Sprintf(" in interface itable initialization for class %s: when selecting method '%s' "+
				"the class loader %s for super interface %s, and the class loader %s of the selected method's %s, %s",
				c.JavaName(), o.Base, super.Loader.Description, super.JavaName(), sub.Loader.Description, sub.Noun(), sub.JavaName()),
				inSignature(name), super, sub)
		default:
			return ln.disagreement(fmt.Sprintf(" for class %s: when selecting overriding method '%s' "+
				"the class loader %s of the selected method's type %s, and the class loader %s for its super type %s",
				c.JavaName(), o.Selected, sub.Loader.Description, sub.JavaName(), super.Loader.Description, super.JavaName()),
				inSignature(name), sub, super)
		}
	}
	return nil
}
