package ssa

import (
	"slices"

	"github.com/tenure/tenure/internal/jvm/class"
)

// A renaming puts values in place of others.
type renaming struct {
	f      *Func
	value  func(*Value) *Value
	states map[*State]*State
}

func (f *Func) renaming(value func(*Value) *Value) renaming {
	return renaming{f, value, map[*State]*State{}}
}

func (r renaming) values(values []*Value) []*Value {
	renamed := r.f.Lists.Make(len(values))
	for i, v := range values {
		renamed[i] = r.value(v)
	}
	return renamed
}

// state never changes a state, which other values may share.
func (r renaming) state(s *State) *State {
	if s == nil || r.states[s] != nil {
		return r.states[s]
	}
	renamed := s
	if values, caller := r.values(s.Values), r.state(s.Caller); caller != s.Caller || !slices.Equal(values, s.Values) {
		renamed = r.f.NewState(s.Scope, values, caller)
	}
	r.states[s] = renamed
	return renamed
}

// apply renames all that v uses.
func (r renaming) apply(v *Value) {
	for i, arg := range v.Args {
		v.Args[i] = r.value(arg)
	}
	if v.Restores {
		v.State, v.Virtuals = r.state(v.State), slices.Clone(v.Virtuals)
		for i := range v.Virtuals {
			v.Virtuals[i].Values = r.values(v.Virtuals[i].Values)
		}
	}
}

// copy returns a value like v, that is in no block yet.
func (r renaming) copy(v *Value) *Value {
	w := r.f.NewValue(v.Op, v.Kind)
	id := w.ID
	*w = *v
	w.ID, w.Block, w.Args = id, nil, append(w.storage[:0], v.Args...)
	r.apply(w)
	return w
}

// newBlockLike returns a block that is expected to run as often as another.
func (f *Func) newBlockLike(like *Block) *Block {
	b := f.NewBlock()
	b.Cold, b.Unlikely, b.Count, b.Frequency = like.Cold, like.Unlikely, like.Count, like.Frequency
	return b
}

func (f *Func) jump(from, to *Block) {
	f.Append(from, f.NewValue(Goto, class.Void))
	from.Link(to)
}

// fork ends a block with a comparison, and returns its two new successors.
func (f *Func) fork(b *Block, cond Cond, x, y *Value) (holds, fails *Block) {
	v := f.NewValue(If, class.Void, x, y)
	v.Cond, holds, fails = cond, f.newBlockLike(b), f.newBlockLike(b)
	holds.Unlikely, fails.Unlikely = false, false
	f.Append(b, v)
	b.Link(holds)
	b.Link(fails)
	return holds, fails
}

// split puts an empty block on the edge from the predecessor at an index, and returns it.
func (f *Func) split(to *Block, pred int) *Block {
	from, middle := to.Preds[pred], f.newBlockLike(to)
	f.Append(middle, f.NewValue(Goto, class.Void))
	middle.Preds, middle.Succs = []*Block{from}, []*Block{to}
	from.Succs[slices.Index(from.Succs, to)], to.Preds[pred] = middle, middle
	return middle
}

// newPhiLike returns a phi of which as much is known as of another value.
func (f *Func) newPhiLike(like *Value, b *Block, args ...*Value) *Value {
	phi := f.NewPhi(b, args...)
	phi.NonNull, phi.Exact, phi.Type = like.NonNull, like.Exact, like.Type
	return phi
}

// A copier repeats the body of an innermost loop, in blocks that are new. What follows
// the loop must then be repaired, and the graph ordered again.
type copier struct {
	f    *Func
	loop *Loop
	// ways has the successor that a branch is to take, for those that are not copied.
	ways map[*Value]int
	// instead may do the work of a value in another way, and return its result.
	instead func(t *trip, v *Value) (result *Value, done bool)

	exits  []exit
	leaves bool // a copy has a way out, other than to the interpreter
}

// An exit is the end of a path that leaves a copy for a block after the loop.
type exit struct {
	from, to *Block
	trip     *trip
}

// A trip is one copy.
type trip struct {
	renaming
	copies map[*Value]*Value
	block  *Block // the one in hand
}

// An arrival is a block that lacks its terminator, and stands for an edge of the loop.
type arrival struct{ block, pred *Block }

