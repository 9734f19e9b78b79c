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
	Value int32
	Next  int // where the following instruction starts
	places
}

// places are apart since Go keeps a struct in registers only if it has at most four fields.
type places struct {
	Index  int // of a local or a pool entry; for a switch, its own position
	Target int // of a branch, or a switch's default; absolute
}

// An encoding says how to decode an opcode. Most need no branch on what they are.
type encoding struct {
	op     Op
	length uint8 // 0 if it varies, or the opcode is unknown
	// What the opcode implies.
	index uint8
	value int8
	// How to get the index and the target from the two bytes that follow it.
	indexShift uint8 // 16 if they hold none
	jumps      int8  // -1 if they are an offset, as a mask
	irregular  bool  // it has other operands
}

var encodings = func() (table [256]encoding) {
	for op := range table {
		table[op] = encoding{op: Op(op), indexShift: 16, irregular: Op(op) > JsrW}
	}
	set := func(length uint8, change func(e *encoding), runs ...Op) {
		for i := 0; i < len(runs); i += 2 {
			for op := runs[i]; op <= runs[i+1]; op++ {
				table[op].length = length
				change(&table[op])
			}
		}
	}
	short := func(first, general Op) func(*encoding) {
		return func(e *encoding) { e.op, e.index = general+(e.op-first)/4, uint8(e.op-first)%4 }
	}
	irregular := func(e *encoding) { e.irregular = true }
	set(1, func(*encoding) {}, Nop, JsrW)
	set(1, func(e *encoding) { e.op, e.value = Sipush, int8(e.op)-int8(Iconst0) }, IconstM1, Iconst5)
	set(1, short(Iload0, Iload), Iload0, Aload3)
	set(1, short(Istore0, Istore), Istore0, Astore3)
	set(2, func(e *encoding) { e.indexShift = 8 }, Ldc, Ldc, Iload, Aload, Istore, Astore, Ret, Ret)
	set(3, func(e *encoding) { e.indexShift = 0 }, LdcW, Ldc2W, Getstatic, Anewarray, Checkcast, Instanceof)
	set(3, func(e *encoding) { e.jumps = -1 }, Ifeq, Jsr, Ifnull, Ifnonnull)
	set(0, irregular, Tableswitch, Lookupswitch, Wide, Wide)
	set(2, irregular, Bipush, Bipush, Newarray, Newarray)
	set(3, irregular, Sipush, Sipush, Iinc, Iinc)
	set(4, irregular, Multianewarray, Multianewarray)
	set(5, irregular, Invokeinterface, Invokedynamic, GotoW, JsrW)
	table[LdcW].op = Ldc
	return table
}()

// Length is that of the instructions with an opcode. It is 0 if only [Decode] can tell.
func (op Op) Length() int { return int(encodings[op].length) }

func u16(b []byte) int   { return int(binary.BigEndian.Uint16(b)) }
func s16(b []byte) int32 { return int32(int16(binary.BigEndian.Uint16(b))) }
func s32(b []byte) int32 { return int32(binary.BigEndian.Uint32(b)) }

// Decode decodes the instruction that starts at bci.
func Decode(code []byte, bci int) (Instruction, error) {
	if uint(bci) >= uint(len(code)) {
		return Instruction{}, ErrTruncated
	}
	e := &encodings[code[bci]]
	next := bci + int(e.length)
	var operand uint16
	switch {
	case next > len(code):
		return Instruction{}, ErrTruncated
	case e.irregular:
		return decodeIrregular(code, bci)
	case bci+2 < len(code):
		operand = uint16(code[bci+1])<<8 | uint16(code[bci+2])
	case bci+1 < len(code):
		operand = uint16(code[bci+1]) << 8
	}
	index, target := int(e.index)|int(operand)>>(e.indexShift&31), (bci+int(int16(operand)))&int(e.jumps)
	return Instruction{e.op, int32(e.value), next, places{index, target}}, nil
}

func decodeIrregular(code []byte, bci int) (Instruction, error) {
	op, operands := Op(code[bci]), code[bci+1:]
	in := Instruction{Op: op, Next: bci + op.Length()}
	switch op {
	case Bipush:
		in.Op, in.Value = Sipush, int32(int8(operands[0]))
	case Sipush:
		in.Value = s16(operands)
	case Iinc:
		in.Index, in.Value = int(operands[0]), int32(int8(operands[1]))
	case GotoW, JsrW:
		in.Op, in.Target = Goto+(op-GotoW), bci+int(s32(operands))
	case Invokedynamic:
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
		return Instruction{}, ErrOpcode
	}
	return in, nil
}

func decodeWide(operands []byte, bci int) (Instruction, error) {
	if len(operands) < 3 {
		return Instruction{}, ErrTruncated
	}
	in := Instruction{Op: Op(operands[0]), Next: bci + 4, places: places{Index: u16(operands[1:])}}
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
	return Instruction{op, int32(cases), next, places{bci, bci + int(s32(code[at:]))}}, nil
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
