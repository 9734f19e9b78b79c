package verifier

import (
	"fmt"
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A member is a field or method as an instruction names it.
type member struct {
	owner            vtype
	name, descriptor string
	signature
	open bool // it is known not to be protected by a superclass in another package
}

// memberAt takes the index of a member, or of a call site, which has no owner.
func (v *verifier) memberAt(index int) *member {
	if v.resolved[index] == 0 {
		v.members = append(v.members, member{})
		m := &v.members[len(v.members)-1]
		m.name, m.descriptor = v.pool.NameAndType(v.pool.NameAndTypeIndex(uint16(index)))
		if class := v.pool.Owner(uint16(index)); class != 0 {
			m.owner = v.classAt(class)
		}
		m.signature, v.resolved[index] = v.signatureAt(index), vtype(len(v.members))
	}
	return &v.members[v.resolved[index]-1]
}

// declaredIn finds the member among those that a class itself declares.
func (m *member) declaredIn(f *classfile.File) (classfile.Flags, bool) {
	if m.descriptor[0] == '(' {
		for i := range f.Methods {
			if d := &f.Methods[i]; d.Name == m.name && d.Descriptor == m.descriptor {
				return d.Flags, true
			}
		}
		return 0, false
	}
	for i := range f.Fields {
		if d := &f.Fields[i]; d.Name == m.name && d.Descriptor == m.descriptor {
			return d.Flags, true
		}
	}
	return 0, false
}

func (v *verifier) accessField(in *bytecode.Instruction) {
	m := v.memberAt(in.Index)
	if m.owner.isArray() && in.Op >= bytecode.Getfield {
		v.fail(fmt.Sprintf("Expecting reference to class in class %s at constant pool index %d", v.file.Name, in.Index), "")
	}
	switch in.Op {
	case bytecode.Getstatic:
		v.push(m.result)
	case bytecode.Putstatic:
		v.pop(m.result)
	case bytecode.Getfield:
		v.checkProtected(m, v.pop(m.owner), "data in getfield")
		v.push(m.result)
	default:
		v.pop(m.result)
		target := v.popSlot()
		if target == uninitializedThis && m.owner == v.self {
			// A constructor may set its class's own fields first, as inner classes do.
			if _, own := m.declaredIn(v.file); own {
				return
			}
		}
		if !v.assignable(target, m.owner) {
			v.failInFrame(v.wording(badOperand+" in putfield", "Incompatible type for getting or setting field"),
				notAssignable(v.taken(target), v.inPool(m.owner, in.Index)))
		}
		v.checkProtected(m, target, "data in putfield")
	}
}

func (v *verifier) invoke(in *bytecode.Instruction) {
	m := v.memberAt(in.Index)
	constructs := m.name == "<init>"
	if in.Op == bytecode.Invokespecial && !constructs {
		v.checkSpecialOwner(m.owner, v.pool.Tag(uint16(in.Index)))
	}
	for i := len(m.params) - 1; i >= 0; i-- {
		v.pop(m.params[i])
	}
	switch {
	case constructs:
		v.construct(m, in.Index)
	case in.Op == bytecode.Invokespecial:
		v.pop(v.self)
	case in.Op == bytecode.Invokeinterface:
		v.pop(m.owner)
	case in.Op == bytecode.Invokevirtual:
		// Object's clone is protected, but an array's is public.
		if receiver := v.pop(m.owner); !receiver.isArray() || m.name != "clone" {
			v.checkProtected(m, receiver, "data in invokevirtual")
		}
	}
	if m.result != top {
		v.push(m.result)
	}
}

// checkSpecialOwner allows a non-virtual call only to this class, a superclass or a direct superinterface.
func (v *verifier) checkSpecialOwner(owner vtype, tag classfile.Tag) {
	const prefix = "Bad invokespecial instruction: "
	switch {
	case owner == v.self || v.isDirectSuper(owner):
	case v.inferring && tag == classfile.TagMethodref:
		// The class that the call will find must be that superclass, and not just share its name.
		if super := v.superclassNamed(owner); super == nil || super != v.load(owner) {
			v.fail("Illegal use of nonvirtual function call", "")
		}
	case !owner.isArray() && slices.Contains(v.file.Interfaces, v.name(owner)):
	case !v.assignable(v.self, owner):
		v.fail(prefix+"current class isn't assignable to reference class.", "")
	case tag == classfile.TagInterfaceMethodref:
		v.fail(prefix+"interface method reference is in an indirect superinterface.", "")
	}
}

// superclassNamed finds the superclass that has the name of t, or is nil. It loads nothing.
func (v *verifier) superclassNamed(t vtype) Class {
	c := v.hierarchy.Self().Super()
	for c != nil && (t.isArray() || c.Name() != v.name(t)) {
		c = c.Super()
	}
	return c
}

func (v *verifier) isDirectSuper(t vtype) bool { return !t.isArray() && v.name(t) == v.file.Super }

// construct steps over the call of a constructor, whose arguments have been taken.
func (v *verifier) construct(m *member, index int) {
	const wrongConstructor = "Call to wrong initialization method"
	target, made := v.popSlot(), v.self
	switch target.kind() {
	case uninitializedThis:
		if m.owner != v.self && !v.isDirectSuper(m.owner) {
			v.fail(v.wording("Bad <init> method call", wrongConstructor), notAssignable(v.describe(m.owner), v.describe(v.self)))
		}
	case uninitialized:
		// A stack map can name a new instruction that has not been checked yet.
		creation, _ := bytecode.Decode(v.code, target.operand())
		v.checkConstant(creation.Index, classfile.TagClass)
		if made = v.classAt(uint16(creation.Index)); made != m.owner {
			v.fail(v.wording("Call to wrong <init> method", wrongConstructor), notAssignable(v.inPool(made, creation.Index), v.inPool(m.owner, index)))
		}
		if v.isUnreachable(m, made) {
			v.fail(v.wording(badAccess+"<init> method", badAccess+"data"), notAssignable(v.inPool(made, creation.Index), v.describe(v.self)))
		}
	default:
		v.failInFrame(v.wording("Bad operand type when invoking <init>", "Expecting to find unitialized object on stack"),
			"Invalid type: "+v.taken(target))
	}
	v.replace(func(t vtype) bool { return t == target }, made)
	// A constructor that throws leaves its object half made. Its handlers must
	// accept the frames both before and after it, and so can use the object as neither.
	v.visitHandlers()
	if target == uninitializedThis {
		v.thisUninitialized = false
		v.epoch++
	}
}

const badAccess = "Bad access to protected "

func (v *verifier) checkProtected(m *member, target vtype, what string) {
	if v.isUnreachable(m, target) {
		v.failInFrame(v.wording(badAccess+what, badAccess+"data"), notAssignable(v.taken(target), v.describe(v.self)))
	}
}

// isUnreachable allows a protected member of a superclass in another package
// to be used only on objects of this class (JVMS 4.10.1.8).
func (v *verifier) isUnreachable(m *member, target vtype) bool {
	// Anything is assignable to an interface, but Object must not pass for one here.
	return target != v.self && target != null && v.isForeignProtected(m) && (target == object || !v.assignable(target, v.self))
}

func (v *verifier) isForeignProtected(m *member) bool {
	if m.open {
		return false
	}
	for c := v.superclassNamed(m.owner); c != nil; c = c.Super() {
		if flags, found := m.declaredIn(c.File()); found {
			if flags.Has(classfile.Protected) && !v.hierarchy.Self().SamePackage(c) {
				return true
			}
			break
		}
	}
	m.open = true
	return false
}
