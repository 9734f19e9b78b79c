package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

const (
	vectorStrip       = 1 << 14 // trips
	fewestVectorTrips = 16
	// vectorTripsPerTick is about the lanes of four vectors, which take as long as a trip of an ordinary loop.
	vectorTripsPerTick = 64
	// A loop that searches is left alone if it has soon found what it wants.
	fewestSearchingTrips = 12
)

// A vectorizer makes a strip of one VectorLoop. Every lane goes every way through the body,
// and each block has a mask of those that really pass it. A way out of the loop that depends on
// the elements stops the vectors short of it, so the loop itself finds that, or throws.
type vectorizer struct {
	*strip
	lanes    map[*Value]*Value // the kernel's value for each of the loop's
	params   map[*Value]*Value // and for each of the strip's
	values   []*Value          // the kernel's, of which some will not be needed
	carried  map[*Value]*Value // for those that depend on a phi that is not a counter: the stand-in for that
	masks    map[[2]*Block]*Value
	stop     *Value // the lanes that would leave
	accesses []access
	fields   []*Value // stores of promoted ones, which are left until after the vectors
	failed   bool
	doubtful bool // it reads and writes one array at places that may well clash, so an unrolled strip follows
}

// An access is a load or store, in the loop's order.
type access struct {
	place
	original *Value
}

// vectorize reports whether it has put such a strip before the loop.
func (c *counted) vectorize() bool {
	if c.f.Vectorizes == nil {
		return false
	}
	z := &vectorizer{
		strip: c.newStrip(fewestVectorTrips, vectorStrip), lanes: map[*Value]*Value{}, params: map[*Value]*Value{},
		carried: map[*Value]*Value{}, masks: map[[2]*Block]*Value{},
	}
	if z.limit(true); !z.hasEnough() {
		return false
	}
	for _, b := range c.loop.Blocks {
		if z.translateBlock(b); z.failed {
			return false
		}
	}
	k, args := z.kernel()
	if k == nil || !z.separate() || !c.f.Vectorizes(k) {
		return false
	}
	loop := z.op(VectorLoop, class.Void, args...)
	loop.Kernel = k
	result := func(kind class.Kind, number int64) *Value {
		v := z.op(VectorResult, kind)
		v.Aux = number
		return v
	}
	done, after, reductions := result(class.Int, 0), slices.Clone(c.loop.Header.Phis), k.Reductions
	for i, phi := range after {
		if !slices.Contains(c.counters, phi) {
			after[i], reductions = result(phi.Kind, reductions[0].Start.Aux), reductions[1:]
		} else {
			after[i] = z.advance(phi, done)
		}
	}
	if len(z.fields) > 0 { // without a trip, a store could undo another thread's
		z.require(Ne, done, z.f.Int(0))
	}
	for _, v := range z.fields {
		phi := z.loop.promotedBy(v)
		store := z.op(Store, class.Void, phi.Args[0].Args[0], after[slices.Index(c.loop.Header.Phis, phi)])
		store.Aux, store.Memory, store.Touches = v.Aux, v.Memory, v.Touches
	}
	if z.install(done, after, vectorTripsPerTick); z.doubtful {
		c.unroll()
	}
	return true
}

// add appends a value to the kernel, unless it simplifies.
func (z *vectorizer) add(v *Value) *Value {
	if v.Op >= Add && v.Op <= Bits && v.Kind != Mask {
		if simpler := z.f.simplify(v); simpler != v {
			return simpler
		}
	}
	for _, arg := range v.Args {
		if from := z.carried[arg]; from != nil {
			z.failed = z.failed || z.carried[v] != nil && z.carried[v] != from
			z.carried[v] = from
		}
	}
	z.values = append(z.values, v)
	return v
}

func (z *vectorizer) node(op Op, kind class.Kind, args ...*Value) *Value {
	return z.add(z.f.NewValue(op, kind, args...))
}

// param returns a value of the strip, in every lane.
func (z *vectorizer) param(v *Value) *Value {
	if v.IsConst() {
		return v
	}
	if z.params[v] == nil {
		z.params[v] = z.node(Param, v.Kind)
		if v.Op == Narrow || v.Op == Load || v.Op == LoadElement {
			z.params[v].Memory = v.Memory
		}
	}
	return z.params[v]
}

