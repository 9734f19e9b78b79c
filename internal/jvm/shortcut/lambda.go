package shortcut

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// factoryName is illegal in a class file, so reflection does not show the method.
const factoryName = "<new>"

// lambdaCount numbers a VM's lambda classes, as JDK 17 does.
type lambdaCount struct{ atomic.Int64 }

// A lambda is what LambdaMetafactory is told about a site.
type lambda struct {
	converter
	factory  signature // from the captured values to the interface
	declared signature // the interface's method, erased
	used     signature // the same with its type arguments
	body     signature // with the receiver first, and a constructor's class as its result

	target      member
	refKind     uint8
	inInterface bool
}

// steersMetafactory reports whether a property asks the JDK to make its lambda classes in another way, or to dump them.
func steersMetafactory(p vm.Property) bool {
	return strings.HasPrefix(p.Key, "jdk.internal.lambda.") || strings.HasPrefix(p.Key, "jdk.invoke.LambdaMetafactory.")
}

func (s *site) lambda() (*class.Method, vm.Handle, error) {
	if slices.ContainsFunc(s.t.VM().Library().Properties, steersMetafactory) {
		return nil, vm.Null, errDeclined
	}
	l, err := s.readLambda()
	if err != nil {
		return nil, vm.Null, err
	}
	if !l.isSound() {
		return nil, vm.Null, errDeclined
	}
	name := s.caller.Name + "$$Lambda"
	if numbered, err := s.libraryHas(library.LambdaCounter); err != nil {
		return nil, vm.Null, err
	} else if numbered {
		name += fmt.Sprint("$", vm.State[lambdaCount](s.t.VM()).Add(1))
	}
	c, err := s.defineNestmate(l.assemble(name, s.name, s.pool.MethodType(s.args[0])))
	if err != nil {
		return nil, vm.Null, err
	}
	instance := vm.Null
	if len(l.factory.params) == 0 {
		instance, err = s.t.New(c)
	}
	return c.MethodNamed(factoryName), instance, err
}

func (s *site) readLambda() (l lambda, err error) {
	// No other class can name a hidden one.
	if len(s.args) != 3 || s.pool.Tag(s.args[1]) != classfile.TagMethodHandle || s.caller.Hidden || strings.HasPrefix(s.name, "<") {
		return l, errDeclined
	}
	l.converter = converter{s.t.VM()}
	if l.factory, err = s.signature(s.descriptor); err != nil {
		return l, err
	}
	if l.declared, err = s.signature(s.pool.MethodType(s.args[0])); err != nil {
		return l, err
	}
	if err = s.readBody(&l); err != nil {
		return l, err
	}
	l.used, err = s.signature(s.pool.MethodType(s.args[2]))
	return l, err
}

// readBody takes a method only if a nestmate can call it as the caller would.
func (s *site) readBody(l *lambda) error {
	refKind, index := s.pool.MethodHandle(s.args[1])
	op := bytecode.InvokeFor(refKind)
	if op == bytecode.Nop {
		return errDeclined
	}
	classIndex, _, _ := s.pool.Member(index)
	named, err := s.t.Linking.ResolveClass(s.version, classIndex)
	if err != nil {
		return err
	}
	m, err := s.t.Linking.ResolveMethod(s.version, index, op)
	if err != nil {
		return err
	}
	if refKind == classfile.RefInvokeSpecial && m.Class == s.caller && m.Flags.Has(classfile.Private) {
		if refKind = classfile.RefInvokeVirtual; named.IsInterface() {
			refKind = classfile.RefInvokeInterface
		}
	}
	if refKind == classfile.RefInvokeSpecial || named.IsArray() || m.IsPolymorphic() || m.Traits().CallerSensitive ||
		m.Flags.Has(classfile.Protected) && !s.caller.SamePackage(m.Class) {
		return errDeclined
	}
	l.target, l.refKind, l.inInterface = s.member(index), refKind, named.IsInterface()
	if l.body, err = s.signature(m.Descriptor); err != nil {
		return err
	}
	if m.IsConstructor() {
		l.body.result = named
	} else if !m.IsStatic() {
		l.body.params = slices.Insert(l.body.params, 0, named)
	}
	return nil
}

