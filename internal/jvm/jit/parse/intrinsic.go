package parse

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// intrinsic parses a call of the JDK as operations, if it knows how.
func (a *activation) intrinsic(m *class.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	switch id := m.Traits().Intrinsic; id {
	case intrinsic.None:
		if c, ok := a.vm.ConcatenationOf(m); ok {
			return a.concatenate(m, c, args)
		}
	case intrinsic.Sin, intrinsic.Cos, intrinsic.Tan, intrinsic.Exp, intrinsic.Log, intrinsic.Log10, intrinsic.Power:
		return a.elementary(m, args)
	case intrinsic.Box:
		return a.box(m.Class, args[0])
	case intrinsic.ArrayLength:
		array := a.nonNull(args[0])
		a.guard(ssa.Ne, a.ofRecord(a.op(ssa.TypeID, class.Int, array), unsafe.Offsetof(class.Record{}.ElementSize), class.Byte), a.f.Int(0))
		return a.length(a.op(ssa.Pin, class.Reference, array)), true
	case intrinsic.GetClass: // named through an interface
		return a.classOf(args[0]), true
	case intrinsic.UnsafeAccess:
		return a.unsafeAccess(m, args)
	case intrinsic.Fence, intrinsic.FullFence, intrinsic.SpinWait: // as on HotSpot, a spinning loop reads memory again
		v := a.op(ssa.Fence, class.Void)
		if v.Volatile = id == intrinsic.FullFence; id == intrinsic.SpinWait {
			v.Aux = 1
		} else if v.Order = ssa.Release; m.Name == "loadFence" {
			v.Order = ssa.Acquire
		}
		return nil, true
	case intrinsic.AllocateInstance:
		if c := a.mirrored(args[1:]); c != nil && c.IsInitialized() && !c.Flags.Has(classfile.Abstract) && c.Name != "java/lang/Class" {
			return a.allocate(ssa.New, c), true
		}
	case intrinsic.Clone:
		if args[0].Exact {
			return a.clone(args[0])
		}
		v := a.emitCall(ssa.Call, a.entryOf(m), args)
		v.NonNull, v.Type = true, args[0].Type
		return v, true
	case intrinsic.CompareLatin1:
		return a.compareBytes(m, args), true
	case intrinsic.EqualBytes:
		return a.equalBytes(m, args), true
	case intrinsic.ArrayCopy:
		if !a.copyToNew(m, args) {
			a.callMethod(m, args)
		}
		return nil, true
	case intrinsic.CallerClass:
		for outer := a.outer; outer != nil && a.code.Method.Traits().CallerSensitive; outer = outer.outer {
			if caller := outer.code.Method; !caller.IsPlumbing() {
				return a.mirror(caller.Class), true
			}
		}
	case intrinsic.IsArray, intrinsic.IsPrimitive, intrinsic.IsInterface, intrinsic.IsHidden, intrinsic.Modifiers, intrinsic.Superclass,
		intrinsic.IsAssignableFrom, intrinsic.IsInstance, intrinsic.Cast, intrinsic.ComponentType:
		return a.reflection(id, args)
	case intrinsic.CheckIndex:
		if args[0].Kind == class.Int {
			a.guard(ssa.Ge, args[1], a.f.Int(0))
			return a.check(a.f.NewValue(ssa.CheckBounds, class.Int, args[0], args[1]), ssa.Throwing), true
		}
	case intrinsic.GetUTF16:
		return a.add(a.wideCharacter(ssa.LoadElement, class.Int, args[0], args[1])), true
	case intrinsic.PutUTF16:
		a.add(a.wideCharacter(ssa.StoreElement, class.Void, args[0], args[1], args[2]))
		return nil, true
	case intrinsic.CurrentThread:
		if a.changesThread() {
			break
		}
		v := a.op(ssa.CurrentThread, class.Reference)
		v.NonNull = true
		return v, true
	case intrinsic.ReachabilityFence:
		a.op(ssa.KeepAlive, class.Void, args[0])
		return nil, true
	case intrinsic.Materialize: // the call lets any other object escape
		if args[0].IsConst() || args[0].Object != object.Null {
			return nil, true
		}
	case intrinsic.RefersTo:
		return a.test(ssa.Eq, a.referent(args[0]), args[1]), true
	case intrinsic.Referent:
		if a.vm.Heap.Barrier().Before != barrier.Snapshot {
			return a.referent(args[0]), true
		}
	case intrinsic.ProfileBoolean: // only HotSpot reads its counts
		return args[0], true
	case intrinsic.IsCompileConstant:
		return a.f.Bool(args[0].Object != object.Null), true
	case intrinsic.NewArray:
		if c := a.mirrored(args); c != nil && c.Array() != nil {
			return a.allocate(ssa.NewArray, c.Array(), args[1]), true
		}
	default:
		if writtenBy(id) != 0 && (a.vm.Code(m) == nil || a.OwnSize(m) == Routine) {
			return a.callMethod(m, args), true
		}
		return a.number(id, m.Traits().Result, args)
	}
	return nil, false
}