// lane returns the kernel's value for one of the loop's. Arithmetic is translated when it is first needed.
func (z *vectorizer) lane(v *Value) *Value {
	if z.lanes[v] == nil {
		z.failed = z.failed || v.Kind == class.Reference
		z.lanes[v] = z.translate(v)
	}
	return z.lanes[v]
}

func (z *vectorizer) translate(v *Value) *Value {
	f := z.f
	switch by, linear := z.step(v); {
	case linear && by == 0:
		return z.param(z.first(v))
	case linear && (v.Op == Phi || v.Kind == class.Int):
		trip := z.node(Phi, class.Int)
		if v.Kind == class.Long {
			trip = z.node(Convert, class.Long, trip)
		}
		return z.node(Add, v.Kind, z.node(Mul, v.Kind, trip, f.Const(v.Kind, by)), z.param(z.first(v)))
	case v.Op == Phi: // of the header
		standIn := f.NewValue(Phi, v.Kind)
		z.carried[standIn] = standIn
		return standIn
	case v.Op == Select:
		return z.choose(z.test(v.Cond, v.Args[0], v.Args[1]), z.lane(v.Args[2]), z.lane(v.Args[3]))
	case v.Op == Test:
		return z.choose(z.test(v.Cond, v.Args[0], v.Args[1]), f.Int(1), f.Int(0))
	case v.Op == Compare:
		a, b := v.Args[0], v.Args[1]
		equal := f.Int(0)
		if a.IsFloat() {
			equal = z.choose(z.test(Le, a, b), equal, f.Int(v.Aux))
		}
		return z.choose(z.test(Lt, a, b), f.Int(-1), z.choose(z.test(Lt, b, a), f.Int(1), equal))
	case dividesByConstant(v):
		return f.divide(z.node, v, z.lane(v.Args[0]))
	case v.Op >= Shl && v.Op <= Ushr && !v.Args[1].IsConst():
		distance := z.node(And, class.Int, z.lane(v.Args[1]), f.Int(8*int64(v.Kind.Size())-1))
		if v.Kind == class.Long {
			distance = z.node(Convert, class.Long, distance)
		}
		return z.node(v.Op, v.Kind, z.lane(v.Args[0]), distance)
	case v.Op < Add || v.Op > Bits:
		z.failed = true
		return f.Const(v.Kind, 0)
	}
	return z.add(f.renaming(z.lane).copy(v))
}

func (z *vectorizer) test(cond Cond, a, b *Value) *Value {
	v := z.f.NewValue(Test, Mask, z.lane(a), z.lane(b))
	v.Cond = cond
	return z.add(v)
}

func (z *vectorizer) not(mask *Value) *Value {
	switch {
	case mask.Op == Neg:
		return mask.Args[0]
	case mask.Op == Test && !mask.Args[0].IsFloat():
		v := z.f.NewValue(Test, Mask, mask.Args...)
		v.Cond = mask.Cond.Not()
		return z.add(v)
	}
	return z.node(Neg, Mask, mask)
}

// join combines two masks, of which the first may be missing.
func (z *vectorizer) join(op Op, a, b *Value) *Value {
	if a == nil {
		return b
	}
	return z.node(op, Mask, a, b)
}

func (z *vectorizer) choose(mask, x, y *Value) *Value {
	switch {
	case x == y || mask == nil:
		return x
	case mask.Op == Neg:
		return z.choose(mask.Args[0], y, x)
	}
	return z.node(Select, x.Kind, mask, x, y)
}

// merge returns a phi's value, from that of some of its edges on.
func (z *vectorizer) merge(phi *Value, first int) *Value {
	last := len(phi.Args) - 1
	merged := z.lane(phi.Args[last])
	for i := last - 1; i >= first; i-- {
		merged = z.choose(z.masks[[2]*Block{phi.Block.Preds[i], phi.Block}], z.lane(phi.Args[i]), merged)
	}
	return merged
}

