package class

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
)

// A Field is a declared field, or one that the VM adds to a class of the JDK.
type Field struct {
	*classfile.Field
	Class    *Class
	Index    int     // in Class.Fields
	Offset   uintptr // in the instance, or in the Class object if static
	Kind     Kind
	Injected bool // added by the VM, and so invisible to reflection
}

// IsStatic reports whether the field lives in the Class object.
func (f *Field) IsStatic() bool { return f.Flags.Has(classfile.Static) }

// A Method is a declared method, constructor or static initializer.
type Method struct {
	*classfile.Method
	Class   *Class
	Version *Version
	Index   int     // in Class.Methods
	Entry   Address // of its Entry, which also identifies it in frames and objects

	// Edited says that an agent has changed what an intrinsic would stand in for.
	Edited bool

	kept   Address // see [Registry.Keep]
	traits atomic.Pointer[Traits]
}

// Traits are the facts about a method that are worked out on first use.
type Traits struct {
	Params                  []Kind // the receiver first
	Result                  Kind
	Hidden                  bool // left out of stack traces
	CallerSensitive         bool
	ForceInline, DontInline bool
	ChangesThread           bool // Thread.currentThread may change while it runs
	LambdaForm              bool // part of the plumbing of a method handle
	Intrinsic               intrinsic.ID

	few [6]Kind // holds Params, unless they are more
}

// IsStatic reports whether the method has no receiver.
func (m *Method) IsStatic() bool { return m.Flags.Has(classfile.Static) }

// IsConstructor reports whether the method is an instance initializer.
func (m *Method) IsConstructor() bool { return m.Name == "<init>" }

// IsBound reports whether a virtual call of m can reach no other method.
func (m *Method) IsBound() bool {
	return m.Flags.Has(classfile.Private|classfile.Final|classfile.Static) ||
		m.Class.Flags.Has(classfile.Final) || m.IsConstructor()
}

// IsPolymorphic reports whether m accepts any descriptor (JVMS 2.9.3).
func (m *Method) IsPolymorphic() bool {
	const flags = classfile.Native | classfile.Varargs
	return m.Flags&flags == flags && HasPolymorphicMethods(m.Class.Name)
}

// HasPolymorphicMethods reports whether the named class may declare such methods.
func HasPolymorphicMethods(name string) bool {
	return name == "java/lang/invoke/MethodHandle" || name == "java/lang/invoke/VarHandle"
}

// IsPlumbing reports whether m only passes on a call made by reflection or
// through a method handle, and so never counts as a caller.
func (m *Method) IsPlumbing() bool {
	return m.Traits().LambdaForm || m.Name == "invoke" && m.Class.Extends("java/lang/reflect/Method") ||
		m.Class.Extends("jdk/internal/reflect/MethodAccessorImpl")
}

// Selector returns the key of m in dispatch tables.
func (m *Method) Selector() uint32 { return m.Class.serial + 1 + uint32(m.Index) }

// Traits returns the method's shape and the JDK's annotations on it.
func (m *Method) Traits() *Traits {
	if t := m.traits.Load(); t != nil {
		return t
	}
	t := &Traits{Hidden: m.Class.Hidden}
	if t.Params = t.few[:0]; !m.IsStatic() {
		t.Params = append(t.Params, Reference)
	}
	t.Params, t.Result = AppendKinds(t.Params, m.Descriptor)
	if m.Class.Loader.IsBoot() && !m.Edited {
		t.Intrinsic = intrinsic.Of(m.Class.Name, m.Name, m.Descriptor).ID
	}
	if m.Class.Privileged {
		t.Hidden = t.Hidden || m.Class.Name == "jdk/internal/vm/Continuation" && (m.Name == "enterSpecial" || m.Name == "doYield")
		if raw := m.Annotations(); raw != nil {
			pool := &m.Version.File.Pool
			t.Hidden = t.Hidden || pool.HasAnnotation(raw, "Ljdk/internal/vm/annotation/Hidden;")
			t.CallerSensitive = pool.HasAnnotation(raw, "Ljdk/internal/reflect/CallerSensitive;")
			t.ForceInline = pool.HasAnnotation(raw, "Ljdk/internal/vm/annotation/ForceInline;")
			t.DontInline = pool.HasAnnotation(raw, "Ljdk/internal/vm/annotation/DontInline;")
			t.ChangesThread = pool.HasAnnotation(raw, "Ljdk/internal/vm/annotation/ChangesCurrentThread;")
			t.LambdaForm = pool.HasAnnotation(raw, "Ljava/lang/invoke/LambdaForm$Compiled;")
		}
	}
	m.traits.Store(t)
	return t
}

