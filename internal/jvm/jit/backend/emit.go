package backend

import (
	"errors"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/arena"
	"github.com/tenure/tenure/internal/jvm/jit/backend/asm"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// Code is an assembled method.
type Code struct {
	Image
	Exits      *regalloc.Exits
	Body       int               // the offset past the checks of the stack and the countdown
	Recoveries map[uint32]uint32 // for the offset of each instruction that may fault, where to go on
	StackBytes uintptr           // what the frame needs, compiled or interpreted
}

// An Emitter writes one processor's instructions for an [Emission].
type Emitter interface {
	Image
	Expect(operations int) // makes room for about so many
	NewLabel() asm.Label
	Place(asm.Label)
	Offset(asm.Label) int32
	Jump(asm.Label)
	AlignLoop()

	// Prologue hands the call to the interpreter if the stack is full, or the countdown
	// is over. Then it sets the code's Body, and keeps the return address.
	Prologue(m *class.Method, calls bool)
	// Stop calls the stub [Stubs.Wait].
	Stop()

	// Reload and Spill move a value between a register and its word of the frame.
	Reload(*ssa.Value, regalloc.Register)
	Spill(*ssa.Value, regalloc.Register)
	Transfer(regalloc.Move)
	Constant(regalloc.Register, *ssa.Value)

	// Each of these takes a run of package ssa's operations. A result may share its register with any argument.
	Arithmetic(v *ssa.Value, result regalloc.Register, args []regalloc.Register)
	TypeOrCheck(v *ssa.Value, result regalloc.Register, args []regalloc.Register)
	Access(v *ssa.Value, result regalloc.Register, args []regalloc.Register)
	Call(v *ssa.Value, result regalloc.Register, args []regalloc.Register)
	Branch(v *ssa.Value, args []regalloc.Register) // If, Switch and Return

	// These are the quick paths of the operations whose slow path is Go's.
	Allocate(v *ssa.Value, args []regalloc.Register, slow, done asm.Label) // leaves the object where Go would
	TakeObject(result regalloc.Register)                                   // from there
	JumpIfFinalizable(v *ssa.Value, args []regalloc.Register, slow asm.Label)
	CallOnObject(stub uintptr, object regalloc.Register, slow asm.Label)
	CountDown(slow asm.Label)
}

// An OptionalEmitter is the [Emitter] of a processor that has any optional operation.
type OptionalEmitter interface {
	Optional(v *ssa.Value, result regalloc.Register, args []regalloc.Register)
}

// An Emission lays out one graph, and notes its exits.
type Emission struct {
	Target *Target
	Alloc  *regalloc.Allocation
	Result Code
	Fresh  *ssa.Value // the object allocated since the last safepoint, in this block

	out    Emitter
	next   *ssa.Block // the block that comes after this one
	faults map[uint32]asm.Label

	// By the block that starts with a Caught: the offsets of its call's exit, and of its own. Either may be laid out first.
	calls, landings map[*ssa.Block]uint32
	lastReturn      uint32

	*scratch
}

// A rarePath is emitted out of the way: by its body if it has one, or else as a stop for Go at a value.
type rarePath struct {
	label  asm.Label
	body   func()
	at     *ssa.Value
	done   asm.Label // where to go on, unless it leaves
	leaves bool
}

// scratch is the memory of an emission that the next one uses again.
type scratch struct {
	allocation regalloc.Allocation
	labels     []asm.Label // by block
	moves      [][]regalloc.Move
	blocks     []*ssa.Block
	later      []rarePath
}

func (t *Target) giveBack(s *scratch) {
	s.allocation.Reset()
	clear(s.later)
	s.later = s.later[:0]
	t.scratch.Put(s)
}

// Assemble returns the code of a method, or of a loop in it.
func (t *Target) Assemble(f *ssa.Func, m *class.Method) (*Code, error) {
	f.MaterializeConstants(t.Processor.IsImmediate)
	s, ok := t.scratch.Get().(*scratch)
	if !ok {
		s = new(scratch)
	}
	defer t.giveBack(s)
	e := &Emission{Target: t, Alloc: s.allocation.Redo(f, t.Processor.Registers()), scratch: s}
	e.calls, e.landings = map[*ssa.Block]uint32{}, map[*ssa.Block]uint32{}
	const mostWords = 1 << 14
	if e.Alloc.Words > mostWords {
		return nil, errors.New("the frame is too large")
	}
	e.out = t.Processor.NewEmitter(e)
	e.labels, e.moves, e.blocks = arena.Zeroed(e.labels, len(f.Blocks)), arena.Zeroed(e.moves, len(f.Blocks)), arena.Zeroed(e.blocks, 2*len(f.Blocks))
	mostArguments, calls, values := 0, false, 0
	hot, cold := e.blocks[:0:len(f.Blocks)], e.blocks[len(f.Blocks):][:0]
	for i, b := range f.Blocks {
		e.moves[i], values = e.Alloc.Moves(b), values+len(b.Values)
		for _, v := range b.Values {
			if v.Op.IsCall() {
				mostArguments, calls = max(mostArguments, len(v.Args)), calls || v.Op != ssa.VectorLoop
			}
		}
		switch end := b.End().Op; {
		case e.isEmpty(b):
		case i > 0 && (b.Cold || end == ssa.Trap || end == ssa.Throw):
			cold = append(cold, b)
		default:
			hot = append(hot, b)
		}
	}
	e.out.Expect(values)
	for i := range e.labels {
		e.labels[i] = e.out.NewLabel()
	}
	e.Result.Image, e.Result.StackBytes = e.out, max(8*uintptr(e.Alloc.FrameWords()+mostArguments), f.Interpreted)
	e.out.Prologue(m, calls)
	arrange(f, hot)
	blocks := append(hot, cold...)
	for i, b := range blocks {
		if e.next = nil; i+1 < len(blocks) {
			e.next = blocks[i+1]
		}
		if i > 0 && startsLoop(blocks[i-1], b) {
			e.out.AlignLoop()
		}
		e.block(b)
	}
	for b, call := range e.calls {
		e.Alloc.MarkAt(call).Landing = e.landings[b]
	}
	for i := 0; i < len(e.later); i++ { //nolint:intrange // one may add another
		e.rarePath(e.later[i])
	}
	for at, recovery := range e.faults {
		e.Result.Recoveries[at] = uint32(e.out.Offset(recovery))
	}
	const mostBytes = 1 << 20 // the reach of a conditional branch on arm64
	if e.out.Len() >= mostBytes {
		return nil, errors.New("the code is too large")
	}
	code := e.Result
	code.Exits = e.Alloc.Exits()
	return &code, nil
}

// isEmpty reports whether a block only passes control on.
func (e *Emission) isEmpty(b *ssa.Block) bool {
	return b.Index > 0 && len(b.Phis) == 0 && b.Values[0].Op == ssa.Goto && len(e.moves[b.Index]) == 0 && !b.IsHeader()
}

func (e *Emission) destination(b *ssa.Block) *ssa.Block {
	for e.isEmpty(b) {
		b = b.Succs[0]
	}
	return b
}

// LabelOf returns where a jump to a block goes.
func (e *Emission) LabelOf(b *ssa.Block) asm.Label { return e.labels[e.destination(b).Index] }

// IsNext reports whether a block is reached without a jump.
func (e *Emission) IsNext(b *ssa.Block) bool { return e.destination(b) == e.next }

// Rarely returns the label of code that is emitted out of the way.
func (e *Emission) Rarely(body func()) asm.Label { return e.postpone(rarePath{body: body}) }

func (e *Emission) postpone(p rarePath) asm.Label {
	p.label = e.out.NewLabel()
	e.later = append(e.later, p)
	return p.label
}

func (e *Emission) rarePath(p rarePath) {
	switch e.out.Place(p.label); {
	case p.body != nil:
		p.body()
	case p.leaves:
		e.Wait(p.at).Op = ssa.Trap
	default:
		e.Wait(p.at)
		e.out.Jump(p.done)
	}
}

// FrameBytes returns the distance from the frame to a callee's.
func (e *Emission) FrameBytes() int32 { return 8 * int32(e.Alloc.FrameWords()) }

// PlaceOf returns where an argument is, whose register may be none.
func (e *Emission) PlaceOf(v *ssa.Value, r regalloc.Register) regalloc.Place {
	return regalloc.Place{Register: r, Word: e.Alloc.Word(v)}
}

// OnlyDecidesBranch reports whether the one use of v comes next, and is a branch on whether it is 0.
func (e *Emission) OnlyDecidesBranch(v *ssa.Value) bool {
	values, end := v.Block.Values, v.Block.End()
	return end.Op == ssa.If && values[len(values)-2] == v && end.Args[0] == v && end.Cond <= ssa.Ne &&
		end.Args[1].IsConst() && end.Args[1].Aux == 0 && e.Alloc.Dies(v, end) && !e.Alloc.Stored(v)
}

// BarrierOf returns the halves of the barrier that a Store or StoreElement needs. A
// fresh object needs no card mark: its cards are dirty already if it is not young.
func (e *Emission) BarrierOf(v *ssa.Value) (before barrier.Logging, marksCard bool) {
	if v.Memory != class.Reference {
		return barrier.NoLog, false
	}
	return e.Target.Barrier.Before, e.Target.Barrier.MarksCards() && !v.Args[1].IsConst() && v.Args[0] != e.Fresh
}

// ReturnsTo notes that the instruction just emitted was a call, which v waits at.
func (e *Emission) ReturnsTo(v *ssa.Value) *regalloc.Mark {
	e.lastReturn = uint32(e.out.Len())
	return e.Alloc.Describe(v, e.lastReturn)
}

// Wait stops for Go, which does the work of v.
func (e *Emission) Wait(v *ssa.Value) *regalloc.Mark {
	e.out.Stop()
	return e.ReturnsTo(v)
}

// Slowly returns the label of a path that has Go do the work of v, and then goes to done.
func (e *Emission) Slowly(v *ssa.Value, done asm.Label) asm.Label {
	return e.postpone(rarePath{at: v, done: done})
}

// Leaving returns the label of a path that leaves for the interpreter at v's state.
func (e *Emission) Leaving(v *ssa.Value) asm.Label {
	return e.postpone(rarePath{at: v, leaves: true})
}

// MayFault notes that after a fault of the next instruction the code goes on at a label, with the allocator's registers as they were.
func (e *Emission) MayFault(recovery asm.Label) { e.MayHaveFaulted(e.out.Len(), recovery) }

// MayHaveFaulted is [Emission.MayFault] for the instruction at an offset.
func (e *Emission) MayHaveFaulted(offset int, recovery asm.Label) {
	if e.faults == nil {
		e.faults, e.Result.Recoveries = map[uint32]asm.Label{}, map[uint32]uint32{}
	}
	e.faults[uint32(offset)] = recovery
}

// MayFaultAt notes that the next instruction is the access of v, if that may fault.
func (e *Emission) MayFaultAt(v *ssa.Value) {
	if v.Restores {
		e.MayFault(e.Leaving(v))
	}
}

func (e *Emission) block(b *ssa.Block) {
	e.out.Place(e.labels[b.Index])
	e.Fresh = nil
	for _, values := range [...][]*ssa.Value{b.Phis, b.Values} {
		for _, v := range values {
			step := &e.Alloc.Steps[v.ID]
			for _, store := range step.Stores {
				if e.Alloc.Late(store.Value) {
					e.out.Spill(store.Value, store.From)
				}
			}
			for _, load := range step.Loads {
				e.out.Reload(load.Value, load.To)
			}
			if v.Op.Collects() {
				e.Fresh = nil
			}
			if e.value(v, step.Result, step.Args); step.Result != regalloc.None && e.Alloc.Stored(v) {
				e.out.Spill(v, step.Result)
			}
			if v.Op == ssa.New {
				e.Fresh = v
			}
		}
	}
}

func (e *Emission) value(v *ssa.Value, result regalloc.Register, args []regalloc.Register) {
	switch {
	case v.Op == ssa.Materialize:
		e.out.Constant(result, v.Args[0])
	case v.Op.IsOptional():
		e.out.(OptionalEmitter).Optional(v, result, args)
	case v.Op < ssa.Add, v.Op == ssa.KeepAlive:
	case v.Op <= ssa.Test:
		e.out.Arithmetic(v, result, args)
	case v.Op <= ssa.CurrentThread, v.Op >= ssa.CheckNull && v.Op <= ssa.Guard:
		e.out.TypeOrCheck(v, result, args)
	case v.Op <= ssa.StoreSite:
		e.out.Access(v, result, args)
	case v.Op == ssa.Raise, v.Op == ssa.Trap, v.Op == ssa.Throw:
		e.Wait(v)
	case v.Op == ssa.Caught: // only ever resumed
		e.Wait(v)
		e.landings[v.Block] = uint32(e.out.Len())
	case v.Op < ssa.Call:
		e.runtime(v, result, args)
	case v.Op.IsCall():
		e.out.Call(v, result, args)
	case v.Op == ssa.Landing:
		e.calls[v.Block.Succs[1]] = e.lastReturn
		fallthrough
	case v.Op == ssa.Goto:
		for _, m := range e.moves[v.Block.Index] {
			e.out.Transfer(m)
		}
		if to := v.Block.Succs[0]; !e.IsNext(to) {
			e.out.Jump(e.LabelOf(to))
		}
	default:
		e.out.Branch(v, args)
	}
}

func (e *Emission) runtime(v *ssa.Value, result regalloc.Register, args []regalloc.Register) {
	done := e.out.NewLabel()
	switch v.Op {
	case ssa.New, ssa.NewArray:
		e.out.Allocate(v, args, e.Slowly(v, done), done)
	case ssa.NewMultiArray:
		e.Wait(v)
	case ssa.Finalize:
		e.out.JumpIfFinalizable(v, args, e.Slowly(v, done))
	case ssa.Lock:
		e.out.CallOnObject(e.Target.Lock, args[0], e.Slowly(v, done))
	case ssa.Unlock:
		e.out.CallOnObject(e.Target.Unlock, args[0], e.Slowly(v, done))
	case ssa.Poll:
		e.out.CountDown(e.Slowly(v, done))
	}
	if e.out.Place(done); v.Kind == class.Reference {
		e.out.TakeObject(result)
	}
}
