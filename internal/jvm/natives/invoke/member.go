package invoke

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/reflect"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The flags of a MemberName, above its modifiers.
const (
	isMethod        = 1 << 16
	isConstructor   = 1 << 17
	isField         = 1 << 18
	callerSensitive = 1 << 20
	trustedFinal    = 1 << 21
	hiddenMember    = 1 << 22
	refKindShift    = 24
	refKindMask     = 0xf
)

const (
	memberName    = "Ljava/lang/invoke/MemberName;"
	siteAndTarget = "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V"
)

var memberNatives = native.Class("java/lang/invoke/MethodHandleNatives",
	native.Proc2("init("+memberName+"Ljava/lang/Object;)V", initMember),
	native.Proc1("expand("+memberName+")V", expand),
	native.Func4("resolve("+memberName+"Ljava/lang/Class;IZ)"+memberName, resolve),
	native.Func1("objectFieldOffset("+memberName+")J", fieldOffset),
	native.Func1("staticFieldOffset("+memberName+")J", fieldOffset),
	native.Func1("staticFieldBase("+memberName+")Ljava/lang/Object;", func(t *native.Thread, member native.Handle) (native.Handle, error) {
		return t.Field(member, library.MemberClass).Handle(), nil
	}),
	native.Func1("getMemberVMInfo("+memberName+")Ljava/lang/Object;", memberInfo),
	native.Proc2("setCallSiteTargetNormal"+siteAndTarget, setTarget),
	native.Proc2("setCallSiteTargetVolatile"+siteAndTarget, setTarget),
	// No code depends on a call site's target, and the VM has no constants for the library to compare with its own.
	native.Nothing("clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V"),
	native.Constant("getNamedCon(I[Ljava/lang/Object;)I", 0),
)

func setTarget(t *native.Thread, site, target native.Handle) error {
	offset := t.ClassOf(site).LibraryField(library.CallSiteTarget).Offset
	t.WithLeaf(func(l native.Leaf) { l.Swap(l.Ref(site), offset, l.Ref(target)) })
	return nil
}

func flagsOf(t *native.Thread, member native.Handle) (flags, refKind int32) {
	flags = t.Field(member, library.MemberFlags).Int()
	return flags, flags >> refKindShift & refKindMask
}

func fieldOffset(t *native.Thread, member native.Handle) (int64, error) {
	return t.Field(member, library.MemberOffset).Long(), nil
}

func setField(t *native.Thread, member native.Handle, f *class.Field, setter bool) {
	refKind := classfile.RefGetField
	if f.IsStatic() {
		refKind = classfile.RefGetStatic
	}
	if setter {
		refKind += classfile.RefPutField - classfile.RefGetField
	}
	flags := int(f.Flags&reflect.FieldModifiers) | isField | refKind<<refKindShift
	if f.IsTrustedFinal() {
		flags |= trustedFinal
	}
	t.SetField(member, library.MemberFlags, vm.Int(flags))
	t.SetField(member, library.MemberClass, t.Mirror(f.Class).Value())
	t.SetField(member, library.MemberOffset, vm.Long(int64(f.Offset)))
}

func methodFlags(m *class.Method) int {
	flags := int(m.Flags&reflect.MethodModifiers) | isMethod
	if m.IsConstructor() {
		flags ^= isMethod | isConstructor
	}
	if m.IsPolymorphic() { // it stands for a method with the member's own type
		flags &^= int(classfile.Varargs)
	}
	if m.Traits().CallerSensitive {
		flags |= callerSensitive
	}
	return flags
}

// resolvedMethods has the class ResolvedMethodName and its fields, for whoever makes many.
type resolvedMethods struct {
	class                         *class.Class
	target, holder, libraryHolder *class.Field
}

func findResolvedMethods(t *native.Thread) (resolvedMethods, error) {
	c, err := t.Loading.BootClass("java/lang/invoke/ResolvedMethodName")
	if err != nil {
		return resolvedMethods{}, err
	}
	return resolvedMethods{c, c.LibraryField(library.ResolvedTarget), c.LibraryField(library.ResolvedHolder), c.LibraryField(library.ResolvedLibraryHolder)}, nil
}

