package invoke

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// resolve looks up the member that has a MemberName's class, name and type.
// The library probes for ready-made code this way, so a speculative failure is
// routine and makes no exception.
func resolve(t *native.Thread, member, caller native.Handle, _ int32, speculative bool) (native.Handle, error) {
	if t.Field(member, library.MemberMethod).Handle() != native.Null {
		return member, nil
	}
	err := lookUp(t, member, t.FromMirror(caller))
	var refusal *vm.Exception
	if speculative && errors.As(err, &refusal) {
		return native.Null, nil
	}
	return member, err
}

func lookUp(t *native.Thread, member native.Handle, caller *class.Class) error {
	named := t.FromMirror(t.Field(member, library.MemberClass).Handle())
	name, typ := t.Symbol(t.Field(member, library.MemberName).Handle()), t.Field(member, library.MemberType).Handle()
	if named == nil || typ == native.Null {
		return class.Errorf("IllegalArgumentException", "nothing to resolve")
	}
	if named.IsArray() {
		named = t.VM().ObjectClass()
	}
	if err := t.Linking.Link(named); err != nil {
		return err
	}
	flags, refKind := flagsOf(t, member)
	if flags&isField != 0 {
		f, err := t.Linking.LookupField(nil, named, name, descriptorOf(t, typ)) // the library checks access
		if err != nil {
			return err
		}
		setter := refKind >= classfile.RefPutField
		if setField(t, member, f, setter); setter { // a trusted lookup may set even a final static
			return t.ExpectWrite(f)
		}
		return nil
	}
	if name == "<clinit>" || (name == "<init>") != (flags&isConstructor != 0) {
		return class.Errorf("NoSuchMethodError", "method resolution failed")
	}
	op := bytecode.InvokeFor(uint8(refKind))
	switch {
	case op == bytecode.Invokevirtual && named.IsInterface():
		return class.Errorf("IncompatibleClassChangeError", "Found interface %s, but class was expected", named.JavaName())
	case op == bytecode.Invokeinterface && !named.IsInterface():
		return class.Errorf("IncompatibleClassChangeError", "Found class %s, but interface was expected", named.JavaName())
	}
	m, err := t.Linking.LookupMethod(caller, named, name, descriptorOf(t, typ), op)
	if err != nil {
		return err
	}
	if m.IsPolymorphic() && m.Flags.Has(classfile.Public) { // these are linked by call site
		return class.Errorf("NoSuchMethodError", "method resolution failed")
	}
	return setMethod(t, member, m, named, op == bytecode.Invokespecial)
}

// descriptorOf spells a member's type, which is a Class, a MethodType or already a descriptor.
func descriptorOf(t *native.Thread, typ native.Handle) string {
	switch t.ClassOf(typ).Name {
	case "java/lang/String":
		return t.Symbol(typ)
	case "java/lang/Class":
		return t.FromMirror(typ).Descriptor()
	}
	descriptor, params := []byte{'('}, t.Field(typ, library.MethodTypeParameters).Handle()
	for i := range t.Length(params) {
		descriptor = append(descriptor, t.FromMirror(t.Element(params, i).Handle()).Descriptor()...)
	}
	return string(descriptor) + ")" + t.FromMirror(t.Field(typ, library.MethodTypeResult).Handle()).Descriptor()
}
