package regalloc

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/arena"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A set holds the ids of values.
type set []uint64

func (s set) has(id int32) bool { return s[id/64]>>(id%64)&1 != 0 }
func (s set) add(id int32)      { s[id/64] |= 1 << (id % 64) }
func (s set) remove(id int32)   { s[id/64] &^= 1 << (id % 64) }

func (s set) all(yield func(int32) bool) {
	for i, w := range s {
		for ; w != 0; w &= w - 1 {
			if !yield(int32(i*64 + bits.TrailingZeros64(w))) {
				return
			}
		}
	}
}

// liveness numbers the positions of a graph in block order: one for the start
// of each block, and one for each operation.
type liveness struct {
	values     []*ssa.Value
	references set
	first      []int32 // by block, with the end after the last
	liveIn     []set   // by block, without its phis
	sets       set     // the memory of those
	uses       [][]int32
	unused     []bool
	start, end []int32 // the positions between which a value's word is its own
	stamp      int
}

func (a *Allocation) analyse() {
	f, n := a.f, a.f.NumValues
	a.values, a.uses, a.unused = arena.Zeroed(a.values, n), arena.Zeroed(a.uses, n), arena.Zeroed(a.unused, n)
	a.start, a.end = arena.Zeroed(a.start, n), arena.Zeroed(a.end, n)
	a.first, a.liveIn = arena.Zeroed(a.first, len(f.Blocks)+1), arena.Zeroed(a.liveIn, len(f.Blocks))
	words := len(a.live)
	a.sets, a.references = arena.Zeroed(a.sets, words*len(f.Blocks)), arena.Zeroed(a.references, words)
	for i, b := range f.Blocks {
		a.first[i+1], a.liveIn[i] = a.first[i]+1+int32(len(b.Values)), a.sets[i*words:][:words]
	}
	for _, b := range f.Blocks {
		a.number(b)
	}
	// Without loops one backward pass is enough. What is live into a loop's
	// header is live throughout the loop, since the graph is reducible.
	for _, b := range slices.Backward(f.Blocks) {
		a.walkBackwards(b, len(f.Loops) == 0)
		copy(a.liveIn[b.Index], a.live)
	}
	if len(f.Loops) == 0 {
		return
	}
	for _, loop := range slices.Backward(f.Loops) {
		for _, b := range loop.Blocks[1:] {
			for i, w := range a.liveIn[loop.Header.Index] {
				a.liveIn[b.Index][i] |= w
			}
		}
	}
	for _, b := range f.Blocks {
		a.walkBackwards(b, true)
	}
}

func (a *Allocation) last(b *ssa.Block) int32 { return a.first[b.Index+1] - 1 }

func (a *Allocation) number(b *ssa.Block) {
	position := a.first[b.Index]
	for _, phi := range b.Phis { // its word is written at the end of each predecessor
		a.noteDefinition(phi, position)
		for _, p := range b.Preds {
			a.start[phi.ID], a.end[phi.ID] = min(a.start[phi.ID], a.last(p)), max(a.end[phi.ID], a.last(p))
		}
	}
	for _, v := range b.Values {
		position++
		a.noteDefinition(v, position)
		for _, arg := range v.Args {
			if !arg.IsConst() && wantsRegisters(v) {
				a.uses[arg.ID] = a.numbers.Append(a.uses[arg.ID], position)
			}
		}
	}
	for phi, arg := range phiArguments(b) {
		if !arg.IsConst() {
			a.uses[arg.ID], a.hints[arg.ID] = a.numbers.Append(a.uses[arg.ID], position), phi.ID
		}
	}
}

func (a *Allocation) noteDefinition(v *ssa.Value, position int32) {
	if a.values[v.ID], a.start[v.ID], a.end[v.ID] = v, position, position; v.Kind == class.Reference {
		a.references.add(v.ID)
	}
}

