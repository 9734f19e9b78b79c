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
	result           class.Kind
}

var forms = [256]form{
	bc.Iadd: {AddI, AddIK, class.Int}, bc.Isub: {SubI, AddIK, class.Int}, bc.Imul: {MulI, MulIK, class.Int},
	bc.Idiv: {DivI, DivIK, class.Int}, bc.Irem: {RemI, RemIK, class.Int},
	bc.Ishl: {ShlI, ShlIK, class.Int}, bc.Ishr: {ShrI, ShrK, class.Int}, bc.Iushr: {UshrI, UshrIK, class.Int},
	bc.Iand: {And, AndK, class.Int}, bc.Ior: {Or, OrK, class.Int}, bc.Ixor: {Xor, XorK, class.Int},
	bc.Ladd: {AddL, AddLK, class.Long}, bc.Lsub: {SubL, AddLK, class.Long}, bc.Lmul: {MulL, MulLK, class.Long},
	bc.Ldiv: {DivL, DivLK, class.Long}, bc.Lrem: {RemL, RemLK, class.Long},
	bc.Lshl: {ShlL, ShlLK, class.Long}, bc.Lshr: {ShrL, ShrK, class.Long}, bc.Lushr: {UshrL, UshrLK, class.Long},
	bc.Land: {And, AndK, class.Long}, bc.Lor: {Or, OrK, class.Long}, bc.Lxor: {Xor, XorK, class.Long},
	bc.Fadd: {op: AddF, result: class.Float}, bc.Fsub: {op: SubF, result: class.Float}, bc.Fmul: {op: MulF, result: class.Float},
	bc.Fdiv: {op: DivF, result: class.Float}, bc.Frem: {op: Rare, result: class.Float},
	bc.Dadd: {op: AddD, result: class.Double}, bc.Dsub: {op: SubD, result: class.Double}, bc.Dmul: {op: MulD, result: class.Double},
	bc.Ddiv: {op: DivD, result: class.Double}, bc.Drem: {op: Rare, result: class.Double},

	bc.I2l: {op: Move, result: class.Long}, bc.I2f: {op: LongToFloat, result: class.Float}, bc.I2d: {op: LongToDouble, result: class.Double},
	bc.L2i: {op: ToInt, result: class.Int}, bc.L2f: {op: LongToFloat, result: class.Float}, bc.L2d: {op: LongToDouble, result: class.Double},
	bc.F2i: {op: FloatToInt, result: class.Int}, bc.F2l: {op: FloatToLong, result: class.Long}, bc.F2d: {op: FloatToDouble, result: class.Double},
	bc.D2i: {op: DoubleToInt, result: class.Int}, bc.D2l: {op: DoubleToLong, result: class.Long}, bc.D2f: {op: DoubleToFloat, result: class.Float},
	bc.I2b: {op: ToByte, result: class.Int}, bc.I2c: {op: ToChar, result: class.Int}, bc.I2s: {op: ToShort, result: class.Int},

	bc.Iaload: {op: Load32, result: class.Int}, bc.Laload: {op: Load64, result: class.Long},
	bc.Faload: {op: Load32, result: class.Float}, bc.Daload: {op: Load64, result: class.Double},
	bc.Aaload: {op: LoadRef, result: class.Reference}, bc.Baload: {op: Load8, result: class.Int},
	bc.Caload: {op: LoadChar, result: class.Int}, bc.Saload: {op: LoadShort, result: class.Int},
	bc.Iastore: {op: Store32}, bc.Lastore: {op: Store64}, bc.Fastore: {op: Store32}, bc.Dastore: {op: Store64},
	bc.Aastore: {op: StoreRef}, bc.Bastore: {op: Store8}, bc.Castore: {op: Store16}, bc.Sastore: {op: Store16},
}

