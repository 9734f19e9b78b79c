package ssa

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/jvm/class"
)

// A counted loop is never changed. Instead, a quicker one goes before it, and does a *strip* of its trips:
//
//	again:  find how many trips, up to a limit, would pass each linear check and stay in the loop
//	        do most of them, with vectors or unrolled, and with no such check and no poll
//	        if that was the limit, poll, and go again
//	rest:   the loop as it was
//
// So whatever is rare is left to the loop itself: the last few trips, the one that throws,
// a null array, arrays that overlap. Nothing is guessed. No object moves within a strip,
// which may so keep addresses in registers.

const (
	largestStripped = 160 // values
	mostStrips      = 12  // in a compilation
)

// mineStrips puts a quicker loop before each counted one.
func (f *Func) mineStrips() error {
	var headers []*Block
	for _, l := range f.Loops {
		if l.isWorthCopying(largestStripped) && len(headers) < mostStrips && f.Has(Spend, class.Int) {
			headers = append(headers, l.Header)
		}
	}
	changed := false
	for _, header := range headers {
		if c := f.count(header.Loop); c != nil && (c.vectorize() || c.unroll()) {
			if err := f.settle(); err != nil {
				return err
			}
			changed = true
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return v.Op == LoopEntry || v.Op == LoopHead })
	}
	if changed {
		return f.number()
	}
	return nil
}

// A strip is being built. It is no part of the graph until it is installed.
type strip struct {
	*counted
	fewest, most int64  // trips
	trips        *Value // a long: how many can be done, if it is positive
	tested       *Value // what that was when it was last found to be enough

	start, skip *Block // the phis of the first are those of the header; the second is the way round
	block       *Block // the one in hand
	firsts      map[*Value]*Value
	passed      map[*Value]bool // the checks that all the trips pass
	ways        map[*Value]int  // the successor that they all take at a branch
	hopeless    bool            // no trip can ever be done
	places      map[placeKey]place
}

func (c *counted) newStrip(fewest, most int64) *strip {
	f := c.f
	s := &strip{
		counted: c, fewest: fewest, most: most, trips: f.Const(class.Long, most), start: f.NewBlock(), skip: f.NewBlock(),
		firsts: map[*Value]*Value{}, passed: map[*Value]bool{}, ways: map[*Value]int{}, places: map[placeKey]place{},
	}
	for _, phi := range c.loop.Header.Phis {
		s.firsts[phi] = f.newPhiLike(phi, s.start, phi.Args[0])
	}
	s.block = s.start
	return s
}

func (s *strip) op(op Op, kind class.Kind, args ...*Value) *Value {
	return s.f.Append(s.block, s.f.NewValue(op, kind, args...))
}

// long does arithmetic on longs; an int among the arguments is widened.
func (s *strip) long(op Op, x, y *Value) *Value { return s.op(op, class.Long, s.widen(x), s.widen(y)) }

func (s *strip) constant(k int64) *Value { return s.f.Const(class.Long, k) }

func (s *strip) widen(x *Value) *Value {
	if x.Kind == class.Long {
		return x
	}
	return s.op(Convert, class.Long, x)
}

// require goes round the strip unless a comparison holds.
func (s *strip) require(cond Cond, x, y *Value) {
	test := s.f.NewValue(If, class.Void, x, y)
	test.Cond = cond.Not()
	if fails, known := Decide(test); known {
		s.hopeless = s.hopeless || fails
		return
	}
	var fails *Block
	fails, s.block = s.f.fork(s.block, test.Cond, test.Args[0], test.Args[1])
	s.f.jump(fails, s.skip)
}

// first returns a linear value as it is in the strip's first trip.
func (s *strip) first(v *Value) *Value {
	if !s.loop.Contains(v.Block) {
		return v
	}
	if s.firsts[v] != nil {
		return s.firsts[v]
	}
	by, _ := s.step(v)
	var result *Value
	switch {
	case v.checksReference():
		result = s.first(v.Args[0])
		s.pass(v, result)
	case v.Op == CheckBounds:
		if result = s.first(v.Args[0]); by == 0 {
			s.passBounds(v)
		}
	default:
		if v.Op == Convert && v.Kind == class.Long && by != 0 {
			s.neverWraps(v.Args[0])
		}
		result = s.f.Append(s.block, s.f.renaming(s.first).copy(v))
	}
	s.firsts[v] = result
	return result
}

