// Package reflect holds the natives of java.lang.Class and of core reflection.
//
// Reflection objects are made field by field, without their constructors, from
// what the class file says. Annotations and signatures go to Java unparsed.
//
// Invariants:
//
//  1. The slot of a Field is its index in [class.Class.Fields], and that of a
//     Method or Constructor its index in [class.Class.Methods].
//  2. The names of members are interned: the library compares them by identity.
package reflect

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Sets are the natives of this package.
var Sets = []native.Set{
	classNatives, nestingNatives, memberNatives, executableNatives, fieldNatives, arrayNatives, poolNatives, callerNatives,
	native.Class("jdk/internal/reflect/NativeMethodAccessorImpl", invokeNative),
	native.Class("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", invokeNative),
	native.Class("jdk/internal/reflect/NativeConstructorAccessorImpl", newInstanceNative),
	native.Class("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", newInstanceNative),
}

const classClass = "java/lang/Class"

func illegalArgument(message string) error {
	return class.Errorf("IllegalArgumentException", "%s", message)
}

// A builder makes an object of the library and sets its fields. After the
// first error it does nothing.
type builder struct {
	t      *native.Thread
	object native.Handle
	err    error
}

func build(t *native.Thread, className string) *builder {
	b := &builder{t: t}
	var c *class.Class
	if c, b.err = t.Loading.BootClass(className); b.err == nil {
		b.object, b.err = t.New(c)
	}
	return b
}

func (b *builder) set(field *library.Field, v vm.Value) {
	if b.err == nil {
		b.t.SetField(b.object, field, v)
	}
}

func (b *builder) make(field *library.Field, value func() (native.Handle, error)) {
	if b.err == nil {
		var h native.Handle
		h, b.err = value()
		b.set(field, h.Value())
	}
}

func (b *builder) symbol(field *library.Field, text string) {
	b.make(field, func() (native.Handle, error) { return symbolOrNull(b.t, text) })
}

func (b *builder) bytes(field *library.Field, raw []byte) {
	b.make(field, func() (native.Handle, error) { return bytesOrNull(b.t, raw) })
}

func (b *builder) typeOf(field *library.Field, from *class.Class, descriptor string) {
	b.make(field, func() (native.Handle, error) { return typeMirror(b.t, from, descriptor) })
}

func symbolOrNull(t *native.Thread, text string) (native.Handle, error) {
	if text == "" {
		return native.Null, nil
	}
	return t.Intern(text)
}

func bytesOrNull(t *native.Thread, raw []byte) (native.Handle, error) {
	if raw == nil {
		return native.Null, nil
	}
	return vm.NewPrimitives(t, class.Byte, raw)
}

func typeMirror(t *native.Thread, from *class.Class, descriptor string) (native.Handle, error) {
	c, err := t.Loading.TypeOf(from, descriptor)
	if err != nil {
		return native.Null, err
	}
	return t.Mirror(c), nil
}

func poolMirror(t *native.Thread, from *class.Version, index uint16) (native.Handle, error) {
	c, err := t.Linking.ResolveClass(from, index)
	if err != nil {
		return native.Null, err
	}
	return t.Mirror(c), nil
}

// arrayOf makes an array of a class of the library, with an element for each item.
func arrayOf[T any](t *native.Thread, className string, items []T, element func(*native.Thread, T) (native.Handle, error)) (native.Handle, error) {
	c, err := t.Loading.BootClass(className)
	if err != nil {
		return native.Null, err
	}
	return t.BuildArray(c, len(items), func(i int) (native.Handle, error) { return element(t, items[i]) })
}
