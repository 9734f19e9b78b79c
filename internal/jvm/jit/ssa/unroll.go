package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

const (
	unrolledStrip = 4096 // trips
	// The body is repeated up to four times, while that takes no more than so many values.
	mostUnrolled, mostRepeats = 100, 4
)

// An unroller makes a strip of the loop's own operations.
type unroller struct {
	*strip
	repeats  int64
	repeat   int64            // the one in hand
	inner    *Block           // the header of the quick loop: its first phis are those of the original
	cursors  map[*Value]place // of each access that has a place: the base is what the index is added to
	indexes  map[*Value]int   // of the phi that is its index
	pointers []place          // the further phis, for places that no counter fits
}

// unroll reports whether it has put such a strip before the loop.
func (c *counted) unroll() bool {
	u := &unroller{strip: c.newStrip(mostRepeats, unrolledStrip), cursors: map[*Value]place{}, indexes: map[*Value]int{}}
	u.limit(false)
	size := 0
	for _, b := range c.loop.Blocks {
		for _, v := range b.Values {
			_, decided := u.ways[v]
			switch {
			case v.Kind != class.Void && u.isFixed(v):
				u.first(v)
			case u.passed[v], decided, v.Op == Goto, v.Op == Poll, v.Op == LoopHead:
			case u.hasAddress(v):
				u.plan(v)
				fallthrough
			default:
				size++
			}
		}
	}
	if !u.hasEnough() {
		return false
	}
	for u.repeats = mostRepeats; u.repeats > 1 && int64(size)*u.repeats > mostUnrolled; {
		u.repeats /= 2
	}
	u.build()
	return true
}

// plan finds the cheapest way to address an access: by a counter, scaled, or by a pointer of its own.
func (u *unroller) plan(v *Value) {
	u.addressOf(v)
	p, ok := u.placeOf(v)
	if !ok || p.stride == 0 {
		return
	}
	phis := u.loop.Header.Phis
	_, index, size, offset := v.parts()
	root, k := splitSum(index)
	fits := func(counter *Value) bool {
		by, _ := u.step(counter)
		return p.stride%by == 0 && slices.Contains([]int64{1, 2, 4, 8}, p.stride/by)
	}
	counter := root
	if i := slices.IndexFunc(u.counters, fits); i < 0 {
		at := slices.IndexFunc(u.pointers, func(other place) bool { return other.base == p.base })
		if at < 0 {
			at, u.pointers = len(u.pointers), append(u.pointers, p)
		}
		u.cursors[v], u.indexes[v] = place{u.constant(0), p.offset, p.stride}, len(phis)+at
		return
	} else if slices.Contains(u.counters, root) {
		p.base, p.offset = u.addressOf(v), k*size+offset
	} else {
		counter = u.counters[i]
		by, _ := u.step(counter)
		p.base = u.rebase(p.base, counter, p.stride/by)
	}
	u.staysNatural(counter)
	u.cursors[v], u.indexes[v] = p, slices.Index(phis, counter)
}

// rebase returns the address from which a counter, scaled, first leads to a base.
func (u *unroller) rebase(base, counter *Value, scale int64) *Value {
	key := placeKey{base, counter, scale}
	if u.places[key].base == nil {
		u.places[key] = place{base: u.long(Sub, base, u.long(Mul, u.first(counter), u.constant(scale)))}
	}
	return u.places[key].base
}

// staysNatural keeps an int counter from being negative, since an index is not extended by its sign.
func (u *unroller) staysNatural(counter *Value) {
	if counter.Kind == class.Int && !u.passed[counter] {
		u.passed[counter] = u.keep(Ge, counter, u.f.Int(0))
	}
}

func (u *unroller) build() {
	f, phis, counter := u.f, u.loop.Header.Phis, u.counters[0]
	done := u.op(And, class.Int, u.op(Convert, class.Int, u.trips), f.Int(-u.repeats))
	end := u.advance(counter, done)
	u.inner = f.NewBlock()
	f.jump(u.block, u.inner)
	for _, phi := range phis {
		f.newPhiLike(phi, u.inner, u.first(phi))
	}
	for _, p := range u.pointers {
		f.NewPhi(u.inner, p.base)
	}

	c := &copier{f: f, loop: u.loop, ways: u.ways, instead: u.instead}
	values := u.inner.Phis[:len(phis)]
	for u.block = u.inner; u.repeat < u.repeats; {
		u.block, values = c.copyTrip(u.block, values)
		u.repeat++
		for _, counter := range u.counters { // each from the phi, so that no repeat waits for the one before
			by, _ := u.step(counter)
			i := slices.Index(phis, counter)
			values[i] = u.op(Add, counter.Kind, u.inner.Phis[i], f.Const(counter.Kind, by*u.repeat))
		}
	}
	next := slices.Clone(values)
	for i, p := range u.pointers {
		next = append(next, u.long(Add, u.inner.Phis[len(phis)+i], u.constant(p.stride*u.repeats)))
	}
	if c.leaves { // and then does not come to the strip's end
		u.op(Spend, class.Void, f.Int(1))
	}
	var latch *Block
	u.block, latch = f.fork(u.block, Eq, values[slices.Index(phis, counter)], end)
	f.closeLoop(latch, u.inner, next)
	u.install(done, values, mostRepeats)
	c.repair()
}

func (u *unroller) instead(t *trip, v *Value) (*Value, bool) {
	switch {
	case v.Kind != class.Void && u.isFixed(v):
		return u.first(v), true
	case v.Op == Poll, v.Op == LoopHead:
		return nil, true
	case u.passed[v]:
		return t.value(v.Args[0]), true
	case !u.hasAddress(v):
		return nil, false
	}
	_, index, scale, offset := v.parts()
	base, index := u.addressOf(v), t.value(index)
	if p, planned := u.cursors[v]; planned {
		base, index, scale, offset = p.base, u.inner.Phis[u.indexes[v]], 1, p.offset+u.repeat*p.stride
		if i := u.indexes[v]; i < len(u.loop.Header.Phis) {
			by, _ := u.step(u.loop.Header.Phis[i])
			scale = p.stride / by
		}
	}
	w := t.copy(v)
	w.Op, w.Args, w.Scale, w.Aux, w.Touches = LoadAt, []*Value{base, index}, uint8(scale), offset, v.region()
	if x := v.stored(); x != nil {
		w.Op, w.Args = StoreAt, []*Value{base, t.value(x), index}
	}
	return u.f.Append(t.block, w), true
}
