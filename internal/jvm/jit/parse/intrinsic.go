package parse

import (
	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// operations are the static methods that are one operation on their arguments.
var operations = map[string]ssa.Op{
	"java/lang/Math.min": ssa.Min, "java/lang/Math.max": ssa.Max, "java/lang/Math.abs": ssa.Abs, "java/lang/Math.multiplyHigh": ssa.MulHigh,
	"java/lang/Float.floatToRawIntBits": ssa.Bits, "java/lang/Float.intBitsToFloat": ssa.Bits,
	"java/lang/Double.doubleToRawLongBits": ssa.Bits, "java/lang/Double.longBitsToDouble": ssa.Bits,
	"java/lang/Integer.bitCount": ssa.PopCount, "java/lang/Long.bitCount": ssa.PopCount,
	"java/lang/Integer.numberOfLeadingZeros": ssa.LeadingZeros, "java/lang/Long.numberOfLeadingZeros": ssa.LeadingZeros,
	"java/lang/Integer.numberOfTrailingZeros": ssa.TrailingZeros, "java/lang/Long.numberOfTrailingZeros": ssa.TrailingZeros,
	"java/lang/Integer.reverseBytes": ssa.ReverseBytes, "java/lang/Long.reverseBytes": ssa.ReverseBytes,
}

// intrinsic parses a call of the JDK as operations, if it knows how.
func (a *activation) intrinsic(m *class.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	if !m.Class.Loader.IsBoot() {
		return nil, false
	}
	switch m.Class.Name {
	case "java/lang/Math", "java/lang/Float", "java/lang/Double", "java/lang/Integer", "java/lang/Long":
		// The minimum and maximum of floats have rules of their own for NaN and zero.
		if op, ok := operations[m.Class.Name+"."+m.Name]; ok && (op != ssa.Min && op != ssa.Max || !args[0].IsFloat()) {
			return a.op(op, m.Traits().Result, args...), true
		}
	case "jdk/internal/misc/Unsafe":
		return a.unsafeAccess(m, args)
	case "java/lang/Object":
		if m.Name == "clone" && args[0].Exact {
			return a.clone(args[0])
		}
	case "jdk/internal/reflect/Reflection":
		if m.Name == "getCallerClass" && a.code.Method.Traits().CallerSensitive {
			for outer := a.outer; outer != nil; outer = outer.outer {
				if caller := outer.code.Method; !caller.IsPlumbing() {
					return a.mirror(caller.Class), true
				}
			}
		}
	case "java/lang/Class":
		return a.reflection(m, args)
	case "jdk/internal/util/Preconditions":
		if m.Name == "checkIndex" && args[0].Kind == class.Int {
			a.guard(ssa.Ge, args[1], a.f.Int(0))
			return a.check(a.f.NewValue(ssa.CheckBounds, class.Int, args[0], args[1]), ssa.Throwing), true
		}
	case "java/lang/Thread":
		switch m.Name {
		case "currentThread", "currentCarrierThread":
			v := a.op(ssa.CurrentThread, class.Reference)
			v.NonNull = true
			return v, true
		case "onSpinWait": // as on HotSpot, the loop reads memory again
			a.op(ssa.Fence, class.Void)
			return nil, true
		}
	case "java/lang/ref/Reference", "java/lang/ref/PhantomReference":
		return a.reference(m, args)
	case "java/lang/invoke/MethodHandleImpl":
		if m.Name == "isCompileConstant" {
			return a.f.Bool(args[0].Object != object.Null), true
		}
	case "java/lang/reflect/Array":
		if c := a.mirrored(args); m.Name == "newArray" && c != nil && c.Array() != nil {
			return a.allocate(ssa.NewArray, c.Array(), args[1]), true
		}
	}
	return nil, false
}

// clone copies an object whose class is known.
func (a *activation) clone(x *ssa.Value) (*ssa.Value, bool) {
	const largest = 128
	c, boot := x.Type, a.vm.Classes.Boot
	if c.IsArray() {
		length, zero := a.length(x), a.f.Int(0)
		dup := a.allocate(ssa.NewArray, c, length)
		arraycopy := a.entryOf(boot.Find("java/lang/System").MethodNamed("arraycopy"))
		a.safepoint(a.f.NewValue(ssa.Call, class.Void, arraycopy, x, zero, dup, zero, length))
		return dup, true
	}
	if c.Size > largest || c.Finalizable || c.Strength != object.Strong || !c.IsSubtypeOf(boot.Find("java/lang/Cloneable")) {
		return nil, false
	}
	dup := a.allocate(ssa.New, c)
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() {
				v := a.f.NewValue(ssa.Store, class.Void, dup, a.field(x, f))
				v.Aux, v.Memory = int64(f.Offset), f.Kind
				a.store(v)
			}
		}
	}
	return dup, true
}

// mirrored returns the class whose Class object the first value is known to be, or nil.
func (a *activation) mirrored(values []*ssa.Value) *class.Class {
	if len(values) == 0 || values[0].Object == object.Null || values[0].Type.Name != "java/lang/Class" {
		return nil
	}
	return a.Leaf.FromMirror(values[0].Object)
}

func (a *activation) reflection(m *class.Method, args []*ssa.Value) (*ssa.Value, bool) {
	c := a.mirrored(args)
	switch {
	case c == nil || m.IsStatic():
	case m.Name == "isArray":
		return a.f.Bool(c.IsArray()), true
	case m.Name == "isPrimitive":
		return a.f.Bool(c.IsPrimitive()), true
	case m.Name == "isInterface":
		return a.f.Bool(c.IsInterface()), true
	case c.IsPrimitive():
	case m.Name == "isInstance":
		return a.add(a.withClass(ssa.InstanceOf, class.Int, c, args[1])), true
	case m.Name == "cast":
		return a.cast(args[1], c), true
	case m.Name == "getComponentType" && c.IsArray():
		return a.mirror(c.Component), true
	}
	return nil, false
}

// reference reads referents as volatile, since any safepoint may clear one.
func (a *activation) reference(m *class.Method, args []*ssa.Value) (*ssa.Value, bool) {
	referent := func() *ssa.Value {
		v := a.f.NewValue(ssa.Load, class.Reference, args[0])
		v.Aux, v.Memory, v.Volatile = int64(a.vm.Offsets().Referent), class.Reference, true
		return a.add(v)
	}
	switch {
	case m.Name == "reachabilityFence":
		a.op(ssa.KeepAlive, class.Void, args[0])
		return nil, true
	case m.Name == "refersTo0":
		return a.test(ssa.Eq, referent(), args[1]), true
	case m.Name == "get" && m.Class.Strength == object.Strong && a.vm.Heap.Barrier().Before != barrier.Snapshot:
		return referent(), true
	}
	return nil, false
}
