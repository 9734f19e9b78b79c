package parse

import (
	"cmp"
	"slices"

	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// Paths often join only for a branch to tell them apart again: an inlined predicate returns 0 or 1,
// and a search null or what it has found. The few instructions up to that branch, or up to the return
// that leads to it, are parsed once for each path. So a constant folds the branch, and an object is not merged.

const (
	longestRepeated = 3 // instructions
	mostSplitPaths  = 12
)

// split parses the rest of the block for each path that has just been joined, if that is worth while.
func (a *activation) split() bool {
	b := a.block
	if b != a.joined || len(b.Values) > 0 || len(b.Preds) > mostSplitPaths || !a.separates(b) {
		return false
	}
	index, registers := a.index, a.registers
	a.joined = nil
	for i, from := range b.Preds {
		from.Values, from.Succs = from.Values[:len(from.Values)-1], nil
		a.block, a.registers = from, a.lists.Clone(registers)
		for r, v := range registers {
			if v != nil && v.Block == b {
				a.registers[r] = v.Args[i]
			}
		}
		a.parseRun(index)
	}
	return true
}

// separates reports whether the block in hand soon returns or tests a phi of b, to which some path brings a known answer.
func (a *activation) separates(b *ssa.Block) bool {
	var phi *ssa.Value
	for index, length := a.index, 0; length < longestRepeated && (index == a.index || !a.flow.leader[index]); index++ {
		i := &a.code.Instrs[index]
		if a.code.ServesRecording(index) && i.Op != ir.Rare || i.Op == ir.Profile {
			continue
		}
		ends := i.Op == ir.Return || i.Op >= ir.IfEqK && i.Op <= ir.IfGeK
		if length++; !ends && i.Op != ir.Move && i.Op != ir.AndK {
			return false
		}
		if phi = cmp.Or(phi, a.registers[i.B]); ends {
			return phi != nil && phi.Block == b && slices.ContainsFunc(phi.Args, (*ssa.Value).IsConst)
		}
	}
	return false
}
