package backend

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// arrange puts the blocks that are not cold in the order in which they are emitted.
func arrange(f *ssa.Func, blocks []*ssa.Block) {
	detours := make([]int, len(f.Blocks)) // the fewest that lead to each block
	for _, b := range f.Blocks[1:] {
		detours[b.Index] = len(f.Blocks)
		for _, p := range b.Preds {
			if p.Index < b.Index {
				detours[b.Index] = min(detours[b.Index], detours[p.Index])
			}
		}
		if isDetour(b) {
			detours[b.Index]++
		}
	}
	slices.SortStableFunc(blocks, func(a, b *ssa.Block) int { return detours[a.Index] - detours[b.Index] })
	rotateLoops(f, blocks)
}

// isDetour reports whether a branch goes to a block so seldom that two jumps on that way are better than one on the other.
func isDetour(b *ssa.Block) bool {
	const odds = 4
	from := b.Preds[0]
	if from.End().Op != ssa.If || from.Loop != nil && !from.Loop.Contains(b) {
		return false
	}
	other := from.Succs[1-slices.Index(from.Succs, b)]
	return b.Cold && !other.Cold || b.Unlikely && b.Count*odds < other.Count && (from.Loop == nil || from.Loop.Contains(other))
}

// rotateLoops moves the header of each loop that starts with its test to after the
// block that jumps back to it. A trip then takes one branch, and not a branch and a jump.
func rotateLoops(f *ssa.Func, blocks []*ssa.Block) {
	for _, l := range f.Loops {
		header, first := l.Header, slices.Index(blocks, l.Header)
		if first < 0 || header.End().Op != ssa.If || l.Contains(header.Succs[0]) == l.Contains(header.Succs[1]) {
			continue
		}
		last := first
		for last+1 < len(blocks) && l.Contains(blocks[last+1]) {
			last++
		}
		if latch := blocks[last]; latch.Loop == l && latch.End().Op == ssa.Goto && latch.Succs[0] == header && !isStrip(l) {
			copy(blocks[first:], blocks[first+1:last+1])
			blocks[last] = header
			// If the way out does not come next, the jump is for that.
			if test := header.End(); l.Contains(header.Succs[1]) && !test.Args[0].IsFloat() {
				test.Cond = test.Cond.Not()
				slices.Reverse(header.Succs)
			}
		}
	}
}

// isStrip reports whether a loop goes round only after a long run of another's trips, which is seldom.
func isStrip(l *ssa.Loop) bool {
	has := func(op ssa.Op) bool {
		return slices.ContainsFunc(l.Blocks, func(b *ssa.Block) bool {
			return b.Loop == l && slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op == op })
		})
	}
	return has(ssa.Spend) && has(ssa.Poll)
}

// startsLoop reports whether a block comes first in a small loop, after another block.
func startsLoop(before, b *ssa.Block) bool {
	const mostBlocks = 16
	return b.Loop != nil && !b.Cold && len(b.Loop.Blocks) <= mostBlocks && !b.Loop.Contains(before) && !isStrip(b.Loop) &&
		!slices.ContainsFunc(b.Loop.Blocks, func(inner *ssa.Block) bool { return inner.Loop != b.Loop })
}
