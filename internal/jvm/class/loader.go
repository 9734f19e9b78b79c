package class

import (
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/gc/object"
)

// A Loader is the VM's record of a class loader.
type Loader struct {
	ID          int32      // 0 for the boot loader
	Object      object.Ref // the ClassLoader: a weak root, which the VM visits
	Description string     // as in HotSpot's messages: 'app', or a class name and hash
	Permanent   bool       // its classes are never unloaded, unless hidden
	Privileged  bool       // the boot or the platform loader
	Unnamed     *Module

	mu       sync.RWMutex
	classes  map[string]*Class  // those that it defined or was asked for
	packages map[string]*Module // those of the unnamed module come with their first class
	modules  []string

	agreements map[string]*agreement // guarded by Registry.agreementsMu
}

// NewLoader returns a loader without classes or named modules.
func NewLoader(id int32, description string) *Loader {
	l := &Loader{ID: id, Description: description, classes: map[string]*Class{}, packages: map[string]*Module{}, agreements: map[string]*agreement{}}
	l.Unnamed = &Module{Loader: l, Open: true}
	return l
}

// IsBoot reports whether l is the boot loader.
func (l *Loader) IsBoot() bool { return l.ID == 0 }

// Find returns the class that l is known to give for a name, or nil.
func (l *Loader) Find(name string) *Class {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.classes[name]
}

// ModuleOf returns the module that holds a package of l.
func (l *Loader) ModuleOf(pkg string) *Module {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if m := l.packages[pkg]; m != nil {
		return m
	}
	return l.Unnamed
}

// AddModule gives l a named module and its packages. If another module has the
// name or one of them, nothing changes.
func (l *Loader) AddModule(m *Module, packages []string) error {
	const illegal = "IllegalStateException"
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.Contains(l.modules, m.Name) {
		return Errorf(illegal, "Module %s is already defined", m.Name)
	}
	for _, pkg := range packages {
		switch owner := l.packages[pkg]; owner {
		case nil:
		case l.Unnamed:
			return Errorf(illegal, "Package %s for module %s is already in the unnamed module defined to the class loader", Dotted(pkg), m.Name)
		default:
			return Errorf(illegal, "Package %s for module %s is already in another module, %s, defined to the class loader", Dotted(pkg), m.Name, owner.Name)
		}
	}
	l.modules = append(l.modules, m.Name)
	for _, pkg := range packages {
		l.packages[pkg] = m
	}
	return nil
}