// clone copies an object whose class is known.
func (a *activation) clone(x *ssa.Value) (*ssa.Value, bool) {
	const largest, mostElements = 128, 10
	c, boot := x.Type, a.vm.Classes.Boot
	if c.IsArray() {
		length, zero := a.length(x), a.f.Int(0)
		dup := a.allocate(ssa.NewArray, c, length)
		if length.IsConst() && length.Aux <= mostElements {
			for i := range length.Aux {
				element := a.f.NewValue(ssa.LoadElement, c.Component.Kind.Computational(), x, a.f.Int(i))
				element.Memory = c.Component.Kind
				a.setElement(dup, i, a.add(element))
			}
			return dup, true
		}
		arraycopy := a.entryOf(boot.Find("java/lang/System").MethodNamed("arraycopy"))
		a.safepoint(a.f.NewValue(ssa.Call, class.Void, arraycopy, x, zero, dup, zero, length), ssa.Repeat)
		return dup, true
	}
	if c.Size > largest || c.Finalizable || c.Strength != object.Strong || !c.IsSubtypeOf(boot.Find("java/lang/Cloneable")) {
		return nil, false
	}
	dup := a.allocate(ssa.New, c)
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() {
				a.initialize(dup, f, a.field(x, f))
			}
		}
	}
	return dup, true
}

// grid allocates an array of arrays. A few rows are not worth a stop for Go.
func (a *activation) grid(c *class.Class, lengths []*ssa.Value) *ssa.Value {
	const mostRows = 6
	if len(lengths) == 1 {
		return a.allocate(ssa.NewArray, c, lengths[0])
	} else if len(lengths) > 2 || !lengths[0].IsConst() || lengths[0].Aux < 1 || lengths[0].Aux > mostRows {
		return a.allocate(ssa.NewMultiArray, c, lengths...)
	}
	a.require(lengths[1], ssa.Ge, vm.NegativeLength)
	rows := a.allocate(ssa.NewArray, c, lengths[0])
	for i := range lengths[0].Aux {
		a.setElement(rows, i, a.allocate(ssa.NewArray, c.Component, lengths[1]))
	}
	return rows
}

// setElement writes to a new array, with no checks.
func (a *activation) setElement(array *ssa.Value, index int64, value *ssa.Value) {
	v := a.f.NewValue(ssa.StoreElement, class.Void, array, value, a.f.Int(index))
	v.Memory = array.Class.Component.Kind
	a.store(v)
}

// referent is read as volatile, since any safepoint may clear it.
func (a *activation) referent(reference *ssa.Value) *ssa.Value {
	v := a.f.NewValue(ssa.Load, class.Reference, reference)
	v.Aux, v.Memory, v.Volatile = int64(a.vm.Offsets().Referent), class.Reference, true
	return a.add(v)
}

// writtenBy returns all that a call of an intrinsic may write, or 0 if that is not known.
func writtenBy(id intrinsic.ID) ssa.Region {
	switch id {
	case intrinsic.ArrayCopy:
		return ssa.AllElements
	case intrinsic.FillBytes, intrinsic.FillChars, intrinsic.FillInts, intrinsic.FillLongs, intrinsic.Inflate:
		return ssa.PrimitiveElements
	case intrinsic.EqualBytes, intrinsic.IndexOfByte, intrinsic.HasNegatives, intrinsic.CountPositives, intrinsic.IdentityHash,
		intrinsic.CompareLatin1, intrinsic.CompareUTF16, intrinsic.FindLatin1Char, intrinsic.FindUTF16Char, intrinsic.FindLatin1, intrinsic.FindUTF16,
		intrinsic.Sin, intrinsic.Cos, intrinsic.Tan, intrinsic.Exp, intrinsic.Log, intrinsic.Log10, intrinsic.Power:
		return ssa.Untouched
	}
	return 0
}

// callMethod emits a call of an intrinsic's own method.
func (a *activation) callMethod(m *class.Method, args []*ssa.Value) *ssa.Value {
	v := a.emitCall(ssa.Call, a.entryOf(m), args)
	v.Touches = writtenBy(m.Traits().Intrinsic)
	return v
}
