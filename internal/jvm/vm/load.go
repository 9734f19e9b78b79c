package vm

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// BootClass loads a class of the boot loader, by its internal name.
func (t *Thread) BootClass(name string) (*class.Class, error) {
	return t.LoadClass(t.vm.Classes.Boot, name)
}

// InitializedClass loads and initialises a class of the boot loader.
func (t *Thread) InitializedClass(name string) (*class.Class, error) {
	c, err := t.BootClass(name)
	if err != nil {
		return nil, err
	}
	return c, t.Initialize(c)
}

// LoadClass asks a loader for a class or an array type, as resolution does:
// a missing one is a NoClassDefFoundError.
func (t *Thread) LoadClass(l *class.Loader, name string) (*class.Class, error) {
	c, err := t.FindClass(l, name)
	if c != nil {
		return c, nil
	}
	cause := Null
	if err != nil {
		if cause, err = t.CatchOnly(err, "java/lang/ClassNotFoundException"); err != nil {
			return nil, err
		}
	}
	return nil, t.withCause(class.Errorf("NoClassDefFoundError", "%s", name), cause)
}

// FindClass asks a loader for a class or an array type. It passes on what the
// loader throws; if there is no such class and nothing was thrown, it returns nil.
func (t *Thread) FindClass(l *class.Loader, name string) (*class.Class, error) {
	if c := l.Find(name); c != nil {
		return c, nil
	}
	defer t.restoreSite(t.suspendSite())
	switch {
	case strings.HasPrefix(name, "["):
		return t.findArray(l, name)
	case slices.Contains(t.loading, loadKey{l, name}):
		return nil, class.Errorf("ClassCircularityError", "%s", name)
	case l.IsBoot():
		return t.findInImage(name)
	}
	return t.askLoader(l, name)
}

func (t *Thread) findArray(l *class.Loader, name string) (c *class.Class, err error) {
	element := strings.TrimLeft(name, "[")
	const maxDimensions = 255
	dimensions := len(name) - len(element)
	switch {
	case dimensions > maxDimensions:
	case len(element) == 1 && element != "V" && strings.Contains(class.PrimitiveKinds, element):
		c = t.vm.Primitive(class.Kind(element[0]))
	case len(element) > 2 && element[0] == 'L' && element[1] != '[' && strings.HasSuffix(element, ";"):
		c, err = t.FindClass(l, element[1:len(element)-1])
	}
	for ; c != nil && err == nil && dimensions > 0; dimensions-- {
		c, err = t.ArrayOf(c)
	}
	return c, err
}

// findInImage serves only java.base until the modules are defined, and then
// only those of the boot loader.
func (t *Thread) findInImage(name string) (*class.Class, error) {
	classes := t.vm.Classes
	module := t.vm.moduleFor(classes.Boot, name)
	if module.Name == "" {
		return t.findAppended(name)
	}
	data, found, err := t.vm.Image.Find(module.Name, name+".class")
	if err != nil {
		return nil, class.Errorf("ClassFormatError", "%v", err)
	}
	if !found {
		return nil, nil
	}
	return t.DefineClass(Definition{Loader: classes.Boot, Name: name, Bytes: data, fromImage: true})
}

// findAppended serves -Xbootclasspath/a.
func (t *Thread) findAppended(name string) (*class.Class, error) {
	data, location, err := t.vm.Appended.Find(name + ".class")
	if err != nil {
		return nil, class.Errorf("ClassFormatError", "%v", err)
	}
	if location == "" {
		return nil, nil
	}
	return t.DefineClass(Definition{Loader: t.vm.Classes.Boot, Name: name, Bytes: data, Source: location, appended: true})
}

// isLibrary reports whether c is the JDK's, and not merely appended to its boot loader.
func isLibrary(c *class.Class) bool { return c.Loader.Privileged && !stateOf(c).appended }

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

func (t *Thread) askLoader(l *class.Loader, name string) (c *class.Class, err error) {
	defer t.Release(t.Mark())
	loader := t.LoaderObject(l)
	if t.Field(loader, library.LoaderParallelLocks).Handle() == Null {
		if err := t.Lock(loader); err != nil {
			return nil, err
		}
		defer t.unlockHandle(loader)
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
		if err := t.keepAlive(l, mirror.Handle()); err != nil {
			return nil, err
		}
	}
	return t.record(l, c)
}

func (t *Thread) unlockHandle(h Handle) { t.unlock(t.ref(h)) }

// TypeOf returns the class that a field descriptor names in a class's code.
func (t *Thread) TypeOf(from *class.Class, descriptor string) (*class.Class, error) {
	switch descriptor[0] {
	case 'L':
		descriptor = descriptor[1 : len(descriptor)-1]
	case '[':
	default:
		return t.vm.Primitive(class.Kind(descriptor[0])), nil
	}
	return t.LoadClass(from.Loader, descriptor)
}

