package jit

import (
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// While the world is stopped, every compiled frame is at an exit. One that waits for Go is
// looked at before it is resumed. One that waits for a callee would be returned to unseen, so
// the code after its call is overwritten with a way to Go. Its return address stays as it is,
// and goes on describing the frame.

func (c *Compiler) noteAssumptions(u *unit, assumes []*class.Assumption) {
	u.assumes = assumes
	for _, a := range assumes {
		c.relying[a] = append(c.relying[a], u)
	}
}

// forgetAssumptions takes many units at once, since thousands may rely on one class of the library.
func (c *Compiler) forgetAssumptions(freed []*unit) {
	touched := map[*class.Assumption]bool{}
	for _, u := range freed {
		for _, a := range u.assumes {
			touched[a] = true
		}
		u.assumes = nil
	}
	for a := range touched {
		if c.relying[a] = slices.DeleteFunc(c.relying[a], func(u *unit) bool { return u.assumes == nil }); len(c.relying[a]) == 0 {
			delete(c.relying, a)
		}
	}
}

// Invalidate implements [vm.Compiler].
func (c *Compiler) Invalidate(why string, ended ...*class.Assumption) error {
	var wrong []*unit
	for _, a := range ended {
		wrong = append(wrong, c.relying[a]...)
	}
	if len(wrong) == 0 {
		return nil
	}
	slices.SortFunc(wrong, func(a, b *unit) int { return a.number - b.number })
	for _, u := range wrong {
		if u.invalid = true; !u.discarded {
			c.discard(u, why)
			c.methodOf(u.code).discards-- // no guess of its own has failed
		}
	}
	for _, address := range slices.Compact(slices.Sorted(c.vm.MachineFrames)) {
		if u, exit := c.exitAt(address); u.invalid && exit.Op.IsCall() {
			if err := c.cache.code.Write(int(address-c.cache.base), c.target.Diversion(address)); err != nil {
				return class.Errorf("InternalError", "cannot change compiled code: %v", err)
			}
		}
	}
	return nil
}

// leaveInvalid takes the frame on top to the interpreter, once what it waited for has given its result.
func (c *Compiler) leaveInvalid(s *vm.Stack, result vm.Value) error {
	_, exit := c.exitAt(s.Machine)
	if exit.Resume == ssa.Repeat {
		return c.Deoptimize(s)
	}
	defer s.Thread.Release(s.Thread.Mark())
	code, index := exit.Scope.Code, exit.Scope.Index
	kind, held := code.Result(index), vm.Null
	if kind == class.Reference {
		held = s.Leaf().Handle(object.Ref(result))
	}
	if err := c.Deoptimize(s); err != nil {
		return err
	}
	if kind == class.Reference {
		*s.Register(s.PC.A) = vm.Value(s.Leaf().Ref(held))
	} else if kind != class.Void {
		*s.Register(s.PC.A) = result.Narrow(kind)
	}
	if s.Advance(); exit.Op.IsCall() {
		s.Advance() // past the call's profile
	}
	return nil
}

// Redefined implements [vm.Compiler].
func (c *Compiler) Redefined(k *class.Class) {
	if !k.Loader.IsBoot() {
		return
	}
	for _, r := range intrinsic.For(intrinsic.Routine) {
		if r.Class == k.Name && !slices.Contains(c.routines, r) {
			c.routines = append(c.routines, r)
		}
	}
}

// Dropping implements [vm.Compiler].
func (c *Compiler) Dropping(v *class.Version) {
	for code, m := range c.methods[v.Class] {
		if code.Method.Version != v {
			continue
		}
		for _, u := range m.loops { // compiled after it was replaced
			if u != nil {
				c.discard(u, "redefined")
			}
		}
		for _, j := range m.jobs {
			j.dropped = true
		}
		delete(c.methods[v.Class], code)
	}
}
