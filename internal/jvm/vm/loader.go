package vm

import (
	"fmt"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// loaderTable finds the records of ClassLoader and Module objects by the ids
// that those carry. A record goes when its object dies.
type loaderTable struct {
	mu      sync.Mutex
	lastID  int32
	loaders map[int32]*class.Loader
	modules map[int32]*class.Module
}

// LoaderOf returns the record of a ClassLoader; Null is the boot loader.
func (ld *Loading) LoaderOf(object Handle) *class.Loader {
	t := ld.t
	if object == Null {
		return t.vm.Classes.Boot
	}
	table := &t.vm.loaders
	table.mu.Lock()
	defer table.mu.Unlock()
	if id := t.Get(object, t.vm.known.loaderID).Int(); id != 0 {
		return table.loaders[id]
	}
	defer t.Release(t.Mark())
	table.lastID++
	l := class.NewLoader(table.lastID, t.GoString(t.Field(object, library.LoaderNameAndID).Handle()))
	l.Object, table.loaders[l.ID] = t.ref(object), l
	l.Privileged = t.ClassOf(object).Extends("jdk/internal/loader/ClassLoaders$PlatformClassLoader")
	l.Permanent = l.Privileged || t.ClassOf(object).Extends("jdk/internal/loader/ClassLoaders$AppClassLoader")
	t.Set(object, t.vm.known.loaderID, Int(l.ID))
	if unnamed := t.Field(object, library.LoaderUnnamedModule).Handle(); unnamed != Null {
		ld.bindModule(unnamed, l.Unnamed)
	}
	return l
}

// LoaderObject returns the ClassLoader of a record; Null for the boot loader.
func (ld *Loading) LoaderObject(l *class.Loader) Handle { return ld.t.handle(l.Object) }

// ModuleObject returns the java.lang.Module of a record.
func (ld *Loading) ModuleObject(m *class.Module) Handle { return ld.t.handle(m.Object) }

func (ld *Loading) bindModule(object Handle, m *class.Module) {
	t := ld.t
	table := &t.vm.loaders
	table.lastID++
	m.ID, m.Object, table.modules[table.lastID] = table.lastID, t.ref(object), m
	t.SetField(object, library.ID, Int(m.ID))
}

// ModuleOf returns the record of a java.lang.Module, or nil if it has none.
func (ld *Loading) ModuleOf(object Handle) *class.Module {
	t := ld.t
	if t.Field(object, library.ModuleName).Handle() == Null {
		ld.LoaderOf(t.Field(object, library.ModuleLoader).Handle()) // binds its unnamed module
	}
	table := &t.vm.loaders
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.modules[t.Field(object, library.ID).Int()]
}

// RegisterModule ties a java.lang.Module to its record, for as long as its
// loader lives. For java.base, the record must be the registry's Base.
func (ld *Loading) RegisterModule(object Handle, m *class.Module) error {
	t := ld.t
	if err := ld.keepAlive(m.Loader, object); err != nil {
		return err
	}
	t.vm.loaders.mu.Lock()
	ld.bindModule(object, m)
	t.vm.loaders.mu.Unlock()
	if m == t.vm.Classes.Base { // the only module whose classes come before it
		for c := range t.vm.Classes.All() {
			t.leaf().Store(t.leaf().Mirror(c), t.vm.known.classModule.Offset, m.Object)
		}
	}
	return nil
}

// keepAlive makes an object live as long as a loader.
func (ld *Loading) keepAlive(l *class.Loader, obj Handle) error {
	t := ld.t
	if l.IsBoot() {
		t.NewGlobal(obj, "the boot loader")
		return nil
	}
	link, err := t.NewArray(t.vm.known.object, 2)
	if err != nil {
		return err
	}
	t.SetElement(link, 0, obj.Value())
	rest := t.leaf().Swap(l.Object, t.vm.known.loaderKept.Offset, t.ref(link))
	t.leaf().Store(t.ref(link), object.ElementsOffset+object.RefSize, rest)
	return nil
}

func (ld *Loading) identifyModule(m *class.Module) string {
	if m.Name == "" && m.Object != object.Null {
		return fmt.Sprintf("%s @0x%x", m, ld.t.leaf().IdentityHash(m.Object))
	}
	return m.String()
}
