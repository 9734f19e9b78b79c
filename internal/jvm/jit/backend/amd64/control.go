package amd64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var conditions = [...]x64.Cond{
	ssa.Eq: x64.Equal, ssa.Ne: x64.NotEqual, ssa.Lt: x64.Less, ssa.Ge: x64.GreaterEqual, ssa.Le: x64.LessEqual, ssa.Gt: x64.Greater,
}

// compare sets the flags for an If, Guard or Test, and returns when it holds.
func (e *emitter) compare(v *ssa.Value, args []x64.Reg) x64.Cond {
	switch x, y := v.Args[0], v.Args[1]; {
	case x == e.inFlags:
		return conditions[v.Cond].Not()
	case x.IsFloat(): // swapped, since "above" is false for NaN
		e.Scalar(x64.CompareScalar, x.Kind == class.Double, 4, args[1], x64.X0, x64.R(args[0]))
		switch v.Cond {
		case ssa.Lt:
			return x64.Above
		case ssa.Le:
			return x64.AboveEqual
		}
		e.jumpTo(x64.Parity, v.Block.Succs[1]) // which would count as equal
	case !y.IsConst():
		e.Arith(x64.Cmp, x.Kind.Size(), args[0], x64.R(args[1]))
	case y.Aux == 0 && x == e.logic && x.Block == v.Block && e.Len() == e.afterLogic:
	case y.Aux == 0:
		e.Op(x64.Test, x.Kind.Size(), args[0], x64.R(args[0]))
	default:
		e.ArithConst(x64.Cmp, x.Kind.Size(), x64.R(args[0]), int32(y.Aux))
	}
	return conditions[v.Cond]
}

func (e *emitter) jumpTo(c x64.Cond, b *ssa.Block) {
	if c != x64.Always || !e.IsNext(b) {
		e.JumpIf(c, e.LabelOf(b))
	}
}

func (e *emitter) Branch(v *ssa.Value, args []x64.Reg) {
	switch b := v.Block; v.Op {
	case ssa.If:
		c, yes, no := e.compare(v, args), b.Succs[0], b.Succs[1]
		if e.IsNext(yes) || !e.IsNext(no) && (yes.Unlikely || yes.Cold) {
			c, yes, no = c.Not(), no, yes
		}
		e.jumpTo(c, yes)
		e.jumpTo(x64.Always, no)
	case ssa.Switch:
		e.jumpTable(v, args[0])
	default:
		e.leave(v, args)
	}
}

func (e *emitter) jumpTable(v *ssa.Value, key x64.Reg) {
	cases, succs := v.Cases[:len(v.Cases)-1], v.Block.Succs
	e.ArithConst(x64.Cmp, 4, x64.R(key), int32(len(cases)))
	e.jumpTo(x64.AboveEqual, succs[v.Cases[len(cases)]])
	e.Address(dx, e.Rarely(func() {
		start := e.Len()
		for _, successor := range cases {
			e.Distance(e.LabelOf(succs[successor]), start)
		}
	}))
	e.Op(x64.LoadInt32, 8, ax, x64.Indexed(dx, key, 4, 0))
	e.Arith(x64.Add, 8, ax, x64.R(dx))
	e.Unary(x64.Jump, 4, x64.R(ax))
}

// leave returns, with the result as the interpreter would hold it.
func (e *emitter) leave(v *ssa.Value, args []x64.Reg) {
	if len(args) > 0 {
		switch x := v.Args[0]; {
		case x.IsFloat():
			e.Vector(x64.MoveFromVector, x.Kind.Size(), args[0], x64.X0, x64.R(ax))
		case x.Kind == class.Int:
			e.Op(x64.LoadInt32, 8, ax, x64.R(args[0]))
		default:
			e.Move(8, ax, args[0])
		}
	}
	e.Unary(x64.Push, 4, x64.At(frame, vm.ReturnOffset))
	e.Return()
}

