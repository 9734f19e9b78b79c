package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// Releasing a lock and taking it again costs two atomic operations. The memory model lets a
// thread keep it instead, and nobody can tell, if in between it does nothing that could leave
// for the interpreter, wait, or be seen by another thread as an ordering.

const (
	tripsPerHold    = 32 // a power of two
	largestHeldLoop = 200
)

func (v *Value) mayBeHeldOver() bool {
	return !v.Op.Collects() && !v.Op.is(check) && !v.Volatile && v.Op != Fence && !(v.Op.is(clobbers) && v.Op != RawStore)
}

// coarsenLocks keeps a lock between two uses that follow each other, and over several trips of a short loop.
func (f *Func) coarsenLocks() error {
	locks := false
	for _, b := range f.Blocks {
		var released *Value
		for _, v := range b.Values {
			switch {
			case v.Op == Lock && released != nil && released.Args[0].Unchecked() == v.Args[0].Unchecked():
				f.remove(released)
				f.remove(v)
				released = nil
			case v.Op == Unlock:
				released, locks = v, true
			case !v.mayBeHeldOver():
				released = nil
			}
		}
	}
	if !locks {
		return nil
	}
	f.applyReplacements()
	for _, l := range f.Loops { // those that are changed have no inner ones, and so lie apart
		if h := findHold(l); h != nil {
			h.extend(f)
		}
	}
	return f.settle()
}

// A hold is the one use of a lock in each trip of a loop.
type hold struct {
	loop         *Loop
	lock, unlock *Value
	polls        []*Value
}

func findHold(l *Loop) *hold {
	h, size := &hold{loop: l}, 0
	for _, b := range l.Blocks {
		size += len(b.Values)
		for _, v := range b.Values {
			switch {
			case b.Loop != l, v.Op.IsCall(), v.Op == Lock && h.lock != nil, v.Op == Unlock && (h.lock == nil || h.unlock != nil):
				return nil
			case v.Op == Lock:
				h.lock = v
			case v.Op == Unlock:
				h.unlock = v
			case h.lock != nil && h.unlock == nil:
			case v.Op == Poll && h.unlock != nil:
				h.polls = append(h.polls, v)
			case !v.mayBeHeldOver():
				return nil
			}
		}
	}
	if h.unlock == nil || size > largestHeldLoop || l.Contains(h.lock.Args[0].Block) || h.lock.Args[0].Unchecked() != h.unlock.Args[0].Unchecked() ||
		slices.ContainsFunc(l.Header.Preds[1:], func(latch *Block) bool { return !h.lock.Block.Dominates(latch) || !h.unlock.Block.Dominates(latch) }) {
		return nil
	}
	return h
}

// extend counts the trips since the lock was taken. It is free, and the loop polls, only when that is 0.
func (h *hold) extend(f *Func) {
	header, before, after := h.loop.Header, h.lock.Block.Index, h.unlock.Block.Index
	taken := f.NewPhi(header, f.Int(0))
	sum := f.NewValue(Add, class.Int, taken, f.Int(1))
	next := f.NewValue(And, class.Int, sum, f.Int(tripsPerHold-1))
	for range header.Preds[1:] {
		taken.Args = append(taken.Args, next)
	}
	first := 0
	if h.loop.head() != nil { // which stays first
		first = 1
	}
	sum.Block, next.Block, header.Values = header, header, slices.Insert(header.Values, first, sum, next)

	type release struct{ unlock, count *Value }
	var releases []release
	for _, b := range h.loop.Blocks {
		for _, exit := range b.Succs {
			if count := taken; !h.loop.Contains(exit) && (b.Index < before || b.Index >= after) {
				if b.Index >= after {
					count = next
				}
				unlock := f.NewValue(Unlock, class.Void, h.lock.Args[0])
				unlock.State = f.NewState(h.unlock.State.Scope, nil, nil) // it cannot leave, and needs only a place
				unlock.Block, exit.Values = exit, slices.Insert(exit.Values, 0, unlock)
				releases = append(releases, release{unlock, count})
			}
		}
	}
	for _, r := range releases {
		f.onlyIf(r.unlock, Ne, r.count)
	}
	f.onlyIf(h.lock, Eq, taken)
	for _, v := range append(h.polls, h.unlock) {
		if f.onlyIf(v, Eq, next); v.Op == Poll && f.Has(Spend, class.Int) {
			spend := f.NewValue(Spend, class.Void, f.Int(tripsPerHold-1))
			spend.Block, v.Block.Values = v.Block, slices.Insert(v.Block.Values, 0, spend)
		}
	}
}

// onlyIf has a value without a result run only if a count compares with zero in some way. The graph must then be ordered again.
func (f *Func) onlyIf(v *Value, cond Cond, count *Value) {
	b, rest := v.Block, f.newBlockLike(v.Block)
	at := slices.Index(b.Values, v)
	rest.Values, rest.Succs = slices.Clone(b.Values[at+1:]), b.Succs
	for _, moved := range rest.Values {
		moved.Block = rest
	}
	for _, s := range rest.Succs {
		s.Preds[slices.Index(s.Preds, b)] = rest
	}
	b.Values, b.Succs = b.Values[:at], nil
	then, otherwise := f.fork(b, cond, count, f.Int(0))
	v.Block, then.Values, then.Cold, f.branchFolded = then, []*Value{v}, cond == Eq || b.Cold, true
	f.jump(then, rest)
	f.jump(otherwise, rest)
}
