package parse

import (
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// isPlain reports whether an accessor of Unsafe orders nothing.
func isPlain(m *class.Method) bool {
	return !slices.ContainsFunc([]string{"Volatile", "Release", "Opaque", "And"}, func(word string) bool { return strings.Contains(m.Name, word) })
}

// reach returns the memory that a raw access to a primitive may touch, or 0 if that may be any.
func (a *activation) reach(base *ssa.Value) ssa.Region {
	switch c := base.Type; {
	case base.IsConst():
		return ssa.OffHeap
	case c != nil && c.IsArray() && c.Component.IsPrimitive():
		return ssa.OffHeap | ssa.Elements(c.Component.Kind)
	case a.code.Method.Class.Loader.IsBoot() && a.isWithin("jdk/internal/misc/ScopedMemoryAccess"): // of buffers and segments
		return ssa.OffHeap | ssa.PrimitiveElements
	}
	return 0
}

// isWithin reports whether the method in hand is of a class, or is Unsafe's and called from there.
func (a *activation) isWithin(name string) bool {
	for a.outer != nil && a.code.Method.Class.Name == "jdk/internal/misc/Unsafe" {
		a = a.outer
	}
	return a.code.Method.Class.Name == name && a.code.Method.Class.Loader.IsBoot()
}

// fieldBehind returns the field that a raw load reads, if its object's class and its offset are known.
func fieldBehind(load *ssa.Value) *class.Field {
	base, offset := load.Args[0], load.Args[1]
	for c := base.Type; c != nil && offset.IsConst() && base.Type.Strength == object.Strong; c = c.Super {
		for i := range c.Fields {
			f := &c.Fields[i]
			if !f.IsStatic() && !f.Flags.Has(classfile.Volatile) && int64(f.Offset) == offset.Aux && f.Kind == load.Memory {
				return f
			}
		}
	}
	return nil
}

// wideCharacter returns the access, not yet added, to a character of a string that has two bytes for each.
func (a *activation) wideCharacter(op ssa.Op, kind class.Kind, array, index *ssa.Value, stored ...*ssa.Value) *ssa.Value {
	array = a.nonNull(array)
	index = a.inBounds(index, a.op(ssa.Ushr, class.Int, a.length(array), a.f.Int(1)))
	v := a.f.NewValue(op, kind, slices.Concat([]*ssa.Value{array}, stored, []*ssa.Value{index})...)
	v.Memory, v.Touches = class.Char, ssa.Elements(class.Byte)
	return v
}
