package ir

import (
	"math"

	bc "github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
)

// A form is how an arithmetic or array bytecode translates.
type form struct {
	op, withConstant Op
	result           shape
}

var forms = [256]form{
	bc.Iadd: {AddI, AddIK, narrow}, bc.Isub: {SubI, AddIK, narrow}, bc.Imul: {MulI, MulIK, narrow},
	bc.Idiv: {DivI, DivIK, narrow}, bc.Irem: {RemI, RemIK, narrow},
	bc.Ishl: {ShlI, ShlIK, narrow}, bc.Ishr: {ShrI, ShrK, narrow}, bc.Iushr: {UshrI, UshrIK, narrow},
	bc.Iand: {And, AndK, narrow}, bc.Ior: {Or, OrK, narrow}, bc.Ixor: {Xor, XorK, narrow},
	bc.Ladd: {AddL, AddLK, wide}, bc.Lsub: {SubL, AddLK, wide}, bc.Lmul: {MulL, MulLK, wide},
	bc.Ldiv: {DivL, DivLK, wide}, bc.Lrem: {RemL, RemLK, wide},
	bc.Lshl: {ShlL, ShlLK, wide}, bc.Lshr: {ShrL, ShrK, wide}, bc.Lushr: {UshrL, UshrLK, wide},
	bc.Land: {And, AndK, wide}, bc.Lor: {Or, OrK, wide}, bc.Lxor: {Xor, XorK, wide},
	bc.Fadd: {op: AddF}, bc.Fsub: {op: SubF}, bc.Fmul: {op: MulF}, bc.Fdiv: {op: DivF}, bc.Frem: {op: Rare},
	bc.Dadd: {op: AddD, result: wide}, bc.Dsub: {op: SubD, result: wide}, bc.Dmul: {op: MulD, result: wide},
	bc.Ddiv: {op: DivD, result: wide}, bc.Drem: {op: Rare, result: wide},

	bc.I2f: {op: LongToFloat}, bc.I2d: {op: LongToDouble, result: wide},
	bc.L2i: {op: ToInt}, bc.L2f: {op: LongToFloat}, bc.L2d: {op: LongToDouble, result: wide},
	bc.F2i: {op: FloatToInt}, bc.F2l: {op: FloatToLong, result: wide}, bc.F2d: {op: FloatToDouble, result: wide},
	bc.D2i: {op: DoubleToInt}, bc.D2l: {op: DoubleToLong, result: wide}, bc.D2f: {op: DoubleToFloat},
	bc.I2b: {op: ToByte}, bc.I2c: {op: ToChar}, bc.I2s: {op: ToShort},

	bc.Iaload: {op: Load32}, bc.Laload: {op: Load64, result: wide}, bc.Faload: {op: Load32}, bc.Daload: {op: Load64, result: wide},
	bc.Aaload: {op: LoadRef, result: reference}, bc.Baload: {op: Load8}, bc.Caload: {op: LoadChar}, bc.Saload: {op: LoadShort},
	bc.Iastore: {op: Store32}, bc.Lastore: {op: Store64}, bc.Fastore: {op: Store32}, bc.Dastore: {op: Store64},
	bc.Aastore: {op: StoreRef}, bc.Bastore: {op: Store8}, bc.Castore: {op: Store16}, bc.Sastore: {op: Store16},
}

