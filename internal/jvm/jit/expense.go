package jit

import "github.com/tenure/tenure/internal/jvm/vm"

// Most methods that are compiled never run much more, so a method's first code is thrifty: it inlines
// less, and copies no loop. Each end of a thread's countdown is a sample of where its calls and trips
// are spent. That costs the code nothing, and falls on the same places in every run.

// busySamples have a method compiled again at full expense, if thrift has cost it anything.
const busySamples = 4

// sample counts the end of a countdown in a unit. It reports whether that has gone on so long since the unit was replaced
// that some frame is evidently staying in it, and would get better code by leaving.
func (c *Compiler) sample(s *vm.Stack, u *unit) (outlived bool) {
	if !u.stinted || u.samples.Add(1) < busySamples || !c.mu.TryLock() {
		return false
	}
	defer c.mu.Unlock()
	m := c.methodOf(u.code)
	if u.discarded {
		return !c.full && !m.loopFails
	}
	if c.full || m.fullFails || c.isPending(s, m, -1) {
		return false
	}
	if !u.discarded { // isPending may have installed another thread's code
		m.busy = true
		c.compile(s, u.code, -1)
	}
	return false
}
