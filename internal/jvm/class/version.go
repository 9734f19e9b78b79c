package class

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/classfile"
)

// An Assumption is a fact that compiled code may rely on without a check. Whoever
// ends it does so with the world stopped, and then has the compiler invalidate that code.
type Assumption struct{ ended bool }

// Holds reports whether the fact is still so.
func (a *Assumption) Holds() bool { return !a.ended }

// End ends the assumption. The world must be stopped.
func (a *Assumption) End() { a.ended = true }

// A Version is one class file of a class, which has several once an agent redefines it.
// An index into a constant pool means something only with its version.
//
// Every version has the same members at the same indexes. A [Method] belongs to one
// version and never changes, but its Entry always leads to the latest. A frame that
// goes on in a replaced method has an entry of its own, which nothing calls.
type Version struct {
	*Class
	File   *classfile.File
	Number uint32 // counts from 0
	// Latest ends when the version is replaced.
	Latest Assumption
	// Original is what a retransformation starts from, if agents have changed that; else nil.
	Original []byte
	// Edited says that the file is not the one that the loader gave.
	Edited bool
	// ListedBy is the last version of the outer class that was found to list it as a member.
	ListedBy atomic.Pointer[Version]

	methods []Method
	charge  uint64 // its part of the class's Footprint.Other
}

// Methods returns the version's methods, by their Index.
func (v *Version) Methods() []Method { return v.methods }

// Latest returns m as its class now has it.
func (m *Method) Latest() *Method { return &m.Class.Methods[m.Index] }

// FrameEntry returns the entry by which a frame names exactly this method.
func (m *Method) FrameEntry() Address {
	if m.kept != 0 && !m.Version.Latest.Holds() {
		return m.kept
	}
	return m.Entry
}

// Keep prepares a method for frames that outlast its version. The world must be stopped.
func (r *Registry) Keep(m *Method) (err error) {
	if m.kept == 0 {
		if m.kept, err = r.Space.Allocate(m.Class, unsafe.Sizeof(Entry{})); err == nil {
			*r.Space.Entry(m.kept) = Entry{class: m.Class.ID} // no selector is 0
		}
	}
	return err
}

func (c *Class) keptAt(entry Address) *Method {
	for _, v := range c.replaced {
		for i := range v.methods {
			if v.methods[i].kept == entry {
				return &v.methods[i]
			}
		}
	}
	return nil
}

// Replaced returns the earlier versions that have not been dropped, oldest first.
func (c *Class) Replaced() []*Version { return c.replaced }

// Charge returns what a further version of a class takes of metaspace.
func Charge(f *classfile.File) Footprint {
	return Footprint{Other: (&Definition{File: f}).Footprint().Other}
}

// NewVersion returns a version for [Registry.Replace], or says why c cannot have the file.
func (c *Class) NewVersion(f *classfile.File) (*Version, error) {
	order, err := matchShape(c.File, f, c.Methods)
	if err != nil {
		return nil, err
	}
	v := &Version{Class: c, File: f, methods: make([]Method, len(order)), charge: Charge(f).Other}
	for i, declared := range order {
		m := &v.methods[i]
		m.Method, m.Class, m.Version, m.Index, m.Entry = declared, c, v, i, c.Methods[i].Entry
	}
	return v, nil
}

// Replace makes each version the current one of its class, with the world stopped.
// Their methods start as if they had never been called.
func (r *Registry) Replace(versions []*Version) {
	for _, v := range versions {
		c := v.Class
		old := c.Current
		if c.reflected == nil {
			c.reflected = &reflectedPool{old, classfile.NewMergedPool(&old.File.Pool)}
		}
		old.Latest.ended, v.Number = true, old.Number+1
		c.Current, c.File, c.Methods, c.replaced = v, v.File, v.methods, append(c.replaced, old)
		c.footprint.Other += v.charge
		c.reassigned.Store(nil)
		c.indexMethods()
		for i := range v.File.Fields {
			c.Fields[i].Field = &v.File.Fields[i]
		}
		for i := range c.Methods {
			e := r.Space.Entry(c.Methods[i].Entry)
			e.Start, e.Heat, e.Leaf, e.Machine = 0, 0, 0, r.Space.Entry(0).Machine
		}
	}
	for c := range r.All() {
		for i := range c.calls {
			c.calls[i].Resolved = c.calls[i].Resolved.Latest()
		}
	}
}

// Drop forgets a replaced version that no frame runs, with the blocks of its
// code, and returns what it was charged. The world must be stopped.
func (r *Registry) Drop(v *Version, code []Address) Footprint {
	c := v.Class
	c.replaced = slices.DeleteFunc(slices.Clone(c.replaced), func(other *Version) bool { return other == v })
	unused := map[Address]bool{}
	for i := range v.methods {
		unused[v.methods[i].kept] = true
	}
	for _, start := range code {
		unused[start] = true
	}
	r.Space.releaseSome(c, func(start Address) bool { return unused[start] })
	c.footprint.Other -= v.charge
	return Footprint{Other: v.charge}
}
