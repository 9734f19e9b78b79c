package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// Each block has a frequency: how often it runs for one call of the method being compiled, if every
// branch goes as it has in the interpreter. Inlining spends its budget by that.

const (
	// A way that is taken less than once in so many times is cold.
	coldShare = 64
	// mostTrips bounds the weight of one loop, so that a long one does not make its rare paths hot.
	mostTrips = 32
	// A loop on a cold path is not cold itself if it makes a trip for so many runs of the code round that path.
	busyShare = 4
)

// A loopProfile says how a loop has been entered and left.
type loopProfile struct {
	frequency float32 // before it
	cold      bool    // likewise
	exits     int
}

// weighLoop notes how often a loop's header runs, which the current block leads to.
func (a *activation) weighLoop(h *header) {
	body, trips, seenLong := a.region.bodies[h.start], 0, false
	for index, inside := range body {
		if !inside {
			continue
		}
		switch i := a.code.Instrs[index].Snapshot(); {
		case (i.Op == ir.Loop || i.Op == ir.Poll) && a.flow.loopTarget(index) == h.start:
			trips, seenLong = trips+int(*i.Trips()), seenLong || a.code.Has(index, ir.Misled)
		case i.Op >= ir.IfEq && i.Op <= ir.IfNotLeD && !body[index+1]:
			h.exits += int(*i.Outcome(false))
		case i.Op >= ir.IfEq && i.Op <= ir.IfNotLeD && !body[a.code.Target(index)]:
			h.exits += int(*i.Outcome(true))
		}
	}
	each := 1 + float32(trips)/float32(max(h.exits, 1))
	h.frequency, h.cold = a.block.Frequency, a.block.Cold
	h.block.Frequency, h.block.Cold = h.frequency*min(each, mostTrips), h.cold && !seenLong && h.frequency*each*busyShare < a.surroundingFrequency()
}

// surroundingFrequency returns that of the innermost loop round the instruction in hand that is not cold, or of the code's entry.
func (a *activation) surroundingFrequency() float32 {
	for ; a != nil; a = a.outer {
		for _, h := range slices.Backward(a.headers) {
			if !h.block.Cold && a.region.bodies[h.start][a.index] {
				return h.block.Frequency
			}
		}
	}
	return 1
}

// loopLeft returns the outermost loop that going from the instruction in hand to another leaves, or nil.
func (a *activation) loopLeft(target int) (left *header) {
	for _, h := range a.headers {
		if body := a.region.bodies[h.start]; body[a.index] && !body[target] && (left == nil || h.block.ID < left.block.ID) {
			left = h
		}
	}
	return left
}

// prunes reports whether a way of a branch is left out.
func (p *parser) prunes(count, total int) bool {
	return count == 0 && p.Evidence > 0 && total >= p.Evidence
}

// follow goes one way of a branch, which the interpreter has taken count times out of total.
func (a *activation) follow(target int, branch int64, count, total int) {
	if a.prunes(count, total) {
		index, before := a.index, a.before
		a.index, a.before = target, nil // where less is live
		trap := a.f.NewValue(ssa.Trap, class.Void)
		trap.Aux = branch
		a.check(trap, ssa.Untaken)
		a.block, a.index, a.before = nil, index, before
		return
	}
	a.goTo(target)
}

// weigh notes in the current block how often a branch has led there.
func (a *activation) weigh(target, count, total int) {
	b := a.block
	b.Unlikely, b.Count, b.Frequency = 2*count < total, count, b.Frequency*(float32(count)+0.5)/float32(total+1)
	if left := a.loopLeft(target); left != nil { // however rarely a loop ends, what follows runs as often as what came before
		b.Frequency = left.frequency * min((float32(count)+0.5)/(float32(left.exits)+0.5), 1)
		b.Cold = left.cold || b.Cold && count*coldShare < left.exits
	} else if count*coldShare < total-coldShare {
		b.Cold = true
	}
}

// liveSize returns how many of a method's instructions would be parsed, without what it inlines.
func (p *parser) liveSize(code *ir.Code) (size int) {
	if size, ok := p.liveSizes[code]; ok {
		return size
	}
	seen := p.marks.Make(len(code.Instrs))
	for work := make([]int, 1, 32); len(work) > 0; {
		index := work[len(work)-1]
		if work = work[:len(work)-1]; seen[index] {
			continue
		}
		if seen[index] = true; !code.ServesRecording(index) {
			size++
		}
		if code.Has(index, ir.Failed) || code.Has(index, ir.Crossed) {
			work = code.Handlers(work, index)
		}
		switch i := code.Instrs[index].Snapshot(); {
		case i.Op >= ir.IfEq && i.Op <= ir.IfNotLeD:
			jumped, stayed := int(*i.Outcome(true)), int(*i.Outcome(false))
			if !p.prunes(jumped, stayed) {
				work = append(work, code.Target(index))
			}
			if !p.prunes(stayed, jumped) {
				work = append(work, index+1)
			}
		case i.Op != ir.Resolve || code.Has(index, ir.Early):
			work = code.Successors(work, index)
		}
	}
	p.liveSizes[code] = size
	return size
}
