package jit

import (
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Most methods that are compiled never run much more, so a method's first code is thrifty: it inlines
// less, and copies no loop. Each end of a thread's countdown is a sample of where its calls and trips
// are spent. That costs the code nothing, and falls on the same places in every run.

// busySamples have a method compiled again at full expense, if thrift has cost it anything.
const busySamples = 4

// sample counts the end of a countdown in a unit. It reports whether that has gone on so long since the unit was replaced
// that some frame is evidently staying in it.
func (c *Compiler) sample(s *vm.Stack, u *unit) (outlived bool) {
	if !u.stinted || u.samples.Add(1) < busySamples || !c.mu.TryLock() {
		return false
	}
	defer c.mu.Unlock()
	if m := c.methodOf(u.code); u.discarded || !c.canDoBetter(m) {
		return u.discarded && c.canDoBetter(m)
	} else if !c.isPending(s, m, -1) && !u.discarded {
		m.busy = true
		c.compile(s, u.code, -1)
	}
	return false
}

// A loop that was short when it was compiled has had little spent on it, and may become long. So now and then
// a sample at its poll is followed by a stop at each trip, to see whether it goes on.
const (
	samplesPerProbe = 16
	longRun         = 32 // trips
	longRunsNeeded  = 3  // more than short ones
	mostShortRuns   = 16 // that count against them
)

// A probe follows one run of a loop.
type probe struct {
	unit        *unit // nil if there is none
	fp, address uintptr
	frameBytes  uintptr
	trips       int
}

// goesOn is told of every stop of the code, and reports whether it was only for the probe, which wants another.
func (p *probe) goesOn(ctx *backend.Context) bool {
	if p.unit == nil {
		return false
	}
	if ctx.Stop != backend.Waiting || ctx.FP != p.fp || ctx.Address != p.address {
		p.unit.longRuns.Store(max(p.unit.longRuns.Load()-1, -mostShortRuns))
	} else if p.trips++; p.trips < longRun {
		return true
	} else {
		p.unit.longRuns.Add(1)
	}
	p.unit = nil
	return false
}

// polled samples a loop's poll, and reports whether the frame should leave for the interpreter, from which it will get better code.
func (c *Compiler) polled(s *vm.Stack, u *unit, poll *regalloc.Exit, p *probe) (leave bool) {
	if poll.Reason == ssa.Lengthened {
		if p.trips == longRun && u.longRuns.Load() >= longRunsNeeded {
			return c.lengthen(u, poll)
		} else if *p = (probe{}); u.polls.Add(1)%samplesPerProbe == 0 {
			*p, s.Countdown = probe{unit: u, fp: uintptr(s.FP), address: s.Machine, frameBytes: poll.FrameBytes}, 1
		}
	}
	return c.sample(s, u)
}

func (c *Compiler) lengthen(u *unit, poll *regalloc.Exit) (leave bool) {
	if !c.mu.TryLock() {
		return false
	}
	defer c.mu.Unlock()
	m := c.methodOf(u.code)
	if leave = c.canDoBetter(m); leave {
		poll.Scope.Code.Note(poll.Scope.Index, ir.Misled)
		m.busy = true
		c.discard(u, poll.Reason.String())
	}
	return leave
}

// canDoBetter reports whether a compilation of a method or its loops is likely to succeed.
func (c *Compiler) canDoBetter(m *method) bool { return m.failure == nil && !c.full }
