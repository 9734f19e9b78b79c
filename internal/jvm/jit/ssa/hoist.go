package ssa

import (
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// hoist moves what does not change in a loop to before it, and replaces the
// range checks of a counted loop by one test of its bounds.
//
// It takes only from blocks that every trip passes, and arithmetic from those that most do.
// A hoisted check may still
// fail where the loop would not have reached it; the interpreter then runs the
// loop, and the method is compiled again without this guess. A loop that hardly
// goes round has little to gain by it, and often makes no trip at all.
func (f *Func) hoist() error {
	for _, loop := range f.Loops {
		before := loop.Header.Preds[0]
		entry := slices.IndexFunc(before.Values, isLoopEntry)
		h := hoister{f: f, loop: loop, before: before, entry: before.Values[entry], written: loop.writes(), guesses: !f.NoSpeculate && !loop.isBrief()}
		end := before.End()
		before.Values = before.Values[:len(before.Values)-1]
		for _, b := range loop.Blocks {
			always := b.Loop == loop && loop.isOnEveryTrip(b)
			often := b.Loop == loop && !b.Cold && 2*b.Frequency > loop.Header.Frequency
			b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool {
				resolve(v.Args)
				return v.replacement == nil && ((always || often && v.Op.isArithmetic()) && h.move(v) || v.Op == CheckBounds && h.removeRangeCheck(v, always))
			})
			if always && h.guesses && loop.isWorthCopying(largestStripped) {
				h.moveBranch(b)
			}
		}
		before.Values = append(before.Values, end)
	}
	return f.settleIf(len(f.Loops) > 0)
}

func (op Op) isArithmetic() bool { return op >= Add && op <= Convert }

type hoister struct {
	f       *Func
	loop    *Loop
	before  *Block
	entry   *Value
	written Region
	guesses bool // a check may fail before the loop
}

func (h *hoister) varies(v *Value) bool { return h.loop.Contains(v.Block) }

func (h *hoister) move(v *Value) bool {
	switch {
	case slices.ContainsFunc(v.Args, h.varies), (v.Op == Div || v.Op == Rem) && isInteger(v.Kind) && !dividesByConstant(v):
		return false // a division relies on a Guard, which yields nothing
	case v.Op.is(check) && h.guesses:
		h.speculate(v)
	case v.Op.is(pure), v.isPlainLoad() && (v.Stable || v.region()&h.written == 0):
	default:
		return false
	}
	v.Block, h.before.Values = h.before, append(h.before.Values, v)
	return true
}

// moveBranch makes a guard of a branch that does not vary, and has only ever gone one way.
func (h *hoister) moveBranch(b *Block) {
	branch := b.End()
	if branch.Op != If || branch.Args[0].IsFloat() || slices.ContainsFunc(branch.Args, h.varies) {
		return
	}
	never := slices.IndexFunc(b.Succs, func(s *Block) bool { return s.End().Op == Trap && s.End().Reason == Untaken })
	if never < 0 {
		return
	}
	guard := h.speculate(h.f.NewValue(Guard, class.Void, branch.Args...))
	if guard.Cond = branch.Cond; never == 0 {
		guard.Cond = guard.Cond.Not()
	}
	h.f.Append(h.before, guard)
	h.f.foldBranch(b, never == 1)
}

func (h *hoister) speculate(v *Value) *Value {
	v.State, v.Virtuals, v.Restores, v.Reason = h.entry.State, h.entry.Virtuals, true, Hoisted
	return v
}

// removeRangeCheck handles an index that counts up, for as long as it is below a
// limit. Neither that nor its stride may vary. Other constant strides than 1 are left to
// the strips: their last index is often well short of the limit, as in a buffer.
func (h *hoister) removeRangeCheck(v *Value, always bool) bool {
	index, length := v.Args[0], v.Args[1]
	if index.Op != Phi || index.Block != h.loop.Header || h.varies(length) {
		return false
	}
	resolve(index.Args)
	var stride *Value
	for _, next := range index.Args[1:] {
		if next.Op != Add || next.Args[0] != index || h.varies(next.Args[1]) || stride != nil && next.Args[1] != stride {
			return false
		}
		stride = next.Args[1]
	}
	one := h.f.Int(1)
	limit, start := h.limitOf(index, v.Block), index.Args[0]
	if limit == nil || stride.IsConst() && stride != one || (limit != length || !start.IsConst() || start.Aux < 0 || stride != one) && (!always || !h.guesses) {
		return false
	}
	bounds := [][2]*Value{{start, h.f.Int(0)}, {length, limit}}
	if stride != one { // no index of the array, plus that, may overflow
		room := h.f.Append(h.before, h.f.NewValue(Sub, class.Int, h.f.Int(math.MaxInt32), length))
		bounds = append(bounds, [2]*Value{stride, h.f.Int(0)}, [2]*Value{room, stride})
	}
	for _, bound := range bounds {
		guard := h.f.NewValue(Guard, class.Void, bound[:]...)
		guard.Cond = Ge
		h.f.Append(h.before, h.speculate(guard))
	}
	v.replacement = index
	return true
}

// limitOf returns what index is below, both in b and at the end of every trip.
func (h *hoister) limitOf(index *Value, b *Block) *Value {
	for ; b != h.loop.Header; b = b.dominator {
		if cond, x, y := b.condition(); x != nil && h.loop.isOnEveryTrip(b) {
			if cond == Lt && x == index && !h.varies(y) {
				return y
			} else if cond == Gt && y == index && !h.varies(x) {
				return x
			}
		}
	}
	return nil
}

// condition returns the comparison that holds on the only edge into b, or nil values.
func (b *Block) condition() (cond Cond, x, y *Value) {
	if len(b.Preds) != 1 {
		return 0, nil, nil
	}
	branch := b.Preds[0].End()
	if branch.Op != If || branch.Args[0].IsFloat() {
		return 0, nil, nil
	}
	if cond = branch.Cond; b == b.Preds[0].Succs[1] {
		cond = cond.Not()
	}
	return cond, branch.Args[0], branch.Args[1]
}
