// Package parse builds the compiler's graph from register code, inlining as it goes.
//
// It compiles what has run. An instruction that the interpreter has not yet
// resolved ends its path with a trap, and so does a way that a busy branch has never gone.
// A call is bound to the receivers that its profile has seen, behind a check. An exception
// has a path from where one has been seen.
//
// Parsing passes no safepoint, so it may read objects: final statics, and the
// fields that the JDK promises never to change, are constants to it.
package parse

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A Request is what to compile, and what the compiler knows.
type Request struct {
	Leaf  vm.Leaf
	Code  *ir.Code
	Entry int // the instruction to start at; not 0 for a loop
	Loop  bool

	NoEscape bool // keep every allocation
	Thrifty  bool // see [ssa.Func]

	FlowOf func(*ir.Code) *Flow
	// OwnSize returns how many instructions were parsed for the code that a method has or soon will; or 0, or [Routine].
	OwnSize func(*class.Method) int
	// Has is the processor's answer to [ssa.Func.Has]; nil if it has everything.
	Has func(ssa.Op, class.Kind) bool
	// Evidence is how often a branch must have gone another way for one that it has
	// never gone to be left out; 0 leaves out none.
	Evidence int
	// CatchesFaults says that the code survives an access to a mapped file that has been cut short.
	CatchesFaults bool
	Memory        *Memory // may be nil
	// Stress makes the code leave for the interpreter at this many'th
	// instruction that is parsed; 0 never does.
	Stress int
}

type parser struct {
	Request
	vm  *vm.VM
	f   *ssa.Func
	err error

	stableArrays []object.Ref // whose elements are set only once
	replaceable  []object.Ref // constants that are reached through a lazy one
	*room
}

// An activation is one method being parsed: the root, or one that is inlined.
type activation struct {
	*parser
	code    *ir.Code
	flow    *Flow
	outer   *activation
	caller  *ssa.State // of outer, at the call
	unwinds bool       // an exception in here has work to do in an outer frame
	base    uintptr    // where its interpreted frame would start
	depth   int

	region   *region
	arrivals [][]edge // by instruction
	headers  []*header
	returns  []edge // the result is the only register

	joined *ssa.Block // where it last merged paths

	// The instruction in hand.
	block     *ssa.Block
	registers []*ssa.Value
	index     int
	before    *ssa.State
}

// An edge is a block that still lacks its terminator, and its registers.
type edge struct {
	block     *ssa.Block
	registers []*ssa.Value
}

type header struct {
	start     int // the instruction
	block     *ssa.Block
	registers []uint16 // of its phis
	loopProfile
}

// Parse returns the graph of a method.
func Parse(r Request) (*ssa.Func, error) {
	memory := cmp.Or(r.Memory, new(Memory))
	p := &parser{Request: r, vm: r.Leaf.VM(), f: memory.graphs.NewFunc(), room: memory.take()}
	defer memory.giveBack(p.room)
	if p.f.NoEscape, p.f.Thrifty = r.NoEscape, r.Thrifty; r.Has != nil {
		p.f.Has = r.Has
	}
	a := p.activate(r.Code, nil)
	a.block = p.f.Blocks[0]
	a.block.Frequency = 1
	kinds := a.flow.kindsAt(r.Entry)
	for register := range a.flow.liveBefore(r.Entry).all {
		v := p.f.NewValue(ssa.Param, kinds[register])
		v.Aux, v.NonNull = int64(register), register == 0 && !r.Loop && !r.Code.Method.IsStatic()
		a.registers[register], p.f.Params = a.add(v), int(register)+1
	}
	if !r.Loop {
		a.declareParameters()
	}
	a.parseFrom(r.Entry)
	for _, e := range a.returns {
		p.f.Append(e.block, p.f.NewValue(ssa.Return, class.Void, e.registers...))
	}
	return p.f, p.err
}

func (p *parser) activate(code *ir.Code, outer *activation) *activation {
	a := p.activations.New()
	a.parser, a.code, a.flow, a.outer = p, code, p.FlowOf(code), outer
	a.registers = p.lists.Make(a.flow.registers)
	if outer != nil {
		a.block, a.caller, a.depth = outer.block, outer.stateAcross(), outer.depth+1
		a.unwinds = outer.unwinds || outer.flow.unwinds(outer.index)
		a.base = outer.base + 8*uintptr(outer.code.Instrs[outer.index].B)
		p.f.DependOn(code.Method.Class)
	}
	if latest := &code.Method.Version.Latest; latest.Holds() { // else it is a loop that has outlasted its version
		p.f.Assume(latest)
	}
	p.f.Interpreted = max(p.f.Interpreted, a.base+code.FrameBytes)
	return a
}

