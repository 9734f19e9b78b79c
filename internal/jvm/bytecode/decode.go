// Package bytecode decodes the instructions of a method, and words the message
// of a NullPointerException from them.
//
// Decode folds the short and wide encodings of an instruction into one form, so
// that its users handle each operation once. It checks that an instruction lies
// within the code, and nothing else: operands are the verifier's concern.
package bytecode

import (
	"encoding/binary"
	"errors"
)

// The errors of Decode.
var (
	ErrOpcode    = errors.New("unknown opcode")
	ErrTruncated = errors.New("the code ends within an instruction")
	ErrWide      = errors.New("wide precedes an instruction that has no wide form")
	ErrSwitch    = errors.New("a switch has a negative number of cases")
)

// Instruction is a decoded instruction. Op is never Wide, LdcW, GotoW, JsrW, Bipush,
// an Iconst or a form like Iload0: these become the widened instruction, Ldc,
// Goto, Jsr, Sipush and Iload.
type Instruction struct {
	Op Op
	// Value is the constant of Sipush, the increment of Iinc, the element type of
	// Newarray, the dimensions of Multianewarray, the argument count of
	// Invokeinterface, or a switch's number of cases.
	Value  int32
	Next   int // where the following instruction starts
	Index  int // of a local or a pool entry; for a switch, its own position
	Target int // of a branch, or a switch's default; absolute
}

// lengths holds the length of each instruction; for a switch or Wide, of its opcode.
var lengths = func() (table [256]uint8) {
	for _, run := range []struct {
		first, last Op
		length      uint8
	}{
		{Nop, JsrW, 1},
		{Bipush, Ldc, 2}, {Sipush, Sipush, 3}, {LdcW, Ldc2W, 3},
		{Iload, Aload, 2}, {Istore, Astore, 2}, {Iinc, Iinc, 3},
		{Ifeq, Jsr, 3}, {Ret, Ret, 2}, {Ifnull, Ifnonnull, 3}, {GotoW, JsrW, 5},
		{Getstatic, Anewarray, 3}, {Invokeinterface, Invokedynamic, 5}, {Newarray, Newarray, 2},
		{Checkcast, Instanceof, 3}, {Multianewarray, Multianewarray, 4},
	} {
		for op := run.first; op <= run.last; op++ {
			table[op] = run.length
		}
	}
	return table
}()

func u16(b []byte) int   { return int(binary.BigEndian.Uint16(b)) }
func s16(b []byte) int32 { return int32(int16(binary.BigEndian.Uint16(b))) }
func s32(b []byte) int32 { return int32(binary.BigEndian.Uint32(b)) }