// String returns the method as HotSpot's messages write it.
func (m *Method) String() string { return Describe(m.Class.JavaName()+"."+m.Name, m.Descriptor) }

// Describe writes a method as in source: "int name(java.lang.String, long)".
func Describe(name, descriptor string) string {
	params, result := classfile.SplitMethod(descriptor)
	for i, p := range params {
		params[i] = classfile.JavaName(p)
	}
	return classfile.JavaName(result) + " " + name + "(" + strings.Join(params, ", ") + ")"
}

// fingerprint tells most members apart at a fixed cost, so that a search reads little but one byte of each.
func fingerprint(name, descriptor string) byte {
	n := len(name)
	if n == 0 {
		return 0
	}
	mix := uint32(name[n/2]) | uint32(name[n-1])<<7 | uint32(n)<<14 ^ uint32(len(descriptor))<<20
	return byte(mix * 0x9e3779b1 >> 24)
}

// nextPrint returns the index of the first fingerprint from i on that is the given one, or -1.
func nextPrint(prints []byte, i int, wanted byte) int {
	if n := bytes.IndexByte(prints[i:], wanted); n >= 0 {
		return i + n
	}
	return -1
}

// DeclaredMethod returns the method that c itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	if c.byName != nil {
		return c.byName[memberKey{name, descriptor}]
	}
	prints, wanted := c.prints[:len(c.Methods)], fingerprint(name, descriptor)
	for i := nextPrint(prints, 0, wanted); i >= 0; i = nextPrint(prints, i+1, wanted) {
		if m := &c.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// MethodNamed returns the first method of that name that c declares, or nil.
// It serves where the descriptor differs between versions of the JDK.
func (c *Class) MethodNamed(name string) *Method {
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name {
			return m
		}
	}
	return nil
}

// FieldAt returns the field that c declares at an offset.
func (c *Class) FieldAt(offset uintptr, static bool) *Field {
	return &c.Fields[slices.IndexFunc(c.Fields, func(f Field) bool { return f.Offset == offset && f.IsStatic() == static })]
}

// FindField looks a field up as resolution does (JVMS 5.4.3.2), or returns nil.
func (c *Class) FindField(name, descriptor string) *Field {
	for ; c != nil; c = c.Super {
		if f := c.declaredField(name, descriptor); f != nil {
			return f
		}
		for _, i := range c.ancestors {
			if f := i.declaredField(name, descriptor); f != nil && (c.Super == nil || !c.Super.IsSubtypeOf(i)) {
				return f
			}
		}
	}
	return nil
}

func (c *Class) declaredField(name, descriptor string) *Field {
	prints, wanted := c.prints[len(c.Methods):], fingerprint(name, descriptor) // an injected field has none
	for i := nextPrint(prints, 0, wanted); i >= 0; i = nextPrint(prints, i+1, wanted) {
		if f := &c.Fields[i]; f.Name == name && f.Descriptor == descriptor {
			return f
		}
	}
	return nil
}

// FindMethod looks a method up as resolution does (JVMS 5.4.3.3 and 5.4.3.4),
// or returns nil.
func (c *Class) FindMethod(name, descriptor string) *Method {
	if HasPolymorphicMethods(c.Name) {
		if m := c.MethodNamed(name); m != nil && m.IsPolymorphic() {
			return m
		}
	}
	for k := c; k != nil; k = k.Super {
		m := k.DeclaredMethod(name, descriptor)
		// An interface sees only the public instance methods of Object.
		if m != nil && (k == c || !c.IsInterface() || m.Flags.Has(classfile.Public) && !m.IsStatic()) {
			return m
		}
	}
	specific := c.mostSpecific(name, descriptor)
	for _, m := range specific {
		if !m.Flags.Has(classfile.Abstract) {
			return m
		}
	}
	if len(specific) > 0 {
		return specific[0]
	}
	return nil
}
