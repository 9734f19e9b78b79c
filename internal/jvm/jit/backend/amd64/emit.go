package amd64

import (
	"errors"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Code is an assembled method.
type Code struct {
	x64.Assembler
	regalloc.Exits
	Returns    []uint32 // the offset of each exit's return address, in order
	Body       int      // the offset past the checks of the stack and the countdown
	StackBytes uintptr  // what the frame needs, compiled or interpreted
}

type emitter struct {
	*Code
	target *Target
	alloc  *regalloc.Allocation
	labels []x64.Label // by block
	moves  [][]regalloc.Move
	next   *ssa.Block // the block that comes after this one
	later  []func()   // the rare paths, which go at the end
	fresh  *ssa.Value // the object allocated since the last safepoint, in this block
}

// Assemble returns the code of a method, or of a loop in it.
func (t *Target) Assemble(f *ssa.Func, m *class.Method) (*Code, error) {
	f.MaterializeConstants(isImmediate)
	e := &emitter{Code: &Code{}, target: t, alloc: regalloc.Allocate(f, machine)}
	const mostWords = 1 << 14
	if e.alloc.Words > mostWords {
		return nil, errors.New("the frame is too large")
	}
	e.labels, e.moves = make([]x64.Label, len(f.Blocks)), make([][]regalloc.Move, len(f.Blocks))
	mostArguments, calls := 0, false
	var hot, cold []*ssa.Block
	for i, b := range f.Blocks {
		e.labels[i], e.moves[i] = e.NewLabel(), e.alloc.Moves(b)
		for _, v := range b.Values {
			if v.Op.IsCall() {
				mostArguments, calls = max(mostArguments, len(v.Args)), true
			}
		}
		if b.End().Op == ssa.Trap && i > 0 {
			cold = append(cold, b)
		} else if !e.isEmpty(b) {
			hot = append(hot, b)
		}
	}
	e.StackBytes = max(8*uintptr(e.alloc.FrameWords()+mostArguments), f.Interpreted)
	e.prologue(m, calls)
	blocks := append(hot, cold...)
	for i, b := range blocks {
		if e.next = nil; i+1 < len(blocks) {
			e.next = blocks[i+1]
		}
		e.block(b)
	}
	for ; len(e.later) > 0; e.later = e.later[1:] { // one may add another
		e.later[0]()
	}
	return e.Code, nil
}

// isEmpty reports whether a block only passes control on.
func (e *emitter) isEmpty(b *ssa.Block) bool {
	return b.Index > 0 && len(b.Phis) == 0 && b.Values[0].Op == ssa.Goto && len(e.moves[b.Index]) == 0 && !b.IsHeader()
}

func (e *emitter) destination(b *ssa.Block) *ssa.Block {
	for e.isEmpty(b) {
		b = b.Succs[0]
	}
	return b
}

// prologue hands the call to the interpreter if the stack is full, or the countdown is over.
func (e *emitter) prologue(m *class.Method, calls bool) {
	slow := e.rarely(func() {
		e.MoveConst(dx, int64(e.target.space)+int64(m.Entry))
		e.JumpAddress(x64.Always, e.target.Interpret)
	})
	e.Op(x64.Lea, 8, ax, x64.At(frame, int32(e.StackBytes)))
	e.Arith(x64.Cmp, 8, ax, x64.At(x64.SP, 8+atLimit))
	e.JumpIf(x64.Above, slow)
	if calls {
		e.Unary(x64.Decrement, 8, x64.R(countdown))
		e.JumpIf(x64.LessEqual, slow)
	}
	e.Body = e.Len()
	e.Unary(x64.Pop, 4, x64.At(frame, vm.ReturnOffset))
}

// rarely returns the label of code that is emitted out of the way.
func (e *emitter) rarely(body func()) x64.Label {
	l := e.NewLabel()
	e.later = append(e.later, func() {
		e.Place(l)
		body()
	})
	return l
}

func (e *emitter) frameBytes() int32 { return 8 * int32(e.alloc.FrameWords()) }

// returnsTo notes that the instruction just emitted was a call, which v waits at.
func (e *emitter) returnsTo(v *ssa.Value) *regalloc.Exit {
	e.Returns = append(e.Returns, uint32(e.Len()))
	return e.alloc.Describe(&e.Exits, v)
}

// wait stops for Go, which does the work of v and leaves any result in AX.
func (e *emitter) wait(v *ssa.Value) *regalloc.Exit {
	e.Op(x64.Lea, 8, dx, x64.At(frame, e.frameBytes()))
	e.CallAddress(e.target.wait)
	return e.returnsTo(v)
}

// slowly returns the label of a path that has Go do the work of v, and then goes to done.
func (e *emitter) slowly(v *ssa.Value, done x64.Label) x64.Label {
	return e.rarely(func() {
		e.wait(v)
		e.JumpIf(x64.Always, done)
	})
}

// slowlyIf has Go do the work of v if the condition holds.
func (e *emitter) slowlyIf(c x64.Cond, v *ssa.Value) {
	done := e.NewLabel()
	e.JumpIf(c, e.slowly(v, done))
	e.Place(done)
}

// leaving returns the label of a path that leaves for the interpreter at v's state.
func (e *emitter) leaving(v *ssa.Value) x64.Label {
	return e.rarely(func() { e.wait(v).Op = ssa.Trap })
}

func (e *emitter) block(b *ssa.Block) {
	if b.IsHeader() && len(b.Loop.Blocks) <= 8 {
		e.Align(32)
	}
	e.Place(e.labels[b.Index])
	e.fresh = nil
	for _, values := range [...][]*ssa.Value{b.Phis, b.Values} {
		for _, v := range values {
			step := &e.alloc.Steps[v.ID]
			for _, load := range step.Loads {
				e.load(load.Value.Kind, load.To, e.word(load.Value))
			}
			if v.Op.Collects() {
				e.fresh = nil
			}
			if e.value(v, step.Result, step.Args); step.Result != regalloc.None && e.alloc.Stored(v) {
				e.store(v.Kind, step.Result, e.word(v))
			}
		}
	}
}

func (e *emitter) value(v *ssa.Value, result x64.Reg, args []x64.Reg) {
	switch {
	case v.Op == ssa.Materialize:
		e.constant(result, v.Args[0])
	case v.Op < ssa.Add, v.Op == ssa.KeepAlive:
	case v.Op <= ssa.Test:
		e.arithmetic(v, result, args)
	case v.Op <= ssa.CurrentThread, v.Op >= ssa.CheckNull && v.Op <= ssa.Guard:
		e.typeOrCheck(v, result, args)
	case v.Op <= ssa.StoreSite:
		e.access(v, result, args)
	case v.Op < ssa.Call:
		e.runtime(v, result, args)
	case v.Op.IsCall():
		e.call(v, result, args)
	default:
		e.terminator(v, args)
	}
}

func (e *emitter) word(v *ssa.Value) x64.Operand { return x64.At(frame, 8*e.alloc.Word(v)) }

func isFloat(k class.Kind) bool { return k == class.Float || k == class.Double }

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
	if isFloat(k) {
		e.Scalar(x64.StoreScalar, k == class.Double, 4, r, x64.X0, to)
	} else {
		e.Op(x64.Store, 8, r, to)
	}
}

