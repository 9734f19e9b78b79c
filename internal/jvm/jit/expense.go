package jit

import (
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Most methods that are compiled never run much more, so a method's first code is thrifty: it inlines
// less, and copies no loop. Each end of a thread's countdown is a sample of where its calls and trips
// are spent. That costs the code nothing, and falls on the same places in every run.

// busySamples have a method compiled again at full expense, if thrift has cost it anything.
const busySamples = 4

// An expense is how much a method's next compilation may cost.
type expense uint8

const (
	thrifty expense = iota
	full
	thriftyForGood // the full compilation has failed
)

// sample counts the end of a countdown in a unit. It reports whether that has gone on so long since the unit was replaced
// that some frame is evidently staying in it.
func (c *Compiler) sample(s *vm.Stack, u *unit) (outlived bool) {
	if !u.stinted || u.samples.Add(1) < busySamples || !c.mu.TryLock() {
		return false
	}
	defer c.mu.Unlock()
	if u.discarded {
		return true
	}
	if m := c.methodOf(u.code); m.expense != thriftyForGood && !c.full && !c.isPending(s, m, -1) {
		m.expense = full
		c.compile(s, u.code, -1)
	}
	return false
}

// outgrows samples a loop's poll, and reports whether the frame should leave for the interpreter. The loop then gets code of its own.
func (c *Compiler) outgrows(s *vm.Stack, u *unit, poll *regalloc.Exit) bool {
	if !c.sample(s, u) {
		return false
	}
	loop := &poll.Scope.Code.Instrs[poll.Scope.Index]
	if loop.Op != ir.Loop && loop.Op != ir.Poll {
		return false
	}
	hasten(loop)
	return true
}
