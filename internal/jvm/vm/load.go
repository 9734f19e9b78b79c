package vm

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// Loading is a thread's means to find and define classes, and to get from the
// objects of loaders and modules to their records.
type Loading struct {
	t       *Thread
	loading []loadKey // the classes whose supertypes it is loading
}

// BootClass loads a class of the boot loader, by its internal name.
func (ld *Loading) BootClass(name string) (*class.Class, error) {
	return ld.LoadClass(ld.t.vm.Classes.Boot, name)
}

// InitializedClass loads and initialises a class of the boot loader.
func (ld *Loading) InitializedClass(name string) (*class.Class, error) {
	c, err := ld.BootClass(name)
	if err != nil {
		return nil, err
	}
	return c, ld.t.Linking.Initialize(c)
}

// LoadClass asks a loader for a class or an array type, as resolution does:
// a missing one is a NoClassDefFoundError.
func (ld *Loading) LoadClass(l *class.Loader, name string) (*class.Class, error) {
	c, err := ld.FindClass(l, name)
	if c != nil {
		return c, nil
	}
	cause := Null
	if err != nil {
		if cause, err = ld.t.CatchOnly(err, "java/lang/ClassNotFoundException"); err != nil {
			return nil, err
		}
	}
	return nil, ld.t.withCause(class.Errorf("NoClassDefFoundError", "%s", name), cause)
}

// FindClass asks a loader for a class or an array type. It passes on what the
// loader throws; if there is no such class and nothing was thrown, it returns nil.
func (ld *Loading) FindClass(l *class.Loader, name string) (*class.Class, error) {
	if c := l.Find(name); c != nil {
		return c, nil
	}
	defer ld.t.restoreSite(ld.t.suspendSite())
	switch {
	case strings.HasPrefix(name, "["):
		return ld.findArray(l, name)
	case slices.Contains(ld.loading, loadKey{l, name}):
		return nil, circularity(name)
	case l.IsBoot():
		return ld.findInImage(name)
	}
	return ld.askLoader(l, name)
}

func (ld *Loading) findArray(l *class.Loader, name string) (c *class.Class, err error) {
	element := strings.TrimLeft(name, "[")
	const maxDimensions = 255
	dimensions := len(name) - len(element)
	switch {
	case dimensions > maxDimensions:
	case len(element) == 1 && element != "V" && strings.Contains(class.PrimitiveKinds, element):
		c = ld.t.vm.Primitive(class.Kind(element[0]))
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && strings.HasSuffix(element, ";"):
		c, err = ld.FindClass(l, element[1:len(element)-1])
	}
	for ; c != nil && err == nil && dimensions > 0; dimensions-- {
		c, err = ld.ArrayOf(c)
	}
	return c, err
}

// source says where a class came from, in the words of -verbose:class.
func (d *Definition) source(c *class.Class) string {
	switch {
	case d.fromImage:
		return "jrt:/" + c.Module().Name
	case d.Source == "" && d.Lookup != nil:
		return d.Lookup.JavaName()
	}
	return cmp.Or(d.Source, "__JVM_DefineClass__")
}

func (vm *VM) moduleFor(l *class.Loader, className string) *class.Module {
	if l.IsBoot() && vm.Classes.Base.ID == 0 {
		return vm.Classes.Base
	}
	return l.ModuleOf(class.PackageOf(className))
}

func (ld *Loading) askLoader(l *class.Loader, name string) (c *class.Class, err error) {
	t := ld.t
	defer t.Release(t.Mark())
	loader := ld.LoaderObject(l)
	serial := t.Field(loader, library.LoaderParallelLocks).Handle() == Null
	if serial {
		if err := t.Monitors.Lock(loader); err != nil {
			return nil, err
		}
		defer t.Monitors.unlockHandle(loader)
	}
	if err := ld.followSupertype(loadKey{l, name}); err != nil {
		return nil, err
	}
	if serial {
		end, err := ld.takeTurn(loadKey{l, name}, loader)
		if err != nil {
			return nil, err
		}
		defer end()
	}
	if c := l.Find(name); c != nil { // another thread was first
		return c, nil
	}
	binaryName, err := t.NewString(class.Dotted(name))
	if err != nil {
		return nil, err
	}
	mirror, err := t.CallMethod(loader, "loadClass(Ljava/lang/String;)Ljava/lang/Class;", binaryName.Value())
	if err != nil || mirror.Handle() == Null {
		return nil, err
	}
	if c = t.FromMirror(mirror.Handle()); c.Name != name || c.IsPrimitive() {
		return nil, nil
	}
	if c.Unloadable && c.Loader != l {
		if err := ld.keepAlive(l, mirror.Handle()); err != nil {
			return nil, err
		}
	}
	return ld.record(l, c)
}

