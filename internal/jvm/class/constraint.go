package class

import (
	"iter"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// An agreement binds some loaders to give one class for a name (JVMS 5.3.4).
// Without it, a class could pass an object to code that takes it for another
// class of the same name.
//
// Loaders point to their agreements, which merge as disjoint sets do. An
// agreement points to neither loaders nor classes, so it keeps none loaded.
type agreement struct {
	merged *agreement
	id     object.TypeID
	serial uint32 // of the class that one of the loaders has given; 0 if none has
}

func (l *Loader) agreementOn(name string) *agreement {
	a := l.agreements[name]
	for a != nil && a.merged != nil {
		a = a.merged
		l.agreements[name] = a
	}
	return a
}

// agreed returns the class that an agreement has settled on, unless it has been unloaded.
func (r *Registry) agreed(a *agreement) *Class {
	if a != nil && a.serial != 0 {
		if c := r.ByID(a.id); c != nil && c.serial == a.serial {
			return c
		}
	}
	return nil
}

// Record notes that l gives c for its name, and returns the class that stands:
// an earlier one if l has given one. If l has agreed to give another class,
// nothing is noted, and that class is the rival.
func (r *Registry) Record(l *Loader, c *Class) (standing, rival *Class) {
	r.agreementsMu.Lock()
	defer r.agreementsMu.Unlock()
	l.mu.Lock()
	defer l.mu.Unlock()
	if earlier := l.classes[c.Name]; earlier != nil {
		return earlier, nil
	}
	if a := l.agreementOn(c.Name); a != nil {
		if rival := r.agreed(a); rival != nil && rival != c {
			return nil, rival
		}
		a.id, a.serial = c.ID, c.serial
	}
	if l.classes[c.Name] = c; c.module == l.Unnamed && l.packages[c.pkg] == nil {
		l.packages[c.pkg] = l.Unnamed
	}
	return c, nil
}

// Constrain binds two loaders to agree on every class in a descriptor. It
// returns the name of a class or array type on which they already differ, or "".
func (r *Registry) Constrain(one, other *Loader, descriptor string) string {
	if one != other {
		for name, typeName := range contestable(descriptor) {
			if !r.agree(one, other, name) {
				return typeName
			}
		}
	}
	return ""
}

// contestable yields each class of a descriptor on which loaders could differ,
// and the type that it occurs as: itself or an array. Only the JDK defines
// classes under java/, and each only once.
func contestable(descriptor string) iter.Seq2[string, string] {
	return func(yield func(name, typeName string) bool) {
		for rest := descriptor; rest != ""; {
			var typeName string
			typeName, rest = classfile.NextType(rest) // a parenthesis passes for a primitive
			name, isClass := strings.CutPrefix(strings.TrimLeft(typeName, "["), "L")
			if name = strings.TrimSuffix(name, ";"); typeName[0] != '[' {
				typeName = name
			}
			if isClass && !strings.HasPrefix(name, "java/") && !yield(name, typeName) {
				return
			}
		}
	}
}

func (r *Registry) agree(one, other *Loader, name string) bool {
	r.agreementsMu.Lock()
	defer r.agreementsMu.Unlock()
	a, b := one.agreementOn(name), other.agreementOn(name)
	var settled *Class
	for _, c := range [...]*Class{one.Find(name), other.Find(name), r.agreed(a), r.agreed(b)} {
		if settled == nil {
			settled = c
		} else if c != nil && c != settled {
			return false
		}
	}
	switch {
	case a == nil && b == nil:
		a = new(agreement)
	case a == nil:
		a = b
	case b != nil && b != a:
		b.merged = a
	}
	if settled != nil {
		a.id, a.serial = settled.ID, settled.serial
	}
	name = strings.Clone(name) // else it would keep a class file in memory
	one.agreements[name], other.agreements[name] = a, a
	return true
}

// supertypes yields c, its superclasses and then its superinterfaces.
func (c *Class) supertypes(yield func(*Class) bool) {
	for k := c; k != nil; k = k.Super {
		if !yield(k) {
			return
		}
	}
	for _, i := range c.ancestors {
		if !yield(i) {
			return
		}
	}
}

// An Override is a method that runs in place of one from another loader.
type Override struct{ Selected, Base *Method }

// ForeignOverrides returns the overrides in c that need loader constraints (JVMS 5.4.2).
func (c *Class) ForeignOverrides() (overrides []Override) {
	// Of two methods with different loaders, at least one has not c's.
	for k := range c.supertypes {
		if k.Loader == c.Loader {
			continue
		}
		for _, i := range k.contestable() {
			overrides = c.appendOverrides(overrides, &k.Methods[i])
		}
	}
	return overrides
}

// contestable returns the indexes of c's virtual methods that have a contestable class in their descriptors.
func (c *Class) contestable() []uint16 {
	if known := c.contested.Load(); known != nil {
		return *known
	}
	var indexes []uint16
	for i := range c.Methods {
		if m := &c.Methods[i]; !m.Flags.Has(classfile.Private|classfile.Static) && !m.IsConstructor() {
			for range contestable(m.Descriptor) {
				indexes = append(indexes, uint16(i))
				break
			}
		}
	}
	c.contested.Store(&indexes)
	return indexes
}

// appendOverrides adds those among the methods of c's supertypes that have m's name and descriptor.
func (c *Class) appendOverrides(overrides []Override, m *Method) []Override {
	for k := range c.supertypes {
		base := k.DeclaredMethod(m.Name, m.Descriptor)
		if base == nil || base.IsBound() {
			continue
		}
		// If none can be selected, none will ever run.
		if selected, err := (Call{Named: c, Resolved: base}).Target(c); err == nil && selected.Class.Loader != k.Loader {
			overrides = append(overrides, Override{selected, base})
		}
	}
	return overrides
}