// ArrayOf returns the array type of a component.
func (t *Thread) ArrayOf(component *class.Class) (*class.Class, error) {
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

	fromImage, appended bool // how the boot loader found it
}

// DefineClass makes a class and, unless it is hidden, enters it in its loader.
// A handle keeps the class from being unloaded until the caller's scope ends.
func (t *Thread) DefineClass(d Definition) (*class.Class, error) {
	f, err := t.parse(d)
	if err != nil {
		return nil, err
	}
	def := class.Definition{
		File: f, Loader: d.Loader, Module: t.vm.moduleFor(d.Loader, f.Name), Hidden: d.Hidden, Weak: d.Weak, Privileged: d.Privileged,
	}
	if d.Lookup != nil && class.PackageOf(f.Name) == d.Lookup.Package() {
		def.Module = d.Lookup.Module()
	}
	if err := t.loadSupertypes(&def); err != nil {
		return nil, err
	}
	footprint := class.FootprintOf(f)
	if err := t.chargeMetaspace(footprint); err != nil {
		return nil, err
	}
	c, err := t.vm.Classes.Define(def)
	if err != nil {
		t.vm.Metaspace.Refund(footprint)
		return nil, err
	}
	c.Runtime = &classState{generated: d.Generated, appended: d.appended}
	c.NestHost.Store(d.NestHost)
	standing, err := t.publish(c, d)
	if standing != c {
		t.vm.Metaspace.Refund(footprint)
		t.vm.Classes.Discard(c)
	} else if log := t.vm.Config.Log; log != nil && log.LogsClasses() {
		log.ClassLoaded(c.JavaName(), d.source(c))
	}
	return standing, err
}

func (t *Thread) parse(d Definition) (*classfile.File, error) {
	options := classfile.Options{
		Trusted: d.fromImage || d.Generated, MaxMajor: t.vm.classVersion, Preview: t.vm.Config.Preview, Name: d.Name,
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

func (t *Thread) loadSupertypes(d *class.Definition) (err error) {
	if !d.Hidden {
		t.loading = append(t.loading, loadKey{d.Loader, d.File.Name})
		defer func() { t.loading = t.loading[:len(t.loading)-1] }()
	}
	d.Interfaces = make([]*class.Class, len(d.File.Interfaces))
	for i, name := range d.File.Interfaces {
		if d.Interfaces[i], err = t.LoadClass(d.Loader, name); err != nil {
			return err
		}
	}
	if d.File.Super != "" {
		d.Super, err = t.LoadClass(d.Loader, d.File.Super)
	}
	return err
}

// publish returns the class that stands under c's name, which is another if
// two threads loaded it from the image at once, or nil with an error.
func (t *Thread) publish(c *class.Class, d Definition) (*class.Class, error) {
	if !d.fromImage && !t.isAccessor(c) {
		if err := c.CheckSupertypes(t.identifyModule); err != nil {
			return nil, err
		}
	}
	mirror, err := t.newMirror(c, d.Domain, d.Data)
	if err != nil {
		return nil, err
	}
	if c.Unloadable && !d.Weak {
		if err := t.keepAlive(c.Loader, mirror); err != nil {
			return nil, err
		}
	}
	if c.Hidden {
		return c, nil
	}
	standing, err := t.record(c.Loader, c)
	if err == nil && standing != c && !d.fromImage && !d.appended {
		return nil, class.Errorf("LinkageError", "loader %s attempted duplicate %s definition for %s. (%s)",
			c.Loader.Description, c.Noun(), c.JavaName(), t.whereIs(standing))
	}
	return standing, err
}

func (t *Thread) describeWithParent(l *class.Loader) string {
	if l.Permanent {
		return l.Description
	}
	return l.Description + ", parent loader " + t.LoaderOf(t.Field(t.LoaderObject(l), library.LoaderParent).Handle()).Description
}

// isAccessor reports whether reflection generated c. Such a class is exempt
// from verification and access checks.
func (t *Thread) isAccessor(c *class.Class) bool {
	return !c.Loader.Permanent && t.leaf().ClassOf(c.Loader.Object).Extends("jdk/internal/reflect/DelegatingClassLoader")
}

// chargeMetaspace collects at the threshold, and once more, clearing soft
// references, at the limit.
func (t *Thread) chargeMetaspace(f class.Footprint) error {
	space := t.vm.Metaspace
	area := space.Charge(f, !t.vm.threads.booted.Load())
	for _, cause := range []world.Cause{world.CauseMetadataThreshold, world.CauseMetadataClearSoft} {
		if area == "" {
			break
		}
		if !t.vm.threads.booted.Load() {
			return errors.New("MaxMetaspaceSize is too small.")
		}
		t.Collect(cause)
		area = space.Charge(f, true)
	}
	if area != "" {
		return t.outOfMemory(area)
	}
	return nil
}
