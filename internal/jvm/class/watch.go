package class

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A Watch is the assumption that no class below some class does something new. It is
// kept by that class, and ends before a class that contradicts it can have an instance.
type Watch struct {
	Assumption
	of     *Class
	call   Call    // with no Entry, the assumption is that there is no class below
	target Address // the entry of the one method that the call can run; 0 only notes that it has several
}

// IsLeaf returns the assumption that c has no subclass, or nil if it has one.
func (r *Registry) IsLeaf(c *Class) *Assumption {
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	if c.IsInterface() || c.IsArray() || len(c.subclasses) > 0 {
		return nil
	}
	return &c.watch(Call{}, 0).Assumption
}

// SoleTarget returns the method that a call runs on every instance of c, a class that is
// no interface, and the assumption that this stays so. If there is none, it returns nil.
func (r *Registry) SoleTarget(c *Class, call Call) (sole *Method, _ *Assumption) {
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	if w := c.findWatch(call); w != nil && w.target == 0 {
		return nil, nil
	} else if w != nil {
		return r.MethodAt(w.target), &w.Assumption
	}
	for work := []*Class{c}; len(work) > 0; {
		k := work[len(work)-1]
		if work = work[:len(work)-1]; !k.Flags.Has(classfile.Abstract) {
			m, _ := call.Target(k)
			if m == nil || sole != nil && m != sole {
				c.watch(call, 0)
				return nil, nil
			}
			sole = m
		}
		work = append(work, k.subclasses...)
	}
	// Code keeps the classes that it depends on, which must not outlast c for that.
	if sole == nil || sole.Class.Unloadable && !c.IsSubtypeOf(sole.Class) && (sole.Class.Loader != c.Loader || sole.Class.Hidden) {
		return nil, nil
	}
	return sole, &c.watch(call, sole.Entry).Assumption
}

func (c *Class) findWatch(call Call) *Watch {
	if i := slices.IndexFunc(c.watches, func(w *Watch) bool { return w.call.Entry == call.Entry }); i >= 0 {
		return c.watches[i]
	}
	return nil
}

func (c *Class) watch(call Call, target Address) *Watch {
	w := c.findWatch(call)
	if w == nil {
		w = &Watch{of: c, call: call, target: target}
		c.watches = append(c.watches, w)
	}
	return w
}

func (w *Watch) admits(c *Class) bool {
	if w.target == 0 || c.Flags.Has(classfile.Abstract) {
		return w.call.Entry != 0
	}
	call := w.call
	call.Resolved = call.Resolved.Latest()
	m, _ := call.Target(c)
	return m != nil && m.Entry == w.target
}

// Extend enters a new class below its superclass, and returns the watches that it contradicts.
// They must be ended before it is published. Until then they contradict any other such class too.
func (r *Registry) Extend(c *Class) (contradicted []*Watch) {
	if c.Super == nil || c.IsInterface() {
		return nil
	}
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	c.Super.subclasses = append(c.Super.subclasses, c)
	for super := c.Super; super != nil; super = super.Super {
		for _, w := range super.watches {
			if !w.admits(c) {
				contradicted = append(contradicted, w)
			}
		}
	}
	return contradicted
}

// End ends watches, with the world stopped, and returns their assumptions.
func (r *Registry) End(watches []*Watch) (ended []*Assumption) {
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	for _, w := range watches {
		w.of.watches = slices.DeleteFunc(w.of.watches, func(other *Watch) bool { return other == w })
		w.ended, ended = true, append(ended, &w.Assumption)
	}
	return ended
}

// retract undoes [Registry.Extend].
func (r *Registry) retract(c *Class) {
	r.watchMu.Lock()
	defer r.watchMu.Unlock()
	if c.Super == nil {
		return
	}
	// The newest classes are the likeliest to go.
	for i, sibling := range slices.Backward(c.Super.subclasses) {
		if sibling == c {
			c.Super.subclasses = slices.Delete(c.Super.subclasses, i, i+1)
			return
		}
	}
}