// translate emits one bytecode, and returns the index of the next to translate.
func (t *translator) translate(in bc.Instruction) int {
	switch op, f := in.Op, &forms[in.Op]; op {
	case bc.Nop:
	case bc.AconstNull:
		t.pushConstant(class.Reference, 0)
	case bc.Sipush:
		t.pushConstant(class.Int, int64(in.Value))
	case bc.Lconst0, bc.Lconst1:
		t.pushConstant(class.Long, int64(op-bc.Lconst0))
	case bc.Fconst0, bc.Fconst1, bc.Fconst2:
		t.pushConstant(class.Float, int64(math.Float32bits(float32(op-bc.Fconst0))))
	case bc.Dconst0, bc.Dconst1:
		t.pushConstant(class.Double, int64(math.Float64bits(float64(op-bc.Dconst0))))
	case bc.Ldc, bc.Ldc2W:
		t.loadConstant(uint16(in.Index))
	case bc.Iload, bc.Lload, bc.Fload, bc.Dload, bc.Aload:
		s := class.Kind("IJFDL"[op-bc.Iload])
		t.stack = append(t.stack, operand{kind: s, register: t.register[in.Index]})
	case bc.Istore, bc.Lstore, bc.Fstore, bc.Dstore, bc.Astore:
		t.store(in.Index)
	case bc.Iinc:
		r := t.register[in.Index]
		t.release(r)
		t.emit(withConst(Instr{Op: AddIK, A: r, B: r}, int64(in.Value)))
		t.last().result = class.Int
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
		t.unary(withConst(Instr{Op: MulIK}, -1), class.Int)
	case bc.Lneg:
		t.unary(withConst(Instr{Op: MulLK}, -1), class.Long)
	case bc.Fneg:
		t.unary(withConst(Instr{Op: XorK}, math.MinInt32), class.Float)
	case bc.Dneg:
		t.unary(withConst(Instr{Op: XorK}, math.MinInt64), class.Double)
	case bc.I2l, bc.I2f, bc.I2d, bc.L2i, bc.L2f, bc.L2d, bc.F2i, bc.F2l, bc.F2d, bc.D2i, bc.D2l, bc.D2f, bc.I2b, bc.I2c, bc.I2s:
		t.unary(Instr{Op: f.op}, f.result)
	case bc.Lcmp:
		return t.threeWay(in, CmpL, 0)
	case bc.Fcmpl, bc.Fcmpg:
		return t.threeWay(in, CmpF, 2*int32(op-bc.Fcmpl)-1)
	case bc.Dcmpl, bc.Dcmpg:
		return t.threeWay(in, CmpD, 2*int32(op-bc.Dcmpl)-1)
	case bc.Ifeq, bc.Ifne, bc.Iflt, bc.Ifge, bc.Ifgt, bc.Ifle:
		t.pushConstant(class.Int, 0)
		t.compare(condition(op-bc.Ifeq), in.Target)
	case bc.Ifnull, bc.Ifnonnull:
		t.pushConstant(class.Int, 0)
		t.compare(condition(op-bc.Ifnull), in.Target)
	case bc.IfIcmpeq, bc.IfIcmpne, bc.IfIcmplt, bc.IfIcmpge, bc.IfIcmpgt, bc.IfIcmple, bc.IfAcmpeq, bc.IfAcmpne:
		t.compare(condition(op-bc.IfIcmpeq)%6, in.Target)
	case bc.Getstatic, bc.Putstatic, bc.Getfield, bc.Putfield:
		t.accessField(in)
	case bc.Invokevirtual, bc.Invokespecial, bc.Invokestatic, bc.Invokeinterface, bc.Invokedynamic:
		t.invoke(in)
	case bc.New:
		t.setSite()
		t.produce(Instr{Op: Resolve}, 0, class.Reference, t.references())
	case bc.Newarray, bc.Anewarray:
		t.setSite()
		t.produce(Instr{Op: Resolve, B: t.peek(0)}, 1, class.Reference, t.references())
		t.last().reads = readsB
	case bc.Multianewarray:
		t.settleAll()
		t.produce(Instr{Op: Rare, B: t.peek(int(in.Value) - 1), C: uint16(in.Value)}, int(in.Value), class.Reference, t.references())
		t.last().reads = readsLengths
	case bc.Arraylength:
		t.produce(Instr{Op: Length, B: t.peek(0)}, 1, class.Int, t.references())
	case bc.Checkcast:
		t.consume(Instr{Op: Resolve, B: t.peek(0)}, 0)
		t.last().reads = readsB
	case bc.Instanceof:
		t.produce(Instr{Op: Resolve, B: t.peek(0)}, 1, class.Int, t.references())
		t.last().reads = readsB
	case bc.Monitorenter, bc.Monitorexit:
		t.monitor(MonitorEnter+Op(op-bc.Monitorenter), t.peek(0))
		t.drop(1)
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

func (t *translator) unary(i Instr, result class.Kind) {
	i.B = t.peek(0)
	t.produce(i, 1, result, 0)
}

func (t *translator) binary(f *form) {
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
	t.last().reads = readsB | readsC
}

func (t *translator) loadConstant(index uint16) {
	s := class.Reference
	switch t.pool.Tag(index) {
	case classfile.TagInteger:
		t.pushConstant(class.Int, int64(int32(t.pool.Bits(index))))
		return
	case classfile.TagFloat:
		t.pushConstant(class.Float, int64(t.pool.Bits(index)))
		return
	case classfile.TagLong:
		t.pushConstant(class.Long, int64(t.pool.Bits(index)))
		return
	case classfile.TagDouble:
		t.pushConstant(class.Double, int64(t.pool.Bits(index)))
		return
	case classfile.TagDynamic:
		s = class.KindOf(t.pool.Descriptor(index)).Computational()
	}
	t.produce(Instr{Op: Resolve}, 0, s, t.references())
}

func (t *translator) accessField(in bc.Instruction) {
	kind := func() class.Kind { return class.KindOf(t.pool.Descriptor(uint16(in.Index))).Computational() }
	switch in.Op {
	case bc.Getstatic:
		t.produce(Instr{Op: Resolve}, 0, kind(), t.references())
	case bc.Getfield:
		t.produce(Instr{Op: Resolve, B: t.peek(0)}, 1, kind(), t.references())
		t.last().reads = readsB
	case bc.Putstatic:
		t.consume(Instr{Op: Resolve, A: t.peek(0)}, 1)
		t.last().reads = readsA
	default:
		t.consume(Instr{Op: Resolve, B: t.peek(1), A: t.peek(0)}, 2)
		t.last().reads = readsA | readsB
	}
}
