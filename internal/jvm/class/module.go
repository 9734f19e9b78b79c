package class

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A Module is the VM's record of a named module, or of a loader's unnamed one.
type Module struct {
	ID       int32 // never reused; 0 until it has an Object
	Name     string
	Version  string
	Location string
	Loader   *Loader
	Open     bool       // exports every package
	Object   object.Ref // the java.lang.Module: a weak root, which the VM visits

	transformed atomic.Bool

	mu     sync.Mutex
	grants map[grant]struct{}
}

// A grant says that a module exports a package to another or, with no package,
// reads it. Modules are named by id, so that a grant keeps none alive.
type grant struct {
	pkg   string
	other int32
}

// Ids that stand for groups of modules in [Module.AddReads] and [Module.AddExports].
const (
	Everyone   int32 = -1
	AllUnnamed int32 = -2
)

// MarkTransformed notes that an agent has changed one of m's classes, and reports whether that is news.
func (m *Module) MarkTransformed() bool { return !m.transformed.Swap(true) }

// AddReads lets m read the module with that id.
func (m *Module) AddReads(other int32) { m.AddExports("", other) }

// AddExports exports a package to the module with that id.
func (m *Module) AddExports(pkg string, to int32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.grants == nil {
		m.grants = map[grant]struct{}{}
	}
	m.grants[grant{pkg, to}] = struct{}{}
}

func (m *Module) allows(pkg string, other *Module) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	has := func(id int32) bool { _, ok := m.grants[grant{pkg, id}]; return ok }
	return has(Everyone) || has(other.ID) || other.Name == "" && has(AllUnnamed)
}

// String names the module as HotSpot's messages do.
func (m *Module) String() string {
	if m.Name == "" {
		return "unnamed module"
	}
	return "module " + m.Name
}

// CheckAccess returns an IllegalAccessError unless code in c may name d
// (JVMS 5.4.4). identify describes a module in the message.
func (c *Class) CheckAccess(d *Class, identify func(*Module) string) error {
	if d = d.Element(); d.IsPrimitive() || c.SamePackage(d) {
		return nil
	}
	if !d.Flags.Has(classfile.Public) {
		return Errorf("IllegalAccessError", "failed to access class %s from class %s (%s)", d.JavaName(), c.JavaName(), Whereabouts(d, c))
	}
	from, to := c.module, d.module
	var reason string
	switch {
	case from == to:
		return nil
	case from.Name != "" && to.Name != "java.base" && !from.allows("", to):
		reason = fmt.Sprintf("%s does not read %s", identify(from), identify(to))
	case !to.Open && !to.allows(d.pkg, from):
		reason = fmt.Sprintf("%s does not export %s to %s", identify(to), Dotted(d.pkg), identify(from))
	default:
		return nil
	}
	return Errorf("IllegalAccessError", "class %s (in %s) cannot access class %s (in %s) because %s",
		c.JavaName(), identify(from), d.JavaName(), identify(to), reason)
}

// Whereabouts says which modules and loaders two classes are in.
func Whereabouts(a, b *Class) string {
	if a.module == b.module {
		return fmt.Sprintf("%s and %s are in %s of loader %s", a.JavaName(), b.JavaName(), a.module, a.Loader.Description)
	}
	return fmt.Sprintf("%s is in %s of loader %s; %s is in %s of loader %s",
		a.JavaName(), a.module, a.Loader.Description, b.JavaName(), b.module, b.Loader.Description)
}
