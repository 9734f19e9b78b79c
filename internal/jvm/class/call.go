package class

import (
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A Call is what a call that depends on its receiver asks for. The class that it
// names matters as well as the method: an interface must be implemented, and
// admits only public methods.
//
// Where that makes a difference, the call has an [Entry] of its own, which is
// only a selector. So the receiver's table remembers that the checks were passed,
// and they cost nothing after the first call.
type Call struct {
	Named     *Class
	Resolved  *Method
	Special   bool // an invokespecial in the interface Named, which runs Resolved itself
	Arguments int  // of a call of a polymorphic method, whose descriptor does not say
	Entry     Address
}

// Call returns the call that names m in its own class.
func (m *Method) Call() Call { return Call{Named: m.Class, Resolved: m.Latest(), Entry: m.Entry} }

// IsBound reports whether the call runs its resolved method, if any.
func (k Call) IsBound() bool { return k.Special || k.Resolved.IsBound() }

// CallThrough returns the call of a method that a class has or inherits.
func (r *Registry) CallThrough(named *Class, m *Method, special bool) (Call, error) {
	if !special && (named == m.Class || !named.IsInterface() && !m.Class.IsInterface()) {
		return m.Call(), nil
	}
	return r.withEntry(Call{Named: named, Resolved: m, Special: special})
}

// CallWith returns the call of a polymorphic method with so many arguments.
func (r *Registry) CallWith(m *Method, arguments int) (Call, error) {
	return r.withEntry(Call{Named: m.Class, Resolved: m, Arguments: arguments})
}

func (r *Registry) withEntry(k Call) (Call, error) {
	named := k.Named
	k.Resolved = k.Resolved.Latest()
	named.mu.Lock()
	defer named.mu.Unlock()
	for _, known := range named.calls {
		if k.Entry = known.Entry; k == known {
			return k, nil
		}
	}
	selector, err := r.takeSerials(1)
	if err != nil {
		return Call{}, err
	}
	if k.Entry, err = r.Space.Allocate(named, unsafe.Sizeof(Entry{})); err != nil {
		return Call{}, err
	}
	*r.Space.Entry(k.Entry) = Entry{Selector: selector, class: named.ID, Machine: r.Space.Entry(0).Machine}
	named.calls = append(named.calls, k)
	return k, nil
}

// CallAt returns the call whose entry lies at an address.
func (r *Registry) CallAt(entry Address) Call {
	e := r.Space.Entry(entry)
	c := r.ByID(e.class)
	if index := int(e.Selector - c.serial - 1); index < len(c.Methods) {
		return c.Methods[index].Call()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls[slices.IndexFunc(c.calls, func(k Call) bool { return k.Entry == entry })]
}

// inherited returns the default method that the call runs. As on HotSpot before
// JDK 25, only a call through a class is told why there is none.
func (k Call) inherited(c *Class) (*Method, error) {
	missing := func() error { return c.abstractMethod(k.Resolved, k.Resolved) }
	m, err := c.selectDefault(k.Resolved, missing)
	// The superclass of an interface is Object, whose class file has the JDK's version.
	const java25 = 69
	if err != nil && k.Named.IsInterface() && k.Named.Super.File.Major < java25 {
		return nil, missing()
	}
	return m, err
}

// Target returns the method that the call runs on an instance of c.
func (k Call) Target(c *Class) (*Method, error) {
	switch fits := c.IsSubtypeOf(k.Named); {
	case k.Special && !fits:
		return nil, Errorf("IllegalAccessError", "Receiver class %s must be the current class or a subtype of interface %s",
			c.JavaName(), k.Named.JavaName())
	case k.Named.IsInterface() && !fits:
		return nil, Errorf("IncompatibleClassChangeError", "Class %s does not implement the requested interface %s",
			c.JavaName(), k.Named.JavaName())
	case k.IsBound():
		return k.Resolved, nil
	}
	m := c.overrider(k.Resolved)
	switch {
	case m == nil:
		return k.inherited(c)
	case k.Named.IsInterface() && !m.Flags.Has(classfile.Public):
		return nil, Errorf("IllegalAccessError", "'%s'", Describe(c.JavaName()+"."+m.Name, m.Descriptor))
	case m.Flags.Has(classfile.Abstract):
		return nil, c.abstractMethod(k.Resolved, m)
	}
	return m, nil
}
