// Package regalloc gives each value of a graph its registers and its word of
// the frame, by linear scan in the second-chance manner (Traub, Holloway and
// Smith 1998): one pass over the blocks, evicting the value whose next use is
// furthest away, and then moves on the edges where two blocks disagree.
//
// Invariants:
//
//  1. A value is in at most one register at a time, and none survives a call.
//  2. A value that is ever wanted from the frame is stored there where it is
//     defined. So its word is valid for as long as it lives, and evicting it
//     costs nothing. But one that leaves its register only on rarer paths is
//     stored late: each time that it does. Its word is valid while it has none.
//  3. A constant has neither; the machine uses it as it is.
package regalloc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/arena"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A Register is one of the machine's, by its number.
type Register = int8

// None stands for no register.
const None Register = -1

const registers = 32

// A Machine lists the registers that may be used.
type Machine struct{ General, Float []Register }

// A Step says where an operation finds its arguments and leaves its result.
type Step struct {
	Stores []Store    // to the frame, first; but only those that are [Allocation.Late]
	Loads  []Load     // from the frame, next
	Args   []Register // None: a constant, or in the frame
	Result Register

	held  *holding // where it may leave: the registers as it starts
	roots []int32  // where objects may move: the ids of the live references
	dying []int32
}

// A Load brings a value into a register.
type Load struct {
	Value *ssa.Value
	To    Register
}

// A Store writes a value from the register that it is about to lose.
type Store struct {
	Value *ssa.Value
	From  Register
}

// A holding has the id of the value in each register, or 0.
type holding [registers]int32

func (h *holding) find(v *ssa.Value) Register { return Register(slices.Index(h[:], v.ID)) }

// An Allocation is the result for one graph. Slices are indexed by a value's ID.
type Allocation struct {
	Steps []Step
	Words int // of the frame

	f       *ssa.Func
	machine Machine
	liveness
	stored       []bool
	evictions    []share // how often, beside its definition
	drops        []bool  // by block: its way out may have to store something late
	word         []int32
	starts, ends []holding // by block

	// The state of the scan.
	now      holding
	in       []Register
	live     set
	position int32
	block    *ssa.Block
	inHand   *Step   // nil between blocks
	hints    []int32 // the phi that a value flows into

	holdings  arena.Of[holding]
	registers arena.Of[Register]
	numbers   arena.Of[int32]
	loads     arena.Of[Load]
	stores    arena.Of[Store]
	moves     arena.Of[Move]
	exits     packer
}

// Allocate scans an optimised graph.
func Allocate(f *ssa.Func, m Machine) *Allocation { return new(Allocation).Redo(f, m) }

// Reset makes an allocation that has served its purpose forget its graph.
func (a *Allocation) Reset() {
	a.holdings.Reset()
	a.registers.Reset()
	a.numbers.Reset()
	a.loads.Reset()
	a.stores.Reset()
	a.moves.Reset()
	a.exits.reset()
	a.f, a.block = nil, nil
}

// Redo is [Allocate] in the memory of an allocation that has been reset.
func (a *Allocation) Redo(f *ssa.Func, m Machine) *Allocation {
	n, blocks := f.NumValues, len(f.Blocks)
	a.f, a.machine, a.now = f, m, holding{}
	a.Steps, a.stored, a.word, a.in, a.hints = arena.Zeroed(a.Steps, n), arena.Zeroed(a.stored, n), arena.Zeroed(a.word, n), arena.Zeroed(a.in, n), arena.Zeroed(a.hints, n)
	a.starts, a.ends, a.live = arena.Zeroed(a.starts, blocks), arena.Zeroed(a.ends, blocks), arena.Zeroed(a.live, (n+63)/64)
	a.evictions, a.drops = arena.Zeroed(a.evictions, n), arena.Zeroed(a.drops, blocks)
	for i := range a.in {
		a.in[i] = None
	}
	a.analyse()
	for _, b := range f.Blocks {
		a.scan(b)
	}
	a.storeWhatEdgesNeed()
	a.assignWords()
	a.adopt(&holding{}, nil)
	return a
}

