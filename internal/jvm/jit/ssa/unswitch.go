package ssa

import "slices"

const (
	largestUnswitched = 140 // values
	mostUnswitchings  = 6   // in a compilation
	mostVersions      = 4   // of a loop
)

// unswitch makes two loops of one that branches on something that it does not change,
// as on a string's encoding or a buffer's byte order. More can then be hoisted from each.
func (f *Func) unswitch() error {
	versions := map[*Block]int{} // by header: how many the first loop would become, less one, if all were split as often
	for range mostUnswitchings {
		var branch *Value
		i := slices.IndexFunc(f.Loops, func(l *Loop) bool {
			branch = l.invariantBranch()
			return branch != nil && versions[l.Header]+1 < mostVersions
		})
		if i < 0 {
			break
		}
		header := f.Loops[i].Header
		versions[header] = 2*versions[header] + 1
		versions[f.version(f.Loops[i], branch)] = versions[header]
		if err := f.settle(); err != nil {
			return err
		}
		if err := f.hoist(); err != nil {
			return err
		}
	}
	return nil
}

// invariantBranch returns an If that is worth taking out of a loop, or nil.
func (l *Loop) invariantBranch() (branch *Value) {
	if !l.isWorthCopying(largestUnswitched) {
		return nil
	}
	for _, b := range slices.Backward(l.Blocks) {
		if slices.ContainsFunc(b.Values, func(v *Value) bool { return v.Op.IsCall() }) && l.isOnEveryTrip(b) {
			return nil // beside a call, a branch costs nothing
		} else if b.End().Op == Landing {
			return nil // whose edges cannot be split
		}
		if v := b.End(); v.Op == If && !l.Contains(v.Args[0].Block) && !l.Contains(v.Args[1].Block) &&
			!slices.ContainsFunc(b.Succs, func(s *Block) bool { return s.Cold || !l.Contains(s) }) {
			branch = v
		}
	}
	return branch
}

// version makes a copy of a loop in which a branch is taken, and leaves the other way to the loop itself.
// It returns the copy's header.
func (f *Func) version(l *Loop, branch *Value) *Block {
	header, before := l.Header, l.Header.Preds[0]
	entry := before.Values[slices.IndexFunc(before.Values, isLoopEntry)]
	before.Values, before.Succs = slices.DeleteFunc(before.Values[:len(before.Values)-1], isLoopEntry), nil
	holds, fails := f.fork(before, branch.Cond, branch.Args[0], branch.Args[1])
	ways := branch.Block.Succs
	holds.Unlikely, fails.Unlikely = ways[0].Unlikely, ways[1].Unlikely
	same := f.renaming(func(v *Value) *Value { return v })
	f.Append(holds, same.copy(entry))
	f.Append(fails, same.copy(entry))
	f.replaceEntry(header, fails)

	c, copied := &copier{f: f, loop: l, ways: map[*Value]int{}}, f.NewBlock()
	for _, b := range l.Blocks {
		if v := b.End(); v.Op == If && v.Cond == branch.Cond && slices.Equal(v.Args, branch.Args) && l.Contains(b.Succs[0]) && l.Contains(b.Succs[1]) {
			c.ways[v] = 0
		}
	}
	f.jump(holds, copied)
	for _, phi := range header.Phis {
		f.newPhiLike(phi, copied, phi.Args[0])
	}
	latch, next := c.copyTrip(copied, copied.Phis)
	f.closeLoop(latch, copied, next)
	c.repair()
	for _, b := range l.Blocks {
		if _, decided := c.ways[b.End()]; decided {
			f.foldBranch(b, false)
		}
	}
	return copied
}

func isLoopEntry(v *Value) bool { return v.Op == LoopEntry }

// replaceEntry makes a block, which lacks its terminator, the way into a loop.
func (f *Func) replaceEntry(header, before *Block) {
	f.jump(before, header)
	last := len(header.Preds) - 1
	header.Preds[0], header.Preds, f.branchFolded = before, header.Preds[:last], true
}

// closeLoop adds an edge to a block, with a value for each of its phis.
func (f *Func) closeLoop(from, to *Block, values []*Value) {
	f.jump(from, to)
	for i, phi := range to.Phis {
		phi.Args = append(phi.Args, values[i])
	}
}
