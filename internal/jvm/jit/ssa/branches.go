package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// thread sends a path straight on where it joins others only to be told apart from them
// again, by the constant that it brings. That is what an inlined predicate comes to.
func (f *Func) thread() error {
	var uses []int32
	for _, b := range f.Blocks {
		branch := b.End()
		if len(b.Phis) != 1 || len(b.Values) != 1 || b.IsHeader() || branch.Op != If || branch.Args[0] != b.Phis[0] || !branch.Args[1].IsConst() || b.Phis[0].IsFloat() {
			continue
		}
		if uses == nil {
			uses = f.countUses()
		}
		phi := b.Phis[0]
		for i := len(b.Preds) - 1; i >= 0 && uses[phi.ID] == 1; i-- {
			if !phi.Args[i].IsConst() {
				continue
			}
			way := 1
			if branch.Cond.holds(phi.Args[i].Aux, branch.Args[1].Aux) {
				way = 0
			}
			to := b.Succs[way]
			if to.End().Op == Goto && to.Index == 0 { // it is the block that split has put there
				to = to.Succs[0]
			} else {
				f.split(to, 0)
			}
			from := b.Preds[i]
			b.removePred(i)
			from.Succs, f.branchFolded = nil, true
			from.Link(to)
		}
	}
	return f.settleIf(f.branchFolded)
}

// settleIf spares most graphs a walk, since most have nothing for a pass to change.
func (f *Func) settleIf(changed bool) error {
	if !changed {
		return nil
	}
	return f.settle()
}

// countUses returns how often each value is an argument, and at least once if a state needs it.
func (f *Func) countUses() []int32 {
	uses := make([]int32, f.NumValues)
	use := func(v *Value) { uses[v.ID]++ }
	for _, b := range f.Blocks {
		for _, values := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range values {
				for _, arg := range v.Args {
					use(arg)
				}
				v.Needed(0, use)
			}
		}
	}
	return uses
}

const (
	// mostSelected is the most work that is done on both ways, in place of a branch that may be mispredicted.
	mostSelected = 5
	// A branch is predictable if it goes one way less than once in so many times.
	predictableShare = 8
)

// selectValues replaces a branch whose arms only compute a little by conditional moves.
func (f *Func) selectValues() error {
	if !f.Has(Select, class.Int) {
		return nil
	}
	for _, b := range slices.Backward(f.Blocks) {
		if b.End().Op == If && isDiamond(b) {
			f.flatten(b)
		}
	}
	return f.settleIf(f.branchFolded)
}

func isDiamond(b *Block) bool {
	yes, no := b.Succs[0], b.Succs[1]
	if len(yes.Succs) != 1 || len(no.Succs) != 1 || yes.Succs[0] != no.Succs[0] || yes.Succs[0].IsHeader() {
		return false
	}
	join, cost := yes.Succs[0], 0
	for _, arm := range b.Succs {
		for _, v := range arm.Values[:len(arm.Values)-1] {
			if cost++; !v.isCheap() {
				return false
			}
		}
	}
	// A branch that mostly goes one way is predicted. An extreme is taken all the same, since it may be a reduction.
	predictable := yes.Cold || no.Cold || min(yes.Count, no.Count)*predictableShare < yes.Count+no.Count
	for _, phi := range join.Phis {
		x, y, compared := phi.Args[slices.Index(join.Preds, yes)], phi.Args[slices.Index(join.Preds, no)], b.End().Args
		if x != y {
			if cost++; phi.IsFloat() || predictable && (!slices.Contains(compared, x) || !slices.Contains(compared, y)) {
				return false
			}
		}
	}
	return cost <= mostSelected
}

// isCheap reports whether v takes a cycle or so, and may be computed where it is not wanted.
func (v *Value) isCheap() bool {
	switch v.Op {
	case Add, Sub, And, Or, Xor, Shl, Shr, Ushr, Min, Max, Neg, Narrow, Test, Select, Convert:
		return !v.IsFloat() && (v.Op != Convert || !v.Args[0].IsFloat())
	}
	return false
}

func (f *Func) flatten(b *Block) {
	branch, yes, no := b.End(), b.Succs[0], b.Succs[1]
	join := yes.Succs[0]
	b.Values = b.Values[:len(b.Values)-1]
	for _, arm := range b.Succs {
		for _, v := range arm.Values[:len(arm.Values)-1] {
			v.Block, b.Values = b, append(b.Values, v)
		}
	}
	kept, dropped := slices.Index(join.Preds, yes), slices.Index(join.Preds, no)
	for _, phi := range join.Phis {
		if x, y := phi.Args[kept], phi.Args[dropped]; x != y {
			phi.Args[kept] = f.Append(b, f.choice(branch, x, y))
		}
	}
	f.Append(b, f.NewValue(Goto, class.Void))
	b.Succs, join.Preds[kept], f.branchFolded = []*Block{join}, b, true
	join.removePred(dropped)
}

// choice returns a value that is x if a branch's condition holds, and else y.
func (f *Func) choice(branch, x, y *Value) *Value {
	cond, a, b := branch.Cond, branch.Args[0], branch.Args[1]
	if !a.IsFloat() && (x == b && y == a || x == f.Int(0) && y == f.Int(1)) {
		cond, x, y = cond.Not(), y, x
	}
	v := f.NewValue(Select, x.Kind, a, b, x, y)
	switch v.Cond = cond; {
	case x == f.Int(1) && y == f.Int(0):
		v.Op, v.Args = Test, v.Args[:2]
	case x != a || y != b || !isInteger(x.Kind) || cond <= Ne:
	case cond == Lt || cond == Le:
		v.Op, v.Cond, v.Args = Min, 0, v.Args[:2]
	default:
		v.Op, v.Cond, v.Args = Max, 0, v.Args[:2]
	}
	return v
}
