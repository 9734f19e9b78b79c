package vm

import (
	"fmt"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
)

func (ln *Linking) throwLike(earlier Handle) error {
	t := ln.t
	const withMessage = "(Ljava/lang/String;)V"
	c := t.ClassOf(earlier)
	if c.DeclaredMethod("<init>", withMessage) == nil {
		return t.Throw(earlier)
	}
	again, err := t.construct(c, withMessage, t.Field(earlier, library.ThrowableMessage))
	if err != nil {
		return err
	}
	if cause := t.Get(earlier, t.vm.known.throwableCause).Handle(); !t.Same(cause, earlier) {
		return t.withCause(t.Throw(again), cause)
	}
	return t.Throw(again)
}

// ResolveClass resolves a class in c's constant pool.
func (ln *Linking) ResolveClass(c *class.Version, index uint16) (*class.Class, error) {
	if index == c.File.ThisIndex { // the only way to name a hidden class
		return c.Class, nil
	}
	if d := ln.t.vm.ResolvedClass(c, index); d != nil {
		return d, nil
	}
	r, err := ln.once(c, poolKey(index), func() (resolution, error) {
		d, err := ln.t.Loading.LoadClass(c.Loader, c.File.Pool.ClassName(index))
		if err == nil && ln.checksAccess(c.Class) {
			err = c.CheckAccess(d, ln.t.Loading.identifyModule)
		}
		return resolution{class: d}, err
	})
	return r.class, err
}

// ResolveType returns the class that a field descriptor names in c's code, which must have access to it.
func (ln *Linking) ResolveType(c *class.Class, descriptor string) (*class.Class, error) {
	d, err := ln.t.Loading.TypeOf(c, descriptor)
	if err == nil && ln.checksAccess(c) {
		err = c.CheckAccess(d, ln.t.Loading.identifyModule)
	}
	return d, err
}

func (ln *Linking) checksAccess(c *class.Class) bool {
	return c != nil && !c.Loader.IsBoot() && !ln.t.Loading.isAccessor(c)
}

// NestHost returns the host of c's nest. A class whose claim to a host does
// not hold is its own (JVMS 5.4.4).
func (ln *Linking) NestHost(c *class.Class) (*class.Class, error) {
	if host := c.NestHost.Load(); host != nil {
		return host, nil
	}
	host := c
	if c.File != nil && c.File.NestHost != 0 && !c.Hidden {
		claimed, refusal, err := ln.claimedHost(c)
		switch {
		case err != nil:
			return nil, err
		case refusal != "":
			ln.t.vm.stateOf(c).outcast.Store(&refusal)
		default:
			host = claimed
		}
	}
	c.NestHost.CompareAndSwap(nil, host)
	return c.NestHost.Load(), nil
}

// claimedHost returns the host that c names, or says why that is not its host.
func (ln *Linking) claimedHost(c *class.Class) (host *class.Class, refusal string, err error) {
	t := ln.t
	defer t.Release(t.Mark())
	host, err = ln.ResolveClass(c.Current, c.File.NestHost)
	switch {
	case err != nil:
		thrown, err := t.Catch(err)
		if err != nil {
			return nil, "", err
		} else if t.ClassOf(thrown).Extends("java/lang/VirtualMachineError") {
			return nil, "", t.Throw(thrown)
		}
		return nil, fmt.Sprintf("Nest host resolution of %s with host %s failed: %s",
			c.JavaName(), c.File.Pool.ClassName(c.File.NestHost), t.Describe(thrown)), nil
	case !host.SamePackage(c):
		refusal = "types are in different packages"
	case host.File == nil:
		refusal = "host is not an instance class"
	case !host.Lists(host.File.NestMembers, c):
		refusal = "current type is not listed as a nest member"
	default:
		return host, "", nil
	}
	return nil, fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
		c.JavaName(), c.Loader.Description, host.JavaName(), host.Loader.Description, refusal), nil
}

// AreNestmates reports whether two classes may use each other's private members.
func (ln *Linking) AreNestmates(a, b *class.Class) (bool, error) {
	if a == b {
		return true, nil
	}
	hostA, err := ln.NestHost(a)
	if err != nil {
		return false, err
	}
	hostB, err := ln.NestHost(b)
	return hostA == hostB, err
}

// canUse reports whether code in caller may use a member of owner that it
// reaches through the class named (JVMS 5.4.4).
func (ln *Linking) canUse(caller, named, owner *class.Class, flags classfile.Flags) (bool, error) {
	switch {
	case flags.Has(classfile.Public) || !ln.checksAccess(caller):
		return true, nil
	case flags.Has(classfile.Private):
		return ln.AreNestmates(caller, owner)
	case caller.SamePackage(owner):
		return true, nil
	}
	return flags.Has(classfile.Protected) && caller.IsSubtypeOf(owner) &&
		(flags.Has(classfile.Static) || named.IsSubtypeOf(caller) || caller.IsSubtypeOf(named)), nil
}

// inaccessible is the error for a member that caller may not use.
func (ln *Linking) inaccessible(caller, owner *class.Class, flags classfile.Flags, member string) error {
	var refusals []string
	for _, c := range []*class.Class{caller, owner} {
		if refusal := ln.t.vm.stateOf(c).outcast.Load(); refusal != nil && flags.Has(classfile.Private) {
			refusals = append(refusals, *refusal)
		}
	}
	message := fmt.Sprintf("class %s tried to access %s%s (%s)", caller.JavaName(), accessWords(flags), member, class.Whereabouts(caller, owner))
	if refusals != nil {
		message += ", (" + strings.Join(refusals, ", ") + ")"
	}
	return class.Errorf("IllegalAccessError", "%s", message)
}

