package shortcut

import (
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A converter adapts the arguments and the result of a lambda.
type converter struct{ machine *vm.VM }

// unwrapped returns the kind that a wrapper class holds; for any other class, Reference.
func (v converter) unwrapped(c *class.Class) class.Kind {
	for _, k := range []class.Kind(class.PrimitiveKinds) {
		if k != class.Void && v.machine.Wrapper(k) == c {
			return k
		}
	}
	return class.Reference
}

// converts reports whether widening, boxing and unboxing lead from one type to another.
func (v converter) converts(from, to *class.Class) bool {
	switch {
	case from.Kind == class.Void:
		return false
	case to.IsPrimitive():
		k := from.Kind
		if k == class.Reference {
			k = v.unwrapped(from)
		}
		return k == to.Kind || k.WidensTo(to.Kind)
	case from.IsPrimitive():
		from = v.machine.Wrapper(from.Kind)
	}
	return from.IsSubtypeOf(to)
}

// convert writes what converts allows, and casts a reference where that is not enough.
func (v converter) convert(c *code, from, to *class.Class) {
	switch {
	case from.IsSubtypeOf(to):
	case from.IsPrimitive() && to.IsPrimitive():
		widen(c, from.Kind, to.Kind)
	case from.IsPrimitive():
		box := v.machine.Wrapper(from.Kind)
		c.call(bytecode.Invokestatic, member{box.Name, "valueOf", "(" + from.Descriptor() + ")" + box.Descriptor()})
	case to.IsPrimitive():
		v.unbox(c, from, to)
	default:
		c.opWith(bytecode.Checkcast, c.class(to.Name))
	}
}

func (v converter) unbox(c *code, from, to *class.Class) {
	box, held := from.Name, to
	if k := v.unwrapped(from); k != class.Reference {
		held = v.machine.Primitive(k)
	} else {
		if box = "java/lang/Number"; to.Kind == class.Boolean || to.Kind == class.Char {
			box = v.machine.Wrapper(to.Kind).Name
		}
		c.opWith(bytecode.Checkcast, c.class(box))
	}
	c.call(bytecode.Invokevirtual, member{box, held.Name + "Value", "()" + held.Descriptor()})
	widen(c, held.Kind, to.Kind)
}

func widen(c *code, from, to class.Kind) {
	switch {
	case from == to:
	case from == class.Float:
		c.op(bytecode.F2d)
	case from == class.Long && to == class.Float:
		c.op(bytecode.L2f)
	case from == class.Long:
		c.op(bytecode.L2d)
	case to == class.Long:
		c.op(bytecode.I2l)
	case to == class.Float:
		c.op(bytecode.I2f)
	case to == class.Double:
		c.op(bytecode.I2d)
	}
}
