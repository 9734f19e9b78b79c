package vm

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// Mirror returns the Class object of a class, which also keeps it loaded.
func (t *Thread) Mirror(c *class.Class) Handle { return t.handle(t.leaf().Mirror(c)) }

// FromMirror returns the class that a Class object stands for; nil for Null.
func (t *Thread) FromMirror(mirror Handle) *class.Class {
	if mirror == Null {
		return nil
	}
	return t.leaf().FromMirror(t.ref(mirror))
}

// Mirrors makes a Class[].
func (t *Thread) Mirrors(classes []*class.Class) (Handle, error) {
	return t.BuildArray(t.vm.known.class, len(classes), func(i int) (Handle, error) { return t.Mirror(classes[i]), nil })
}

// newMirror makes the Class object of a new class, with room for its statics.
// The few classes that load before java.lang.Class get theirs afterwards.
func (t *Thread) newMirror(c *class.Class, domain, data Handle) (Handle, error) {
	k := &t.vm.known
	if k.class == nil {
		return Null, nil
	}
	mirror, err := t.allocate(k.class, int32(c.StaticBytes))
	if err != nil {
		return Null, err
	}
	defer t.Release(t.Mark())
	t.Set(mirror, k.classStaticRefs, Int(c.StaticRefs))
	t.Set(mirror, k.classID, Int(int32(c.ID)))
	t.Set(mirror, k.classModule, t.ModuleObject(c.Module()).Value())
	t.Set(mirror, k.classLoader, t.LoaderObject(c.Loader).Value())
	if c.IsArray() {
		t.SetField(mirror, library.ClassComponent, t.Mirror(c.Component).Value())
	}
	if data != Null {
		t.SetField(mirror, library.ClassData, data.Value())
	}
	if domain != Null {
		t.SetField(mirror, library.ClassDomain, domain.Value())
		t.SetFieldIfDeclared(mirror, library.ClassProtectionDomain, domain.Value())
	}
	if k.classModifiers != nil {
		t.Set(mirror, k.classModifiers, Int(int32(c.Modifiers())))
		t.SetFieldIfDeclared(mirror, library.ClassPrimitive, Bool(c.IsPrimitive()))
	}
	t.vm.Heap.SetOwner(c.ID, t.ref(mirror))
	return mirror, nil
}

// addConstant stores an object among a class's constants, and returns its index.
func (t *Thread) addConstant(c *class.Class, object Handle) (int, error) {
	defer t.Release(t.Mark())
	for larger := Null; ; {
		index, needed := t.tryAddConstant(c, object, larger)
		if needed == 0 {
			return index, nil
		}
		var err error
		if larger, err = t.NewArray(t.vm.known.object, needed); err != nil {
			return 0, err
		}
	}
}

// tryAddConstant moves the constants to larger if they are full. If that is
// not large enough either, it returns the length that is needed.
func (t *Thread) tryAddConstant(c *class.Class, obj, larger Handle) (index, needed int) {
	t.vm.constantsMu.Lock()
	defer t.vm.constantsMu.Unlock()
	l, state, offset := t.leaf(), stateOf(c), t.vm.known.offsets.Constants
	index = state.constants
	constants := l.Load(l.Mirror(c), offset)
	if index == 0 || index == int(l.Length(constants)) {
		if larger == Null || t.Length(larger) <= index {
			return 0, max(4, 2*index)
		}
		if index > 0 {
			l.CopyRange(t.ref(larger), object.ElementsOffset, constants, object.ElementsOffset, index)
		}
		constants = t.ref(larger)
		l.Store(l.Mirror(c), offset, constants)
	}
	l.Store(constants, ElementOffset(class.Reference, index), t.ref(obj))
	state.constants++
	return index, 0
}

// ConstantAt returns the object at an index among a class's constants.
func (t *Thread) ConstantAt(c *class.Class, index int) Handle {
	l := t.leaf()
	return t.handle(l.Load(l.Load(l.Mirror(c), t.vm.known.offsets.Constants), ElementOffset(class.Reference, index)))
}
