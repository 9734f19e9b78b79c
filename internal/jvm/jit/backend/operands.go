package backend

import (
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
