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
//     costs nothing.
//  3. A constant has neither; the machine uses it as it is.
package regalloc

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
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
	Loads  []Load     // from the frame, first
	Args   []Register // None: a constant, or in the frame
	Result Register

	held  *holding     // where it may leave: the registers as it starts
	roots []*ssa.Value // where objects may move: the live references
	dying []*ssa.Value
}

// A Load brings a value into a register.
type Load struct {
	Value *ssa.Value
	To    Register
}

// A holding says which value each register holds.
type holding [registers]*ssa.Value

func (h *holding) find(v *ssa.Value) Register { return Register(slices.Index(h[:], v)) }

// An Allocation is the result for one graph. Slices are indexed by a value's ID.
type Allocation struct {
	Steps []Step
	Words int // of the frame

	f       *ssa.Func
	machine Machine
	liveness
	stored       []bool
	word         []int32
	starts, ends []holding // by block

	// The state of the scan.
	now      holding
	in       []Register
	live     set
	position int32
	block    *ssa.Block
	hints    []*ssa.Value // the phi that a value flows into

	holdings  arena[holding]
	registers arena[Register]
	lists     arena[*ssa.Value]
	positions arena[int32]
}

// Allocate scans an optimised graph.
func Allocate(f *ssa.Func, m Machine) *Allocation { return new(Allocation).Redo(f, m) }

// Redo is [Allocate] in the memory of an allocation that has served its purpose.
func (a *Allocation) Redo(f *ssa.Func, m Machine) *Allocation {
	n, blocks := f.NumValues, len(f.Blocks)
	a.f, a.machine, a.now = f, m, holding{}
	a.Steps, a.stored, a.word, a.in, a.hints = zeroed(a.Steps, n), zeroed(a.stored, n), zeroed(a.word, n), zeroed(a.in, n), zeroed(a.hints, n)
	a.starts, a.ends, a.live = zeroed(a.starts, blocks), zeroed(a.ends, blocks), zeroed(a.live, (n+63)/64)
	a.holdings.reset()
	a.registers.reset()
	a.lists.reset()
	a.positions.reset()
	for i := range a.in {
		a.in[i] = None
	}
	a.analyse()
	for _, b := range f.Blocks {
		a.scan(b)
	}
	a.storeWhatEdgesNeed()
	a.assignWords()
	return a
}

// Stored reports whether a value must be written to the frame where it is defined.
func (a *Allocation) Stored(v *ssa.Value) bool { return a.stored[v.ID] && v.Op != ssa.Param }

// Word returns a value's word of the frame.
func (a *Allocation) Word(v *ssa.Value) int32 { return a.word[v.ID] }

func (a *Allocation) candidates(v *ssa.Value) []Register {
	if v.IsFloat() {
		return a.machine.Float
	}
	return a.machine.General
}

func (a *Allocation) put(v *ssa.Value, r Register) { a.now[r], a.in[v.ID] = v, r }

func (a *Allocation) free(v *ssa.Value) {
	if r := a.in[v.ID]; r != None {
		a.now[r], a.in[v.ID] = nil, None
	}
}

func (a *Allocation) evict(v *ssa.Value) {
	a.stored[v.ID] = true
	a.free(v)
}

// vacant returns a free register for v, if it can the one that its phi has; or None.
func (a *Allocation) vacant(v *ssa.Value, preferred Register) Register {
	if phi := a.hints[v.ID]; phi != nil && phi.Block.Index <= a.block.Index {
		if r := a.starts[phi.Block.Index].find(phi); r != None && a.now[r] == nil {
			return r
		}
	}
	if preferred != None && a.now[preferred] == nil {
		return preferred
	}
	for _, r := range a.candidates(v) {
		if a.now[r] == nil {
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
			if use := a.nextUse(a.now[c]); use > furthest && !slices.Contains(keep, a.now[c]) {
				r, furthest = c, use
			}
		}
		a.evict(a.now[r])
	}
	a.put(v, r)
	return r
}

func (a *Allocation) adopt(h *holding, live set) {
	for _, v := range a.now {
		if v != nil {
			a.free(v)
		}
	}
	for r, v := range h {
		if v != nil && live.has(v.ID) {
			a.put(v, Register(r))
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
		for _, v := range a.ends[p.Index] {
			if v != nil {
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
		for _, v := range a.now {
			if v != nil && (hasCalls || !a.usedIn(v, b.Loop)) {
				a.evict(v)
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
		if a.in[id] != None || !a.usedIn(v, loop) {
			continue
		}
		vacancies := 0
		for _, r := range a.candidates(v) {
			if a.now[r] == nil {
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
	a.ends[b.Index] = a.now
}

// wantsRegisters reports whether an operation's arguments must be in registers.
func wantsRegisters(v *ssa.Value) bool {
	return !v.Op.IsCall() && v.Op != ssa.KeepAlive && v.Op != ssa.NewMultiArray
}

func (a *Allocation) step(v *ssa.Value) {
	s := &a.Steps[v.ID]
	s.Result, s.Args = None, a.registers.take(len(v.Args))
	for i, arg := range v.Args {
		if !arg.IsConst() && a.in[arg.ID] == None {
			if a.stored[arg.ID] = true; wantsRegisters(v) {
				s.Loads = append(s.Loads, Load{arg, a.take(arg, None, v.Args)})
			}
		}
		s.Args[i] = a.in[arg.ID]
	}
	if v.Op.IsCall() {
		a.crossCall(v, s)
	} else if v.State != nil || v.MayExit() {
		s.held = &a.holdings.take(1)[0]
		*s.held = a.now
	}
	v.Needed(0, func(x *ssa.Value) {
		if !x.IsConst() && a.in[x.ID] == None {
			a.stored[x.ID] = true
		}
	})
	if v.Op.Collects() {
		for id := range a.live.all {
			if x := a.values[id]; x.Kind == class.Reference {
				s.roots = a.lists.add(s.roots, x)
				a.stored[id] = a.stored[id] || a.in[id] == None
			}
		}
	}
	for _, x := range s.dying {
		a.free(x)
		a.live.remove(x.ID)
	}
	a.define(v, s)
}

// crossCall empties the registers. The arguments belong to the callee from here on.
func (a *Allocation) crossCall(v *ssa.Value, s *Step) {
	for _, x := range s.dying {
		a.live.remove(x.ID)
	}
	v.Needed(0, func(x *ssa.Value) {
		if !x.IsConst() {
			a.live.add(x.ID)
		}
	})
	for _, x := range a.now {
		if x != nil && a.live.has(x.ID) {
			a.evict(x)
		} else if x != nil {
			a.free(x)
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
		a.free(v)
	} else {
		a.live.add(v.ID)
	}
}