func (a *activation) parseFrom(entry int) {
	if a.region = a.flow.regionFrom(entry); a.region.irreducible {
		a.err = ssa.ErrIrreducible
		return
	}
	if len(a.region.order) == 1 && a.region.assigned[entry] == nil {
		a.parseRun(entry)
		return
	}
	a.arrivals = a.edgeLists.Make(len(a.flow.leader))
	a.arrive(edge{a.block, a.registers}, entry)
	for _, start := range a.region.order {
		arrivals := a.arrivals[start]
		if a.arrivals[start] = nil; len(arrivals) == 0 {
			continue
		}
		live := a.flow.liveBefore(start)
		a.block, a.registers = a.merge(arrivals, live)
		if assigned := a.region.assigned[start]; assigned != nil {
			a.openLoop(start, live, assigned)
		}
		a.parseRun(start)
	}
}

// parseRun parses from an instruction to the end of its block.
func (a *activation) parseRun(start int) {
	for a.index = start; a.block != nil; a.index++ {
		if a.index != start && a.flow.leader[a.index] {
			a.goTo(a.index)
			return
		}
		if a.before = nil; a.split() {
			return
		}
		if !a.code.ServesRecording(a.index) {
			a.f.Parsed++
		}
		if a.Stress != 0 && a.f.Parsed >= a.Stress && a.code.Instrs[a.index].Op != ir.Profile {
			a.trap(ssa.Forced)
			return
		}
		if a.flow.leaves(a.region, a.index) {
			a.trap(ssa.OuterLoop)
			return
		}
		a.parseInstruction()
	}
}

func (a *activation) jumpTo(from, to *ssa.Block) {
	a.f.Append(from, a.f.NewValue(ssa.Goto, class.Void))
	from.Link(to)
}

// merge joins paths. A nil live set keeps every register.
func (a *activation) merge(edges []edge, live bitset) (*ssa.Block, []*ssa.Value) {
	registers := edges[0].registers
	if len(edges) == 1 {
		return edges[0].block, registers
	}
	b := a.f.NewBlock()
	b.Cold, a.joined = true, b
	for _, e := range edges {
		b.Cold, b.Frequency = b.Cold && e.block.Cold, b.Frequency+e.block.Frequency
		a.jumpTo(e.block, b)
	}
	values := a.lists.Make(len(edges))
	for r := range registers {
		if live != nil && !live.has(uint16(r)) {
			registers[r] = nil
			continue
		}
		for i, e := range edges {
			values[i] = e.registers[r]
		}
		registers[r] = a.join(b, values)
	}
	return b, registers
}

func (a *activation) join(b *ssa.Block, values []*ssa.Value) *ssa.Value {
	// A check on only some of the paths says nothing after them, and a register
	// that needs a cast's proof holds a different value on each.
	plain := func(v *ssa.Value) *ssa.Value {
		for v.Op == ssa.CheckNull {
			v = v.Args[0]
		}
		return v
	}
	first := values[0]
	same, alike, nonNull := true, true, true
	for _, v := range values {
		same, alike, nonNull = same && v == first, alike && plain(v) == plain(first), nonNull && v.NonNull
	}
	switch {
	case same:
		return first
	case alike:
		return plain(first)
	}
	phi := a.f.NewPhi(b, values...)
	phi.NonNull = nonNull
	phi.Type, phi.Exact = commonType(values)
	return phi
}

func (a *activation) openLoop(start int, live, assigned bitset) {
	a.index, a.before = start, nil
	a.check(a.f.NewValue(ssa.LoopEntry, class.Void), ssa.Hoisted)
	h := &header{start: start, block: a.f.NewBlock()}
	a.weighLoop(h)
	a.jumpTo(a.block, h.block)
	for r := range live.all {
		if assigned.has(r) {
			a.registers[r], h.registers = a.f.NewPhi(h.block, a.registers[r]), append(h.registers, r)
		}
	}
	a.block, a.headers, a.before = h.block, append(a.headers, h), nil
	a.safepoint(a.f.NewValue(ssa.LoopHead, class.Void), ssa.Repeat)
}

