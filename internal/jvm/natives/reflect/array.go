package reflect

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var arrayNatives = native.Class("java/lang/reflect/Array",
	native.TryLeaf1("getLength(Ljava/lang/Object;)I", func(l native.Leaf, array object.Ref) (int32, error) {
		if _, err := componentOf(l, array); err != nil {
			return 0, err
		}
		return l.Length(array), nil
	}),
	native.TryLeaf2("get(Ljava/lang/Object;I)Ljava/lang/Object;", tryGetElement).Or(native.Func2("", getElement)),
	native.TryLeafProc3("set(Ljava/lang/Object;ILjava/lang/Object;)V", trySetElement).Or(native.Proc3("", setElement)),
	native.Func2("newArray(Ljava/lang/Class;I)Ljava/lang/Object;", func(t *native.Thread, component native.Handle, length int32) (native.Handle, error) {
		return newArray(t, component, length)
	}),
	native.Func2("multiNewArray(Ljava/lang/Class;[I)Ljava/lang/Object;", func(t *native.Thread, element, lengths native.Handle) (native.Handle, error) {
		if lengths == native.Null {
			return native.Null, vm.NullPointer()
		}
		return newArray(t, element, vm.CopyOut[int32](t, lengths)...)
	}),
).With(
	accessors("Boolean", class.Boolean, vm.Value.Bool, vm.Bool),
	accessors("Byte", class.Byte, integral[int8], vm.Int[int8]),
	accessors("Char", class.Char, integral[uint16], vm.Int[uint16]),
	accessors("Short", class.Short, integral[int16], vm.Int[int16]),
	accessors("Int", class.Int, vm.Value.Int, vm.Int[int32]),
	accessors("Long", class.Long, vm.Value.Long, vm.Long),
	accessors("Float", class.Float, vm.Value.Float, vm.Float),
	accessors("Double", class.Double, vm.Value.Double, vm.Double),
)

func integral[T int8 | uint16 | int16](v vm.Value) T { return T(v) }

// accessors binds the get and the set method for a primitive kind.
func accessors[T native.Raw](name string, k class.Kind, read func(vm.Value) T, write func(T) vm.Value) []native.Method {
	const params = "(Ljava/lang/Object;I"
	return []native.Method{
		native.TryLeaf2("get"+name+params+")"+string(k), func(l native.Leaf, array object.Ref, index int32) (T, error) {
			held, err := primitiveAt(l, array, index)
			if err != nil {
				return read(0), err
			}
			v, err := widen(l.Read(array, vm.ElementOffset(held, int(index)), held), held, k)
			return read(v), err
		}),
		native.TryLeafProc3("set"+name+params+string(k)+")V", func(l native.Leaf, array object.Ref, index int32, value T) error {
			held, err := primitiveAt(l, array, index)
			if err != nil {
				return err
			}
			v, err := widen(write(value), k, held)
			if err == nil {
				l.Write(array, vm.ElementOffset(held, int(index)), held, v)
			}
			return err
		}),
	}
}

func componentOf(l native.Leaf, array object.Ref) (*class.Class, error) {
	if array == object.Null {
		return nil, vm.NullPointer()
	}
	if c := l.ClassOf(array); c.IsArray() {
		return c.Component, nil
	}
	return nil, illegalArgument("Argument is not an array")
}

func checkIndex(l native.Leaf, array object.Ref, index int32) error {
	if index < 0 || index >= l.Length(array) {
		return class.Errorf("ArrayIndexOutOfBoundsException", "")
	}
	return nil
}

func primitiveAt(l native.Leaf, array object.Ref, index int32) (class.Kind, error) {
	component, err := componentOf(l, array)
	if err != nil {
		return 0, err
	}
	if !component.IsPrimitive() {
		return 0, illegalArgument("Argument is not an array of primitive type")
	}
	return component.Kind, checkIndex(l, array, index)
}

func componentAt(l native.Leaf, array object.Ref, index int32) (*class.Class, error) {
	component, err := componentOf(l, array)
	if err == nil {
		err = checkIndex(l, array, index)
	}
	return component, err
}

func tryGetElement(l native.Leaf, array object.Ref, index int32) (object.Ref, error) {
	component, err := componentAt(l, array, index)
	if err != nil {
		return object.Null, err
	}
	k := component.Kind
	v := l.Read(array, vm.ElementOffset(k, int(index)), k)
	if k == class.Reference {
		return object.Ref(v), nil
	}
	wrapper, box := l.VM().Wrapper(k), object.Null
	if wrapper.IsInitialized() {
		if box = l.TryNew(wrapper, 0); box != object.Null {
			l.Set(box, wrapper.LibraryField(library.BoxValue), v)
		}
	}
	return native.UnlessNull(box)
}

// getElement follows tryGetElement, which has checked the arguments.
func getElement(t *native.Thread, array native.Handle, index int32) (native.Handle, error) {
	return t.Box(t.ClassOf(array).Component.Kind, t.Element(array, int(index)))
}

// trySetElement takes a value that needs no conversion.
func trySetElement(l native.Leaf, array object.Ref, index int32, value object.Ref) error {
	component, err := componentAt(l, array, index)
	if err != nil {
		return vm.ErrDeclined
	}
	k, v := component.Kind, vm.Value(value)
	switch {
	case k == class.Reference && (value == object.Null || l.ClassOf(value).IsSubtypeOf(component)):
	case k != class.Reference && value != object.Null && l.ClassOf(value) == l.VM().Wrapper(k):
		v = l.Get(value, l.ClassOf(value).LibraryField(library.BoxValue))
	default:
		return vm.ErrDeclined
	}
	l.Write(array, vm.ElementOffset(k, int(index)), k, v)
	return nil
}

func setElement(t *native.Thread, array native.Handle, index int32, value native.Handle) (err error) {
	var component *class.Class
	t.WithLeaf(func(l native.Leaf) { component, err = componentAt(l, l.Ref(array), index) })
	v := value.Value()
	switch {
	case component != nil && component.IsPrimitive() && value == native.Null: // whatever the index
		err = illegalArgument("")
	case err != nil:
	case component.IsPrimitive():
		v, err = unbox(t, value, component.Kind)
	case value != native.Null && !t.IsInstance(value, component):
		err = illegalArgument("array element type mismatch")
	}
	if err == nil {
		t.SetElement(array, int(index), v)
	}
	return err
}

func newArray(t *native.Thread, element native.Handle, lengths ...int32) (_ native.Handle, err error) {
	c := t.FromMirror(element)
	if c == nil {
		return native.Null, vm.NullPointer()
	}
	if i := slices.IndexFunc(lengths, func(n int32) bool { return n < 0 }); i >= 0 {
		return native.Null, class.Errorf("NegativeArraySizeException", "%d", lengths[i])
	}
	dimensions := len(c.Name) - len(strings.TrimLeft(c.Name, "[")) + len(lengths)
	if c.Kind == class.Void || len(lengths) == 0 || dimensions > classfile.MaxDimensions {
		return native.Null, illegalArgument("")
	}
	for range lengths {
		if c, err = t.Loading.ArrayOf(c); err != nil {
			return native.Null, err
		}
	}
	return t.NewMultiArray(c, lengths)
}
