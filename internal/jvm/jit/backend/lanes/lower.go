package lanes

import (
	"math"

	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/jit/ssa"
)

// Instructions are a back end's ways to add to a [Loop].
type Instructions struct {
	Constant func(size uintptr, bits int64) *Vector
	Table    func(size uintptr, element func(lane int) int64) *Vector
	Repeated func(size uintptr, param *ssa.Value) *Vector // an argument of the VectorLoop
	Load     func(access *ssa.Value) *Vector
	Store    func(access *ssa.Value)

	Arithmetic func(op ssa.Op, kind class.Kind, x, y *Vector) *Vector
	Unary      func(v *ssa.Value, x *Vector) *Vector
	MulAdd     func(x, y, addend *Vector) *Vector
	Shift      func(op ssa.Op, x *Vector, by int64) *Vector
	ShiftEach  func(op ssa.Op, x, by *Vector) *Vector

	Test   func(cond ssa.Cond, float bool, x, y *Vector) *Vector
	Logic  func(op ssa.Op, masks ...*Vector) *Vector // joins two masks, or inverts one
	Choose func(mask, x, y *Vector) *Vector
	StopIf func(mask *Vector)

	Keep   func(lasting, next *Vector)           // gives a lasting vector its value for the next step
	Fold   func(x *Vector, half uintptr) *Vector // brings the bytes from half on to the start
	Report func(x *Vector, number int64)         // makes the first lane a VectorResult
}

// Lower adds the instructions for the kernel.
func (l *Loop) Lower(set Instructions) {
	l.set = set
	for _, v := range l.Kernel.Values {
		if v.Op != ssa.Param {
			l.vectors[v] = l.lower(v)
		}
	}
	for _, r := range l.Kernel.Reductions {
		if r.Rounds() {
			l.reduceInOrder(r)
		} else {
			l.reduce(r)
		}
	}
	if l.Trip != nil {
		set.Keep(l.Trip, l.integers(ssa.Add, l.Trip, set.Constant(l.Trip.Size, int64(l.Count))))
	}
}

func (l *Loop) integers(op ssa.Op, x, y *Vector) *Vector {
	return l.set.Arithmetic(op, class.Int, x, y)
}

// Operand returns the vector for a value of the kernel.
func (l *Loop) Operand(v *ssa.Value) *Vector {
	switch size := l.SizeOf(v.Kind); v.Op {
	case ssa.Const:
		return l.set.Constant(size, v.Aux)
	case ssa.Param:
		return l.Lasting([2]int64{paramKey, v.Aux}, func() *Vector { return l.set.Repeated(size, v) })
	}
	return l.vectors[v]
}

func (l *Loop) lower(v *ssa.Value) *Vector {
	set := &l.set
	switch v.Op {
	case ssa.Phi:
		return l.trips()
	case ssa.LoadAt:
		return set.Load(v)
	case ssa.StoreAt:
		set.Store(v)
		return nil
	case ssa.Shl, ssa.Shr, ssa.Ushr, ssa.Rotate:
		return l.shift(v.Op, l.Operand(v.Args[0]), v.Args[1])
	}
	var args []*Vector
	for _, arg := range v.Args {
		args = append(args, l.Operand(arg))
	}
	switch {
	case v.Op == ssa.Guard:
		set.StopIf(args[0])
		return nil
	case v.Op == ssa.Test:
		return set.Test(v.Cond, v.Args[0].IsFloat(), args[0], args[1])
	case v.Op == ssa.Select:
		return set.Choose(args[0], args[1], args[2])
	case v.Kind == ssa.Mask:
		return set.Logic(v.Op, args...)
	case v.Op == ssa.MulAdd:
		return set.MulAdd(args[0], args[1], args[2])
	case v.Op == ssa.Bits:
		return l.integers(ssa.Or, args[0], args[0]) // a new vector, of which nothing is known
	case v.Op == ssa.Narrow:
		return l.narrow(v.Memory, args[0])
	case len(args) == 2:
		return set.Arithmetic(v.Op, v.Kind, args[0], args[1])
	}
	return set.Unary(v, args[0])
}

