package backend

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/classfile"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
	"github.com/tenure/tenure/internal/jvm/vm"
)

// BitsOf returns a constant as a register holds it.
func BitsOf(k *ssa.Value) int64 {
	if k.Kind.IsWide() {
		return k.Aux
	}
	return int64(uint32(k.Aux))
}

// FixedOffset returns where in its object a load or store is, unless that depends on a variable.
func FixedOffset(v *ssa.Value) (int32, bool) {
	if v.Op == ssa.Load || v.Op == ssa.Store {
		return int32(v.Aux), true
	}
	index := v.Args[len(v.Args)-1]
	return int32(vm.ElementOffset(v.Memory, int(index.Aux))), index.IsConst()
}

// ConstantArraySize returns the bytes that a NewArray of a constant length takes.
func ConstantArraySize(v *ssa.Value) int32 {
	return int32(vm.ElementOffset(v.Class.Component.Kind, int(v.Args[0].Aux))+7) &^ 7
}

// MostRoutineBytes is the longest copy that a routine takes; past it, Go's is faster.
const MostRoutineBytes = 1 << 20

// IsImmediate is the part of [Processor.IsImmediate] that is the same for all.
func IsImmediate(v *ssa.Value, arg int) bool {
	isSmall := uint64(v.Args[arg].Aux) < 1<<24
	switch v.Op {
	case ssa.Materialize, ssa.Call, ssa.CallVirtual, ssa.NewMultiArray, ssa.KeepAlive, ssa.VectorLoop:
		return true
	case ssa.CheckBounds:
		return arg == 1 || !v.Args[1].IsConst()
	case ssa.LoadElement, ssa.StoreElement, ssa.NewArray:
		return arg == len(v.Args)-1 && isSmall
	}
	return false
}

// HasNoSubtypes reports whether an object is of a class only if it has that very type id.
func HasNoSubtypes(c *class.Class) bool {
	element := c.Element()
	return element.IsPrimitive() || element.Flags.Has(classfile.Final)
}

// A search for a string may take quadratic time. Its routine counts the characters that it compares in vain, and
// when its thread's poll is some tens of milliseconds overdue it leaves the whole search to the bytecode.
const CharactersPerTick, MostOverdueTicks = 16, 1 << 22
