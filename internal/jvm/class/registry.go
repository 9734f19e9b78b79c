package class

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/core"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

const (
	indexedMethods  = 512 // a class with more methods is worth a map
	maxDimensions   = 255
	arrayClassFlags = classfile.Abstract | classfile.Final
)

// A Registry makes the classes of one VM and finds them by type id.
type Registry struct {
	Space *Space
	Boot  *Loader
	Base  *Module // java.base

	// NoFinalization makes no class finalizable. It is set before the first is defined.
	NoFinalization bool
	// Contention is likewise set before.
	Contention Contention

	// Defined and Unloaded count classes and interfaces, for the beans.
	Defined, Unloaded atomic.Int64

	heap       *core.Heap
	classes    Table[Class]
	serial     atomic.Uint64
	watchMu    sync.Mutex
	mirrorSize uintptr // of a Class object without statics; 0 until that class is defined

	agreementsMu sync.Mutex // taken before any loader's
}

// NewRegistry returns a registry with a boot loader and no classes, for as many as fit in so much metaspace.
func NewRegistry(heap *core.Heap, metaspace uint64) (*Registry, error) {
	space, err := NewSpace(metaspace)
	if err != nil {
		return nil, fmt.Errorf("reserving class metadata: %w", err)
	}
	boot := NewLoader(0, "'bootstrap'")
	boot.Permanent, boot.Privileged = true, true
	return &Registry{Space: space, Boot: boot, Base: &Module{Name: "java.base", Loader: boot}, Contention: DefaultContention(), heap: heap}, nil
}

// ByID returns the class with a type id, or nil.
func (r *Registry) ByID(id object.TypeID) *Class { return r.classes.Get(id) }

// MethodAt returns the method whose entry lies at an address; for a [Call]'s, the resolved one.
func (r *Registry) MethodAt(entry Address) *Method {
	e := r.Space.Entry(entry)
	c := r.ByID(e.class)
	if index := int(e.Selector - c.serial - 1); index < len(c.Methods) {
		return &c.Methods[index]
	} else if e.Selector == 0 {
		return c.keptAt(entry)
	}
	return r.CallAt(entry).Resolved
}

// All yields every class, in the order of their ids.
func (r *Registry) All() iter.Seq[*Class] { return r.classes.All }

// A Definition is a parsed class whose supertypes have been loaded and checked.
type Definition struct {
	File       *classfile.File
	Loader     *Loader
	Module     *Module
	Super      *Class
	Interfaces []*Class
	Hidden     bool
	Weak       bool // a hidden class that can be unloaded before its loader
	Privileged bool
	// Archived says that HotSpot would take the class from its shared archive,
	// where it has the default layout and takes no metaspace.
	Archived bool
}

// Define lays a class out and gives it an id. No loader knows it yet.
func (r *Registry) Define(d Definition) (*Class, error) {
	f := d.File
	c := &Class{
		Name: f.Name, File: f, Flags: f.Flags, Kind: Reference, Loader: d.Loader, Super: d.Super, Interfaces: d.Interfaces,
		Hidden: d.Hidden, Privileged: d.Privileged || d.Loader.Privileged, Unloadable: d.Weak || !d.Loader.Permanent,
		module: d.Module, pkg: PackageOf(f.Name), footprint: d.Footprint(),
	}
	c.inherit()
	c.addMembers()
	if err := c.bindLibraryFields(); err != nil {
		return nil, err
	}
	if m := c.DeclaredMethod("finalize", "()V"); m != nil && !m.IsStatic() && !r.NoFinalization {
		c.Finalizable = !slices.Equal(m.Code.Bytes, []byte{byte(bytecode.Return)})
	}
	if s, ok := strengthOf(c.Name); ok && d.Loader.IsBoot() {
		c.Strength = s
	}
	if d.Archived {
		c.layOutInstance(DefaultContention())
	} else {
		c.layOutInstance(r.Contention)
	}
	if err := r.register(c); err != nil {
		return nil, err
	}
	r.Defined.Add(1)
	switch {
	case r.mirrorSize != 0:
		c.layOutStatics(r.mirrorSize)
	case c.Name == "java/lang/Class":
		r.mirrorSize = c.Size
		for early := range r.All() {
			early.layOutStatics(r.mirrorSize)
		}
	}
	return c, nil
}

func strengthOf(name string) (object.Strength, bool) {
	switch name {
	case "java/lang/ref/SoftReference":
		return object.Soft, true
	case "java/lang/ref/WeakReference":
		return object.Weak, true
	case "java/lang/ref/FinalReference":
		return object.Final, true
	case "java/lang/ref/PhantomReference":
		return object.Phantom, true
	}
	return object.Strong, false
}

func (c *Class) inherit() {
	if s := c.Super; s != nil {
		c.depth, c.Finalizable, c.Strength, c.ancestors = s.depth+1, s.Finalizable, s.Strength, slices.Clip(s.ancestors)
	}
	add := func(i *Class) {
		if !slices.Contains(c.ancestors, i) {
			c.ancestors = append(c.ancestors, i)
		}
	}
	for _, direct := range c.Interfaces {
		add(direct)
		for _, i := range direct.ancestors {
			add(i)
		}
	}
}

