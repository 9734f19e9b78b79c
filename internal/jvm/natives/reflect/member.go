package reflect

import (
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
	componentClass   = "java/lang/reflect/RecordComponent"
	parameterClass   = "java/lang/reflect/Parameter"

	visibility = classfile.Public | classfile.Private | classfile.Protected

	// FieldModifiers and MethodModifiers are the flags that have a meaning for each.
	FieldModifiers = visibility | classfile.Static | classfile.Final | classfile.Volatile | classfile.Transient |
		classfile.Synthetic | classfile.Enum
	MethodModifiers = visibility | classfile.Static | classfile.Final | classfile.Synchronized | classfile.Bridge |
		classfile.Varargs | classfile.Native | classfile.Abstract | classfile.Strict | classfile.Synthetic
)

var memberNatives = native.Class(classClass,
	native.Func2("getDeclaredFields0(Z)[Ljava/lang/reflect/Field;", declaredFields),
	native.Func2("getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;", declaredExecutables(methodClass)),
	native.Func2("getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;", declaredExecutables(constructorClass)),
	fromFile("getRecordComponents0()[Ljava/lang/reflect/RecordComponent;", recordComponents),
)

var executableNatives = native.Class("java/lang/reflect/Executable",
	native.Func1("getParameters0()[Ljava/lang/reflect/Parameter;", parameters),
	native.Func1("getTypeAnnotationBytes0()[B", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		m := MethodOf(t, this)
		return bytesOrNull(t, m.Version.Reflect(m.TypeAnnotations(), classfile.OfTypes))
	}),
)

var fieldNatives = native.Class(fieldClass,
	native.Func1("getTypeAnnotationBytes0()[B", func(t *native.Thread, this native.Handle) (native.Handle, error) {
		f := FieldOf(t, this)
		return bytesOrNull(t, f.Class.Current.Reflect(f.TypeAnnotations(), classfile.OfTypes))
	}),
)

func declaration(t *native.Thread, member native.Handle) (c *class.Class, slot int32) {
	return t.FromMirror(t.Field(member, library.ReflectedClass).Handle()), t.Field(member, library.ReflectedSlot).Int()
}

// FieldOf returns the field that a java.lang.reflect.Field stands for.
func FieldOf(t *native.Thread, field native.Handle) *class.Field {
	c, slot := declaration(t, field)
	return &c.Fields[slot]
}

// MethodOf returns the method that a Method or a Constructor stands for.
func MethodOf(t *native.Thread, executable native.Handle) *class.Method {
	c, slot := declaration(t, executable)
	return &c.Methods[slot]
}

func declaredFields(t *native.Thread, this native.Handle, publicOnly bool) (native.Handle, error) {
	c := t.FromMirror(this)
	if err := t.Linking.Link(c); err != nil {
		return native.Null, err
	}
	var fields []*class.Field
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.Injected && (!publicOnly || f.Flags.Has(classfile.Public)) {
			fields = append(fields, f)
		}
	}
	return arrayOf(t, fieldClass, fields, NewField)
}

// NewField returns a new java.lang.reflect.Field.
func NewField(t *native.Thread, f *class.Field) (native.Handle, error) {
	b := build(t, fieldClass)
	b.set(library.ReflectedClass, t.Mirror(f.Class).Value())
	b.set(library.ReflectedSlot, vm.Int(f.Index))
	b.set(library.ReflectedModifiers, vm.Int(int(f.Flags&FieldModifiers)))
	b.set(library.FieldTrustedFinal, vm.Bool(f.IsTrustedFinal()))
	b.symbol(library.ReflectedName, f.Name)
	b.typeOf(library.ReflectedType, f.Class, f.Descriptor)
	b.symbol(library.ReflectedSignature, f.Signature())
	b.bytes(library.ReflectedAnnotations, f.Class.Current.Reflect(f.Annotations(), classfile.OfDeclaration))
	return b.object, b.err
}

func executableClass(m *class.Method) string {
	if m.IsConstructor() {
		return constructorClass
	}
	return methodClass
}

