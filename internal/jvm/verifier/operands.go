package verifier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// The range of newarray's operand.
const (
	firstArrayType = 4
	lastArrayType  = 11
)

// checkOperands checks what can be told of an instruction without a frame (JVMS 4.9.1).
func (v *verifier) checkOperands(in *bytecode.Instruction) {
	switch in.Op {
	case bytecode.Iload, bytecode.Fload, bytecode.Aload, bytecode.Iinc, bytecode.Ret,
		bytecode.Istore, bytecode.Fstore, bytecode.Astore:
		v.checkLocal(in.Index, "Local variable table overflow")
	case bytecode.Lload, bytecode.Dload:
		v.checkLocal(in.Index+1, "get long/double overflows locals")
	case bytecode.Lstore, bytecode.Dstore:
		v.checkLocal(in.Index+1, "Local variable table overflow")
	case bytecode.Ldc, bytecode.Ldc2W:
		if v.constantType(in.Index).isWide() != (in.Op == bytecode.Ldc2W) {
			v.failConstant(in.Index)
		}
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.checkConstant(in.Index, classfile.TagFieldref)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.checkCall(in)
	case bytecode.New, bytecode.Anewarray, bytecode.Multianewarray, bytecode.Checkcast, bytecode.Instanceof:
		v.checkClassOperand(in)
	case bytecode.Newarray:
		if in.Value < firstArrayType || in.Value > lastArrayType {
			v.reject("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case bytecode.Tableswitch, bytecode.Lookupswitch:
		v.checkSwitch(in)
	}
}

func (v *verifier) checkLocal(i int, message string) {
	if i >= int(v.method.Code.MaxLocals) {
		v.fail(v.wording(message, "Illegal local variable number"), fmt.Sprintf("Local index %d is invalid", i))
	}
}

func (v *verifier) checkConstant(index int, tag classfile.Tag) {
	if v.pool.Tag(uint16(index)) != tag {
		v.failConstant(index)
	}
}

func (v *verifier) failConstant(index int) {
	checking, inferring := "Illegal type at constant pool entry", "Illegal type in constant pool"
	if index == 0 || index >= v.pool.Len() {
		checking, inferring = "Illegal constant pool index", "Illegal constant pool index"
	}
	v.fail(v.wording(fmt.Sprintf("%s %d in class %s", checking, index, strings.ReplaceAll(v.file.Name, "/", ".")), inferring),
		fmt.Sprintf("Constant pool index %d is invalid", index))
}

// constantType is the type that ldc gives a pool entry.
func (v *verifier) constantType(index int) vtype {
	switch v.pool.Tag(uint16(index)) {
	case classfile.TagInteger:
		return integer
	case classfile.TagFloat:
		return float
	case classfile.TagLong:
		return long
	case classfile.TagDouble:
		return double
	case classfile.TagString:
		return v.named("java/lang/String")
	case classfile.TagClass:
		if v.file.Major >= classfile.Java5 {
			return v.named("java/lang/Class")
		}
	case classfile.TagMethodHandle:
		return v.named("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return v.named("java/lang/invoke/MethodType")
	case classfile.TagDynamic:
		return v.signatureAt(index).result
	}
	v.failConstant(index)
	return top
}

func (v *verifier) checkCall(in *bytecode.Instruction) {
	index := uint16(in.Index)
	switch in.Op {
	case bytecode.Invokedynamic:
		v.checkConstant(in.Index, classfile.TagInvokeDynamic)
		if v.code[in.Next-2]|v.code[in.Next-1] != 0 {
			v.fail("Third and fourth operand bytes of invokedynamic must be zero", "")
		}
	case bytecode.Invokeinterface:
		v.checkConstant(in.Index, classfile.TagInterfaceMethodref)
		if slots, _ := classfile.MethodSlots(v.memberAt(in.Index).descriptor); int(in.Value) != slots+1 {
			v.reject("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface")
		}
		if v.code[in.Next-1] != 0 {
			v.fail("Fourth operand byte of invokeinterface must be zero", "")
		}
	default:
		if in.Op == bytecode.Invokevirtual || v.file.Major < classfile.Java8 || v.pool.Tag(index) != classfile.TagInterfaceMethodref {
			v.checkConstant(in.Index, classfile.TagMethodref)
		}
	}
	switch name := v.memberAt(in.Index).name; {
	case name[0] != '<':
	case name != "<init>":
		v.fail("Illegal call to internal method", "")
	case in.Op != bytecode.Invokespecial:
		v.reject("Illegal call to internal method", "Must call initializers using invokespecial")
	}
}

func (v *verifier) checkClassOperand(in *bytecode.Instruction) {
	v.checkConstant(in.Index, classfile.TagClass)
	switch dimensions := v.classAt(uint16(in.Index)).dimensions(); {
	case in.Op == bytecode.New && dimensions > 0:
		v.reject("Illegal new instruction", "Illegal creation of multi-dimensional array")
	case in.Op == bytecode.Anewarray && dimensions == classfile.MaxDimensions:
		v.reject("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions")
	case in.Op != bytecode.Multianewarray:
	case dimensions == 0:
		v.reject("Illegal constant pool index in multianewarray instruction", "Illegal dimension argument")
	case in.Value == 0 || int(in.Value) > dimensions:
		v.reject(fmt.Sprint("Illegal dimension in multianewarray instruction: ", in.Value), "Illegal dimension argument")
	}
}

func (v *verifier) checkSwitch(in *bytecode.Instruction) {
	padding := v.code[v.bci+1 : bytecode.SwitchOperands(v.bci)]
	if v.file.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		v.reject("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
	}
	for i := 1; i < in.Cases(); i++ {
		previous, _ := in.Case(v.code, i-1)
		if key, _ := in.Case(v.code, i); key <= previous {
			v.reject("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}

// eachTarget visits the places that an instruction can jump to.
func (v *verifier) eachTarget(in *bytecode.Instruction, visit func(target int)) {
	if !in.Op.IsBranch() {
		return
	}
	visit(in.Target)
	for i := range in.Cases() {
		_, target := in.Case(v.code, i)
		visit(target)
	}
}
