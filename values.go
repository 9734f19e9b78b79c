package tenure

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var errMisfit = errors.New("the value does not fit the type")

const (
	// The distances from a Go value to a Java type. Below boxing, they count places in widening.
	boxing = 16
	misfit = 1 << 20
	// deepest bounds nested slices, and so refuses one that contains itself.
	deepest = 255
	// widening orders the numeric kinds.
	widening = "BSCIJFD"
)

// kindOf returns the primitive kind that a Go type stands for, or Reference.
func kindOf(k reflect.Kind) class.Kind {
	switch k {
	case reflect.Bool:
		return class.Boolean
	case reflect.Int8, reflect.Uint8:
		return class.Byte
	case reflect.Int16:
		return class.Short
	case reflect.Uint16:
		return class.Char
	case reflect.Int32, reflect.Int:
		return class.Int
	case reflect.Int64, reflect.Uint32, reflect.Uint64, reflect.Uint:
		return class.Long
	case reflect.Float32:
		return class.Float
	case reflect.Float64:
		return class.Double
	}
	return class.Reference
}

// primitive converts a Go number or bool, if it fits. An integer must keep its
// value, except that Go's byte is Java's.
func primitive(x reflect.Value, k class.Kind) (_ vm.Value, fits bool) {
	var n int64
	switch {
	case x.CanInt():
		n = x.Int()
	case x.Kind() == reflect.Uint8 && k == class.Byte:
		n = int64(int8(x.Uint()))
	case x.CanUint() && x.Uint() <= math.MaxInt64:
		n = int64(x.Uint())
	case x.CanFloat() && k == class.Float:
		f := float32(x.Float())
		return vm.Float(f), math.IsInf(float64(f), 0) == math.IsInf(x.Float(), 0)
	case x.CanFloat():
		return vm.Double(x.Float()), k == class.Double
	default:
		return vm.Bool(x.Kind() == reflect.Bool && x.Bool()), x.Kind() == reflect.Bool && k == class.Boolean
	}
	switch k {
	case class.Boolean:
		return 0, false
	case class.Float:
		return vm.Float(float32(n)), true
	case class.Double:
		return vm.Double(float64(n)), true
	}
	return vm.Long(n), vm.Long(n).Narrow(k) == vm.Long(n)
}

// boxKind returns the kind in whose wrapper a number or bool can be passed as a
// reference type, or Reference.
func boxKind(t *vm.Thread, x reflect.Value, to *class.Class) class.Kind {
	own := kindOf(x.Kind())
	for _, k := range []byte(string(own) + "JZBSCIFD") {
		wrapper := t.VM().Wrapper(class.Kind(k))
		if _, fits := primitive(x, class.Kind(k)); fits && wrapper.IsSubtypeOf(to) {
			return class.Kind(k)
		}
	}
	return class.Reference
}

// componentFor returns the component type of the array that a slice becomes.
func componentFor(t *vm.Thread, slice reflect.Type, to *class.Class) (*class.Class, error) {
	switch k := kindOf(slice.Elem().Kind()); {
	case to.IsArray():
		return to.Component, nil
	case k != class.Reference:
		return t.VM().Primitive(k), nil
	case slice.Elem().Kind() == reflect.String:
		return t.Loading.BootClass("java/lang/String")
	}
	return t.VM().ObjectClass(), nil
}

// distance says how well a Go value suits a Java type. It allocates no object.
func distance(t *vm.Thread, arg any, to *class.Class, depth int) (int, error) {
	x := reflect.ValueOf(arg)
	own := kindOf(x.Kind())
	if to.IsPrimitive() {
		if _, fits := primitive(x, to.Kind); !fits {
			return misfit, nil
		}
		steps := strings.IndexByte(widening, byte(to.Kind)) - strings.IndexByte(widening, byte(own))
		if steps < 0 {
			steps = len(widening) - steps
		}
		return steps, nil
	}
	fits := arg == nil
	switch o, isObject := arg.(*Object); {
	case isObject && o == nil:
		fits = true
	case isObject:
		defer t.Release(t.Mark())
		h, err := o.handle(t)
		if err != nil {
			return 0, err
		}
		fits = t.IsInstance(h, to)
	case own != class.Reference:
		if k := boxKind(t, x, to); k != class.Reference {
			d, err := distance(t, arg, t.VM().Primitive(k), depth)
			return boxing + d, err
		}
	case x.Kind() == reflect.String:
		fits = t.VM().Classes.Boot.Find("java/lang/String").IsSubtypeOf(to)
	case x.Kind() == reflect.Slice && depth < deepest, x.Kind() == reflect.Map:
		if c, err := collectionFor(t, x.Kind(), to); c != nil || err != nil {
			return boxing + 1, err // converting checks the elements
		} else if x.Kind() == reflect.Slice {
			if d, err := sliceDistance(t, x, to, depth); d < misfit || err != nil {
				return d, err
			}
		}
	}
	if fits {
		return 0, nil
	} else if _, isObject := arg.(*Object); !isObject && mayImplement(x, to) {
		if _, err := bind(vm.State[implementations](t.VM()).vm, x.Type(), to); err == nil {
			return 0, nil
		}
	}
	return misfit, nil
}

