package vm

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

// Constants and call sites that the JDK links, through MethodHandleNatives.

const (
	handleNatives = "java/lang/invoke/MethodHandleNatives"
	maxNesting    = 1000 // of dynamic constants in each other's arguments
)

// A Constant is a loadable entry of a constant pool, resolved.
type Constant struct {
	Kind  class.Kind
	Value Value        // of a primitive
	Class *class.Class // of a Class constant
	Index int          // of any other reference, among its class's constants
}

// A Shortcut links the invokedynamic at a pool index without its bootstrap
// method. The target is static, and takes the call's arguments and then,
// optionally, the appendix. A nil target leaves the site to the JDK.
type Shortcut func(t *Thread, caller *class.Version, index uint16) (target *class.Method, appendix Handle, err error)

// ResolveConstant resolves the operand of an ldc in c.
func (ln *Linking) ResolveConstant(c *class.Version, index uint16) (Constant, error) {
	pool := &c.File.Pool
	var kind class.Kind
	switch pool.Tag(index) {
	case classfile.TagInteger:
		kind = class.Int
	case classfile.TagFloat:
		kind = class.Float
	case classfile.TagLong:
		kind = class.Long
	case classfile.TagDouble:
		kind = class.Double
	case classfile.TagClass:
		d, err := ln.ResolveClass(c, index)
		return Constant{Kind: class.Reference, Class: d}, err
	default:
		r, err := ln.once(c, poolKey(index), func() (resolution, error) { return ln.linkConstant(c, index) })
		return r.constant, err
	}
	return Constant{Kind: kind, Value: Value(pool.Bits(index)).Narrow(kind)}, nil
}

// ConstantObject returns a loadable entry of c's pool, boxed if it is primitive.
func (ln *Linking) ConstantObject(c *class.Version, index uint16) (Handle, error) {
	k, err := ln.ResolveConstant(c, index)
	switch {
	case err != nil:
		return Null, err
	case k.Class != nil:
		return ln.t.Mirror(k.Class), nil
	case k.Kind == class.Reference:
		return ln.ConstantAt(c.Class, k.Index), nil
	}
	return ln.t.Box(k.Kind, k.Value)
}

func (ln *Linking) linkConstant(c *class.Version, index uint16) (r resolution, err error) {
	pool := &c.File.Pool
	var object Handle
	switch pool.Tag(index) {
	case classfile.TagString:
		object, err = ln.t.Intern(pool.String(index))
	case classfile.TagMethodType:
		object, err = ln.MethodType(c.Class, pool.MethodType(index))
	case classfile.TagMethodHandle:
		object, err = ln.linkMethodHandle(c, index)
	default:
		object, err = ln.bootstrap(c, index, "linkDynamicConstant")
		if _, _, descriptor := pool.Dynamic(index); err == nil && class.KindOf(descriptor) != class.Reference {
			r.constant.Kind, r.constant.Value = ln.t.Unbox(object)
			return r, nil
		}
	}
	if err == nil {
		r.constant.Kind = class.Reference
		r.constant.Index, err = ln.addConstant(c, object)
	}
	return r, err
}

// MethodType returns the MethodType of a descriptor in c's code.
func (ln *Linking) MethodType(c *class.Class, descriptor string) (Handle, error) {
	t := ln.t
	params, result := classfile.SplitMethod(descriptor)
	types, err := t.BuildArray(t.vm.known.class, len(params), func(i int) (Handle, error) { return ln.typeMirror(c, params[i]) })
	if err != nil {
		return Null, err
	}
	resultType, err := ln.typeMirror(c, result)
	if err != nil {
		return Null, err
	}
	v, err := t.CallLibrary(handleNatives, "findMethodHandleType", resultType.Value(), types.Value())
	return v.Handle(), err
}

// typeMirror returns the Class for a field descriptor, or the MethodType for a method's.
func (ln *Linking) typeMirror(c *class.Class, descriptor string) (Handle, error) {
	if descriptor[0] == '(' {
		return ln.MethodType(c, descriptor)
	}
	d, err := ln.ResolveType(c, descriptor)
	if err != nil {
		return Null, err
	}
	return ln.t.Mirror(d), nil
}

func (ln *Linking) nameAndType(c *class.Class, name, descriptor string) ([]Value, error) {
	text, err := ln.t.Intern(name)
	if err != nil {
		return nil, err
	}
	typ, err := ln.typeMirror(c, descriptor)
	return []Value{text.Value(), typ.Value()}, err
}

// linkMember calls the JDK with the caller, a reference kind and a member of the pool.
func (ln *Linking) linkMember(linker string, c *class.Version, refKind uint8, member uint16, more ...Value) (Handle, error) {
	t := ln.t
	classIndex, name, descriptor := c.File.Pool.Member(member)
	owner, err := ln.ResolveClass(c, classIndex)
	if err != nil {
		return Null, err
	}
	nameAndType, err := ln.nameAndType(c.Class, name, descriptor)
	if err != nil {
		return Null, err
	}
	args := []Value{t.Mirror(c.Class).Value(), Int(int(refKind)), t.Mirror(owner).Value()}
	v, err := t.CallLibrary(handleNatives, linker, slices.Concat(args, nameAndType, more)...)
	return v.Handle(), err
}