func (z *vectorizer) translateBlock(b *Block) {
	var mask *Value // nil for all lanes
	if b != z.loop.Header {
		for _, p := range b.Preds {
			if !z.loop.isOnEveryTrip(b) {
				mask = z.join(Or, mask, z.masks[[2]*Block{p, b}])
			}
		}
		for _, phi := range b.Phis {
			z.lanes[phi] = z.merge(phi, 0)
		}
	}
	for _, s := range b.Succs {
		z.masks[[2]*Block{b, s}] = mask
	}
	for _, v := range b.Values {
		_, decided := z.ways[v]
		switch {
		case z.passed[v], decided, v.Op == Goto, v.Op == Poll, v.Op == LoopHead, v.Op.is(pure), v.Kind != class.Void && z.isFixed(v):
		case v.Op == KeepAlive && z.areFixed(v.Args):
		case mask == nil && v.Memory != class.Reference && z.loop.promotedBy(v) != nil:
			z.fields = append(z.fields, v)
		case v.Op == Guard:
			z.leaveIf(mask, z.not(z.test(v.Cond, v.Args[0], v.Args[1])))
		case v.Op == If:
			z.branch(v, mask)
		case z.hasAddress(v):
			z.access(v, mask)
		default:
			z.failed = true
		}
	}
}

func (z *vectorizer) branch(v, mask *Value) {
	b, holds := v.Block, z.test(v.Cond, v.Args[0], v.Args[1])
	switch {
	case !z.loop.Contains(b.Succs[0]):
		z.leaveIf(mask, holds)
	case !z.loop.Contains(b.Succs[1]):
		z.leaveIf(mask, z.not(holds))
	default:
		z.masks[[2]*Block{b, b.Succs[0]}], z.masks[[2]*Block{b, b.Succs[1]}] = z.join(And, mask, holds), z.join(And, mask, z.not(holds))
	}
}

func (z *vectorizer) hasStored() bool {
	return slices.ContainsFunc(z.accesses, func(a access) bool { return a.original.stored() != nil })
}

func (z *vectorizer) leaveIf(mask, leaves *Value) {
	z.stop, z.failed = z.join(Or, z.stop, z.join(And, mask, leaves)), z.failed || z.hasStored()
}

func (z *vectorizer) access(v, mask *Value) {
	p, ok := z.placeOf(v)
	size, raw := int64(v.Memory.Size()), v.Op == RawLoad || v.Op == RawStore
	// Nothing says that raw memory is there, in a lane that would not have touched it.
	if !ok || v.Memory == class.Reference || raw && (mask != nil || z.stop != nil) {
		z.failed = true
		return
	}
	if p.stride == 0 && v.Op == LoadElement { // the loop writes such elements, but must not write this one
		first := z.f.Append(z.block, z.f.renaming(z.first).copy(v))
		z.lanes[v], z.accesses = z.param(first), append(z.accesses, access{p, v})
		return
	}
	if p.stride != size && p.stride != -size || p.base.IsConst() {
		z.failed = true
		return
	}
	w := z.f.NewValue(LoadAt, v.Kind, z.param(p.base))
	if x := v.stored(); x != nil {
		if !z.hasStored() && z.stop != nil {
			z.node(Guard, class.Void, z.stop)
		}
		if w.Op, w.Args = StoreAt, append(w.Args, z.storable(z.lane(x), v.Memory)); mask != nil {
			w.Args = append(w.Args, mask)
		}
	}
	w.Memory, w.Aux = v.Memory, p.offset
	z.lanes[v], z.accesses = z.add(w), append(z.accesses, access{p, v})
}

// storable leaves out a narrowing that a store does anyway.
func (z *vectorizer) storable(v *Value, memory class.Kind) *Value {
	if v.Op == Narrow && v.Memory != class.Boolean && v.Memory.Size() >= memory.Size() {
		return v.Args[0]
	}
	return v
}