// pass requires what a check would of a reference.
func (s *strip) pass(check, x *Value) {
	switch f := s.f; check.Op {
	case CheckNull:
		s.require(Ne, x, f.Null())
	case CheckClass:
		s.require(Eq, s.op(TypeID, class.Int, x), f.Int(int64(check.Class.ID)))
	default:
		fits, exists := f.NewValue(InstanceOf, class.Int, x), f.NewValue(Test, class.Int, x, f.Null())
		fits.Class, fits.NoSubclass, exists.Cond = check.Class, check.NoSubclass, Ne
		s.require(Ge, f.Append(s.block, fits), f.Append(s.block, exists))
	}
}

// neverWraps requires that a linear value starts too far from the end of its kind to reach it.
func (s *strip) neverWraps(v *Value) {
	end := int64(math.MaxInt64) >> (64 - 8*v.Kind.Size())
	if by, _ := s.step(v); by > 0 {
		s.require(Le, s.first(v), s.f.Const(v.Kind, end-s.most*by))
	} else if by < 0 {
		s.require(Ge, s.first(v), s.f.Const(v.Kind, -end-s.most*by))
	}
}

// keep limits the strip to the trips in which a comparison holds, and reports whether it could.
func (s *strip) keep(cond Cond, x, y *Value) bool {
	xBy, xLinear := s.step(x)
	yBy, yLinear := s.step(y)
	switch {
	case !xLinear || !yLinear || x.IsFloat():
		return false
	case xBy == 0 && yBy == 0:
		s.require(cond, s.first(x), s.first(y))
		return true
	case cond == Eq || cond == Ne && xBy == yBy:
		return false
	case cond == Gt || cond == Ge || cond == Ne && xBy < yBy:
		cond, x, y, xBy, yBy = cond.swapped(), y, x, yBy, xBy
	}
	if cond == Ne {
		cond = Lt
	}
	// Two values that only approach each other stay between where they start.
	if xBy < 0 || yBy > 0 {
		s.neverWraps(x)
		s.neverWraps(y)
	}
	closing := xBy - yBy
	if closing <= 0 || x.Kind == class.Long { // the gap between two longs may overflow, and is then negative
		s.require(cond, s.first(x), s.first(y))
	}
	if closing > 0 {
		gap, roundUp := s.long(Sub, s.first(y), s.first(x)), closing
		if cond == Lt {
			roundUp--
		}
		trips := s.long(Add, gap, s.constant(roundUp))
		if closing&(closing-1) == 0 {
			trips = s.op(Shr, class.Long, trips, s.f.Int(int64(bits.TrailingZeros64(uint64(closing)))))
		} else {
			trips = s.long(Div, trips, s.constant(closing))
		}
		if s.trips.IsConst() { // a short loop should not pay for the rest
			s.require(Ge, trips, s.constant(s.fewest))
			s.tested = s.long(Min, s.trips, trips)
			s.trips = s.tested
		} else {
			s.trips = s.long(Min, s.trips, trips)
		}
	}
	return true
}

// passBounds limits the strip to the trips in which a linear index is in range.
func (s *strip) passBounds(check *Value) {
	index, length := check.Args[0], check.Args[1]
	if by, _ := s.step(index); by > 0 {
		s.require(Ge, s.first(index), s.f.Int(0))
		s.keep(Lt, index, length)
	} else {
		s.require(Lt, s.first(index), s.first(length))
		s.keep(Ge, index, s.f.Int(0))
	}
	s.passed[check] = true
}

// hasEnough requires the fewest trips, and reports whether they are bounded and there may be so many.
func (s *strip) hasEnough() bool {
	if s.tested != nil && s.tested != s.trips {
		s.tested = s.trips
		s.require(Ge, s.trips, s.constant(s.fewest))
	}
	return s.tested != nil && !s.hopeless
}

// limit finds the trips that can be done without checks. An index that not every trip uses may
// well be out of range in the others; so unless all is set, that limits the strip only if it is a counter.
func (s *strip) limit(all bool) {
	for _, b := range s.loop.Blocks {
		for _, v := range b.Values {
			switch {
			case v.Op == Guard:
				s.passed[v] = s.keep(v.Cond, v.Args[0], v.Args[1])
			case v.checksReference() && s.isFixed(v):
				s.first(v)
				s.passed[v] = true
			case v.Op == CheckBounds && !s.passed[v]:
				if _, linear := s.step(v); linear && (all || s.loop.isOnEveryTrip(b) || v.Args[0].Op == Phi) {
					s.passBounds(v)
				}
			case v.Op == If && !s.loop.Contains(b.Succs[1]) && s.keep(v.Cond, v.Args[0], v.Args[1]):
				s.ways[v] = 0
			case v.Op == If && !s.loop.Contains(b.Succs[0]) && s.keep(v.Cond.Not(), v.Args[0], v.Args[1]):
				s.ways[v] = 1
			}
		}
	}
}