func bitsOf(k *ssa.Value) int64 {
	if k.Kind.IsWide() {
		return k.Aux
	}
	return int64(uint32(k.Aux))
}

// constant loads a constant. For a float it uses AX.
func (e *emitter) constant(r x64.Reg, k *ssa.Value) {
	switch {
	case r < x64.X0:
		e.MoveConst(r, bitsOf(k))
	case k.Aux == 0:
		e.Vector(x64.XorVector, 4, r, r, x64.R(r))
	default:
		e.MoveConst(ax, bitsOf(k))
		e.Vector(x64.MoveToVector, 8, r, x64.X0, x64.R(ax))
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

func (e *emitter) move(m regalloc.Move) {
	for _, p := range []*regalloc.Place{&m.From, &m.To} {
		if *p == regalloc.Scratch {
			if p.Register = dx; m.Value.IsFloat() {
				p.Register = spareVector
			}
		}
	}
	switch to := m.To.Register; {
	case to == regalloc.None:
		e.copyTo(x64.At(frame, 8*m.To.Word), m.Value, m.From)
	case m.Value.IsConst():
		e.constant(to, m.Value)
	case m.From.Register == regalloc.None:
		e.load(m.Value.Kind, to, x64.At(frame, 8*m.From.Word))
	case m.Value.IsFloat():
		e.Vector(x64.CopyVector, 4, to, x64.X0, x64.R(m.From.Register))
	default:
		e.Move(8, to, m.From.Register)
	}
}

func fits32(k int64) bool { return k == int64(int32(k)) }

// isImmediate reports whether an instruction can take an argument, a constant, as it is.
func isImmediate(v *ssa.Value, arg int) bool {
	k := v.Args[arg]
	switch v.Op {
	case ssa.Materialize, ssa.Call, ssa.CallVirtual, ssa.NewMultiArray, ssa.KeepAlive:
		return true
	case ssa.Add, ssa.Mul, ssa.And, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.Ushr, ssa.If, ssa.Guard, ssa.Test:
		return arg == 1 && !k.IsFloat() && fits32(k.Aux)
	case ssa.CheckBounds:
		return arg == 1 || !v.Args[1].IsConst()
	case ssa.Store, ssa.StoreElement:
		if arg == 1 {
			return k.Aux == 0 && !v.Volatile || v.Memory == class.Byte || v.Memory == class.Boolean || v.Memory == class.Int && !v.Volatile
		}
		return arg == 2 && uint64(k.Aux) < 1<<24
	case ssa.LoadElement:
		return arg == 1 && uint64(k.Aux) < 1<<24
	case ssa.NewArray:
		return uint64(k.Aux) < 1<<24
	}
	return false
}