func (e *emitter) Call(v *ssa.Value, result x64.Reg, args []x64.Reg) {
	place := func(i int) regalloc.Place { return e.PlaceOf(v.Args[i], args[i]) }
	for i, arg := range v.Args[1:] {
		from := place(i + 1)
		if arg.Kind == class.Int && !arg.IsConst() { // as the interpreter holds it, should that be the callee
			source := e.word(arg)
			if from.Register != regalloc.None {
				source = x64.R(from.Register)
			}
			e.Op(x64.LoadInt32, 8, ax, source)
			from.Register = ax
		}
		e.copyTo(x64.At(frame, e.FrameBytes()+8*int32(i)), arg, from)
	}
	entry := v.Args[0]
	if v.Op == ssa.CallVirtual {
		e.Transfer(regalloc.Move{Value: v.Args[1], From: place(1), To: regalloc.Place{Register: ax}})
	}
	if v.Op == ssa.Call && entry.IsConst() {
		e.MoveConst(dx, int64(e.target.Space)+entry.Aux)
	} else {
		e.Transfer(regalloc.Move{Value: entry, From: place(0), To: regalloc.Place{Register: resolvedEntry}})
		e.MoveConst(dx, int64(e.target.Space))
		if v.Op == ssa.CallVirtual {
			e.dispatch(entry)
		} else {
			e.Arith(x64.Add, 8, dx, x64.R(resolvedEntry))
		}
	}
	e.ArithConst(x64.Add, 8, x64.R(frame), e.FrameBytes())
	e.Unary(x64.Call, 4, x64.At(dx, backend.EntryMachine))
	e.ReturnsTo(v)
	e.ArithConst(x64.Sub, 8, x64.R(frame), e.FrameBytes())
	if v.IsFloat() {
		e.Vector(x64.MoveToVector, v.Kind.Size(), result, x64.X0, x64.R(ax))
	} else if v.Kind != class.Void {
		e.Move(v.Kind.Size(), result, ax)
	}
}

// dispatch adds to DX, the space, what the table of the receiver AX has for the
// resolved entry. A miss adds 0, and that entry leads to Go.
func (e *emitter) dispatch(entry *ssa.Value) {
	const record, selector = x64.R9, x64.SI
	e.Op(x64.Load, 4, record, field(ax, object.TypeOffset))
	e.Shift(x64.ShiftLeft, 4, record, backend.RecordShift)
	if entry.IsConst() {
		key, found := e.target.VM.Classes.Space.Entry(class.Address(entry.Aux)).Selector, e.NewLabel()
		slot := x64.Indexed(dx, record, 1, backend.RecordSlots+8*int32(key%class.RecordSlots))
		e.Op(x64.Load, 8, ax, slot)
		e.ArithConst(x64.Cmp, 4, x64.R(ax), int32(key))
		e.JumpIf(x64.NotEqual, e.Rarely(func() {
			e.MoveConst(selector, int64(key))
			e.searchTable(record, selector)
			e.ArithConst(x64.Cmp, 8, slot, 0)
			e.JumpIf(x64.NotEqual, found)
			e.Op(x64.Store, 8, ax, slot)
			e.Jump(found)
		}))
		e.Place(found)
	} else {
		e.Op(x64.Load, 4, selector, x64.Indexed(dx, resolvedEntry, 1, backend.EntrySelector))
		e.searchTable(record, selector)
	}
	e.Shift(x64.ShiftRight, 8, ax, 32)
	e.Arith(x64.Add, 8, dx, x64.R(ax))
}

// searchTable leaves in AX the word for a selector, or 0. The record is an offset from DX.
func (e *emitter) searchTable(record, selector x64.Reg) {
	const mask, table, position = x64.CX, x64.BX, x64.DI
	e.Op(x64.Load, 8, mask, x64.Indexed(dx, record, 1, 0))
	e.Move(8, table, mask)
	e.Shift(x64.ShiftRight, 8, table, 32)
	e.Arith(x64.Add, 8, table, x64.R(dx))
	e.Move(4, position, selector)
	again := e.Here()
	e.Arith(x64.And, 4, position, x64.R(mask))
	e.Op(x64.Load, 8, ax, x64.Indexed(table, position, 8, 0))
	e.Arith(x64.Cmp, 4, ax, x64.R(selector))
	e.Skip(x64.Equal, func() {
		e.Unary(x64.Increment, 4, x64.R(position))
		e.Op(x64.Test, 8, ax, x64.R(ax))
		e.JumpIf(x64.NotEqual, again)
	})
}