func (ln *Linking) linkMethodHandle(c *class.Version, index uint16) (Handle, error) {
	pool := &c.File.Pool
	refKind, member := pool.MethodHandle(index)
	classIndex, name, descriptor := pool.Member(member)
	owner, err := ln.ResolveClass(c, classIndex)
	if err != nil {
		return Null, err
	}
	if tag := pool.Tag(member); tag != classfile.TagFieldref && (tag == classfile.TagInterfaceMethodref) != owner.IsInterface() {
		is, should := "MethodRef", "InterfaceMethodRef"
		if !owner.IsInterface() {
			is, should = should, is
		}
		return Null, class.Errorf("IncompatibleClassChangeError",
			"Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is CONSTANT_%s and should be CONSTANT_%s",
			owner.Name, class.Describe(name, descriptor), index, is, should)
	}
	// A missing member is reported before a missing class of its type.
	if refKind < classfile.RefInvokeVirtual {
		_, err = ln.LookupField(nil, owner, name, descriptor)
	} else if owner.FindMethod(name, descriptor) == nil {
		_, err = ln.LookupMethod(nil, owner, name, descriptor, bytecode.InvokeFor(refKind))
	}
	if err != nil {
		return Null, err
	}
	return ln.linkMember("linkMethodHandleConstant", c, refKind, member)
}

// bootstrap has the JDK run the bootstrap method of a dynamic constant or call site.
func (ln *Linking) bootstrap(c *class.Version, index uint16, linker string, more ...Value) (Handle, error) {
	t := ln.t
	if ln.nesting >= maxNesting {
		return Null, t.stackOverflow()
	}
	ln.nesting++
	defer func() { ln.nesting-- }()
	number, name, descriptor := c.File.Pool.Dynamic(index)
	spec := c.File.Bootstraps[number]
	method, err := ln.ConstantObject(c, spec.Method)
	if err != nil {
		return Null, err
	}
	nameAndType, err := ln.nameAndType(c.Class, name, descriptor)
	if err != nil {
		return Null, err
	}
	static := Null
	if len(spec.Args) > 0 {
		static, err = t.BuildArray(t.vm.known.object, len(spec.Args), func(i int) (Handle, error) { return ln.ConstantObject(c, spec.Args[i]) })
		if err != nil {
			return Null, err
		}
	}
	link, err := t.libraryMethod(handleNatives, linker)
	if err != nil {
		return Null, err
	}
	args := []Value{t.Mirror(c.Class).Value()}
	if link.Traits().Params[1] == class.Int {
		args = append(args, Int(int(index)))
	}
	v, err := t.Call(link, slices.Concat(args, []Value{method.Value()}, nameAndType, []Value{static.Value()}, more)...)
	return v.Handle(), err
}

// MemberMethod returns the method that a resolved MemberName stands for.
func (ln *Linking) MemberMethod(member Handle) *class.Method {
	return ln.t.vm.Classes.MethodAt(ln.MemberEntry(member))
}

// MemberEntry returns the entry of a resolved MemberName: its method's, or a [class.Call]'s.
func (ln *Linking) MemberEntry(member Handle) class.Address {
	return class.Address(ln.t.Field(ln.t.Field(member, library.MemberMethod).Handle(), library.ResolvedTarget).Int())
}

// LinkCall links the invokedynamic, or the call of a method handle or variable
// handle, at which f stands. It returns the target, and the index of its last
// argument among the class's constants.
func (ln *Linking) LinkCall(f Frame, index uint16) (target *class.Method, appendix int, err error) {
	c := f.Method.Version
	key := poolKey(index)
	if c.File.Pool.Tag(index) == classfile.TagInvokeDynamic {
		key = siteKey(f)
	}
	r, err := ln.once(c, key, func() (r resolution, err error) {
		var object Handle
		if r.method, object, err = ln.linkTarget(c, index); err != nil {
			return r, err
		}
		if r.method.Class.Unloadable {
			if _, err = ln.addConstant(c, ln.t.Mirror(r.method.Class)); err != nil {
				return r, err
			}
		}
		if r.constant.Index, err = ln.addConstant(c, object); err != nil {
			return r, err
		}
		return r, ln.Initialize(r.method.Class)
	})
	return r.method, r.constant.Index, err
}

func (ln *Linking) linkTarget(c *class.Version, index uint16) (*class.Method, Handle, error) {
	t := ln.t
	dynamic := c.File.Pool.Tag(index) == classfile.TagInvokeDynamic
	if shortcut := t.vm.parts.Shortcut; dynamic && shortcut != nil && !t.vm.config.Classes.NoLinkShortcuts {
		if target, appendix, err := shortcut(t, c, index); target != nil || err != nil {
			return target, appendix, err
		}
	}
	appendix, err := t.NewArray(t.vm.known.object, 1)
	if err != nil {
		return nil, Null, err
	}
	var member Handle
	if dynamic {
		member, err = ln.bootstrap(c, index, "linkCallSite", appendix.Value())
	} else {
		const invokeVirtual = 5
		member, err = ln.linkMember("linkMethod", c, invokeVirtual, index, appendix.Value())
	}
	if err != nil {
		return nil, Null, err
	}
	return ln.MemberMethod(member), t.Element(appendix, 0).Handle(), nil
}
