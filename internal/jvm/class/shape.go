package class

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// matchShape holds a new class file to all that objects, subclasses and resolved
// names rely on. It returns the new methods in the order of the present ones.
func matchShape(old, f *classfile.File, methods []Method) ([]*classfile.Method, error) {
	refuse := func(attempt string) error {
		return Errorf("UnsupportedOperationException", "class redefinition failed: attempted to %s", attempt)
	}
	switch {
	case old.Super != f.Super || !slices.Equal(old.Interfaces, f.Interfaces):
		return nil, refuse("change superclass or interfaces")
	case old.Flags != f.Flags:
		return nil, refuse("change the class modifiers")
	case !sameKin(old, f):
		return nil, refuse("change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute")
	case !slices.EqualFunc(old.Fields, f.Fields, func(a, b classfile.Field) bool {
		return a.Flags == b.Flags && a.Name == b.Name && a.Descriptor == b.Descriptor
	}):
		return nil, refuse("change the schema (add/remove fields)")
	}
	indexes := make(map[memberKey]int, len(methods))
	for i := range methods {
		indexes[memberKey{methods[i].Name, methods[i].Descriptor}] = i
	}
	order := make([]*classfile.Method, len(methods))
	for n := range f.Methods {
		m := &f.Methods[n]
		i, known := indexes[memberKey{m.Name, m.Descriptor}]
		if !known {
			return nil, refuse("add a method")
		} else if (m.Flags^methods[i].Flags)&^classfile.Native != 0 {
			return nil, refuse("change method modifiers")
		}
		order[i] = m
	}
	if slices.Contains(order, nil) {
		return nil, refuse("delete a method")
	}
	return order, nil
}

// sameKin compares the nest, the permitted subclasses and the components of a record.
func sameKin(a, b *classfile.File) bool {
	names := func(f *classfile.File, indexes []uint16) (list []string) {
		for _, i := range indexes {
			list = append(list, f.Pool.ClassName(i))
		}
		slices.Sort(list)
		return list
	}
	return a.Pool.ClassName(a.NestHost) == b.Pool.ClassName(b.NestHost) &&
		slices.Equal(names(a, a.NestMembers), names(b, b.NestMembers)) &&
		slices.Equal(names(a, a.PermittedSubclasses), names(b, b.PermittedSubclasses)) &&
		a.IsRecord == b.IsRecord && slices.EqualFunc(a.Components, b.Components, func(x, y classfile.Component) bool {
		return x.Name == y.Name && x.Descriptor == y.Descriptor && x.Signature == y.Signature
	})
}
