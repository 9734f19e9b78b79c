package backend

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// rotateLoops moves the header of each inner loop that starts with its test to after the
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
		if latch := blocks[last]; latch.Loop == l && latch.End().Op == ssa.Goto && latch.Succs[0] == header {
			copy(blocks[first:], blocks[first+1:last+1])
			blocks[last] = header
		}
	}
}

// startsLoop reports whether a block comes first in a small loop, after another block.
func startsLoop(before, b *ssa.Block) bool {
	const mostBlocks = 16
	return b.Loop != nil && !b.Cold && len(b.Loop.Blocks) <= mostBlocks && !b.Loop.Contains(before) && b.End().Op != ssa.Trap &&
		!slices.ContainsFunc(b.Loop.Blocks, func(inner *ssa.Block) bool { return inner.Loop != b.Loop })
}
