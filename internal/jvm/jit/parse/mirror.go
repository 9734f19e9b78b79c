package parse

import (
	"unsafe"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// traitBits are the bits of a Class object's traits that answer a question.
var traitBits = map[intrinsic.ID]int64{
	intrinsic.IsArray: vm.ArrayTrait, intrinsic.IsPrimitive: vm.PrimitiveTrait, intrinsic.IsInterface: vm.InterfaceTrait, intrinsic.IsHidden: vm.HiddenTrait,
}

// mirrored returns the class whose Class object the first value is known to be, or nil.
func (a *activation) mirrored(values []*ssa.Value) *class.Class {
	if len(values) == 0 || values[0].Object == object.Null || values[0].Type.Name != "java/lang/Class" {
		return nil
	}
	return a.Leaf.FromMirror(values[0].Object)
}

// ofMirror reads an int that a Class object has had since it was made.
func (a *activation) ofMirror(args []*ssa.Value, offset uintptr) *ssa.Value {
	if a.mirrored(args) != nil {
		return a.constant(args[0], offset, class.Int)
	}
	v := a.f.NewValue(ssa.Load, class.Int, args[0])
	v.Aux, v.Memory, v.Stable = int64(offset), class.Int, true
	return a.add(v)
}

// ofRecord reads a part of the record of a type id, which never changes.
func (a *activation) ofRecord(id *ssa.Value, offset uintptr, kind class.Kind) *ssa.Value {
	return a.readFixed(uintptr(a.vm.Classes.Space.Base())+offset, kind, a.longs(ssa.Mul, id, int(class.RecordSize)))
}

// reflection parses a question to a Class object.
func (a *activation) reflection(id intrinsic.ID, args []*ssa.Value) (*ssa.Value, bool) {
	c, offsets := a.mirrored(args), a.vm.Offsets()
	traits := func(mask int64) *ssa.Value {
		return a.op(ssa.And, class.Int, a.ofMirror(args, offsets.Traits), a.f.Int(mask))
	}
	switch {
	case traitBits[id] != 0:
		return a.test(ssa.Ne, traits(traitBits[id]), a.f.Int(0)), true
	case id == intrinsic.Modifiers:
		return traits(vm.ModifierTraits), true
	case id == intrinsic.Superclass:
		return a.superclass(a.ofMirror(args, offsets.Super)), true
	case c == nil || c.IsPrimitive():
	case id == intrinsic.IsAssignableFrom && a.mirrored(args[1:]) != nil:
		return a.f.Bool(a.mirrored(args[1:]).IsSubtypeOf(c)), true
	case id == intrinsic.IsAssignableFrom && a.vm.Classes.Space.Record(c.ID).Depth < class.DisplayDepth:
		a.f.DependOn(c)
		other := a.ofMirror([]*ssa.Value{a.nonNull(args[1])}, offsets.ClassID)
		at := unsafe.Offsetof(class.Record{}.Display) + unsafe.Sizeof(c.ID)*uintptr(a.vm.Classes.Space.Record(c.ID).Depth)
		return a.test(ssa.Eq, a.ofRecord(other, at, class.Int), a.f.Int(int64(c.ID))), true
	case id == intrinsic.IsInstance:
		return a.add(a.withClass(ssa.InstanceOf, class.Int, c, args[1])), true
	case id == intrinsic.Cast:
		return a.cast(args[1], c), true
	case id == intrinsic.ComponentType && c.IsArray():
		return a.mirror(c.Component), true
	}
	return nil, false
}

// superclass returns the Class object for an id, which is 0 for none: no type has that, and so no owner.
func (a *activation) superclass(id *ssa.Value) *ssa.Value {
	switch {
	case !id.IsConst():
		return a.op(ssa.ClassOf, class.Reference, id)
	case id.Aux == 0:
		return a.f.Null()
	}
	return a.mirror(a.vm.Classes.ByID(object.TypeID(id.Aux)))
}
