package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// forwardHandlers appends the Catch instructions that a throw or an inlined call may jump to. A
// handler that lies before the instruction is left out, so that every loop still has its poll.
func (f *Flow) forwardHandlers(indexes []int, index int) []int {
	if code := f.code; f.caught[index] && (code.IsCall(index) || code.Instrs[index].Op == ir.Throw) {
		for _, catch := range code.Handlers(nil, index) {
			if code.Target(catch) > index {
				indexes = append(indexes, catch)
			}
		}
	}
	return indexes
}

// throw makes a jump of a throw whose handler is in this method, or in one that it is inlined in.
// Nothing changes on the way there, so at any point the interpreter can take over, and throw again.
func (a *activation) throw(exception *ssa.Value) {
	if a.vm.Hooks().Exceptions != nil || !a.unwinds && !a.flow.caught[a.index] {
		a.trap(ssa.Throwing)
		return
	}
	a.findHandler(a.nonNull(exception), a, a.code.Method.Code.Handlers)
}

// findHandler tries the handlers that are left of one activation, and then those of its callers.
func (a *activation) findHandler(exception *ssa.Value, in *activation, handlers []classfile.Handler) {
	code, bci := in.code, in.code.BCI(in.index)
	i := slices.IndexFunc(handlers, func(h classfile.Handler) bool { return int(h.Start) <= bci && bci < int(h.End) })
	if i < 0 || !in.flow.caught[in.index] {
		if in.outer == nil || code.Method.Flags.Has(classfile.Synchronized) {
			a.trap(ssa.Throwing)
		} else {
			a.findHandler(exception, in.outer, in.outer.code.Method.Code.Handlers)
		}
		return
	}
	h := handlers[i]
	catch := code.IndexOf(code.Handler(in.index, int(h.Start), int(h.End), int(h.Target)))
	if h.CatchType == 0 {
		a.enterHandler(exception, in, catch)
		return
	}
	caught := a.vm.ResolvedClass(code.Method.Version, h.CatchType)
	if caught == nil {
		a.trap(ssa.Unreached)
		return
	}
	a.branch(ssa.Ne, a.add(a.withClass(ssa.InstanceOf, class.Int, caught, exception)), a.f.Int(0), func(fits bool) {
		if fits {
			a.enterHandler(exception, in, catch)
		} else {
			a.findHandler(exception, in, handlers[i+1:])
		}
	})
}

// enterHandler goes straight to where the Catch leads, since the exception's register is not live before that.
func (a *activation) enterHandler(exception *ssa.Value, in *activation, catch int) {
	if !in.region.catches || !slices.Contains(in.flow.forwardHandlers(nil, in.index), catch) {
		a.trap(ssa.Throwing)
		return
	}
	for left := a; left != in; left = left.outer {
		if left.code.SetsSites {
			a.op(ssa.StoreSite, class.Void, left.registers[left.code.SavedSite])
		}
	}
	registers := slices.Clone(in.registers)
	registers[in.code.Instrs[catch].A] = exception
	in.arrive(edge{a.block, registers}, in.code.Target(catch))
	a.block = nil
}
