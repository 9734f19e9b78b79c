package arm64

import (
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/arm64/a64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// instruction adds one of one or two arguments. It works on lanes of some width, and its result has lanes of some size.
func (l *vectorLoop) instruction(op a64.Vector, size, width a64.Size, args ...*vector) *vector {
	if op == 0 {
		return l.Decline(size)
	}
	return l.Add(size, func(r a64.Reg, args []a64.Reg) { l.Lanes(op, width, r, args[0], append(args, 0)[1]) }, args...)
}

func (l *vectorLoop) onIntegers(op a64.Vector, args ...*vector) *vector {
	return l.instruction(op, args[0].Size, args[0].Size, args...)
}

// onFloats gives the assembler a float's size as it takes it: a quarter.
func (l *vectorLoop) onFloats(op a64.Vector, args ...*vector) *vector {
	return l.instruction(op, args[0].Size, args[0].Size/4, args...)
}

func (l *vectorLoop) onBits(op a64.Vector, args ...*vector) *vector {
	return l.instruction(op, args[0].Size, 1, args...)
}

func (l *vectorLoop) constant(size a64.Size, bits int64) *vector {
	return l.Lasting([2]int64{int64(size), bits}, func() *vector {
		v := l.Add(size, func(r a64.Reg, _ []a64.Reg) {
			l.MoveConst(t0, bits)
			l.Broadcast(size, r, t0)
		})
		v.OfInts = bits == int64(int32(bits))
		return v
	})
}

func (l *vectorLoop) table(size a64.Size, element func(lane int) int64) *vector {
	return l.Add(size, func(r a64.Reg, _ []a64.Reg) {
		for lane := range l.Count {
			l.MoveConst(t0, element(lane))
			l.Insert(size, r, lane, t0)
		}
	})
}

func (l *vectorLoop) repeated(size a64.Size, param *ssa.Value) *vector {
	return l.Add(size, func(r a64.Reg, _ []a64.Reg) {
		l.Load(8, t0, l.outgoing(param.Aux))
		l.Broadcast(size, r, t0)
	})
}

// resize extends each lane by its sign, or cuts it short.
func (l *vectorLoop) resize(x *vector, size a64.Size) *vector {
	switch {
	case size == x.Size:
		return x
	case size < x.Size:
		return l.resize(l.instruction(a64.NarrowLanes, x.Size/2, x.Size/2, x), size)
	}
	wider := l.Add(2*x.Size, func(r a64.Reg, args []a64.Reg) { l.Widen(true, false, x.Size, r, args[0]) }, x)
	wider.OfInts = true
	return l.resize(wider, size)
}

var (
	bitLanes     = map[ssa.Op]a64.Vector{ssa.And: a64.AndLanes, ssa.Or: a64.OrLanes, ssa.Xor: a64.XorLanes}
	integerLanes = map[ssa.Op]a64.Vector{
		ssa.Add: a64.AddLanes, ssa.Sub: a64.SubLanes, ssa.Mul: a64.MultiplyLanes, ssa.Min: a64.MinLanes, ssa.Max: a64.MaxLanes,
		ssa.Neg: a64.NegateLanes, ssa.Abs: a64.AbsLanes,
	}
	floatLanes = map[ssa.Op]a64.Vector{
		ssa.Add: a64.AddFloats, ssa.Sub: a64.SubFloats, ssa.Mul: a64.MultiplyFloats, ssa.Div: a64.DivideFloats, ssa.Min: a64.MinFloats, ssa.Max: a64.MaxFloats,
		ssa.Neg: a64.NegateFloats, ssa.Abs: a64.AbsFloats, ssa.Sqrt: a64.RootFloats,
		ssa.Rint: a64.NearestFloats, ssa.Floor: a64.FloorFloats, ssa.Ceil: a64.CeilingFloats,
	}
)

func (l *vectorLoop) arithmetic(op ssa.Op, kind class.Kind, x, y *vector) *vector {
	switch long := x.Size == 8; {
	case kind.IsFloat():
		return l.onFloats(floatLanes[op], x, y)
	case bitLanes[op] != 0:
		return l.onBits(bitLanes[op], x, y)
	case long && (op == ssa.Min || op == ssa.Max):
		return l.choose(l.test([...]ssa.Cond{ssa.Lt, ssa.Gt}[op-ssa.Min], false, x, y), x, y)
	case long && op == ssa.Mul && x.OfInts && y.OfInts:
		return l.instruction(a64.MultiplyWide, 8, 4, l.resize(x, 4), l.resize(y, 4))
	case long && op == ssa.Mul:
		return l.Decline(8)
	}
	return l.onIntegers(integerLanes[op], x, y)
}

func (l *vectorLoop) ofOne(v *ssa.Value, x *vector) *vector {
	switch {
	case v.Op == ssa.Convert:
		return l.convertLanes(v.Args[0].Kind, v.Kind, x)
	case v.IsFloat():
		return l.onFloats(floatLanes[v.Op], x)
	case v.Op == ssa.ReverseBytes:
		return l.onBits(map[a64.Size]a64.Vector{4: a64.ReverseFours, 8: a64.ReverseEights}[x.Size], x)
	case v.Op == ssa.LeadingZeros && x.Size == 4:
		return l.onIntegers(a64.LeadingZerosOfLanes, x)
	case v.Op == ssa.PopCount:
		counts := l.instruction(a64.CountBits, 1, 1, x)
		for counts.Size < x.Size {
			counts = l.instruction(a64.AddPairs, 2*counts.Size, counts.Size, counts)
		}
		return l.resize(counts, 4)
	case integerLanes[v.Op] != 0:
		return l.onIntegers(integerLanes[v.Op], x)
	}
	return l.Decline(l.SizeOf(v.Kind))
}

func (l *vectorLoop) convertLanes(from, to class.Kind, x *vector) *vector {
	switch {
	case !from.IsFloat() && !to.IsFloat():
		return l.resize(x, to.Size())
	case from == class.Long && to == class.Float: // by way of a double, it would be rounded twice
		return l.Decline(4)
	case !from.IsFloat():
		return l.onFloats(a64.FromIntegers, l.resize(x, to.Size()))
	case to == class.Float:
		return l.instruction(a64.ToSingles, 4, 1, x)
	case from == class.Float && to != class.Int:
		if x = l.instruction(a64.ToDoubles, 8, 1, x); to == class.Double {
			return x
		}
	}
	if x = l.onFloats(a64.ToIntegers, x); x.Size > to.Size() {
		return l.instruction(a64.SaturateLanes, 4, 4, x)
	}
	return x
}

// onto adds an instruction whose register is also a source, and starts as the first argument.
func (l *vectorLoop) onto(op a64.Vector, width a64.Size, first, x, y *vector) *vector {
	return l.Add(x.Size, func(r a64.Reg, args []a64.Reg) {
		l.copyVector(r, args[0])
		l.Lanes(op, width, r, args[1], args[2])
	}, first, x, y)
}

func (l *vectorLoop) addProduct(x, y, addend *vector) *vector {
	return l.onto(a64.AddProducts, x.Size/4, addend, x, y)
}

func (l *vectorLoop) choose(mask, x, y *vector) *vector {
	return l.onto(a64.ChooseLanes, 1, l.resize(mask, x.Size), x, y)
}

func (l *vectorLoop) shift(op ssa.Op, x *vector, by int64) *vector {
	if op != ssa.Shl {
		by = -by
	}
	return l.shiftLeft(op, x, l.constant(x.Size, by))
}

func (l *vectorLoop) shiftEach(op ssa.Op, x, by *vector) *vector {
	if op != ssa.Shl {
		by = l.onIntegers(a64.NegateLanes, by)
	}
	return l.shiftLeft(op, x, by)
}

// shiftLeft goes to the right by a negative distance.
func (l *vectorLoop) shiftLeft(op ssa.Op, x, by *vector) *vector {
	if op == ssa.Shr {
		return l.onIntegers(a64.ShiftSignedLanes, x, by)
	}
	return l.onIntegers(a64.ShiftLanes, x, by)
}

func (l *vectorLoop) test(cond ssa.Cond, float bool, x, y *vector) *vector {
	if cond == ssa.Lt || cond == ssa.Le {
		x, y = y, x
	}
	switch strictly := cond == ssa.Lt || cond == ssa.Gt; {
	case cond == ssa.Eq:
		return l.onIntegers(a64.EqualLanes, x, y)
	case cond == ssa.Ne:
		return l.logic(ssa.Neg, l.onIntegers(a64.EqualLanes, x, y))
	case float && strictly:
		return l.onFloats(a64.GreaterFloats, x, y)
	case float:
		return l.onFloats(a64.AtLeastFloats, x, y)
	case strictly:
		return l.onIntegers(a64.GreaterLanes, x, y)
	}
	return l.onIntegers(a64.AtLeastLanes, x, y)
}

func (l *vectorLoop) logic(op ssa.Op, masks ...*vector) *vector {
	if op == ssa.Neg {
		return l.onBits(a64.NotLanes, masks[0])
	}
	return l.onBits(bitLanes[op], masks[0], l.resize(masks[1], masks[0].Size))
}