// FrameWords returns the distance from the frame to a callee's.
func (a *Allocation) FrameWords() int { return a.Words + ir.HeaderRegisters }

// Stored reports whether a value must be written to the frame where it is defined.
func (a *Allocation) Stored(v *ssa.Value) bool {
	return a.stored[v.ID] && v.Op != ssa.Param && !a.Late(v)
}

// Dies reports whether an operation is the last to need a value.
func (a *Allocation) Dies(v, at *ssa.Value) bool { return slices.Contains(a.Steps[at.ID].dying, v.ID) }

// Word returns a value's word of the frame.
func (a *Allocation) Word(v *ssa.Value) int32 { return a.word[v.ID] }

func (a *Allocation) candidates(v *ssa.Value) []Register {
	if v.IsFloat() {
		return a.machine.Float
	}
	return a.machine.General
}

func (a *Allocation) put(v *ssa.Value, r Register) { a.now[r], a.in[v.ID] = v.ID, r }

func (a *Allocation) free(id int32) {
	if r := a.in[id]; r != None {
		a.now[r], a.in[id] = 0, None
	}
}

func (a *Allocation) evict(id int32) {
	if a.stored[id] = true; a.inHand != nil {
		a.noteStore(id)
	}
	a.free(id)
}

// vacant returns a free register for v, if it can the one that its phi has; or None.
func (a *Allocation) vacant(v *ssa.Value, preferred Register) Register {
	if phi := a.values[a.hints[v.ID]]; phi != nil && phi.Block.Index <= a.block.Index {
		if r := a.starts[phi.Block.Index].find(phi); r != None && a.now[r] == 0 {
			return r
		}
	}
	if preferred != None && a.now[preferred] == 0 {
		return preferred
	}
	for _, r := range a.candidates(v) {
		if a.now[r] == 0 {
			return r
		}
	}
	return None
}

// take returns a register for v, evicting none of the values in keep.
func (a *Allocation) take(v *ssa.Value, preferred Register, keep []*ssa.Value) Register {
	r := a.vacant(v, preferred)
	if r == None {
		furthest := int32(-1)
		for _, c := range a.candidates(v) {
			if use := a.nextUse(a.now[c]); use > furthest && !slices.Contains(keep, a.values[a.now[c]]) {
				r, furthest = c, use
			}
		}
		a.evict(a.now[r])
	}
	a.put(v, r)
	return r
}

func (a *Allocation) adopt(h *holding, live set) {
	for _, id := range &a.now {
		a.in[id] = None
	}
	for r, id := range h {
		if a.now[r] = 0; id != 0 && live.has(id) {
			a.now[r], a.in[id] = id, Register(r)
		}
	}
}

// enter chooses the registers at the start of a block.
func (a *Allocation) enter(b *ssa.Block) {
	if len(b.Preds) == 0 {
		return
	}
	// Follow the predecessor that has most in registers, unless it is cold: a call has emptied the others.
	from, most := 0, -1
	for i, p := range b.Preds {
		if p.Index >= b.Index || len(b.Preds) == 1 {
			continue
		}
		count := 0
		if !p.Cold {
			count = len(holding{})
		}
		for _, id := range &a.ends[p.Index] {
			if id != 0 {
				count++
			}
		}
		if count > most {
			from, most = i, count
		}
	}
	source := &a.ends[b.Preds[from].Index]
	a.adopt(source, a.live)
	hasCalls := b.IsHeader() && a.hasCalls(b.Loop)
	if b.IsHeader() {
		for _, id := range a.now {
			if id != 0 && (hasCalls || !a.usedIn(id, b.Loop)) {
				a.evict(id)
			}
		}
	}
	for _, phi := range b.Phis {
		if r := a.vacant(phi, source.find(phi.Args[from])); r != None {
			a.put(phi, r)
		} else if b.IsHeader() && len(b.Phis) < len(a.machine.General) {
			a.take(phi, None, b.Phis)
		}
	}
	if b.IsHeader() && !hasCalls {
		a.preload(b.Loop)
	}
}

