package ssa

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/arena"
)

// A Loop is a natural loop.
type Loop struct {
	Header *Block
	Blocks []*Block // a part of Func.Blocks, inner loops included
	Outer  *Loop
}

// Contains reports whether a block is in the loop. A constant's, nil, is not.
func (l *Loop) Contains(b *Block) bool {
	return b != nil && l.Header.Index <= b.Index && b.Index < l.Header.Index+len(l.Blocks)
}

// writes returns the memory that a trip round the loop may change.
func (l *Loop) writes() (r Region) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			r |= v.writes()
		}
	}
	return r
}

// IsHeader reports whether the block starts a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// ErrIrreducible says that a loop can be entered in two places, which no Java
// source compiles to.
var ErrIrreducible = errors.New("irreducible loop")

// order drops unreachable blocks, finds dominators and loops, and sorts the blocks.
func (f *Func) order() error {
	f.marks, f.post = arena.Zeroed(f.marks, f.numBlocks), f.post[:0]
	f.visit(f.Blocks[0])
	seen, post := f.marks, f.post
	slices.Reverse(post)
	for i, b := range post {
		b.Index, b.Loop, b.dominator = i, nil, nil
		for p := len(b.Preds) - 1; p >= 0; p-- {
			if !seen[b.Preds[p].ID] {
				b.removePred(p)
			}
		}
	}
	f.findDominators(post)
	if err := f.findLoops(post); err != nil {
		return err
	}
	f.Blocks = make([]*Block, 0, len(post))
	f.place(post, nil)
	for i, b := range f.Blocks {
		b.Index = i
	}
	return nil
}

// visit lists the blocks in postorder.
func (f *Func) visit(b *Block) {
	f.marks[b.ID] = true
	for _, s := range b.Succs { // what is visited first comes last
		if (s.Cold || s.Unlikely) && !f.marks[s.ID] {
			f.visit(s)
		}
	}
	for _, s := range b.Succs {
		if !f.marks[s.ID] {
			f.visit(s)
		}
	}
	f.post = append(f.post, b)
}

func (b *Block) removePred(p int) {
	b.Preds = slices.Delete(b.Preds, p, p+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, p, p+1)
	}
}

// findDominators needs one pass, since back edges of a reducible graph do not
// matter (Cooper, Harvey and Kennedy 2001).
func (f *Func) findDominators(blocks []*Block) {
	for _, b := range blocks[1:] {
		for _, p := range b.Preds {
			if p.Index >= b.Index {
				continue
			}
			d := cmp.Or(b.dominator, p)
			for d != p {
				if d.Index > p.Index {
					d = d.dominator
				} else {
					p = p.dominator
				}
			}
			b.dominator = d
		}
	}
	f.numbers = arena.Zeroed(f.numbers, 2*len(blocks))
	size, next := f.numbers[:len(blocks)], f.numbers[len(blocks):]
	for _, b := range slices.Backward(blocks[1:]) {
		size[b.dominator.Index] += size[b.Index] + 1
	}
	for i, b := range blocks {
		if b.first = 0; i > 0 {
			b.first = next[b.dominator.Index]
			next[b.dominator.Index] += size[i] + 1
		}
		b.last, next[i] = b.first+size[i], b.first+1
	}
}

func (f *Func) findLoops(blocks []*Block) error {
	f.Loops = nil
	for _, header := range slices.Backward(blocks) {
		var work []*Block
		for _, p := range header.Preds {
			if p.Index >= header.Index {
				work = append(work, p)
			}
		}
		if work == nil {
			continue
		}
		loop := &Loop{Header: header}
		header.Loop, f.Loops = loop, append(f.Loops, loop)
		for len(work) > 0 {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; !header.Dominates(b) {
				return ErrIrreducible
			}
			if b.Loop == nil {
				b.Loop, work = loop, append(work, b.Preds...)
			} else if inner := b.Loop.outermost(); inner != loop {
				inner.Outer, work = loop, append(work, inner.Header.Preds...)
			}
		}
	}
	return nil
}

func (l *Loop) outermost() *Loop {
	for l.Outer != nil {
		l = l.Outer
	}
	return l
}

// place appends the blocks of a loop, each inner loop in one piece.
func (f *Func) place(blocks []*Block, loop *Loop) {
	for i, b := range blocks {
		if b.Loop == loop {
			f.Blocks = append(f.Blocks, b)
		} else if b.IsHeader() && b.Loop.Outer == loop {
			start := len(f.Blocks)
			f.place(blocks[i:], b.Loop)
			b.Loop.Blocks = f.Blocks[start:]
		}
	}
}

// foldBranch makes an If always go one way. The graph must then be ordered again.
func (f *Func) foldBranch(b *Block, holds bool) {
	taken, dropped := b.Succs[0], b.Succs[1]
	if !holds {
		taken, dropped = dropped, taken
	}
	dropped.removePred(slices.Index(dropped.Preds, b))
	b.End().Op, b.End().Args, b.Succs, f.branchFolded = Goto, nil, []*Block{taken}, true
}

// settle finishes a pass that replaced values or folded branches.
func (f *Func) settle() error {
	if f.branchFolded {
		f.branchFolded = false
		if err := f.order(); err != nil {
			return err
		}
	}
	f.prunePhis()
	f.applyReplacements()
	return nil
}

// prunePhis replaces each phi that merges only one value with itself.
func (f *Func) prunePhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				if phi.replacement != nil {
					continue
				}
				resolve(phi.Args)
				if only := phi.Args[0]; !slices.ContainsFunc(phi.Args, func(a *Value) bool { return a != only && a != phi }) {
					phi.replacement, changed = only, true
				}
			}
		}
	}
}
