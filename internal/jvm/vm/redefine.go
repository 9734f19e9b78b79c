package vm

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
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

// links are the VM's own part of a version.
type links struct {
	version   *class.Version
	resolved  atomic.Pointer[[]atomic.Pointer[resolution]]
	bodies    []atomic.Pointer[body] // by method, each set at its first call
	callSites sync.Map               // callSite → *resolution
	constants []int32                // its places among the class's; guarded by VM.constantsMu
}

func newLinks(v *class.Version) *links {
	return &links{version: v, bodies: make([]atomic.Pointer[body], len(v.Methods()))}
}

func (vm *VM) linksOf(v *class.Version) *links {
	state := vm.stateOf(v.Class)
	if state.links.version == v {
		return state.links
	}
	if i := slices.IndexFunc(state.replaced, func(l *links) bool { return l.version == v }); i >= 0 {
		return state.replaced[i]
	}
	return newLinks(v) // reflection was reading it when it was dropped
}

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
func (ld *Loading) Redefine(all []Redefinition) (err error) {
	t := ld.t
	if slices.ContainsFunc(all, func(r Redefinition) bool { return !IsModifiable(r.Class) }) {
		return &Exception{Class: "java/lang/instrument/UnmodifiableClassException"}
	}
	var versions []*class.Version
	var charged class.Footprint
	defer func() { t.vm.Metaspace.Refund(charged) }()
	for _, r := range all {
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
		outdated := slices.ContainsFunc(versions, changesAnInstruction)
		if err = t.install(versions); err != nil {
			return
		}
		charged = class.Footprint{} // the classes have taken it over
		if t.expireReflection(versions); outdated {
			err = t.retranslate()
		}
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
	changed := map[*class.Class]bool{}
	for _, v := range versions {
		changed[v.Class] = true
	}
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

// retranslate gives each class whose code has such an instruction a new version of the same file.
func (t *Thread) retranslate() error {
	var versions []*class.Version
	var charged class.Footprint
	for c := range t.vm.Classes.All() {
		if c.File == nil || !t.vm.stateOf(c).links.has(ir.InitObject, ir.SqrtD) {
			continue
		}
		v, err := c.NewVersion(c.File)
		if err != nil {
			return err
		}
		v.Edited, v.Original = c.Current.Edited, c.Current.Original
		for i := range c.Methods {
			v.Methods()[i].Edited = c.Methods[i].Edited
		}
		versions, charged.Other = append(versions, v), charged.Other+class.Charge(c.File).Other
	}
	if area := t.vm.Metaspace.Charge(charged, true); area != "" {
		return class.Errorf("OutOfMemoryError", "%s", area)
	}
	err := t.install(versions)
	if err != nil {
		t.vm.Metaspace.Refund(charged)
	}
	return err
}

// codes yields the register code of the methods that have run.
func (l *links) codes(yield func(*ir.Code) bool) {
	for i := range l.bodies {
		if b := l.bodies[i].Load(); b != nil && b.code.Load() != nil && !yield(b.code.Load()) {
			return
		}
	}
}

func (l *links) has(ops ...ir.Op) bool {
	for code := range l.codes {
		if slices.ContainsFunc(code.Instrs, func(i ir.Instr) bool { return slices.Contains(ops, i.Op) }) {
			return true
		}
	}
	return false
}

// dropUnusedVersions needs the world stopped.
func (t *Thread) dropUnusedVersions() {
	vm := t.vm
	running, entering := map[*class.Version]bool{}, map[*class.Class]bool{}
	for _, other := range vm.Threads() {
		for p := range other.stack.positions() {
			if p.Machine == 0 && p.PC == vm.stubs.enter { // it may be preparing the code of any version
				entering[vm.frameAt(p).Method.Class] = true
			}
		}
	}
	for f := range vm.allFrames {
		running[f.Method.Version] = true
	}
	for _, c := range slices.SortedFunc(maps.Keys(vm.agents.replaced), func(a, b *class.Class) int { return cmp.Compare(a.ID, b.ID) }) {
		state := vm.stateOf(c)
		state.replaced = slices.DeleteFunc(state.replaced, func(l *links) bool {
			unused := !running[l.version] && !entering[c]
			if unused {
				t.drop(l, state)
			}
			return unused
		})
		if len(state.replaced) == 0 {
			delete(vm.agents.replaced, c)
		}
	}
}

func (t *Thread) drop(old *links, state *classState) {
	vm, l := t.vm, t.leaf()
	if vm.compiler != nil {
		vm.compiler.Dropping(old.version)
	}
	var blocks []class.Address
	for code := range old.codes {
		blocks = append(blocks, code.Start)
	}
	vm.Metaspace.Refund(vm.Classes.Drop(old.version, blocks))
	constants := l.Load(l.Mirror(old.version.Class), vm.known.offsets.Constants)
	for _, index := range old.constants {
		l.Store(constants, ElementOffset(class.Reference, int(index)), object.Null)
		state.spare = append(state.spare, int(index))
	}
}