// A place is the memory that a load or store touches in each trip.
type place struct {
	base   *Value // an address
	offset int64  // from that, in the first trip
	stride int64  // in bytes
}

// Accesses whose indexes differ by a constant have one base.
type placeKey struct {
	object, root *Value
	scale        int64
}

// parts returns the object or null and the index of an access, what that is multiplied by, and what is added.
func (v *Value) parts() (base, index *Value, scale, offset int64) {
	if v.Op == RawLoad || v.Op == RawStore {
		return v.Args[0], v.Args[1], 1, 0
	}
	return v.Args[0], v.Args[len(v.Args)-1], int64(v.Memory.Size()), object.ElementsOffset
}

// stored returns what a store of an element, or a raw one, writes; and nil for a load.
func (v *Value) stored() *Value {
	switch v.Op {
	case StoreElement:
		return v.Args[1]
	case RawStore:
		return v.Args[2]
	}
	return nil
}

// hasAddress reports whether v is a load or store that can go by the address of its object.
func (s *strip) hasAddress(v *Value) bool {
	switch v.Op {
	case LoadElement:
	case StoreElement, RawLoad, RawStore: // a barrier needs the object, and an order its own instruction
		if v.Memory == class.Reference || v.Order != Relaxed {
			return false
		}
	default:
		return false
	}
	return s.isFixed(v.Args[0])
}

// addressOf returns where the object of such an access is.
func (s *strip) addressOf(v *Value) *Value {
	x := s.first(v.Args[0])
	if x.IsConst() {
		return s.constant(0)
	}
	key := placeKey{object: x.Unchecked()}
	if s.places[key].base == nil {
		address := s.op(Address, class.Long, x)
		address.NonNull = x.NonNull || v.Op == LoadElement || v.Op == StoreElement
		s.places[key] = place{base: address}
	}
	return s.places[key].base
}

// placeOf returns the place of such an access, if its index is linear and in range throughout.
func (s *strip) placeOf(v *Value) (place, bool) {
	x, index, scale, offset := v.parts()
	by, linear := s.step(index)
	if !linear || index.Op == CheckBounds && s.loop.Contains(index.Block) && !s.passed[index] {
		return place{}, false
	}
	// The root itself may be out of range, and wrap; so the base comes of a whole index.
	root, k := splitSum(index)
	key := placeKey{s.first(x).Unchecked(), root, scale}
	p, known := s.places[key]
	if !known {
		p = place{s.long(Add, s.long(Mul, s.first(index), s.constant(scale)), s.addressOf(v)), -k * scale, by * scale}
		s.places[key] = p
	}
	p.offset += k*scale + offset
	return p, true
}

// advance returns a counter's value after some trips, an int.
func (s *strip) advance(counter, trips *Value) *Value {
	by, _ := s.step(counter)
	if counter.Kind == class.Long {
		trips = s.widen(trips)
	}
	return s.op(Add, counter.Kind, s.first(counter), s.op(Mul, counter.Kind, trips, s.f.Const(counter.Kind, by)))
}

// install ends a strip that has done some trips, after which the header's phis have
// these values, and puts it before the loop. So many trips count as one towards a poll.
func (s *strip) install(done *Value, after []*Value, tripsPerTick int) {
	f, header := s.f, s.loop.Header
	s.op(Spend, class.Void, s.op(Shr, class.Int, done, f.Int(int64(bits.TrailingZeros(uint(tripsPerTick))))))
	last, again := f.fork(s.block, Ne, done, f.Int(s.most))
	poll := f.renaming(func(v *Value) *Value {
		if i := slices.Index(header.Phis, v); i >= 0 {
			return after[i]
		}
		return v
	}).copy(s.loop.head())
	poll.Op, poll.Aux = Poll, 0
	f.Append(again, poll)

	before, rest := header.Preds[0], f.NewBlock()
	before.Succs = nil
	before.Link(s.start)
	f.closeLoop(again, s.start, after)
	f.jump(s.skip, rest)
	f.jump(last, rest)
	for i, phi := range header.Phis {
		phi.Args[0] = f.newPhiLike(phi, rest, s.first(phi), after[i])
	}
	f.replaceEntry(header, rest)
}
