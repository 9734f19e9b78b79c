package parse

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (a *activation) control(i ir.Instr) {
	switch i.Op {
	case ir.Poll, ir.Loop:
		poll := a.safepoint(a.f.NewValue(ssa.Poll, class.Void), ssa.Repeat)
		if poll.Aux, poll.Reason = int64(*i.Trips()), ssa.Outgrown; a.code.Has(a.index, ir.Misled) { // it is longer than the counts say
			poll.Aux = math.MaxInt32
		}
		if i.Op == ir.Loop {
			a.goTo(a.code.Target(a.index))
		}
	case ir.Goto:
		a.goTo(a.code.Target(a.index))
	case ir.TableSwitch:
		a.tableSwitch(i)
	case ir.LookupSwitch:
		a.search(a.registers[i.B], 0, int(i.Y), a.countCases(i))
	default:
		cond := [...]ssa.Cond{ssa.Eq, ssa.Ne, ssa.Lt, ssa.Le, ssa.Eq, ssa.Ne, ssa.Lt, ssa.Ge, ssa.Lt, ssa.Le, ssa.Lt, ssa.Le}[i.Op-ir.IfEq]
		x, y := a.registers[i.B], (*ssa.Value)(nil)
		if i.Op >= ir.IfEqK && i.Op <= ir.IfGeK {
			y = a.f.Const(x.Kind, int64(int32(i.Y)))
		} else {
			y = a.registers[i.C]
		}
		from, total := a.block, int(*i.Outcome(true))+int(*i.Outcome(false))
		a.branch(cond, x, y, func(holds bool) {
			jumps, target := holds != (i.Op >= ir.IfNotLtD), a.index+1
			if jumps {
				target = a.code.Target(a.index)
			}
			count := int(*i.Outcome(jumps))
			if a.block != from || a.loopLeft(target) != nil { // else there is no choice, and the path keeps its weight
				a.weigh(target, count, total)
			}
			a.follow(target, ssa.BranchOf(a.index, jumps), count, total)
		})
	}
}

// switchCounts holds how often a switch has gone to each target.
type switchCounts struct {
	byTarget  map[int]int
	total     int
	frequency float32 // of the switch
}

func (a *activation) countCases(i ir.Instr) switchCounts {
	counts := switchCounts{byTarget: map[int]int{}, frequency: a.block.Frequency}
	for index := a.index + 1; index <= a.index+1+int(i.Y); index++ {
		jump := &a.code.Instrs[index]
		n := int(*jump.Outcome(true))
		if jump.Op == ir.Loop {
			n = 1 + int(*jump.Trips())
		}
		counts.byTarget[a.code.Target(index)] += n
		counts.total += n
	}
	return counts
}

// toCase goes to one of a switch's jumps. Among many cases none is cold, since each may be rare.
func (a *activation) toCase(jump int, counts switchCounts) {
	count := counts.byTarget[a.code.Target(jump)]
	a.block.Frequency = counts.frequency * (float32(count) + 0.5) / float32(counts.total+1)
	a.follow(jump, ssa.BranchOf(jump, true), count, counts.total/len(counts.byTarget))
}

// tableSwitch gives the cases that share a target one successor.
func (a *activation) tableSwitch(i ir.Instr) {
	key, first := a.op(ssa.Sub, class.Int, a.registers[i.B], a.f.Int(int64(i.X))), a.index+1
	if key.IsConst() {
		a.goTo(first + int(min(uint32(key.Aux), i.Y)))
		return
	}
	v, successors := a.f.NewValue(ssa.Switch, class.Void, key), map[int]int{}
	var jumps []int
	for jump := first; jump <= first+int(i.Y); jump++ {
		successor, seen := successors[a.code.Target(jump)]
		if !seen {
			successor = len(jumps)
			successors[a.code.Target(jump)], jumps = successor, append(jumps, jump)
		}
		v.Cases = append(v.Cases, successor)
	}
	counts := a.countCases(i)
	a.fork(v, len(jumps), func(successor int) { a.toCase(jumps[successor], counts) })
}

// search finds a key among the cases from low to high of a lookup switch.
func (a *activation) search(key *ssa.Value, low, high int, counts switchCounts) {
	first := a.index + 1
	if low == high {
		a.toCase(first+int(a.code.Instrs[a.index].Y), counts)
		return
	}
	cond, middle := ssa.Lt, (low+high)/2
	if high-low <= 3 {
		cond, middle = ssa.Eq, low
	}
	a.branch(cond, key, a.f.Int(int64(int32(a.code.Instrs[first+middle].Y))), func(holds bool) {
		switch {
		case cond == ssa.Eq && holds:
			a.toCase(first+low, counts)
		case cond == ssa.Eq:
			a.search(key, low+1, high, counts)
		case holds:
			a.search(key, low, middle, counts)
		default:
			a.search(key, middle, high, counts)
		}
	})
}
