package lang

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func arraycopy(l native.Leaf, src object.Ref, from int32, dst object.Ref, to, n int32) error {
	if src == object.Null || dst == object.Null {
		return vm.NullPointer()
	}
	srcClass, dstClass := l.ClassOf(src), l.ClassOf(dst)
	have, want := srcClass.Component, dstClass.Component
	switch {
	case have == nil:
		return storeError("source type %s is not an array", srcClass.JavaName())
	case want == nil:
		return storeError("destination type %s is not an array", dstClass.JavaName())
	case have.Kind != want.Kind:
		return storeError("type mismatch: can not copy %s[] into %s[]", elementName(have), elementName(want))
	case from|to|n < 0 || n > l.Length(src)-from || n > l.Length(dst)-to:
		return rangeError(elementName(have), from, l.Length(src), to, l.Length(dst), n)
	}
	srcOffset, dstOffset := vm.ElementOffset(have.Kind, int(from)), vm.ElementOffset(have.Kind, int(to))
	if have.IsPrimitive() {
		size := uintptr(n) * have.Kind.Size()
		copy(unsafe.Slice((*byte)(l.Addr(dst, dstOffset)), size), unsafe.Slice((*byte)(l.Addr(src, srcOffset)), size))
		return nil
	}
	space := l.VM().Classes.Space
	if have == want || space.CheckSubtype(have, want) {
		l.CopyRange(dst, dstOffset, src, srcOffset, int(n))
		return nil
	}
	// Each element is read once, since another thread may replace it after the check.
	var fitting *class.Class
	for i := range uintptr(n) {
		e := l.Load(src, srcOffset+i*object.RefSize)
		if e != object.Null && l.ClassOf(e) != fitting {
			if fitting = l.ClassOf(e); !space.CheckSubtype(fitting, want) {
				return elementError(have, want)
			}
		}
		l.Store(dst, dstOffset+i*object.RefSize, e)
	}
	return nil
}

func elementError(have, want *class.Class) error {
	if want.IsSubtypeOf(have) {
		return storeError("element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s",
			have.JavaName(), want.JavaName())
	}
	return storeError("type mismatch: can not copy %s[] into %s[]", have.JavaName(), want.JavaName())
}

func elementName(c *class.Class) string {
	if c.IsPrimitive() {
		return c.Name
	}
	return "object array"
}

func storeError(format string, args ...any) error {
	return class.Errorf("ArrayStoreException", "arraycopy: "+format, args...)
}

func rangeError(element string, from, srcLength, to, dstLength, n int32) error {
	const name = "ArrayIndexOutOfBoundsException"
	what, index, length := "last destination", int64(to)+int64(n), dstLength
	switch {
	case from < 0:
		what, index, length = "source", int64(from), srcLength
	case to < 0:
		what, index = "destination", int64(to)
	case n < 0:
		return class.Errorf(name, "arraycopy: length %d is negative", n)
	case n > srcLength-from:
		what, index, length = "last source", int64(from)+int64(n), srcLength
	}
	return class.Errorf(name, "arraycopy: %s index %d out of bounds for %s[%d]", what, index, element, length)
}
