package parse

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// An exception has a path in the graph only from an instruction that one has come to before,
// so a handler costs nothing until it is used. The path tests the handlers of each inlined
// method in turn. It changes nothing until it has found one, or found that there is none;
// so up to there the interpreter can take the exception over.

// forwardHandlers appends the Catch instructions that an exception may jump to. A handler
// that lies before the instruction is left out, so that every loop still has its poll.
func (f *Flow) forwardHandlers(indexes []int, index int) []int {
	if !f.caught[index] {
		return indexes
	}
	var buffer [8]int
	for _, catch := range f.code.Handlers(buffer[:0], index) {
		if f.code.Target(catch) > index && !slices.Contains(indexes, catch) {
			indexes = append(indexes, catch)
		}
	}
	return indexes
}

// expects reports whether the instruction in hand gets a path for a mishap. Only the interpreter writes the log of exceptions.
func (a *activation) expects(m ir.Mishap) bool {
	return a.code.Has(a.index, m) && a.vm.Hooks().Exceptions == nil
}

// whyThrowing returns the reason to leave for the interpreter at a mishap that has no path.
func (a *activation) whyThrowing(m ir.Mishap) ssa.Reason {
	if a.code.Has(a.index, m) {
		return ssa.Forced // new code would be the same
	}
	return ssa.Throwing
}

func (a *activation) throwInstruction(exception *ssa.Value) {
	if a.expects(ir.Failed) {
		a.throw(a.nonNull(exception))
	} else {
		a.trap(ssa.Throwing)
	}
}

// addLanding gives the call that was just added a second way to end.
func (a *activation) addLanding(call *ssa.Value) {
	if call.Reason = a.whyThrowing(ir.Crossed); !call.Unwinds || !a.expects(ir.Crossed) {
		return
	}
	a.sidePath(a.f.NewValue(ssa.Landing, class.Void), func() {
		caught := a.op(ssa.Caught, class.Reference)
		caught.NonNull, caught.Type = true, a.vm.Classes.Boot.Find("java/lang/Throwable")
		a.throw(caught)
	})
}

// sidePath ends the block with a terminator, parses its second successor as a rare path that
// does not come back, and goes on in the first.
func (a *activation) sidePath(end *ssa.Value, parse func()) {
	var on edge
	a.fork(end, 2, func(successor int) {
		if successor == 0 {
			on = edge{a.block, a.registers}
			return
		}
		a.block.Cold, a.block.Frequency = true, a.block.Frequency/coldShare
		parse()
	})
	a.block, a.registers = on.block, on.registers
}

func (a *activation) throw(exception *ssa.Value) {
	a.findHandler(exception, a, a.code.Method.Code.Handlers())
}

// findHandler tries the handlers that are left of one activation, and then those of its callers.
func (a *activation) findHandler(exception *ssa.Value, in *activation, handlers []classfile.Handler) {
	code, bci := in.code, in.code.BCI(in.index)
	i := slices.IndexFunc(handlers, func(h classfile.Handler) bool { return int(h.Start) <= bci && bci < int(h.End) })
	if i < 0 || !in.flow.caught[in.index] {
		if in.outer != nil {
			a.findHandler(exception, in.outer, in.outer.code.Method.Code.Handlers())
		} else if code.KeepsLocals { // the interpreter ends such a method
			a.handOver(exception, ssa.Forced)
		} else {
			a.throwToCaller(exception)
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
		a.handOver(exception, ssa.Unreached)
		return
	}
	a.branch(ssa.Ne, a.add(a.typeTest(ssa.InstanceOf, class.Int, caught, exception)), a.f.Int(0), func(fits bool) {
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
		a.handOver(exception, ssa.Forced)
		return
	}
	a.leaveMethods(in)
	registers := a.lists.Clone(in.registers)
	registers[in.code.Instrs[catch].A] = exception
	in.arrive(edge{a.block, registers}, in.code.Target(catch))
	a.block = nil
}

// leaveMethods ends the activations within one, or all of them.
func (a *activation) leaveMethods(within *activation) {
	for left := a; left != within; left = left.outer {
		code := left.code
		if code.Method.Flags.Has(classfile.Synchronized) && left.index >= code.Locked {
			a.op(ssa.Unlock, class.Void, left.registers[code.Lock]).State = left.newState(nil)
		}
		if code.SetsSites {
			a.op(ssa.StoreSite, class.Void, left.registers[code.SavedSite])
		}
	}
}

func (a *activation) throwToCaller(exception *ssa.Value) {
	a.leaveMethods(nil)
	a.op(ssa.Throw, class.Void, exception).State = a.newState(nil)
	a.block = nil
}

// handOver has the interpreter throw an exception at the instruction in hand.
func (a *activation) handOver(exception *ssa.Value, why ssa.Reason) {
	v := a.op(ssa.Throw, class.Void, exception)
	v.State, v.Restores, v.Reason = a.stateAcross(), true, why
	a.block = nil
}
