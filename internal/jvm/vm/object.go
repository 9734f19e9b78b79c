package vm

import (
	"fmt"
	"math"
	"slices"

	"github.com/tenure/tenure/internal/gc/core"

	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

const maxArrayLength = math.MaxInt32 - 2

func (t *Thread) leaf() Leaf { return Leaf{t} }

func (t *Thread) allocate(c *class.Class, length int32) (Handle, error) {
	if t.watch.ctx != nil {
		if err := t.charge(c, length); err != nil {
			return Null, err
		}
	}
	r, err := t.stack.Mutator.Alloc(c.ID, length)
	if err != nil && t.outlastCulprit() {
		r, err = t.stack.Mutator.Alloc(c.ID, length)
	}
	t.hurry()
	if err == core.ErrOverheadLimit {
		return Null, t.outOfMemory(OverheadLimit)
	} else if err != nil {
		return Null, t.outOfMemory(heapSpace)
	}
	return t.handle(r), nil
}

// New initialises a class and allocates an instance, running no constructor.
func (t *Thread) New(c *class.Class) (Handle, error) {
	if c.Flags.Has(classfile.Abstract | classfile.Interface) {
		return Null, class.Errorf("InstantiationException", "%s", c.JavaName())
	}
	if c == t.vm.known.class {
		return Null, class.Errorf("IllegalAccessException", "%s", c.JavaName())
	}
	if err := t.Linking.Initialize(c); err != nil {
		return Null, err
	}
	return t.allocate(c, 0)
}

// NewArray allocates an array of a component type.
func (t *Thread) NewArray(component *class.Class, length int) (Handle, error) {
	c, err := t.Loading.ArrayOf(component)
	switch {
	case err != nil:
		return Null, err
	case length < 0:
		return Null, NegativeArraySize(length)
	case length > maxArrayLength:
		return Null, t.outOfMemory(arraySize)
	}
	return t.allocate(c, int32(length))
}

// NewMultiArray allocates an array of type c, and arrays within it, as the
// multianewarray bytecode does.
func (t *Thread) NewMultiArray(c *class.Class, lengths []int32) (Handle, error) {
	if i := slices.IndexFunc(lengths, func(n int32) bool { return n < 0 }); i >= 0 {
		return Null, NegativeArraySize(int(lengths[i]))
	}
	if len(lengths) == 1 {
		return t.NewArray(c.Component, int(lengths[0]))
	}
	return t.BuildArray(c.Component, int(lengths[0]), func(int) (Handle, error) {
		return t.NewMultiArray(c.Component, lengths[1:])
	})
}

// BuildArray allocates an array of references and fills it. The handles that
// element makes last only for that call.
func (t *Thread) BuildArray(component *class.Class, length int, element func(i int) (Handle, error)) (Handle, error) {
	array, err := t.NewArray(component, length)
	for i := 0; err == nil && i < length; i++ {
		mark := t.Mark()
		var e Handle
		if e, err = element(i); err == nil {
			t.SetElement(array, i, e.Value())
		}
		t.Release(mark)
	}
	return array, err
}

// NewPrimitives allocates an array of a kind that holds a copy of elements,
// whose Go type must have the same size.
func NewPrimitives[T Primitive](t *Thread, k class.Kind, elements []T) (Handle, error) {
	array, err := t.NewArray(t.vm.Primitive(k), len(elements))
	if err == nil {
		copy(Elements[T](t.leaf(), t.ref(array)), elements)
	}
	return array, err
}

// CopyOut returns a copy of a primitive array's elements.
func CopyOut[T Primitive](t *Thread, array Handle) []T {
	return slices.Clone(Elements[T](t.leaf(), t.ref(array)))
}

// Clone returns a shallow copy of an object or array.
func (t *Thread) Clone(h Handle) (Handle, error) {
	c, length := t.ClassOf(h), 0
	if c.IsArray() {
		length = t.Length(h)
	}
	dup, err := t.allocate(c, int32(length))
	if err != nil {
		return Null, err
	}
	t.stack.Mutator.CopyObject(t.ref(dup), t.ref(h))
	if c.Finalizable {
		err = t.RegisterFinalizer(dup)
	}
	return dup, err
}

// ClassOf returns the class of an object.
func (t *Thread) ClassOf(h Handle) *class.Class { return t.leaf().ClassOf(t.ref(h)) }

// IsInstance reports whether h is an object, and of a subtype of c.
func (t *Thread) IsInstance(h Handle, c *class.Class) bool {
	return h != Null && t.ClassOf(h).IsSubtypeOf(c)
}

// IdentityHash returns an object's hash, giving it one at first use.
func (t *Thread) IdentityHash(h Handle) int32 { return t.leaf().IdentityHash(t.ref(h)) }

// Length returns the length of an array.
func (t *Thread) Length(array Handle) int { return int(t.leaf().Length(t.ref(array))) }

// Element reads an array; the index must be in range.
func (t *Thread) Element(array Handle, index int) Value {
	k := t.ClassOf(array).Component.Kind
	return t.wrap(k, t.leaf().Read(t.ref(array), ElementOffset(k, index), k))
}

// SetElement writes an array; the index must be in range, and the value fit.
func (t *Thread) SetElement(array Handle, index int, v Value) {
	k := t.ClassOf(array).Component.Kind
	t.leaf().Write(t.ref(array), ElementOffset(k, index), k, t.unwrap(k, v))
}

// Get reads a field of h, which a static field ignores.
func (t *Thread) Get(h Handle, f *class.Field) Value {
	return t.wrap(f.Kind, t.leaf().Get(t.ref(h), f))
}

// Set writes a field of h, which a static field ignores.
func (t *Thread) Set(h Handle, f *class.Field, v Value) {
	t.leaf().Set(t.ref(h), f, t.unwrap(f.Kind, v))
}

// Field reads a field that the JDK declares for h.
func (t *Thread) Field(h Handle, f *library.Field) Value {
	return t.Get(h, t.fieldOf(h, f))
}

// SetField writes a field that the JDK declares for h.
func (t *Thread) SetField(h Handle, f *library.Field, v Value) {
	t.Set(h, t.fieldOf(h, f), v)
}

// fieldOf makes it a [Fault] to use an optional field unasked, or one of another class.
func (t *Thread) fieldOf(h Handle, f *library.Field) *class.Field {
	field := t.ClassOf(h).LibraryField(f)
	if field == nil {
		panic(fmt.Sprintf("this JDK's %s has no field %s", t.ClassOf(h).JavaName(), f.Name))
	}
	return field
}

// SetFieldIfDeclared writes a field that only some versions of the JDK have.
func (t *Thread) SetFieldIfDeclared(h Handle, f *library.Field, v Value) {
	if field := t.ClassOf(h).LibraryField(f); field != nil {
		t.Set(h, field, v)
	}
}

var boxNames = [...]string{"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"}

// Wrapper returns the class that boxes a primitive kind other than void.
func (vm *VM) Wrapper(k class.Kind) *class.Class { return vm.known.boxes[kindIndex(k)] }

// Box returns a new wrapper object for a primitive value. A reference stays
// as it is, and void gives null.
func (t *Thread) Box(k class.Kind, v Value) (Handle, error) {
	switch k {
	case class.Reference:
		return v.Handle(), nil
	case class.Void:
		return Null, nil
	}
	box, err := t.New(t.vm.Wrapper(k))
	if err == nil {
		t.SetField(box, library.BoxValue, v)
	}
	return box, err
}

// Unbox returns the value in a wrapper object; for any other, the kind is Reference.
func (t *Thread) Unbox(h Handle) (class.Kind, Value) {
	if h != Null {
		if i := slices.Index(t.vm.known.boxes[:], t.ClassOf(h)); i >= 0 {
			return class.Kind(class.PrimitiveKinds[i]), t.Field(h, library.BoxValue)
		}
	}
	return class.Reference, h.Value()
}

// Collect runs a full collection.
func (t *Thread) Collect(cause world.Cause) {
	if len(t.vm.agents.replaced) > 0 {
		t.StopOthers(t.dropUnusedVersions)
	}
	t.stack.Mutator.Collect(cause)
}

// PinObjects is [core.Mutator.Pin].
func (t *Thread) PinObjects() (unpin func()) { return t.stack.Mutator.Pin() }