// translate emits one bytecode, and returns the index of the next to translate.
func (t *translator) translate(in bc.Instruction) int {
	switch op, f := in.Op, forms[in.Op]; op {
	case bc.Nop:
	case bc.AconstNull:
		t.pushConstant(reference, 0)
	case bc.Sipush:
		t.pushConstant(narrow, int64(in.Value))
	case bc.Lconst0, bc.Lconst1:
		t.pushConstant(wide, int64(op-bc.Lconst0))
	case bc.Fconst0, bc.Fconst1, bc.Fconst2:
		t.pushConstant(narrow, int64(math.Float32bits(float32(op-bc.Fconst0))))
	case bc.Dconst0, bc.Dconst1:
		t.pushConstant(wide, int64(math.Float64bits(float64(op-bc.Dconst0))))
	case bc.Ldc, bc.Ldc2W:
		t.loadConstant(uint16(in.Index))
	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		s := [...]shape{narrow, wide, narrow, wide, reference}[op-bc.Iload]
		t.stack = append(t.stack, operand{shape: s, register: t.register[in.Index]})
	case bc.Istore, bc.Lstore, bc.Fstore, bc.Dstore, bc.Astore:
		t.store(in.Index)
	case bc.Iinc:
		r := t.register[in.Index]
		t.release(r)
		t.emit(withConst(Instr{Op: AddIK, A: r, B: r}, int64(in.Value)))
	case bc.Iaload, bc.Laload, bc.Faload, bc.Daload, bc.Aaload, bc.Baload, bc.Caload, bc.Saload:
		t.produce(Instr{Op: f.op, B: t.peek(1), C: t.peek(0)}, 2, f.result, t.references())
	case bc.Iastore, bc.Lastore, bc.Fastore, bc.Dastore, bc.Aastore, bc.Bastore, bc.Castore, bc.Sastore:
		t.consume(Instr{Op: f.op, B: t.peek(2), C: t.peek(1), A: t.peek(0)}, 3)
	case bc.Pop, bc.Pop2:
		t.drop(t.count(1+int(op-bc.Pop), 0))
	case bc.Dup, bc.DupX1, bc.DupX2, bc.Dup2, bc.Dup2X1, bc.Dup2X2:
		t.duplicate(1+int(op-bc.Dup)/3, int(op-bc.Dup)%3)
	case bc.Swap:
		t.duplicate(1, 1)
		t.drop(1)
	case bc.Ineg:
		t.unary(withConst(Instr{Op: MulIK}, -1), narrow)
	case bc.Lneg:
		t.unary(withConst(Instr{Op: MulLK}, -1), wide)
	case bc.Fneg:
		t.unary(withConst(Instr{Op: XorK}, math.MinInt32), narrow)
	case bc.Dneg:
		t.unary(withConst(Instr{Op: XorK}, math.MinInt64), wide)
	case bc.I2l:
		t.stack[len(t.stack)-1].shape = wide
	case bc.I2f, bc.I2d, bc.L2i, bc.L2f, bc.L2d, bc.F2i, bc.F2l, bc.F2d, bc.D2i, bc.D2l, bc.D2f, bc.I2b, bc.I2c, bc.I2s:
		t.unary(Instr{Op: f.op}, f.result)
	case bc.Lcmp:
		return t.threeWay(in, CmpL, 0)
	case bc.Fcmpl, bc.Fcmpg:
		return t.threeWay(in, CmpF, 2*int32(op-bc.Fcmpl)-1)
	case bc.Dcmpl, bc.Dcmpg:
		return t.threeWay(in, CmpD, 2*int32(op-bc.Dcmpl)-1)
	case bc.Ifeq, bc.Ifne, bc.Iflt, bc.Ifge, bc.Ifgt, bc.Ifle:
		t.pushConstant(narrow, 0)
		t.compare(condition(op-bc.Ifeq), in.Target)
	case bc.Ifnull, bc.Ifnonnull:
		t.pushConstant(narrow, 0)
		t.compare(condition(op-bc.Ifnull), in.Target)
	case bc.IfIcmpeq, bc.IfIcmpne, bc.IfIcmplt, bc.IfIcmpge, bc.IfIcmpgt, bc.IfIcmple, bc.IfAcmpeq, bc.IfAcmpne:
		t.compare(condition(op-bc.IfIcmpeq)%6, in.Target)
	case bc.Getstatic, bc.Putstatic, bc.Getfield, bc.Putfield:
		t.accessField(in)
	case bc.Invokevirtual, bc.Invokespecial, bc.Invokestatic, bc.Invokeinterface, bc.Invokedynamic:
		t.invoke(in)
	case bc.New:
		t.setSite()
		t.produce(Instr{Op: Resolve}, 0, reference, t.references())
	case bc.Newarray, bc.Anewarray:
		t.setSite()
		t.produce(Instr{Op: Resolve, B: t.peek(0)}, 1, reference, t.references())
	case bc.Multianewarray:
		t.settleAll()
		t.produce(Instr{Op: Rare, B: t.peek(int(in.Value) - 1)}, int(in.Value), reference, t.references())
	case bc.Arraylength:
		t.produce(Instr{Op: Length, B: t.peek(0)}, 1, narrow, t.references())
	case bc.Checkcast:
		t.consume(Instr{Op: Resolve, B: t.peek(0)}, 0)
	case bc.Instanceof:
		t.produce(Instr{Op: Resolve, B: t.peek(0)}, 1, narrow, t.references())
	case bc.Monitorenter:
		t.consume(Instr{Op: MonitorEnter, B: t.peek(0)}, 1)
	case bc.Monitorexit:
		t.consume(Instr{Op: MonitorExit, B: t.peek(0)}, 1)
	default:
		if f.op == Enter {
			t.transfer(in)
			return noSuccessor
		}
		t.binary(f)
	}
	return in.Next
}