func (r *resolvedMethods) create(t *native.Thread, call class.Call) (native.Handle, error) {
	resolved, err := t.New(r.class)
	if err == nil {
		holder := t.Mirror(call.Named).Value()
		t.Set(resolved, r.target, vm.Int(int32(call.Entry)))
		if t.Set(resolved, r.holder, holder); r.libraryHolder != nil {
			t.Set(resolved, r.libraryHolder, holder)
		}
	}
	return resolved, err
}

// setMethod makes a member stand for m, found through the class named. Unless
// the call is direct, it selects by the receiver wherever m can be overridden.
func setMethod(t *native.Thread, member native.Handle, m *class.Method, named *class.Class, direct bool) (err error) {
	refKind, call := classfile.RefInvokeVirtual, m.Call()
	switch {
	case m.IsStatic() && m.IsPolymorphic() && m.Name != "linkToNative": // its last argument is a member
		refKind = classfile.RefInvokeStatic
		params, _ := class.AppendKinds(nil, descriptorOf(t, t.Field(member, library.MemberType).Handle()))
		if call, err = t.VM().Classes.CallWith(m, len(params)); err != nil {
			return err
		}
	case m.IsStatic():
		refKind = classfile.RefInvokeStatic
	case direct || m.IsBound():
		refKind = classfile.RefInvokeSpecial
	case m.Class.IsInterface() && named.IsInterface(): // the library checks the receiver against the one named
		refKind = classfile.RefInvokeInterface
	case m.Class.IsInterface():
		if call, err = t.VM().Classes.CallThrough(named, m, false); err != nil {
			return err
		}
	}
	methods, err := findResolvedMethods(t)
	if err != nil {
		return err
	}
	resolved, err := methods.create(t, call)
	if err == nil {
		t.SetField(member, library.MemberFlags, vm.Int(methodFlags(m)|refKind<<refKindShift))
		t.SetField(member, library.MemberClass, t.Mirror(call.Named).Value())
		t.SetField(member, library.MemberMethod, resolved.Value())
	}
	return err
}

// initMember resolves a member from a Field, Method or Constructor. The library
// deals with a signature-polymorphic method itself, when it finds it left alone.
func initMember(t *native.Thread, member, reflected native.Handle) error {
	if t.ClassOf(reflected).Extends("java/lang/reflect/Field") {
		setField(t, member, reflect.FieldOf(t, reflected), false)
		t.SetField(member, library.MemberName, t.Field(reflected, library.ReflectedName))
		t.SetField(member, library.MemberType, t.Field(reflected, library.ReflectedType))
		return nil
	}
	if m := reflect.MethodOf(t, reflected); !m.IsPolymorphic() {
		return setMethod(t, member, m, m.Class, false)
	}
	return nil
}

// expand gives a resolved method its name and type. Only those of stack frames lack them.
func expand(t *native.Thread, member native.Handle) error {
	if t.Field(member, library.MemberMethod).Handle() == native.Null {
		return class.Errorf("InternalError", "nothing to expand")
	}
	return nameAfter(t, member, library.MemberName, library.MemberType, t.Linking.MemberMethod(member))
}

// nameAfter fills an object's fields for a name and a type, where they are null.
func nameAfter(t *native.Thread, object native.Handle, name, typ *library.Field, m *class.Method) error {
	for _, part := range [...]struct {
		field *library.Field
		text  string
	}{{name, m.Name}, {typ, m.Descriptor}} {
		if t.Field(object, part.field).Handle() != native.Null {
			continue
		}
		s, err := t.Intern(part.text)
		if err != nil {
			return err
		}
		t.SetField(object, part.field, s.Value())
	}
	return nil
}

// memberInfo serves the library's assertions: an index, which is negative for
// a call that selects nothing, and a field's class or a method's own member.
func memberInfo(t *native.Thread, member native.Handle) (native.Handle, error) {
	index, target := int64(-1), member
	if flags, refKind := flagsOf(t, member); flags&isField != 0 {
		index, target = t.Field(member, library.MemberOffset).Long(), t.Field(member, library.MemberClass).Handle()
	} else if refKind == classfile.RefInvokeVirtual || refKind == classfile.RefInvokeInterface {
		index = int64(t.Linking.MemberMethod(member).Selector())
	}
	return t.BuildArray(t.VM().ObjectClass(), 2, func(i int) (native.Handle, error) {
		if i == 0 {
			return t.Box(class.Long, vm.Long(index))
		}
		return target, nil
	})
}