func sliceDistance(t *vm.Thread, x reflect.Value, to *class.Class, depth int) (int, error) {
	component, err := componentFor(t, x.Type(), to)
	if err != nil {
		return 0, err
	}
	array, err := t.Loading.ArrayOf(component)
	if err != nil || !array.IsSubtypeOf(to) {
		return misfit, err
	}
	// The element type speaks for an empty slice.
	farthest, err := distance(t, reflect.Zero(x.Type().Elem()).Interface(), component, depth+1)
	if x.Type().Elem().Kind() == reflect.Interface {
		farthest = 0
	}
	for i := 0; i < x.Len() && err == nil && farthest < misfit && !sameLayout(x, component.Kind); i++ {
		var d int
		d, err = distance(t, x.Index(i).Interface(), component, depth+1)
		farthest = max(farthest, d)
	}
	if !to.IsArray() && farthest < misfit {
		return boxing, err // any overload for an array is nearer
	}
	return farthest, err
}

// sameLayout reports whether a slice's memory is that of an array of the kind.
func sameLayout(slice reflect.Value, k class.Kind) bool {
	element := slice.Type().Elem()
	return k != class.Reference && kindOf(element.Kind()) == k && element.Size() == k.Size() &&
		element.Kind() != reflect.Uint64 && element.Kind() != reflect.Uint
}

// toJava converts a Go value, or fails with errMisfit.
func toJava(t *vm.Thread, arg any, to *class.Class, depth int) (vm.Value, error) {
	x := reflect.ValueOf(arg)
	if to.IsPrimitive() {
		if value, fits := primitive(x, to.Kind); fits {
			return value, nil
		}
		return 0, errMisfit
	}
	var h vm.Handle
	err := errMisfit
	switch o, isObject := arg.(*Object); {
	case arg == nil, isObject && o == nil:
		return vm.Null.Value(), nil
	case isObject:
		h, err = o.handle(t)
	case x.Kind() == reflect.String:
		h, err = newString(t, x.String())
	case (x.Kind() == reflect.Slice || x.Kind() == reflect.Map) && depth < deepest:
		if c, failure := collectionFor(t, x.Kind(), to); failure != nil {
			return 0, failure
		} else if c != nil {
			h, err = newCollection(t, x, c, depth)
		} else if x.Kind() == reflect.Slice {
			h, err = newArray(t, x, to, depth)
		}
	case kindOf(x.Kind()) != class.Reference:
		if k := boxKind(t, x, to); k != class.Reference {
			value, _ := primitive(x, k)
			h, err = t.Box(k, value)
		}
	}
	if err == nil && !t.IsInstance(h, to) {
		err = errMisfit
	}
	if _, isObject := arg.(*Object); err == errMisfit && !isObject && mayImplement(x, to) {
		h, err = implement(t, x, to)
	}
	return h.Value(), err
}

func newString(t *vm.Thread, s string) (vm.Handle, error) {
	return t.NewString(strings.ToValidUTF8(s, "\uFFFD"))
}

func newArray(t *vm.Thread, x reflect.Value, to *class.Class, depth int) (vm.Handle, error) {
	component, err := componentFor(t, x.Type(), to)
	if err != nil {
		return vm.Null, err
	}
	array, err := t.NewArray(component, x.Len())
	if err != nil || x.Len() == 0 {
		return array, err
	}
	if k := component.Kind; sameLayout(x, k) {
		size := x.Len() * int(k.Size())
		t.WithLeaf(func(l vm.Leaf) {
			copy(unsafe.Slice((*byte)(l.Addr(l.Ref(array), vm.ElementOffset(k, 0))), size), unsafe.Slice((*byte)(x.UnsafePointer()), size))
		})
		return array, nil
	}
	for i := range x.Len() {
		mark := t.Mark()
		element, err := toJava(t, x.Index(i).Interface(), component, depth+1)
		if err != nil {
			return vm.Null, err
		}
		t.SetElement(array, i, element)
		t.Release(mark)
	}
	return array, nil
}

// toGo converts a Java value. It allocates nothing in Java's heap.
func (v *VM) toGo(t *vm.Thread, k class.Kind, value vm.Value) any {
	switch k {
	case class.Void:
		return nil
	case class.Boolean:
		return value.Bool()
	case class.Byte:
		return int8(value)
	case class.Char:
		return uint16(value)
	case class.Short:
		return int16(value)
	case class.Int:
		return value.Int()
	case class.Long:
		return value.Long()
	case class.Float:
		return value.Float()
	case class.Double:
		return value.Double()
	}
	h := value.Handle()
	if !holdsReferences(t, h) {
		return v.objectToGo(t, h)
	}
	elements := make([]any, t.Length(h))
	for i := range elements {
		mark := t.Mark()
		elements[i] = v.objectToGo(t, t.Element(h, i).Handle())
		t.Release(mark)
	}
	return elements
}

func holdsReferences(t *vm.Thread, h vm.Handle) bool {
	return h != vm.Null && t.ClassOf(h).IsArray() && !t.ClassOf(h).Component.IsPrimitive()
}

// objectToGo leaves an array of references as an Object, since it may contain itself.
func (v *VM) objectToGo(t *vm.Thread, h vm.Handle) any {
	if h == vm.Null {
		return nil
	}
	switch t.ClassOf(h).Name {
	case "java/lang/String":
		return t.GoString(h)
	case "[Z":
		return vm.CopyOut[bool](t, h)
	case "[B":
		return vm.CopyOut[byte](t, h)
	case "[C":
		return vm.CopyOut[uint16](t, h)
	case "[S":
		return vm.CopyOut[int16](t, h)
	case "[I":
		return vm.CopyOut[int32](t, h)
	case "[J":
		return vm.CopyOut[int64](t, h)
	case "[F":
		return vm.CopyOut[float32](t, h)
	case "[D":
		return vm.CopyOut[float64](t, h)
	}
	if k, value := t.Unbox(h); k != class.Reference {
		return v.toGo(t, k, value)
	}
	return v.hold(t, h)
}