// transfer emits a bytecode that does not fall through.
func (t *translator) transfer(in bc.Instruction) {
	switch in.Op {
	case bc.Goto:
		t.jump(in.Target)
	case bc.Jsr:
		t.callSubroutine(in)
	case bc.Ret:
		t.returnFromSubroutine(in.Index)
	case bc.Tableswitch, bc.Lookupswitch:
		t.switchOn(in)
	case bc.Ireturn, bc.Lreturn, bc.Freturn, bc.Dreturn, bc.Areturn, bc.Return:
		t.leave(in.Op != bc.Return)
	case bc.Athrow:
		t.consume(Instr{Op: Throw, B: t.peek(0)}, 1)
	default:
		t.fail("has the bytecode " + in.Op.String())
	}
}

// consume emits an instruction with no result, at which the thread may stop.
func (t *translator) consume(i Instr, operands int) {
	t.emitSafe(i, t.references())
	t.drop(operands)
}

func (t *translator) unary(i Instr, result shape) {
	i.B = t.peek(0)
	t.produce(i, 1, result, 0)
}

func (t *translator) binary(f form) {
	k, useConstant := t.top().value, t.top().constant && f.withConstant != Enter
	switch f.op {
	case SubI, SubL:
		k = -k
	case DivI, RemI, DivL, RemL:
		useConstant = useConstant && k != 0 && k != -1
	case ShlI, ShrI, UshrI:
		k &= 31
	case ShlL, ShrL, UshrL:
		k &= 63
	}
	if useConstant {
		t.drop(1)
		t.unary(withConst(Instr{Op: f.withConstant}, k), f.result)
		return
	}
	t.produce(Instr{Op: f.op, B: t.peek(1), C: t.peek(0)}, 2, f.result, t.references())
}

func (t *translator) loadConstant(index uint16) {
	s := reference
	switch t.pool.Tag(index) {
	case classfile.TagInteger, classfile.TagFloat:
		t.pushConstant(narrow, int64(int32(t.pool.Bits(index))))
		return
	case classfile.TagLong, classfile.TagDouble:
		t.pushConstant(wide, int64(t.pool.Bits(index)))
		return
	case classfile.TagDynamic:
		_, _, descriptor := t.pool.Dynamic(index)
		s = shapeOf(class.KindOf(descriptor))
	}
	t.produce(Instr{Op: Resolve}, 0, s, t.references())
}

func (t *translator) accessField(in bc.Instruction) {
	_, _, descriptor := t.pool.Member(uint16(in.Index))
	switch s := shapeOf(class.KindOf(descriptor)); in.Op {
	case bc.Getstatic:
		t.produce(Instr{Op: Resolve}, 0, s, t.references())
	case bc.Getfield:
		t.produce(Instr{Op: Resolve, B: t.peek(0)}, 1, s, t.references())
	case bc.Putstatic:
		t.consume(Instr{Op: Resolve, A: t.peek(0)}, 1)
	default:
		t.consume(Instr{Op: Resolve, B: t.peek(1), A: t.peek(0)}, 2)
	}
}
