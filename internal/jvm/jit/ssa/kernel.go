package ssa

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenure/tenure/internal/jvm/class"
)

// Mask is the kind, in a kernel, of a condition that holds in some lanes.
const Mask = class.Boolean

// WidestVector is the most bytes that a back end may take from one array at a time.
const WidestVector = 64

// A Kernel is what a VectorLoop does: a trip round a loop, with no branches, to be done in
// several lanes at once. The back end chooses how many, and keeps them in registers of its own.
//
// Its values are in no block. Beside constants and arithmetic, they are:
//
//	Param                            the VectorLoop's argument Aux, in every lane
//	Phi                              the number of the trip, from 0
//	LoadAt (address)                 consecutive elements, from Aux bytes past a Param
//	StoreAt (address, value, mask)   the mask is optional
//	Test (a, b)                      a mask; And and Or join masks, and Neg inverts one
//	Select (mask, x, y)
//	Guard (mask)                     stop, if it holds in any lane; no store comes before it
//
// The first argument is a number of trips. The back end may stop short of that, but only
// between trips. The VectorResult 0 says how many it did.
type Kernel struct {
	Values     []*Value // in order, without constants
	Reductions []Reduction
	// IntSize is the bytes of an int's lane. It is below 4 only if no result depends on the others.
	IntSize uintptr
	Down    bool // each trip's elements lie below the last one's
	// Faults says that an access may fault, after which the loop stops. It then has one
	// store, after every load, and no reduction; or it has no store, and may say that it did nothing.
	Faults bool
}

// A Reduction gathers a term from each trip, by one operation.
// It is an argument of the VectorLoop, and the VectorResult of the same number.
type Reduction struct {
	Op     Op
	Start  *Value // a Param
	Term   *Value
	Factor int64 // of a sum: each trip first multiplies it by this, as for a hash code
}

// Rounds reports whether it is a sum or product of floats, which must take the terms one by one.
func (r Reduction) Rounds() bool { return r.Start.IsFloat() && (r.Op == Add || r.Op == Mul) }

// WeighsLanes reports whether a result depends on which trip has which lane. Each step must then be whole, and go up.
func (k *Kernel) WeighsLanes() bool {
	return slices.ContainsFunc(k.Reductions, func(r Reduction) bool { return r.Factor != 1 || r.Rounds() })
}

// Identity returns the bits of the value that an operation of a reduction leaves any other alone with.
func Identity(op Op, kind class.Kind) int64 {
	most := int64(math.MaxInt64) >> (64 - 8*kind.Size())
	switch {
	case op == Add && kind.IsFloat():
		return ^most // -0, since 0 would change that
	case op == Mul && kind == class.Float:
		return int64(math.Float32bits(1))
	case op == Mul && kind == class.Double:
		return int64(math.Float64bits(1))
	case op == Mul:
		return 1
	case op == And:
		return -1
	case op != Min && op != Max:
		return 0
	case kind == class.Float:
		most = int64(math.Float32bits(float32(math.Inf(1))))
	case kind == class.Double:
		most = int64(math.Float64bits(math.Inf(1)))
	case op == Max:
		return ^most
	}
	if op == Max {
		return most | -1<<(8*kind.Size()-1)
	}
	return most
}

// Count returns how many of the kernel's values are of an operation.
func (k *Kernel) Count(op Op) (n int) {
	for _, v := range k.Values {
		if v.Op == op {
			n++
		}
	}
	return n
}

func (k *Kernel) String() string {
	var text strings.Builder
	for _, v := range k.Values {
		fmt.Fprintf(&text, "\n        | %s", v.describe())
	}
	for _, r := range k.Reductions {
		fmt.Fprintf(&text, "\n        | %s of %s from %s, times %d", r.Op, r.Term, r.Start, r.Factor)
	}
	return text.String()
}

// narrowest returns the fewest bytes in which the kernel's ints can be computed.
func (k *Kernel) narrowest() uintptr {
	for size := uintptr(1); size < 4 && len(k.Reductions) == 0; size *= 2 {
		if !slices.ContainsFunc(k.Values, func(v *Value) bool { return !v.survivesIn(size) }) {
			return size
		}
	}
	return 4
}

// survivesIn reports whether the low bytes of v follow from as many of its arguments'.
func (v *Value) survivesIn(size uintptr) bool {
	switch {
	case v.Op == Param || v.Op == Guard || v.Kind == Mask && v.Op != Test:
		return true
	case v.Op == LoadAt || v.Op == StoreAt:
		return v.Memory.Size() <= size
	case v.Kind != class.Int && v.Kind != Mask:
		return false
	}
	signed := func(x *Value) bool { return x.fitsIn(size, true) }
	switch v.Op {
	case Phi, Add, Sub, And, Or, Xor, Neg, Select:
		return true
	case Mul:
		return size == 2
	case Narrow:
		return v.Memory.Size() == size || v.Memory == class.Byte
	case Shl:
		return size == 2 && v.Args[1].IsConst()
	case Shr, Ushr:
		return size == 2 && v.Args[1].IsConst() && v.Args[0].fitsIn(size, v.Op == Shr)
	case Min, Max, Test:
		return signed(v.Args[0]) && signed(v.Args[1]) || v.Op == Test && v.Cond <= Ne && v.Args[0].fitsIn(size, false) && v.Args[1].fitsIn(size, false)
	}
	return false
}

// fitsIn reports whether an int is the extension of its low bytes, with their sign or without.
func (v *Value) fitsIn(size uintptr, signed bool) bool {
	switch limit := int64(1) << (8 * size); {
	case v.Kind != class.Int:
		return false
	case v.IsConst() && signed:
		return -limit/2 <= v.Aux && v.Aux < limit/2
	case v.IsConst():
		return 0 <= v.Aux && v.Aux < limit
	case v.Op == And:
		return v.Args[1].IsConst() && v.Args[1].Aux >= 0 && v.Args[1].fitsIn(size, signed)
	case v.Op == Min || v.Op == Max:
		return v.Args[0].fitsIn(size, signed) && v.Args[1].fitsIn(size, signed)
	case v.Op == LoadAt || v.Op == Narrow || v.Op == Param && v.Memory != 0:
		return v.Memory.Size() <= size && signed == (v.Memory != class.Char)
	}
	return false
}
