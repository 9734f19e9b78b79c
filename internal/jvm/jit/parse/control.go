package parse

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (a *activation) control(i ir.Instr) {
	switch i.Op {
	case ir.Poll, ir.Loop:
		if a.safepoint(a.f.NewValue(ssa.Poll, class.Void), ssa.Repeat); i.Op == ir.Loop {
			a.goTo(a.code.Target(a.index))
		}
	case ir.Goto:
		a.goTo(a.code.Target(a.index))
	case ir.TableSwitch:
		a.tableSwitch(i)
	case ir.LookupSwitch:
		a.search(a.registers[i.B], 0, int(i.Y), int(i.Y))
	default:
		cond := [...]ssa.Cond{ssa.Eq, ssa.Ne, ssa.Lt, ssa.Le, ssa.Eq, ssa.Ne, ssa.Lt, ssa.Ge, ssa.Lt, ssa.Le, ssa.Lt, ssa.Le}[i.Op-ir.IfEq]
		x, y := a.registers[i.B], a.registers[i.C]
		if i.Op >= ir.IfEqK && i.Op <= ir.IfGeK {
			y = a.f.Const(x.Kind, int64(int32(i.Y)))
		}
		a.branch(cond, x, y, func(holds bool) {
			if holds != (i.Op >= ir.IfNotLtD) {
				a.goTo(a.code.Target(a.index))
			} else {
				a.goTo(a.index + 1)
			}
		})
	}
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
	a.fork(v, len(jumps), func(successor int) { a.goTo(jumps[successor]) })
}

// search finds a key among the cases from low to high of a lookup switch.
func (a *activation) search(key *ssa.Value, low, high, cases int) {
	first := a.index + 1
	if low == high {
		a.goTo(first + cases)
		return
	}
	cond, middle := ssa.Lt, (low+high)/2
	if high-low <= 3 {
		cond, middle = ssa.Eq, low
	}
	a.branch(cond, key, a.f.Int(int64(int32(a.code.Instrs[first+middle].Y))), func(holds bool) {
		switch {
		case cond == ssa.Eq && holds:
			a.goTo(first + low)
		case cond == ssa.Eq:
			a.search(key, low+1, high, cases)
		case holds:
			a.search(key, low, middle, cases)
		default:
			a.search(key, middle, high, cases)
		}
	})
}