func (l *lambda) hasReceiver() bool {
	return l.refKind == classfile.RefInvokeVirtual || l.refKind == classfile.RefInvokeInterface
}

// isSound applies the linkage rules of LambdaMetafactory. It also refuses a
// serializable interface, whose class needs more methods.
func (l *lambda) isSound() bool {
	implemented, captured := l.factory.result, len(l.factory.params)
	if !implemented.IsInterface() || isSerializable(implemented) || slices.ContainsFunc(implemented.Superinterfaces(), isSerializable) ||
		len(l.used.params) != len(l.declared.params) || len(l.body.params) != captured+len(l.used.params) {
		return false
	}
	for i, have := range slices.Concat(l.factory.params, l.used.params) {
		want := l.body.params[i]
		switch {
		case i >= captured && !have.IsSubtypeOf(l.declared.params[i-captured]):
			return false
		case i == 0 && l.hasReceiver():
			if !have.IsSubtypeOf(want) {
				return false
			}
		case i < captured && have != want, !l.converts(have, want):
			return false
		}
	}
	have, want := l.body.result, l.used.result
	castable := !have.IsPrimitive() && (!want.IsPrimitive() || l.unwrapped(have) == class.Reference)
	return want.IsSubtypeOf(l.declared.result) && (want.Kind == class.Void || castable || l.converts(have, want))
}

func isSerializable(c *class.Class) bool { return c.Extends("java/io/Serializable") }

func (l *lambda) assemble(name, method, descriptor string) *assembler {
	a := newAssembler(name)
	a.interfaces = []uint16{a.class(l.factory.result.Name)}
	var fields []member
	var captures string
	for i, p := range l.factory.params {
		f := member{name, fmt.Sprint("arg$", i+1), p.Descriptor()}
		a.field(classfile.Private|classfile.Final, f.name, f.descriptor)
		fields, captures = append(fields, f), captures+f.descriptor
	}
	constructor, stack := member{name, "<init>", "(" + captures + ")V"}, 2+2*len(l.body.params)
	a.method(classfile.Private, constructor.name, constructor.descriptor, stack, func(c *code) {
		c.op(bytecode.Aload0)
		c.call(bytecode.Invokespecial, member{"java/lang/Object", "<init>", "()V"})
		slot := 1
		for _, f := range fields {
			c.op(bytecode.Aload0)
			slot = c.load(class.KindOf(f.descriptor), slot)
			c.access(bytecode.Putfield, f)
		}
		c.leave(class.Void)
	})
	a.method(classfile.Public, method, descriptor, stack, func(c *code) { l.forward(c, fields) })
	if captures == "" { // the one instance comes as the site's appendix
		a.method(classfile.Static, factoryName, "("+objectType+")"+objectType, 1, func(c *code) { c.op(bytecode.Aload0, bytecode.Areturn) })
		return a
	}
	a.method(classfile.Static, factoryName, "("+captures+")"+objectType, stack, func(c *code) {
		c.opWith(bytecode.New, c.class(name))
		c.op(bytecode.Dup)
		slot := 0
		for _, p := range l.factory.params {
			slot = c.load(p.Kind, slot)
		}
		c.call(bytecode.Invokespecial, constructor)
		c.op(bytecode.Areturn)
	})
	return a
}

// forward writes the interface's method.
func (l *lambda) forward(c *code, captured []member) {
	if l.refKind == classfile.RefNewInvokeSpecial {
		c.opWith(bytecode.New, c.class(l.target.class))
		c.op(bytecode.Dup)
	}
	for _, f := range captured {
		c.op(bytecode.Aload0)
		c.access(bytecode.Getfield, f)
	}
	slot := 1
	for i, p := range l.declared.params {
		slot = c.load(p.Kind, slot)
		l.convert(c, p, l.used.params[i])
		l.convert(c, l.used.params[i], l.body.params[len(captured)+i])
	}
	if l.inInterface {
		c.callInterface(bytecode.InvokeFor(l.refKind), l.target)
	} else {
		c.call(bytecode.InvokeFor(l.refKind), l.target)
	}
	if l.declared.result.Kind != class.Void {
		l.convert(c, l.body.result, l.declared.result)
	}
	c.leave(l.declared.result.Kind)
}