// preload brings what a loop uses into registers before it, leaving some for its temporaries.
func (a *Allocation) preload(loop *ssa.Loop) {
	const spare = 2
	for id := range a.live.all {
		v := a.values[id]
		if a.in[id] != None || !a.usedIn(id, loop) {
			continue
		}
		vacancies := 0
		for _, r := range a.candidates(v) {
			if a.now[r] == 0 {
				vacancies++
			}
		}
		if vacancies > spare {
			a.take(v, None, nil)
		}
	}
}

func (a *Allocation) scan(b *ssa.Block) {
	a.block, a.position = b, a.first[b.Index]
	copy(a.live, a.liveIn[b.Index])
	a.enter(b)
	for _, phi := range b.Phis {
		a.live.add(phi.ID)
		if a.Steps[phi.ID].Result = a.in[phi.ID]; a.in[phi.ID] == None {
			a.stored[phi.ID] = true
		}
	}
	a.starts[b.Index] = a.now
	for _, v := range b.Values {
		a.position++
		a.step(v)
	}
	a.ends[b.Index], a.inHand = a.now, nil
}

// wantsRegisters reports whether an operation's arguments must be in registers.
func wantsRegisters(v *ssa.Value) bool {
	return !v.Op.IsCall() && v.Op != ssa.KeepAlive && v.Op != ssa.NewMultiArray
}

func (a *Allocation) step(v *ssa.Value) {
	s := &a.Steps[v.ID]
	a.inHand, s.Result, s.Args = s, None, a.registers.Make(len(v.Args))
	for i, arg := range v.Args {
		if !arg.IsConst() && a.in[arg.ID] == None {
			if a.stored[arg.ID] = true; wantsRegisters(v) {
				s.Loads = a.loads.Append(s.Loads, Load{arg, a.take(arg, None, v.Args)})
			}
		}
		s.Args[i] = a.in[arg.ID]
	}
	if v.Op.IsCall() {
		a.crossCall(v, s)
	} else if v.State != nil || v.MayExit() {
		s.held = a.holdings.New()
		*s.held = a.now
	}
	v.Needed(0, func(x *ssa.Value) {
		if !x.IsConst() && a.in[x.ID] == None {
			a.stored[x.ID] = true
		}
	})
	if v.Op.Collects() {
		for id := range a.live.all {
			if a.references.has(id) {
				s.roots = a.numbers.Append(s.roots, id)
				a.stored[id] = a.stored[id] || a.in[id] == None
			}
		}
	}
	for _, id := range s.dying {
		a.free(id)
		a.live.remove(id)
	}
	a.define(v, s)
}

// crossCall empties the registers. The arguments belong to the callee from here on.
func (a *Allocation) crossCall(v *ssa.Value, s *Step) {
	for _, id := range s.dying {
		a.live.remove(id)
	}
	v.Needed(0, func(x *ssa.Value) {
		if !x.IsConst() {
			a.live.add(x.ID)
		}
	})
	for _, id := range a.now {
		if id != 0 && a.live.has(id) {
			a.evict(id)
		} else if id != 0 {
			a.free(id)
		}
	}
}

func (a *Allocation) define(v *ssa.Value, s *Step) {
	switch {
	case v.Kind == class.Void:
		return
	case v.Op == ssa.Param:
		a.stored[v.ID] = true
	default:
		preferred := None
		if len(s.Args) > 0 && v.Args[0].IsFloat() == v.IsFloat() {
			preferred = s.Args[0]
		}
		s.Result = a.take(v, preferred, nil)
	}
	if a.unused[v.ID] {
		a.free(v.ID)
	} else {
		a.live.add(v.ID)
	}
}
