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

var classNatives = native.Class(classClass,
	native.Func4("forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", forName),
	native.Func1("getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;", primitiveClass),
	native.Func1("initClassName()Ljava/lang/String;", initClassName),
	native.Leaf2("isInstance(Ljava/lang/Object;)Z", func(l native.Leaf, this, obj object.Ref) bool {
		return obj != object.Null && l.VM().Classes.Space.AskSubtype(l.ClassOf(obj), l.FromMirror(this))
	}),
	native.TryLeaf2("isAssignableFrom(Ljava/lang/Class;)Z", func(l native.Leaf, this, other object.Ref) (bool, error) {
		if other == object.Null {
			return false, vm.NullPointer()
		}
		return l.VM().Classes.Space.AskSubtype(l.FromMirror(other), l.FromMirror(this)), nil
	}),
	property("isInterface()Z", (*class.Class).IsInterface),
	property("isArray()Z", (*class.Class).IsArray),
	property("isPrimitive()Z", (*class.Class).IsPrimitive),
	property("isHidden()Z", func(c *class.Class) bool { return c.Hidden && !c.IsArray() }),
	property("isRecord0()Z", (*class.Class).IsRecord),
	property("getModifiers()I", func(c *class.Class) int32 { return int32(c.Modifiers()) }),
	property("getClassAccessFlagsRaw0()I", accessFlags),
	native.Leaf1("getClassFileVersion0()I", classFileVersion),
	native.Leaf1("getSuperclass()Ljava/lang/Class;", func(l native.Leaf, this object.Ref) object.Ref {
		if c := l.FromMirror(this); c.Super != nil && !c.IsInterface() {
			return l.Mirror(c.Super)
		}
		return object.Null
	}),
	native.Func1("getInterfaces0()[Ljava/lang/Class;", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		return t.Mirrors(t.FromMirror(this).Interfaces)
	}),
	native.Func1("getSigners()[Ljava/lang/Object;", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		if signers := t.Field(this, library.ClassSigners).Handle(); signers != native.Null {
			return t.Clone(signers)
		}
		return native.Null, nil
	}),
	native.Proc2("setSigners([Ljava/lang/Object;)V", func(t *native.Thread, this, signers native.Handle) error {
		if t.FromMirror(this).File != nil {
			t.SetField(this, library.ClassSigners, signers.Value())
		}
		return nil
	}),
	native.Func1("getProtectionDomain0()Ljava/security/ProtectionDomain;", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		return t.Field(this, library.ClassDomain).Handle(), nil
	}),
	fromFile("getGenericSignature0()Ljava/lang/String;", func(t *native.Thread, c *class.Class) (native.Handle, error) {
		return symbolOrNull(t, c.File.Signature)
	}),
	fromFile("getRawAnnotations()[B", func(t *native.Thread, c *class.Class) (native.Handle, error) {
		return bytesOrNull(t, c.Current.Reflect(c.File.Annotations, classfile.OfDeclaration))
	}),
	fromFile("getRawTypeAnnotations()[B", func(t *native.Thread, c *class.Class) (native.Handle, error) {
		return bytesOrNull(t, c.Current.Reflect(c.File.TypeAnnotations, classfile.OfTypes))
	}),
	fromFile("getConstantPool()Ljdk/internal/reflect/ConstantPool;", newConstantPool),
	native.Leaf1("desiredAssertionStatus0(Ljava/lang/Class;)Z", func(l native.Leaf, mirror object.Ref) bool {
		c := l.FromMirror(mirror)
		return c.File != nil && assertionsEnabled(l.VM().Library(), class.Dotted(c.Name), c.Loader.IsBoot())
	}),
)

// property binds a method of Class that has no parameters and cannot fail.
func property[R native.Raw](signature string, f func(*class.Class) R) native.Method {
	return native.Leaf1(signature, func(l native.Leaf, this object.Ref) R { return f(l.FromMirror(this)) })
}

// fromFile binds a method of Class that gives null for arrays and primitives.
func fromFile(signature string, f func(*native.Thread, *class.Class) (native.Handle, error)) native.Method {
	return native.Func1(signature, func(t *native.Thread, this native.Handle) (native.Handle, error) {
		if c := t.FromMirror(this); c.File != nil {
			return f(t, c)
		}
		return native.Null, nil
	})
}

func forName(t *native.Thread, binaryName native.Handle, initialize bool, loader, _ native.Handle) (native.Handle, error) {
	if binaryName == native.Null {
		return native.Null, vm.NullPointer()
	}
	notFound := func(name string) (native.Handle, error) {
		message, err := t.NewString(name) // which may be empty
		if err != nil {
			return native.Null, err
		}
		return native.Null, t.ThrowNew("java/lang/ClassNotFoundException", "(Ljava/lang/String;)V", message.Value())
	}
	name := t.Symbol(binaryName)
	if strings.Contains(name, "/") {
		return notFound(name)
	}
	if name = strings.ReplaceAll(name, ".", "/"); !classfile.ValidClassName(strings.TrimSuffix(name, "/")) {
		return notFound(name)
	}
	c, err := t.Loading.FindClass(t.Loading.LoaderOf(loader), name)
	if err != nil {
		return native.Null, err
	}
	if c == nil {
		return notFound(name)
	}
	mirror := t.Mirror(c)
	if initialize {
		err = t.Linking.Initialize(c)
	}
	return mirror, err
}

func primitiveClass(t *native.Thread, name native.Handle) (native.Handle, error) {
	wanted := t.GoString(name)
	for _, k := range []class.Kind(class.PrimitiveKinds) {
		if c := t.VM().Primitive(k); c.Name == wanted {
			return t.Mirror(c), nil
		}
	}
	return native.Null, class.Errorf("ClassNotFoundException", "%s", wanted)
}

func initClassName(t *native.Thread, this native.Handle) (native.Handle, error) {
	return t.ClassName(t.FromMirror(this))
}

// accessFlags are those of the class file, whatever InnerClasses says.
func accessFlags(c *class.Class) int32 {
	if c.IsArray() {
		return 0
	}
	return int32(c.Flags)
}

// classFileVersion gives a primitive type the version of the JDK's own classes.
func classFileVersion(l native.Leaf, this object.Ref) int32 {
	f := l.FromMirror(this).Element().File
	if f == nil {
		f = l.VM().ObjectClass().File
	}
	return int32(f.Minor)<<16 | int32(f.Major)
}

// assertionsEnabled applies the last option that names the class, or else the
// last for its nearest package, or else the default.
func assertionsEnabled(cfg vm.LibraryConfig, name string, system bool) bool {
	last := func(name string, isPackage bool) (enabled, found bool) {
		for _, a := range slices.Backward(cfg.Assertions) {
			if a.Name == name && a.Package == isPackage {
				return a.Enabled, true
			}
		}
		return false, false
	}
	if enabled, found := last(name, false); found {
		return enabled
	}
	for more := true; more; more = strings.Contains(name, ".") {
		name = name[:max(strings.LastIndexByte(name, '.'), 0)]
		if enabled, found := last(name, true); found {
			return enabled
		}
	}
	if system {
		return cfg.SystemAssertions
	}
	enabled, _ := last("", false)
	return enabled
}