// TypeOf returns the class that a field descriptor names in a class's code.
func (ld *Loading) TypeOf(from *class.Class, descriptor string) (*class.Class, error) {
	switch descriptor[0] {
	case 'L':
		descriptor = descriptor[1 : len(descriptor)-1]
	case '[':
	default:
		return ld.t.vm.Primitive(class.Kind(descriptor[0])), nil
	}
	return ld.LoadClass(from.Loader, descriptor)
}

// ArrayOf returns the array type of a component.
func (ld *Loading) ArrayOf(component *class.Class) (*class.Class, error) {
	t := ld.t
	if a := component.Array(); a != nil {
		return a, nil
	}
	defer t.restoreSite(t.suspendSite())
	defer t.Release(t.Mark())
	holder := t.Mirror(component)
	a, err := t.vm.Classes.DefineArray(component)
	if err != nil {
		return nil, err
	}
	mirror, err := t.newMirror(a, Null, Null)
	if err != nil || !component.SetArray(a) {
		t.vm.Classes.Discard(a)
		return component.Array(), err
	}
	t.SetField(holder, library.ClassArray, mirror.Value())
	return a, nil
}

type loadKey struct {
	loader *class.Loader
	name   string
}

// A Definition is a class file to be made into a class.
type Definition struct {
	Loader *class.Loader
	Name   string // the internal name that it must have; "" for any. A hidden class takes this name
	Bytes  []byte // never changed afterwards
	Domain Handle // its protection domain
	Source string // where the bytes came from, if that is known

	Hidden     bool
	Weak       bool         // a hidden class that can be unloaded before its loader
	Privileged bool         // honour the JDK's annotations
	Lookup     *class.Class // the class whose module a hidden class joins
	NestHost   *class.Class // of a hidden nestmate
	Data       Handle       // the class data

	// Generated says that the VM wrote the bytes, which need no checks.
	Generated bool

	fromImage, patched, appended bool // how the boot loader found it
	edited                       bool // by an agent
}

// DefineClass makes a class and, unless it is hidden, enters it in its loader.
// A handle keeps the class from being unloaded until the caller's scope ends.
func (ld *Loading) DefineClass(d Definition) (*class.Class, error) {
	t := ld.t
	given := d.Bytes
	t.stack.Ticks += int64(len(given) / bytesPerTick)
	edit, err := ld.transform(d, nil, false)
	if err != nil {
		return nil, err
	}
	d.Bytes, d.edited = edit.Bytes, !bytes.Equal(edit.Bytes, given)
	f, err := ld.parse(d)
	if err != nil {
		return nil, err
	}
	def := class.Definition{
		File: f, Loader: d.Loader, Module: t.vm.moduleFor(d.Loader, f.Name), Hidden: d.Hidden, Weak: d.Weak, Privileged: d.Privileged,
	}
	if d.Lookup != nil && class.PackageOf(f.Name) == d.Lookup.Package() {
		def.Module = d.Lookup.Module()
	}
	if err := ld.loadSupertypes(&def); err != nil {
		return nil, err
	}
	def.Archived = t.vm.archive.holds(&def) && !d.edited
	footprint := def.Footprint()
	if err := ld.chargeMetaspace(footprint); err != nil {
		return nil, err
	}
	c, err := t.vm.Classes.Define(def)
	if err != nil {
		t.vm.Metaspace.Refund(footprint)
		return nil, err
	}
	state := &classState{generated: d.Generated, appended: d.appended}
	state.links = state.first.start(c.Current)
	t.vm.linkage.Set(c.ID, state)
	if d.edited {
		t.vm.noteEdits(c.Current, edit.Original)
	}
	c.NestHost.Store(d.NestHost)
	var standing *class.Class
	if err = ld.extendHierarchy(c); err == nil {
		standing, err = ld.publish(c, d)
	}
	if standing != c {
		t.vm.Metaspace.Refund(footprint)
		t.vm.linkage.Set(c.ID, nil)
		t.vm.Classes.Discard(c)
	} else if log := t.vm.config.Hooks.Log; log != nil && log.LogsClasses() {
		log.ClassLoaded(c.JavaName(), d.source(c))
	}
	return standing, err
}

