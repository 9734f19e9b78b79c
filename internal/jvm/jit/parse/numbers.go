package parse

import (
	"hash/crc32"
	"unsafe"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/intrinsic"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// operations are the intrinsics that are one operation on their arguments.
var operations = map[intrinsic.ID]ssa.Op{
	intrinsic.Min: ssa.Min, intrinsic.Max: ssa.Max, intrinsic.Abs: ssa.Abs, intrinsic.MultiplyHigh: ssa.MulHigh,
	intrinsic.SameBits: ssa.Bits, intrinsic.BitCount: ssa.PopCount, intrinsic.ReverseBytes: ssa.ReverseBytes,
	intrinsic.LeadingZeros: ssa.LeadingZeros, intrinsic.TrailingZeros: ssa.TrailingZeros, intrinsic.MultiplyAdd: ssa.MulAdd,
	intrinsic.Floor: ssa.Floor, intrinsic.Ceil: ssa.Ceil, intrinsic.Rint: ssa.Rint,
}

// number parses an intrinsic of arithmetic.
func (a *activation) number(id intrinsic.ID, result class.Kind, args []*ssa.Value) (*ssa.Value, bool) {
	switch id {
	case intrinsic.MultiplyExact:
		if args[1].Kind == class.Long {
			low := a.op(ssa.Mul, result, args...)
			a.guard(ssa.Eq, a.op(ssa.MulHigh, result, args...), a.op(ssa.Shr, result, low, a.f.Int(63)))
			return low, true
		}
	case intrinsic.CRC32Byte:
		not := func(x *ssa.Value) *ssa.Value { return a.op(ssa.Xor, result, x, a.f.Int(-1)) }
		sum := not(args[0])
		index := a.op(ssa.And, result, a.op(ssa.Xor, result, sum, args[1]), a.f.Int(0xff))
		entry := a.readFixed(uintptr(unsafe.Pointer(crc32.IEEETable)), result, a.longs(ssa.Shl, index, 2))
		return not(a.op(ssa.Xor, result, entry, a.op(ssa.Ushr, result, sum, a.f.Int(8)))), true
	default:
		if op, ok := operations[id]; ok && a.f.Has(op, args[0].Kind) {
			return a.op(op, result, args...), true
		}
	}
	return nil, false
}