func declaredExecutables(className string) func(*native.Thread, native.Handle, bool) (native.Handle, error) {
	return func(t *native.Thread, this native.Handle, publicOnly bool) (native.Handle, error) {
		c := t.FromMirror(this)
		if err := t.Linking.Link(c); err != nil {
			return native.Null, err
		}
		var methods []*class.Method
		for i := range c.Methods {
			m := &c.Methods[i]
			internal := strings.HasPrefix(m.Name, "<") && !m.IsConstructor() // a static initializer, or a method that the VM added
			if executableClass(m) == className && !internal && (!publicOnly || m.Flags.Has(classfile.Public)) {
				methods = append(methods, m)
			}
		}
		return arrayOf(t, className, methods, NewExecutable)
	}
}

// NewExecutable returns a new Method or Constructor.
func NewExecutable(t *native.Thread, m *class.Method) (native.Handle, error) {
	params, result := classfile.SplitMethod(m.Descriptor)
	b := build(t, executableClass(m))
	b.set(library.ReflectedClass, t.Mirror(m.Class).Value())
	b.set(library.ReflectedSlot, vm.Int(m.Index))
	b.set(library.ReflectedModifiers, vm.Int(int(m.Flags&MethodModifiers)))
	b.make(library.ExecutableParameters, func() (native.Handle, error) {
		return arrayOf(t, classClass, params, func(t *native.Thread, p string) (native.Handle, error) { return typeMirror(t, m.Class, p) })
	})
	b.make(library.ExecutableExceptions, func() (native.Handle, error) {
		return arrayOf(t, classClass, m.Exceptions(), func(t *native.Thread, i uint16) (native.Handle, error) {
			return poolMirror(t, m.Version, i)
		})
	})
	b.symbol(library.ReflectedSignature, m.Signature())
	b.bytes(library.ReflectedAnnotations, m.Version.Reflect(m.Annotations(), classfile.OfDeclaration))
	b.bytes(library.ExecutableParameterAnnotations, m.Version.Reflect(m.ParameterAnnotations(), classfile.OfParameters))
	if !m.IsConstructor() {
		b.symbol(library.ReflectedName, m.Name)
		b.typeOf(library.MethodResult, m.Class, result)
		b.bytes(library.MethodDefault, m.Version.Reflect(m.AnnotationDefault(), classfile.OfDefault))
	}
	return b.object, b.err
}

func recordComponents(t *native.Thread, c *class.Class) (native.Handle, error) {
	if !c.File.IsRecord {
		return native.Null, nil
	}
	v := c.Current
	return arrayOf(t, componentClass, v.File.Components, func(t *native.Thread, r classfile.Component) (native.Handle, error) {
		b := build(t, componentClass)
		b.set(library.ReflectedClass, t.Mirror(c).Value())
		b.symbol(library.ReflectedName, r.Name)
		b.typeOf(library.ReflectedType, c, r.Descriptor)
		if accessor := c.FindMethod(r.Name, "()"+r.Descriptor); accessor != nil {
			b.make(library.ComponentAccessor, func() (native.Handle, error) { return NewExecutable(t, accessor) })
		}
		b.symbol(library.ReflectedSignature, r.Signature)
		b.bytes(library.ReflectedAnnotations, v.Reflect(r.Annotations, classfile.OfDeclaration))
		b.bytes(library.ComponentTypeAnnotations, v.Reflect(r.TypeAnnotations, classfile.OfTypes))
		return b.object, b.err
	})
}

func parameters(t *native.Thread, executable native.Handle) (native.Handle, error) {
	m := MethodOf(t, executable)
	list, present := m.Parameters()
	if !present {
		return native.Null, nil
	}
	c, err := t.Loading.BootClass(parameterClass)
	if err != nil {
		return native.Null, err
	}
	pool := &m.Version.File.Pool
	return t.BuildArray(c, len(list), func(i int) (native.Handle, error) {
		b := build(t, parameterClass)
		if name := list[i].Name; name != 0 {
			if err := checkEntry(pool, int32(name), classfile.TagUtf8); err != nil {
				return native.Null, err
			}
			b.make(library.ReflectedName, func() (native.Handle, error) { return t.NewString(pool.Utf8(name)) })
		}
		b.set(library.ReflectedModifiers, vm.Int(int(list[i].Flags)))
		b.set(library.ParameterExecutable, executable.Value())
		b.set(library.ParameterIndex, vm.Int(i))
		return b.object, b.err
	})
}