// copyTrip goes once round the loop from the end of a block, with these values for
// the header's phis. It returns the block in which it comes back, and their next values.
func (c *copier) copyTrip(start *Block, phis []*Value) (*Block, []*Value) {
	t := &trip{copies: map[*Value]*Value{}, block: start}
	t.renaming = c.f.renaming(func(v *Value) *Value {
		if w := t.copies[v]; w != nil {
			return w
		}
		return v
	})
	arrivals := map[*Block][]arrival{}
	for _, b := range c.loop.Blocks {
		if b != c.loop.Header {
			if len(arrivals[b]) == 0 {
				continue
			}
			t.block, phis = c.join(t, b, arrivals[b])
		}
		for i, phi := range b.Phis {
			t.copies[phi] = phis[i]
		}
		c.copyValues(t, b.Values[:len(b.Values)-1])
		if way, decided := c.ways[b.End()]; decided || b.End().Op == Goto {
			arrivals[b.Succs[way]] = append(arrivals[b.Succs[way]], arrival{t.block, b})
			continue
		}
		from := t.block
		c.f.Append(from, t.copy(b.End()))
		for _, s := range b.Succs {
			t.block = c.f.newBlockLike(s)
			if from.Link(t.block); c.loop.Contains(s) {
				arrivals[s] = append(arrivals[s], arrival{t.block, b})
			} else {
				c.leave(t, s)
			}
		}
	}
	return c.join(t, c.loop.Header, arrivals[c.loop.Header])
}

func (c *copier) copyValues(t *trip, values []*Value) {
	for _, v := range values {
		done := false
		if c.instead != nil && c.loop.Contains(v.Block) {
			t.copies[v], done = c.instead(t, v)
		}
		if !done {
			t.copies[v] = c.f.Append(t.block, t.copy(v))
		}
	}
}

// join returns a block that stands for b, and the values of its phis.
func (c *copier) join(t *trip, b *Block, arrivals []arrival) (*Block, []*Value) {
	joined, values := arrivals[0].block, make([]*Value, len(b.Phis))
	if len(arrivals) > 1 {
		joined = c.f.newBlockLike(b)
		for _, a := range arrivals {
			c.f.jump(a.block, joined)
		}
	}
	for i, phi := range b.Phis {
		var args []*Value
		for _, a := range arrivals {
			args = append(args, t.value(phi.Args[slices.Index(b.Preds, a.pred)]))
		}
		if values[i] = args[0]; len(args) > 1 {
			values[i] = c.f.newPhiLike(phi, joined, args...)
		}
	}
	return joined, values
}

// leave copies a short end of the code too, which then needs no phis.
func (c *copier) leave(t *trip, to *Block) {
	const longestEnd = 6
	c.leaves = c.leaves || to.End().Op != Trap
	if len(to.Succs) == 0 && len(to.Values) <= longestEnd {
		c.copyValues(t, to.Values)
	} else {
		c.exits = append(c.exits, exit{t.block, to, t})
	}
}

// repair links the copies to what follows the loop, which gets each of the loop's
// values from whichever was left.
func (c *copier) repair() {
	if len(c.exits) == 0 {
		return
	}
	r := repairer{c, map[*Block]*trip{}, map[reach]*Value{}}
	for _, e := range c.exits {
		if len(e.to.Preds) == 1 {
			c.f.split(e.to, 0)
		}
		c.f.jump(e.from, e.to)
		r.leaves[e.from] = e.trip
	}
	for _, b := range c.f.Blocks {
		if c.loop.Contains(b) {
			continue
		}
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				phi.Args[i] = r.reaching(arg, b.Preds[i])
			}
		}
		if c.loop.Header.Dominates(b) {
			here := c.f.renaming(func(v *Value) *Value { return r.reaching(v, b) })
			for _, v := range b.Values {
				here.apply(v)
			}
		}
	}
}

type repairer struct {
	*copier
	leaves map[*Block]*trip
	phis   map[reach]*Value
}

type reach struct {
	value *Value
	block *Block
}

// reaching returns what stands for a value in a block. The dominators are still the old ones.
func (r repairer) reaching(v *Value, b *Block) *Value {
	switch {
	case v.Op == Removed || !r.loop.Contains(v.Block) || r.loop.Contains(b):
		return v
	case r.leaves[b] != nil:
		return r.leaves[b].value(v)
	case b.dominator != nil && !r.loop.Contains(b.dominator):
		return r.reaching(v, b.dominator)
	case len(b.Preds) == 1:
		return r.reaching(v, b.Preds[0])
	}
	phi := r.phis[reach{v, b}]
	if phi == nil {
		phi = r.f.newPhiLike(v, b, slices.Repeat([]*Value{v}, len(b.Preds))...)
		r.phis[reach{v, b}] = phi
		for i, p := range b.Preds {
			phi.Args[i] = r.reaching(v, p)
		}
	}
	return phi
}
