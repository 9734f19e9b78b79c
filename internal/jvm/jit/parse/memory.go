package parse

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/bytecode"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

func (a *activation) access(i ir.Instr, kind class.Kind) *ssa.Value {
	switch {
	case i.Op == ir.Length:
		return a.length(a.nonNull(a.registers[i.B]))
	case i.Op >= ir.Load8:
		return a.element(i, kind)
	}
	f := a.named(i).FieldAt(uintptr(i.X), i.Op >= ir.GetStatic8)
	var object *ssa.Value
	if f.IsStatic() {
		object = a.mirror(f.Class)
	} else {
		object = a.nonNull(a.registers[i.B])
	}
	if kind != class.Void {
		return a.field(object, f)
	}
	value := a.registers[i.A]
	switch f.Kind {
	case class.Boolean:
		value = a.op(ssa.And, class.Int, value, a.f.Int(1))
	case class.Reference:
		a.noteStore(object, f, value)
	}
	v := a.f.NewValue(ssa.Store, class.Void, object, value)
	v.Aux, v.Memory, v.Volatile, v.Touches = int64(f.Offset), f.Kind, f.Flags.Has(classfile.Volatile), ssa.Field(f)
	a.store(v)
	return nil
}

// store adds a write. One of a reference notes its place, for explanations of escapes.
func (a *activation) store(v *ssa.Value) {
	if a.add(v); v.Memory == class.Reference && a.vm.Hooks().Code.Sites != nil {
		v.State = a.newState(nil)
	}
}

// know notes which object a value is.
func (a *activation) know(v *ssa.Value, obj object.Ref) *ssa.Value {
	v.Object, v.NonNull, v.Exact, v.Type = obj, true, true, a.Leaf.ClassOf(obj)
	return v
}

func (a *activation) mirror(c *class.Class) *ssa.Value {
	return a.add(a.know(a.withClass(ssa.Mirror, class.Reference, c), a.Leaf.Mirror(c)))
}

// constantLoad reads a reference that a known object will always hold.
func (a *activation) constantLoad(from *ssa.Value, offset uintptr) *ssa.Value {
	obj := a.Leaf.Load(from.Object, offset)
	if obj == object.Null {
		return a.f.Null()
	}
	v := a.f.NewValue(ssa.Load, class.Reference, from)
	v.Aux, v.Memory, v.Stable = int64(offset), class.Reference, true
	return a.add(a.know(v, obj))
}

func (a *activation) constant(from *ssa.Value, offset uintptr, kind class.Kind) *ssa.Value {
	if kind == class.Reference {
		return a.constantLoad(from, offset)
	}
	return a.f.Const(kind.Computational(), a.Leaf.Read(from.Object, offset, kind).Long())
}

// settled reads a constant, which if it is lazy was null or zero at first. Threads may race to set such
// a one, each to an object like the other's. But the lazy parts of the later one may still be null.
func (a *activation) settled(from *ssa.Value, offset uintptr, kind class.Kind, lazy bool) *ssa.Value {
	v, raced := a.constant(from, offset, kind), slices.Contains(a.replaceable, from.Object)
	if v.Object != object.Null && (lazy || raced) {
		a.replaceable = append(a.replaceable, v.Object)
	}
	if v.Object == object.Null || !lazy || !raced {
		return v
	}
	v.NonNull = false
	return a.check(a.f.NewValue(ssa.CheckNull, class.Reference, v), ssa.Mispredicted)
}

func (a *activation) field(obj *ssa.Value, f *class.Field) *ssa.Value {
	if obj.Object != object.Null && (f.IsStatic() || obj.Type.IsSubtypeOf(f.Class)) {
		if stable, final := isStable(f), isConstant(f); final || stable && a.Leaf.Read(obj.Object, f.Offset, f.Kind) != 0 {
			a.f.Assume(&f.Class.Current.Latest) // a later version may write it
			if final && f.IsStatic() && f.Kind == class.Reference {
				a.f.Assume(&f.Class.FinalsStay)
			}
			v := a.settled(obj, f.Offset, f.Kind, !final)
			if stable && v.Object != object.Null && v.Type.IsArray() {
				a.stableArrays = append(a.stableArrays, v.Object)
			}
			return v
		}
	}
	if f.IsStatic() && f.Flags.Has(classfile.Final) && !f.Class.IsInitialized() {
		if running, _ := a.Leaf.Initializing(f.Class); running != nil {
			a.f.Assume(running) // later code will have a constant
		}
	}
	v := a.f.NewValue(ssa.Load, f.Kind.Computational(), obj)
	v.Aux, v.Memory, v.Volatile, v.Touches = int64(f.Offset), f.Kind, f.Flags.Has(classfile.Volatile), ssa.Field(f)
	v.Stable = f.Class.Name == "java/lang/String" && f.Flags.Has(classfile.Final) && !f.IsStatic()
	if f.Kind == class.Reference {
		a.declare(v, f.Class, f.Descriptor)
		a.noteLoad(v, obj, f)
	}
	return a.add(v)
}

