package vm

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/library"
)

// A redefinition checks its class files while the program runs, and installs them all in one
// pause, or none. Calls go through entries, so each later one starts the new code. A frame in
// progress keeps its version, which is dropped once a redefinition or a requested collection
// finds no such frame.

// A Redefinition is a new class file for a class that the caller keeps loaded. Without Bytes it is a retransformation.
type Redefinition struct {
	Class *class.Class
	Bytes []byte
}

// IsModifiable reports whether a class can be redefined.
func IsModifiable(c *class.Class) bool {
	return c.File != nil && !c.Hidden && c.Name != "jdk/internal/vm/Continuation"
}

// Redefine replaces the code of some classes.
func (ld *Loading) Redefine(all []Redefinition) error {
	if slices.ContainsFunc(all, func(r Redefinition) bool { return !IsModifiable(r.Class) }) {
		return &Exception{Class: "java/lang/instrument/UnmodifiableClassException"}
	}
	for {
		if err := ld.redefine(all); err != errOvertaken {
			return err
		}
	}
}

// errOvertaken says that another thread has changed a class since the transformers saw it.
var errOvertaken = errors.New("redefined meanwhile")

func (ld *Loading) redefine(all []Redefinition) (err error) {
	t := ld.t
	var bases, versions []*class.Version
	var charged class.Footprint
	defer func() { t.vm.Metaspace.Refund(charged) }()
	for _, r := range all {
		bases = append(bases, r.Class.Current)
		v, err := ld.prepareVersion(r)
		if err == nil {
			err = ld.chargeMetaspace(class.Charge(v.File))
		}
		if err != nil {
			return err
		}
		versions, charged.Other = append(versions, v), charged.Other+class.Charge(v.File).Other
	}
	t.StopOthers(func() {
		t.stack.Mutator.NamePause("RedefineClasses")
		if slices.ContainsFunc(bases, func(v *class.Version) bool { return !v.Latest.Holds() && t.vm.stateOf(v.Class).links.installer != t.ID }) {
			err = errOvertaken
			return
		}
		var others []*class.Version
		if others, err = t.vm.retranslations(versions, &charged); err == nil {
			err = t.install(append(others, versions...))
		}
		if err != nil {
			return
		}
		charged = class.Footprint{} // the classes have taken it over
		t.expireReflection(versions)
		t.dropUnusedVersions()
	})
	if log := t.vm.config.Hooks.Log; err == nil && log != nil && log.LogsClasses() {
		for _, v := range versions {
			log.ClassLoaded(v.JavaName(), "__VM_RedefineClasses__")
		}
	}
	return err
}

func (ld *Loading) prepareVersion(r Redefinition) (*class.Version, error) {
	t, c := ld.t, r.Class
	defer t.Release(t.Mark())
	if c.State.Load() == class.Failed {
		return nil, class.Errorf("InternalError", "class redefinition failed: invalid class")
	}
	d := Definition{Loader: c.Loader, Name: c.Name, Bytes: r.Bytes, Domain: t.Field(t.Mirror(c), library.ClassDomain).Handle()}
	if r.Bytes == nil {
		if d.Bytes = c.Current.Original; d.Bytes == nil {
			d.Bytes = c.File.Bytes()
		}
	}
	edit, err := ld.transform(d, c, r.Bytes == nil)
	if err != nil {
		return nil, err
	}
	d.Bytes = edit.Bytes
	f, err := ld.parse(d)
	if e, ok := err.(*Exception); ok && e.Class == classfile.NoClassDefError {
		return nil, class.Errorf("NoClassDefFoundError", "class names don't match")
	} else if err != nil {
		return nil, err
	}
	if err := t.Linking.Link(c); err != nil {
		return nil, err
	}
	v, err := c.NewVersion(f)
	if err != nil {
		return nil, err
	}
	t.vm.noteEdits(v, edit.Original)
	if err := t.Linking.verify(v); err != nil {
		missing, err := t.CatchOnly(err, classfile.NoClassDefError)
		if err == nil {
			err = t.withCause(class.Errorf("VerifyError", "%s", t.Describe(missing)), missing)
		}
		return nil, err
	}
	return v, nil
}