func (l *Loop) shift(op ssa.Op, x *Vector, by *ssa.Value) *Vector {
	switch {
	case !by.IsConst():
		return l.set.ShiftEach(op, x, l.Operand(by))
	case op == ssa.Rotate:
		return l.integers(ssa.Or, l.set.Shift(ssa.Ushr, x, by.Aux), l.set.Shift(ssa.Shl, x, 8*int64(x.Size)-by.Aux))
	}
	return l.set.Shift(op, x, by.Aux)
}

func (l *Loop) narrow(to class.Kind, x *Vector) *Vector {
	switch spare := 8 * int64(x.Size-to.Size()); {
	case to == class.Boolean:
		return l.integers(ssa.And, x, l.set.Constant(x.Size, 1))
	case spare == 0:
		return x
	case to == class.Char:
		return l.integers(ssa.And, x, l.set.Constant(x.Size, math.MaxUint16))
	default:
		return l.set.Shift(ssa.Shr, l.set.Shift(ssa.Shl, x, spare), spare)
	}
}

func (l *Loop) trips() *Vector {
	l.Trip = l.Lasting([2]int64{tripKey}, func() *Vector {
		l.FirstTrips = l.set.Table(l.Kernel.IntSize, func(lane int) int64 {
			if l.Kernel.Down {
				return int64(l.Count - 1 - lane)
			}
			return int64(lane)
		})
		return l.integers(ssa.Or, l.FirstTrips, l.FirstTrips)
	})
	return l.Trip
}

// reduce keeps a result in each lane, and combines them at the end. The value so far starts
// in the last lane. In a hash code, that is the one which is multiplied least.
func (l *Loop) reduce(r ssa.Reduction) {
	set, kind, last := &l.set, r.Start.Kind, l.Count-1
	size := kind.Size()
	power := func(n int) int64 {
		product := int64(1)
		for range n {
			product *= r.Factor
		}
		return product
	}
	inLast := func(there, elsewhere int64) *Vector {
		return set.Table(size, func(lane int) int64 { return [...]int64{elsewhere, there}[lane/last] })
	}
	l.list = &l.Before
	gathered := l.integers(ssa.Or, l.integers(ssa.And, set.Repeated(size, r.Start), inLast(-1, 0)), inLast(0, ssa.Identity(r.Op, kind)))
	gathered.Lasts, l.list = true, &l.Body

	x := gathered
	if r.Factor != 1 {
		x = l.integers(ssa.Mul, x, set.Constant(size, power(l.Count)))
	}
	set.Keep(gathered, set.Arithmetic(r.Op, kind, x, l.Operand(r.Term)))

	if l.list, x = &l.After, gathered; r.Factor != 1 {
		x = l.integers(ssa.Mul, x, set.Table(size, func(lane int) int64 { return power(last - lane) }))
	}
	for half := size * uintptr(l.Count) / 2; half >= size; half /= 2 {
		x = set.Arithmetic(r.Op, kind, x, set.Fold(x, half))
	}
	set.Report(x, r.Start.Aux)
	l.list = &l.Body
}

// reduceInOrder keeps the result in the first lane, and brings each term there in turn.
func (l *Loop) reduceInOrder(r ssa.Reduction) {
	set, kind := &l.set, r.Start.Kind
	l.list = &l.Before
	gathered := set.Repeated(kind.Size(), r.Start)
	gathered.Lasts, l.list = true, &l.Body

	var take func(total, terms *Vector, bytes uintptr) *Vector
	take = func(total, terms *Vector, bytes uintptr) *Vector {
		if bytes == kind.Size() {
			return set.Arithmetic(r.Op, kind, total, terms)
		}
		total = take(total, terms, bytes/2)
		return take(total, set.Fold(terms, bytes/2), bytes/2)
	}
	set.Keep(gathered, take(gathered, l.Operand(r.Term), kind.Size()*uintptr(l.Count)))

	l.list = &l.After
	set.Report(gathered, r.Start.Aux)
	l.list = &l.Body
}
