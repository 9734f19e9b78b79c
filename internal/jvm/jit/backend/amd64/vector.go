package amd64

import (
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/jvm/jit/backend/amd64/x64"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// A VectorLoop has every register to itself. Its kernel is lowered to instructions on
// vectors that have no register yet; it is declined if it needs an instruction that the
// processor lacks, or more registers than there are. Nothing is ever spilled.
//
// Its arguments and results lie where a callee's frame would be.
//
//	CX  the trips to do     BX  those done, negated if the kernel goes down
//	DX  the last start of a whole step, or the lanes of a partial one
//
// With AVX-512, a first partial step under a mask aligns one array, and a last one finishes.

const (
	partialMask, spareMask = 7, 6
	mostRepeated           = 48 // instructions in the four repeats of a body
)

var pointerRegisters = [...]x64.Reg{si, di, x64.R8, x64.R9, x64.R10, x64.R11, x64.R12}

// A vector is an instruction, and its result unless its size is 0.
type vector struct {
	size    x64.Size // of a lane
	inMask  bool     // it is in a mask register
	lasts   bool     // throughout the loop
	ofInts  bool     // its lanes are longs that were ints
	args    []*vector
	emit    func(r x64.Reg, args []x64.Reg)
	lastUse *vector
	reg     x64.Reg
}

// A vectorLoop is a kernel, lowered.
type vectorLoop struct {
	*emitter
	kernel *ssa.Kernel
	avx512 bool
	bytes  x64.Size // of the widest vector
	count  int      // of lanes

	before, body, after []*vector
	list                *[]*vector // the one being added to
	vectors             map[*ssa.Value]*vector
	constants           map[[2]int64]*vector
	pointers            []*ssa.Value
	trip, firstTrips    *vector // the number of each lane's trip, and that at the start
	declined            bool

	// The step being emitted.
	repeat          int
	partial         bool
	stopped, report x64.Label
}

// Vectorizes implements [backend.Processor].
func (p Processor) Vectorizes(k *ssa.Kernel) bool { return p.Level == x64.V3 && !p.lower(k).declined }

func (p Processor) lower(k *ssa.Kernel) *vectorLoop {
	l := &vectorLoop{kernel: k, avx512: p.AVX512, vectors: map[*ssa.Value]*vector{}, constants: map[[2]int64]*vector{}}
	widest := k.IntSize
	for _, v := range k.Values {
		for _, x := range append([]*ssa.Value{v}, v.Args...) {
			if x.Kind.IsWide() && (x.Op != ssa.Param || x != v && (v.Op != ssa.LoadAt && v.Op != ssa.StoreAt || x != v.Args[0])) {
				widest = 8
			}
		}
	}
	if slices.ContainsFunc(k.Reductions, func(r ssa.Reduction) bool { return r.Start.Kind.IsWide() }) {
		widest = 8
	}
	l.bytes = p.widestVector()
	l.count, l.list = int(l.bytes/widest), &l.body
	for _, v := range k.Values {
		if v.Op != ssa.Param {
			l.vectors[v] = l.lower(v)
		}
	}
	for _, r := range k.Reductions {
		l.reduce(r)
	}
	if l.trip != nil {
		l.keep(l.trip, l.binary(x64.AddLanes, l.trip, l.constant(l.trip.size, int64(l.count))))
	}
	l.assignRegisters()
	return l
}

func (l *vectorLoop) assignRegisters() {
	all := slices.Concat(l.before, l.body, l.after)
	for _, v := range all {
		for _, arg := range v.args {
			arg.lastUse = v
		}
	}
	var busy [x64.X31 + 1]bool
	for _, v := range all {
		first, last := x64.X0, x64.X15
		if v.inMask {
			first, last = 1, spareMask-1
		} else if l.avx512 {
			last = x64.X31
		}
		if v.size != 0 { // never that of an argument, so that a result can be built in steps
			free := slices.Index(busy[first:last+1], false)
			if l.declined = l.declined || free < 0; l.declined {
				return
			}
			v.reg = first + x64.Reg(free)
			busy[v.reg] = v.lasts || v.lastUse != nil
		}
		for _, arg := range v.args {
			busy[arg.reg] = busy[arg.reg] && (arg.lasts || arg.lastUse != v)
		}
	}
}

func (e *emitter) outgoing(word int64) x64.Operand {
	return x64.At(frame, e.FrameBytes()+8*int32(word))
}

func (e *emitter) vectorLoop(v *ssa.Value, args []x64.Reg) {
	for i, arg := range v.Args {
		e.copyTo(e.outgoing(int64(i)), arg, e.PlaceOf(arg, args[i]))
	}
	l := e.target.lower(v.Kernel)
	l.emitter, l.stopped, l.report = e, e.NewLabel(), e.NewLabel()
	for i, p := range l.pointers {
		e.Op(x64.Load, 8, pointerRegisters[i], e.outgoing(p.Aux))
	}
	e.Op(x64.Load, 4, cx, e.outgoing(0))
	e.MoveConst(bx, 0)
	l.run(l.before)
	l.steps()
	e.Place(l.stopped)
	l.run(l.after)
	if e.Place(l.report); l.kernel.Down {
		e.Unary(x64.Negate, 8, x64.R(bx))
	}
	e.Op(x64.Store, 8, bx, e.outgoing(0))
	e.ZeroUpper()
}

func (l *vectorLoop) run(vectors []*vector) {
	for _, v := range vectors {
		args := make([]x64.Reg, len(v.args))
		for i, arg := range v.args {
			args[i] = arg.reg
		}
		v.emit(v.reg, args)
	}
}

func (l *vectorLoop) steps() {
	k, whole, partial := l.kernel, l.NewLabel(), l.NewLabel()
	masks := l.avx512 && !k.Down && !slices.ContainsFunc(k.Reductions, func(r ssa.Reduction) bool { return r.Factor != 1 })
	if masks {
		l.align(whole, partial)
	}
	l.Place(whole)
	// Where the loop may stop, BX must be right at each step.
	if 4*len(l.body) <= mostRepeated && !k.Faults && k.Count(ssa.Guard) == 0 {
		l.wholeSteps(4)
	}
	if l.wholeSteps(1); !masks {
		return
	}
	l.Move(4, dx, cx)
	l.Arith(x64.Sub, 4, dx, x64.R(bx))
	l.JumpIf(x64.Equal, l.stopped)
	l.Place(partial)
	l.FirstBits(partialMask, dx)
	l.partial = true
	l.run(l.body)
	l.partial = false
	l.Arith(x64.Add, 4, bx, x64.R(dx))
	if t := l.trip; t != nil {
		l.Op(x64.Store, 8, bx, l.outgoing(0))
		l.Packed(l.shape(t.size).Repeat(t.size), l.shape(t.size), t.reg, x64.X0, l.outgoing(0))
		l.Packed(x64.AddLanes.Of(t.size), l.shape(t.size), t.reg, t.reg, x64.R(l.firstTrips.reg))
	}
	l.Arith(x64.Cmp, 4, bx, x64.R(cx))
	l.JumpIf(x64.Below, whole)
}

// align goes to partial with the trips that come before the first store, or else load, is aligned; if the loop is long.
func (l *vectorLoop) align(whole, partial x64.Label) {
	var access *ssa.Value
	for _, v := range slices.Backward(l.kernel.Values) {
		if v.Op == ssa.StoreAt || v.Op == ssa.LoadAt && (access == nil || access.Op == ssa.LoadAt) {
			access = v
		}
	}
	if access == nil {
		return
	}
	size := access.Memory.Size()
	l.ArithConst(x64.Cmp, 4, x64.R(cx), 8*int32(l.count))
	l.JumpIf(x64.Below, whole)
	l.Op(x64.Lea, 4, dx, l.address(access))
	l.Unary(x64.Negate, 4, x64.R(dx))
	l.Shift(x64.ShiftRight, 4, dx, bits.TrailingZeros(uint(size)))
	l.ArithConst(x64.And, 4, x64.R(dx), int32(l.count)-1)
	l.JumpIf(x64.NotEqual, partial)
}

// wholeSteps repeats the body in a loop, for as long as there are trips enough.
func (l *vectorLoop) wholeSteps(repeats int) {
	step, goesOn, done := int32(repeats*l.count), x64.LessEqual, l.NewLabel()
	if l.Op(x64.Lea, 8, dx, x64.At(cx, -step)); l.kernel.Down {
		l.Unary(x64.Negate, 8, x64.R(dx))
		step, goesOn = -step, x64.GreaterEqual
	}
	l.Arith(x64.Cmp, 8, bx, x64.R(dx))
	l.JumpIf(goesOn.Not(), done)
	l.AlignLoop()
	again := l.Here()
	for l.repeat = 0; l.repeat < repeats; l.repeat++ {
		l.run(l.body)
	}
	l.repeat = 0
	l.ArithConst(x64.Add, 8, x64.R(bx), step)
	l.Arith(x64.Cmp, 8, bx, x64.R(dx))
	l.JumpIf(goesOn, again)
	l.Place(done)
}

// usePointer gives the address of an access a register.
func (l *vectorLoop) usePointer(access *ssa.Value) {
	if !slices.Contains(l.pointers, access.Args[0]) {
		l.pointers = append(l.pointers, access.Args[0])
		l.declined = l.declined || len(l.pointers) > len(pointerRegisters)
	}
}

// address returns the lowest element of an access, in the step being emitted.
func (l *vectorLoop) address(access *ssa.Value) x64.Operand {
	first := l.repeat * l.count
	if l.kernel.Down {
		first = -first - (l.count - 1)
	}
	size := access.Memory.Size()
	return x64.Indexed(pointerRegisters[slices.Index(l.pointers, access.Args[0])], bx, size, int32(access.Aux)+int32(first*int(size)))
}

// touch emits an instruction that makes an access. After a fault the vectors are lost, and with them any reduction.
func (l *vectorLoop) touch(access *ssa.Value, i x64.Packed, s x64.Shape, r, first x64.Reg) {
	if l.kernel.Faults {
		l.MayFault(l.Rarely(func() {
			if len(l.kernel.Reductions) > 0 {
				l.MoveConst(bx, 0)
			}
			l.Jump(l.report)
		}))
	}
	l.Packed(i, s, r, first, l.address(access))
}

// stopIf leaves the loop before this step, if a mask has a lane. If that has no effects, it counts the lanes before that one too.
func (l *vectorLoop) stopIf(mask *vector) {
	l.add(0, func(_ x64.Reg, args []x64.Reg) {
		bitsPerLane := 1
		if l.avx512 {
			l.Packed(x64.FromMask, x64.Shape{}, ax, x64.X0, x64.R(l.within(args[0])))
		} else {
			l.Packed(x64.Signs, l.shape(mask.size), ax, x64.X0, x64.R(args[0]))
			bitsPerLane = int(mask.size)
		}
		if used := l.count * bitsPerLane; used < 32 {
			l.ArithConst(x64.And, 4, x64.R(ax), 1<<used-1)
		} else {
			l.Op(x64.Test, x64.Size(used/8), ax, x64.R(ax))
		}
		if k := l.kernel; k.Down || len(k.Reductions) > 0 || k.Count(ssa.StoreAt) > 0 {
			l.JumpIf(x64.NotEqual, l.stopped)
			return
		}
		l.JumpIf(x64.NotEqual, l.Rarely(func() {
			l.Op(x64.TrailingZeros, 8, ax, x64.R(ax))
			l.Shift(x64.ShiftRight, 4, ax, bits.TrailingZeros(uint(bitsPerLane)))
			l.Arith(x64.Add, 4, bx, x64.R(ax))
			l.Jump(l.stopped)
		}))
	}, mask)
}

// within returns a mask register with those lanes of another, or with 0 of all, that the step has.
func (l *vectorLoop) within(mask x64.Reg) x64.Reg {
	switch {
	case !l.partial:
		return mask
	case mask == 0:
		return partialMask
	}
	l.Packed(x64.AndMasks, x64.Shape{Bytes: 32}, spareMask, partialMask, x64.R(mask))
	return spareMask
}

// keep gives a lasting vector its value for the next step.
func (l *vectorLoop) keep(lasting, next *vector) {
	l.add(0, func(_ x64.Reg, args []x64.Reg) {
		s := l.shape(lasting.size)
		s.Mask = l.within(0)
		l.Packed(s.Load(lasting.size), s, args[0], x64.X0, x64.R(args[1]))
	}, lasting, next)
}

// reduce keeps a result in each lane, and combines them at the end. The value so far starts
// in the last lane. In a hash code, that is the one which is multiplied least.
func (l *vectorLoop) reduce(r ssa.Reduction) {
	kind, last := r.Start.Kind, l.count-1
	size := kind.Size()
	power := func(n int) int64 {
		product := int64(1)
		for range n {
			product *= r.Factor
		}
		return product
	}
	inLast := func(there, elsewhere int64) *vector {
		return l.table(size, func(lane int) int64 { return [...]int64{elsewhere, there}[lane/last] })
	}
	l.list = &l.before
	gathered := l.binary(x64.OrLanes, l.binary(x64.AndLanes, l.repeated(size, r.Start), inLast(-1, 0)), inLast(0, ssa.Identity(r.Op, kind)))
	gathered.lasts, l.list = true, &l.body

	x := gathered
	if r.Factor != 1 {
		x = l.multiply(x, l.constant(size, power(l.count)))
	}
	l.keep(gathered, l.arithmetic(r.Op, kind, x, l.operand(r.Term)))

	if l.list, x = &l.after, gathered; r.Factor != 1 {
		x = l.multiply(x, l.table(size, func(lane int) int64 { return power(last - lane) }))
	}
	for half := size * x64.Size(l.count) / 2; half >= size; half /= 2 {
		var swapped *vector
		switch half {
		case 32:
			swapped = l.instruction(x64.ShuffleSixteens, size, size, []*vector{x, x}, 0x4e)
		case 16:
			swapped = l.instruction(x64.PermuteLongs, size, size, []*vector{x}, 0x4e)
		case 8:
			swapped = l.instruction(x64.ShuffleInts, size, size, []*vector{x}, 0x4e)
		default:
			swapped = l.instruction(x64.ShuffleInts, size, size, []*vector{x}, 0xb1)
		}
		x = l.arithmetic(r.Op, kind, x, swapped)
	}
	l.add(0, func(_ x64.Reg, args []x64.Reg) {
		l.Packed(x64.Store8, x64.Shape{AVX512: l.avx512}, args[0], x64.X0, l.outgoing(r.Start.Aux))
	}, x)
	l.list = &l.body
}
