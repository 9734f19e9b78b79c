package jit

import (
	"maps"
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// discard stops new entries into a unit. The lock must be held, or the world stopped.
func (c *Compiler) discard(u *unit, why string) {
	if u.discarded {
		return
	}
	m := c.methodOf(u.code)
	c.retire(u, why)
	if m.discards++; u.start >= 0 {
		delete(m.loops, u.start)
	} else {
		e := c.entryOf(u.code.Method)
		e.Machine, e.Heat = c.target.Interpret, 0
		c.vm.Publish(u.code)
	}
}

// retire has a unit freed once no frame uses it.
func (c *Compiler) retire(u *unit, why string) {
	u.discarded, c.discarded = true, append(c.discarded, u)
	u.samples.Store(0)
	delete(c.mortal, u)
	c.report(u, "made not entrant: "+why)
}

// trapped counts a way back to the interpreter, if new code would not need it.
func (c *Compiler) trapped(u *unit, exit *regalloc.Exit) {
	if teach(exit); !exit.Reason.IsGuess() {
		return
	}
	traps := u.traps.Add(1)
	if traps < confirmingTraps && !c.config.CompileAll || !c.mu.TryLock() {
		return
	}
	defer c.mu.Unlock()
	place, index := c.methodOf(exit.Scope.Code), exit.Scope.Index
	if traps < toleratedTraps && u.number > place.refuted[index] && !c.config.CompileAll {
		return
	}
	if place.refuted == nil {
		place.refuted = map[int]int{}
	}
	place.refuted[index] = c.compiled
	if exit.Reason == ssa.Hoisted {
		c.methodOf(u.code).noSpeculate = true
	}
	c.discard(u, exit.Reason.String())
}

// teach adds to the profile what the interpreter might not see for itself.
func teach(exit *regalloc.Exit) {
	switch code, index := exit.Scope.Code, exit.Scope.Index; {
	case exit.Reason == ssa.Untaken:
		code.Instrs[max(exit.Offset, ^exit.Offset)].Outcome(exit.Offset >= 0).Add()
	case exit.Reason == ssa.Throwing && exit.Op == ssa.Trap:
		code.Note(index, ir.Failed)
	case exit.Reason == ssa.Mispredicted:
		code.Note(index, ir.Misled)
	}
}

// Unloading implements [vm.Compiler].
func (c *Compiler) Unloading(dead []*class.Class) {
	gone := make(map[*class.Class]bool, len(dead))
	for _, k := range dead {
		gone[k] = true
	}
	units := slices.SortedFunc(maps.Keys(c.mortal), func(a, b *unit) int { return a.number - b.number })
	for _, u := range units {
		if slices.ContainsFunc(u.classes, func(k *class.Class) bool { return gone[k] }) {
			c.discard(u, "unloaded")
		}
	}
	for _, k := range dead {
		delete(c.methods, k)
	}
}

// Sweep implements [vm.Compiler].
func (c *Compiler) Sweep() {
	if len(c.discarded) == 0 {
		return
	}
	running := map[*unit]bool{}
	for address := range c.vm.MachineFrames {
		running[c.cache.unitAt(address)] = true
	}
	var freed []*unit
	c.discarded = slices.DeleteFunc(c.discarded, func(u *unit) bool {
		if !running[u] {
			c.cache.release(u.span)
			freed, c.full = append(freed, u), false
		}
		return !running[u]
	})
	c.forgetAssumptions(freed)
}
