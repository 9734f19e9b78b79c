package vm

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
)

// Agents are what the VM asks of java.lang.instrument.
type Agents interface {
	// Transform passes a class file through the agents' transformers. It fails only if the thread must unwind.
	Transform(t *Thread, f ClassFile) (Edit, error)
	// NativePrefixes returns those that agents put on native methods, in the order in which they do.
	NativePrefixes() []string
}

// A ClassFile is one that is about to be defined.
type ClassFile struct {
	Loader *class.Loader
	Name   string // "" if the loader did not say
	Domain Handle
	Bytes  []byte
	// Redefines is nil for a new class. Again says that it is being retransformed.
	Redefines *class.Class
	Again     bool
}

// An Edit is a class file as the agents leave it, and as it was before those that can retransform.
type Edit struct{ Bytes, Original []byte }

type agents struct {
	installed atomic.Pointer[Agents]
	replaced  map[*class.Class]struct{} // the classes that have old versions; changed with the world stopped

	mu        sync.Mutex
	allocated uint64
	working   map[*Thread]uint64 // what each had allocated when it began
}

// WorkForAgent sets apart what the thread allocates until end is called.
func (t *Thread) WorkForAgent() (end func()) {
	a := &t.vm.agents
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, nested := a.working[t]; nested {
		return func() {}
	} else if a.working == nil {
		a.working = map[*Thread]uint64{}
	}
	a.working[t] = t.AllocatedBytes()
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.allocated += t.AllocatedBytes() - a.working[t]
		delete(a.working, t)
	}
}

// AllocatedForAgents returns the bytes that agents have allocated as they start and transform.
func (vm *VM) AllocatedForAgents() uint64 {
	a := &vm.agents
	a.mu.Lock()
	defer a.mu.Unlock()
	bytes := a.allocated
	for t, start := range a.working {
		bytes += t.AllocatedBytes() - start
	}
	return bytes
}

// SetAgents has every class that is defined from now on shown to a.
func (vm *VM) SetAgents(a Agents) { vm.agents.installed.Store(&a) }

// HasAgents reports whether an agent has been loaded.
func (vm *VM) HasAgents() bool { return vm.agents.installed.Load() != nil }

func (ld *Loading) transform(d Definition, redefines *class.Class, again bool) (Edit, error) {
	t := ld.t
	a := t.vm.agents.installed.Load()
	if a == nil || d.Hidden {
		return Edit{d.Bytes, d.Bytes}, nil
	}
	defer t.WorkForAgent()()
	defer t.restoreSite(t.suspendSite())
	defer t.Release(t.Mark())
	return (*a).Transform(t, ClassFile{Loader: d.Loader, Name: d.Name, Domain: d.Domain, Bytes: d.Bytes, Redefines: redefines, Again: again})
}

// noteEdits marks a version that agents have made, before any of it runs.
func (vm *VM) noteEdits(v *class.Version, original []byte) {
	if v.Edited = true; !bytes.Equal(original, v.File.Bytes()) {
		v.Original = original
	}
	if !v.Loader.IsBoot() || !intrinsic.In(v.Name) {
		return
	}
	data, _, _ := vm.Image.Find(v.Module().Name, v.Name+".class") // if it cannot be read, all count as edited
	pristine, _ := classfile.Parse(data, classfile.Options{Trusted: true, MaxMajor: vm.classVersion})
	for i := range v.Methods() {
		m := &v.Methods()[i]
		if line := intrinsic.Of(v.Name, m.Name, m.Descriptor); line.By != 0 && !line.Essential() {
			m.Edited = !m.Flags.Has(classfile.Native) && (pristine == nil || !bytecode.HasSame(pristine, v.File, m.Method))
		}
	}
}

// Unprefixed returns a native method under the name that it had before agents wrapped it, or nil.
// The result is only for looking up its code.
func (vm *VM) Unprefixed(m *class.Method) *class.Method {
	a := vm.agents.installed.Load()
	if a == nil {
		return nil
	}
	name := m.Name
	for _, prefix := range slices.Backward((*a).NativePrefixes()) {
		name = strings.TrimPrefix(name, prefix)
	}
	if wrapper := m.Class.DeclaredMethod(name, m.Descriptor); wrapper == nil || wrapper.Flags.Has(classfile.Native) {
		return nil
	}
	declared := *m.Method
	declared.Name = name
	return &class.Method{Method: &declared, Class: m.Class, Version: m.Version, Index: m.Index, Entry: m.Entry}
}

// Unwrapped returns the native method that agents have wrapped in m, or else m, which may be nil.
func (vm *VM) Unwrapped(m *class.Method) *class.Method {
	for i := 0; m != nil && !m.Flags.Has(classfile.Native) && i < len(m.Class.Methods); i++ {
		if inner := &m.Class.Methods[i]; inner.Flags.Has(classfile.Native) && inner.Descriptor == m.Descriptor {
			if plain := vm.Unprefixed(inner); plain != nil && plain.Name == m.Name {
				return inner
			}
		}
	}
	return m
}

// LoadedClasses returns the classes and array types that pass a filter, as a Class[].
func (t *Thread) LoadedClasses(wanted func(*class.Class) bool) (Handle, error) {
	var mirrors []Handle // all are held before anything is allocated
	for c := range t.vm.Classes.All() {
		mirror := t.leaf().Mirror(c)
		stands := c.Hidden || c.IsArray() && c.Component.Array() == c || c.Loader.Find(c.Name) == c
		if stands && mirror != object.Null && wanted(c) {
			t.stack.Mutator.Keep(mirror) // nothing else may reach it
			mirrors = append(mirrors, t.handle(mirror))
		}
	}
	return t.BuildArray(t.vm.known.class, len(mirrors), func(i int) (Handle, error) { return mirrors[i], nil })
}
