package arm64

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

var conditions = [...]a64.Cond{
	ssa.Eq: a64.Equal, ssa.Ne: a64.NotEqual, ssa.Lt: a64.Less, ssa.Ge: a64.GreaterEqual, ssa.Le: a64.LessEqual, ssa.Gt: a64.Greater,
}

// compare sets the flags for an If, Guard or Test, and returns when it holds.
func (e *emitter) compare(v *ssa.Value, args []a64.Reg) a64.Cond {
	switch x, y := v.Args[0], v.Args[1]; {
	case x.IsFloat():
		if e.Float(a64.CompareFloat, x.Kind.Size(), 0, args[0], args[1]); v.Cond == ssa.Lt {
			return a64.Minus
		} else if v.Cond == ssa.Le {
			return a64.BelowEqual
		}
	case y.IsConst():
		e.CompareConst(x.Kind.Size(), args[0], y.Aux)
	default:
		e.Compare(x.Kind.Size(), args[0], args[1])
	}
	return conditions[v.Cond]
}

// jumpWhen jumps if the condition of an If or Guard is as given.
func (e *emitter) jumpWhen(holds bool, v *ssa.Value, args []a64.Reg, to a64.Label) {
	sense := func(c a64.Cond) a64.Cond {
		if holds {
			return c
		}
		return c.Not()
	}
	if y := v.Args[1]; y.IsConst() && y.Aux == 0 && v.Cond <= ssa.Ne {
		e.JumpIfZero(sense(conditions[v.Cond]), v.Args[0].Kind.Size(), args[0], to)
	} else {
		e.JumpIf(sense(e.compare(v, args)), to)
	}
}

func (e *emitter) Branch(v *ssa.Value, args []a64.Reg) {
	switch succs := v.Block.Succs; v.Op {
	case ssa.Switch:
		e.jumpTable(v, args[0])
	case ssa.Return:
		e.leave(v, args)
	default:
		holds, taken, other := true, succs[0], succs[1]
		if e.IsNext(taken) || !e.IsNext(other) && (taken.Unlikely || taken.Cold) {
			holds, taken, other = false, other, taken
		}
		if e.jumpWhen(holds, v, args, e.LabelOf(taken)); !e.IsNext(other) {
			e.Jump(e.LabelOf(other))
		}
	}
}

func (e *emitter) jumpTable(v *ssa.Value, key a64.Reg) {
	last, table := len(v.Cases)-1, e.NewLabel()
	e.CompareConst(4, key, int64(last))
	e.JumpIf(a64.AboveEqual, e.LabelOf(v.Block.Succs[v.Cases[last]]))
	e.Address(t0, table)
	e.AddScaled(t0, t0, key, a64.InstructionSize)
	e.JumpTo(t0)
	e.Place(table)
	for _, successor := range v.Cases[:last] {
		e.Jump(e.LabelOf(v.Block.Succs[successor]))
	}
}

// leave returns, with the result as the interpreter would hold it.
func (e *emitter) leave(v *ssa.Value, args []a64.Reg) {
	e.Load(8, a64.Link, returnAddress)
	switch {
	case len(args) == 0:
	case v.Args[0].IsFloat():
		size := v.Args[0].Kind.Size()
		e.Convert(a64.ToBits, size, size, t0, args[0])
	case v.Args[0].Kind == class.Int:
		e.Extend(true, 4, 8, t0, args[0])
	default:
		e.Move(8, t0, args[0])
	}
	e.Return()
}

// pass writes the arguments of a call to the callee's frame. An int is as the interpreter holds it, should that be the callee.
func (e *emitter) pass(values []*ssa.Value, args []a64.Reg) {
	for i, x := range values {
		from := e.PlaceOf(x, args[i])
		if x.Kind == class.Int && !x.IsConst() {
			if from.Register == regalloc.None {
				e.Assembler.Access(a64.LoadSignedWide, 4, t0, word(from.Word))
			} else {
				e.Extend(true, 4, 8, t0, from.Register)
			}
			from.Register = t0
		}
		e.copyTo(a64.At(frame, e.FrameBytes()+8*int32(i)), x, from)
	}
}

func (e *emitter) Call(v *ssa.Value, result a64.Reg, args []a64.Reg) {
	fetch := func(r a64.Reg, arg int) {
		if x := v.Args[arg]; x.IsConst() {
			e.MoveConst(r, backend.BitsOf(x))
		} else {
			e.Transfer(regalloc.Move{Value: x, From: e.PlaceOf(x, args[arg]), To: regalloc.Place{Register: r}})
		}
	}
	e.pass(v.Args[1:], args[1:])
	if v.Op == ssa.CallVirtual {
		fetch(t0, 1)
		fetch(resolvedEntry, 0)
		e.dispatch(v.Args[0])
	} else {
		fetch(t1, 0)
	}
	e.Op(a64.Add, 8, t1, space, t1)
	e.Load(8, t0, a64.At(t1, backend.EntryMachine))
	e.OpConst(a64.Add, 8, frame, frame, int64(e.FrameBytes()))
	e.CallTo(t0)
	e.ReturnsTo(v)
	e.OpConst(a64.Sub, 8, frame, frame, int64(e.FrameBytes()))
	if e.object = nil; v.IsFloat() {
		e.Convert(a64.FromBits, v.Kind.Size(), v.Kind.Size(), result, t0)
	} else if v.Kind != class.Void {
		e.Move(v.Kind.Size(), result, t0)
	}
}

// dispatch leaves in t1 what the table of the receiver t0 has for the resolved
// entry. A miss gives 0, and that entry leads to Go.
func (e *emitter) dispatch(entry *ssa.Value) {
	const selector, record = x0, x3
	e.decode(t0, t0)
	e.Load(4, t0, a64.At(t0, object.TypeOffset))
	e.recordOf(record, t0)
	if entry.IsConst() {
		key, found := e.target.VM.Classes.Space.Entry(class.Address(entry.Aux)).Selector, e.NewLabel()
		slot := a64.At(record, backend.RecordSlots+8*int32(key%class.RecordSlots))
		e.Load(8, t1, slot)
		e.MoveConst(selector, int64(key))
		e.Compare(4, t1, selector)
		e.JumpIf(a64.NotEqual, e.Rarely(func() {
			e.probe(t1, record, selector, t0, x1, x2)
			e.Load(8, t0, slot)
			e.JumpIfZero(a64.NotEqual, 8, t0, found)
			e.Store(8, t1, slot)
			e.Jump(found)
		}))
		e.Place(found)
	} else {
		e.Op(a64.Add, 8, selector, space, resolvedEntry)
		e.Load(4, selector, a64.At(selector, backend.EntrySelector))
		e.probe(t1, record, selector, t0, x1, x2)
	}
	e.OpConst(a64.ShiftRight, 8, t1, t1, 32)
}
