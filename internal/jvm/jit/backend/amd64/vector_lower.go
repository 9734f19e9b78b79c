package amd64

import (
	"encoding/binary"
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/backend/lanes"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

func (l *vectorLoop) shape(size x64.Size) x64.Shape {
	return x64.Shape{Bytes: min(max(size*x64.Size(l.Count), 16), l.bytes), AVX512: l.avx512}
}

// instruction adds one of one or two arguments and any constant, in the shape of lanes of some width.
func (l *vectorLoop) instruction(i x64.Packed, size, width x64.Size, args []*vector, constant ...byte) *vector {
	if i == (x64.Packed{}) {
		return l.Decline(size)
	}
	return l.Add(size, func(r x64.Reg, args []x64.Reg) {
		first := x64.X0
		if len(args) == 2 {
			first = args[0]
		}
		l.Packed(i, l.shape(width), r, first, x64.R(args[len(args)-1]))
		l.Bytes(constant...)
	}, args...)
}

func (l *vectorLoop) binary(f x64.Family, x, y *vector) *vector {
	return l.instruction(f.Of(x.Size), x.Size, x.Size, []*vector{x, y})
}

// data leaves in AX the address of some elements.
func (l *vectorLoop) data(size x64.Size, count int, element func(int) int64) x64.Operand {
	l.Address(ax, l.Rarely(func() {
		for i := range count {
			l.Bytes(binary.LittleEndian.AppendUint64(nil, uint64(element(i)))[:size]...)
		}
	}))
	return x64.At(ax, 0)
}

func (l *vectorLoop) constant(size x64.Size, bits int64) *vector {
	return l.Lasting([2]int64{int64(size), bits}, func() *vector {
		v := l.Add(size, func(r x64.Reg, _ []x64.Reg) {
			l.Packed(l.shape(size).Repeat(size), l.shape(size), r, x64.X0, l.data(size, 1, func(int) int64 { return bits }))
		})
		v.OfInts = fits32(bits)
		return v
	})
}

// table returns a vector with a constant for each lane.
func (l *vectorLoop) table(size x64.Size, element func(lane int) int64) *vector {
	return l.Add(size, func(r x64.Reg, _ []x64.Reg) {
		l.Packed(l.shape(size).Load(size), l.shape(size), r, x64.X0, l.data(size, l.Count, element))
	})
}

// repeated returns a vector with an argument in each lane.
func (l *vectorLoop) repeated(size x64.Size, param *ssa.Value) *vector {
	return l.Add(size, func(r x64.Reg, _ []x64.Reg) {
		l.Packed(l.shape(size).Repeat(size), l.shape(size), r, x64.X0, l.outgoing(param.Aux))
	})
}

func (l *vectorLoop) loadLanes(v *ssa.Value) *vector {
	l.usePointer(v)
	size := l.SizeOf(v.Kind)
	return l.Add(size, func(r x64.Reg, _ []x64.Reg) {
		s := l.shape(size)
		s.Mask, s.Zeroing = l.within(0), true
		if stored := v.Memory.Size(); stored < size {
			l.touch(v, x64.Extend(stored, size, v.Memory != class.Char), s, r, x64.X0)
		} else {
			l.touch(v, s.Load(size), s, r, x64.X0)
		}
	})
}

func (l *vectorLoop) storeLanes(v *ssa.Value) {
	l.usePointer(v)
	size, args := v.Memory.Size(), []*vector{l.Operand(v.Args[1])}
	if len(v.Args) == 3 {
		args = append(args, l.Operand(v.Args[2]))
	}
	if !l.avx512 {
		for i, arg := range args {
			args[i] = l.resize(arg, size)
		}
		l.Declined = l.Declined || len(args) == 2 && size < 4
	}
	from := args[0].Size
	l.Add(0, func(_ x64.Reg, regs []x64.Reg) {
		s, first := l.shape(from), x64.X0
		i := s.Store(size)
		switch bytes := size * x64.Size(l.Count); {
		case l.avx512:
			if s.Mask = l.within(append(regs, 0)[1]); size < from {
				i = x64.Truncate(from, size)
			}
		case len(regs) == 2:
			i, first = x64.StoreSomeLanes.Of(size), regs[1]
		case bytes == 4:
			i = x64.Store4
		case bytes == 8:
			i = x64.Store8
		}
		l.touch(v, i, s, regs[0], first)
	}, args...)
}

// resize extends each lane by its sign, or cuts it short.
func (l *vectorLoop) resize(x *vector, size x64.Size) *vector {
	switch {
	case size == x.Size:
		return x
	case size > x.Size:
		v := l.instruction(x64.Extend(x.Size, size, true), size, size, []*vector{x})
		v.OfInts = true
		return v
	case l.avx512:
		return l.Add(size, func(r x64.Reg, args []x64.Reg) {
			l.Packed(x64.Truncate(x.Size, size), l.shape(x.Size), args[0], x64.X0, x64.R(r))
		}, x)
	}
	// Each half gathers its bytes at its start, and then the two are joined.
	half, wanted := 16*size/x.Size, int64(0)
	for i := range half {
		wanted |= int64(i/size*x.Size+i%size) << (8 * i)
	}
	gathered := l.instruction(x64.ShuffleBytes, size, x.Size, []*vector{x, l.constant(8, wanted)})
	if l.shape(x.Size).Bytes == 16 {
		return gathered
	}
	return l.Add(size, func(r x64.Reg, args []x64.Reg) {
		l.Packed(x64.ExtractSixteen, l.shape(x.Size), args[0], x64.X0, x64.R(r))
		l.Const8(1)
		l.Packed(x64.Interleave.Of(half), l.shape(size), r, args[0], x64.R(r))
	}, gathered)
}

var (
	integerLanes = map[ssa.Op]x64.Family{
		ssa.Add: x64.AddLanes, ssa.Sub: x64.SubLanes, ssa.And: x64.AndLanes, ssa.Or: x64.OrLanes, ssa.Xor: x64.XorLanes, ssa.Min: x64.MinLanes, ssa.Max: x64.MaxLanes,
	}
	floatLanes = map[ssa.Op]x64.Family{
		ssa.Add: x64.AddFloats, ssa.Sub: x64.SubFloats, ssa.Mul: x64.MultiplyFloats, ssa.Div: x64.DivideFloats, ssa.Min: x64.MinFloats, ssa.Max: x64.MaxFloats,
	}
)

func (l *vectorLoop) arithmetic(op ssa.Op, kind class.Kind, x, y *vector) *vector {
	extreme := op == ssa.Min || op == ssa.Max
	switch {
	case kind.IsFloat() && extreme:
		// Of two zeros, or with NaN, the processor takes the second. Both orders together give the right sign.
		const unordered = 3
		signs := [...]x64.Family{x64.OrLanes, x64.AndLanes}[op-ssa.Min]
		ordinary := l.binary(signs, l.binary(floatLanes[op], x, y), l.binary(floatLanes[op], y, x))
		return l.choose(l.compare(x64.CompareFloats, x, y, unordered), l.binary(x64.AddFloats, x, y), ordinary)
	case kind.IsFloat():
		return l.binary(floatLanes[op], x, y)
	case op == ssa.Mul:
		return l.multiply(x, y)
	case extreme && x.Size == 8 && !l.avx512:
		return l.choose(l.test([...]ssa.Cond{ssa.Lt, ssa.Gt}[op-ssa.Min], false, x, y), x, y)
	}
	return l.binary(integerLanes[op], x, y)
}

func (l *vectorLoop) addProduct(x, y, addend *vector) *vector {
	return l.Add(x.Size, func(r x64.Reg, args []x64.Reg) {
		s := l.shape(x.Size)
		l.Packed(s.Load(4), s, r, x64.X0, x64.R(args[2]))
		l.Packed(x64.AddProducts.Of(x.Size), s, r, args[0], x64.R(args[1]))
	}, x, y, addend)
}

func (l *vectorLoop) multiply(x, y *vector) *vector {
	halves := func(i x64.Packed, a, b *vector) *vector { return l.instruction(i, 8, 8, []*vector{a, b}) }
	switch {
	case x.Size == 8 && x.OfInts && y.OfInts:
		return halves(x64.MultiplySignedHalves, x, y)
	case x.Size < 8 || l.avx512:
		return l.binary(x64.MultiplyLanes, x, y)
	}
	crossed := l.binary(x64.AddLanes, halves(x64.MultiplyHalves, l.shift(ssa.Ushr, x, 32), y), halves(x64.MultiplyHalves, x, l.shift(ssa.Ushr, y, 32)))
	return l.binary(x64.AddLanes, l.shift(ssa.Shl, crossed, 32), halves(x64.MultiplyHalves, x, y))
}

func (l *vectorLoop) shift(op ssa.Op, x *vector, by int64) *vector {
	if op == ssa.Shr && x.Size == 8 && !l.avx512 {
		return l.spreadSign(l.shift(ssa.Ushr, x, by), l.constant(8, int64(uint64(1)<<63>>by)))
	}
	return l.Add(x.Size, func(r x64.Reg, args []x64.Reg) {
		l.ShiftLanes([...]x64.Group{x64.ShiftLeft, x64.ShiftRightSigned, x64.ShiftRight}[op-ssa.Shl], x.Size, l.shape(x.Size), r, args[0], by)
	}, x)
}

func (l *vectorLoop) shiftEach(op ssa.Op, x, by *vector) *vector {
	if op == ssa.Shr && x.Size == 8 && !l.avx512 {
		return l.spreadSign(l.shiftEach(ssa.Ushr, x, by), l.shiftEach(ssa.Ushr, l.constant(8, math.MinInt64), by))
	}
	return l.binary([...]x64.Family{x64.ShiftLanesLeft, x64.ShiftLanesRightSigned, x64.ShiftLanesRight}[op-ssa.Shl], x, by)
}

// spreadSign copies one bit of each lane to all those above it, which are 0.
func (l *vectorLoop) spreadSign(x, bit *vector) *vector {
	return l.binary(x64.SubLanes, l.binary(x64.XorLanes, x, bit), bit)
}

func (l *vectorLoop) unary(v *ssa.Value, x *vector) *vector {
	size, sign := x.Size, int64(-1)<<(8*x.Size-1)
	one := func(i x64.Packed, constant ...byte) *vector {
		return l.instruction(i, size, size, []*vector{x}, constant...)
	}
	switch v.Op {
	case ssa.Convert:
		return l.convertLanes(v.Args[0].Kind, v.Kind, x)
	case ssa.Neg:
		if v.IsFloat() {
			return l.binary(x64.XorLanes, x, l.constant(size, sign))
		}
		return l.binary(x64.SubLanes, l.constant(size, 0), x)
	case ssa.Abs:
		if v.IsFloat() {
			return l.binary(x64.AndLanes, x, l.constant(size, ^sign))
		}
		return l.arithmetic(ssa.Max, v.Kind, x, l.binary(x64.SubLanes, l.constant(size, 0), x))
	case ssa.Sqrt:
		return one(x64.RootFloats.Of(size))
	case ssa.Rint, ssa.Floor, ssa.Ceil:
		const quietly = 8
		return one(x64.RoundDoubles, quietly+byte(v.Op-ssa.Rint))
	case ssa.ReverseBytes:
		order := l.Lasting([2]int64{lanes.OwnKey, int64(size)}, func() *vector {
			return l.table(size, func(lane int) int64 {
				return (0x0001020304050607 + int64(lane)*int64(size)%16*0x0101010101010101) >> (64 - 8*size)
			})
		})
		return l.instruction(x64.ShuffleBytes, size, size, []*vector{x, order})
	case ssa.PopCount, ssa.LeadingZeros:
		if l.avx512 {
			return l.resize(one([...]x64.Family{x64.CountOnes, x64.CountZerosLeft}[v.Op-ssa.PopCount].Of(size)), 4)
		}
	}
	return l.Decline(l.SizeOf(v.Kind))
}

var conversions = map[[2]class.Kind]x64.Packed{
	{class.Int, class.Float}: x64.IntsToFloats, {class.Int, class.Double}: x64.IntsToDoubles,
	{class.Long, class.Float}: x64.LongsToFloats, {class.Long, class.Double}: x64.LongsToDoubles,
	{class.Float, class.Int}: x64.FloatsToInts, {class.Float, class.Long}: x64.FloatsToLongs,
	{class.Double, class.Int}: x64.DoublesToInts, {class.Double, class.Long}: x64.DoublesToLongs,
	{class.Float, class.Double}: x64.FloatsToDoubles, {class.Double, class.Float}: x64.DoublesToFloats,
}

func (l *vectorLoop) convertLanes(from, to class.Kind, x *vector) *vector {
	size := to.Size()
	switch {
	case !from.IsFloat() && !to.IsFloat():
		return l.resize(x, size)
	case !l.avx512 && (from == class.Long || to == class.Long):
		return l.Decline(size)
	}
	v := l.instruction(conversions[[2]class.Kind{from, to}], size, max(size, x.Size), []*vector{x})
	if to.IsFloat() {
		return v
	}
	// The processor gives the least integer for NaN and for large values.
	end := math.Ldexp(1, 8*int(size)-1)
	bits := int64(math.Float64bits(end))
	if from == class.Float {
		bits = int64(math.Float32bits(float32(end)))
	}
	v = l.choose(l.test(ssa.Le, true, l.constant(x.Size, bits), x), l.constant(size, math.MaxInt64>>(64-8*size)), v)
	return l.choose(l.test(ssa.Le, true, x, x), v, l.constant(size, 0))
}

// compare returns a mask, from an instruction that takes a predicate.
func (l *vectorLoop) compare(f x64.Family, x, y *vector, predicate byte) *vector {
	v := l.instruction(f.Of(x.Size), x.Size, x.Size, []*vector{x, y}, predicate)
	v.InMask = l.avx512
	return v
}

func (l *vectorLoop) test(cond ssa.Cond, float bool, x, y *vector) *vector {
	switch predicate := [...]byte{ssa.Eq: 0, ssa.Lt: 1, ssa.Le: 2, ssa.Ne: 4, ssa.Ge: 5, ssa.Gt: 6}[cond]; {
	case float:
		return l.compare(x64.CompareFloats, x, y, predicate)
	case l.avx512:
		return l.compare(x64.CompareLanes, x, y, predicate)
	case cond == ssa.Eq:
		return l.binary(x64.EqualLanes, x, y)
	case cond == ssa.Gt:
		return l.binary(x64.GreaterLanes, x, y)
	case cond == ssa.Lt:
		return l.binary(x64.GreaterLanes, y, x)
	}
	return l.logic(ssa.Neg, l.test(cond.Not(), false, x, y))
}

// logic joins two masks, or inverts one.
func (l *vectorLoop) logic(op ssa.Op, masks ...*vector) *vector {
	x := masks[0]
	switch {
	case !l.avx512 && op == ssa.Neg:
		return l.binary(x64.XorLanes, x, l.constant(x.Size, -1))
	case !l.avx512:
		return l.binary(integerLanes[op], x, l.resize(masks[1], x.Size))
	}
	v := l.Add(x.Size, func(r x64.Reg, args []x64.Reg) {
		if op == ssa.Neg {
			l.Packed(x64.NotMask, x64.Shape{}, r, x64.X0, x64.R(args[0]))
		} else {
			l.Packed([...]x64.Packed{x64.AndMasks, x64.OrMasks}[op-ssa.And], x64.Shape{Bytes: 32}, r, args[0], x64.R(args[1]))
		}
	}, masks...)
	v.InMask = true
	return v
}

func (l *vectorLoop) choose(mask, x, y *vector) *vector {
	if !l.avx512 {
		mask = l.resize(mask, x.Size)
	}
	return l.Add(x.Size, func(r x64.Reg, args []x64.Reg) {
		if s := l.shape(x.Size); l.avx512 {
			s.Mask = args[0]
			l.Packed(x64.BlendLanes.Of(x.Size), s, r, args[2], x64.R(args[1]))
		} else {
			l.Packed(x64.BlendBytes, s, r, args[2], x64.R(args[1]))
			l.Bytes(byte(args[0]&15) << 4)
		}
	}, mask, x, y)
}