// Decode decodes the instruction that starts at bci.
func Decode(code []byte, bci int) (Instruction, error) {
	if uint(bci) >= uint(len(code)) {
		return Instruction{}, ErrTruncated
	}
	op := Op(code[bci])
	in := Instruction{Op: op, Next: bci + int(lengths[op])}
	if in.Next > len(code) {
		return Instruction{}, ErrTruncated
	}
	operands := code[bci+1:]
	switch op {
	case IconstM1, Iconst0, Iconst1, Iconst2, Iconst3, Iconst4, Iconst5:
		in.Op, in.Value = Sipush, int32(op)-int32(Iconst0)
	case Bipush:
		in.Op, in.Value = Sipush, int32(int8(operands[0]))
	case Sipush:
		in.Value = s16(operands)
	case Ldc, Iload, Lload, Fload, Dload, Aload, Istore, Lstore, Fstore, Dstore, Astore, Ret:
		in.Index = int(operands[0])
	case LdcW:
		in.Op, in.Index = Ldc, u16(operands)
	case Iload0, Iload1, Iload2, Iload3, Lload0, Lload1, Lload2, Lload3, Fload0, Fload1, Fload2, Fload3,
		Dload0, Dload1, Dload2, Dload3, Aload0, Aload1, Aload2, Aload3:
		in.Op, in.Index = Iload+(op-Iload0)/4, int(op-Iload0)%4
	case Istore0, Istore1, Istore2, Istore3, Lstore0, Lstore1, Lstore2, Lstore3, Fstore0, Fstore1, Fstore2, Fstore3,
		Dstore0, Dstore1, Dstore2, Dstore3, Astore0, Astore1, Astore2, Astore3:
		in.Op, in.Index = Istore+(op-Istore0)/4, int(op-Istore0)%4
	case Iinc:
		in.Index, in.Value = int(operands[0]), int32(int8(operands[1]))
	case Ifeq, Ifne, Iflt, Ifge, Ifgt, Ifle, IfIcmpeq, IfIcmpne, IfIcmplt, IfIcmpge, IfIcmpgt, IfIcmple,
		IfAcmpeq, IfAcmpne, Goto, Jsr, Ifnull, Ifnonnull:
		in.Target = bci + int(s16(operands))
	case GotoW, JsrW:
		in.Op, in.Target = Goto+(op-GotoW), bci+int(s32(operands))
	case Ldc2W, Getstatic, Putstatic, Getfield, Putfield, Invokevirtual, Invokespecial, Invokestatic,
		Invokedynamic, New, Anewarray, Checkcast, Instanceof:
		in.Index = u16(operands)
	case Invokeinterface, Multianewarray:
		in.Index, in.Value = u16(operands), int32(operands[2])
	case Newarray:
		in.Value = int32(operands[0])
	case Tableswitch, Lookupswitch:
		return decodeSwitch(code, bci)
	case Wide:
		return decodeWide(operands, bci)
	default:
		if op > JsrW {
			return Instruction{}, ErrOpcode
		}
	}
	return in, nil
}

func decodeWide(operands []byte, bci int) (Instruction, error) {
	if len(operands) < 3 {
		return Instruction{}, ErrTruncated
	}
	in := Instruction{Op: Op(operands[0]), Index: u16(operands[1:]), Next: bci + 4}
	switch in.Op {
	case Iload, Lload, Fload, Dload, Aload, Istore, Lstore, Fstore, Dstore, Astore, Ret:
	case Iinc:
		if len(operands) < 5 {
			return Instruction{}, ErrTruncated
		}
		in.Value, in.Next = s16(operands[3:]), bci+6
	default:
		return Instruction{}, ErrWide
	}
	return in, nil
}

// SwitchOperands is where the operands of the switch at bci start, after their padding.
func SwitchOperands(bci int) int { return (bci + 4) &^ 3 }

func decodeSwitch(code []byte, bci int) (Instruction, error) {
	op, at := Op(code[bci]), SwitchOperands(bci)
	header, row, fewest := 8, 8, 0
	if op == Tableswitch {
		header, row, fewest = 12, 4, 1
	}
	if at+header > len(code) {
		return Instruction{}, ErrTruncated
	}
	cases := int(s32(code[at+4:]))
	if op == Tableswitch {
		cases = int(s32(code[at+8:])) - cases + 1
	}
	if cases < fewest {
		return Instruction{}, ErrSwitch
	}
	next := at + header + cases*row
	if next > len(code) {
		return Instruction{}, ErrTruncated
	}
	return Instruction{Op: op, Value: int32(cases), Next: next, Index: bci, Target: bci + int(s32(code[at:]))}, nil
}

// Cases is the number of cases of a switch, without the default; 0 for other instructions.
func (in Instruction) Cases() int {
	if in.Op != Tableswitch && in.Op != Lookupswitch {
		return 0
	}
	return int(in.Value)
}

// Case is case i of a switch that was decoded from code.
func (in Instruction) Case(code []byte, i int) (key int32, target int) {
	operands := code[SwitchOperands(in.Index):]
	if in.Op == Tableswitch {
		return s32(operands[4:]) + int32(i), in.Index + int(s32(operands[12+4*i:]))
	}
	return s32(operands[8+8*i:]), in.Index + int(s32(operands[12+8*i:]))
}
