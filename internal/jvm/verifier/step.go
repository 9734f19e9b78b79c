package verifier

import (
	"github.com/tenure/tenure/internal/jvm/bytecode"
)

// step applies an instruction, whose operands have been checked, to the frame.
// Where control goes next is the caller's concern, and so are subroutines.
func (v *verifier) step(in *bytecode.Instruction) {
	switch op := in.Op; op {
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc, bytecode.Ldc2W:
		v.push(v.constantType(in.Index))
	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload:
		v.push(v.loadLocal(in.Index, primitive(op.Effect().Leaves[0])))
	case bytecode.Aload:
		v.push(v.loadLocal(in.Index, object))
	case bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore:
		v.storeLocal(in.Index, v.pop(primitive(op.Effect().Takes[0])))
	case bytecode.Astore:
		t := v.popSlot()
		if !t.isPointer() && t.kind() != returnAddress {
			v.failOperand(t, object, anyPointer)
		}
		v.storeLocal(in.Index, t)
	case bytecode.Iinc:
		v.loadLocal(in.Index, integer)
	case bytecode.Iaload, bytecode.Laload, bytecode.Faload, bytecode.Daload, bytecode.Baload, bytecode.Caload, bytecode.Saload:
		v.popElement(op, op-bytecode.Iaload)
		v.push(primitive(op.Effect().Leaves[0]))
	case bytecode.Aaload:
		if array := v.popElement(op, op-bytecode.Iaload); array == null {
			v.push(null)
		} else {
			v.push(array - dimension)
		}
	case bytecode.Iastore, bytecode.Lastore, bytecode.Fastore, bytecode.Dastore, bytecode.Bastore, bytecode.Castore, bytecode.Sastore:
		v.pop(primitive(op.Effect().Takes[2]))
		v.popElement(op, op-bytecode.Iastore)
	case bytecode.Aastore:
		v.pop(object)
		v.popElement(op, op-bytecode.Iastore)
	case bytecode.Pop, bytecode.Pop2, bytecode.Dup, bytecode.DupX1, bytecode.DupX2, bytecode.Dup2, bytecode.Dup2X1,
		bytecode.Dup2X2, bytecode.Swap:
		v.shuffle(op.Shuffle())
	case bytecode.Ireturn, bytecode.Lreturn, bytecode.Freturn, bytecode.Dreturn:
		v.returnValue(v.pop(primitive(op.Effect().Takes[0])))
	case bytecode.Areturn:
		v.returnValue(v.popPointer())
	case bytecode.Return:
		v.returnVoid()
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.accessField(in)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.invoke(in)
	case bytecode.New:
		v.push(uninitialized.with(v.bci))
	case bytecode.Newarray:
		v.pop(integer)
		v.push(reference.with(int(in.Value-firstArrayType)) + dimension)
	case bytecode.Anewarray:
		v.pop(integer)
		v.push(v.classAt(uint16(in.Index)) + dimension)
	case bytecode.Multianewarray:
		for range in.Value {
			v.pop(integer)
		}
		v.push(v.classAt(uint16(in.Index)))
	case bytecode.Arraylength:
		if array := v.popPointer(); array != null && !array.isArray() {
			v.failArray(op, "array", "Invalid type: "+v.taken(array))
		}
		v.push(integer)
	case bytecode.Athrow:
		v.pop(throwable)
	case bytecode.Checkcast:
		v.pop(object)
		v.push(v.classAt(uint16(in.Index)))
	case bytecode.Instanceof:
		v.pop(object)
		v.push(integer)
	default:
		v.apply(op.Effect())
	}
}

// apply steps over an instruction that leaves a primitive or nothing, and is content with any pointer.
func (v *verifier) apply(e *bytecode.Effect) {
	for i := len(e.Takes) - 1; i >= 0; i-- {
		if e.Takes[i] == 'A' {
			v.popPointer()
		} else {
			v.pop(primitive(e.Takes[i]))
		}
	}
	if e.Leaves != "" {
		v.push(primitive(e.Leaves[0]))
	}
}

// elements are those of the array loads and stores, in the order of their opcodes.
var elements = [...]struct {
	vtype
	plural string
}{
	{intElement, "ints"}, {longElement, "longs"}, {floatElement, "floats"}, {doubleElement, "doubles"},
	{object, "objects or arrays"}, {byteElement, "bytes or Booleans"}, {charElement, "chars"}, {shortElement, "shorts"},
}

// popElement takes an index, and an array of the nth kind of element, which it returns.
func (v *verifier) popElement(op, n bytecode.Op) vtype {
	v.pop(integer)
	array, want := v.popPointer(), elements[n]
	switch {
	case array == null, array == want.vtype+dimension:
	case want.vtype == byteElement && array == booleanElement+dimension:
	case want.vtype == object && array.kind() == reference && array.objectDepth() > 0:
	case want.vtype == byteElement:
		v.failArray(op, "array of "+want.plural, "Invalid type: "+v.taken(array))
	case want.vtype == object:
		v.failArray(op, "array of "+want.plural, notAssignable(v.taken(array), anyPointer))
	default:
		v.failArray(op, "array of "+want.plural, notAssignable(v.taken(array), v.describe(want.vtype+dimension)))
	}
	return array
}

func (v *verifier) failArray(op bytecode.Op, want, reason string) {
	v.failInFrame(v.wording(badOperand+" in "+op.String(), "Expecting to find "+want+" on stack"), reason)
}

const wrongReturn = "Wrong return type in function"

func (v *verifier) returnValue(t vtype) {
	message := "Bad return type"
	if v.result == top {
		message = "Method does not expect a return value"
	} else if v.assignable(t, v.result) {
		return
	}
	v.failInFrame(v.wording(message, wrongReturn), notAssignable(v.taken(t), v.describe(v.result)+" (from method signature)"))
}

func (v *verifier) returnVoid() {
	if v.result != top {
		v.reject("Method expects a return value", wrongReturn)
	}
	if v.thisUninitialized && v.method.Name == "<init>" {
		v.reject("Constructor must call super() or this() before return", "Constructor must call super() or this()")
	}
}
