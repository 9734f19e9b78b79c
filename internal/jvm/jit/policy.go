package jit

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/parse"
	"github.com/tenure/tenure/internal/jvm/vm"
)

const (
	hotCalls = 3 * vm.CallsPerNotice
	// hotTrips is HotSpot's figure. Compiled code forgets dead variables, so
	// entering a loop sooner would change which of them keep objects alive.
	hotTrips     = 60_000
	tripsPerCall = 16
	// A few traps cost less than compiling again, by which time more is known.
	toleratedTraps = 24
	// Fewer will do where the same guess has failed in other code.
	confirmingTraps = 4
	mostDoublings   = 10
	// Entering machine code from the interpreter costs about as much as this many instructions.
	tinyMethod = 12
)

// Started implements [vm.Compiler].
func (c *Compiler) Started(s *vm.Stack, code *ir.Code) {
	e := c.entryOf(code.Method)
	if e.Machine == c.target.Interpret && (e.Heat >= hotCalls || c.config.CompileAll) && c.mu.TryLock() {
		// A thread that finds the compiler busy goes on interpreting.
		c.compileMethod(s, code, e)
		c.mu.Unlock()
	}
	if u := c.cache.unitAt(e.Machine); u != nil {
		c.sample(s, u)
		c.jump(s, u)
	}
}

func (c *Compiler) compileMethod(s *vm.Stack, code *ir.Code, e *class.Entry) {
	m, all := c.methodOf(code), c.config.CompileAll
	c.bindRoutines()
	threshold := uint32(hotCalls) << min(m.discards/2, mostDoublings)
	if all {
		threshold = 1<<min(m.discards, mostDoublings) - 1
	}
	if e.Machine == c.target.Interpret && e.Heat >= threshold && !c.isPending(s, m, -1) && c.mayCompile(code, m) {
		c.compile(s, code, -1)
	}
}

func (c *Compiler) mayCompile(code *ir.Code, m *method) bool {
	if m.refused {
		c.slow.noteRefusal(code.Method, m.failure)
	} else if c.full {
		c.slow.noteRefusal(code.Method, errCacheFull)
	}
	return !m.refused && !c.full
}

// Looped implements [vm.Compiler].
func (c *Compiler) Looped(s *vm.Stack, code *ir.Code) {
	// Trips must not carry the count past the notice at which the next call is to compile the method.
	if e := c.entryOf(code.Method); e.Heat >= vm.CallsPerNotice/4 && (e.Heat < hotCalls || (e.Heat+1)%vm.CallsPerNotice != 0) {
		e.Heat += vm.TripsPerNotice / tripsPerCall
	}
	trips, start := *s.PC.Trips(), code.IndexOf(s.PC)
	if s.PC.Op == ir.Loop {
		start = code.Target(start)
	}
	if trips < hotTrips && !c.config.CompileAll || !c.mu.TryLock() {
		return
	}
	defer c.mu.Unlock()
	c.continueAt(s, code, start, trips)
}

// Declined implements [vm.Compiler]. The entry must go on leading to the intrinsic, so the
// bytecode is compiled and entered as a loop at its first instruction would be.
func (c *Compiler) Declined(s *vm.Stack, code *ir.Code) {
	if !c.mu.TryLock() {
		return
	}
	defer c.mu.Unlock()
	m := c.methodOf(code)
	if m.declines++; m.declines >= hotCalls || c.config.CompileAll {
		c.continueAt(s, code, 0, uint32(m.declines))
	}
}

// continueAt has the frame on top go on in machine code, from an instruction that it has reached so often.
func (c *Compiler) continueAt(s *vm.Stack, code *ir.Code, start int, trips uint32) {
	m := c.methodOf(code)
	switch u, tried := m.loops[start]; {
	case tried && u == nil:
		c.slow.noteRefusal(code.Method, m.failure)
	case tried, c.isPending(s, m, start), !c.mayCompile(code, m):
	case m.discards < mostDoublings || trips%(vm.TripsPerNotice<<min(m.discards/2, mostDoublings)) == 0:
		if m.loops == nil {
			m.loops = map[int]*unit{}
		}
		c.compile(s, code, start)
		// Its next call is likely to loop as long.
		e := c.entryOf(code.Method)
		e.Heat = max(e.Heat, hotCalls) | (vm.CallsPerNotice - 1)
	}
	c.jump(s, m.loops[start])
}

// hasten makes a Loop or Poll instruction hot at its next trip.
func hasten(loop *ir.Instr) { *loop.Trips() = max(*loop.Trips(), hotTrips) | (vm.TripsPerNotice - 1) }

// jump has the interpreted frame on top go on in a unit's code, if there is room.
func (c *Compiler) jump(s *vm.Stack, u *unit) {
	if u == nil || uintptr(s.FP)+u.stack > uintptr(s.Limit) {
		return
	}
	if s.Jump = u.address + u.body; c.vm.InterpretedCall(s.Position) != nil {
		*s.ReturnAddress() = c.target.WayOut
	}
}

// ownSize implements [parse.Request.OwnSize].
func (c *Compiler) ownSize(m *class.Method) int {
	if address := c.entryOf(m).Machine; address != c.target.Interpret {
		if u := c.cache.unitAt(address); u != nil {
			return u.parsed
		}
		return parse.Routine
	} else if j := c.methodOf(c.vm.Code(m)).jobs[-1]; j != nil {
		return j.unit.parsed
	}
	return 0
}