// goTo ends the current block with a jump to an instruction.
func (a *activation) goTo(target int) {
	a.arrive(edge{a.block, a.registers}, target)
	a.block = nil
}

func (a *activation) arrive(e edge, target int) {
	i := slices.IndexFunc(a.headers, func(h *header) bool { return h.start == target })
	if i < 0 {
		a.arrivals[target] = a.edges.Append(a.arrivals[target], e)
		return
	}
	h := a.headers[i]
	a.jumpTo(e.block, h.block)
	for i, r := range h.registers {
		h.block.Phis[i].Args = append(h.block.Phis[i].Args, e.registers[r])
	}
}

// fork ends the current block with a terminator, and runs each for each of its
// n successors, with that as the current block.
func (a *activation) fork(end *ssa.Value, n int, each func(successor int)) {
	from, registers := a.block, a.registers
	a.add(end)
	for i := range n {
		a.block, a.registers = a.f.NewBlock(), registers
		a.block.Cold, a.block.Frequency = from.Cold, from.Frequency
		if from.Link(a.block); i < n-1 {
			a.registers = a.lists.Clone(registers)
		}
		each(i)
	}
}

// branch runs each for the outcomes of a comparison that are possible.
func (a *activation) branch(cond ssa.Cond, x, y *ssa.Value, each func(holds bool)) {
	v := a.f.NewValue(ssa.If, class.Void, x, y)
	v.Cond = cond
	if holds, known := ssa.Decide(v); known {
		each(holds)
		return
	}
	a.fork(v, 2, func(successor int) { each(successor == 0) })
}

func (a *activation) add(v *ssa.Value) *ssa.Value { return a.f.Append(a.block, v) }

func (a *activation) op(op ssa.Op, kind class.Kind, args ...*ssa.Value) *ssa.Value {
	return a.add(a.f.NewValue(op, kind, args...))
}

func (a *activation) newState(live bitset) *ssa.State {
	var caller *ssa.Scope
	if a.caller != nil {
		caller = a.caller.Scope
	}
	scope := a.f.NewScope(a.code, a.index, live.count(), caller)
	values, i := a.f.Lists.Make(len(scope.Live)), 0
	for r := range live.all {
		scope.Live[i], values[i] = r, a.registers[r]
		i++
	}
	return a.f.NewState(scope, values, a.caller)
}

// stateAcross is the frame while the instruction in hand is at work.
func (a *activation) stateAcross() *ssa.State {
	live := a.words.Make(a.flow.words)
	a.flow.liveAcross(live, a.index)
	return a.newState(live)
}

// check adds a value that may leave for the interpreter, which then runs the
// instruction in hand from its start.
func (a *activation) check(v *ssa.Value, why ssa.Reason) *ssa.Value {
	if simpler := a.add(v); simpler != v {
		return simpler
	}
	if why == ssa.Throwing {
		why = a.whyThrowing(ir.Failed)
	}
	v.State, v.Restores, v.Reason = a.stateBefore(), true, why
	return v
}

func (a *activation) stateBefore() *ssa.State {
	if a.before == nil {
		a.before = a.newState(a.flow.liveBefore(a.index))
	}
	return a.before
}

func (a *activation) guard(cond ssa.Cond, x, y *ssa.Value) {
	v := a.f.NewValue(ssa.Guard, class.Void, x, y)
	v.Cond = cond
	a.check(v, ssa.Throwing)
}

func (a *activation) trap(why ssa.Reason) {
	a.check(a.f.NewValue(ssa.Trap, class.Void), why)
	a.block = nil
}

// safepoint adds a value during which objects may move, an exception may come,
// and the code may be invalidated.
func (a *activation) safepoint(v *ssa.Value, resume ssa.Resume) *ssa.Value {
	if simpler := a.add(v); simpler != v {
		return simpler
	}
	v.Restores, v.Resume, v.Unwinds = true, resume, a.unwinds || a.flow.unwinds(a.index)
	if resume == ssa.Repeat {
		v.State = a.stateBefore()
	} else {
		v.State = a.stateAcross()
	}
	return v
}

// refine puts a checked value in place of the unchecked one, in every register.
func (a *activation) refine(from, to *ssa.Value) *ssa.Value {
	for r, v := range a.registers {
		if v == from && !from.IsConst() {
			a.registers[r] = to
		}
	}
	return to
}
