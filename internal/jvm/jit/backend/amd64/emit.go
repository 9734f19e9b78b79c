package amd64

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

type emitter struct {
	x64.Assembler
	*backend.Emission
	target target

	literals   map[int64]x64.Label // by their bits
	logic      *ssa.Value          // the latest operation that set the flags as a test of its result would
	afterLogic int                 // its end
	inFlags    *ssa.Value          // an InstanceOf that has left its answer to the branch
}

// NewEmitter implements [backend.Processor].
func (p Processor) NewEmitter(e *backend.Emission) backend.Emitter {
	return &emitter{Assembler: x64.Assembler{Level: p.Level}, Emission: e, target: target{e.Target, p}}
}

func (e *emitter) Prologue(m *class.Method, calls bool) {
	slow := e.Rarely(func() {
		e.MoveConst(dx, int64(e.target.Space)+int64(m.Entry))
		e.JumpAddress(x64.Always, e.target.Interpret)
	})
	e.Op(x64.Lea, 8, ax, x64.At(frame, int32(e.Result.StackBytes)))
	e.Arith(x64.Cmp, 8, ax, x64.At(x64.SP, 8+atLimit))
	e.JumpIf(x64.Above, slow)
	if calls {
		e.CountDown(slow)
	}
	e.Result.Body = e.Len()
	e.Unary(x64.Pop, 4, x64.At(frame, vm.ReturnOffset))
}

func (e *emitter) AlignLoop()       { e.Align(32) }
func (e *emitter) Jump(l x64.Label) { e.JumpIf(x64.Always, l) }

func (e *emitter) Reload(v *ssa.Value, r x64.Reg) { e.load(v.Kind, r, e.word(v)) }
func (e *emitter) Spill(v *ssa.Value, r x64.Reg)  { e.store(v.Kind, r, e.word(v)) }

// Stop leaves any result in AX.
func (e *emitter) Stop() {
	e.Op(x64.Lea, 8, dx, x64.At(frame, e.FrameBytes()))
	e.CallAddress(e.target.Wait)
}

// slowlyIf has Go do the work of v if the condition holds.
func (e *emitter) slowlyIf(c x64.Cond, v *ssa.Value) {
	done := e.NewLabel()
	e.JumpIf(c, e.Slowly(v, done))
	e.Place(done)
}

func (e *emitter) word(v *ssa.Value) x64.Operand { return x64.At(frame, 8*e.Alloc.Word(v)) }

// load reads a value of a kind, from memory or from a register of its own class.
func (e *emitter) load(k class.Kind, r x64.Reg, from x64.Operand) {
	switch k {
	case class.Float, class.Double:
		e.Scalar(x64.LoadScalar, k == class.Double, 4, r, x64.X0, from)
	case class.Boolean, class.Byte:
		e.Op(x64.LoadInt8, 1, r, from)
	case class.Char:
		e.Op(x64.LoadUint16, 4, r, from)
	case class.Short:
		e.Op(x64.LoadInt16, 4, r, from)
	default:
		e.Op(x64.Load, k.Size(), r, from)
	}
}

// store writes a value to a word of a frame: all of it, unless it is a float.
func (e *emitter) store(k class.Kind, r x64.Reg, to x64.Operand) {
	if k.IsFloat() {
		e.Scalar(x64.StoreScalar, k == class.Double, 4, r, x64.X0, to)
	} else {
		e.Op(x64.Store, 8, r, to)
	}
}

// literal returns the memory, after the code, that holds a float.
func (e *emitter) literal(k *ssa.Value) x64.Operand {
	bits := backend.BitsOf(k)
	l, ok := e.literals[bits]
	if !ok {
		if l = e.NewLabel(); e.literals == nil {
			e.literals = map[int64]x64.Label{}
		}
		e.literals[bits] = l
		e.Rarely(func() {
			e.Align(8)
			e.Place(l)
			e.Const32(int32(bits))
			e.Const32(int32(bits >> 32))
		})
	}
	return x64.Literal(l)
}

func (e *emitter) Constant(r x64.Reg, k *ssa.Value) {
	switch {
	case r < x64.X0:
		e.MoveConst(r, backend.BitsOf(k))
	case k.Aux == 0:
		e.Vector(x64.XorVector, 4, r, r, x64.R(r))
	default:
		e.load(k.Kind, r, e.literal(k))
	}
}

// copyTo writes a value to a word of a frame, from a register, the frame or a constant. It uses AX.
func (e *emitter) copyTo(to x64.Operand, v *ssa.Value, from regalloc.Place) {
	switch {
	case v.IsConst() && fits32(v.Aux):
		e.Unary(x64.StoreConst, 8, to)
		e.Const32(int32(v.Aux))
		return
	case v.IsConst():
		e.MoveConst(ax, v.Aux)
	case from.Register != regalloc.None:
		e.store(v.Kind, from.Register, to)
		return
	default:
		e.Op(x64.Load, v.Kind.Size(), ax, x64.At(frame, 8*from.Word))
	}
	e.Op(x64.Store, 8, ax, to)
}

func (e *emitter) Transfer(m regalloc.Move) {
	m = m.Through(dx, spareVector)
	switch to := m.To.Register; {
	case to == regalloc.None:
		e.copyTo(x64.At(frame, 8*m.To.Word), m.Value, m.From)
	case m.Value.IsConst():
		e.Constant(to, m.Value)
	case m.From.Register == regalloc.None:
		e.load(m.Value.Kind, to, x64.At(frame, 8*m.From.Word))
	case m.Value.IsFloat():
		e.Vector(x64.CopyVector, 4, to, x64.X0, x64.R(m.From.Register))
	default:
		e.Move(8, to, m.From.Register)
	}
}

func fits32(k int64) bool { return k == int64(int32(k)) }

// IsImmediate implements [backend.Processor].
func (p Processor) IsImmediate(v *ssa.Value, arg int) bool {
	k := v.Args[arg]
	if k.IsFloat() && scalars[v.Op] != 0 {
		return arg == 1 && p.Level == x64.V3
	}
	switch v.Op {
	case ssa.Add, ssa.Mul, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.Ushr, ssa.Rotate, ssa.If, ssa.Guard, ssa.Test, ssa.Select:
		return arg == 1 && !k.IsFloat() && fits32(k.Aux)
	case ssa.Store, ssa.StoreElement:
		if arg == 1 {
			return isStorable(v, k)
		}
	case ssa.LoadAt, ssa.StoreAt:
		if last := len(v.Args) - 1; arg == 0 {
			return k.Aux == 0 && v.Scale == 1 && !v.Args[last].IsConst()
		} else if arg == last {
			return uint64(k.Aux) < 1<<24
		}
		return isStorable(v, k)
	case ssa.RawLoad, ssa.RawStore, ssa.RawSwap, ssa.RawAdd, ssa.RawExchange:
		marksCard := v.Memory == class.Reference && v.Op != ssa.RawLoad
		return arg == 0 && v.Memory != class.Reference || arg == 1 && v.Aux == ssa.InObject && uint64(k.Aux) < 1<<24 && !marksCard
	}
	return backend.IsImmediate(v, arg)
}
