package ssa

import (
	"fmt"
	"math"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// Check returns the first broken invariant of an ordered graph.
func (f *Func) Check() error {
	position := make([]int, f.NumValues) // in its block, from 1; 0 if it is in none
	for _, b := range f.Blocks {
		for i, v := range slices.Concat(b.Phis, b.Values) {
			if position[v.ID] = i + 1; v.Block != b || (v.Op >= Goto) != (v == b.End()) {
				return fmt.Errorf("%s is misplaced in b%d", v.describe(), b.ID)
			}
		}
	}
	for _, b := range f.Blocks {
		if err := b.checkEdges(); err != nil {
			return err
		}
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if err := v.checkUses(position); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Block) checkEdges() error {
	if n := len(b.Values); b.End().Op == Landing && (n < 2 || !b.Values[n-2].Op.IsCall() || b.Succs[1].Values[0].Op != Caught) {
		return fmt.Errorf("the landing of b%d is apart from its call or its exception", b.ID)
	}
	for i, p := range b.Preds {
		if !slices.Contains(p.Succs, b) || len(b.Preds) > 1 && len(p.Succs) > 1 || b.IsHeader() && b.Loop.Contains(p) != (i > 0) {
			return fmt.Errorf("the edge from b%d to b%d is wrong", p.ID, b.ID)
		}
	}
	return nil
}

func (v *Value) checkUses(position []int) (err error) {
	reaches := func(x *Value, b *Block, at int) {
		if !x.IsConst() && (x.Kind == class.Void || position[x.ID] == 0 || !x.Block.Dominates(b) || x.Block == b && position[x.ID] >= at) {
			err = fmt.Errorf("%s is not available to %s", x, v.describe())
		}
	}
	if v.Op == Phi && len(v.Args) != len(v.Block.Preds) {
		return fmt.Errorf("%s does not match its block's edges", v.describe())
	}
	for i, arg := range v.Args {
		if v.Op == Phi {
			reaches(arg, v.Block.Preds[i], math.MaxInt)
		} else {
			reaches(arg, v.Block, position[v.ID])
		}
		if (v.Op == Phi || v.Op >= Add && v.Op <= Xor) && arg.Kind != v.Kind {
			return fmt.Errorf("%s has the wrong kind for %s", arg, v.describe())
		}
	}
	v.Needed(0, func(x *Value) { reaches(x, v.Block, position[v.ID]) })
	if (v.Op.is(check) || v.Op == Trap) && !v.Restores || v.Op.Collects() && v.State == nil {
		return fmt.Errorf("%s lacks its state", v.describe())
	}
	return err
}
