package jit

import (
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/backend"
	"github.com/tenure/tenure/internal/jvm/jit/regalloc"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// A loop that was short or cold when it was compiled has had little spent on it, and may become long. So now and then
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
	if leave = !c.full && !m.fullFails && !m.loopFails; leave {
		poll.Scope.Code.Note(poll.Scope.Index, ir.Misled)
		m.busy = true
		c.discard(u, poll.Reason.String())
	}
	return leave
}
