package parse

import (
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// declare notes the type that a descriptor in a class promises. The verifier does not hold code to an interface.
func (a *activation) declare(v *ssa.Value, in *class.Class, descriptor string) {
	if c := a.classNamed(in.Loader, descriptor); c != nil && !c.IsPrimitive() {
		a.promise(v, c)
	}
}

func (a *activation) promise(v *ssa.Value, c *class.Class) {
	if element := c.Element(); !element.IsInterface() {
		v.Type, v.Exact = c, element.IsPrimitive() || element.Flags.Has(classfile.Final)
	}
}

// classNamed returns the class that a loader is known to give for a descriptor, or nil.
func (a *activation) classNamed(loader *class.Loader, descriptor string) *class.Class {
	switch descriptor[0] {
	case '[':
		if component := a.classNamed(loader, descriptor[1:]); component != nil {
			return component.Array()
		}
		return nil
	case 'L':
		name := descriptor[1 : len(descriptor)-1]
		if loader.Permanent && strings.HasPrefix(name, "java/") {
			loader = a.vm.Classes.Boot
		}
		return loader.Find(name)
	}
	return a.vm.Primitive(class.Kind(descriptor[0]))
}

func (a *activation) declareResult(v *ssa.Value, m *class.Method) {
	if v.Kind == class.Reference && !m.IsPolymorphic() {
		a.declare(v, m.Class, m.Descriptor[strings.LastIndexByte(m.Descriptor, ')')+1:])
	}
}

// declareParameters gives their types to the registers, as the method starts.
func (a *activation) declareParameters() {
	m, registers := a.code.Method, a.registers
	if !m.IsStatic() {
		if registers[0] != nil {
			a.promise(registers[0], m.Class)
		}
		registers = registers[1:]
	}
	descriptors, _ := classfile.SplitMethod(m.Descriptor)
	for i, descriptor := range descriptors {
		if v := registers[i]; v != nil && v.Kind == class.Reference {
			a.declare(v, m.Class, descriptor)
		}
	}
}

// typeTest returns a CheckCast or an InstanceOf, not yet added.
func (a *activation) typeTest(op ssa.Op, kind class.Kind, c *class.Class, x *ssa.Value) *ssa.Value {
	v := a.withClass(op, kind, c, x)
	if x.Exact || x.IsConst() || c.Flags.Has(classfile.Final|classfile.Abstract) || x.Type != nil && x.Type.IsSubtypeOf(c) {
		return v
	}
	if leaf := a.vm.Classes.IsLeaf(c); leaf != nil {
		a.f.Assume(leaf)
		v.NoSubclass = true
	}
	return v
}

// soleTarget returns the one method that the loaded classes have for a call, or nil.
func (a *activation) soleTarget(call class.Call, receiver *ssa.Value) *class.Method {
	c := call.Named
	if t := receiver.Type; t != nil && !t.IsInterface() && t.IsSubtypeOf(c) {
		c = t
	}
	if c.IsInterface() || c.IsArray() || call.Special {
		return nil
	}
	m, assumption := a.vm.Classes.SoleTarget(c, call)
	if m != nil {
		a.f.Assume(assumption)
		a.f.DependOn(c)
		a.f.DependOn(m.Class)
	}
	return m
}

// A field that is read is likely to hold what the same graph has stored there, or what a constant
// object has there now. Where many callers share a method, as they do the library's streams and
// collections, that says more of a receiver than the profile. It is a guess, and so is checked;
// the check goes if a pass finds it to be so.

// An origin is what a reference is likely to be.
type origin struct {
	value  *ssa.Value
	object object.Ref
}

type fieldOf struct {
	object *ssa.Value
	offset uintptr
}

func (a *activation) originOf(v *ssa.Value) origin {
	if o, ok := a.origins[v.Unchecked()]; ok {
		return o
	}
	return origin{v, v.Object}
}

func (a *activation) noteStore(to *ssa.Value, f *class.Field, value *ssa.Value) {
	if o := a.originOf(to); o.value != nil && o.value.Unchecked().Op == ssa.New {
		a.stored[fieldOf{o.value.Unchecked(), f.Offset}] = a.originOf(value)
	}
}

func (a *activation) noteLoad(load, from *ssa.Value, f *class.Field) {
	switch o := a.originOf(from); {
	case o.object != object.Null:
		if f.Flags.Has(classfile.Final) && (f.IsStatic() || a.Leaf.ClassOf(o.object).IsSubtypeOf(f.Class)) {
			a.origins[load] = origin{object: a.Leaf.Load(o.object, f.Offset)}
		}
	case o.value != nil:
		if content, ok := a.stored[fieldOf{o.value.Unchecked(), f.Offset}]; ok {
			a.origins[load] = content
		}
	}
}

// guessClass returns the likely class of an object, or nil.
func (a *activation) guessClass(v *ssa.Value) *class.Class {
	switch o := a.originOf(v); {
	case a.code.Has(a.index, ir.Misled):
	case o.object != object.Null:
		return a.Leaf.ClassOf(o.object)
	case o.value != nil && o.value.Exact:
		return o.value.Type
	}
	return nil
}

// commonType returns the type that some values share, null aside, if they do.
func commonType(values []*ssa.Value) (c *class.Class, exact bool) {
	for _, v := range values {
		switch {
		case v.IsConst():
		case v.Type == nil || c != nil && v.Type != c:
			return nil, false
		default:
			c, exact = v.Type, v.Exact && (exact || c == nil)
		}
	}
	return c, exact
}