func accessWords(flags classfile.Flags) string {
	var words strings.Builder
	if flags.Has(classfile.Abstract) {
		words.WriteString("abstract ")
	}
	if flags.Has(classfile.Protected) {
		words.WriteString("protected ")
	}
	if flags.Has(classfile.Private) {
		words.WriteString("private ")
	}
	return words.String()
}

// LookupField finds the field that a reference means. A nil caller may use any.
func (ln *Linking) LookupField(caller, named *class.Class, name, descriptor string) (*class.Field, error) {
	f := named.FindField(name, descriptor)
	switch {
	case f != nil:
	case ln.t.vm.JavaVersion() >= 21:
		return nil, class.Errorf("NoSuchFieldError", "Class %s does not have member field '%s %s'", named.JavaName(), classfile.JavaName(descriptor), name)
	default:
		return nil, class.Errorf("NoSuchFieldError", "%s", name)
	}
	ok, err := ln.canUse(caller, named, f.Class, f.Flags)
	if err == nil && !ok {
		err = ln.inaccessible(caller, f.Class, f.Flags, "field "+f.Class.JavaName()+"."+name)
	}
	if err == nil {
		err = ln.constrainField(caller, f)
	}
	return f, err
}

// ResolveField resolves the field of a getfield, putfield, getstatic or putstatic in m.
func (ln *Linking) ResolveField(m *class.Method, index uint16, op bytecode.Op) (*class.Field, error) {
	c := m.Class
	classIndex, name, descriptor := m.Version.File.Pool.Member(index)
	named, err := ln.ResolveClass(m.Version, classIndex)
	if err != nil {
		return nil, err
	}
	f, err := ln.LookupField(c, named, name, descriptor)
	if err != nil {
		return nil, err
	}
	static := op == bytecode.Getstatic || op == bytecode.Putstatic
	kind := "non-static"
	if static {
		kind = "static"
	}
	switch {
	case static != f.IsStatic():
		return nil, class.Errorf("IncompatibleClassChangeError", "Expected %s field %s.%s", kind, named.JavaName(), name)
	case op == bytecode.Getstatic || op == bytecode.Getfield || !f.Flags.Has(classfile.Final):
	case f.Class != c:
		return nil, class.Errorf("IllegalAccessError",
			"Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
			kind, named.JavaName(), name, c.JavaName())
	case m.Name != f.Initializer() && m.Version.File.Major >= class.StrictFinals:
		return nil, class.Errorf("IllegalAccessError",
			"Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
			kind, named.JavaName(), name, m.Name, f.Initializer())
	}
	return f, nil
}

// LookupMethod finds the method that an invoke bytecode means: for
// invokespecial the one that runs, for the others the resolved one. A nil
// caller may use any.
func (ln *Linking) LookupMethod(caller, named *class.Class, name, descriptor string, op bytecode.Op) (*class.Method, error) {
	described := func() string { return class.Describe(named.JavaName()+"."+name, descriptor) }
	m := named.FindMethod(name, descriptor)
	if m == nil || m.IsConstructor() && m.Class != named {
		return nil, class.Errorf("NoSuchMethodError", "'%s'", described())
	}
	if arrayClone := named.IsArray() && name == "clone"; !arrayClone {
		if ok, err := ln.canUse(caller, named, m.Class, m.Flags); err != nil {
			return nil, err
		} else if !ok {
			return nil, ln.inaccessible(caller, m.Class, m.Flags, "method '"+m.String()+"'")
		}
	}
	if err := ln.constrainMethod(caller, named, m); err != nil {
		return nil, err
	}
	switch static := op == bytecode.Invokestatic; {
	case static && !m.IsStatic():
		return nil, class.Errorf("IncompatibleClassChangeError", "Expected static method '%s'", m)
	case !static && m.IsStatic() && op != bytecode.Invokeinterface:
		return nil, class.Errorf("IncompatibleClassChangeError", "Expecting non-static method '%s'", described())
	case !static && m.IsStatic():
		return nil, class.Errorf("IncompatibleClassChangeError", "Expected instance not static method '%s'", described())
	case op != bytecode.Invokespecial || m.IsConstructor():
		return m, nil
	case caller != nil && caller != named && !named.IsInterface() && !caller.IsInterface() && caller.IsSubtypeOf(named):
		return caller.Super.SelectSpecial(m)
	}
	return named.SelectSpecial(m)
}

// ResolveMethod resolves the method of an invoke bytecode in c; see [Linking.LookupMethod].
func (ln *Linking) ResolveMethod(c *class.Version, index uint16, op bytecode.Op) (*class.Method, error) {
	classIndex, name, descriptor := c.File.Pool.Member(index)
	named, err := ln.ResolveClass(c, classIndex)
	if err != nil {
		return nil, err
	}
	if want := c.File.Pool.Tag(index) == classfile.TagInterfaceMethodref; want != named.IsInterface() {
		switch {
		case op == bytecode.Invokeinterface:
			return nil, class.Errorf("IncompatibleClassChangeError", "Found class %s, but interface was expected", named.JavaName())
		case op == bytecode.Invokevirtual:
			return nil, class.Errorf("IncompatibleClassChangeError", "Found interface %s, but class was expected", named.JavaName())
		case want:
			return nil, class.Errorf("IncompatibleClassChangeError", "Method '%s' must be Methodref constant",
				class.Describe(named.JavaName()+"."+name, descriptor))
		}
		return nil, class.Errorf("IncompatibleClassChangeError", "Method '%s' must be InterfaceMethodref constant",
			class.Describe(named.JavaName()+"."+name, descriptor))
	}
	return ln.LookupMethod(c.Class, named, name, descriptor, op)
}
