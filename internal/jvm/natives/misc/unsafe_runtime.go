package misc

import (
	"time"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/lang"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var unsafeRuntime = native.Class(unsafeClass,
	native.Func3("objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J", namedOffset),
	native.Func2("objectFieldOffset0(Ljava/lang/reflect/Field;)J", func(t *native.Thread, _, field native.Handle) (int64, error) {
		return reflectedOffset(t, field, false)
	}),
	native.Func2("staticFieldOffset0(Ljava/lang/reflect/Field;)J", func(t *native.Thread, _, field native.Handle) (int64, error) {
		return reflectedOffset(t, field, true)
	}),
	native.Func2("staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;", func(t *native.Thread, _, field native.Handle) (native.Handle, error) {
		_, err := reflectedOffset(t, field, true)
		return t.Field(field, library.ReflectedClass).Handle(), err
	}),
	arrayFigure("arrayBaseOffset0(Ljava/lang/Class;)I", func(class.Kind) uintptr { return object.ElementsOffset }),
	arrayFigure("arrayIndexScale0(Ljava/lang/Class;)I", class.Kind.Size),
	native.Leaf2("shouldBeInitialized0(Ljava/lang/Class;)Z", func(l native.Leaf, _, mirror object.Ref) bool {
		return !l.FromMirror(mirror).IsInitialized()
	}),
	native.Proc2("ensureClassInitialized0(Ljava/lang/Class;)V", func(t *native.Thread, _, mirror native.Handle) error {
		return t.Linking.Initialize(t.FromMirror(mirror))
	}),
	native.Func2("allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", func(t *native.Thread, _, mirror native.Handle) (native.Handle, error) {
		if mirror == native.Null {
			return native.Null, vm.NullPointer()
		}
		return t.New(t.FromMirror(mirror))
	}),
	native.Func7("defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
		func(t *native.Thread, _, name, bytes native.Handle, offset, length int32, loader, domain native.Handle) (native.Handle, error) {
			return lang.DefineClass(t, loader, name, bytes, offset, length, domain, native.Null)
		}),
	native.Proc2("throwException(Ljava/lang/Throwable;)V", func(t *native.Thread, _, throwable native.Handle) error {
		if throwable == native.Null {
			return vm.NullPointer()
		}
		return t.Throw(throwable)
	}),
	native.Proc3("park(ZJ)V", func(t *native.Thread, _ native.Handle, absolute bool, when int64) error {
		switch {
		case absolute:
			return t.Park(time.Until(time.UnixMilli(when)))
		case when == 0:
			return t.Park(vm.Forever)
		}
		return t.Park(time.Duration(when))
	}),
	native.Proc2("unpark(Ljava/lang/Object;)V", func(t *native.Thread, _, thread native.Handle) error { return lang.Unpark(t, thread) }),
)

func namedOffset(t *native.Thread, _, mirror, name native.Handle) (int64, error) {
	c, wanted := t.FromMirror(mirror), t.Symbol(name)
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Name == wanted && !f.Injected {
			return int64(f.Offset), t.ExpectWrite(f)
		}
	}
	return 0, class.Errorf("InternalError", "%s", wanted)
}

func reflectedOffset(t *native.Thread, field native.Handle, static bool) (int64, error) {
	f := &t.FromMirror(t.Field(field, library.ReflectedClass).Handle()).Fields[t.Field(field, library.ReflectedSlot).Int()]
	if f.IsStatic() != static {
		return 0, class.Errorf("IllegalArgumentException", "")
	} else if !static || refusesWrites(t, field) {
		return int64(f.Offset), nil
	}
	return int64(f.Offset), t.ExpectWrite(f)
}

// refusesWrites reports whether it is reflection that asks about a field, and takes it to be final.
func refusesWrites(t *native.Thread, field native.Handle) bool {
	for f := range t.Walker.Frames() {
		if c := f.Method.Class; c.Name != unsafeClass {
			return c.Package() == "jdk/internal/reflect" && classfile.Flags(t.Field(field, library.ReflectedModifiers).Int()).Has(classfile.Final)
		}
	}
	return false
}

func arrayFigure(signature string, figure func(class.Kind) uintptr) native.Method {
	return native.TryLeaf2(signature, func(l native.Leaf, _, mirror object.Ref) (int32, error) {
		c := l.FromMirror(mirror)
		if !c.IsArray() {
			return 0, vm.Throwf("java/io/InvalidClassException", "%s", c.JavaName())
		}
		return int32(figure(c.Component.Kind)), nil
	})
}
