package parse

import (
	"cmp"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var binaryOps = [...]ssa.Op{
	ir.AddI: ssa.Add, ir.SubI: ssa.Sub, ir.MulI: ssa.Mul, ir.DivI: ssa.Div, ir.RemI: ssa.Rem, ir.ShlI: ssa.Shl, ir.ShrI: ssa.Shr, ir.UshrI: ssa.Ushr,
	ir.AddL: ssa.Add, ir.SubL: ssa.Sub, ir.MulL: ssa.Mul, ir.DivL: ssa.Div, ir.RemL: ssa.Rem, ir.ShlL: ssa.Shl, ir.ShrL: ssa.Shr, ir.UshrL: ssa.Ushr,
	ir.And: ssa.And, ir.Or: ssa.Or, ir.Xor: ssa.Xor, ir.AndK: ssa.And, ir.OrK: ssa.Or, ir.XorK: ssa.Xor, ir.ShrK: ssa.Shr,
	ir.AddIK: ssa.Add, ir.MulIK: ssa.Mul, ir.DivIK: ssa.Div, ir.RemIK: ssa.Rem, ir.ShlIK: ssa.Shl, ir.UshrIK: ssa.Ushr,
	ir.AddLK: ssa.Add, ir.MulLK: ssa.Mul, ir.DivLK: ssa.Div, ir.RemLK: ssa.Rem, ir.ShlLK: ssa.Shl, ir.UshrLK: ssa.Ushr,
	ir.AddF: ssa.Add, ir.SubF: ssa.Sub, ir.MulF: ssa.Mul, ir.DivF: ssa.Div, ir.AddD: ssa.Add, ir.SubD: ssa.Sub, ir.MulD: ssa.Mul, ir.DivD: ssa.Div,
}

// parseInstruction may end the current block, leaving it nil.
func (a *activation) parseInstruction() {
	i := a.code.Instrs[a.index].Snapshot()
	if i.Op == ir.Resolve && a.code.Has(a.index, ir.Early) {
		i = a.early()
	}
	var result *ssa.Value
	switch kind := a.code.Result(a.index); {
	case i.Op == ir.Rare && kind == class.Void, a.code.KeepsLocals && i.Op == ir.ReturnVoid: // the interpreter ends such a method
		a.trap(ssa.Forced)
	case i.Op == ir.Resolve:
		a.unresolved(i)
	case a.code.IsCall(a.index):
		result = a.call(i)
	case i.Op >= ir.Move && i.Op <= ir.CmpD:
		result = a.arithmetic(i, kind)
	case i.Op >= ir.IfEq && i.Op <= ir.LookupSwitch:
		a.control(i)
	case i.Op >= ir.Get8 && i.Op <= ir.Length:
		result = a.access(i, kind)
	default:
		result = a.other(i, kind)
	}
	if a.block != nil && a.code.Result(a.index) != class.Void {
		a.registers[i.A] = cmp.Or(result, a.registers[i.A])
	}
}

func (a *activation) bytecode() bytecode.Instruction {
	in, _ := bytecode.Decode(a.code.Method.Code.Bytes, a.code.BCI(a.index)) // it was decoded once before
	return in
}

// unresolved traps, except that a test of null never resolves its class.
func (a *activation) unresolved(i ir.Instr) {
	op := a.bytecode().Op
	if op != bytecode.Checkcast && op != bytecode.Instanceof {
		a.trap(ssa.Unreached)
		return
	}
	v := a.f.NewValue(ssa.Guard, class.Void, a.registers[i.B], a.f.Null())
	if a.check(v, ssa.Unreached); op == bytecode.Instanceof {
		a.registers[i.A] = a.f.Int(0)
	} else {
		a.registers[i.B] = a.f.Null()
	}
}

func (a *activation) arithmetic(i ir.Instr, kind class.Kind) *ssa.Value {
	if i.Op == ir.Const {
		return a.f.Const(kind, i.Const())
	}
	x := a.registers[i.B]
	switch {
	case i.Op == ir.Move && x.Kind == kind:
		return x
	case i.Op >= ir.ToByte && i.Op <= ir.ToShort:
		return a.narrow(x, class.Kind("BCS"[i.Op-ir.ToByte]))
	case i.Op == ir.Move || i.Op >= ir.ToInt && i.Op <= ir.DoubleToLong:
		return a.op(ssa.Convert, kind, x)
	case i.Op >= ir.CmpL:
		v := a.f.NewValue(ssa.Compare, kind, x, a.registers[i.C])
		v.Aux = int64(i.X)
		return a.add(v)
	case i.Op == ir.XorK && x.IsFloat():
		return a.op(ssa.Neg, kind, x)
	case i.Op >= ir.AddIK && i.Op <= ir.XorK:
		return a.op(binaryOps[i.Op], kind, x, a.f.Const(kind, i.Const()))
	}
	op, y := binaryOps[i.Op], a.registers[i.C]
	if (op == ssa.Div || op == ssa.Rem) && !x.IsFloat() {
		a.require(y, ssa.Ne, vm.ZeroDivisor)
	}
	return a.op(op, kind, x, y)
}

func (a *activation) narrow(x *ssa.Value, to class.Kind) *ssa.Value {
	v := a.f.NewValue(ssa.Narrow, class.Int, x)
	v.Memory = to
	return a.add(v)
}

func (a *activation) named(i ir.Instr) *class.Class { return a.vm.Classes.ByID(object.TypeID(i.Y)) }

// withClass returns a value, not yet added, that has a class for an operand.
func (a *activation) withClass(op ssa.Op, kind class.Kind, c *class.Class, args ...*ssa.Value) *ssa.Value {
	v := a.f.NewValue(op, kind, args...)
	v.Class = c
	a.f.DependOn(c)
	return v
}

func (a *activation) allocate(op ssa.Op, c *class.Class, args ...*ssa.Value) *ssa.Value {
	for _, length := range args {
		a.require(length, ssa.Ge, vm.NegativeLength)
	}
	v := a.withClass(op, class.Reference, c, args...)
	v.NonNull, v.Exact, v.Type = true, true, c
	return a.safepoint(v, ssa.Repeat)
}

func (a *activation) other(i ir.Instr, kind class.Kind) *ssa.Value {
	switch i.Op {
	case ir.Profile:
	case ir.Rare:
		return a.rare(i, kind)
	case ir.Mirror:
		return a.mirror(a.named(i))
	case ir.Constant:
		constants := a.constantLoad(a.mirror(a.named(i)), a.vm.Offsets().Constants)
		return a.constantLoad(constants, vm.ElementOffset(class.Reference, int(i.X)))
	case ir.New:
		v := a.allocate(ssa.New, a.named(i))
		a.startChain(v)
		return v
	case ir.NewArray:
		return a.allocate(ssa.NewArray, a.named(i), a.registers[i.B])
	case ir.InitObject:
		a.safepoint(a.f.NewValue(ssa.Finalize, class.Void, a.registers[i.B]), ssa.Next)
	case ir.CheckCast:
		a.cast(a.registers[i.B], a.named(i))
	case ir.InstanceOf:
		return a.add(a.typeTest(ssa.InstanceOf, class.Int, a.named(i), a.registers[i.B]))
	case ir.MonitorEnter:
		a.safepoint(a.f.NewValue(ssa.Lock, class.Void, a.nonNull(a.registers[i.B])), ssa.Next)
	case ir.MonitorExit:
		a.safepoint(a.f.NewValue(ssa.Unlock, class.Void, a.nonNull(a.registers[i.B])), ssa.Next)
	case ir.SaveSite:
		return a.op(ssa.LoadSite, class.Long)
	case ir.RestoreSite:
		a.op(ssa.StoreSite, class.Void, a.registers[i.B])
	case ir.SetSite:
		a.op(ssa.StoreSite, class.Void, a.f.Const(class.Long, int64(i.Y)<<object.SiteShift))
	case ir.Throw:
		a.throwInstruction(a.registers[i.B])
	case ir.Return:
		a.returns, a.block = a.edges.Append(a.returns, edge{a.block, a.lists.Clone(a.registers[i.B:][:1])}), nil
	case ir.ReturnVoid:
		a.returns, a.block = a.edges.Append(a.returns, edge{block: a.block}), nil
	default:
		a.trap(ssa.Forced)
	}
	return nil
}

func (a *activation) rare(i ir.Instr, kind class.Kind) *ssa.Value {
	if kind != class.Reference {
		return a.remainder(a.registers[i.B], a.registers[i.C])
	}
	c := a.vm.ResolvedClass(a.code.Method.Version, uint16(a.bytecode().Index))
	if c == nil {
		a.trap(ssa.Unreached)
		return nil
	}
	return a.grid(c, a.inputs())
}

func (a *activation) inputs() []*ssa.Value {
	var buffer [8]uint16
	registers := a.code.Inputs(buffer[:0], a.index)
	values := a.lists.Make(len(registers))
	for n, r := range registers {
		values[n] = a.registers[r]
	}
	return values
}
