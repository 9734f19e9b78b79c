package class

import (
	"slices"
)

// Watch reports whether no loaded class overrides m, a method of a class. From
// then on its entry's Overridden flag is set before any overriding class can
// have an instance. So compiled code that has a receiver in hand, and then sees
// the flag clear, may go straight to m.
func (r *Registry) Watch(m *Method) (alone bool) {
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	if !slices.Contains(m.Class.watched, m) {
		m.Class.watched = append(m.Class.watched, m)
		for c := range r.All() {
			if c != m.Class && c.IsSubtypeOf(m.Class) {
				r.noteOverride(c, m)
			}
		}
	}
	return r.Space.Entry(m.Entry).Overridden == 0
}

func (r *Registry) noteOverride(c *Class, m *Method) {
	if c.DeclaredMethod(m.Name, m.Descriptor) != nil {
		r.Space.Entry(m.Entry).Overridden = 1
	}
}

// noteOverrides runs for each new class, once [Registry.All] yields it.
func (r *Registry) noteOverrides(c *Class) {
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	for super := c.Super; super != nil; super = super.Super {
		for _, m := range super.watched {
			r.noteOverride(c, m)
		}
	}
}
