package arm64

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

type emitter struct {
	assembler
	*backend.Emission

	stop    a64.Label // the method's own way to the stub Wait
	hasStop bool

	object    *ssa.Value // whose address is in decoded
	decodedAt int
	published *ssa.Value // a fresh object that another thread may have seen
}

// NewEmitter implements [backend.Processor].
func (p Processor) NewEmitter(e *backend.Emission) backend.Emitter {
	return &emitter{assembler: assembler{Processor: p, target: e.Target}, Emission: e}
}

func (e *emitter) Prologue(m *class.Method, calls bool) {
	slow := e.Rarely(func() {
		e.OpConst(a64.Add, 8, t1, space, int64(m.Entry))
		e.JumpAddress(e.target.Interpret)
	})
	e.OpConst(a64.Add, 8, t0, frame, int64(e.Result.StackBytes))
	e.Compare(8, t0, limit)
	e.JumpIf(a64.Above, slow)
	if calls {
		e.CountDown(slow)
	}
	e.Result.Body = e.Len()
	e.Store(8, a64.Link, returnAddress)
}

var returnAddress = a64.At(frame, vm.ReturnOffset)

func (e *emitter) CountDown(over a64.Label) {
	e.OpConst(a64.SubFlags, 8, countdown, countdown, 1)
	e.JumpIf(a64.LessEqual, over)
}

func (e *emitter) AlignLoop() { e.Align(16) }

func (e *emitter) Reload(v *ssa.Value, r a64.Reg) { e.load(v.Kind, r, word(e.Alloc.Word(v))) }
func (e *emitter) Spill(v *ssa.Value, r a64.Reg)  { e.spill(v.Kind, r, word(e.Alloc.Word(v))) }

// Stop leaves any result in t0.
func (e *emitter) Stop() {
	if !e.hasStop {
		e.hasStop, e.stop = true, e.Rarely(func() {
			e.OpConst(a64.Add, 8, t1, frame, int64(e.FrameBytes()))
			e.JumpAddress(e.target.Wait)
		})
	}
	e.CallLabel(e.stop)
	e.object = nil
}

// slowlyIf has Go do the work of v if the condition holds.
func (e *emitter) slowlyIf(c a64.Cond, v *ssa.Value) {
	done := e.NewLabel()
	e.JumpIf(c, e.Slowly(v, done))
	e.Place(done)
}

// field returns a part of the object x, which is in r. Its address is kept for the
// next access, up to the next label or call.
func (e *emitter) field(x *ssa.Value, r a64.Reg, offset int32) a64.Operand {
	if x = x.Unchecked(); e.object != x || e.decodedAt <= e.LastPlace() {
		e.decode(decoded, r)
		e.object, e.decodedAt = x, e.Len()
	}
	return a64.At(decoded, offset)
}

func word(n int32) a64.Operand { return a64.At(frame, 8*n) }

func (e *emitter) load(k class.Kind, r a64.Reg, from a64.Operand) {
	switch {
	case k.IsFloat():
		e.Assembler.Access(a64.LoadVector, k.Size(), r, from)
	case isSigned(k):
		e.Assembler.Access(a64.LoadSigned, k.Size(), r, from)
	default:
		e.Load(k.Size(), r, from)
	}
}

// isSigned reports whether a kind is narrower than an int, and is widened by its sign.
func isSigned(k class.Kind) bool { return k.Size() < 4 && k != class.Char }

// spill writes a value to a word of a frame: all of it, unless it is a float.
func (e *emitter) spill(k class.Kind, r a64.Reg, to a64.Operand) {
	if k.IsFloat() {
		e.Assembler.Access(a64.StoreVector, k.Size(), r, to)
	} else {
		e.Store(8, r, to)
	}
}

// Constant uses t0 for a float.
func (e *emitter) Constant(r a64.Reg, k *ssa.Value) {
	switch {
	case r < firstVector:
		e.MoveConst(r, backend.BitsOf(k))
	case k.Aux == 0:
		e.Convert(a64.FromBits, 8, 8, r, a64.Zero)
	default:
		e.MoveConst(t0, backend.BitsOf(k))
		e.Convert(a64.FromBits, 8, 8, r, t0)
	}
}

// copyTo writes a value to a word of a frame, from a register, the frame or a constant. It uses t0.
func (e *emitter) copyTo(to a64.Operand, v *ssa.Value, from regalloc.Place) {
	switch {
	case v.IsConst():
		e.storeConst(8, v.Aux, to, t0)
	case from.Register != regalloc.None:
		e.spill(v.Kind, from.Register, to)
	default:
		e.Load(v.Kind.Size(), t0, word(from.Word))
		e.Store(8, t0, to)
	}
}

func (e *emitter) Transfer(m regalloc.Move) {
	switch m = m.Through(t1, v0); {
	case m.To.Register == regalloc.None:
		e.copyTo(word(m.To.Word), m.Value, m.From)
	case m.Value.IsConst():
		e.Constant(m.To.Register, m.Value)
	case m.From.Register == regalloc.None:
		e.load(m.Value.Kind, m.To.Register, word(m.From.Word))
	case m.Value.IsFloat():
		e.Float(a64.CopyFloat, 8, m.To.Register, m.From.Register, 0)
	default:
		e.Move(8, m.To.Register, m.From.Register)
	}
}

// IsImmediate implements [backend.Processor]. The assembler loads what does not fit.
func (Processor) IsImmediate(v *ssa.Value, arg int) bool {
	switch v.Op {
	case ssa.Add, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.Ushr, ssa.Rotate, ssa.If, ssa.Guard, ssa.Test, ssa.Select:
		return arg == 1 && !v.Args[1].IsFloat()
	case ssa.Store, ssa.StoreElement, ssa.LoadAt, ssa.StoreAt:
		if arg == 1 && v.Op != ssa.LoadAt {
			return v.Args[1].Aux == 0
		} else if v.Op.IsOptional() {
			return arg > 0 && uint64(v.Args[arg].Aux) < 1<<24
		}
	case ssa.RawLoad, ssa.RawStore, ssa.RawSwap, ssa.RawAdd, ssa.RawExchange:
		return arg == 0
	}
	return backend.IsImmediate(v, arg)
}
