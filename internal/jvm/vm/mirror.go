package vm

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
)

// The bits of a Class object's traits, from which compiled code answers its questions.
const (
	ModifierTraits = ArrayTrait - 1
	ArrayTrait     = 1 << (iota + 15)
	PrimitiveTrait
	InterfaceTrait
	HiddenTrait
	CloneableTrait

	// From CloneShift up are the words of an instance, if copying them is all that clone does; or else 0.
	CloneShift     = iota + 15
	mostCloneWords = 1<<(31-CloneShift) - 1
)

// Clones reports whether Object.clone accepts the instances of a class.
func (l Leaf) Clones(c *class.Class) bool {
	return l.Read(l.Mirror(c), l.t.vm.known.classTraits.Offset, class.Int)&CloneableTrait != 0
}

func (vm *VM) traitsOf(c *class.Class) (traits Value) {
	cloneable := vm.Classes.Boot.Find("java/lang/Cloneable") // nil only for the first classes, which are not
	if c.IsArray() || cloneable != nil && c.IsSubtypeOf(cloneable) && c.Strength == object.Strong {
		traits = CloneableTrait
		if words := c.Size / object.WordSize; !c.IsArray() && !c.Finalizable && words <= mostCloneWords {
			traits |= Value(words) << CloneShift
		}
	}
	return traits | Value(c.Modifiers()) | Bool(c.IsArray())*ArrayTrait | Bool(c.IsPrimitive())*PrimitiveTrait |
		Bool(c.IsInterface())*InterfaceTrait | Bool(c.Hidden && !c.IsArray())*HiddenTrait
}

// Mirror returns the Class object of a class, which also keeps it loaded.
func (t *Thread) Mirror(c *class.Class) Handle { return t.handle(t.leaf().Mirror(c)) }

// FromMirror returns the class that a Class object stands for; nil for Null.
func (t *Thread) FromMirror(mirror Handle) *class.Class {
	if mirror == Null {
		return nil
	}
	return t.leaf().FromMirror(t.ref(mirror))
}

// ClassName is Class.getName, which the Class object keeps.
func (t *Thread) ClassName(c *class.Class) (name Handle, err error) {
	mirror := t.Mirror(c)
	if name = t.Field(mirror, library.ClassName).Handle(); name == Null {
		if name, err = t.Intern(c.JavaName()); err == nil {
			t.SetField(mirror, library.ClassName, name.Value())
		}
	}
	return name, err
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
	t.Set(mirror, k.classTraits, t.vm.traitsOf(c))
	if c.Super != nil && !c.IsInterface() {
		t.Set(mirror, k.classSuper, Int(int32(c.Super.ID)))
	}
	t.Set(mirror, k.classModule, t.Loading.ModuleObject(c.Module()).Value())
	t.Set(mirror, k.classLoader, t.Loading.LoaderObject(c.Loader).Value())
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