// kernel returns what is needed of the values, and the arguments for it; or nil.
func (z *vectorizer) kernel() (*Kernel, []*Value) {
	k := &Kernel{}
	if !z.hasStored() && z.stop != nil {
		z.node(Guard, class.Void, z.stop)
	}
	needed, originals := map[*Value]bool{}, map[*Value]*Value{}
	for _, phi := range z.loop.Header.Phis {
		if !slices.Contains(z.counters, phi) {
			r := z.reduction(phi)
			k.Reductions, needed[r.Start], needed[r.Term], originals[r.Start] = append(k.Reductions, r), true, true, z.first(phi)
		}
	}
	for _, v := range slices.Backward(z.values) {
		if needed[v] || v.Kind == class.Void {
			k.Values, z.failed = append(k.Values, v), z.failed || z.carried[v] != nil
			for _, arg := range v.Args {
				needed[arg] = true
			}
		}
	}
	if slices.Reverse(k.Values); z.failed || !z.fits(k) {
		return nil, nil
	}
	k.IntSize = k.narrowest()
	for v, param := range z.params {
		originals[param] = v
	}
	args := []*Value{z.op(Convert, class.Int, z.trips)}
	for _, v := range k.Values {
		if v.Op == Param {
			v.Aux, args = int64(len(args)), append(args, originals[v])
		}
	}
	return k, args
}

// fits reports whether a kernel keeps the rules of [Kernel], and is worth having.
func (z *vectorizer) fits(k *Kernel) bool {
	up, stores, storedLast := false, k.Count(StoreAt), false
	for _, a := range z.accesses {
		up, k.Down, k.Faults = up || a.stride > 0, k.Down || a.stride < 0, k.Faults || a.original.Restores
		storedLast = a.original.stored() != nil
	}
	switch {
	case up && k.Down, k.Down && k.WeighsLanes(), slices.ContainsFunc(k.Reductions, Reduction.Rounds) && !k.isDear():
		return false
	case k.Faults && stores > 0 && (stores > 1 || !storedLast || len(k.Reductions) > 0):
		return false
	case z.stop != nil && slices.ContainsFunc(z.accesses, func(a access) bool { return a.original.Op == RawLoad }):
		return false
	}
	return stores > 0 || len(k.Reductions) > 0 && z.stop == nil || z.stop != nil && z.loop.head().Aux >= fewestSearchingTrips
}

// isDear reports whether a trip on its own would take longer than the wait for a sum of floats, which vectors do not shorten.
func (k *Kernel) isDear() bool {
	const fewestOperations = 10
	return k.Count(Div)+k.Count(Sqrt)+k.Count(Select) > 0 || len(k.Values)-k.Count(Param) >= fewestOperations
}

// separate requires that doing each access for several trips, before the next, changes nothing.
// It reports whether that may be so.
func (z *vectorizer) separate() bool {
	for i, later := range z.accesses {
		for _, earlier := range z.accesses[:i] {
			a, b := earlier.original, later.original
			if a.stored() == nil && b.stored() == nil || a.region()&b.region() == 0 {
				continue
			}
			distance := z.constant(later.offset - earlier.offset)
			if earlier.base != later.base {
				distance = z.long(Add, z.long(Sub, later.base, earlier.base), distance)
				z.doubtful = z.doubtful || z.first(a.Args[0]).Unchecked() == z.first(b.Args[0]).Unchecked()
			}
			// They clash if the distance is between these two.
			low, high := z.constant(0), z.constant(WidestVector)
			if earlier.stride != later.stride {
				earlierLow, earlierHigh := z.extent(earlier)
				laterLow, laterHigh := z.extent(later)
				low, high = z.long(Sub, earlierLow, laterHigh), z.long(Sub, earlierHigh, laterLow)
			} else if earlier.stride < 0 {
				low, high = z.constant(-WidestVector), z.constant(0)
			}
			z.require(Ge, z.long(And, z.long(Sub, low, distance), z.long(Sub, distance, high)), z.constant(0))
		}
	}
	return !z.hopeless
}

// extent returns the bytes that an access may touch in the strip, from its first address.
func (z *vectorizer) extent(a access) (low, high *Value) {
	size, span := z.constant(int64(a.original.Memory.Size())), z.long(Mul, z.trips, z.constant(a.stride))
	if a.stride > 0 {
		return z.constant(0), span
	}
	return span, size
}
