package jit

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// Catch implements [vm.Compiler].
func (c *Compiler) Catch(s *vm.Stack, thrown vm.Handle) (vm.Fate, error) {
	u, exit := c.exitAt(s.Machine)
	w := waiting{c, s, u, exit}
	switch {
	case exit.Landing != 0 && !u.invalid:
		s.Machine = u.address + uintptr(exit.Landing)
		_, w.exit = c.exitAt(s.Machine)
		w.produce(thrown)
		return vm.Landed, nil
	case !exit.Unwinds:
		w.restoreSite()
		return vm.Passed, nil
	case exit.Op.IsCall() && exit.Resume == ssa.Next:
		c.trapped(u, exit)
	}
	return vm.Rebuilt, w.deoptimizeThrowing()
}

// deoptimizeThrowing leaves the interpreter at an instruction that has taken its operands.
func (w *waiting) deoptimizeThrowing() error {
	err := w.c.Deoptimize(w.s)
	w.s.Calling = w.s.Calling || err == nil
	return err
}

// produce puts the exit's result among the saved registers.
func (w *waiting) produce(h vm.Handle) { *w.s.Register(w.exit.Result) = vm.Value(w.s.Leaf().Ref(h)) }

// restoreSite gives the thread the allocation site that it had when it entered the frame.
func (w *waiting) restoreSite() {
	if w.c.vm.Hooks().Code.Sites == nil || w.exit.Values == nil {
		return
	}
	values := w.exit.Values
	for scope := w.exit.Scope; scope != nil; scope = scope.Caller {
		if i := slices.Index(scope.Live, scope.Code.SavedSite); scope.Code.SetsSites && i >= 0 {
			w.s.Mutator.Site = uint64(w.value(values[i]))
		}
		values = values[len(scope.Live):]
	}
}

// throw ends the frame with an exception; or, if the exit has a state, has the interpreter look for its handler.
func (w *waiting) throw() error {
	s, t := w.s, w.s.Thread
	defer t.Release(t.Mark())
	thrown := w.handle(0)
	if w.exit.Reason == ssa.Throwing {
		s.Position = w.c.vm.Caller(s.Position)
		return t.Throw(thrown)
	}
	w.c.trapped(w.unit, w.exit)
	if err := w.deoptimizeThrowing(); err != nil {
		return err
	}
	return t.Throw(thrown)
}

// raise makes the exception for a check that has failed. If that fails, the failure is thrown instead.
func (w *waiting) raise() error {
	t, failure := w.s.Thread, vm.Failure(w.exit.Offset)
	exception, err := t.CatchOnly(w.errorFor(failure), failure.Class())
	if err == nil {
		w.produce(exception)
	}
	return err
}

func (w *waiting) errorFor(f vm.Failure) error {
	number := func(arg int) int { return int(w.value(w.exit.Args[arg]).Int()) }
	switch f {
	case vm.NullReference:
		return vm.NullPointer()
	case vm.BadIndex:
		return vm.OutOfBounds(number(0), number(1))
	case vm.ZeroDivisor:
		return vm.DivisionByZero()
	case vm.NegativeLength:
		return vm.NegativeArraySize(number(0))
	case vm.BadCast:
		return vm.CannotCast(w.class(0), w.exit.Class)
	}
	return vm.CannotStore(w.class(0))
}