// isConstant reports whether a field of an initialised object or class never changes.
// Reflection can change an ordinary final instance field, an old class file any
// of its own, and the JDK the standard streams, a call site's target and a
// method handle's form. For Unsafe, see [class.Class.FinalsStay].
func isConstant(f *class.Field) bool {
	c := f.Class
	switch {
	case !f.Flags.Has(classfile.Final), f.IsReassigned(), c.Name == "java/lang/invoke/MethodHandle" && f.Name == "form":
		return false
	case f.IsStatic():
		return c.IsInitialized() && (f.Kind != class.Reference || c.FinalsStay.Holds()) && (c.Name != "java/lang/System" || f.Name != "in" && f.Name != "out" && f.Name != "err")
	}
	return f.IsTrustedFinal() || c.Loader.IsBoot() && c.Name != "java/lang/invoke/CallSite" &&
		(c.Name == "java/lang/String" || c.Package() == "java/lang/invoke" || c.Package() == "jdk/internal/reflect" || strings.Contains(c.Name, "FieldUpdater") ||
			strings.HasPrefix(c.Name, "jdk/internal/foreign/"))
}

// isStable reports whether the JDK promises to set a field, and its elements, only once.
// JDK 17 says so of a varargs handle's last collector too, but replaces that for each other number of arguments.
func isStable(f *class.Field) bool {
	return f.Class.Privileged && f.Name != "asCollectorCache" && f.Class.File.Pool.HasAnnotation(f.Annotations(), "Ljdk/internal/vm/annotation/Stable;")
}

func (a *activation) length(array *ssa.Value) *ssa.Value {
	if array.Object != object.Null && array.Type.IsArray() {
		return a.f.Int(int64(a.Leaf.Length(array.Object)))
	}
	return a.op(ssa.Length, class.Int, array)
}

func (a *activation) element(i ir.Instr, kind class.Kind) *ssa.Value {
	array := a.nonNull(a.registers[i.B])
	index := a.inBounds(a.registers[i.C], a.length(array))
	op := a.bytecode().Op
	if kind == class.Void {
		a.storeElement(array, index, a.registers[i.A], class.Kind("IJFDLBCS"[op-bytecode.Iastore]))
		return nil
	}
	memory := class.Kind("IJFDLBCS"[op-bytecode.Iaload])
	if index.IsConst() && slices.Contains(a.stableArrays, array.Object) {
		if offset := vm.ElementOffset(memory, int(index.Aux)); a.Leaf.Read(array.Object, offset, memory) != 0 {
			return a.settled(array, offset, memory, true)
		}
	}
	v := a.f.NewValue(ssa.LoadElement, kind, array, index)
	if v.Memory = memory; memory == class.Reference && array.Type != nil && array.Type.IsArray() {
		a.promise(v, array.Type.Component)
	}
	return a.add(v)
}

func (a *activation) storeElement(array, index, value *ssa.Value, memory class.Kind) {
	booleans := a.vm.Primitive(class.Boolean).Array()
	switch {
	case memory == class.Reference:
		a.checkStore(array, value)
	case memory == class.Byte && !a.code.Method.Class.Privileged && (!value.IsConst() || uint64(value.Aux) > 1):
		// A boolean[] keeps only the lowest bit.
		var id int64
		if booleans != nil {
			id = int64(booleans.ID)
		}
		isBytes := a.test(ssa.Ne, a.op(ssa.TypeID, class.Int, array), a.f.Int(id))
		value = a.op(ssa.And, class.Int, value, a.op(ssa.Or, class.Int, a.op(ssa.Mul, class.Int, isBytes, a.f.Int(-1)), a.f.Int(1)))
	}
	v := a.f.NewValue(ssa.StoreElement, class.Void, array, value, index)
	v.Memory = memory
	a.store(v)
}

func (a *activation) test(cond ssa.Cond, x, y *ssa.Value) *ssa.Value {
	v := a.f.NewValue(ssa.Test, class.Int, x, y)
	v.Cond = cond
	return a.add(v)
}