func (c *Class) addMembers() {
	var injected []classfile.Field
	if c.Loader.IsBoot() {
		injected = addedFields(c.Name)
	}
	c.Fields = make([]Field, 0, len(c.File.Fields)+len(injected))
	for group, fields := range [][]classfile.Field{c.File.Fields, injected} {
		for i := range fields {
			f := &fields[i]
			c.Fields = append(c.Fields, Field{Field: f, Class: c, Index: len(c.Fields), Kind: KindOf(f.Descriptor), Injected: group == 1})
		}
	}
	c.Methods = make([]Method, len(c.File.Methods))
	c.Current = &Version{Class: c, File: c.File, methods: c.Methods, charge: c.footprint.Other}
	for i := range c.Methods {
		m := &c.Methods[i]
		m.Method, m.Class, m.Version, m.Index = &c.File.Methods[i], c, c.Current, i
	}
	c.prints = make([]byte, 0, len(c.Methods)+len(c.File.Fields))
	for i := range c.File.Methods {
		c.prints = append(c.prints, fingerprint(c.File.Methods[i].Name, c.File.Methods[i].Descriptor))
	}
	for i := range c.File.Fields {
		c.prints = append(c.prints, fingerprint(c.File.Fields[i].Name, c.File.Fields[i].Descriptor))
	}
	c.indexMethods()
}

func (c *Class) indexMethods() {
	if len(c.Methods) > indexedMethods {
		c.byName = make(map[memberKey]*Method, len(c.Methods))
		for i := range c.Methods {
			c.byName[memberKey{c.Methods[i].Name, c.Methods[i].Descriptor}] = &c.Methods[i]
		}
	}
}

// DefinePrimitive makes a primitive type or void.
func (r *Registry) DefinePrimitive(k Kind) (*Class, error) {
	c := &Class{
		Name: classfile.JavaName(string(rune(k))), Flags: classfile.Public | arrayClassFlags, Kind: k,
		Loader: r.Boot, module: r.Base, Size: object.ElementsOffset,
	}
	c.State.Store(Initialized)
	return c, r.register(c)
}

// DefineArray makes the array type of a component. It is not yet the
// component's [Class.Array]; see [Class.SetArray].
func (r *Registry) DefineArray(component *Class) (*Class, error) {
	if len(component.Name) > maxDimensions && component.Name[maxDimensions-1] == '[' || component.Kind == Void {
		return nil, Errorf("IllegalArgumentException", "")
	}
	c := &Class{
		Name: "[" + component.Descriptor(), Flags: component.Flags&classfile.Public | arrayClassFlags, Kind: Reference,
		Loader: component.Loader, Component: component, Unloadable: component.Unloadable, Size: object.ElementsOffset,
		Super:      r.Boot.Find("java/lang/Object"),
		Interfaces: []*Class{r.Boot.Find("java/lang/Cloneable"), r.Boot.Find("java/io/Serializable")},
		module:     component.module, pkg: component.pkg,
	}
	c.inherit()
	c.State.Store(Initialized)
	return c, r.register(c)
}

// SetArray makes a the array type of c, unless another thread was first.
func (c *Class) SetArray(a *Class) bool { return c.array.CompareAndSwap(nil, a) }

// takeSerials returns the first of n numbers that have never been used.
func (r *Registry) takeSerials(n int) (uint32, error) {
	last := r.serial.Add(uint64(n))
	if last > math.MaxUint32 {
		return 0, Errorf("OutOfMemoryError", "Metaspace: over %d classes and methods were defined", uint32(math.MaxUint32))
	}
	return uint32(last) - uint32(n) + 1, nil
}

func (r *Registry) register(c *Class) (err error) {
	if c.serial, err = r.takeSerials(1 + len(c.Methods)); err != nil {
		return err
	}
	if c.Hidden {
		c.Name = fmt.Sprintf("%s+0x%016x", c.Name, c.serial)
	}
	id, err := r.heap.DefineType(c.heapType())
	if err != nil {
		return Errorf("OutOfMemoryError", "Compressed class space")
	}
	c.ID = id
	if err := r.Space.describe(c); err != nil {
		r.heap.DropType(id)
		return err
	}
	r.classes.Set(id, c)
	return nil
}

// Unload forgets a class that the collector found dead.
func (r *Registry) Unload(c *Class) {
	if c.File != nil {
		r.Unloaded.Add(1)
	}
	r.forget(c)
}

// Discard takes back a class that was never published.
func (r *Registry) Discard(c *Class) {
	if c.File != nil {
		r.Defined.Add(-1)
	}
	r.forget(c)
	r.heap.SetOwner(c.ID, object.Null)
	r.heap.DropType(c.ID)
}

func (r *Registry) forget(c *Class) {
	r.retract(c)
	r.classes.Set(c.ID, nil)
	r.Space.release(c)
}