// install needs the world stopped. If it fails, no class has changed.
func (t *Thread) install(versions []*class.Version) error {
	vm := t.vm
	going, ending := map[*class.Version]bool{}, []*class.Assumption(nil)
	for _, v := range versions {
		going[v.Class.Current], ending = true, append(ending, &v.Class.Current.Latest)
	}
	var interpreted []Frame
	for f := range vm.allFrames {
		if going[f.Method.Version] && (f.code != nil || f.scope != nil) {
			if err := vm.Classes.Keep(f.Method); err != nil {
				return err
			} else if f.code != nil && f.fp != nil { // a frozen one gets its entry as it thaws
				interpreted = append(interpreted, f)
			}
		}
	}
	if vm.compiler != nil {
		if err := vm.compiler.Invalidate("redefined", ending...); err != nil {
			return err
		}
	}
	if vm.agents.replaced == nil {
		vm.agents.replaced = map[*class.Class]struct{}{}
	}
	vm.Classes.Replace(versions)
	for _, v := range versions {
		state := vm.stateOf(v.Class)
		old := state.links
		state.links, state.replaced, vm.agents.replaced[v.Class] = newLinks(v), append(state.replaced, old), struct{}{}
		state.links.installer = t.ID
		for i := range old.bodies { // a native stays bound
			if b := old.bodies[i].Load(); b != nil && old.version.Methods()[i].Flags&v.Methods()[i].Flags&classfile.Native != 0 {
				state.links.bodies[i].Store(b)
			}
		}
		if vm.compiler != nil {
			vm.compiler.Redefined(v.Class)
		}
	}
	for _, f := range interpreted {
		*(*uint64)(unsafe.Add(f.fp, EntryOffset)) = uint64(f.Method.FrameEntry())
	}
	return nil
}

// allFrames yields the frames of every thread and continuation. The world must be stopped.
func (vm *VM) allFrames(yield func(Frame) bool) {
	for p := range vm.continuations.points.all {
		for f := range p.Frames {
			if !yield(f) {
				return
			}
		}
	}
	for _, t := range vm.Threads() {
		for f := range t.Walker.Frames() {
			if !yield(f) {
				return
			}
		}
	}
}

// expireReflection makes the library forget the members and annotations of the classes and their subclasses.
func (t *Thread) expireReflection(versions []*class.Version) {
	changed := classesOf(versions)
	l, count := t.leaf(), t.vm.known.class.LibraryField(library.ClassRedefinitions)
	for c := range t.vm.Classes.All() {
		for k := c; k != nil && l.Mirror(c) != object.Null; k = k.Super {
			if changed[k] {
				l.Set(l.Mirror(c), count, Int(l.Get(l.Mirror(c), count).Int()+1))
				break
			}
		}
	}
}

// changesAnInstruction reports whether a version edits a method that its callers run without calling it.
func changesAnInstruction(v *class.Version) bool {
	for i := range v.Methods() {
		m := &v.Methods()[i]
		if m.Edited && !m.Latest().Edited && intrinsic.Of(v.Name, m.Name, m.Descriptor).By&intrinsic.Instruction != 0 {
			return true
		}
	}
	return false
}

// retranslations returns a new version of the same file for each other class whose code has
// an instruction that the edits outdate, and adds what it charges for them.
func (vm *VM) retranslations(edits []*class.Version, charged *class.Footprint) (versions []*class.Version, _ error) {
	if !slices.ContainsFunc(edits, changesAnInstruction) {
		return nil, nil
	}
	edited := classesOf(edits)
	var charge class.Footprint
	for c := range vm.Classes.All() {
		if c.File == nil || edited[c] || !vm.stateOf(c).links.has(ir.InitObject, ir.SqrtD) {
			continue
		}
		v, err := c.NewVersion(c.File)
		if err != nil {
			return nil, err
		}
		v.Edited, v.Original = c.Current.Edited, c.Current.Original
		for i := range c.Methods {
			v.Methods()[i].Edited = c.Methods[i].Edited
		}
		versions, charge.Other = append(versions, v), charge.Other+class.Charge(c.File).Other
	}
	if area := vm.Metaspace.Charge(charge, true); area != "" {
		return nil, class.Errorf("OutOfMemoryError", "%s", area)
	}
	charged.Other += charge.Other
	return versions, nil
}

func classesOf(versions []*class.Version) map[*class.Class]bool {
	classes := map[*class.Class]bool{}
	for _, v := range versions {
		classes[v.Class] = true
	}
	return classes
}
