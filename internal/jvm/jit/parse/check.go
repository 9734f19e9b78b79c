package parse

import (
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/library"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// The checks that the language asks for leave for the interpreter when they fail. At an
// instruction that has failed before they are branches, to a path that makes the exception and throws it.

// raisable returns the class of a failure's exception, if the instruction in hand is to make it.
func (a *activation) raisable(f vm.Failure) *class.Class {
	if !a.expects(ir.Failed) {
		return nil
	}
	if c := a.vm.Classes.Boot.Find(f.Class()); c != nil && c.IsInitialized() {
		return c
	}
	return nil
}

// raiseUnless goes on only if a comparison holds. The exception is a Raise that has not been added.
func (a *activation) raiseUnless(cond ssa.Cond, x, y, exception *ssa.Value) {
	test := a.f.NewValue(ssa.If, class.Void, x, y)
	test.Cond = cond
	if holds, known := ssa.Decide(test); known && holds {
		return
	}
	a.sidePath(test, func() {
		if a.code.SetsSites {
			site := a.vm.Hooks().Code.Sites.SiteOf(a.code.Method, a.code.BCI(a.index))
			a.op(ssa.StoreSite, class.Void, a.f.Const(class.Long, int64(site)<<object.SiteShift))
		}
		a.throw(a.safepoint(exception, ssa.Repeat))
	})
}

// exception returns a Raise. It may be dropped if it is unused, unless an agent could see it being made.
func (a *activation) exception(f vm.Failure, c *class.Class, operands ...*ssa.Value) *ssa.Value {
	v := a.f.NewValue(ssa.Raise, class.Reference, operands...)
	v.Aux, v.NonNull, v.Exact, v.Type = int64(f), true, true, c
	for ; c != nil; c = c.Super {
		a.f.Assume(&c.Current.Latest)
		v.Volatile = v.Volatile || c.Current.Edited
	}
	return v
}

// pin returns a value that has passed, on this path, what a check would ask of it.
func (a *activation) pin(check ssa.Op, x *ssa.Value, c *class.Class) *ssa.Value {
	v := a.f.NewValue(ssa.Pin, x.Kind, x)
	v.Aux, v.Class = int64(check), c
	return a.add(v)
}

func (a *activation) nonNull(x *ssa.Value) *ssa.Value {
	if x.NonNull {
		return x
	}
	if c := a.raisable(vm.NullReference); c != nil {
		a.raiseUnless(ssa.Ne, x, a.f.Null(), a.exception(vm.NullReference, c))
		return a.refine(x, a.pin(ssa.CheckNull, x, nil))
	}
	return a.refine(x, a.check(a.f.NewValue(ssa.CheckNull, class.Reference, x), ssa.Throwing))
}

func (a *activation) inBounds(index, length *ssa.Value) *ssa.Value {
	c := a.raisable(vm.BadIndex)
	if c == nil {
		return a.check(a.f.NewValue(ssa.CheckBounds, class.Int, index, length), ssa.Throwing)
	}
	a.raiseUnless(ssa.Ge, index, a.f.Int(0), a.exception(vm.BadIndex, c, index, length))
	a.raiseUnless(ssa.Lt, index, length, a.exception(vm.BadIndex, c, index, length))
	return a.op(ssa.Pin, class.Int, index)
}

// require fails unless a number compares with zero in some way.
func (a *activation) require(x *ssa.Value, cond ssa.Cond, f vm.Failure) {
	if c, zero := a.raisable(f), a.f.Const(x.Kind, 0); c != nil {
		a.raiseUnless(cond, x, zero, a.exception(f, c, x))
	} else {
		a.guard(cond, x, zero)
	}
}

func (a *activation) cast(x *ssa.Value, to *class.Class) *ssa.Value {
	c := a.raisable(vm.BadCast)
	if c == nil {
		return a.refine(x, a.check(a.typeTest(ssa.CheckCast, class.Reference, to, x), ssa.Throwing))
	}
	exception := a.exception(vm.BadCast, c, x)
	exception.Class = to
	a.nullOr(x, a.add(a.typeTest(ssa.InstanceOf, class.Int, to, x)), exception)
	return a.refine(x, a.pin(ssa.CheckCast, x, to))
}

func (a *activation) checkStore(array, value *ssa.Value) {
	c := a.raisable(vm.BadElement)
	if c == nil || value.IsConst() {
		if seen := a.seenArray(); seen != nil && !array.Exact && !value.IsConst() {
			array = a.checkClass(array, seen)
		}
		if array.Exact && array.Type.IsArray() {
			a.check(a.typeTest(ssa.CheckCast, class.Reference, array.Type.Component, value), ssa.Throwing)
			return
		}
		a.check(a.f.NewValue(ssa.CheckStore, class.Void, array, value), ssa.Throwing)
		return
	}
	mirror := a.classOf(array)
	component := a.field(mirror, mirror.Type.LibraryField(library.ClassComponent))
	fits := a.f.NewValue(ssa.Call, class.Int, a.entryOf(mirror.Type.MethodNamed("isInstance")), component, value)
	a.nullOr(value, a.safepoint(fits, ssa.Repeat), a.exception(vm.BadElement, c, value))
}

// seenArray returns the one class of array that the store in hand has written to, or nil.
func (a *activation) seenArray() *class.Class {
	if id := a.code.Instrs[a.index].X; id > 0 && !a.code.Has(a.index, ir.Misled) {
		if c := a.vm.Classes.ByID(object.TypeID(id)); c != nil && c.IsArray() && !c.Component.IsPrimitive() {
			return c
		}
	}
	return nil
}

// nullOr throws unless x is null or fits is 1.
func (a *activation) nullOr(x, fits, exception *ssa.Value) {
	a.raiseUnless(ssa.Ge, fits, a.test(ssa.Ne, x, a.f.Null()), exception)
}