// phiArguments yields each phi that a block leads to, with the value that it gives it.
func phiArguments(b *ssa.Block) iter.Seq2[*ssa.Value, *ssa.Value] {
	return func(yield func(phi, arg *ssa.Value) bool) {
		if len(b.Succs) != 1 || len(b.Succs[0].Phis) == 0 {
			return
		}
		edge := slices.Index(b.Succs[0].Preds, b)
		for _, phi := range b.Succs[0].Phis {
			if !yield(phi, phi.Args[edge]) {
				return
			}
		}
	}
}

// walkBackwards leaves in a.live what is live into b. Once the sets are final,
// it also notes where each value dies.
func (a *Allocation) walkBackwards(b *ssa.Block, final bool) {
	clear(a.live)
	for _, s := range b.Succs {
		for i, w := range a.liveIn[s.Index] {
			a.live[i] |= w
		}
	}
	for _, arg := range phiArguments(b) {
		if !arg.IsConst() {
			a.live.add(arg.ID)
		}
	}
	position := a.last(b)
	if final {
		for id := range a.live.all {
			a.end[id] = max(a.end[id], position)
		}
	}
	a.stamp++
	var step *Step
	use := func(x *ssa.Value) {
		if !x.IsConst() && !a.live.has(x.ID) {
			if a.live.add(x.ID); final {
				step.dying, a.end[x.ID] = a.numbers.Append(step.dying, x.ID), max(a.end[x.ID], position)
			}
		}
	}
	for _, v := range slices.Backward(b.Values) {
		step, a.unused[v.ID] = &a.Steps[v.ID], !a.live.has(v.ID)
		a.live.remove(v.ID)
		for _, arg := range v.Args {
			use(arg)
		}
		v.Needed(a.stamp, use)
		position--
	}
	for _, phi := range b.Phis {
		a.live.remove(phi.ID)
	}
}

// nextUse returns the position at which a register is next wanted for a value. In a
// loop, an earlier use comes again before any later one outside it.
func (a *Allocation) nextUse(id int32) int32 {
	uses := a.uses[id]
	next, _ := slices.BinarySearch(uses, a.position)
	use := int32(math.MaxInt32)
	if next < len(uses) {
		use = uses[next]
	}
	if loop := a.block.Loop; loop != nil {
		start, end := a.span(loop)
		if again, _ := slices.BinarySearch(uses, start); use >= end && again < next {
			return end + uses[again] - start
		} else if use >= end && use != math.MaxInt32 {
			return use + end - start
		}
	}
	return use
}

func (a *Allocation) span(loop *ssa.Loop) (start, end int32) {
	return a.first[loop.Header.Index], a.first[loop.Header.Index+len(loop.Blocks)]
}

func (a *Allocation) usedIn(id int32, loop *ssa.Loop) bool {
	start, end := a.span(loop)
	i, _ := slices.BinarySearch(a.uses[id], start)
	return i < len(a.uses[id]) && a.uses[id][i] < end
}

// hasCalls reports whether every trip round a loop makes a call.
func (a *Allocation) hasCalls(loop *ssa.Loop) bool {
	latch := loop.Header.Preds[len(loop.Header.Preds)-1]
	return slices.ContainsFunc(loop.Blocks, func(b *ssa.Block) bool {
		return b.Dominates(latch) && slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op.IsCall() })
	})
}

// assignWords lets values whose lives do not overlap share a word.
func (a *Allocation) assignWords() {
	var stored []int32
	for id, v := range a.values {
		if v != nil && v.Op == ssa.Param {
			a.word[id] = int32(v.Aux)
		} else if v != nil && a.stored[id] {
			stored = a.numbers.Append(stored, int32(id))
		}
	}
	slices.SortStableFunc(stored, func(x, y int32) int { return cmp.Compare(a.start[x], a.start[y]) })
	var busyUntil []int32
	for _, id := range stored {
		word := slices.IndexFunc(busyUntil, func(end int32) bool { return end < a.start[id] })
		if word < 0 {
			word, busyUntil = len(busyUntil), a.numbers.Append(busyUntil, 0)
		}
		a.word[id], busyUntil[word] = int32(a.f.Params+word), a.end[id]
	}
	a.Words = a.f.Params + len(busyUntil)
}
