// Package class holds loaded classes: their members, layout, subtyping, method
// selection, loaders and modules. It runs no Java and allocates no objects;
// the VM drives loading and hands the parts to a [Registry].
//
// Each class has two halves. The Go half is a [Class]. The half that an
// execution engine reads on its fast paths lies in mapped memory (see [Space]).
//
// Invariants:
//
//  1. Every class, be it an interface, array or primitive, has a heap type id,
//     and the owner of that type is its Class object.
//  2. No mutex of this package is held across a safepoint.
//  3. A class refers only to classes that its Class object keeps alive, so the
//     collector alone decides when one is unloaded.
package class

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// State is how far a class has come since it was loaded.
type State = int32

// The states of a class, in the order in which it passes them.
const (
	Loaded State = iota
	Linked
	Initializing
	Initialized
	Failed
)

// A Class is a class, interface, array type or primitive type.
type Class struct {
	// What a search for a member reads comes first, to share few cache lines.
	Methods []Method
	ID      object.TypeID
	serial  uint32                // never reused; the methods' selectors follow it
	prints  []byte                // the fingerprint of each method, and then of each field
	byName  map[memberKey]*Method // if they are many
	Super   *Class
	Loader  *Loader
	Fields  []Field
	Flags   classfile.Flags
	Kind    Kind // Reference, unless this is a primitive type
	State   atomic.Int32

	Name       string          // "java/lang/String", "[I" or "int"
	File       *classfile.File // nil for arrays and primitives
	Current    *Version        // of which that is the file; likewise
	Interfaces []*Class
	Component  *Class // of an array

	Hidden      bool
	Privileged  bool // the JDK's annotations, such as @Hidden, count here
	Unloadable  bool
	Finalizable bool
	Strength    object.Strength
	// FinalsStay ends before Unsafe or native code can put another object in one of its final statics.
	FinalsStay Assumption

	Size        uintptr // of an instance
	StaticBytes uintptr // that follow the fields of the Class object
	StaticRefs  int     // references at the start of those bytes

	NestHost atomic.Pointer[Class] // nil until resolved

	array      atomic.Pointer[Class]
	module     *Module
	pkg        string
	depth      int
	ancestors  []*Class // every superinterface
	refOffsets []uint32
	layout     layout
	library    []libraryField // those of its own fields that package library declares
	footprint  Footprint
	replaced   []*Version
	reflected  *reflectedPool // once it has been redefined
	subclasses []*Class       // the direct ones; it and the next are guarded by Registry.watchMu
	watches    []*Watch
	contested  atomic.Pointer[[]uint16] // see [Class.contestable]
	reassigned atomic.Pointer[[]*Field]

	mu        sync.Mutex // guards what follows
	blocks    []block
	tableUsed int
	calls     []Call // those that name it and have entries of their own
}

type memberKey struct{ name, descriptor string }

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags.Has(classfile.Interface) }

// IsArray reports whether c is an array type.
func (c *Class) IsArray() bool { return c.Component != nil }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Kind != Reference }

// IsRecord reports whether c is a record, which takes more than the attribute.
func (c *Class) IsRecord() bool {
	return c.File != nil && c.File.IsRecord && c.Flags.Has(classfile.Final) && c.Super.Name == "java/lang/Record"
}

// IsInitialized reports whether the static initializer has completed.
func (c *Class) IsInitialized() bool { return c.State.Load() == Initialized }

// Array returns the array type of c, or nil if it has not been made yet.
func (c *Class) Array() *Class { return c.array.Load() }

// Element returns the innermost component of an array type, or else c.
func (c *Class) Element() *Class {
	for c.Component != nil {
		c = c.Component
	}
	return c
}

// Package returns the package's name, with slashes.
func (c *Class) Package() string { return c.pkg }

// PackageOf returns the package part of an internal class name.
func PackageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// Module returns the module that c belongs to.
func (c *Class) Module() *Module { return c.module }

// IsJDKTool reports whether c is in one of the JDK's modules that the application's loader defines.
func (c *Class) IsJDKTool() bool {
	return c.Loader.Permanent && !c.Loader.Privileged && strings.HasPrefix(c.module.Location, "jrt:/jdk.")
}

// SamePackage reports whether two classes share a run-time package.
func (c *Class) SamePackage(d *Class) bool { return c.Loader == d.Loader && c.pkg == d.pkg }

// Descriptor returns c as it is written in a field descriptor.
func (c *Class) Descriptor() string {
	switch {
	case c.IsPrimitive():
		return string(rune(c.Kind))
	case c.IsArray():
		return c.Name
	}
	return "L" + c.Name + ";"
}

// JavaName returns the result of Class.getName.
func (c *Class) JavaName() string {
	name := Dotted(c.Name)
	if c.Element().Hidden {
		suffix := strings.LastIndexByte(name, '+')
		return name[:suffix] + "/" + name[suffix+1:]
	}
	return name
}

// TypeName returns c as it is written in source: "java.lang.String[]".
func (c *Class) TypeName() string {
	if c.IsArray() {
		return c.Component.TypeName() + "[]"
	}
	return c.JavaName()
}

// Noun returns "class", "abstract class" or "interface", for messages.
func (c *Class) Noun() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Flags.Has(classfile.Abstract) && !c.IsArray():
		return "abstract class"
	}
	return "class"
}

// Dotted turns an internal name into a binary one.
func Dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// IsSubtypeOf reports whether a value of type c can be assigned to type d.
func (c *Class) IsSubtypeOf(d *Class) bool {
	switch {
	case c == d:
		return true
	case d.IsArray():
		return c.IsArray() && c.Component.IsSubtypeOf(d.Component)
	case d.IsInterface():
		for _, i := range c.ancestors {
			if i == d {
				return true
			}
		}
		return false
	}
	for c.depth > d.depth {
		c = c.Super
	}
	return c == d
}

// Extends reports whether c or a superclass is the named class of the JDK.
func (c *Class) Extends(name string) bool {
	for ; c != nil; c = c.Super {
		if c.Name == name && c.Loader.IsBoot() {
			return true
		}
	}
	return false
}

// Superinterfaces returns every interface that c implements, directly or not.
func (c *Class) Superinterfaces() []*Class { return c.ancestors }