// extendHierarchy invalidates the compiled code that would be wrong for an instance of a new class.
func (ld *Loading) extendHierarchy(c *class.Class) error {
	classes := ld.t.vm.Classes
	if contradicted := classes.Extend(c); contradicted != nil {
		return ld.t.invalidate("new subclass", func() []*class.Assumption { return classes.End(contradicted) })
	}
	return nil
}

func (ld *Loading) parse(d Definition) (*classfile.File, error) {
	options := classfile.Options{
		Trusted: d.fromImage && !d.edited || d.Generated, MaxMajor: ld.t.vm.classVersion, Preview: ld.t.vm.config.Classes.Preview, Name: d.Name,
	}
	f, err := classfile.Parse(d.Bytes, options)
	switch {
	case err != nil:
		return nil, err
	case d.Hidden && d.Name != "":
		f.Name = d.Name
	case d.Name != "" && d.Name != f.Name:
		return nil, class.Errorf("NoClassDefFoundError", "%s (wrong name: %s)", d.Name, f.Name)
	}
	if !d.Loader.Privileged && strings.HasPrefix(f.Name, "java/") {
		return nil, class.Errorf("SecurityException", "Prohibited package name: %s", class.Dotted(class.PackageOf(f.Name)))
	}
	return f, nil
}

func (ld *Loading) loadSupertypes(d *class.Definition) (err error) {
	key := loadKey{d.Loader, d.File.Name}
	if d.Hidden {
		key.name = "" // nothing can name it
	}
	d.Interfaces = make([]*class.Class, len(d.File.Interfaces))
	for i, name := range d.File.Interfaces {
		if d.Interfaces[i], err = ld.loadSupertype(key, name); err != nil {
			return err
		}
	}
	if d.File.Super != "" {
		d.Super, err = ld.loadSupertype(key, d.File.Super)
	}
	return err
}

// publish returns the class that stands under c's name, which is another if
// two threads loaded it from the image at once, or nil with an error.
func (ld *Loading) publish(c *class.Class, d Definition) (*class.Class, error) {
	if !d.fromImage && !ld.isAccessor(c) {
		if err := c.CheckSupertypes(ld.identifyModule); err != nil {
			return nil, err
		}
	}
	mirror, err := ld.t.newMirror(c, d.Domain, d.Data)
	if err != nil {
		return nil, err
	}
	if c.Unloadable && !d.Weak {
		if err := ld.keepAlive(c.Loader, mirror); err != nil {
			return nil, err
		}
	}
	if host := d.NestHost; host != nil && host.Hidden { // its loader may not keep it
		if _, err := ld.t.Linking.addConstantFor(c, nil, ld.t.Mirror(host)); err != nil {
			return nil, err
		}
	}
	if c.Hidden {
		return c, nil
	}
	standing, err := ld.record(c.Loader, c)
	if err == nil && standing != c && !d.fromImage && !d.patched && !d.appended {
		return nil, class.Errorf("LinkageError", "loader %s attempted duplicate %s definition for %s. (%s)",
			c.Loader.Description, c.Noun(), c.JavaName(), ld.whereIs(standing))
	}
	return standing, err
}

func (ld *Loading) describeWithParent(l *class.Loader) string {
	if l.Permanent {
		return l.Description
	}
	return l.Description + ", parent loader " + ld.LoaderOf(ld.t.Field(ld.LoaderObject(l), library.LoaderParent).Handle()).Description
}

// isAccessor reports whether reflection generated c. Such a class is exempt
// from verification and access checks.
func (ld *Loading) isAccessor(c *class.Class) bool {
	return !c.Loader.Permanent && ld.t.leaf().ClassOf(c.Loader.Object).Extends("jdk/internal/reflect/DelegatingClassLoader")
}
