//go:build linux || (windows && amd64)

package jni

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/cabi"
)

// What C asks for as it releases an array's elements.
const (
	commitOnly = 1 // write them back, and keep them
	abandon    = 2 // free them unwritten
)

// array returns an array whose component passes a test.
func (e *env) array(word uint64, fits func(class.Kind) bool) vm.Handle {
	h := e.needed(word, "array")
	if c := e.t.ClassOf(h); !c.IsArray() || !fits(c.Component.Kind) {
		misuse("the array is a %s", c.TypeName())
	}
	return h
}

func isReference(k class.Kind) bool { return k == class.Reference }

// primitives lets C read an array as one of another type, as HotSpot does, but not past its end.
func (e *env) primitives(word uint64) vm.Handle {
	return e.array(word, func(k class.Kind) bool { return !isReference(k) })
}

// withBytes gives use the elements of a primitive array, in place.
func (e *env) withBytes(array vm.Handle, use func([]byte)) {
	e.t.WithLeaf(func(l vm.Leaf) {
		r := l.Ref(array)
		use(unsafe.Slice((*byte)(l.Addr(r, object.ElementsOffset)), uintptr(l.Length(r))*l.ClassOf(r).Component.Kind.Size()))
	})
}

func getArrayLength(e *env, f *cabi.Frame) (uint64, error) {
	return uint64(e.t.Length(e.array(f.Int[1], func(class.Kind) bool { return true }))), nil
}

func newArray(k class.Kind) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		return e.made(e.t.NewArray(e.t.VM().Primitive(k), int(int32(f.Int[1]))))
	}
}

func newObjectArray(e *env, f *cabi.Frame) (uint64, error) {
	component, initial := e.class(f.Int[2]), e.object(f.Int[3])
	if component.IsPrimitive() || initial != vm.Null && !e.t.IsInstance(initial, component) {
		misuse("an array of %s cannot hold that object", component.TypeName())
	}
	if err := e.initializeClass(component.Element()); err != nil {
		return 0, err
	}
	array, err := e.t.NewArray(component, int(int32(f.Int[1])))
	if err == nil && initial != vm.Null {
		for i := range e.t.Length(array) {
			e.t.SetElement(array, i, initial.Value())
		}
	}
	return e.made(array, err)
}

func (e *env) element(f *cabi.Frame) (array vm.Handle, index int, _ error) {
	array, index = e.array(f.Int[1], isReference), int(int32(f.Int[2]))
	if n := e.t.Length(array); index < 0 || index >= n {
		return array, 0, class.Errorf("ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %d", index, n)
	}
	return array, index, nil
}

func getObjectArrayElement(e *env, f *cabi.Frame) (uint64, error) {
	array, index, err := e.element(f)
	if err != nil {
		return 0, err
	}
	return e.local(e.t.Element(array, index).Handle()), nil
}

func setObjectArrayElement(e *env, f *cabi.Frame) (uint64, error) {
	array, index, err := e.element(f)
	if err != nil {
		return 0, err
	}
	value, component := e.object(f.Int[3]), e.t.ClassOf(array).Component
	if value != vm.Null && !e.t.IsInstance(value, component) {
		element := component.Element().TypeName()
		return 0, class.Errorf("ArrayStoreException", "type mismatch: can not store %s to %s[%d]%s",
			e.t.ClassOf(value).JavaName(), element, index, component.TypeName()[len(element):])
	}
	e.t.SetElement(array, index, value.Value())
	return 0, nil
}

func getElements(class.Kind) implementation {
	return func(e *env, f *cabi.Frame) (address uint64, err error) {
		e.withBytes(e.primitives(f.Int[1]), func(elements []byte) {
			if address, err = allocate(len(elements)); err == nil {
				copy(cabi.Slice[byte](address, len(elements)), elements)
				tellCopy(f.Int[2], len(elements) > 0)
			}
		})
		return address, err
	}
}

func releaseElements(class.Kind) implementation {
	return func(e *env, f *cabi.Frame) (uint64, error) {
		address, mode := f.Int[2], int32(f.Int[3])
		if mode != abandon {
			e.withBytes(e.primitives(f.Int[1]), func(elements []byte) { copy(elements, cabi.Slice[byte](address, len(elements))) })
		}
		if mode != commitOnly {
			cabi.Free(address)
		}
		return 0, nil
	}
}

func copyRegion(toJava bool) func(class.Kind) implementation {
	return func(k class.Kind) implementation {
		return func(e *env, f *cabi.Frame) (_ uint64, err error) {
			array, start, n, size := e.primitives(f.Int[1]), int(int32(f.Int[2])), int(int32(f.Int[3])), int(k.Size())
			e.withBytes(array, func(elements []byte) {
				switch length := min(len(elements)/size, e.t.Length(array)); {
				case n < 0:
					err = class.Errorf("ArrayIndexOutOfBoundsException", "Length %d is negative", n)
				case start < 0 || start+n > length:
					err = class.Errorf("ArrayIndexOutOfBoundsException", "Array region %d..%d out of bounds for length %d", start, start+n, length)
				case toJava:
					copy(elements[start*size:], cabi.Slice[byte](f.Int[4], n*size))
				default:
					copy(cabi.Slice[byte](f.Int[4], n*size), elements[start*size:])
				}
			})
			return 0, err
		}
	}
}
